package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Protocol is protocol 6 with its optional parts. Terraform's plugin library finds
// those by type assertion, so a wrapper must keep them.
type Protocol interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// Server answers the calls that Terraform makes for each instance, and leaves the rest to the
// Framework's server. That walks each value a dozen times, for defaults and plan modifiers
// that the engine does not use, which costs more than the work itself.
type Server struct {
	Protocol
	// Named returns a type from [Type.Managed], or nil.
	Named func(typeName string) *Type
	// Run holds nil while the provider's configuration is unknown.
	Run *atomic.Pointer[Run]
}

// ReadResource refreshes an instance.
func (s Server) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	in := s.instanceOf(req.TypeName)
	if in == nil {
		return s.Protocol.ReadResource(ctx, req)
	}
	if in.open(ctx, packed{req.CurrentState, req.CurrentIdentity, req.Private}) {
		in.read(ctx)
	}
	return &tfprotov6.ReadResourceResponse{
		NewState: in.state, NewIdentity: in.identity, Private: in.private, Diagnostics: in.packDiagnostics(ctx),
	}, nil
}

// PlanResourceChange has no use for Terraform's proposal, which matches elements
// by index and would hand a removed connection's MAC address to its neighbour.
func (s Server) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	in := s.instanceOf(req.TypeName)
	if in == nil {
		return s.Protocol.PlanResourceChange(ctx, req)
	}
	var replace []*tftypes.AttributePath
	config := in.load(ctx, req.Config)
	if in.open(ctx, packed{req.PriorState, req.PriorIdentity, req.PriorPrivate}) && !in.unchanged(config) {
		for _, argument := range in.planChange(ctx, config) {
			replace = append(replace, tftypes.NewAttributePath().WithAttributeName(argument))
		}
	}
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: in.state, PlannedIdentity: in.identity, PlannedPrivate: in.private, RequiresReplace: replace,
		Diagnostics: in.packDiagnostics(ctx),
	}, nil
}

// ApplyResourceChange creates, updates or deletes an instance.
func (s Server) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	in := s.instanceOf(req.TypeName)
	if in == nil {
		return s.Protocol.ApplyResourceChange(ctx, req)
	}
	config, plan := in.unpack(req.Config), in.load(ctx, req.PlannedState)
	switch {
	case !in.open(ctx, packed{req.PriorState, req.PlannedIdentity, req.PlannedPrivate}):
	case in.prior == nil:
		in.create(ctx, config, plan)
	case plan == nil:
		in.delete(ctx)
	default:
		in.update(ctx, config, plan)
	}
	return &tfprotov6.ApplyResourceChangeResponse{
		NewState: in.state, NewIdentity: in.identity, Private: in.private, Diagnostics: in.packDiagnostics(ctx),
	}, nil
}

func (in *instance) read(ctx context.Context) {
	in.saveIdentity(baseOf(in.prior).URI.ValueString())
	if in.run == nil {
		return
	}
	ctx, done := begin(ctx, in.run, baseOf(in.prior).Timeouts.Read, ReadTimeout, &in.diags)
	defer done()

	call := in.NewCall(in.run, &in.diags, in.prior)
	state, err := in.refresh(ctx, call, in.prior, in.memory)
	switch {
	case errors.Is(err, ErrGone):
		in.forget(ctx)
	case err != nil:
		call.Fail("read", fmt.Errorf("%w\n\nIts state is unchanged", err))
	default:
		in.save(ctx, state)
		in.run.ledger.refreshes(in.entry(in.memory.URI), in.memory)
	}
}

func (in *instance) create(ctx context.Context, config tftypes.Value, plan Model) {
	// What the plan of a replacement knew is of the old object.
	in.memory, in.private = newMemory(), nil
	op := in.startWrite(ctx, "create", config, plan)
	if op == nil {
		return
	}
	ctx, done := begin(ctx, in.run, baseOf(op.Plan).Timeouts.Create, in.timeout(), &in.diags)
	defer done()

	// Whatever happens once the object exists, it must reach state.
	var state Model
	defer func() {
		if recovered := recover(); recovered != nil {
			in.diags.AddError(PanicSummary, op.Redact(PanicDetail(recovered)))
		}
		// An adopted object cannot be orphaned, and tainting it could only do harm.
		if op.URI == "" || (op.adopted && in.diags.HasError()) {
			return
		}
		if state == nil {
			state = op.unread(op.Plan)
		}
		in.memory.CreateFailed = in.diags.HasError()
		in.save(ctx, op.secrets.Conceal(state))
	}()

	err := op.adopt(ctx)
	if err == nil {
		state, err = op.apply(ctx)
	}
	if err != nil && op.URI != "" && !op.adopted {
		err = fmt.Errorf("%w\n\nThe %s exists as %s and is in state, marked as tainted: the next plan is to replace it. "+
			"To keep it instead, run \"terraform untaint\" on it", err, in.Kind.Noun, op.URI)
	}
	op.Fail("create", err)
}

func (in *instance) update(ctx context.Context, config tftypes.Value, plan Model) {
	op := in.startWrite(ctx, "update", config, plan)
	if op == nil {
		return
	}
	ctx, done := begin(ctx, in.run, baseOf(op.Plan).Timeouts.Update, in.timeout(), &in.diags)
	defer done()

	state, err := op.apply(ctx)
	_, advised := errors.AsType[*ArgumentError](err)
	if err != nil && !op.stored && op.sent && !advised {
		err = fmt.Errorf("%w\n\nState is as it was. Once OneView has finished, plan and apply again: "+
			"the plan shows what is left to do", err)
	}
	op.Fail("update", err)
	if op.stored {
		in.save(ctx, op.secrets.Conceal(state))
		return
	}
	// The next refresh shows whatever part of it was done, but not an order.
	in.saveState(ctx, op.withGivenOrders(in.prior))
	if op.inDoubt {
		before := recall(in.private, &in.diags)
		before.InDoubt = true
		in.saveMemory(before)
	}
}

// startWrite returns nil after an error. In its operation, write-only secrets look like any other.
func (in *instance) startWrite(ctx context.Context, verb string, rawConfig tftypes.Value, plan Model) *operation {
	config := in.Load(ctx, rawConfig, &in.diags)
	if in.diags.HasError() {
		return nil
	}
	op := in.newOperation(in.NewCall(in.run, &in.diags, in.prior, plan), in.prior, in.memory)
	if in.run == nil {
		op.Fail(verb, ErrUnconfigured)
		return nil
	}
	op.config, op.Consent = config, consentIn(baseOf(plan))
	op.secrets, _ = in.mapper.WriteOnly(ctx, rawConfig, plan, in.prior) // The configuration has just been read.
	op.Client.KeepSecret(op.secrets.Values()...)
	op.revealSecrets(in.Store.NeedsSecrets)
	return op
}

func (in *instance) delete(ctx context.Context) {
	op := in.newOperation(in.NewCall(in.run, &in.diags, in.prior), in.mapper.WithoutStandIns(in.prior), in.memory)
	err := ErrUnconfigured
	if in.run != nil {
		ctx, done := begin(ctx, in.run, baseOf(in.prior).Timeouts.Delete, in.timeout(), &in.diags)
		defer done()
		err = op.destroy(ctx)
	}
	if err != nil && !errors.Is(err, ErrGone) {
		op.Fail(op.destroyVerb(), fmt.Errorf("%w\n\nIt stays in state", err))
	}
	if !in.diags.HasError() {
		in.forget(ctx)
		return
	}
	// Consent was for this run only.
	in.memory.Destroy = plannedDestroy{}
	in.saveMemory(in.memory)
}
