package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

const (
	storeServ = "StoreServ"
	noDomain  = "NO DOMAIN"
	// connected is the state of a system that has been added, and not managed yet.
	connected = "Connected"
)

type systemChange = lifecycle.Change[systemModel]

// systemsAtAddress ignores letter case, as DNS does.
func systemsAtAddress(ctx context.Context, change *systemChange) ([]jsondoc.Object, error) {
	return change.Client.Named(ctx, systems, change.Plan.Hostname.ValueString())
}

// startSystem lets the credentials block overrule the top-level login.
func startSystem(_ context.Context, change *systemChange) error {
	declared := change.Declared
	if len(declared.Credentials.Items) == 0 {
		return nil
	}
	declared.Username = types.StringNull()
	// The block's password may be write-only, and so be null while it is unchanged.
	if given(declared.Credentials.Get().Password) || change.Prior != nil && declared.Password.Equal(change.Prior.Password) {
		declared.Password = types.StringNull()
	}
	return nil
}

func reviewSystem(_ context.Context, change *systemChange, _ *diag.Diagnostics) error {
	switch {
	case !change.Creating():
	case !given(change.Declared.Family) && !change.Undecided("family"):
		return &lifecycle.ArgumentError{Argument: "family", Err: errors.New("a new storage system needs family, such as " + storeServ)}
	case !change.Declared.URI.IsNull():
		return &lifecycle.ArgumentError{Argument: "uri", Err: errors.New("OneView chooses the URI of a new storage system. Remove uri, or import the system that has it")}
	}
	return nil
}

// connectSystem sends all that a POST takes. The rest follows in a PUT.
func connectSystem(ctx context.Context, change *systemChange) (client.Result, error) {
	login := change.Doc.Object("credentials")
	return change.Submit(ctx, client.Request{Method: http.MethodPost, URI: systems.Collection, Body: jsondoc.Object{
		"hostname": change.Doc["hostname"], "family": change.Doc["family"], "username": login["username"], "password": login["password"],
	}})
}

// applySystem writes a new system twice: the POST connects it, and the PUT manages it.
func applySystem(ctx context.Context, change *systemChange, write lifecycle.Step) error {
	if change.Prior == nil {
		if err := write(ctx); err != nil {
			return err
		}
	}
	if err := write(ctx); err != nil {
		return err
	}
	return managePools(ctx, change)
}

func completeSystem(_ context.Context, change *systemChange) error {
	if change.Creating() {
		return nil
	}
	if passwordOnlyMoved(change) {
		change.Outcome.SecretChanged = false
	}
	if err := keepPorts(change); err != nil {
		return err
	}
	before, after := change.Before.Object(deviceAttributes), change.Doc.Object(deviceAttributes)
	if domain := before.String("managedDomain"); domain != "" && after.String("managedDomain") != domain {
		return fmt.Errorf("OneView manages its domain %q, and cannot change to another. To do that, destroy the storage system and add it again", domain)
	}
	if !startsManaging(change) {
		return nil
	}
	// It is the PUT itself that ends the state Connected, even if it changes nothing.
	change.Outcome.SecretChanged = true
	if change.Doc.String("family") != storeServ || after == nil {
		return nil
	}
	return chooseDomain(after, change.Declared.wantedPools())
}

// passwordOnlyMoved reports a credentials block that repeats the password in
// state. The legacy provider blanked the one in the block at every refresh.
func passwordOnlyMoved(change *systemChange) bool {
	prior := change.Prior
	return prior != nil && given(prior.Password) && !given(prior.Credentials.Get().Password) && prior.Password.Equal(change.Declared.Credentials.Get().Password)
}

// startsManaging leaves a system that was taken over as it is, until its domain or a pool is declared.
func startsManaging(change *systemChange) bool {
	declared := change.Declared
	return change.Before.String("state") == connected && (change.Prior == nil || len(declared.wantedPools()) > 0 || given(declared.Device.Get().ManagedDomain))
}

func (s *systemModel) wantedPools() []managedPool {
	return slices.DeleteFunc(slices.Clone(s.ManagedPools.Items), func(pool managedPool) bool { return !given(pool.Name) })
}

// wants reports whether a pool is among the wanted ones. None means all.
func wants(wanted []managedPool, pool jsondoc.Object) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(p managedPool) bool { return p.is(pool.String("name")) })
}

// keepPorts puts back a port whose block was removed, and refuses one that the array lacks.
func keepPorts(change *systemChange) error {
	ports := change.Before.Clone().Objects("ports")
	for _, port := range change.Doc.Objects("ports") {
		i := slices.IndexFunc(ports, func(other jsondoc.Object) bool { return other["id"] == port["id"] && other["name"] == port["name"] })
		if i < 0 {
			return fmt.Errorf("the array has no port %q. It has %s", cmp.Or(port.String("name"), port.String("id")), quotedNames(ports))
		}
		ports[i] = port
	}
	if len(ports) > 0 {
		change.Doc.SetObjects("ports", ports)
	}
	return nil
}

// chooseDomain sets a StoreServ's domain, and moves the wanted pools of that domain to the managed ones.
func chooseDomain(device jsondoc.Object, wanted []managedPool) error {
	domains, discovered := device.Strings("discoveredDomains"), device.Objects("discoveredPools")
	domain := attrs.Canonical(cmp.Or(device.String("managedDomain"), defaultDomain(domains, discovered, wanted)), domains...)
	if !slices.Contains(domains, domain) {
		return fmt.Errorf("the array has no domain %q. Set managed_domain to one of %q", domain, domains)
	}
	chosen := func(pool jsondoc.Object) bool { return pool.String("domain") == domain && wants(wanted, pool) }
	device["managedDomain"] = domain
	device.SetObjects("managedPools", slices.DeleteFunc(slices.Clone(discovered), func(pool jsondoc.Object) bool { return !chosen(pool) }))
	device.SetObjects("discoveredPools", slices.DeleteFunc(slices.Clone(discovered), chosen))
	// The domain is chosen for good, so a slip must stop it.
	return checkPoolsExist(wanted, slices.DeleteFunc(discovered, func(pool jsondoc.Object) bool { return pool.String("domain") != domain }))
}

func defaultDomain(domains []string, discovered []jsondoc.Object, wanted []managedPool) string {
	for _, pool := range wanted {
		if given(pool.Domain) {
			return pool.Domain.ValueString()
		}
	}
	if i := slices.IndexFunc(discovered, func(pool jsondoc.Object) bool { return wants(wanted, pool) }); i >= 0 && len(wanted) > 0 {
		return discovered[i].String("domain")
	}
	if len(domains) == 1 {
		return domains[0]
	}
	return noDomain
}

func checkPoolsExist(wanted []managedPool, found []jsondoc.Object) error {
	for _, pool := range wanted {
		if !slices.ContainsFunc(found, func(doc jsondoc.Object) bool { return pool.is(doc.String("name")) }) {
			return fmt.Errorf("managed_pool names %q, which is not among the pools that OneView can manage on it: %s", pool.Name.ValueString(), quotedNames(found))
		}
	}
	return nil
}

// managePools manages the wanted pools that the system's PUT has not.
func managePools(ctx context.Context, change *systemChange) error {
	wanted := change.Declared.wantedPools()
	if len(wanted) == 0 && !startsManaging(change) {
		return nil
	}
	found, err := poolsOf(ctx, change.Client, change.URI)
	if err != nil {
		return err
	}
	for _, pool := range found {
		if pool.Bool("isManaged") || !wants(wanted, pool) {
			continue
		}
		pool["isManaged"] = true
		if err := change.Write(ctx, client.Request{Method: http.MethodPut, URI: pool.String("uri"), Body: pool, ETag: pool.String("eTag")}); err != nil {
			return fmt.Errorf("managing its pool %q: %w", pool.String("name"), err)
		}
	}
	return checkPoolsExist(wanted, found)
}

func quotedNames(docs []jsondoc.Object) string {
	names := make([]string, len(docs))
	for i, doc := range docs {
		names[i] = fmt.Sprintf("%q", doc.String("name"))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
