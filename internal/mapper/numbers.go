package mapper

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
)

// IntSet returns a set of the numbers, without duplicates.
func IntSet(numbers []int64) types.Set {
	return types.SetValueMust(types.Int64Type, intValues(slices.Compact(slices.Sorted(slices.Values(numbers)))))
}

func intValues(numbers []int64) []attr.Value {
	values := make([]attr.Value, len(numbers))
	for i, n := range numbers {
		values[i] = types.Int64Value(n)
	}
	return values
}

// Ints returns the known numbers of a list or set.
func Ints(collection Collection) (numbers []int64) {
	for _, element := range collection.Elements() {
		if n, ok := element.(types.Int64); ok && Known(n) {
			numbers = append(numbers, n.ValueInt64())
		}
	}
	return numbers
}

// elementTexts spells the known strings or numbers of a list or set.
func elementTexts(collection Collection) (texts []string) {
	for _, element := range collection.Elements() {
		if Known(element) {
			texts = append(texts, text(element))
		}
	}
	return texts
}

func (f *field) holdsNumbers() bool {
	collection, ok := f.attrType.(attr.TypeWithElementType)
	return ok && collection.ElementType().Equal(types.Int64Type)
}

func (f *field) numbersFromJSON(value jsondoc.Value, where func() string) (_ attr.Value, err error) {
	array, ok := value.(jsondoc.Array)
	if !ok && value != nil {
		return nil, &jsondoc.TypeError{Path: where(), Want: "an array", Got: value}
	}
	numbers := make([]int64, len(array))
	for i, element := range array {
		number, _ := element.(json.Number)
		if numbers[i], err = number.Int64(); err != nil {
			return nil, &jsondoc.TypeError{Path: fmt.Sprintf("%s[%d]", where(), i), Want: "a whole number", Got: element}
		}
	}
	if f.unordered {
		return IntSet(numbers), nil
	}
	return types.ListValueMust(types.Int64Type, intValues(numbers)), nil
}

func (f *field) numbersToJSON(collection Collection) jsondoc.Array {
	numbers, array := Ints(collection), jsondoc.Array{}
	if f.unordered {
		slices.Sort(numbers)
	}
	for _, n := range numbers {
		array = append(array, jsondoc.Int(n))
	}
	return array
}
