package provider

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/simulator"
)

// panicking has no server behind it, so every call panics.
type panicking struct{ Server }

func expectPanicReported(t *testing.T, got diagnostics, err error, cause string) {
	t.Helper()
	if err != nil || len(got) != 1 {
		t.Fatalf("the call gave %v and %d diagnostics", err, len(got))
	}
	if d := got[0]; d.Severity != tfprotov6.DiagnosticSeverityError || d.Summary != lifecycle.PanicSummary ||
		!strings.Contains(d.Detail, cause) || !strings.Contains(d.Detail, "goroutine") {
		t.Errorf("the diagnostic is not an error with the cause and the stack: %+v", d)
	}
}

func TestGuardTurnsPanicIntoError(t *testing.T) {
	server := reflect.ValueOf(guarded{panicking{}, &sync.RWMutex{}})
	for _, name := range strings.Fields("ConfigureProvider ValidateResourceConfig UpgradeResourceState ReadResource PlanResourceChange " +
		"ApplyResourceChange ImportResourceState GenerateResourceConfig ValidateDataResourceConfig ReadDataSource") {
		t.Run(name, func(t *testing.T) {
			call := server.MethodByName(name)
			results := call.Call([]reflect.Value{reflect.ValueOf(t.Context()), reflect.New(call.Type().In(1).Elem())})
			got, _ := results[0].Elem().FieldByName("Diagnostics").Interface().(diagnostics)
			err, _ := results[1].Interface().(error)
			expectPanicReported(t, got, err, "nil pointer")
		})
	}
}

func TestGuardKeepsState(t *testing.T) {
	server, state := guarded{panicking{}, &sync.RWMutex{}}, &tfprotov6.DynamicValue{JSON: []byte(`{}`)}
	read, _ := server.ReadResource(t.Context(), &tfprotov6.ReadResourceRequest{CurrentState: state, Private: []byte("kept")})
	if read.NewState != state || string(read.Private) != "kept" {
		t.Errorf("the refresh returned %+v", read)
	}
	applied, _ := server.ApplyResourceChange(t.Context(), &tfprotov6.ApplyResourceChangeRequest{PriorState: state, PlannedPrivate: []byte("kept")})
	if applied.NewState != state || string(applied.Private) != "kept" {
		t.Errorf("the apply returned %+v", applied)
	}
}

func TestPanicAfterPOSTLeavesObjectInState(t *testing.T) {
	type model = *lifecycle.Base
	type input = lifecycle.Input[model]
	for name, definition := range map[string]lifecycle.Resource[model]{
		"in the read-back": {Read: func(context.Context, lifecycle.Reading[model], model) (model, error) { panic("on purpose") }},
		"in an order": {Orders: func(context.Context, input, lifecycle.Request) ([]lifecycle.Order, error) {
			return []lifecycle.Order{{Send: func(context.Context, string) (lifecycle.Notes, error) { panic("on purpose") }}}, nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			definition.Name, definition.Kind = "fragile", client.Kind{Noun: "scope", Collection: simulator.ScopesPath}
			definition.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}}
			sim, server, stateType := serve(t, lifecycle.New(definition).Managed())

			config := jsonValue(`{"name": "made"}`)
			resp, err := server.ApplyResourceChange(t.Context(), &tfprotov6.ApplyResourceChangeRequest{
				TypeName: "oneview_fragile", PriorState: jsonValue("null"), PlannedState: config, Config: config,
			})
			expectPanicReported(t, resp.Diagnostics, err, "on purpose")
			state, err := resp.NewState.Unmarshal(stateType)
			if uri := sim.URI(simulator.ScopesPath, "made"); err != nil || uri == "" || !strings.Contains(state.String(), uri) {
				t.Errorf("the appliance has %q, and state %s (%v)", uri, state, err)
			}
		})
	}
}

func jsonValue(format string, args ...any) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{JSON: fmt.Appendf(nil, format, args...)}
}

// serve connects a provider with only that resource to a new simulator.
func serve(t *testing.T, only *lifecycle.Type) (_ *simulator.Simulator, _ Server, stateType tftypes.Type) {
	sim := simulator.New(simulator.Options{})
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	p := &Provider{}
	inner, _ := providerserver.NewProtocol6(p)().(Server)
	offered := func(string) *lifecycle.Type { return only }
	server := guarded{lifecycle.Server{Protocol: inner, Named: offered, Run: &p.run}, &p.changes}
	resp, err := server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: jsonValue(
		`{"ov_endpoint": %q, "ov_username": %q, "ov_password": %q, "ov_ca_certificate": %q, "ov_domain": "", "ov_session_token": "", "ov_apiversion": 0, "ov_sslverify": true}`,
		sim.URL(), simulator.Username, simulator.Password, sim.CertificatePEM())})
	if err != nil || len(resp.Diagnostics) > 0 {
		t.Fatalf("configuring the provider: %v %v", err, resp.Diagnostics)
	}
	return sim, server, only.Mapper().TerraformType()
}
