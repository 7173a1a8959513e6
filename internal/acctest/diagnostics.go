package acctest

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/provider"
)

// Diagnostics are the errors and warnings that the provider gave.
type Diagnostics []*tfprotov6.Diagnostic

// Errors returns the text of the errors, or "".
func (d Diagnostics) Errors() string { return d.text(tfprotov6.DiagnosticSeverityError) }

// Warnings returns the text of the warnings, or "".
func (d Diagnostics) Warnings() string { return d.text(tfprotov6.DiagnosticSeverityWarning) }

func (d Diagnostics) text(severity tfprotov6.DiagnosticSeverity) string {
	var texts []string
	for _, diagnostic := range d {
		text := diagnostic.Summary + "\n" + diagnostic.Detail
		if diagnostic.Attribute != nil {
			text += fmt.Sprintf("\n(at %s)", diagnostic.Attribute)
		}
		if diagnostic.Severity == severity && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// TakeDiagnostics returns all that the provider has said since the last call.
func (e *Env) TakeDiagnostics() Diagnostics {
	e.mu.Lock()
	defer e.mu.Unlock()
	taken := e.diagnostics
	e.diagnostics = nil
	return taken
}

// Words matches the phrases in order, however Terraform has wrapped them.
func Words(phrases ...string) *regexp.Regexp {
	patterns := make([]string, len(phrases))
	for i, phrase := range phrases {
		patterns[i] = strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `\s+`)
	}
	return regexp.MustCompile(`(?s)` + strings.Join(patterns, `.*`))
}

// recorder keeps the diagnostics, since the CLI's test library shows no warnings.
type recorder struct {
	provider.Server
	env *Env
}

func (r recorder) record(diagnostics Diagnostics) {
	if strings.Contains(diagnostics.Errors(), lifecycle.PanicSummary) {
		r.env.t.Errorf("the panic guard fired:\n%s", diagnostics.Errors())
	}
	r.env.mu.Lock()
	defer r.env.mu.Unlock()
	r.env.diagnostics = append(r.env.diagnostics, diagnostics...)
}

func (r recorder) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	resp, err := r.Server.ConfigureProvider(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := r.Server.ValidateResourceConfig(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := r.Server.ReadResource(ctx, req)
	if substitutes := memoryIn(resp.Private).Object("substitutes"); len(substitutes) > 0 && !r.env.Substitutes {
		r.env.t.Errorf("%s reads back other values than it was sent: %v", req.TypeName, substitutes)
	}
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := r.Server.PlanResourceChange(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := r.Server.ApplyResourceChange(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	resp, err := r.Server.ImportResourceState(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	resp, err := r.Server.ValidateDataResourceConfig(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}

func (r recorder) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	resp, err := r.Server.ReadDataSource(ctx, req)
	r.record(resp.Diagnostics)
	return resp, err
}
