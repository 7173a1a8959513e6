package lifecycle

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// The engine is compiled once, for the interface Model. This file is all that is
// compiled for each resource: it turns steps on one model into steps on any.

// New returns the type that a resource describes.
func New[M Model](r Resource[M]) *Type {
	return newType(reflect.TypeFor[M]().Elem(), Resource[Model]{
		Name: r.Name, Kind: r.Kind, Schema: r.Schema, Timeout: r.Timeout, References: r.References, Links: r.Links,
		Validate: adaptValidate(r.Validate), Compare: adaptCompare(r.Compare), Read: adaptRead(r.Read),
		Orders: adaptStepWith(r.Orders), Remedies: adaptRemedies(r.Remedies),
		Identity: Identity[Model]{
			ID: r.Identity.ID, Listed: r.Identity.Listed, Unlisted: r.Identity.Unlisted,
			DeclaredElsewhere: r.Identity.DeclaredElsewhere, Copyable: adaptEdit(r.Identity.Copyable),
			Name: adaptGetter(r.Identity.Name), Address: adaptGetter(r.Identity.Address),
			Existing: adaptStep(r.Identity.Existing), Members: adaptGetter(r.Identity.Members),
		},
		Build: Build[Model]{
			Declare: adaptDeclare(r.Build.Declare), Start: adaptStepWith(r.Build.Start),
			Complete: adaptStepWith(r.Build.Complete), Review: adaptReview(r.Build.Review),
		},
		Harm: Harm[Model]{
			Parts: r.Harm.Parts, HoldsData: r.Harm.HoldsData, Data: r.Harm.Data, Inputs: r.Harm.Inputs,
			OfWrite: adaptStepWith(r.Harm.OfWrite), OfDestroy: adaptStep(r.Harm.OfDestroy),
			InService: adaptStep(r.Harm.InService), Servers: adaptServers(r.Harm.Servers),
		},
		Store: Store[Model]{
			UpdateMethod: r.Store.UpdateMethod, NeedsSecrets: r.Store.NeedsSecrets,
			Create: adaptStepWith(r.Store.Create), Update: adaptWriteWith(r.Store.Update),
			CheckDelete: adaptWrite(r.Store.CheckDelete), Delete: adaptWrite(r.Store.Delete),
			Record: adaptStepWith(r.Store.Record), Lock: adaptLock(r.Store.Lock),
			Adopt: adaptStep(r.Store.Adopt), Leave: adaptLeave(r.Store.Leave),
		},
	})
}

// as gives a nil pointer for no model.
func as[M Model](model Model) M {
	typed, _ := model.(M)
	return typed
}

func typed[M Model](in Input[Model]) Input[M] {
	return Input[M]{in.Change, as[M](in.Prior), as[M](in.Plan), as[M](in.Declared), as[M](in.Secrets)}
}

func adaptStep[M Model, R any](
	step func(context.Context, Input[M]) (R, error),
) func(context.Context, Input[Model]) (R, error) {
	if step == nil {
		return nil
	}
	return func(ctx context.Context, in Input[Model]) (R, error) { return step(ctx, typed[M](in)) }
}

func adaptStepWith[M Model, A, R any](
	step func(context.Context, Input[M], A) (R, error),
) func(context.Context, Input[Model], A) (R, error) {
	if step == nil {
		return nil
	}
	return func(ctx context.Context, in Input[Model], with A) (R, error) { return step(ctx, typed[M](in), with) }
}

func adaptWrite[M Model](step func(context.Context, Input[M]) error) func(context.Context, Input[Model]) error {
	if step == nil {
		return nil
	}
	return func(ctx context.Context, in Input[Model]) error { return step(ctx, typed[M](in)) }
}

func adaptWriteWith[M Model, A any](
	step func(context.Context, Input[M], A) error,
) func(context.Context, Input[Model], A) error {
	if step == nil {
		return nil
	}
	return func(ctx context.Context, in Input[Model], with A) error { return step(ctx, typed[M](in), with) }
}

func adaptGetter[M Model, R any](get func(M) R) func(Model) R {
	if get == nil {
		return nil
	}
	return func(model Model) R { return get(as[M](model)) }
}

func adaptLock[M Model](lock func(Input[M]) []string) func(Input[Model]) []string {
	if lock == nil {
		return nil
	}
	return func(in Input[Model]) []string { return lock(typed[M](in)) }
}

func adaptServers[M Model](servers func(Input[M], Request) []string) func(Input[Model], Request) []string {
	if servers == nil {
		return nil
	}
	return func(in Input[Model], req Request) []string { return servers(typed[M](in), req) }
}

func adaptRemedies[M Model](remedies []Remedy[M]) (adapted []Remedy[Model]) {
	for _, remedy := range remedies {
		adapted = append(adapted, Remedy[Model]{For: remedy.For, Try: adaptWriteWith(remedy.Try)})
	}
	return adapted
}

func adaptValidate[M Model](validate func(M, *diag.Diagnostics)) func(Model, *diag.Diagnostics) {
	if validate == nil {
		return nil
	}
	return func(config Model, diags *diag.Diagnostics) { validate(as[M](config), diags) }
}

func adaptCompare[M Model](compare func(config, prior M) (M, []string)) func(config, prior Model) (Model, []string) {
	if compare == nil {
		return nil
	}
	return func(config, prior Model) (Model, []string) { return compare(as[M](config), as[M](prior)) }
}

func adaptDeclare[M Model](
	declare func(context.Context, Input[M], M) (M, error),
) func(context.Context, Input[Model], Model) (Model, error) {
	if declare == nil {
		return nil
	}
	return func(ctx context.Context, in Input[Model], declared Model) (Model, error) {
		return declare(ctx, typed[M](in), as[M](declared))
	}
}

func adaptReview[M Model](
	review func(context.Context, Input[M], Request, *diag.Diagnostics) error,
) func(context.Context, Input[Model], Request, *diag.Diagnostics) error {
	if review == nil {
		return nil
	}
	return func(ctx context.Context, in Input[Model], req Request, diags *diag.Diagnostics) error {
		return review(ctx, typed[M](in), req, diags)
	}
}

func adaptRead[M Model](
	read func(context.Context, Reading[M], M) (M, error),
) func(context.Context, Reading[Model], Model) (Model, error) {
	if read == nil {
		return nil
	}
	return func(ctx context.Context, in Reading[Model], live Model) (Model, error) {
		return read(ctx, Reading[M]{as[M](in.Known), in.Found}, as[M](live))
	}
}

func adaptLeave[M Model](leave func(M) M) func(Model) Model {
	if leave == nil {
		return nil
	}
	return func(prior Model) Model {
		if declared := leave(as[M](prior)); !reflect.ValueOf(declared).IsNil() {
			return declared
		}
		return nil
	}
}

func adaptEdit[M Model](edit func(M) M) func(Model) Model {
	if edit == nil {
		return nil
	}
	return func(model Model) Model { return edit(as[M](model)) }
}
