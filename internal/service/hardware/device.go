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

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// access is how a model reaches its hardware.
type access struct {
	// host is the argument that has one address. Hosts has all, that one first.
	host  string
	hosts []string
	name  string
	login
	// undecided is true while a host is not known.
	undecided bool
	// addOnly has the arguments that only say how to add the hardware, by name.
	addOnly map[string]attr.Value
}

// login is an administrator of the hardware itself.
type login struct{ user, password string }

func (l login) isComplete() bool { return l.user != "" && l.password != "" }

func (l login) at(host string) jsondoc.Object {
	return jsondoc.Object{"hostname": host, "username": l.user, "password": l.password}
}

func accessBy(host, name, user, password types.String, addOnly map[string]attr.Value) access {
	a := access{host: cleanHost(host.ValueString()), name: name.ValueString(), addOnly: addOnly}
	a.login = login{strings.TrimSpace(user.ValueString()), password.ValueString()}
	a.undecided = host.IsUnknown()
	if a.host != "" {
		a.hosts = []string{a.host}
	}
	return a
}

type deviceModel interface {
	comparable
	lifecycle.Model
	// access takes nil for a model that says nothing.
	access() access
}

func hasPrior[M deviceModel](in lifecycle.Input[M]) bool {
	var none M
	return in.Prior != none
}

// device is what servers, enclosures and rack managers share. With an address,
// a resource adds its hardware and removes it. With only a name, it manages
// hardware that is there and leaves it. Nothing replaces hardware.
type device[M deviceModel] struct {
	typeName string
	kind     client.Kind
	// hostArgument and userArgument are names in the schema.
	hostArgument, userArgument string
	// options gives what an add needs beside the credentials and the scopes.
	options func(lifecycle.Input[M], lifecycle.Request) jsondoc.Object
	// fixed maps the arguments that cannot change to their JSON keys.
	fixed map[string]string
	// discovered tells the hardware that OneView finds by itself.
	discovered func(M) bool
	// addedOnly is true if a name does not do in place of an address.
	addedOnly bool
}

// define gives a resource the steps that add or find the hardware.
func (d device[M]) define(r lifecycle.Resource[M]) lifecycle.Resource[M] {
	r.Kind, r.Store.Adopt = d.kind, d.findByName
	r.Identity.Address = func(model M) string { return cmp.Or(model.access().hosts...) }
	r.Identity.Existing = func(ctx context.Context, in lifecycle.Input[M]) ([]jsondoc.Object, error) {
		return d.at(ctx, in.Client, in.Plan.access().hosts...)
	}
	r.Store.Create = func(ctx context.Context, in lifecycle.Input[M], req lifecycle.Request) (client.Result, error) {
		return d.add(ctx, in, req, r.Identity.Address(in.Plan))
	}
	return r
}

// findByName returns "" for hardware that is added, and in a plan for any that is not known yet.
func (d device[M]) findByName(ctx context.Context, in lifecycle.Input[M]) (uri string, _ error) {
	declared := in.Declared.access()
	switch {
	case len(declared.hosts) > 0, declared.undecided, in.Undecided("name"):
		return "", nil
	case declared.name == "" && d.addedOnly:
		return "", fmt.Errorf("set %s to add it, or import it", d.addArguments())
	case declared.name == "":
		return "", fmt.Errorf("set %s to add it, or name to manage one that the appliance has. Or import it", d.addArguments())
	}
	doc, err := in.Client.FindShared(ctx, d.kind, declared.name)
	if err == nil || (in.Planning && isUnmatched(err)) {
		return doc.String("uri"), nil
	}
	return "", blame("name", "%w\n\nTo add it, set %s", err, d.addArguments())
}

func (d device[M]) addArguments() string {
	return d.hostArgument + ", " + d.userArgument + " and password"
}

func isUnmatched(err error) bool {
	_, unmatched := errors.AsType[*client.LookupError](err)
	return unmatched
}

func blame(argument, format string, values ...any) error {
	return &lifecycle.ArgumentError{Argument: argument, Err: fmt.Errorf(format, values...)}
}

// at returns the hardware that the appliance knows by any of the hosts.
func (d device[M]) at(ctx context.Context, c *client.Client, hosts ...string) ([]jsondoc.Object, error) {
	all, err := c.Members(ctx, d.kind)
	return slices.DeleteFunc(all, func(doc jsondoc.Object) bool {
		return doc.String("uri") == "" || !isAt(d.kind, doc, hosts...)
	}), err
}

// checkLogin refuses a change that needs credentials and has none.
func (d device[M]) checkLogin(in lifecycle.Input[M], purpose string) error {
	if in.Secrets.access().isComplete() || in.Undecided(d.userArgument, "password") {
		return nil
	}
	err := fmt.Errorf("%s needs %s, and password or password_wo", purpose, d.userArgument)
	return &lifecycle.ArgumentError{Argument: d.userArgument, Err: client.NeedsSecret(err)}
}

func (d device[M]) add(
	ctx context.Context, in lifecycle.Input[M], req lifecycle.Request, host string,
) (client.Result, error) {
	body := in.Secrets.access().at(host)
	maps.Copy(body, d.options(in, req))
	if scopes := req.Doc["initialScopeUris"]; scopes != nil {
		body["initialScopeUris"] = scopes
	}
	maps.DeleteFunc(body, func(_ string, value jsondoc.Value) bool { return value == "" || value == false })
	result, err := in.Submit(ctx, client.Request{Method: http.MethodPost, URI: d.kind.Collection, Body: body})
	if errors.Is(err, client.ErrUncertain) {
		err = fmt.Errorf("%w\n\nOneView may not report the address of what it adds. If it was added, the next apply will show how to import it", err)
	}
	if errors.Is(err, client.ErrExists) {
		// It is there under an address that the appliance does not report.
		all, _ := in.Client.Members(ctx, d.kind)
		if there := client.NamedIn(err, all); there != nil {
			return client.Result{}, fmt.Errorf("%w\n\n%s", err, lifecycle.AdoptionAdvice(d.typeName, there.String("uri")))
		}
	}
	return result, err
}

// staysBecause says why a destroy leaves the hardware, or is "" if it removes it.
func (d device[M]) staysBecause(prior M) string {
	switch {
	case d.discovered != nil && d.discovered(prior):
		return "OneView finds this kind of hardware by itself, so Terraform only stops managing it."
	case len(prior.access().hosts) == 0:
		return "The resource has no " + d.hostArgument + ", so Terraform only stops managing the hardware."
	}
	return ""
}

func (d device[M]) remove(ctx context.Context, in lifecycle.Input[M]) error {
	if why := d.staysBecause(in.Prior); why != "" {
		in.Warn("it stays on the appliance", why)
		return nil
	}
	return in.Delete(ctx, nil)
}

// removalImpact lists the profiles on the chosen servers. OneView does not remove
// hardware from under them, so no consent will do.
func removalImpact(ctx context.Context, c *client.Client, chosen serverFilter) (harm impact.Impact, _ error) {
	servers, err := serversWhere(ctx, c, chosen)
	if err != nil {
		return nil, fmt.Errorf("looking for server profiles that use it: %w", err)
	}
	for _, server := range servers {
		if server.ProfileURI == "" {
			continue
		}
		// The URI will do, if the profile cannot be read.
		profile, _ := c.Get(ctx, server.ProfileURI)
		name := cmp.Or(profile.String("name"), server.ProfileURI)
		harm = append(harm, impact.Item{
			Kind: impact.CutOff, What: fmt.Sprintf("server profile %q, on %q", name, server.Label()),
			Why:     "OneView removes that server only once the profile has left it",
			Instead: "Destroy, move or unassign those profiles first",
		})
	}
	return harm, nil
}

type serverFilter func(oneview.Server) bool

func serversWhere(ctx context.Context, c *client.Client, chosen serverFilter) (servers []oneview.Server, _ error) {
	docs, err := c.Members(ctx, oneview.Servers)
	if err != nil {
		return nil, err
	}
	for _, doc := range docs {
		server, err := jsondoc.View[oneview.Server](doc)
		if err != nil {
			return nil, err
		}
		if chosen(server) {
			servers = append(servers, server)
		}
	}
	return servers, nil
}
