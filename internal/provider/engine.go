package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/lifecycle"
)

// engine takes the calls that Terraform makes for each instance to [lifecycle.Server].
// The Framework's server answers for a type that is not known.
type engine struct {
	Server
	provider *Provider
	types    func() map[string]*lifecycle.Type
}

var resourcesByName = sync.OnceValue(func() map[string]*lifecycle.Type {
	byName := map[string]*lifecycle.Type{}
	for _, t := range Resources() {
		byName[t.TypeName()] = t
	}
	return byName
})

func (e engine) serverOf(typeName string) (_ lifecycle.Server, ok bool) {
	t := e.types()[typeName]
	return lifecycle.Server{Type: t, Run: e.provider.run.Load()}, t != nil && t.Mapper() != nil
}

func (e engine) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if server, ok := e.serverOf(req.TypeName); ok && server.SurelyValid(ctx, req.Config) {
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	return e.Server.ValidateResourceConfig(ctx, req)
}

func (e engine) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	if server, ok := e.serverOf(req.TypeName); ok {
		return server.ReadResource(ctx, req), nil
	}
	return e.Server.ReadResource(ctx, req)
}

func (e engine) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if server, ok := e.serverOf(req.TypeName); ok {
		return server.PlanResourceChange(ctx, req), nil
	}
	return e.Server.PlanResourceChange(ctx, req)
}

func (e engine) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	if server, ok := e.serverOf(req.TypeName); ok {
		return server.ApplyResourceChange(ctx, req), nil
	}
	return e.Server.ApplyResourceChange(ctx, req)
}
