package hardware

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// complete refuses what cannot change. An add takes no settings, so they follow it.
func (d device[M]) complete(
	ctx context.Context, in lifecycle.Input[M], req lifecycle.Request,
) (lifecycle.Request, error) {
	req.Partial = true
	adds := !hasPrior(in) && len(in.Plan.access().hosts) > 0
	switch {
	case adds && in.Creating():
		return req, d.checkLogin(in, "adding it")
	case adds, in.Creating():
		return req, nil
	}
	for _, argument := range slices.Sorted(maps.Keys(d.fixed)) {
		was, is := in.Before.String(d.fixed[argument]), req.Doc.String(d.fixed[argument])
		if was != "" && is != "" && was != is {
			return req, d.errFixed(argument, was)
		}
	}
	return req, d.checkHost(ctx, in)
}

// checkHost refuses a new address that would lead to other hardware, or that cannot be passed on.
func (d device[M]) checkHost(ctx context.Context, in lifecycle.Input[M]) error {
	host, priorHost := in.Plan.access().host, in.Prior.access().host
	if host == "" || host == priorHost {
		return nil
	}
	found, err := d.at(ctx, in.Client, host)
	for _, other := range found {
		if other.String("uri") != in.URI {
			return d.errAnother(d.hostArgument, host, other)
		}
	}
	if err != nil || priorHost == "" {
		return err
	}
	return d.checkLogin(in, "a new "+d.hostArgument)
}

// loginOrders has the order that passes a new address or new credentials on, if there is to be one.
// Those that state never had, as after an import, are only recorded.
func loginOrders[M deviceModel](
	in lifecycle.Input[M], req lifecycle.Request, send func(context.Context, lifecycle.Input[M]) error,
) []lifecycle.Order {
	planned, prior := in.Secrets.access(), in.Prior.access()
	moved := planned.host != "" && prior.host != "" && planned.host != prior.host
	usable := prior.user != "" && len(planned.hosts) > 0 && planned.isComplete()
	renewed := usable && (planned.user != prior.user || req.Outcome.SecretChanged)
	if !moved && !renewed {
		return nil
	}
	return []lifecycle.Order{{
		Name: "credentials", First: true,
		Send: func(ctx context.Context, _ string) (lifecycle.Notes, error) { return nil, send(ctx, in) },
	}}
}

func (d device[M]) errFixed(argument, value string) error {
	return blame(argument, "%s is %q on the appliance, and this resource cannot change it once the %s is there. "+
		"Set it to that, or leave it out.\n\nTo remove the hardware and add it again, which needs it to have no server profile, run \"terraform taint\" on this resource",
		argument, value, d.kind.Noun)
}

func (d device[M]) errAnother(argument, value string, other jsondoc.Object) error {
	const text = "%s = %q belongs to another %s, %q. A resource stays with its hardware: give the other a resource of its own"
	return blame(argument, text, argument, value, d.kind.Noun, other.String("name"))
}

// checkName refuses a new name that would lead to other hardware.
func (d device[M]) checkName(ctx context.Context, in lifecycle.Input[M]) error {
	name := in.Declared.access().name
	if !hasPrior(in) || name == "" || name == in.Prior.access().name {
		return nil
	}
	other, err := in.Client.Find(ctx, d.kind, name)
	if isUnmatched(err) {
		return nil
	}
	if err == nil && other.String("uri") != in.URI {
		return d.errAnother("name", name, other)
	}
	return err
}

// review says what the arguments about access will, and will not, do.
func (d device[M]) review(_ context.Context, in lifecycle.Input[M], _ lifecycle.Request, _ *diag.Diagnostics) error {
	declared, prior := in.Declared.access(), in.Prior.access()
	mayAdd := len(declared.hosts) > 0 || declared.undecided
	if mayAdd && !hasPrior(in) {
		return nil
	}
	if declared.host != "" && prior.host != "" && declared.host != prior.host {
		in.Warn("its address changes", fmt.Sprintf("%s is taken for the new address of the same %s, which stays on the appliance. "+
			"To remove it and add another, use -replace.", declared.host, d.kind.Noun))
	}
	var unused []string
	for name, value := range declared.addOnly {
		isNew := !hasPrior(in) || (mapper.Known(prior.addOnly[name]) && !value.Equal(prior.addOnly[name]))
		if isNew && mapper.Known(value) {
			unused = append(unused, name)
		}
	}
	if declared.user != "" && declared.user != prior.user && len(in.Plan.access().hosts) == 0 && !declared.undecided {
		unused = append(unused, d.userArgument, "password")
	}
	if len(unused) > 0 {
		in.Warn("some arguments have no effect", lifecycle.Bullets(slices.Sorted(slices.Values(unused)))+
			"\n\nThese say how to add hardware, and this plan adds none. They are recorded, and not sent.")
	}
	return nil
}

// patch skips the eTag check: hardware moves its eTag by itself, and the operation depends on nothing else in it.
func patch(ctx context.Context, call lifecycle.Call, uri string, operation jsondoc.Object) error {
	body := jsondoc.Array{operation}
	return call.Write(ctx, client.Request{Method: http.MethodPatch, URI: uri, Body: body, ETag: "*", QueueAt: uri})
}

// refresh has the appliance read a server or an enclosure again.
func refresh(ctx context.Context, call lifecycle.Call, uri string, options jsondoc.Object) error {
	body := jsondoc.Object{"refreshState": "RefreshPending"}
	maps.Copy(body, options)
	return call.Write(ctx, client.Request{Method: http.MethodPut, URI: uri + "/refreshState", Body: body, QueueAt: uri})
}
