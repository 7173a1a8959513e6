package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

var errUnconfigured = errors.New("the provider's configuration depends on values that are not known yet. Apply what it depends on first, with -target")

// engine is a definition, bound to a schema and to an appliance.
type engine[M Model] struct {
	*Definition[M]
	schema   schema.Schema
	mapper   *mapper.Mapper[M]
	allLinks []Link
	// bindErr is a fault in the definition. It is reported with the schema.
	bindErr error
	// client is nil while the provider's configuration is unknown.
	client *client.Client
	run    *Run
}

func newEngine[M Model](d *Definition[M], s schema.Schema) engine[M] {
	e := engine[M]{Definition: d, schema: s, allLinks: d.Links}
	if s.Attributes["initial_scope_uris"] != nil {
		e.allLinks = append(slices.Clone(d.Links), scopesLink)
	}
	e.mapper, e.bindErr = mapper.Bind[M](s)
	return e
}

// TypeName is the name that configurations use.
func (d *Definition[M]) TypeName() string { return "oneview_" + d.Name }

// Mappings lists how the schema maps to the model and to JSON.
func (e *engine[M]) Mappings() []mapper.Mapping { return e.mapper.Mappings() }

func (e *engine[M]) reportBindError(diags *diag.Diagnostics) {
	if e.bindErr != nil {
		diags.AddError(PanicSummary, "The schema and model of "+e.TypeName()+" disagree: "+e.bindErr.Error())
	}
}

// reporter names the object by the first of the models that has a name.
func (e *engine[M]) reporter(diags *diag.Diagnostics, models ...*M) Reporter {
	r := Reporter{noun: e.Kind.Noun, diags: diags, client: e.client}
	if e.Kind.Sole {
		r.name = e.Kind.Name(nil)
	}
	for _, model := range models {
		base := baseOf(model)
		for _, name := range []types.String{e.nameIn(model), base.ID, base.URI, types.StringValue(e.addressIn(model))} {
			if r.name == "" {
				r.name = name.ValueString()
			}
		}
		if r.name == "" && model != nil && e.Adopts != nil {
			r.name = e.Adopts(model)
		}
		if e.client != nil {
			e.client.KeepSecret(e.mapper.Secrets(model)...)
		}
	}
	return r
}

// observe turns the document at uri into a complete model. Known is the state,
// plan or configuration that it is read for.
func (e *engine[M]) observe(ctx context.Context, report Reporter, uri string, doc jsondoc.Object, known *M, links []Link, m *memory) (*M, error) {
	doc, err := e.join(ctx, uri, doc, links)
	if err != nil {
		return nil, err
	}
	live, err := e.mapper.Decode(doc)
	if err != nil {
		return nil, err
	}
	base := baseOf(live)
	base.URI, base.ManagedBlocks = types.StringValue(uri), baseOf(known).ManagedBlocks
	if base.ID = e.idOf(doc); base.ID.IsNull() && mapper.Known(baseOf(known).ID) {
		base.ID = baseOf(known).ID
	}
	reading := &Reading[M]{Reporter: report, Client: e.client, Doc: doc, Live: live, Known: known, Notes: m.Notes, Targets: map[string]jsondoc.Object{}}
	reading.TakenOver = m.takenOver()
	for _, reference := range e.References {
		if err := reference.read(ctx, reading, m); err != nil {
			return nil, err
		}
	}
	if e.Derive != nil {
		err = e.Derive(ctx, reading)
	}
	return live, err
}

// templateURI returns the URI of the object that doc inherits from, if any.
func (e *engine[M]) templateURI(doc jsondoc.Object) string {
	if e.TemplateKey == "" {
		return ""
	}
	return doc.String(e.TemplateKey)
}

// inherits reports whether others may add elements to the object's lists.
func (e *engine[M]) inherits(docs ...jsondoc.Object) bool {
	return e.Adopts != nil || slices.ContainsFunc(docs, func(doc jsondoc.Object) bool { return e.templateURI(doc) != "" })
}

// inherited returns the object's template as a model, or nil.
func (e *engine[M]) inherited(ctx context.Context, doc jsondoc.Object) (*M, error) {
	uri := e.templateURI(doc)
	if _, ok := attrs.CleanURI(uri); !ok {
		return nil, nil
	}
	template, err := e.client.GetShared(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading its template: %w", err)
	}
	return e.mapper.Decode(template)
}
