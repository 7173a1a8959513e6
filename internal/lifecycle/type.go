package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// ErrUnconfigured is for work that needs the appliance while the provider's configuration is unknown.
var ErrUnconfigured = errors.New("the provider's configuration depends on values that are not known yet. " +
	"Apply what it depends on first, with -target")

// Type is a [Resource] that is bound to a schema: its own, or that of a data source.
type Type struct {
	Resource[Model]
	model  reflect.Type
	links  []Link
	bound  schema.Schema
	mapper *mapper.Mapper[Model]
	// bindErr is a fault in the resource. It is reported with the schema.
	bindErr error
}

func newType(model reflect.Type, r Resource[Model]) *Type {
	if r.Kind.Sole {
		r.Store.Adopt = func(context.Context, Input[Model]) (string, error) { return r.Kind.Collection, nil }
	}
	return &Type{Resource: r, model: model}
}

// Bind returns the type with a schema that has some of its model's attributes.
func (t *Type) Bind(s schema.Schema) *Type {
	bound := &Type{Resource: t.Resource, model: t.model, bound: s, links: t.Links}
	if s.Attributes["initial_scope_uris"] != nil {
		bound.links = append(slices.Clone(t.Links), scopesLink)
	}
	bound.mapper, bound.bindErr = mapper.BindType[Model](t.model, s)
	return bound
}

// Managed returns the type with the schema of a resource.
func (t *Type) Managed() *Type { return t.Bind(t.resourceSchema()) }

// TypeName is the name that configurations use.
func (t *Type) TypeName() string { return "oneview_" + t.Name }

// Mapper carries the type's values to and from JSON. It is nil if binding failed.
func (t *Type) Mapper() *mapper.Mapper[Model] { return t.mapper }

// CheckBinding reports a schema and a model that disagree.
func (t *Type) CheckBinding(diags *diag.Diagnostics) {
	if t.bindErr != nil {
		diags.AddError(PanicSummary, "The schema and model of "+t.TypeName()+" disagree: "+t.bindErr.Error())
	}
}

func (t *Type) newModel() Model {
	model, _ := reflect.New(t.model).Interface().(Model)
	return model
}

// Load returns nil for a null value, and after an error.
func (t *Type) Load(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) Model {
	model, err := t.mapper.FromTerraform(ctx, raw)
	if err != nil {
		diags.AddError("Invalid value in "+t.TypeName(), err.Error())
		return nil
	}
	return model
}

// Encode is the reverse of Load.
func (t *Type) Encode(ctx context.Context, model Model, target *tftypes.Value, diags *diag.Diagnostics) {
	raw, err := t.mapper.ToTerraform(ctx, model)
	if err != nil {
		diags.AddError(PanicSummary, err.Error())
		return
	}
	*target = raw
}

// NewCall names the object by the first of the models that has a name, and keeps
// their secrets out of every message.
func (t *Type) NewCall(run *Run, diags *diag.Diagnostics, models ...Model) Call {
	name := ""
	if t.Kind.Sole {
		name = t.Kind.Name(nil)
	}
	for _, model := range models {
		base := baseOf(model)
		name = cmp.Or(name, t.NameIn(model).ValueString(), base.ID.ValueString(), base.URI.ValueString(), t.addressIn(model))
		if run != nil {
			run.Client.KeepSecret(t.mapper.Secrets(model)...)
		}
	}
	return NewCall(run, diags, t.Kind.Noun, name)
}

// NameIn returns the value that names a model's object. It is null if none does.
func (t *Type) NameIn(model Model) types.String {
	if t.Identity.Name != nil && model != nil {
		return t.Identity.Name(model)
	}
	_, name := t.mapper.TextAt(model, t.Kind.Key())
	return name
}

// BlameName points an error at the argument that names the object, if one does.
func (t *Type) BlameName(err error) error {
	if argument, _ := t.mapper.TextAt(nil, t.Kind.Key()); argument != "" && t.Identity.Name == nil {
		return &ArgumentError{argument, err}
	}
	return err
}

func (t *Type) addressIn(model Model) string {
	if t.Identity.Address == nil || model == nil {
		return ""
	}
	return t.Identity.Address(model)
}

func (t *Type) idOf(doc jsondoc.Object) types.String {
	if t.Identity.ID != nil {
		return mapper.StringOrNull(t.Identity.ID(doc))
	}
	return mapper.StringOrNull(t.Kind.Name(doc))
}

// matchIDToName makes the id the name as it was typed, unless it is something else.
func (t *Type) matchIDToName(model Model) {
	if name := t.NameIn(model); t.Identity.ID == nil && !name.IsNull() {
		baseOf(model).ID = name
	}
}

func (t *Type) withName(docs []jsondoc.Object, name string) jsondoc.Object {
	for _, doc := range docs {
		if t.Kind.Name(doc) == name && doc.String("uri") != "" {
			return doc
		}
	}
	return nil
}

// shared reports whether the resource has only a part of an object, which outlives it.
func (t *Type) shared() bool { return t.Store.Adopt != nil && t.Store.Delete == nil }

// inherits reports whether others may add elements to the object's lists.
func (t *Type) inherits(docs ...jsondoc.Object) bool {
	return t.shared() || slices.ContainsFunc(docs, func(doc jsondoc.Object) bool {
		return doc.String(t.Kind.TemplateKey) != ""
	})
}

// inherited returns the object's template as a model, or nil.
func (t *Type) inherited(ctx context.Context, c *client.Client, doc jsondoc.Object) (Model, error) {
	uri, linked := attrs.CleanURI(doc.String(t.Kind.TemplateKey))
	if !linked {
		return nil, nil
	}
	template, err := c.GetShared(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading its template: %w", err)
	}
	return t.mapper.Decode(template)
}
