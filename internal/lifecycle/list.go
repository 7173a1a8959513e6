package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
)

// listed is a definition as a list resource, for terraform query. Embedding the
// resource would make the compiler copy all its methods again for each model.
type listed[M Model] struct{ of *managed[M] }

var _ list.ListResourceWithConfigure = (*listed[Base])(nil)

type listable interface{ listResource() list.ListResource }

func (r *managed[M]) listResource() list.ListResource {
	if r.Unlisted {
		return nil
	}
	return &listed[M]{r}
}

// ListResources returns the list resources that go with the resources.
func ListResources(resources []func() resource.Resource) (factories []func() list.ListResource) {
	for _, factory := range resources {
		newList := func() list.ListResource {
			if r, ok := factory().(listable); ok {
				return r.listResource()
			}
			return nil
		}
		if newList() != nil {
			factories = append(factories, newList)
		}
	}
	return factories
}

func (l *listed[M]) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	l.of.Metadata(ctx, req, resp)
}

func (l *listed[M]) Configure(ctx context.Context, req resource.ConfigureRequest, resp *resource.ConfigureResponse) {
	l.of.Configure(ctx, req, resp)
}

func (l *listed[M]) filters() []Filter {
	if l.of.Kind.Sole {
		return nil
	}
	return []Filter{byName(l.of.Kind), byScope()}
}

func (l *listed[M]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = listschema.Schema{
		MarkdownDescription: "Lists each " + l.of.Kind.Noun + " that can be imported as `" + l.of.TypeName() + "`.",
		Attributes: attrs.If(!l.of.Kind.Sole, map[string]listschema.Attribute{
			nameArgument: listschema.StringAttribute{Optional: true, MarkdownDescription: byName(l.of.Kind).attribute.GetMarkdownDescription()},
			// A list resource's schema can have no set.
			scopesArgument: listschema.ListAttribute{
				Optional: true, ElementType: types.StringType, MarkdownDescription: scopesDescription,
				Validators: attrs.ListOf(attrs.URI(scopesDescription, scopesCollection)).Validators,
			},
		}),
	}
}

func (l *listed[M]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	stream.Results = func(push func(list.ListResult) bool) {
		var diags diag.Diagnostics
		if err := l.stream(ctx, req, push); err != nil {
			Reporter{diags: &diags, client: l.of.client}.failAs("Cannot list "+l.of.TypeName(), err)
			push(list.ListResult{Diagnostics: diags})
		}
	}
}

func (l *listed[M]) stream(ctx context.Context, req list.ListRequest, push func(list.ListResult) bool) (err error) {
	defer func() { // Terraform's server runs this after the call that the panic guard surrounds.
		if recovered := recover(); recovered != nil {
			err = errors.New(PanicSummary + ". " + PanicDetail(recovered))
		}
	}()
	var arguments map[string]tftypes.Value
	if err := req.Config.Raw.As(&arguments); err != nil {
		return err
	}
	sent := int64(0)
	for doc, err := range l.members(ctx, arguments) {
		if err != nil {
			return err
		}
		if sent++; !push(l.result(ctx, req, doc)) || sent == req.Limit {
			break
		}
	}
	return nil
}

func (l *listed[M]) members(ctx context.Context, arguments map[string]tftypes.Value) iter.Seq2[jsondoc.Object, error] {
	return func(yield func(jsondoc.Object, error) bool) {
		if l.of.client == nil {
			yield(nil, errUnconfigured)
			return
		}
		for docs, err := range l.of.client.Pages(ctx, l.of.Kind, scopeQuery(arguments[scopesArgument])) {
			if err == nil {
				docs = slices.DeleteFunc(docs, func(doc jsondoc.Object) bool { return l.of.Listable != nil && !l.of.Listable(doc) })
				docs, err = passing(ctx, l.of.client, l.of.Kind, docs, l.filters(), arguments)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, doc := range docs {
				if !yield(doc, nil) {
					return
				}
			}
		}
	}
}

// result holds, if Terraform asks for it, the state that an import would give.
func (l *listed[M]) result(ctx context.Context, req list.ListRequest, member jsondoc.Object) list.ListResult {
	result, uri := req.NewListResult(ctx), member.String("uri")
	result.DisplayName = cmp.Or(l.of.Kind.Name(member), uri)
	l.of.setIdentity(ctx, result.Identity, uri, &result.Diagnostics)
	if !req.IncludeResource {
		return result
	}
	report := Reporter{noun: l.of.Kind.Noun, name: result.DisplayName, diags: &result.Diagnostics, client: l.of.client}
	stub := new(M)
	baseOf(stub).URI = types.StringValue(uri)
	// A listing may give only part of each member.
	doc, err := l.of.client.GetShared(ctx, uri)
	if err == nil {
		stub, err = l.of.imported(ctx, report, uri, withoutSecrets(doc), stub, newMemory())
	}
	if err != nil {
		report.fail("read", err)
		return result
	}
	l.of.mapper.RemoveSecrets(stub)
	// A query generates configuration from this, and does not ask to have it tidied.
	l.of.encode(ctx, l.of.tidied(stub), &result.Resource.Raw, &result.Diagnostics)
	return result
}
