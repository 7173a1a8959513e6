package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// listed is a type as a list resource, for terraform query.
type listed struct {
	lifecycle.Configured
	of *lifecycle.Type
}

var _ list.ListResourceWithConfigure = (*listed)(nil)

// Lists returns the list resources that go with the resources.
func Lists(resources []*lifecycle.Type) (factories []func() list.ListResource) {
	for _, t := range resources {
		if !t.Identity.Unlisted {
			factories = append(factories, func() list.ListResource { return &listed{of: t} })
		}
	}
	return factories
}

func (l *listed) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	l.of.NewResource().Metadata(ctx, req, resp)
}

func (l *listed) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.Take(req.ProviderData)
}

func (l *listed) filters() []Filter {
	if l.of.Kind.Sole {
		return nil
	}
	return []Filter{byName(l.of.Kind), byScope()}
}

func (l *listed) ListResourceConfigSchema(
	_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse,
) {
	resp.Schema = listschema.Schema{
		MarkdownDescription: "Lists each " + l.of.Kind.Noun + " that can be imported as `" + l.of.TypeName() + "`.",
		Attributes: attrs.If(!l.of.Kind.Sole, map[string]listschema.Attribute{
			nameArgument: listschema.StringAttribute{
				Optional: true, MarkdownDescription: byName(l.of.Kind).attribute.GetMarkdownDescription(),
			},
			// A list resource's schema can have no set.
			scopesArgument: listschema.ListAttribute{
				Optional: true, ElementType: types.StringType, MarkdownDescription: scopesDescription,
				Validators: attrs.ListOf(attrs.URI(scopesDescription, scopesCollection)).Validators,
			},
		}),
	}
}

func (l *listed) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	stream.Results = func(push func(list.ListResult) bool) {
		var diags diag.Diagnostics
		if err := l.stream(ctx, req, push); err != nil {
			lifecycle.NewCall(l.Run, &diags, "", "").FailAs("Cannot list "+l.of.TypeName(), err)
			push(list.ListResult{Diagnostics: diags})
		}
	}
}

func (l *listed) stream(ctx context.Context, req list.ListRequest, push func(list.ListResult) bool) (err error) {
	defer func() { // Terraform's server runs this after the call that the panic guard surrounds.
		if recovered := recover(); recovered != nil {
			err = errors.New(lifecycle.PanicSummary + ". " + lifecycle.PanicDetail(recovered))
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
		sent++
		result := l.result(ctx, req, doc)
		if sent == req.Limit {
			const detail = "Terraform takes %d results from this list block, and there may be more. Raise its limit to get them."
			result.Diagnostics.AddWarning("The list of "+l.of.TypeName()+" has reached its limit",
				fmt.Sprintf(detail, req.Limit))
		}
		if !push(result) || sent == req.Limit {
			break
		}
	}
	return nil
}

func (l *listed) members(ctx context.Context, arguments map[string]tftypes.Value) iter.Seq2[jsondoc.Object, error] {
	return func(yield func(jsondoc.Object, error) bool) {
		if l.Run == nil {
			yield(nil, lifecycle.ErrUnconfigured)
			return
		}
		for docs, err := range l.Run.Client.Pages(ctx, l.of.Kind, scopeQuery(arguments[scopesArgument])) {
			if err == nil {
				docs, err = l.offered(ctx, docs)
			}
			if err == nil {
				docs, err = passing(ctx, l.Run.Client, l.of.Kind, docs, l.filters(), arguments)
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

// offered returns those that are fit to be imported.
func (l *listed) offered(ctx context.Context, docs []jsondoc.Object) (_ []jsondoc.Object, err error) {
	identity := l.of.Identity
	docs = slices.DeleteFunc(docs, func(doc jsondoc.Object) (leftOut bool) {
		leftOut = identity.Listed != nil && !identity.Listed(doc)
		if !leftOut && err == nil && identity.DeclaredElsewhere != nil {
			leftOut, err = identity.DeclaredElsewhere(ctx, l.Run.Client, doc)
		}
		return leftOut
	})
	return docs, err
}

// result holds, if Terraform asks for it, the state that an import would give.
func (l *listed) result(ctx context.Context, req list.ListRequest, member jsondoc.Object) list.ListResult {
	result, uri := req.NewListResult(ctx), member.String("uri")
	result.DisplayName = cmp.Or(l.of.Kind.Name(member), uri)
	result.Diagnostics.Append(result.Identity.SetAttribute(ctx, path.Root("uri"), uri)...)
	if !req.IncludeResource {
		return result
	}
	call := lifecycle.NewCall(l.Run, &result.Diagnostics, l.of.Kind.Noun, result.DisplayName)
	// A listing may give only part of each member.
	doc, err := l.Run.Client.GetShared(ctx, uri)
	var state lifecycle.Model
	if err == nil {
		state, err = l.of.Importable(ctx, call, uri, withoutSecrets(doc))
	}
	if err != nil {
		call.Fail("read", err)
		return result
	}
	l.of.Mapper().RemoveSecrets(state)
	// A query generates configuration from this, and does not ask to have it tidied.
	l.of.Encode(ctx, l.of.Tidied(state), &result.Resource.Raw, &result.Diagnostics)
	return result
}
