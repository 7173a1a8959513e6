package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Generator is a resource that tidies the configuration which Terraform
// generates for an import.
type Generator interface {
	TypeName() string
	Tidy(ctx context.Context, config tftypes.Value) (tftypes.Value, error)
}

// Tidy drops the arguments that would only earn a warning, and the type, which
// would tie the configuration to one API version.
func (r *managed[M]) Tidy(ctx context.Context, config tftypes.Value) (tftypes.Value, error) {
	model, err := r.mapper.FromTerraform(ctx, config)
	if err != nil || model == nil {
		return config, err
	}
	return r.mapper.ToTerraform(ctx, r.tidied(model))
}

func (r *managed[M]) tidied(model *M) *M {
	model = r.mapper.WithoutInert(model)
	baseOf(model).Type = types.StringNull()
	return model
}
