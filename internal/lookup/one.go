// Package lookup has data sources and list resources, written once. They read
// what a resource describes, and never return a secret.
package lookup

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Finder finds a data source's object, where its name does not.
type Finder[M lifecycle.Model] func(ctx context.Context, c *client.Client, config M) (jsondoc.Object, error)

// One returns the factory of a resource's data source, which finds one object by
// name or URI and reports all of it.
func One[M lifecycle.Model](r lifecycle.Resource[M], differences Differences) func() datasource.DataSource {
	return newOne(lifecycle.New(r), differences, nil)
}

// OneBy is [One] for an object that is found in another way.
func OneBy[M lifecycle.Model](
	r lifecycle.Resource[M], find Finder[M], differences Differences,
) func() datasource.DataSource {
	return newOne(lifecycle.New(r), differences,
		func(ctx context.Context, c *client.Client, config lifecycle.Model) (jsondoc.Object, error) {
			typed, _ := config.(M)
			return find(ctx, c, typed)
		})
}

// source is what every data source has.
type source struct {
	lifecycle.Configured
	name   string
	schema datasourceschema.Schema
	// of is nil unless the data source reads a resource's model.
	of *lifecycle.Type
}

func (s *source) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "oneview_" + s.name
}

func (s *source) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = s.schema
	if s.of != nil {
		s.of.CheckBinding(&resp.Diagnostics)
	}
}

func (s *source) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	s.Take(req.ProviderData)
}

// read heads an error with the data source's own name.
func (s *source) read(ctx context.Context, diags *diag.Diagnostics, work func(context.Context, lifecycle.Call) error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.ReadTimeout)
	defer cancel()
	call := lifecycle.NewCall(s.Run, diags, "data source", "oneview_"+s.name)
	call.Do("read", func(call lifecycle.Call) error { return work(ctx, call) })
}

type one struct {
	source
	find Finder[lifecycle.Model]
}

var _ datasource.DataSourceWithConfigure = (*one)(nil)

func newOne(t *lifecycle.Type, differences Differences, find Finder[lifecycle.Model]) func() datasource.DataSource {
	s := differences.applyTo(t.Identified())
	bound, derived := t.Bind(s), differences.derive(s)
	if find == nil && !t.Kind.Sole && bound.Mapper() != nil {
		if argument, _ := bound.Mapper().TextAt(nil, t.Kind.Key()); argument != "" {
			derived.Attributes[argument] = namingArgument(t.Kind.Noun)
		}
	}
	return func() datasource.DataSource { return &one{source{name: t.Name, schema: derived, of: bound}, find} }
}

// Mapper is for the tests that hold every schema, model and tag together.
func (o *one) Mapper() *mapper.Mapper[lifecycle.Model] { return o.of.Mapper() }

func (o *one) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	diags := &resp.Diagnostics
	config := o.of.Load(ctx, req.Config.Raw, diags)
	if config == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lifecycle.ReadTimeout)
	defer cancel()
	o.of.NewCall(o.Run, diags, config).Do("read", func(call lifecycle.Call) error {
		doc, err := o.choose(ctx, call.Client, config)
		if err != nil {
			return err
		}
		if o.find != nil {
			call = lifecycle.NewCall(o.Run, diags, o.of.Kind.Noun, cmp.Or(o.of.Kind.Name(doc), doc.String("uri")))
		}
		live, err := o.of.Observe(ctx, call, withoutSecrets(doc), config)
		if err != nil {
			call.Fail("read", err)
			return nil //nolint:nilerr // It has been reported under the name that was found.
		}
		o.of.Mapper().RemoveSecrets(live)
		o.of.Mapper().KeepArguments(live, config)
		o.of.Encode(ctx, live, &resp.State.Raw, diags)
		return nil
	})
}

func (o *one) choose(ctx context.Context, c *client.Client, config lifecycle.Model) (jsondoc.Object, error) {
	switch kind := o.of.Kind; {
	case o.find != nil:
		return o.find(ctx, c, config)
	case kind.Sole:
		return c.Find(ctx, kind, kind.Collection)
	}
	doc, err := c.FindShared(ctx, o.of.Kind, o.of.NameIn(config).ValueString())
	if err != nil {
		return nil, o.of.BlameName(err)
	}
	return doc, nil
}

// withoutSecrets returns a copy of a reply that is fit for a result. It covers
// what no schema can mark, such as a BIOS setting that is a password.
func withoutSecrets(doc jsondoc.Object) jsondoc.Object {
	copied := doc.Clone()
	jsondoc.RemoveSecrets(copied)
	return copied
}
