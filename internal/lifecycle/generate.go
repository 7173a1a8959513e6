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
	model = r.mapper.WithoutInert(model)
	baseOf(model).Type = types.StringNull()
	return r.mapper.ToTerraform(ctx, model)
}
