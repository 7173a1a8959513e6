package lookup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// Plural describes the data source that lists the objects of a resource.
type Plural struct {
	// Name is the type's name after "oneview_".
	Name        string
	Description string
	// Filters come on top of name_regex and scope_uris.
	Filters []Filter
	// Summary has the top-level attributes that a member shows beside its name
	// and URI. Each must be in the object's own document.
	Summary []string
	Extras  []Extra
}

// Extra is a text in a member's summary that the model does not decode. "" is null.
type Extra struct {
	Name, Description string
	From              func(doc jsondoc.Object) (string, error)
	// MapFrom takes the place of From, for a map of texts.
	MapFrom func(doc jsondoc.Object) (map[string]string, error)
}

// many is a [Plural] as a Framework data source. Its type is bound to the summary.
type many struct {
	source
	spec   Plural
	member tftypes.Type
}

// Many returns the factory of a data source that lists a resource's objects.
func Many[M lifecycle.Model](r lifecycle.Resource[M], spec Plural) func() datasource.DataSource {
	return newMany(lifecycle.New(r), spec)
}

func newMany(t *lifecycle.Type, spec Plural) func() datasource.DataSource {
	spec.Filters = append(slices.Clone(spec.Filters), byName(t.Kind), byScope()) // last, as it costs requests
	all, summary := t.Identified().Attributes, attrs.Map{}
	for _, name := range append([]string{"uri"}, spec.Summary...) {
		summary[name] = all[name]
	}
	summary["name"] = attrs.ReadOnlyString("Name of the " + t.Kind.Noun + ".")
	member := results(schema.NestedBlockObject{Attributes: summary})
	for _, extra := range spec.Extras {
		member.Attributes[extra.Name] = result(attrs.ReadOnlyString(extra.Description))
		if extra.MapFrom != nil {
			member.Attributes[extra.Name] = result(attrs.ReadOnlyMap(extra.Description))
		}
	}
	listing := source{name: spec.Name, schema: spec.schema(member), of: t.Bind(schema.Schema{Attributes: summary})}
	bound := many{listing, spec, member.Type().TerraformType(context.Background())}
	return func() datasource.DataSource { return new(bound) }
}

func (p Plural) schema(member datasourceschema.NestedAttributeObject) datasourceschema.Schema {
	attributes := map[string]datasourceschema.Attribute{
		"names":   datasourceschema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Names of those that pass every filter, sorted."},
		"uris":    datasourceschema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Their URIs, in the same order."},
		"members": datasourceschema.ListNestedAttribute{Computed: true, NestedObject: member, MarkdownDescription: "A summary of each, in the same order."},
	}
	for _, filter := range p.Filters {
		attributes[filter.argument] = filter.attribute
	}
	return datasourceschema.Schema{MarkdownDescription: p.Description + " If none passes the filters, the lists are empty.", Attributes: attributes}
}

var _ datasource.DataSourceWithConfigure = (*many)(nil)

func (p *many) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	p.read(ctx, &resp.Diagnostics, func(ctx context.Context, _ lifecycle.Call) (err error) {
		resp.State.Raw, err = p.results(ctx, req.Config.Raw)
		return err
	})
}

func (p *many) results(ctx context.Context, config tftypes.Value) (tftypes.Value, error) {
	var arguments map[string]tftypes.Value
	if err := config.As(&arguments); err != nil {
		return config, err
	}
	docs, err := p.list(ctx, arguments)
	if err != nil {
		return config, err
	}
	names, uris, members := []tftypes.Value{}, []tftypes.Value{}, []tftypes.Value{}
	for _, doc := range docs {
		member, err := p.summarise(ctx, withoutSecrets(doc))
		if err != nil {
			return config, blameMember(p.of.Kind, doc, err)
		}
		names = append(names, tftypes.NewValue(tftypes.String, doc.String("name")))
		uris = append(uris, tftypes.NewValue(tftypes.String, doc.String("uri")))
		members = append(members, member)
	}
	state := maps.Clone(arguments)
	for name, elements := range map[string][]tftypes.Value{"names": names, "uris": uris, "members": members} {
		state[name] = tftypes.NewValue(arguments[name].Type(), elements)
	}
	return tftypes.NewValue(config.Type(), state), nil
}

// list returns the documents that pass every filter that is set, sorted by name.
func (p *many) list(ctx context.Context, arguments map[string]tftypes.Value) ([]jsondoc.Object, error) {
	docs, err := listInScopes(ctx, p.Run.Client, p.of.Kind, arguments[scopesArgument])
	if err != nil {
		return nil, fmt.Errorf("listing every %s: %w", p.of.Kind.Noun, err)
	}
	if docs, err = passing(ctx, p.Run.Client, p.of.Kind, docs, p.spec.Filters, arguments); err != nil {
		return nil, err
	}
	slices.SortFunc(docs, func(a, b jsondoc.Object) int {
		return cmp.Or(cmp.Compare(a.String("name"), b.String("name")), cmp.Compare(a.String("uri"), b.String("uri")))
	})
	return docs, nil
}

func (p *many) summarise(ctx context.Context, doc jsondoc.Object) (tftypes.Value, error) {
	model, err := p.of.Mapper().Decode(doc)
	if err != nil {
		return tftypes.Value{}, err
	}
	p.of.Mapper().RemoveSecrets(model)
	var attributes map[string]tftypes.Value
	decoded, err := p.of.Mapper().ToTerraform(ctx, model)
	if err := cmp.Or(err, decoded.As(&attributes)); err != nil {
		return tftypes.Value{}, err
	}
	for _, extra := range p.spec.Extras {
		if attributes[extra.Name], err = extra.valueIn(doc); err != nil {
			return tftypes.Value{}, err
		}
	}
	return tftypes.NewValue(p.member, attributes), nil
}

func (e Extra) valueIn(doc jsondoc.Object) (tftypes.Value, error) {
	if e.MapFrom == nil {
		text, err := e.From(doc)
		if text == "" {
			return tftypes.NewValue(tftypes.String, nil), err
		}
		return tftypes.NewValue(tftypes.String, text), err
	}
	texts, err := e.MapFrom(doc)
	values := map[string]tftypes.Value{}
	for key, text := range texts {
		values[key] = tftypes.NewValue(tftypes.String, text)
	}
	return tftypes.NewValue(tftypes.Map{ElementType: tftypes.String}, values), err
}

// TextAt reads the string at a JSON path, for an [Extra].
func TextAt(path string) func(jsondoc.Object) (string, error) {
	return func(doc jsondoc.Object) (string, error) { return jsondoc.NewPath(path).Text(doc, "") }
}
