package jsondoc

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// View reads a document into a struct whose fields are tagged with their paths,
// such as `ov:"localStorage.controllers"`. What is null or absent is the zero
// value, and a value of another type is a [TypeError].
//
// A field is a string, bool, int64, [Object], struct, or a slice of or pointer to one.
func View[V any](doc Object) (V, error) {
	var view V
	err := fill(reflect.ValueOf(&view).Elem(), doc, nil)
	return view, err
}

// Views is [View] for each of several documents.
func Views[V any](docs []Object) ([]V, error) {
	views := make([]V, len(docs))
	for i, doc := range docs {
		var err error
		if views[i], err = View[V](doc); err != nil {
			return nil, err
		}
	}
	return views, nil
}

// location is where a value is. It is spelt out only for an error.
type location struct {
	parent *location
	path   Path
	index  int
}

func (l *location) String() string {
	switch {
	case l == nil:
		return ""
	case l.path == nil:
		return fmt.Sprintf("%s[%d]", l.parent.String(), l.index)
	}
	return l.path.Under(l.parent.String())
}

func fill(target reflect.Value, value Value, where *location) error {
	if value == nil {
		return nil
	}
	kind := target.Kind()
	if kind == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		return fill(target.Elem(), value, where)
	}
	switch value := value.(type) {
	case string:
		if kind == reflect.String {
			target.SetString(value)
			return nil
		}
	case bool:
		if kind == reflect.Bool {
			target.SetBool(value)
			return nil
		}
	case json.Number:
		if n, err := value.Int64(); err == nil && kind == reflect.Int64 {
			target.SetInt(n)
			return nil
		}
	case Array:
		if kind == reflect.Slice {
			return fillSlice(target, value, where)
		}
	case Object:
		if kind == reflect.Struct {
			return fillStruct(target, value, where)
		}
		if kind == reflect.Map {
			target.Set(reflect.ValueOf(value))
			return nil
		}
	}
	return &TypeError{Path: where.String(), Want: jsonTypes[kind], Got: value}
}

var jsonTypes = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Bool: "a boolean", reflect.Int64: "a whole number",
	reflect.Slice: "an array", reflect.Struct: "an object", reflect.Map: "an object",
}

func fillSlice(target reflect.Value, array Array, where *location) error {
	target.Set(reflect.MakeSlice(target.Type(), len(array), len(array)))
	for i, element := range array {
		at := &location{parent: where, index: i}
		if element == nil {
			return &TypeError{Path: at.String(), Want: jsonTypes[target.Type().Elem().Kind()]}
		}
		if err := fill(target.Index(i), element, at); err != nil {
			return err
		}
	}
	return nil
}

func fillStruct(target reflect.Value, object Object, where *location) error {
	for i, path := range fieldPaths(target.Type()) {
		value, err := path.Get(object, "")
		if err != nil {
			_, err = path.Get(object, where.String())
			return err
		}
		if err := fill(target.Field(i), value, &location{parent: where, path: path}); err != nil {
			return err
		}
	}
	return nil
}

var pathsByType sync.Map

// fieldPaths gives a field with no tag the empty path, which is the object itself.
func fieldPaths(view reflect.Type) []Path {
	known, _ := pathsByType.Load(view)
	if paths, ok := known.([]Path); ok {
		return paths
	}
	var paths []Path
	for field := range view.Fields() {
		paths = append(paths, append(Path{}, NewPath(field.Tag.Get("ov"))...))
	}
	pathsByType.Store(view, paths)
	return paths
}
