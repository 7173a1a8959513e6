package fleet

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/sync/errgroup"

	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

const (
	typeName = "oneview_server_profile"
	// parallelism is Terraform's default.
	parallelism = 10
)

// Appliance says how to reach a simulator.
type Appliance struct{ Endpoint, CertificatePEM string }

// Outcome counts the profiles for which a plan has something to do.
type Outcome struct{ Changed, Gone int64 }

// Plan makes the calls of "terraform plan" to one provider, for the first
// profiles of a fleet. The state of each is its URI and its configuration.
func Plan(ctx context.Context, at Appliance, uris []string) (outcome Outcome, err error) {
	p := &provider.Provider{Version: "test"}
	defer func() { err = cmp.Or(err, p.Close(ctx)) }()
	run := &planner{Server: p.Server()}
	if err := run.configure(ctx, at); err != nil {
		return Outcome{}, err
	}
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i, uri := range uris {
		group.Go(func() error { return run.plan(ctx, i, uri) })
	}
	err = group.Wait()
	return Outcome{Changed: run.changed.Load(), Gone: run.gone.Load()}, err
}

type planner struct {
	provider.Server
	stateType     tftypes.Type
	changed, gone atomic.Int64
}

// configure sets every argument that the environment could lead elsewhere.
func (p *planner) configure(ctx context.Context, at Appliance) error {
	config := fmt.Appendf(nil, `{"ov_endpoint": %q, "ov_ca_certificate": %q, "ov_username": %q, "ov_password": %q,
		"ov_domain": "", "ov_session_token": "", "ov_apiversion": 0, "ov_sslverify": true}`,
		at.Endpoint, at.CertificatePEM, simulator.Username, simulator.Password)
	schemas, err := p.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return err
	}
	p.stateType = schemas.ResourceSchemas[typeName].ValueType()
	configured, err := p.ConfigureProvider(ctx,
		&tfprotov6.ConfigureProviderRequest{Config: &tfprotov6.DynamicValue{JSON: config}})
	if err != nil {
		return err
	}
	return firstError(configured.Diagnostics)
}

func (p *planner) plan(ctx context.Context, i int, uri string) error {
	arguments := fmt.Sprintf(`"name": %q, "template": %q, "hardware_name": %q`, Name(i), Template, Server(i))
	refreshed, err := p.refresh(ctx, fmt.Appendf(nil, `{%s, "id": %q, "uri": %q}`, arguments, Name(i), uri))
	if err != nil {
		return err
	}
	if gone, err := refreshed.NewState.IsNull(); gone || err != nil {
		p.gone.Add(1)
		return err
	}
	config := &tfprotov6.DynamicValue{JSON: []byte("{" + arguments + "}")}
	validated, err := p.ValidateResourceConfig(ctx,
		&tfprotov6.ValidateResourceConfigRequest{TypeName: typeName, Config: config})
	if err != nil {
		return err
	}
	planned, err := p.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeName, Config: config, PriorState: refreshed.NewState, ProposedNewState: refreshed.NewState,
		PriorPrivate: refreshed.Private,
	})
	if err != nil {
		return err
	}
	if err := firstError(append(validated.Diagnostics, planned.Diagnostics...)); err != nil {
		return err
	}
	return p.compare(refreshed.NewState, planned.PlannedState)
}

func (p *planner) compare(state, plan *tfprotov6.DynamicValue) error {
	before, stateErr := state.Unmarshal(p.stateType)
	after, planErr := plan.Unmarshal(p.stateType)
	if !before.Equal(after) {
		p.changed.Add(1)
	}
	return cmp.Or(stateErr, planErr)
}

func (p *planner) refresh(ctx context.Context, state []byte) (*tfprotov6.ReadResourceResponse, error) {
	upgraded, err := p.UpgradeResourceState(ctx,
		&tfprotov6.UpgradeResourceStateRequest{TypeName: typeName, RawState: &tfprotov6.RawState{JSON: state}})
	if err != nil {
		return nil, err
	}
	refreshed, err := p.ReadResource(ctx,
		&tfprotov6.ReadResourceRequest{TypeName: typeName, CurrentState: upgraded.UpgradedState})
	if err != nil {
		return nil, err
	}
	return refreshed, firstError(append(upgraded.Diagnostics, refreshed.Diagnostics...))
}

func firstError(diagnostics []*tfprotov6.Diagnostic) error {
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			return fmt.Errorf("%s: %s", d.Summary, d.Detail)
		}
	}
	return nil
}
