package mapper

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
)

// FromStateFile reads the attributes of an instance in a state file. A value that
// does not fit the schema is null, and an element that does not fit is left out.
func (m *Mapper[M]) FromStateFile(stored jsondoc.Object) tftypes.Value {
	return m.root.fromStateFile(stored)
}

func (o *object) fromStateFile(stored jsondoc.Object) tftypes.Value {
	members := make(map[string]tftypes.Value, len(o.rawType.AttributeTypes))
	for _, f := range o.blocks {
		elements := []tftypes.Value{}
		for _, element := range stored.Objects(f.name) {
			elements = append(elements, f.element.fromStateFile(element))
		}
		members[f.name] = tftypes.NewValue(f.rawType, elements)
	}
	return fittedObject(stored, o.rawType, members)
}

// fittedObject adds the members that are missing.
func fittedObject(stored jsondoc.Object, to tftypes.Object, members map[string]tftypes.Value) tftypes.Value {
	for name, memberType := range to.AttributeTypes {
		if _, done := members[name]; !done {
			members[name] = fitted(stored[name], memberType)
		}
	}
	return tftypes.NewValue(to, members)
}

func fitted(stored jsondoc.Value, to tftypes.Type) tftypes.Value {
	null := tftypes.NewValue(to, nil)
	switch stored := stored.(type) {
	case nil:
		return null
	case string:
		if to.Is(tftypes.String) {
			return tftypes.NewValue(to, stored)
		}
	case jsondoc.Object:
		if object, ok := to.(tftypes.Object); ok {
			return fittedObject(stored, object, map[string]tftypes.Value{})
		}
	}
	encoded, _ := json.Marshal(stored) // It came from JSON.
	value, err := tfprotov6.RawState{JSON: encoded}.Unmarshal(to)
	if err == nil {
		return value
	}
	array, isArray := stored.(jsondoc.Array)
	if list, ok := to.(tftypes.List); ok && isArray {
		return tftypes.NewValue(to, fittedElements(array, list.ElementType))
	}
	if set, ok := to.(tftypes.Set); ok && isArray {
		return tftypes.NewValue(to, fittedElements(array, set.ElementType))
	}
	return null
}

func fittedElements(stored jsondoc.Array, to tftypes.Type) []tftypes.Value {
	elements := []tftypes.Value{}
	for _, element := range stored {
		if value := fitted(element, to); !value.IsNull() {
			elements = append(elements, value)
		}
	}
	return elements
}
