package lifecycle

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
)

// Ephemeral is a value that lasts for one Terraform command, and reaches neither
// plan nor state. M is an ordinary Framework model.
type Ephemeral[M any] struct {
	// Name is the type's name after "oneview_".
	Name   string
	Schema schema.Schema
	// Open fills the model's results in. The handle is kept for Close.
	Open func(context.Context, Call, *M) (handle string, err error)
	// Close may be nil.
	Close func(ctx context.Context, call Call, handle string) error
}

type opened[M any] struct {
	Configured
	spec Ephemeral[M]
}

// NewEphemeral returns the factory of an ephemeral resource.
func NewEphemeral[M any](spec Ephemeral[M]) func() ephemeral.EphemeralResource {
	return func() ephemeral.EphemeralResource { return &opened[M]{spec: spec} }
}

var _ interface {
	ephemeral.EphemeralResourceWithConfigure
	ephemeral.EphemeralResourceWithClose
} = (*opened[Base])(nil)

func (p *opened[M]) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = "oneview_" + p.spec.Name
}

func (p *opened[M]) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = p.spec.Schema
}

func (p *opened[M]) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	p.Take(req.ProviderData)
}

func (p *opened[M]) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var model M
	if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, ReadTimeout)
	defer cancel()
	NewCall(p.Run, &resp.Diagnostics, "ephemeral resource", "oneview_"+p.spec.Name).Do("open", func(call Call) error {
		handle, err := p.spec.Open(ctx, call, &model)
		if err == nil {
			encoded, _ := json.Marshal(handle) // A string always encodes.
			resp.Diagnostics.Append(resp.Private.SetKey(ctx, privateKey, encoded)...)
			resp.Diagnostics.Append(resp.Result.Set(ctx, &model)...)
		}
		return err
	})
}

func (p *opened[M]) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	encoded, problems := req.Private.GetKey(ctx, privateKey)
	if resp.Diagnostics.Append(problems...); p.spec.Close == nil || len(encoded) == 0 {
		return
	}
	ctx, cancel := afterwards(ctx)
	defer cancel()
	NewCall(p.Run, &resp.Diagnostics, "ephemeral resource", "oneview_"+p.spec.Name).Do("close", func(call Call) error {
		var handle string
		if err := json.Unmarshal(encoded, &handle); err != nil {
			return err
		}
		return p.spec.Close(ctx, call, handle)
	})
}
