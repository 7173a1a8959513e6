package acctest

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-oneview/internal/jsondoc"
)

// Unknown is how [plain] shows a value that is not known.
const Unknown = "(unknown)"

// specs has the result of specOf for each schema.
var specs sync.Map

// decodeHCL evaluates the body of a block as Terraform would. The variable
// "unknown" stands for a value that is not known until the apply.
func decodeHCL(body string, schema *tfprotov6.Schema) (*tfprotov6.DynamicValue, error) {
	file, diags := hclsyntax.ParseConfig([]byte(body+"\n"), "test.tf", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	once, _ := specs.LoadOrStore(schema, sync.OnceValues(func() (hcldec.ObjectSpec, error) {
		return specOf(schema.Block)
	}))
	spec, err := once.(func() (hcldec.ObjectSpec, error))() //nolint:errcheck,forcetypeassert // It was stored just above.
	if err != nil {
		return nil, err
	}
	value, diags := hcldec.Decode(file.Body, spec,
		&hcl.EvalContext{Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})
	if diags.HasErrors() {
		return nil, diags
	}
	packed, err := msgpack.Marshal(value, hcldec.ImpliedType(spec))
	return &tfprotov6.DynamicValue{MsgPack: packed}, err
}

func specOf(block *tfprotov6.SchemaBlock) (hcldec.ObjectSpec, error) {
	spec := hcldec.ObjectSpec{}
	for _, attribute := range block.Attributes {
		var ctyType cty.Type
		encoded, err := json.Marshal(attribute.ValueType())
		if err == nil {
			err = json.Unmarshal(encoded, &ctyType)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", attribute.Name, err)
		}
		spec[attribute.Name] = &hcldec.AttrSpec{Name: attribute.Name, Type: ctyType, Required: attribute.Required}
	}
	for _, nested := range block.BlockTypes {
		inner, err := specOf(nested.Block)
		if err != nil {
			return nil, err
		}
		switch nested.Nesting {
		case tfprotov6.SchemaNestedBlockNestingModeList:
			spec[nested.TypeName] = &hcldec.BlockListSpec{TypeName: nested.TypeName, Nested: inner}
		case tfprotov6.SchemaNestedBlockNestingModeSet:
			spec[nested.TypeName] = &hcldec.BlockSetSpec{TypeName: nested.TypeName, Nested: inner}
		default:
			spec[nested.TypeName] = &hcldec.BlockSpec{TypeName: nested.TypeName, Nested: inner}
		}
	}
	return spec, nil
}

// plain turns a Terraform value into JSON values, for [At].
func plain(value tftypes.Value) jsondoc.Value {
	var (
		text     string
		flag     bool
		number   big.Float
		elements []tftypes.Value
		members  map[string]tftypes.Value
	)
	switch {
	case !value.IsKnown():
		return Unknown
	case value.IsNull():
		return nil
	case value.Type().Is(tftypes.String) && value.As(&text) == nil:
		return text
	case value.Type().Is(tftypes.Bool) && value.As(&flag) == nil:
		return flag
	case value.Type().Is(tftypes.Number) && value.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case hasElements(value) && value.As(&elements) == nil:
		array := jsondoc.Array{}
		for _, element := range elements {
			array = append(array, plain(element))
		}
		return array
	case hasMembers(value) && value.As(&members) == nil:
		object := jsondoc.Object{}
		for name, member := range members {
			object[name] = plain(member)
		}
		return object
	}
	return value.String()
}

// hasElements and hasMembers come before As, whose error spells out the whole type.
func hasElements(value tftypes.Value) bool {
	return value.Type().Is(tftypes.List{}) || value.Type().Is(tftypes.Set{}) || value.Type().Is(tftypes.Tuple{})
}

func hasMembers(value tftypes.Value) bool {
	return value.Type().Is(tftypes.Object{}) || value.Type().Is(tftypes.Map{})
}

// conforms reports whether a result keeps every value that its plan knew.
func conforms(planned, result tftypes.Value) bool {
	var plannedElements, resultElements []tftypes.Value
	var plannedMembers, resultMembers map[string]tftypes.Value
	switch {
	case !planned.IsKnown():
		return result.IsFullyKnown()
	case planned.IsNull() || result.IsNull() || !result.IsKnown():
		return planned.IsNull() == result.IsNull() && result.IsKnown()
	case hasElements(planned) && planned.As(&plannedElements) == nil && result.As(&resultElements) == nil:
		return elementsConform(plannedElements, resultElements, planned.Type().Is(tftypes.Set{}))
	case hasMembers(planned) && planned.As(&plannedMembers) == nil && result.As(&resultMembers) == nil:
		for name, member := range plannedMembers {
			if !conforms(member, resultMembers[name]) {
				return false
			}
		}
		return true
	}
	return planned.Equal(result)
}

func elementsConform(planned, result []tftypes.Value, unordered bool) bool {
	if len(planned) != len(result) {
		return false
	}
	for i, element := range planned {
		candidates := result[i : i+1]
		if unordered {
			candidates = result
		}
		if !slices.ContainsFunc(candidates, func(candidate tftypes.Value) bool { return conforms(element, candidate) }) {
			return false
		}
	}
	return true
}
