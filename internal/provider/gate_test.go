package provider_test

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

// harmless has the types that declare no impact, each with the reason why it has none.
var harmless = map[string]string{
	"resource oneview_appliance_snmp_v1_trap_destinations": "monitoring only",
	"resource oneview_appliance_snmpv3_trap_destinations":  "monitoring only",
	"resource oneview_appliance_snmpv3_user":               "monitoring only",
	"resource oneview_appliance_ssh_access":                "a setting of the appliance alone",
	"resource oneview_appliance_time_and_locale":           "a setting of the appliance alone",
	"resource oneview_appliance_certificate":               "the run that installs it trusts it, and no server is touched",
	"resource oneview_appliance_certificate_request":       "the certificate in use stays",
	"resource oneview_appliance_network":                   "it sets only name servers",
	"resource oneview_appliance_proxy":                     "a setting of the appliance alone",
	"resource oneview_audit_log_forwarding":                "monitoring only",
	"resource oneview_backup_schedule":                     "a setting of the appliance alone",
	"resource oneview_certificate_authority":               "it only makes OneView trust what the authority has signed",
	"resource oneview_directory":                           "it concerns logins alone, and refuses to lock the provider out",
	"resource oneview_directory_group":                     "it concerns logins alone, and refuses to lock the provider out",
	"resource oneview_login_settings":                      "it concerns logins alone, and refuses to lock the provider out",
	"resource oneview_email_settings":                      "monitoring only",
	"resource oneview_remote_syslog":                       "monitoring only",
	"resource oneview_license":                             "the appliance refuses to remove one that is assigned",
	"action oneview_backup":                                "it only reads the appliance's own data",
	"resource oneview_connection_templates":                "it sets bandwidth, and a destroy leaves it",
	"resource oneview_hypervisor_manager":                  "it is only OneView's login to the manager",
	"resource oneview_id_pools_ipv4_subnets":               "the appliance refuses to delete one with addresses that are allocated",
	"resource oneview_id_pool":                             "profiles keep the identifiers that they have, and a destroy leaves it",
	"resource oneview_id_range":                            "the appliance refuses to delete one with identifiers that are allocated",
	"resource oneview_rack":                                "only a record of where devices are",
	"resource oneview_datacenter":                          "only a record of where racks are",
	"resource oneview_server_hardware_type":                "only its name and description change, and a destroy leaves it",
	"resource oneview_ipv4_range":                          "the appliance refuses to drop an address that is allocated",
	"resource oneview_storage_pool":                        "a destroy leaves it, and the appliance refuses to release one that has volumes",
	"resource oneview_storage_volume_template":             "a pattern for new volumes, which holds no data",
	"resource oneview_label":                               "labels only describe",
	"resource oneview_logical_switch_group":                "a pattern, whose edits reach no switch",
	"resource oneview_scope":                               "it only groups objects, for permissions",
	"resource oneview_server_certificate":                  "it only makes OneView trust a device",
	"resource oneview_task":                                "cancelling the task is all that the resource says",
	"resource oneview_user":                                "an account on the appliance alone",
	"action oneview_ilo_reset":                             "the server keeps running while its iLO restarts",
	"action oneview_one_time_boot":                         "it does not restart the server",
	"action oneview_server_refresh":                        "OneView only reads the server",
}

// impactOf follows fields from a type's implementation to what it declares of its harm.
func impactOf(t *testing.T, name string, implementation any, fields ...string) reflect.Value {
	t.Helper()
	value := reflect.ValueOf(implementation).Elem()
	if value.Type().PkgPath() != reflect.TypeFor[lifecycle.Run]().PkgPath() {
		t.Fatalf("%s is not made by the lifecycle, so it cannot pass the gate", name)
	}
	for _, field := range fields {
		value = value.FieldByName(field)
	}
	return value
}

func TestEveryTypeDeclaresItsHarmOrHasNone(t *testing.T) {
	declares := map[string]bool{}
	for _, resourceType := range provider.Resources() {
		harm := resourceType.Harm
		declares["resource "+resourceType.TypeName()] = harm.OfWrite != nil || harm.OfDestroy != nil
	}
	for _, factory := range provider.Actions() {
		var metadata action.MetadataResponse
		factory().Metadata(t.Context(), action.MetadataRequest{}, &metadata)
		name := "action " + metadata.TypeName
		declares[name] = !impactOf(t, name, factory(), "spec", "Impact").IsNil()
	}
	for name, declared := range declares {
		if !declared && harmless[name] == "" {
			t.Errorf("%s declares no impact. Give it one, or list it as harmless with the reason", name)
		}
	}
	for name := range harmless {
		if declared, exists := declares[name]; declared || !exists {
			t.Errorf("%s is listed as harmless, and has an impact or does not exist", name)
		}
	}
}

// A type could get round the gate by opening it, or with a client of its own.
func TestOnlyTheLifecycleOpensTheGate(t *testing.T) {
	allowed := map[string][]string{
		"client.OpenGate(": {"lifecycle/gate.go", "lifecycle/turn.go"},         // The second ends a turn that has passed one.
		"client.New(":      {"provider/configure.go", "provider/rehearsal.go"}, // The second only spells an endpoint.
	}
	wayRound := regexp.MustCompile(`client\.(OpenGate|New)\(|http\.(Client\{|DefaultClient|NewRequest|Post)`)
	found := map[string][]string{}
	for _, folder := range []string{"lifecycle", "power", "provider", "service"} {
		err := fs.WalkDir(os.DirFS(".."), folder, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				for _, call := range wayRound.FindAllString(acctest.ReadFile(t, "..", name), -1) {
					found[call] = slices.Compact(append(found[call], name))
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(found, allowed) {
		t.Errorf("the ways round the gate are %q, want %q", found, allowed)
	}
}

func makeScope(ctx context.Context, c *client.Client) error {
	_, err := c.Write(ctx, client.Request{Method: http.MethodPost, URI: simulator.ScopesPath, Body: jsondoc.Object{"name": "made"}})
	return err
}

// rogueResource is written on the Framework alone.
type rogueResource struct {
	resource.Resource
	run *lifecycle.Run
}

func (*rogueResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "oneview_rogue"
}

func (*rogueResource) Schema(context.Context, resource.SchemaRequest, *resource.SchemaResponse) {}

func (r *rogueResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.run, _ = req.ProviderData.(*lifecycle.Run)
}

func (r *rogueResource) Create(ctx context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	if err := makeScope(ctx, r.run.Client); err != nil {
		resp.Diagnostics.AddError("Cannot write", err.Error())
	}
	if _, err := r.run.Client.CancelTask(ctx, simulator.TasksPath+"/any", nil); err != nil {
		resp.Diagnostics.AddError("Cannot cancel", err.Error())
	}
}

// withRogues is the provider, with other types.
type withRogues struct{ *provider.Provider }

func (withRogues) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return &rogueResource{} }}
}

func (withRogues) ListResources(context.Context) []func() list.ListResource { return nil }

func (withRogues) Actions(context.Context) []func() action.Action {
	type none struct{ lifecycle.Base }
	honest := lifecycle.Action[*none]{
		Name: "honest", Subject: func(*none) string { return "made" },
		Invoke: func(ctx context.Context, call lifecycle.Call, _ *none) error { return makeScope(ctx, call.Client) },
	}
	// This one writes before it has been judged.
	rogue := honest
	rogue.Name = "rogue"
	rogue.Impact = func(ctx context.Context, call lifecycle.Call, _ *none) (impact.Impact, error) {
		return nil, makeScope(ctx, call.Client)
	}
	return []func() action.Action{lifecycle.NewAction(honest), lifecycle.NewAction(rogue)}
}

func TestWriteThatSkipsTheGateIsNotSent(t *testing.T) {
	t.Parallel()
	env, ctx := acctest.New(t), t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p := withRogues{&provider.Provider{}}
	defer func() { check(p.Close(ctx)) }()
	server, _ := providerserver.NewProtocol6(p)().(provider.Server)
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	check(err)
	env.ExpectSuccess(schemas.Diagnostics)
	configured, err := server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: env.ProviderConfig()})
	check(err)
	env.ExpectSuccess(configured.Diagnostics)
	empty, null := &tfprotov6.DynamicValue{JSON: []byte("{}")}, &tfprotov6.DynamicValue{JSON: []byte("null")}
	invoke := func(actionType string) (diagnostics acctest.Diagnostics) {
		stream, err := server.InvokeAction(ctx, &tfprotov6.InvokeActionRequest{ActionType: actionType, Config: empty})
		check(err)
		for event := range stream.Events {
			if completed, ok := event.Type.(tfprotov6.CompletedInvokeActionEventType); ok {
				diagnostics = completed.Diagnostics
			}
		}
		return diagnostics
	}

	// The gate that one operation has passed stays shut for the next.
	writes := env.Writes()
	env.ExpectSuccess(invoke("oneview_honest"))
	acctest.ExpectWrites(t, writes(), "POST "+simulator.ScopesPath)

	const refusal = "has not passed the check for harm"
	env.ExpectError(invoke("oneview_rogue"), refusal)
	applied, err := server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: "oneview_rogue", PriorState: null, PlannedState: empty, Config: empty,
	})
	check(err)
	env.ExpectError(applied.Diagnostics, "Cannot write", refusal, "Cannot cancel", refusal)
	acctest.ExpectWrites(t, writes())
}
