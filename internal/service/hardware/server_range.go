package hardware

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// The servers of a range are added one by one, because the appliance's own
// discovery tells neither their URIs nor which addresses it passed over. The
// first is the resource's own object, and this file manages the others.

// membersOf returns the URIs of a range's servers, in the order of their addresses.
func membersOf(model *serverModel) (uris []string) {
	servers := serversIn(model)
	for _, host := range slices.Sorted(maps.Keys(servers)) {
		uris = append(uris, servers[host])
	}
	return uris
}

// serversIn returns server_uris.
func serversIn(model *serverModel) map[string]string {
	servers := map[string]string{}
	if model != nil {
		for host, value := range model.ServerURIs.Elements() {
			uri, _ := value.(types.String)
			servers[host] = uri.ValueString()
		}
	}
	return servers
}

func serverURIs(servers map[string]string) types.Map {
	values := map[string]attr.Value{}
	for host, uri := range servers {
		values[host] = types.StringValue(uri)
	}
	return types.MapValueMust(types.StringType, values)
}

// hasRange is false for one that the legacy provider ignored, until it changes.
func hasRange(change *serverChange) bool {
	return !change.Plan.ServerURIs.IsNull() && (len(change.Plan.Ranges.Elements()) > 0 || len(serversIn(change.Prior)) > 0)
}

// firstHost returns the address of the resource's own server, or "" if that has left the range.
func firstHost(change *serverChange) string {
	planned, servers := change.Plan.access(), serversIn(change.Prior)
	// Another server has taken its place, if the one at hostname was removed in OneView.
	atHostname := len(servers) == 0 || servers[accessOf(change.Prior).host] == change.URI
	if atHostname && planned.host != "" {
		return planned.host
	}
	i := slices.IndexFunc(planned.hosts, func(host string) bool {
		return change.Prior == nil || servers[host] == change.URI || isAt(Servers, change.Before, host)
	})
	if i < 0 {
		return ""
	}
	return planned.hosts[i]
}

func checkFirstStays(change *serverChange) error {
	if change.Prior == nil || !hasRange(change) || change.Declared.access().undecided || firstHost(change) != "" {
		return nil
	}
	return &lifecycle.ArgumentError{Argument: "mp_hosts_and_ranges", Err: fmt.Errorf("the resource is tracked by the server %q, whose address must stay in mp_hosts_and_ranges. "+
		"To remove that one, take the resource out of state, and import it by another of its servers", Name(change.Before))}
}

// leaving returns the URIs of the servers that a change takes out of the range.
// One that is there under another of its addresses stays.
func leaving(change *serverChange, there map[string]string) (uris []string) {
	hosts, staying := change.Plan.access().hosts, slices.AppendSeq([]string{change.URI}, maps.Values(there))
	for host, uri := range serversIn(change.Prior) {
		if !slices.Contains(hosts, host) && !slices.Contains(staying, uri) {
			uris = append(uris, uri)
		}
	}
	return slices.Sorted(slices.Values(uris))
}

// joining returns the hosts that are new to the range, and the URIs of those that the appliance has already.
func joining(ctx context.Context, change *serverChange) (hosts []string, there map[string]string, _ error) {
	servers, first := serversIn(change.Prior), firstHost(change)
	hosts = slices.DeleteFunc(change.Plan.access().hosts, func(host string) bool { return host == first || servers[host] != "" })
	if len(hosts) == 0 || change.Prior == nil {
		return hosts, nil, nil
	}
	found, err := serverDevice.at(ctx, change.Client, hosts...)
	there = map[string]string{}
	for _, host := range hosts {
		if i := slices.IndexFunc(found, func(server jsondoc.Object) bool { return isAt(Servers, server, host) }); i >= 0 {
			there[host] = found[i].String("uri")
		}
	}
	return hosts, there, err
}

func reviewRange(ctx context.Context, change *serverChange) error {
	if change.Prior == nil || !hasRange(change) || change.Declared.access().undecided {
		return nil
	}
	hosts, there, err := joining(ctx, change)
	if err == nil && len(hosts) > len(there) {
		err = serverDevice.checkLogin(change, "adding a server")
	}
	if len(there) > 0 {
		change.Warn("it takes over servers that the appliance has", lifecycle.Bullets(slices.Sorted(maps.Keys(there)))+
			"\n\nThese get its settings, and its destroy removes them. Make sure that no other resource has them.")
	}
	var removed []string
	for host, uri := range serversIn(change.Prior) {
		if slices.Contains(leaving(change, there), uri) {
			removed = append(removed, host)
		}
	}
	if len(removed) > 0 {
		change.Warn("servers are removed from the appliance", lifecycle.Bullets(slices.Sorted(slices.Values(removed)))+"\n\nThey have left mp_hosts_and_ranges.")
	}
	return err
}

// applyRange returns the URIs of the servers that it added. Whatever happens,
// the plan ends up with those that the range has.
func applyRange(ctx context.Context, change *serverChange, goOn bool) (added []string, _ error) {
	if !hasRange(change) || change.URI == "" {
		return nil, nil
	}
	o, servers := operatorOf(change), serversIn(change.Prior)
	defer func() { change.Plan.ServerURIs = serverURIs(servers) }()
	maps.DeleteFunc(servers, func(_, uri string) bool { return uri == change.URI })
	if servers[firstHost(change)] = change.URI; !goOn {
		return nil, nil
	}
	hosts, there, err := joining(ctx, change)
	if err != nil {
		return nil, err
	}
	if err := forEach(leaving(change, there), func(uri string) error { return removeServer(ctx, o, uri) }); err != nil {
		return nil, err
	}
	planned := change.Plan.access().hosts
	maps.DeleteFunc(servers, func(host, _ string) bool { return !slices.Contains(planned, host) })
	maps.Copy(servers, there)

	var mu sync.Mutex
	admin := loginOf(change)
	err = forEach(slices.DeleteFunc(hosts, func(host string) bool { return there[host] != "" }), func(host string) error {
		uri, err := addToRange(ctx, change, admin, host)
		if mu.Lock(); uri != "" {
			servers[host], added = uri, append(added, uri)
		}
		mu.Unlock()
		return err
	})
	others := slices.DeleteFunc(slices.Collect(maps.Values(servers)), func(uri string) bool { return uri == change.URI })
	return added, errors.Join(err, forEach(others, func(uri string) error { return configureMember(ctx, change, uri) }))
}

// addToRange returns the server's URI if it has come to exist, even with an error.
func addToRange(ctx context.Context, change *serverChange, admin login, host string) (uri string, _ error) {
	result, err := serverDevice.add(ctx, change, admin, host)
	if uri, _ = Servers.URI(result.ResourceURI); uri == "" || err != nil && !lifecycle.InDoubt(err) {
		uri = ""
		if found, _ := serverDevice.at(ctx, change.Client, host); len(found) > 0 {
			uri = found[0].String("uri")
		}
	}
	if err == nil && uri == "" {
		err = errors.New("OneView does not report it. Apply again")
	}
	if err != nil {
		return uri, fmt.Errorf("adding %s: %w", host, err)
	}
	return uri, nil
}

func configureMember(ctx context.Context, change *serverChange, uri string) error {
	server, err := change.Client.Get(ctx, uri)
	if err == nil {
		err = operatorOf(change).configure(ctx, uri, server, change.Declared)
	}
	if err != nil || !mapper.Known(change.Declared.ScopeURIs) {
		return err
	}
	assignment, err := change.Client.Get(ctx, lifecycle.ScopeAssignments(uri))
	wanted := scopesIn(change.Declared.ScopeURIs)
	if err != nil || mapper.StringSet(assignment.Strings("scopeUris")).Equal(mapper.StringSet(wanted)) {
		return err
	}
	assignment["scopeUris"] = jsondoc.Strings(wanted)
	_, err = operatorOf(change).Submit(ctx, client.Request{Method: http.MethodPut, URI: lifecycle.ScopeAssignments(uri), Body: assignment, ETag: assignment.String("eTag")})
	return err
}

func scopesIn(typed types.Set) (uris []string) {
	for _, text := range mapper.Strings(typed) {
		uri, _ := attrs.CleanURI(text)
		uris = append(uris, uri)
	}
	return uris
}

func removeServer(ctx context.Context, o operator, uri string) error {
	if err := o.send(ctx, uri, client.Request{Method: http.MethodDelete, URI: uri, ETag: "*"}); !errors.Is(err, client.ErrNotFound) {
		return err
	}
	return nil
}
