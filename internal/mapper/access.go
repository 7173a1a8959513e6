package mapper

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// TextAt returns the name and value of the top-level string attribute that is
// mapped to a JSON key. The name is "" if there is none.
func (m *Mapper[M]) TextAt(model M, key string) (attribute string, value types.String) {
	for _, f := range m.root.leaves {
		if text, ok := itemOf(model).get(f).(types.String); ok && !f.local && f.absolute == key {
			return f.name, text
		}
	}
	return "", types.StringNull()
}

// KeepArguments gives a result the configured values of top-level arguments.
func (m *Mapper[M]) KeepArguments(result, config M) {
	for _, f := range m.root.leaves {
		if value := itemOf(config).get(f); !value.IsNull() {
			itemOf(result).set(f, value)
		}
	}
}

// Spelt returns a copy of a model whose top-level strings are spelt as they would be sent.
func (m *Mapper[M]) Spelt(model M) M {
	spelt := m.root.copyItem(itemOf(model))
	for _, f := range m.root.leaves {
		if typed, ok := spelt.get(f).(types.String); ok && f.meaning != nil && Known(typed) {
			spelt.set(f, types.StringValue(f.meaning.Spell(typed.ValueString())))
		}
	}
	return modelOf[M](spelt)
}

// Copy returns a model that shares nothing with the original, or nil for nil.
func (m *Mapper[M]) Copy(model M) M { return modelOf[M](m.root.deepCopy(itemOf(model))) }

func (o *object) field(name string) *field {
	if i := slices.IndexFunc(o.fields, func(f *field) bool { return f.name == name }); i >= 0 {
		return o.fields[i]
	}
	return nil
}

// visit goes to an attribute, by its dotted path, in each element on the way.
// It does nothing if the schema lacks it.
func (o *object) visit(it item, path string, visit func(*field, item)) {
	name, rest, nested := strings.Cut(path, ".")
	switch f := o.field(name); {
	case f == nil || !it.exists():
	case !nested:
		visit(f, it)
	default:
		for _, element := range it.items(f) {
			f.element.visit(element, rest, visit)
		}
	}
}

// Value returns a top-level attribute, or nil if the schema lacks it.
func (m *Mapper[M]) Value(model M, name string) attr.Value {
	if f := m.root.field(name); f != nil && f.element == nil {
		return itemOf(model).get(f)
	}
	return nil
}

// Set sets a top-level attribute.
func (m *Mapper[M]) Set(model M, name string, value attr.Value) {
	m.root.visit(itemOf(model), name, func(f *field, it item) { it.set(f, value) })
}

// Restore gives a top-level attribute or block the value that it has in another model, which may be nil.
func (m *Mapper[M]) Restore(model, from M, name string) {
	m.root.visit(itemOf(model), name, func(f *field, it item) {
		if f.element == nil {
			it.set(f, itemOf(from).get(f))
		} else {
			it.setItems(f, itemOf(from).items(f))
		}
	})
}

// RemoveElement takes one element out of a top-level block.
func (m *Mapper[M]) RemoveElement(model M, name string, index int) {
	m.root.visit(itemOf(model), name, func(f *field, it item) {
		it.setItems(f, slices.Delete(it.items(f), index, index+1))
	})
}

// Texts returns the known strings in an attribute, by its dotted path.
func (m *Mapper[M]) Texts(model M, path string) (texts []string) {
	m.root.visit(itemOf(model), path, func(f *field, it item) {
		if f.element == nil {
			texts = append(texts, textsIn(it.get(f))...)
		}
	})
	return texts
}

func textsIn(value attr.Value) []string {
	if collection, ok := value.(Collection); ok {
		return Strings(collection)
	}
	if Known(value) {
		return []string{text(value)}
	}
	return nil
}

// Rewrite replaces each known string in an attribute, by its dotted path.
func (m *Mapper[M]) Rewrite(model M, path string, rewrite func(string) (string, error)) error {
	var none M
	return m.Respell(model, none, path, func(text string, _ []string) (string, error) { return rewrite(text) })
}

// Respell is Rewrite for a model that has been read. It also passes what the same
// element has there in the model that it was read for.
func (m *Mapper[M]) Respell(live, known M, path string, spell func(text string, typed []string) (string, error)) error {
	return m.root.respell(itemOf(live), itemOf(known), path, spell)
}

func (o *object) respell(it, known item, path string, spell func(string, []string) (string, error)) (err error) {
	name, rest, nested := strings.Cut(path, ".")
	f := o.field(name)
	if f == nil || !it.exists() {
		return nil
	}
	if nested {
		elements, others := it.items(f), known.items(f)
		partners := f.pair(others, elements, fromState).partner
		for i := 0; i < len(elements) && err == nil; i++ {
			err = f.element.respell(elements[i], at(others, slices.Index(partners, i)), rest, spell)
		}
		return err
	}
	if !Known(it.get(f)) {
		return nil
	}
	texts, typed := textsIn(it.get(f)), textsIn(known.get(f))
	for i := range texts {
		if texts[i], err = spell(texts[i], typed); err != nil {
			return err
		}
	}
	switch it.get(f).(type) {
	case types.String:
		it.set(f, types.StringValue(texts[0]))
	case types.Set:
		it.set(f, StringSet(texts))
	case types.List:
		it.set(f, StringList(texts))
	}
	return nil
}
