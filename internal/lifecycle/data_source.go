package lifecycle

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-oneview/internal/jsondoc"
)

// lookup is a definition as a Framework data source.
type lookup[M Model] struct {
	engine[M]
	derived datasourceschema.Schema
}

// NewDataSource returns the factory of a definition's data source, which finds
// one object by name or URI and reports all of it.
func NewDataSource[M Model](d *Definition[M], differences Differences) func() datasource.DataSource {
	s := differences.applyTo(d.identified())
	bound, derived := newEngine(d, s), differences.derive(s)
	if argument := bound.nameArgument(); argument != "" {
		derived.Attributes[argument] = namingArgument(d.Kind.Noun)
	}
	return func() datasource.DataSource { return &lookup[M]{bound, derived} }
}

var _ datasource.DataSourceWithConfigure = (*lookup[Base])(nil)

func (l *lookup[M]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = l.TypeName()
}

func (l *lookup[M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = l.derived
	l.reportBindError(&resp.Diagnostics)
}

func (l *lookup[M]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	l.configure(req.ProviderData)
}

func (l *lookup[M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config := l.load(ctx, req.Config.Raw, &resp.Diagnostics)
	if config == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	report := l.reporter(&resp.Diagnostics, config)
	live, err := l.find(ctx, &report, config)
	if err != nil {
		report.fail("read", err)
		return
	}
	l.encode(ctx, live, &resp.State.Raw, &resp.Diagnostics)
}

func (l *lookup[M]) find(ctx context.Context, report *Reporter, config *M) (*M, error) {
	if l.client == nil {
		return nil, errUnconfigured
	}
	doc, err := l.choose(ctx, config)
	if err != nil {
		return nil, err
	}
	if l.Lookup != nil {
		report.name = cmp.Or(l.Kind.Name(doc), doc.String("uri"))
	}
	live, err := l.observe(ctx, *report, doc.String("uri"), withoutSecrets(doc), config, l.links(), newMemory())
	if err != nil {
		return nil, err
	}
	l.mapper.RemoveSecrets(live)
	l.mapper.KeepArguments(live, config)
	return live, nil
}

// withoutSecrets returns a copy of a reply that is fit for a result. It covers
// what no schema can mark, such as a BIOS setting that is a password.
func withoutSecrets(doc jsondoc.Object) jsondoc.Object {
	copied := doc.Clone()
	jsondoc.RemoveSecrets(copied)
	return copied
}

// nameArgument is the argument by which the data source finds its object, if any.
func (e *engine[M]) nameArgument() string {
	if e.Lookup != nil || e.Kind.Sole || e.bindErr != nil {
		return ""
	}
	argument, _ := e.mapper.TextAt(nil, e.Kind.Key())
	return argument
}

func (l *lookup[M]) choose(ctx context.Context, config *M) (jsondoc.Object, error) {
	switch {
	case l.Lookup != nil:
		return l.Lookup(ctx, l.client, config)
	case l.Kind.Sole:
		return l.client.Find(ctx, l.Kind, l.Kind.Collection)
	}
	doc, err := l.client.FindShared(ctx, l.Kind, l.nameIn(config).ValueString())
	if err != nil {
		return nil, l.blameName(err)
	}
	return doc, nil
}
