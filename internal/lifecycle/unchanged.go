package lifecycle

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Comparer is a resource that can tell an empty plan without the Framework.
type Comparer interface {
	// Unchanged is true only if the plan is the state. It does not ask the appliance.
	Unchanged(context.Context, *Run, *tfprotov6.PlanResourceChangeRequest, tftypes.Type) bool
}

var _ Comparer = (*managed[Base])(nil)

func (r *managed[M]) Unchanged(ctx context.Context, run *Run, req *tfprotov6.PlanResourceChangeRequest, stateType tftypes.Type) bool {
	var diags diag.Diagnostics
	load := func(value *tfprotov6.DynamicValue) *M {
		if value == nil {
			return nil
		}
		raw, err := value.Unmarshal(stateType)
		if err != nil {
			return nil
		}
		return r.load(ctx, raw, &diags)
	}
	prior := load(req.PriorState)
	if prior == nil {
		return false
	}
	config, m := load(req.Config), recall(ctx, wirePrivate(req.PriorPrivate), &diags)
	if config == nil || len(diags) > 0 || r.plan(config, prior, m).Changed {
		return false
	}
	return run == nil || run.ledger.keeps(r.entry(baseOf(prior).URI.ValueString())) == nil
}

// wirePrivate is private state as Terraform holds it.
type wirePrivate []byte

func (w wirePrivate) GetKey(_ context.Context, key string) (_ []byte, diags diag.Diagnostics) {
	var keys map[string][]byte
	if len(w) > 0 {
		if err := json.Unmarshal(w, &keys); err != nil {
			diags.AddError("Cannot read the resource's private state", err.Error())
		}
	}
	return keys[key], diags
}
