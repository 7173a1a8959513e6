package mapper

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// TextAt returns the name and value of the top-level string attribute that is
// mapped to a JSON key. The name is "" if there is none.
func (m *Mapper[M]) TextAt(model *M, key string) (attribute string, value types.String) {
	for _, f := range m.root.leaves {
		if text, ok := itemOf(model).get(f).(types.String); ok && !f.local && f.absolute == key {
			return f.name, text
		}
	}
	return "", types.StringNull()
}

// KeepArguments gives a result the configured values of top-level arguments.
func (m *Mapper[M]) KeepArguments(result, config *M) {
	for _, f := range m.root.leaves {
		if value := itemOf(config).get(f); !value.IsNull() {
			itemOf(result).set(f, value)
		}
	}
}

// Spelt returns a copy of a model whose top-level strings are spelt as they would be sent.
func (m *Mapper[M]) Spelt(model *M) *M {
	spelt := m.root.copyItem(itemOf(model))
	for _, f := range m.root.leaves {
		if typed, ok := spelt.get(f).(types.String); ok && f.meaning != nil && Known(typed) {
			spelt.set(f, types.StringValue(f.meaning.Spell(typed.ValueString())))
		}
	}
	return modelOf[M](spelt)
}

// Value returns a top-level attribute, or nil if the schema lacks it.
func (m *Mapper[M]) Value(model *M, name string) attr.Value {
	for _, f := range m.root.leaves {
		if f.name == name {
			return itemOf(model).get(f)
		}
	}
	return nil
}

// Texts returns the string, or the strings, in a top-level attribute.
func (m *Mapper[M]) Texts(model *M, name string) []string {
	switch value := m.Value(model, name).(type) {
	case types.String:
		return []string{value.ValueString()}
	case Collection:
		return Strings(value)
	}
	return nil
}
