package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/lifecycle"
)

// Server is all that the provider serves.
type Server = lifecycle.Protocol

// Server returns the provider behind the panic guard, which turns a panic into
// an error for one resource. Without it, every operation in flight would die
// with the process, and lose what it had created.
func (p *Provider) Server() Server {
	framework, _ := providerserver.NewProtocol6(p)().(Server)
	return guarded{lifecycle.Server{Protocol: adopting{framework}, Named: resourceNamed, Run: &p.run}, &p.changes}
}

type guarded struct {
	Server
	// changes is held for reading while a call may change the appliance. See [Provider.Finish].
	changes *sync.RWMutex
}

type diagnostics = []*tfprotov6.Diagnostic

// guard runs a call. If that panics, failed makes the response.
func guard[Request, Response any](
	ctx context.Context, req Request, call func(context.Context, Request) (Response, error),
	failed func(diagnostics) Response,
) (resp Response, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			resp, err = failed(diagnostics{{
				Severity: tfprotov6.DiagnosticSeverityError, Summary: lifecycle.PanicSummary,
				Detail: lifecycle.PanicDetail(recovered),
			}}), nil
		}
	}()
	return call(ctx, req)
}

func (g guarded) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	return guard(ctx, req, g.Server.ConfigureProvider, func(d diagnostics) *tfprotov6.ConfigureProviderResponse {
		return &tfprotov6.ConfigureProviderResponse{Diagnostics: d}
	})
}

func (g guarded) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return guard(ctx, req, g.Server.ValidateResourceConfig, func(d diagnostics) *tfprotov6.ValidateResourceConfigResponse {
		return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: d}
	})
}

func (g guarded) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return guard(ctx, req, g.Server.UpgradeResourceState, func(d diagnostics) *tfprotov6.UpgradeResourceStateResponse {
		return &tfprotov6.UpgradeResourceStateResponse{Diagnostics: d}
	})
}

func (g guarded) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return guard(ctx, req, g.Server.ReadResource, func(d diagnostics) *tfprotov6.ReadResourceResponse {
		return &tfprotov6.ReadResourceResponse{
			NewState: req.CurrentState, NewIdentity: req.CurrentIdentity, Private: req.Private, Diagnostics: d,
		}
	})
}

func (g guarded) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	return guard(ctx, req, g.Server.PlanResourceChange, func(d diagnostics) *tfprotov6.PlanResourceChangeResponse {
		return &tfprotov6.PlanResourceChangeResponse{Diagnostics: d}
	})
}

func (g guarded) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	g.changes.RLock()
	defer g.changes.RUnlock()
	return guard(ctx, req, g.Server.ApplyResourceChange, func(d diagnostics) *tfprotov6.ApplyResourceChangeResponse {
		return &tfprotov6.ApplyResourceChangeResponse{
			NewState: req.PriorState, NewIdentity: req.PlannedIdentity, Private: req.PlannedPrivate, Diagnostics: d,
		}
	})
}

func (g guarded) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	return guard(ctx, req, g.Server.ImportResourceState, func(d diagnostics) *tfprotov6.ImportResourceStateResponse {
		return &tfprotov6.ImportResourceStateResponse{Diagnostics: d}
	})
}

func (g guarded) GenerateResourceConfig(
	ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest,
) (*tfprotov6.GenerateResourceConfigResponse, error) {
	return guard(ctx, req, g.Server.GenerateResourceConfig, func(d diagnostics) *tfprotov6.GenerateResourceConfigResponse {
		return &tfprotov6.GenerateResourceConfigResponse{Diagnostics: d}
	})
}

func (g guarded) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return guard(ctx, req, g.Server.ValidateDataResourceConfig,
		func(d diagnostics) *tfprotov6.ValidateDataResourceConfigResponse {
			return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: d}
		})
}

func (g guarded) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	return guard(ctx, req, g.Server.ReadDataSource, func(d diagnostics) *tfprotov6.ReadDataSourceResponse {
		return &tfprotov6.ReadDataSourceResponse{Diagnostics: d}
	})
}

func (g guarded) OpenEphemeralResource(
	ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	return guard(ctx, req, g.Server.OpenEphemeralResource, func(d diagnostics) *tfprotov6.OpenEphemeralResourceResponse {
		return &tfprotov6.OpenEphemeralResourceResponse{Diagnostics: d}
	})
}

func (g guarded) CloseEphemeralResource(
	ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest,
) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return guard(ctx, req, g.Server.CloseEphemeralResource, func(d diagnostics) *tfprotov6.CloseEphemeralResourceResponse {
		return &tfprotov6.CloseEphemeralResourceResponse{Diagnostics: d}
	})
}
