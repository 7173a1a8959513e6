package core

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Object is a JSON object. Its getters give the zero value for whatever is
// absent, null or of another type, so no document can cause a panic.
type Object map[string]any

func AsObject(value any) Object {
	switch v := value.(type) {
	case Object:
		return v
	case Document:
		return v
	}
	return nil
}

func AsObjects(value any) []Object {
	if objects, ok := value.([]Object); ok {
		return objects
	}
	items, _ := value.([]any)
	objects := make([]Object, 0, len(items))
	for _, item := range items {
		o := AsObject(item)
		if o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

func (o Object) Text(key string) string {
	text, _ := o[key].(string)
	return text
}

func (o Object) Flag(key string) bool {
	flag, _ := o[key].(bool)
	return flag
}

func (o Object) Number(key string) int {
	if number, ok := o[key].(float64); ok {
		return int(number)
	}
	number, _ := o[key].(int)
	return number
}

func (o Object) Texts(key string) []string {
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

func (o Object) URI() string { return o.Text("uri") }

func (o Object) Name() string { return o.Text("name") }

func (o Object) Child(key string) Object { return AsObject(o[key]) }

func (o Object) Objects(key string) []Object { return AsObjects(o[key]) }

func (o Object) Has(key string) bool { return o[key] != nil && o[key] != "" }

// Ensure returns the child at key, which it adds if there is none.
func (o Object) Ensure(key string) Object {
	if o.Child(key) == nil {
		o[key] = Document{}
	}
	return o.Child(key)
}

// Set copies values into o.
func (o Object) Set(values Object) Object {
	for key, value := range values {
		o[key] = Plain(value)
	}
	return o
}

// Fill sets the keys that are absent, null or empty text.
func (o Object) Fill(defaults Object) Object {
	for key, value := range defaults {
		if !o.Has(key) {
			o[key] = Plain(value)
		}
	}
	return o
}

// Pick returns the given keys of o, with null for those that it lacks.
func (o Object) Pick(keys ...string) Object {
	picked := make(Object, len(keys))
	for _, key := range keys {
		picked[key] = o[key]
	}
	return picked
}

func (o Object) Remove(keys ...string) {
	for _, key := range keys {
		delete(o, key)
	}
}

func (o Object) Clone() Object { return make(Object, len(o)).Set(o) }

// Plain is a deep copy of value that holds only the types of a Document.
func Plain(value any) any {
	switch v := value.(type) {
	case nil, bool, string, float64:
		return v
	case int:
		return float64(v)
	case Object:
		return Document(v.Clone())
	case Document:
		return Document(Object(v).Clone())
	case []any:
		return plainList(v)
	case []Object:
		return plainList(v)
	case []string:
		return plainList(v)
	}
	var decoded any
	if json.Unmarshal(Encode(value), &decoded) != nil {
		return nil
	}
	return decoded
}

func plainList[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = Plain(item)
	}
	return list
}

// Encode gives null for a value that JSON cannot hold, which only an edit by a test can supply.
func Encode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		return []byte("null")
	}
	return encoded
}

// Scalar spells a value as a filter or a message does. Null is empty.
func Scalar(value any) string {
	switch value.(type) {
	case nil:
		return ""
	case float64:
		return string(Encode(value))
	}
	return fmt.Sprint(value)
}

// OrNull turns empty text into null, which is how the appliance says "unset".
func OrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Find returns the first item that has the value at key, or nil.
func Find(items []Object, key string, value any) Object {
	want := Scalar(value)
	i := slices.IndexFunc(items, func(item Object) bool { return Scalar(item[key]) == want })
	if i >= 0 {
		return items[i]
	}
	return nil
}

// Duplicate returns a value that two items have at key, ignoring case, or "".
func Duplicate(items []Object, key string) string {
	seen := map[string]bool{}
	for _, item := range items {
		value := strings.ToLower(Scalar(item[key]))
		if value != "" && seen[value] {
			return Scalar(item[key])
		}
		seen[value] = true
	}
	return ""
}

// Mentions reports whether text is a value anywhere in a stored document.
func Mentions(value any, text string) bool {
	if items, ok := value.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return Mentions(item, text) })
	}
	for _, item := range AsObject(value) {
		if Mentions(item, text) {
			return true
		}
	}
	return value == text
}

func Except(items, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(unwanted, item) })
}

func Without(items []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == unwanted })
}

func Union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
