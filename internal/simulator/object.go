package simulator

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// object is a JSON object. Its getters give the zero value for whatever is
// absent, null or of another type, so no document can cause a panic.
type object map[string]any

func asObject(value any) object {
	switch v := value.(type) {
	case object:
		return v
	case Document:
		return v
	}
	return nil
}

func asObjects(value any) []object {
	if objects, ok := value.([]object); ok {
		return objects
	}
	items, _ := value.([]any)
	objects := make([]object, 0, len(items))
	for _, item := range items {
		if o := asObject(item); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

func (o object) text(key string) string {
	text, _ := o[key].(string)
	return text
}

func (o object) flag(key string) bool {
	flag, _ := o[key].(bool)
	return flag
}

func (o object) number(key string) int {
	if number, ok := o[key].(float64); ok {
		return int(number)
	}
	number, _ := o[key].(int)
	return number
}

func (o object) texts(key string) []string {
	if texts, ok := o[key].([]string); ok {
		return texts
	}
	items, _ := o[key].([]any)
	texts := make([]string, 0, len(items))
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (o object) uri() string                 { return o.text("uri") }
func (o object) name() string                { return o.text("name") }
func (o object) child(key string) object     { return asObject(o[key]) }
func (o object) objects(key string) []object { return asObjects(o[key]) }
func (o object) has(key string) bool         { return o[key] != nil && o[key] != "" }

// ensure returns the child at key, which it adds if there is none.
func (o object) ensure(key string) object {
	if o.child(key) == nil {
		o[key] = Document{}
	}
	return o.child(key)
}

// set copies values into o.
func (o object) set(values object) object {
	for key, value := range values {
		o[key] = plain(value)
	}
	return o
}

// fill sets the keys that are absent, null or empty text.
func (o object) fill(defaults object) object {
	for key, value := range defaults {
		if !o.has(key) {
			o[key] = plain(value)
		}
	}
	return o
}

// pick returns the given keys of o, with null for those that it lacks.
func (o object) pick(keys ...string) object {
	picked := make(object, len(keys))
	for _, key := range keys {
		picked[key] = o[key]
	}
	return picked
}

func (o object) remove(keys ...string) {
	for _, key := range keys {
		delete(o, key)
	}
}

func (o object) clone() object { return make(object, len(o)).set(o) }

// plain is a deep copy of value that holds only the types of a Document.
func plain(value any) any {
	switch v := value.(type) {
	case nil, bool, string, float64:
		return v
	case int:
		return float64(v)
	case object:
		return Document(v.clone())
	case Document:
		return Document(object(v).clone())
	case []any:
		return plainList(v)
	case []object:
		return plainList(v)
	case []string:
		return plainList(v)
	}
	var decoded any
	if json.Unmarshal(encode(value), &decoded) != nil {
		return nil
	}
	return decoded
}

func plainList[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = plain(item)
	}
	return list
}

// encode gives null for a value that JSON cannot hold, which only an edit by a test can supply.
func encode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		return []byte("null")
	}
	return encoded
}

// scalar spells a value as a filter or a message does. Null is empty.
func scalar(value any) string {
	switch value.(type) {
	case nil:
		return ""
	case float64:
		return string(encode(value))
	}
	return fmt.Sprint(value)
}

// orNull turns empty text into null, which is how the appliance says "unset".
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// find returns the first item that has the value at key, or nil.
func find(items []object, key string, value any) object {
	want := scalar(value)
	if i := slices.IndexFunc(items, func(item object) bool { return scalar(item[key]) == want }); i >= 0 {
		return items[i]
	}
	return nil
}

// duplicate returns a value that two items have at key, ignoring case, or "".
func duplicate(items []object, key string) string {
	seen := map[string]bool{}
	for _, item := range items {
		value := strings.ToLower(scalar(item[key]))
		if value != "" && seen[value] {
			return scalar(item[key])
		}
		seen[value] = true
	}
	return ""
}

// mentions reports whether text is a value anywhere in a stored document.
func mentions(value any, text string) bool {
	if items, ok := value.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return mentions(item, text) })
	}
	for _, item := range asObject(value) {
		if mentions(item, text) {
			return true
		}
	}
	return value == text
}
