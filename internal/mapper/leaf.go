package mapper

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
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
	return knownElements(collection, types.String.ValueString)
}

// Ints returns the known numbers of a list or set.
func Ints(collection Collection) []int64 { return knownElements(collection, types.Int64.ValueInt64) }

func knownElements[E attr.Value, T any](collection Collection, read func(E) T) (plain []T) {
	for _, element := range collection.Elements() {
		if typed, ok := element.(E); ok && Known(element) {
			plain = append(plain, read(typed))
		}
	}
	return plain
}

// StringSet returns a set of the strings, without duplicates.
func StringSet(texts []string) types.Set {
	return types.SetValueMust(types.StringType, convertEach(distinct(texts), types.StringValue))
}

// IntSet returns a set of the numbers, without duplicates.
func IntSet(numbers []int64) types.Set {
	return types.SetValueMust(types.Int64Type, convertEach(distinct(numbers), types.Int64Value))
}

func distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// StringList returns a list of the strings.
func StringList(texts []string) types.List {
	return types.ListValueMust(types.StringType, convertEach(texts, types.StringValue))
}

// StringOrNull returns null in place of "".
func StringOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

func convertEach[T any, V attr.Value](plain []T, convert func(T) V) []attr.Value {
	values := make([]attr.Value, len(plain))
	for i, element := range plain {
		values[i] = convert(element)
	}
	return values
}

// Known reports whether a value is neither null nor unknown, and holds no
// unknown element.
func Known(value attr.Value) bool { return !value.IsNull() && !isUnknown(value) }

func isUnknown(value attr.Value) bool {
	if entries, isMap := value.(types.Map); isMap {
		return value.IsUnknown() || slices.ContainsFunc(slices.Collect(maps.Values(entries.Elements())), attr.Value.IsUnknown)
	}
	collection, ok := value.(Collection)
	return value.IsUnknown() || (ok && slices.ContainsFunc(collection.Elements(), attr.Value.IsUnknown))
}

func equal(a, b attr.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	return a.Equal(b)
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
		return value.ValueString() == "" || (f.nonzero && strings.TrimSpace(value.ValueString()) == "0")
	case types.Int64:
		return value.ValueInt64() == 0
	case types.Number:
		return value.ValueBigFloat().Sign() == 0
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

func (c condition) holds(it item) bool {
	value := it.get(c.sibling)
	if c.value == "" {
		return c.sibling.isSet(value)
	}
	return Known(value) && c.sibling.sameText(text(value), c.value)
}

// suppressed reports whether a sibling rules the field out.
func (f *field) suppressed(it item) bool {
	return slices.ContainsFunc(f.unless, func(c condition) bool { return c.holds(it) })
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
			return f.sameTexts(knownElements(typed, text), knownElements(reply, text))
		}
	}
	return typed.Equal(reply)
}

func (f *field) sameText(typed, reply string) bool {
	return typed == reply || (f.meaning != nil && f.meaning.Same(typed, reply))
}

func (f *field) sameTexts(typed, reply []string) bool {
	if !f.unordered {
		return slices.EqualFunc(typed, reply, f.sameText)
	}
	missing := func(t string) bool {
		return !slices.ContainsFunc(reply, func(r string) bool { return f.sameText(t, r) })
	}
	extra := func(r string) bool {
		return !slices.ContainsFunc(typed, func(t string) bool { return f.sameText(t, r) })
	}
	return !slices.ContainsFunc(typed, missing) && !slices.ContainsFunc(reply, extra)
}

// satisfied is same, and also takes a missing value for a zero one.
func (f *field) satisfied(typed, reply attr.Value) bool {
	return f.same(typed, reply) || (reply.IsNull() && f.isZero(typed))
}

// fromJSON converts a reply's value. A missing list is an empty one.
func (f *field) fromJSON(value jsondoc.Value, where func() string) (attr.Value, error) {
	_, isCollection := f.null.(Collection)
	switch {
	case value == nil && (f.consumed || !isCollection):
		return f.null, nil
	case isCollection:
		return f.collectionFromJSON(value, where)
	}
	scalar, want, ok := f.scalarFromJSON(value)
	if !ok {
		return nil, &jsondoc.TypeError{Path: where(), Want: want, Got: value}
	}
	if _, asText := f.null.(types.String); asText {
		return types.StringValue(text(scalar)), nil
	}
	return scalar, nil
}

func (f *field) scalarFromJSON(value jsondoc.Value) (scalar attr.Value, want string, ok bool) {
	number, _ := value.(json.Number)
	switch {
	case f.attrType.Equal(types.NumberType):
		// At Terraform's precision, so that 0.1 equals the configuration's.
		n, _, err := big.ParseFloat(number.String(), 10, 512, big.ToNearestEven)
		return types.NumberValue(n), "a number", err == nil && !n.IsInf()
	case f.jsonNumber:
		n, err := number.Int64()
		return types.Int64Value(n), "a whole number", err == nil
	case f.jsonBool:
		flag, ok := value.(bool)
		return types.BoolValue(flag), "a boolean", ok
	}
	s, ok := value.(string)
	return types.StringValue(s), "a string", ok
}

func (f *field) collectionFromJSON(value jsondoc.Value, where func() string) (attr.Value, error) {
	array, ok := value.(jsondoc.Array)
	if !ok && value != nil {
		return nil, &jsondoc.TypeError{Path: where(), Want: "an array", Got: value}
	}
	elements := make(elementList, len(array))
	for i, element := range array {
		scalar, want, ok := f.scalarFromJSON(element)
		if !ok {
			return nil, &jsondoc.TypeError{Path: fmt.Sprintf("%s[%d]", where(), i), Want: want, Got: element}
		}
		elements[i] = scalar
	}
	switch {
	case f.jsonNumber && f.unordered:
		return IntSet(Ints(elements)), nil
	case f.jsonNumber:
		return types.ListValueMust(types.Int64Type, elements), nil
	case f.unordered:
		return StringSet(Strings(elements)), nil
	}
	return types.ListValueMust(types.StringType, elements), nil
}

type elementList []attr.Value

func (l elementList) Elements() []attr.Value { return l }

// toJSON converts a known value.
func (f *field) toJSON(value attr.Value) jsondoc.Value {
	switch value := value.(type) {
	case types.Bool:
		return value.ValueBool()
	case types.Number:
		return json.Number(value.ValueBigFloat().Text('f', -1))
	case Collection:
		array := jsondoc.Array{}
		for _, typed := range Strings(value) {
			array = append(array, f.spell(typed))
		}
		numbers := Ints(value)
		if f.unordered {
			slices.Sort(numbers)
		}
		for _, n := range numbers {
			array = append(array, jsondoc.Int(n))
		}
		return array
	}
	if f.isZero(value) && (f.nonzero || f.meaning != nil) {
		return nil
	}
	spelt := f.spell(text(value))
	if n, err := strconv.ParseInt(spelt, 10, 64); err == nil && f.jsonNumber {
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
