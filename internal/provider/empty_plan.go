package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/lifecycle"
)

// skippingEmptyPlans answers a plan that changes nothing by itself. The Framework
// would copy the whole object once for each attribute, to make a plan that the
// lifecycle then discards. That is most of the cost of a large plan.
type skippingEmptyPlans struct {
	Server
	provider *Provider
}

type comparer struct {
	lifecycle.Comparer
	stateType tftypes.Type
}

var comparers = sync.OnceValue(func() map[string]comparer {
	ctx, byName := context.Background(), map[string]comparer{}
	for _, factory := range Resources() {
		var metadata resource.MetadataResponse
		var described resource.SchemaResponse
		r := factory()
		r.Metadata(ctx, resource.MetadataRequest{}, &metadata)
		r.Schema(ctx, resource.SchemaRequest{}, &described)
		if own, ok := r.(lifecycle.Comparer); ok && !described.Diagnostics.HasError() {
			byName[metadata.TypeName] = comparer{own, described.Schema.Type().TerraformType(ctx)}
		}
	}
	return byName
})

func (s skippingEmptyPlans) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if c, ok := comparers()[req.TypeName]; ok && c.Unchanged(ctx, s.provider.run.Load(), req, c.stateType) {
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity}, nil
	}
	return s.Server.PlanResourceChange(ctx, req)
}
