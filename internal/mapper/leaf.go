package mapper

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
)

var unknownBlock attr.Value = types.StringUnknown()

// Collection is a list or a set.
type Collection interface {
	Elements() []attr.Value
}

// Strings returns the known strings of a list or set.
func Strings(collection Collection) []string {
	var texts []string
	for _, element := range collection.Elements() {
		if text, ok := element.(types.String); ok && Known(text) {
			texts = append(texts, text.ValueString())
		}
	}
	return texts
}

// StringSet returns a set of the strings, without duplicates.
func StringSet(texts []string) types.Set {
	return types.SetValueMust(types.StringType, stringValues(slices.Compact(slices.Sorted(slices.Values(texts)))))
}

// StringList returns a list of the strings.
func StringList(texts []string) types.List {
	return types.ListValueMust(types.StringType, stringValues(texts))
}

// StringOrNull returns null in place of "".
func StringOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

func stringValues(texts []string) []attr.Value {
	values := make([]attr.Value, len(texts))
	for i, text := range texts {
		values[i] = types.StringValue(text)
	}
	return values
}

// Known reports whether a value is neither null nor unknown, and holds no
// unknown element.
func Known(value attr.Value) bool { return !value.IsNull() && !isUnknown(value) }

func isUnknown(value attr.Value) bool {
	collection, ok := value.(Collection)
	return value.IsUnknown() || ok && slices.ContainsFunc(collection.Elements(), attr.Value.IsUnknown)
}

func equal(a, b attr.Value) bool {
	return a.IsNull() && b.IsNull() || !a.IsNull() && !b.IsNull() && a.Equal(b)
}

// text spells a known scalar.
func text(value attr.Value) string {
	if s, ok := value.(types.String); ok {
		return s.ValueString()
	}
	return value.String()
}

// isZero reports whether a known value is "", 0, false or [].
func (f *field) isZero(value attr.Value) bool {
	if !Known(value) {
		return false
	}
	switch value := value.(type) {
	case types.String:
		return value.ValueString() == "" || f.nonzero && strings.TrimSpace(value.ValueString()) == "0"
	case types.Int64:
		return value.ValueInt64() == 0
	case types.Bool:
		return !value.ValueBool()
	case Collection:
		return len(value.Elements()) == 0
	}
	return false
}

// isSet reports whether a value is known and not zero.
func (f *field) isSet(value attr.Value) bool { return Known(value) && !f.isZero(value) }

// condition holds while a sibling has a value or, with none given, is set.
type condition struct {
	sibling *field
	value   string
}

// suppressed reports whether a sibling rules the field out.
func (f *field) suppressed(it item) bool {
	return slices.ContainsFunc(f.unless, func(c condition) bool {
		value := it.get(c.sibling)
		if c.value == "" {
			return c.sibling.isSet(value)
		}
		return Known(value) && c.sibling.sameText(text(value), c.value)
	})
}

// same reports whether reply satisfies typed. Both must be known.
func (f *field) same(typed, reply attr.Value) bool {
	if !Known(typed) || !Known(reply) {
		return false
	}
	switch typed := typed.(type) {
	case types.String:
		return f.sameText(typed.ValueString(), text(reply))
	case Collection:
		if reply, ok := reply.(Collection); ok && !f.local {
			return f.sameTexts(elementTexts(typed), elementTexts(reply))
		}
	}
	return typed.Equal(reply)
}

func (f *field) sameText(typed, reply string) bool {
	return typed == reply || f.meaning != nil && f.meaning.Same(typed, reply)
}

func (f *field) sameTexts(typed, reply []string) bool {
	if !f.unordered {
		return slices.EqualFunc(typed, reply, f.sameText)
	}
	for _, t := range typed {
		if !slices.ContainsFunc(reply, func(r string) bool { return f.sameText(t, r) }) {
			return false
		}
	}
	return !slices.ContainsFunc(reply, func(r string) bool {
		return !slices.ContainsFunc(typed, func(t string) bool { return f.sameText(t, r) })
	})
}

// satisfied is same, and also takes a missing value for a zero one.
func (f *field) satisfied(typed, reply attr.Value) bool {
	return f.same(typed, reply) || reply.IsNull() && f.isZero(typed)
}

// fromJSON converts a reply's value. A missing list is an empty one.
func (f *field) fromJSON(value jsondoc.Value, where func() string) (attr.Value, error) {
	if _, ok := f.null.(Collection); ok && (value != nil || !f.consumed) {
		if f.holdsNumbers() {
			return f.numbersFromJSON(value, where)
		}
		return f.stringsFromJSON(value, where)
	}
	if value == nil {
		return f.null, nil
	}
	converted, want := f.scalarFromJSON(value)
	if converted == nil {
		return nil, &jsondoc.TypeError{Path: where(), Want: want, Got: value}
	}
	return converted, nil
}

func (f *field) scalarFromJSON(value jsondoc.Value) (converted attr.Value, want string) {
	_, asText := f.null.(types.String)
	switch {
	case f.jsonNumber || f.attrType.Equal(types.Int64Type):
		number, _ := value.(json.Number)
		n, err := number.Int64()
		if err != nil {
			return nil, "a whole number"
		}
		converted = types.Int64Value(n)
	case f.jsonBool || f.attrType.Equal(types.BoolType):
		flag, ok := value.(bool)
		if !ok {
			return nil, "a boolean"
		}
		converted = types.BoolValue(flag)
	default:
		s, ok := value.(string)
		if !ok {
			return nil, "a string"
		}
		converted = types.StringValue(s)
	}
	if asText {
		converted = types.StringValue(text(converted))
	}
	return converted, ""
}

func (f *field) stringsFromJSON(value jsondoc.Value, where func() string) (attr.Value, error) {
	array, ok := value.(jsondoc.Array)
	if !ok && value != nil {
		return nil, &jsondoc.TypeError{Path: where(), Want: "an array", Got: value}
	}
	texts := make([]string, len(array))
	for i, element := range array {
		if texts[i], ok = element.(string); !ok {
			return nil, &jsondoc.TypeError{Path: fmt.Sprintf("%s[%d]", where(), i), Want: "a string", Got: element}
		}
	}
	if f.unordered {
		return StringSet(texts), nil
	}
	return StringList(texts), nil
}

// toJSON converts a known value.
func (f *field) toJSON(value attr.Value) jsondoc.Value {
	switch value := value.(type) {
	case types.Bool:
		return value.ValueBool()
	case Collection:
		if f.holdsNumbers() {
			return f.numbersToJSON(value)
		}
		texts := Strings(value)
		for i := range texts {
			texts[i] = f.spell(texts[i])
		}
		return jsondoc.Strings(texts)
	}
	if f.isZero(value) && (f.nonzero || f.meaning != nil) {
		return nil
	}
	spelt := f.spell(text(value))
	if n, err := strconv.ParseInt(spelt, 10, 64); err == nil && (f.jsonNumber || f.attrType.Equal(types.Int64Type)) {
		return jsondoc.Int(n)
	}
	if f.jsonBool && (spelt == "true" || spelt == "false") {
		return spelt == "true"
	}
	return spelt
}

func (f *field) spell(typed string) string {
	if f.meaning == nil {
		return typed
	}
	return f.meaning.Spell(typed)
}
