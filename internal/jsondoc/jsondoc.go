// Package jsondoc holds an appliance's JSON document as it was received, so
// that fields this provider does not know survive a read, an edit and a write.
//
// The getters of [Object] are lenient: a missing value or one of another type
// reads as the zero value. [Path.Get] is strict, and reports a [TypeError].
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
)

// Value is nil, a bool, a string, a [json.Number], an [Array] or an [Object].
type Value = any

// Array is a JSON array.
type Array = []Value

// Object is a JSON object.
type Object map[string]Value

// Parse reads one JSON value. Numbers keep their digits.
func Parse(data []byte) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value Value
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the JSON value")
	}
	return adopt(value), nil
}

// adopt turns the decoder's maps into Objects in place, since a page can be large.
func adopt(value Value) Value {
	switch value := value.(type) {
	case map[string]Value:
		for key, field := range value {
			value[key] = adopt(field)
		}
		return Object(value)
	case Array:
		for i, element := range value {
			value[i] = adopt(element)
		}
	}
	return value
}

// ParseObject reads a JSON object.
func ParseObject(data []byte) (Object, error) {
	value, err := Parse(data)
	if err != nil {
		return nil, err
	}
	object, ok := value.(Object)
	if !ok {
		return nil, &TypeError{Path: "the body", Want: "an object", Got: value}
	}
	return object, nil
}

// Int is the JSON form of n.
func Int(n int64) json.Number { return json.Number(strconv.FormatInt(n, 10)) }

// Strings is the JSON form of a list of strings. It is never null.
func Strings(texts []string) Array {
	array := make(Array, len(texts))
	for i, text := range texts {
		array[i] = text
	}
	return array
}

// Clone returns a deep copy.
func (o Object) Clone() Object {
	copied := make(Object, len(o))
	for key, value := range o {
		copied[key] = clone(value)
	}
	return copied
}

func clone(value Value) Value {
	switch value := value.(type) {
	case map[string]Value:
		return Object(value).Clone()
	case Object:
		return value.Clone()
	case Array:
		copied := make(Array, len(value))
		for i, element := range value {
			copied[i] = clone(element)
		}
		return copied
	}
	return value
}

// Equal reports whether both hold the same JSON.
func (o Object) Equal(other Object) bool { return reflect.DeepEqual(o, other) }

// String returns the string at key.
func (o Object) String(key string) string {
	text, _ := o[key].(string)
	return text
}

// Bool returns the boolean at key.
func (o Object) Bool(key string) bool {
	flag, _ := o[key].(bool)
	return flag
}

// Int returns the whole number at key.
func (o Object) Int(key string) int64 {
	number, _ := o[key].(json.Number)
	n, _ := number.Int64()
	return n
}

// Object returns the object at key, or nil, which reads as an empty object.
func (o Object) Object(key string) Object {
	object, _ := o[key].(Object)
	return object
}

// Objects returns the objects in the array at key. They are not copies.
func (o Object) Objects(key string) []Object { return elementsOf[Object](o[key]) }

// Strings returns the strings in the array at key.
func (o Object) Strings(key string) []string { return elementsOf[string](o[key]) }

// SetObjects stores an array of objects at key. It is never null.
func (o Object) SetObjects(key string, objects []Object) {
	array := make(Array, len(objects))
	for i, object := range objects {
		array[i] = object
	}
	o[key] = array
}

// Fill gives the object, unless it is nil, those of the values that it lacks.
func (o Object) Fill(values Object) {
	for key, value := range values {
		if o != nil && o[key] == nil {
			o[key] = value
		}
	}
}

func elementsOf[T Value](value Value) []T {
	array, _ := value.(Array)
	var elements []T
	for _, element := range array {
		if typed, ok := element.(T); ok {
			elements = append(elements, typed)
		}
	}
	return elements
}

// Rebase returns a copy of current with the changes that lead from base to edited.
// An array counts as one value.
func Rebase(base, edited, current Object) Object {
	rebased := current.Clone()
	for key := range base {
		if _, kept := edited[key]; !kept {
			delete(rebased, key)
		}
	}
	for key, value := range edited {
		switch {
		case reflect.DeepEqual(value, base[key]):
		case edited.Object(key) != nil && base.Object(key) != nil && current.Object(key) != nil:
			rebased[key] = Rebase(base.Object(key), edited.Object(key), current.Object(key))
		default:
			rebased[key] = clone(value)
		}
	}
	return rebased
}

// TypeError says that a reply holds the wrong kind of value at a JSON path.
// It never prints the value, which may be a secret.
type TypeError struct {
	Path string
	Want string
	Got  Value
}

func (e *TypeError) Error() string {
	return fmt.Sprintf("in the appliance's reply, %s is %s where %s was expected", e.Path, describe(e.Got), e.Want)
}

func describe(value Value) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case string:
		return "a string"
	case json.Number:
		return "a number"
	case Array:
		return "an array"
	}
	return "an object"
}
