package lookup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/sync/errgroup"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

const (
	nameArgument      = "name_regex"
	scopesDescription = "Keeps those that are in any of these scopes, given by URI. It costs a request for each."
	scopesArgument    = "scope_uris"
	scopesCollection  = "/rest/scopes"
	// parallelTests bounds the requests of a filter that needs one for each member.
	parallelTests = 8
)

// Filter is an optional argument of a [Plural]. It is compared here, because an
// appliance may silently ignore a filter that it is sent.
type Filter struct {
	argument  string
	attribute schema.Attribute
	compile   func(ctx context.Context, c *client.Client, given tftypes.Value) (test, error)
}

// A test reports whether a member passes a filter.
type test func(doc jsondoc.Object) (bool, error)

// passing returns the members that pass every filter that is set.
func passing(
	ctx context.Context, c *client.Client, k client.Kind, docs []jsondoc.Object, filters []Filter,
	arguments map[string]tftypes.Value,
) (_ []jsondoc.Object, err error) {
	for _, doc := range docs {
		if doc.String("uri") == "" {
			return nil, blameMember(k, doc, &jsondoc.TypeError{Path: "uri", Want: "a URI", Got: doc["uri"]})
		}
	}
	for _, filter := range filters {
		if docs, err = filter.apply(ctx, c, k, docs, arguments[filter.argument]); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

func (f Filter) apply(
	ctx context.Context, c *client.Client, k client.Kind, docs []jsondoc.Object, given tftypes.Value,
) (passed []jsondoc.Object, _ error) {
	if given.IsNull() {
		return docs, nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelTests)
	passes, err := f.compile(ctx, c, given)
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: f.argument, Err: err}
	}
	verdicts := make([]bool, len(docs))
	for i, doc := range docs {
		group.Go(func() (err error) {
			defer func() { // The panic guard does not reach other goroutines.
				if recovered := recover(); recovered != nil {
					err = errors.New(lifecycle.PanicDetail(recovered))
				}
			}()
			if verdicts[i], err = passes(doc); err != nil {
				return blameMember(k, doc, err)
			}
			return nil
		})
	}
	err = group.Wait()
	for i, doc := range docs {
		if verdicts[i] {
			passed = append(passed, doc)
		}
	}
	return passed, err
}

func blameMember(k client.Kind, doc jsondoc.Object, err error) error {
	return fmt.Errorf("reading %s %q: %w", k.Noun, cmp.Or(doc.String("name"), doc.String("uri")), err)
}

// filterOf gives compile the argument as a T.
func filterOf[T any](
	argument string, attribute schema.Attribute, compile func(context.Context, *client.Client, *T) (test, error),
) Filter {
	return Filter{argument, attribute, func(ctx context.Context, c *client.Client, given tftypes.Value) (test, error) {
		value := new(T)
		if err := given.As(value); err != nil {
			return nil, err
		}
		return compile(ctx, c, value)
	}}
}

func testText(path string, passes func(text string) bool) test {
	return func(doc jsondoc.Object) (bool, error) {
		text, err := TextAt(path)(doc)
		return passes(text), err
	}
}

// ByEnum keeps the members that have the given value at path, in any letter case.
func ByEnum(argument, path, description string, values ...string) Filter {
	enum := attrs.Enum(description, values...)
	attribute := schema.StringAttribute{
		Optional: true, MarkdownDescription: enum.MarkdownDescription, Validators: enum.Validators,
	}
	return filterOf(argument, attribute, func(_ context.Context, _ *client.Client, want *string) (test, error) {
		return testText(path, func(text string) bool { return strings.EqualFold(text, strings.TrimSpace(*want)) }), nil
	})
}

// ByReference keeps the members that have, at path, the URI of the named object.
func ByReference(argument, path string, k client.Kind) Filter {
	description := "Keeps those with this " + k.Noun + ", given by name or URI. `\"\"` keeps those with none."
	attribute := schema.StringAttribute{Optional: true, MarkdownDescription: description}
	return filterOf(argument, attribute, func(ctx context.Context, c *client.Client, name *string) (_ test, err error) {
		var target jsondoc.Object
		if !lifecycle.NamesNothing(*name) {
			target, err = c.FindShared(ctx, k, *name)
		}
		return testText(path, func(uri string) bool { return uri == target.String("uri") }), err
	})
}

// ByPresence keeps the members that have a text at path or, given false, lack one.
func ByPresence(argument, path, description string) Filter {
	attribute := schema.BoolAttribute{Optional: true, MarkdownDescription: description}
	return filterOf(argument, attribute, func(_ context.Context, _ *client.Client, want *bool) (test, error) {
		return testText(path, func(text string) bool { return (text != "") == *want }), nil
	})
}

// ByNumber keeps the members that have the given whole number at key.
func ByNumber(argument, key, description string) Filter {
	attribute := schema.Int64Attribute{Optional: true, MarkdownDescription: description}
	return filterOf(argument, attribute, func(_ context.Context, _ *client.Client, given *big.Float) (test, error) {
		want, _ := given.Int64()
		return func(doc jsondoc.Object) (bool, error) {
			if _, ok := doc[key].(json.Number); !ok && doc[key] != nil {
				return false, &jsondoc.TypeError{Path: key, Want: "a number", Got: doc[key]}
			}
			return doc[key] == jsondoc.Int(want), nil
		}, nil
	})
}

func byName(k client.Kind) Filter {
	attribute := schema.StringAttribute{Optional: true, MarkdownDescription: "Keeps those whose name this [regular expression](https://github.com/google/re2/wiki/Syntax) " +
		"matches anywhere. Use `^` and `$` for the whole name, and `(?i)` to ignore case."}
	return filterOf(nameArgument, attribute, func(_ context.Context, _ *client.Client, pattern *string) (test, error) {
		expression, err := regexp.Compile(*pattern)
		if err != nil {
			return nil, fmt.Errorf("name_regex is not valid: %w", err)
		}
		return testText(k.Key(), expression.MatchString), nil
	})
}

func byScope() Filter {
	uris := attrs.SetOf(attrs.URI(scopesDescription, scopesCollection))
	attribute := schema.SetAttribute{
		Optional: true, ElementType: types.StringType, MarkdownDescription: uris.MarkdownDescription,
		Validators: append(uris.Validators, setvalidator.SizeAtLeast(1)),
	}
	return Filter{scopesArgument, attribute,
		func(ctx context.Context, c *client.Client, given tftypes.Value) (test, error) {
			wanted := scopesIn(given)
			return func(doc jsondoc.Object) (bool, error) { return inAnyScope(ctx, c, doc.String("uri"), wanted) }, nil
		}}
}

func scopesIn(given tftypes.Value) (uris []string) {
	if given.IsNull() {
		return nil
	}
	var elements []tftypes.Value
	_ = given.As(&elements) // The schema makes it a set of strings.
	for _, element := range elements {
		var typed string
		_ = element.As(&typed)
		uri, _ := attrs.CleanURI(typed, scopesCollection)
		uris = append(uris, uri)
	}
	return uris
}

func inAnyScope(ctx context.Context, c *client.Client, uri string, wanted []string) (bool, error) {
	assignments, err := c.GetShared(ctx, lifecycle.ScopeAssignments(uri))
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return false, err
	}
	held, ok := assignments["scopeUris"].(jsondoc.Array)
	if !ok && assignments["scopeUris"] != nil || len(assignments.Strings("scopeUris")) != len(held) {
		return false, &jsondoc.TypeError{Path: "scopeUris", Want: "an array of strings", Got: assignments["scopeUris"]}
	}
	return slices.ContainsFunc(assignments.Strings("scopeUris"), func(scope string) bool {
		return slices.Contains(wanted, scope)
	}), nil
}

// scopeQuery passes the scopes on only so that fewer members need checking.
func scopeQuery(scopes tftypes.Value) url.Values {
	if uris := scopesIn(scopes); len(uris) > 0 {
		return url.Values{"scopeUris": {strings.Join(uris, " OR ")}}
	}
	return nil
}

func listInScopes(
	ctx context.Context, c *client.Client, k client.Kind, scopes tftypes.Value,
) ([]jsondoc.Object, error) {
	if query := scopeQuery(scopes); query != nil {
		docs, err := c.ListAll(ctx, k.Collection, query)
		if refusal, ok := errors.AsType[*client.APIError](err); !ok || refusal.Status != http.StatusBadRequest {
			return docs, err
		}
	}
	return c.ListAll(ctx, k.Collection, nil)
}

// ByStatus keeps the members of a given health.
func ByStatus() Filter {
	return ByEnum("status", "status", "Keeps those of this health.", "OK", "Warning", "Critical", "Disabled", "Unknown")
}
