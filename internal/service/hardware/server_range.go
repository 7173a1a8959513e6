package hardware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/sync/errgroup"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// The servers of a range are added one by one, because the appliance's own
// discovery tells neither their URIs nor which addresses it passed over. The
// first is the resource's own object, and this file manages the others.

// serversNote has each server of the range as its address and URI, until a read has put them in server_uris.
const serversNote = "servers"

func noteOf(servers map[string]string) (note []string) {
	for _, host := range slices.Sorted(maps.Keys(servers)) {
		note = append(note, servers[host]+" "+host)
	}
	return note
}

// serversIn returns the URIs of a range's servers by their addresses.
func serversIn(model *serverModel, notes lifecycle.Notes) map[string]string {
	servers := map[string]string{}
	switch {
	case model == nil:
	case mapper.Known(model.ServerURIs):
		for host, value := range model.ServerURIs.Elements() {
			uri, _ := value.(types.String)
			servers[host] = uri.ValueString()
		}
	default:
		for _, line := range notes[serversNote] {
			// The note of a create is written before its own server has a URI.
			uri, host, _ := strings.Cut(line, " ")
			servers[host] = cmp.Or(uri, model.URI.ValueString())
		}
	}
	return servers
}

// serversBefore returns those of the prior state, with the resource's own at its planned address.
func serversBefore(in serverInput, own string) map[string]string {
	servers := serversIn(in.Prior, in.Notes)
	maps.DeleteFunc(servers, func(_, uri string) bool { return uri == own })
	servers[firstHost(in)] = own
	return servers
}

// urisOf returns the URIs in the order of their addresses.
func urisOf(servers map[string]string, except ...string) (uris []string) {
	for _, host := range slices.Sorted(maps.Keys(servers)) {
		if !slices.Contains(except, servers[host]) {
			uris = append(uris, servers[host])
		}
	}
	return uris
}

func among(uris []string) serverFilter {
	return func(server oneview.Server) bool { return slices.Contains(uris, server.URI) }
}

// hasRange is false for one that the legacy provider ignored, until it changes.
func hasRange(in serverInput) bool {
	hasServers := len(in.Plan.Ranges.Elements()) > 0 || len(serversIn(in.Prior, in.Notes)) > 0
	return hasServers && !in.Plan.ServerURIs.IsNull() && !in.Declared.access().undecided
}

// firstHost returns the address of the resource's own server, or "" if that has left the range.
func firstHost(in serverInput) string {
	planned, servers := in.Plan.access(), serversIn(in.Prior, in.Notes)
	// Another server has taken its place, if the one at hostname was removed in OneView.
	atHostname := len(servers) == 0 || servers[in.Prior.access().host] == in.URI
	if atHostname && planned.host != "" {
		return planned.host
	}
	for _, host := range planned.hosts {
		if in.Prior == nil || servers[host] == in.URI || isAt(oneview.Servers, in.Before, host) {
			return host
		}
	}
	return ""
}

func checkFirstStays(in serverInput) error {
	if !hasRange(in) || firstHost(in) != "" {
		return nil
	}
	return blame("mp_hosts_and_ranges", "the resource is tracked by the server %q, whose address must stay in mp_hosts_and_ranges. "+
		"To remove that one, take the resource out of state, and import it by another of its servers", nameOf(in.Before))
}

// rangeChange is what a write does to the servers of a range. Its maps have URIs by address.
type rangeChange struct {
	// found has those that are new to the range, and that the appliance has already.
	kept, found, leaving map[string]string
	toAdd                []string
	// added is filled in by the range's order, for the orders that follow it.
	added map[string]string
}

func planRange(ctx context.Context, in serverInput) (*rangeChange, error) {
	r := &rangeChange{kept: serversIn(in.Prior, in.Notes), found: map[string]string{}, added: map[string]string{}}
	if !hasRange(in) {
		return r, nil
	}
	hosts, before := in.Plan.access().hosts, serversBefore(in, in.URI)
	r.toAdd = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
		_, has := before[host]
		return has
	})
	if len(r.toAdd) > 0 && in.Prior != nil {
		there, err := serverDevice.at(ctx, in.Client, r.toAdd...)
		if err != nil {
			return nil, err
		}
		for _, host := range r.toAdd {
			i := slices.IndexFunc(there, func(server jsondoc.Object) bool { return isAt(oneview.Servers, server, host) })
			if i >= 0 {
				r.found[host] = there[i].String("uri")
			}
		}
		r.toAdd = slices.DeleteFunc(r.toAdd, func(host string) bool { return r.found[host] != "" })
	}
	r.kept, r.leaving = maps.Clone(before), before
	maps.DeleteFunc(r.kept, func(host, _ string) bool { return !slices.Contains(hosts, host) })
	// One that is there under another of its addresses stays.
	staying := r.staying(in.URI)
	maps.DeleteFunc(r.leaving, func(_, uri string) bool { return slices.Contains(staying, uri) })
	return r, nil
}

// staying returns the URIs of the servers that the resource has after the write, but does not add.
func (r *rangeChange) staying(own string) []string {
	uris := slices.Concat([]string{own}, urisOf(r.kept, ""), urisOf(r.found))
	return slices.Compact(slices.Sorted(slices.Values(uris)))
}

func reviewRange(ctx context.Context, in serverInput) error {
	if in.Prior == nil {
		return nil
	}
	r, err := planRange(ctx, in)
	if err != nil {
		return err
	}
	if len(r.found) > 0 {
		in.Warn("it takes over servers that the appliance has", lifecycle.Bullets(slices.Sorted(maps.Keys(r.found)))+
			"\n\nThese get its settings, and its destroy removes them. Make sure that no other resource has them.")
	}
	if len(r.leaving) > 0 {
		in.Warn("servers are removed from the appliance", lifecycle.Bullets(slices.Sorted(maps.Keys(r.leaving)))+
			"\n\nThey have left mp_hosts_and_ranges.")
	}
	if len(r.toAdd) > 0 {
		return serverDevice.checkLogin(in, "adding a server")
	}
	return nil
}

// orders has the one that removes, adds and configures the other servers, if there is a range.
func (r *rangeChange) orders(
	ctx context.Context, in serverInput, req lifecycle.Request,
) (_ []lifecycle.Order, err error) {
	if !hasRange(in) {
		return nil, nil
	}
	order := lifecycle.Order{Name: "mp_hosts_and_ranges"}
	order.Send = func(ctx context.Context, own string) (lifecycle.Notes, error) {
		servers, err := r.apply(ctx, in, req, own)
		return lifecycle.Notes{serversNote: noteOf(servers)}, lifecycle.Final(err)
	}
	if len(r.leaving) > 0 {
		order.Impact, err = removalImpact(ctx, in.Client, among(urisOf(r.leaving)))
	}
	if in.Planning {
		// The same apply may first take the profiles away.
		order.Impact = order.Impact.With(func(item *impact.Item) { item.Asked, item.Instead = true, "" })
	}
	return []lifecycle.Order{order}, err
}

// spread gives an order that has changed to every server, and any other to those just added.
// The engine must not repeat it for the sake of one of them.
func (r *rangeChange) spread(
	in serverInput, order lifecycle.Order, changed bool, send func(ctx context.Context, uris []string) error,
) (orders []lifecycle.Order) {
	if len(r.toAdd) > 0 && (!changed || in.Withholds(order)) {
		toAdded := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
			return nil, lifecycle.Final(send(ctx, urisOf(r.added)))
		}
		orders = append(orders, lifecycle.Order{Name: order.Name + " of the added servers", Send: toAdded})
	}
	if changed {
		order.Send = func(ctx context.Context, own string) (lifecycle.Notes, error) {
			return nil, lifecycle.Final(send(ctx, append(r.staying(own), urisOf(r.added)...)))
		}
		orders = append(orders, order)
	}
	return orders
}

// apply returns the servers that the range has, even with an error.
func (r *rangeChange) apply(
	ctx context.Context, in serverInput, req lifecycle.Request, own string,
) (map[string]string, error) {
	if err := removeServers(ctx, in.Call, urisOf(r.leaving)); err != nil {
		return serversBefore(in, own), err
	}
	var mu sync.Mutex
	err := forEach(r.toAdd, func(host string) error {
		uri, err := addToRange(ctx, in, req, host)
		mu.Lock()
		defer mu.Unlock()
		if uri != "" {
			r.added[host] = uri
		}
		return err
	})
	servers := maps.Clone(r.kept)
	servers[firstHost(in)] = own
	maps.Copy(servers, r.found)
	maps.Copy(servers, r.added)
	configureErr := forEach(urisOf(servers, own), func(uri string) error { return configureMember(ctx, in, uri) })
	return servers, errors.Join(err, configureErr)
}

// addToRange returns the server's URI if it has come to exist, even with an error.
func addToRange(ctx context.Context, in serverInput, req lifecycle.Request, host string) (uri string, _ error) {
	result, err := serverDevice.add(ctx, in, req, host)
	uri, _ = oneview.Servers.URI(result.ResourceURI)
	failed := err != nil && !client.InDoubt(err)
	if uri == "" || failed {
		uri = ""
		if found, _ := serverDevice.at(ctx, in.Client, host); len(found) > 0 {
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

func configureMember(ctx context.Context, in serverInput, uri string) error {
	server, err := in.Client.Get(ctx, uri)
	if err == nil {
		err = configure(ctx, in, uri, server)
	}
	if err != nil || !mapper.Known(in.Declared.ScopeURIs) {
		return err
	}
	uri = lifecycle.ScopeAssignments(uri)
	assignment, err := in.Client.Get(ctx, uri)
	wanted := scopesIn(in.Declared.ScopeURIs)
	if err != nil || mapper.StringSet(assignment.Strings("scopeUris")).Equal(mapper.StringSet(wanted)) {
		return err
	}
	assignment["scopeUris"] = jsondoc.Strings(wanted)
	eTag := assignment.String("eTag")
	return in.Call.Write(ctx, client.Request{Method: http.MethodPut, URI: uri, Body: assignment, ETag: eTag})
}

func scopesIn(typed types.Set) (uris []string) {
	for _, text := range mapper.Strings(typed) {
		uri, _ := attrs.CleanURI(text)
		uris = append(uris, uri)
	}
	return uris
}

func removeServers(ctx context.Context, call lifecycle.Call, uris []string) error {
	return forEach(uris, func(uri string) error {
		err := call.Write(ctx, client.Request{Method: http.MethodDelete, URI: uri, ETag: "*", QueueAt: uri})
		if errors.Is(err, client.ErrNotFound) {
			return nil
		}
		return err
	})
}

// mostAtOnce is how many servers of a range are worked on together.
const mostAtOnce = 8

// forEach goes on after a failure, and returns every error.
func forEach(items []string, work func(item string) error) error {
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	errs := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			defer func() {
				if recovered := recover(); recovered != nil {
					errs[i] = errors.New(lifecycle.PanicDetail(recovered))
				}
			}()
			errs[i] = work(item)
			return nil
		})
	}
	return errors.Join(append(errs, group.Wait())...)
}

// readRange shows a server that has gone, or that lacks a setting, as drift.
func readRange(ctx context.Context, in serverReading, live *serverModel) error {
	known, servers := in.Known, serversIn(in.Known, in.Notes)
	if !known.Ranges.IsUnknown() {
		live.Ranges = known.Ranges
	}
	if len(servers) == 0 {
		if len(live.Ranges.Elements()) > 0 {
			in.Warn("mp_hosts_and_ranges has had no effect", "The legacy provider ignored it. Remove it, or change it to have its servers added.")
		}
		return nil
	}
	uris := map[string]attr.Value{}
	for host, uri := range servers {
		uri = cmp.Or(uri, live.URI.ValueString())
		switch err := readMember(ctx, in, live, uri); {
		case err == nil:
			uris[host] = types.StringValue(uri)
		case !errors.Is(err, client.ErrNotFound):
			return fmt.Errorf("reading the server at %s: %w", host, err)
		}
	}
	live.ServerURIs = types.MapValueMust(types.StringType, uris)
	if hosts := mapper.StringSet(slices.Collect(maps.Keys(uris))); !hosts.Equal(mapper.StringSet(known.access().hosts)) {
		live.Ranges = hosts
	}
	return nil
}

func readMember(ctx context.Context, in serverReading, live *serverModel, uri string) error {
	if uri == live.URI.ValueString() {
		return nil
	}
	known := in.Known
	server, err := in.Client.GetShared(ctx, uri)
	if err != nil {
		return err
	}
	show := func(argument, key string, declared types.String, reported *types.String) {
		value := fmt.Sprint(server[key])
		differs := server[key] != nil && !strings.EqualFold(value, strings.TrimSpace(declared.ValueString()))
		if differs && slices.Contains(in.Notes[declaredNote], argument) {
			*reported = types.StringValue(value)
		}
	}
	show("uid_state", "uidState", known.UID, &live.UID)
	show("maintenance_mode", "maintenanceMode", known.Maintenance, &live.Maintenance)
	if !slices.Contains(in.Notes[declaredNote], "initial_scope_uris") {
		return nil
	}
	assignment, err := in.Client.GetShared(ctx, lifecycle.ScopeAssignments(uri))
	if errors.Is(err, client.ErrNotFound) {
		return nil // It says nothing of the server itself.
	}
	scopes := mapper.StringSet(assignment.Strings("scopeUris"))
	if !scopes.Equal(mapper.StringSet(scopesIn(known.ScopeURIs))) {
		live.ScopeURIs = scopes
	}
	return err
}
