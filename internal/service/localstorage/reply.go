package localstorage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// replyNode reads a part of a reply whose shape the mapper cannot follow. What
// is missing is null. All nodes of a reply share its first error.
type replyNode struct {
	doc   jsondoc.Object
	where string
	first *error
}

func newReplyNode(doc jsondoc.Object, where string) replyNode {
	return replyNode{doc, where, new(error)}
}

func (n replyNode) err() error { return *n.first }

func (n replyNode) note(err error) { *n.first = cmp.Or(*n.first, err) }

func (n replyNode) place(path string) string { return jsondoc.NewPath(path).Under(n.where) }

func (n replyNode) value(path string) jsondoc.Value {
	value, err := jsondoc.NewPath(path).Get(n.doc, n.where)
	n.note(err)
	return value
}

func (n replyNode) text(path string) string {
	text, err := jsondoc.NewPath(path).Text(n.doc, n.where)
	n.note(err)
	return text
}

func (n replyNode) attribute(path string) types.String { return mapper.StringOrNull(n.text(path)) }

// scalar spells a value that releases give as a string or as a number.
func (n replyNode) scalar(path string) string {
	if number, ok := n.value(path).(json.Number); ok {
		return number.String()
	}
	return strings.TrimSpace(n.text(path))
}

// number reads a quantity that may be in a string, and counts whole units of it.
func (n replyNode) number(path string, unit float64) types.Int64 {
	text := n.scalar(path)
	if text == "" {
		return types.Int64Null()
	}
	quantity, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(quantity) || math.Abs(quantity/unit) >= math.MaxInt64 {
		n.note(&jsondoc.TypeError{Path: n.place(path), Want: "a number", Got: n.value(path)})
		return types.Int64Null()
	}
	return types.Int64Value(int64(quantity / unit))
}

// child returns the object at the path. Its doc is nil if there is none.
func (n replyNode) child(path string) replyNode {
	value := n.value(path)
	doc, ok := value.(jsondoc.Object)
	if !ok && value != nil {
		n.note(&jsondoc.TypeError{Path: n.place(path), Want: "an object", Got: value})
	}
	return replyNode{doc, n.place(path), n.first}
}

func (n replyNode) children(path string) []replyNode {
	docs, err := jsondoc.ObjectsIn(n.value(path), n.place(path))
	n.note(err)
	nodes := make([]replyNode, len(docs))
	for i, doc := range docs {
		nodes[i] = replyNode{doc, fmt.Sprintf("%s[%d]", n.place(path), i), n.first}
	}
	return nodes
}

// reportedList is a list of objects that the appliance reports.
func reportedList(description string, attributes attrs.Map) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		MarkdownDescription: description, Computed: true,
		NestedObject: schema.NestedAttributeObject{Attributes: attributes},
	}
}

// reportedValue turns structs with tfsdk tags into the value of such a list.
func reportedValue[T any](ctx context.Context, attribute schema.ListNestedAttribute, items []T) (types.List, error) {
	list, diags := types.ListValueFrom(ctx, attribute.NestedObject.Type(), append([]T{}, items...))
	if diags.HasError() {
		return list, errors.New(diags.Errors()[0].Detail())
	}
	return list, nil
}
