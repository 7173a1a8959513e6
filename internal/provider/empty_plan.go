package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/lifecycle"
)

// skippingEmptyPlans answers a plan that changes nothing by itself. The Framework
// would copy the whole object once for each attribute, to make a plan that the
// lifecycle then discards. That is most of the cost of a large plan.
type skippingEmptyPlans struct {
	Server
	provider *Provider
}

var resourcesByName = sync.OnceValue(func() map[string]*lifecycle.Type {
	byName := map[string]*lifecycle.Type{}
	for _, t := range Resources() {
		byName[t.TypeName()] = t
	}
	return byName
})

func (s skippingEmptyPlans) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	t := resourcesByName()[req.TypeName]
	if t == nil || t.Mapper() == nil || req.Config == nil || req.PriorState == nil {
		return s.Server.PlanResourceChange(ctx, req)
	}
	config, configErr := req.Config.Unmarshal(t.Mapper().TerraformType())
	state, stateErr := req.PriorState.Unmarshal(t.Mapper().TerraformType())
	if configErr != nil || stateErr != nil || !t.Unchanged(ctx, s.provider.run.Load(), config, state, req.PriorPrivate) {
		return s.Server.PlanResourceChange(ctx, req)
	}
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
	}, nil
}
