package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/power"
)

// TurnArguments are for a resource or an action that may stop one server. Their values are in [Base].
func TurnArguments() attrs.Map {
	return attrs.Map{
		"stop_group": attrs.Uncomputed(attrs.String("Name of the server's cluster, in any letter case. " +
			"Each group has its own `ov_max_servers_stopped`, and a failure halts only its own group. " +
			"Servers with none are one group.")),
		"ready_address": attrs.Uncomputed(attrs.String("`host:port` that accepts a connection once the server is back "+
			"from a stop, such as `esx-01.example.com:443`. Unset, it is back when its iLO reports `FinishedPost`.",
			hostAndPort{})),
	}
}

// PowerOffArgument is power_off, for what always needs its server off.
func PowerOffArgument() schema.StringAttribute {
	return attrs.Choice("What may be done to a server that is running. `graceful` asks its operating system "+
		"to shut down, and `force` cuts the power if that fails. Default: `never`.", PowerOffValues...)
}

type hostAndPort struct{}

func (hostAndPort) Description(context.Context) string               { return "must be a host and a port" }
func (v hostAndPort) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (hostAndPort) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if address := req.ConfigValue.ValueString(); address != "" {
		if err := power.CheckReadyAddress(address); err != nil {
			resp.Diagnostics.AddAttributeError(req.Path, "Invalid ready_address", err.Error()+".")
		}
	}
}

// Power switches servers.
func (c Call) Power() power.Operator {
	return power.Operator{Client: c.Client, Turns: c.Run.Turns, Submit: c.Submit, Warn: c.Warn, Progress: c.Progress}
}

// NewTurn returns a turn with a model's [TurnArguments], for the caller to end. A resource has [Change.Turn].
func (c Call) NewTurn(reason power.Reason, model Model) *power.Turn {
	base := baseOf(model)
	return c.Power().NewTurn(power.Purpose{
		Reason: reason, Group: base.StopGroup.ValueString(), ReadyAddress: base.ReadyAddress.ValueString(),
	})
}

func (op *operation) newTurn() *power.Turn {
	switch {
	case op.forAction:
		return op.NewTurn(power.ForAction, op.Plan)
	case op.Plan == nil && op.memory.Destroy.Replaces:
		return op.NewTurn(power.ForReplace, op.Prior)
	case op.Plan == nil, op.leaving:
		return op.NewTurn(power.ForDestroy, op.Prior)
	case op.Prior == nil:
		return op.NewTurn(power.ForCreate, op.Plan)
	}
	return op.NewTurn(power.ForUpdate, op.Plan)
}

// enterTurn readies the servers that a write itself interrupts.
func (op *operation) enterTurn(ctx context.Context, harm impact.Impact) error {
	op.resumeTurn(ctx)
	for _, item := range harm {
		if item.Server == "" {
			continue
		}
		if !op.Turn.Held() {
			return errNeedsTurn
		}
		if err := op.Turn.Interrupt(ctx, item.Server); err != nil {
			return Final(err)
		}
	}
	return nil
}

// resumeTurn gives a create the turn in which its predecessor was deleted, and any
// operation those that an earlier run left unfinished on its servers.
func (op *operation) resumeTurn(ctx context.Context) {
	resumed := false
	if op.Prior == nil {
		var uris []string
		for _, target := range op.Targets {
			uris = append(uris, target.String("uri"))
		}
		resumed = op.Turn.Resume(op.TypeName()+" "+op.plannedName(), uris)
	}
	if op.Harm.Servers != nil {
		resumed = op.Turn.Claim(ctx, true, op.Harm.Servers(op.Input, op.request)...) || resumed
	}
	if resumed {
		// The stop has passed a gate, and the turn must be able to end.
		client.OpenGate(ctx)
	}
}

// finishTurn brings back the servers that were stopped. The turn of a replacement
// lasts from its delete to the end of its create.
func (op *operation) finishTurn(ctx context.Context, err error) error {
	if op.Plan == nil && op.memory.Destroy.Replaces && err == nil {
		op.Turn.HandOver(op.TypeName() + " " + op.memory.Destroy.Successor)
		return nil
	}
	op.resumeTurn(ctx)
	return op.Turn.Finish(ctx, err)
}

// releaseTurn lets the next server go, unless the operation has failed, even in its read-back.
func (op *operation) releaseTurn(outcome *error) {
	if op.Turn != nil {
		op.Turn.Release(*outcome)
	}
}
