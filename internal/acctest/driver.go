package acctest

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/provider"
)

// Schemas returns the provider's schemas.
var Schemas = sync.OnceValue(func() *tfprotov6.GetProviderSchemaResponse {
	schemas, _ := (&provider.Provider{}).Server().GetProviderSchema(context.Background(),
		&tfprotov6.GetProviderSchemaRequest{})
	return schemas
})

// Resource is one resource instance, taken through the calls that Terraform
// makes. A configuration is the body of its block. Each method starts a new
// provider, as each command does. Copying a Resource copies its state.
type Resource struct {
	// Tainted is set by a create that fails and leaves an object.
	Tainted bool
	// Context, if set, is used for applies. Cancelling it is Ctrl-C.
	Context context.Context

	env      *Env
	typeName string
	schema   *tfprotov6.Schema
	state    *tfprotov6.DynamicValue // nil while there is no object
	private  []byte
}

// Resource returns an instance that has no state yet.
func (e *Env) Resource(typeName string) *Resource {
	e.t.Helper()
	if Schemas().ResourceSchemas[typeName] == nil {
		e.t.Fatalf("there is no resource %s: %s", typeName, Diagnostics(Schemas().Diagnostics).Errors())
	}
	return &Resource{env: e, typeName: typeName, schema: Schemas().ResourceSchemas[typeName]}
}

// State returns the state's attributes, or nil.
func (r *Resource) State() jsondoc.Object { return r.env.object(r.state, r.schema) }

// URI returns the uri in state.
func (r *Resource) URI() string { return r.State().String("uri") }

// command is one run of Terraform.
type command struct {
	provider.Server
	ctx context.Context
	Diagnostics
}

// ok adds diagnostics, and reports whether the command can go on.
func (c *command) ok(diagnostics Diagnostics) bool {
	c.Diagnostics = append(c.Diagnostics, diagnostics...)
	return c.Errors() == ""
}

func (e *Env) run(work func(*command)) Diagnostics {
	e.t.Helper()
	if e.shared != nil {
		c := &command{Server: e.shared, ctx: context.Background()}
		work(c)
		return c.Diagnostics
	}
	c := &command{Server: e.newServer(), ctx: context.Background()}
	defer e.logOut()
	resp := must(c.ConfigureProvider(c.ctx, &tfprotov6.ConfigureProviderRequest{Config: e.ProviderConfig()}))
	if c.ok(resp.Diagnostics) {
		work(c)
	}
	e.skipIfNotLent(c.Errors())
	return c.Diagnostics
}

// must unwraps a call to the server, which reports problems as diagnostics.
func must[R any](resp R, err error) R {
	if err != nil {
		panic(fmt.Sprintf("the provider's server returned an error: %v", err))
	}
	return resp
}

func (e *Env) decode(body string, schema *tfprotov6.Schema) *tfprotov6.DynamicValue {
	e.t.Helper()
	value, err := decodeHCL(body, schema)
	if err != nil {
		e.t.Fatalf("the test's configuration: %v\n%s", err, body)
	}
	return value
}

// valueTypes has the type of each schema, which is slow to work out.
var valueTypes sync.Map

func valueOf(dynamic *tfprotov6.DynamicValue, schema *tfprotov6.Schema) tftypes.Value {
	cached, _ := valueTypes.Load(schema)
	valueType, ok := cached.(tftypes.Type)
	if !ok {
		valueType = schema.ValueType()
		valueTypes.Store(schema, valueType)
	}
	if dynamic == nil {
		return tftypes.NewValue(valueType, nil)
	}
	return must(dynamic.Unmarshal(valueType))
}

func (e *Env) object(dynamic *tfprotov6.DynamicValue, schema *tfprotov6.Schema) jsondoc.Object {
	object, _ := plain(valueOf(dynamic, schema)).(jsondoc.Object)
	return object
}

func (r *Resource) orNull(dynamic *tfprotov6.DynamicValue) *tfprotov6.DynamicValue {
	if dynamic != nil {
		return dynamic
	}
	null := valueOf(nil, r.schema)
	return new(must(tfprotov6.NewDynamicValue(null.Type(), null)))
}

func (r *Resource) setState(state *tfprotov6.DynamicValue, private []byte) {
	if r.state, r.private = state, private; state == nil || must(state.IsNull()) {
		r.state, r.private, r.Tainted = nil, nil, false
	}
}

// Refresh is "terraform apply -refresh-only".
func (r *Resource) Refresh() Diagnostics { return r.env.run(func(c *command) { r.refresh(c) }) }

func (r *Resource) refresh(c *command) bool {
	if r.state == nil {
		return true
	}
	resp := must(c.ReadResource(c.ctx,
		&tfprotov6.ReadResourceRequest{TypeName: r.typeName, CurrentState: r.state, Private: r.private}))
	if !c.ok(resp.Diagnostics) {
		return false
	}
	r.setState(resp.NewState, resp.Private)
	return true
}

// Import is "terraform import".
func (r *Resource) Import(id string) Diagnostics {
	return r.env.run(func(c *command) {
		resp := must(c.ImportResourceState(c.ctx, &tfprotov6.ImportResourceStateRequest{TypeName: r.typeName, ID: id}))
		if !c.ok(resp.Diagnostics) {
			return
		}
		imported := *r
		if imported.setState(resp.ImportedResources[0].State, resp.ImportedResources[0].Private); imported.refresh(c) {
			*r = imported
		}
	})
}

// Load takes the attributes of a state file's instance, as JSON, as its state.
func (r *Resource) Load(attributes []byte) Diagnostics {
	return r.env.run(func(c *command) {
		resp := must(c.UpgradeResourceState(c.ctx, &tfprotov6.UpgradeResourceStateRequest{
			TypeName: r.typeName, RawState: &tfprotov6.RawState{JSON: attributes},
		}))
		if c.ok(resp.Diagnostics) {
			r.setState(resp.UpgradedState, nil)
		}
	})
}

// EditPrivate changes the provider's private state, to make that of an earlier release.
func (r *Resource) EditPrivate(edit func(jsondoc.Object)) {
	var keys map[string][]byte
	if err := json.Unmarshal(r.private, &keys); err != nil {
		r.env.t.Fatalf("reading private state: %v", err)
	}
	memory := must(jsondoc.ParseObject(keys["oneview"]))
	edit(memory)
	keys["oneview"] = must(json.Marshal(memory))
	r.private = must(json.Marshal(keys))
}

// memoryIn returns the provider's part of private state, or nil.
func memoryIn(private []byte) jsondoc.Object {
	var keys map[string][]byte
	if json.Unmarshal(private, &keys) != nil {
		return nil
	}
	memory, _ := jsondoc.ParseObject(keys["oneview"])
	return memory
}

// Lookup reads a data source.
func (e *Env) Lookup(typeName, body string) (state jsondoc.Object, diagnostics Diagnostics) {
	e.t.Helper()
	schema := Schemas().DataSourceSchemas[typeName]
	if schema == nil {
		e.t.Fatalf("there is no data source %s", typeName)
	}
	config := e.decode(body, schema)
	diagnostics = e.run(func(c *command) {
		if !c.ok(must(c.ValidateDataResourceConfig(c.ctx,
			&tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: config})).Diagnostics) {
			return
		}
		if resp := must(c.ReadDataSource(c.ctx,
			&tfprotov6.ReadDataSourceRequest{TypeName: typeName, Config: config})); c.ok(resp.Diagnostics) {
			state = e.object(resp.State, schema)
		}
	})
	return state, diagnostics
}
