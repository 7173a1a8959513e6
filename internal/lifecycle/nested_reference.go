package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// These serve the hooks of an argument that takes a name or URI and cannot be a
// [Reference], because it is in a block or a list.

// NameAsTyped returns what was typed, if that stands for the object at uri, and else its name.
func NameAsTyped(ctx context.Context, c *client.Client, uri, typed string) (types.String, error) {
	if _, ok := attrs.CleanURI(uri); !ok {
		return mapper.StringOrNull(uri), nil
	}
	if typedURI, _ := attrs.CleanURI(typed); typedURI == uri {
		return types.StringValue(typed), nil
	}
	doc, err := c.GetShared(ctx, uri)
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return types.String{}, fmt.Errorf("reading what it refers to: %w", err)
	}
	name, err := jsondoc.NewPath("name").Text(doc, uri)
	if name != "" && strings.EqualFold(name, strings.TrimSpace(typed)) {
		return types.StringValue(typed), nil
	}
	return types.StringValue(cmp.Or(name, uri)), err
}

// FindAmong returns the object that a name or URI stands for, from the first of the kinds that has one.
// Its error blames the top-level argument or block.
func FindAmong(ctx context.Context, c *client.Client, argument, typed string, kinds ...client.Kind) (doc jsondoc.Object, err error) {
	var misses []string
	for _, kind := range kinds {
		if doc, err = c.FindShared(ctx, kind, typed); err == nil {
			return doc, nil
		}
		if miss, ok := errors.AsType[*client.LookupError](err); !ok || miss.Ambiguous {
			return nil, &ArgumentError{argument, client.Aside(err)}
		}
		misses = append(misses, sentence(err.Error()))
	}
	return nil, &ArgumentError{argument, errors.New(strings.Join(misses, "\n\n"))}
}
