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
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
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

// loginOf also gives a write-only password whose version is unchanged.
func loginOf[M deviceModel](change *lifecycle.Change[M]) login {
	return accessOf(change.WithSecrets()).login
}

func (l login) isComplete() bool { return l.user != "" && l.password != "" }

func (l login) at(host string) jsondoc.Object {
	return jsondoc.Object{"hostname": host, "username": l.user, "password": l.password}
}

func accessBy(host, name, user, password types.String, addOnly map[string]attr.Value) access {
	a := access{host: cleanHost(host.ValueString()), name: name.ValueString(), addOnly: addOnly}
	a.login = login{strings.TrimSpace(user.ValueString()), password.ValueString()}
	if a.undecided = host.IsUnknown(); a.host != "" {
		a.hosts = []string{a.host}
	}
	return a
}

type deviceModel interface {
	lifecycle.Model
	access() access
}

// accessOf takes nil for a model that says nothing.
func accessOf[M deviceModel](model *M) access {
	if model == nil {
		return access{}
	}
	return (*model).access()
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
	options func(*lifecycle.Change[M]) jsondoc.Object
	// fixed maps the arguments that cannot change to their JSON keys.
	fixed map[string]string
	// addedOnly is true if a name does not do in place of an address.
	addedOnly bool
}

// define gives a definition the hooks that add the hardware.
func (d device[M]) define(definition *lifecycle.Definition[M]) *lifecycle.Definition[M] {
	definition.Kind, definition.Twins = d.kind, d.twins
	definition.Address = func(model *M) string { return cmp.Or(accessOf(model).hosts...) }
	definition.Post = func(ctx context.Context, change *lifecycle.Change[M]) (client.Result, error) {
		return d.add(ctx, change, loginOf(change), definition.Address(change.Plan))
	}
	return definition
}

// apply adds or finds the hardware, and then gives it its settings.
func (d device[M]) apply(ctx context.Context, change *lifecycle.Change[M], write lifecycle.Step) error {
	switch planned := accessOf(change.Plan); {
	case change.Prior != nil:
	case len(planned.hosts) > 0:
		if err := write(ctx); err != nil {
			return err
		}
	case planned.name == "":
		return d.errNothingNamed()
	default:
		doc, err := change.Client.Find(ctx, d.kind, planned.name)
		if err != nil {
			return &lifecycle.ArgumentError{Argument: "name", Err: fmt.Errorf("%w\n\nTo add it, set %s, %s and password", err, d.hostArgument, d.userArgument)}
		}
		change.URI = doc.String("uri")
	}
	return write(ctx)
}

func (d device[M]) errNothingNamed() error {
	if d.addedOnly {
		return fmt.Errorf("set %s, %s and password to add it, or import it", d.hostArgument, d.userArgument)
	}
	return fmt.Errorf("set %s, %s and password to add it, or name to manage one that the appliance has. Or import it", d.hostArgument, d.userArgument)
}

func (d device[M]) twins(ctx context.Context, change *lifecycle.Change[M]) ([]jsondoc.Object, error) {
	return d.at(ctx, change.Client, accessOf(change.Plan).hosts...)
}

// at returns the hardware that the appliance knows by any of the hosts.
func (d device[M]) at(ctx context.Context, c *client.Client, hosts ...string) ([]jsondoc.Object, error) {
	all, err := c.Members(ctx, d.kind)
	return slices.DeleteFunc(all, func(doc jsondoc.Object) bool {
		return doc.String("uri") == "" || !slices.ContainsFunc(hosts, func(host string) bool { return isAt(d.kind, doc, host) })
	}), err
}

// checkLogin refuses a change that needs credentials and has none.
func (d device[M]) checkLogin(change *lifecycle.Change[M], purpose string) error {
	if loginOf(change).isComplete() || change.Undecided(d.userArgument, "password") {
		return nil
	}
	err := fmt.Errorf("%s needs %s, and password or password_wo", purpose, d.userArgument)
	return &lifecycle.ArgumentError{Argument: d.userArgument, Err: client.NeedsSecret(err)}
}

func (d device[M]) add(ctx context.Context, change *lifecycle.Change[M], admin login, host string) (client.Result, error) {
	body := admin.at(host)
	maps.Copy(body, d.options(change))
	if scopes := change.Doc["initialScopeUris"]; scopes != nil {
		body["initialScopeUris"] = scopes
	}
	maps.DeleteFunc(body, func(_ string, value jsondoc.Value) bool { return value == "" || value == false })
	result, err := operatorOf(change).Submit(ctx, client.Request{Method: http.MethodPost, URI: d.kind.Collection, Body: body})
	if errors.Is(err, client.ErrUncertain) {
		err = fmt.Errorf("%w\n\nOneView may not report the address of what it adds. If it was added, the next apply will show how to import it", err)
	}
	if there := d.namedIn(ctx, change.Client, err); there != nil {
		return client.Result{}, fmt.Errorf("%w\n\n%s", err, lifecycle.AdoptionAdvice(d.typeName, there.String("uri")))
	}
	return result, err
}

// namedIn returns the hardware that a refusal says is there already, under an address that it does not report.
func (d device[M]) namedIn(ctx context.Context, c *client.Client, err error) jsondoc.Object {
	if !errors.Is(err, client.ErrExists) {
		return nil
	}
	all, _ := c.Members(ctx, d.kind)
	return client.NamedIn(err, all)
}
