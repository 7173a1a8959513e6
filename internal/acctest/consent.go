package acctest

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/provider"
)

// SetConsent says whether ov_allow_destroy is ["*"] for the providers that start from now on.
func (e *Env) SetConsent(given bool) { e.consents.Store(given) }

// WithConsent does some work while ov_allow_destroy is ["*"] for the providers that it starts.
func (e *Env) WithConsent(work func()) {
	defer e.consents.Store(e.consents.Swap(true))
	work()
}

// DestroyWithConsent plans and applies a destroy with ov_allow_destroy = ["*"].
func (r *Resource) DestroyWithConsent() (diagnostics Diagnostics) {
	r.env.WithConsent(func() { diagnostics = r.Destroy() })
	return diagnostics
}

// DestroyWithConsent is [CLI.Destroy] with ov_allow_destroy = ["*"].
func (c *CLI) DestroyWithConsent(args ...string) {
	c.env.t.Helper()
	c.env.WithConsent(func() { c.Destroy(args...) })
}

// consenting adds that argument to a provider's configuration.
type consenting struct {
	provider.Server
	env *Env
}

func (c consenting) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	if !c.env.consents.Load() {
		return c.Server.ConfigureProvider(ctx, req)
	}
	var arguments map[string]tftypes.Value
	if err := valueOf(req.Config, Schemas().Provider).As(&arguments); err != nil {
		return nil, fmt.Errorf("reading the provider's configuration: %w", err)
	}
	all := []tftypes.Value{tftypes.NewValue(tftypes.String, "*")}
	arguments["ov_allow_destroy"] = tftypes.NewValue(tftypes.List{ElementType: tftypes.String}, all)
	objectType := Schemas().Provider.ValueType()
	req.Config = new(must(tfprotov6.NewDynamicValue(objectType, tftypes.NewValue(objectType, arguments))))
	return c.Server.ConfigureProvider(ctx, req)
}
