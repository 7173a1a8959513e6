package lifecycle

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
)

// Plural describes the data source that lists the objects of a definition.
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
}

// plural is a [Plural] as a Framework data source. Its engine is bound to the summary.
type plural[M Model] struct {
	engine[M]
	spec    Plural
	derived datasourceschema.Schema
	member  tftypes.Type
}

// NewPlural returns the factory of a data source that lists a definition's objects.
func NewPlural[M Model](d *Definition[M], spec Plural) func() datasource.DataSource {
	spec.Filters = append(slices.Clone(spec.Filters), byName(d.Kind), byScope()) // last, as it costs requests
	all, summary := d.identified().Attributes, attrs.Map{}
	for _, name := range append([]string{"uri"}, spec.Summary...) {
		summary[name] = all[name]
	}
	summary["name"] = attrs.ReadOnlyString("Name of the " + d.Kind.Noun + ".")
	member := results(schema.NestedBlockObject{Attributes: summary})
	for _, extra := range spec.Extras {
		member.Attributes[extra.Name] = result(attrs.ReadOnlyString(extra.Description))
	}
	bound := plural[M]{newEngine(d, schema.Schema{Attributes: summary}), spec, spec.schema(member), member.Type().TerraformType(context.Background())}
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

var _ datasource.DataSourceWithConfigure = (*plural[Base])(nil)

func (p *plural[M]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "oneview_" + p.spec.Name
}

func (p *plural[M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = p.derived
	p.reportBindError(&resp.Diagnostics)
}

func (p *plural[M]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	p.configure(req.ProviderData)
}

func (p *plural[M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	state, err := p.read(ctx, req.Config.Raw)
	if err != nil {
		Reporter{noun: "data source", name: "oneview_" + p.spec.Name, diags: &resp.Diagnostics, client: p.client}.fail("read", err)
		return
	}
	resp.State.Raw = state
}

func (p *plural[M]) read(ctx context.Context, config tftypes.Value) (tftypes.Value, error) {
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
			return config, blameMember(p.Kind, doc, err)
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
func (p *plural[M]) list(ctx context.Context, arguments map[string]tftypes.Value) ([]jsondoc.Object, error) {
	if p.client == nil {
		return nil, errUnconfigured
	}
	docs, err := listInScopes(ctx, p.client, p.Kind, arguments[scopesArgument])
	if err != nil {
		return nil, fmt.Errorf("listing every %s: %w", p.Kind.Noun, err)
	}
	if docs, err = passing(ctx, p.client, p.Kind, docs, p.spec.Filters, arguments); err != nil {
		return nil, err
	}
	slices.SortFunc(docs, func(a, b jsondoc.Object) int {
		return cmp.Or(cmp.Compare(a.String("name"), b.String("name")), cmp.Compare(a.String("uri"), b.String("uri")))
	})
	return docs, nil
}

func (p *plural[M]) summarise(ctx context.Context, doc jsondoc.Object) (tftypes.Value, error) {
	model, err := p.mapper.Decode(doc)
	if err != nil {
		return tftypes.Value{}, err
	}
	p.mapper.RemoveSecrets(model)
	var attributes map[string]tftypes.Value
	decoded, err := p.mapper.ToTerraform(ctx, model)
	if err := cmp.Or(err, decoded.As(&attributes)); err != nil {
		return tftypes.Value{}, err
	}
	for _, extra := range p.spec.Extras {
		text, err := extra.From(doc)
		if err != nil {
			return tftypes.Value{}, err
		}
		if attributes[extra.Name] = tftypes.NewValue(tftypes.String, nil); text != "" {
			attributes[extra.Name] = tftypes.NewValue(tftypes.String, text)
		}
	}
	return tftypes.NewValue(p.member, attributes), nil
}

// TextAt reads the string at a JSON path, for an [Extra].
func TextAt(path string) func(jsondoc.Object) (string, error) {
	return func(doc jsondoc.Object) (string, error) { return jsondoc.NewPath(path).Text(doc, "") }
}
