package jsondoc_test

import (
	"errors"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

const document = `{"a":{"b":"secret","null":null},"flag":true,"holed":[null],"odd":[{"type":1}],` +
	`"settings":[{"args":{"v":1},"type":"One"},{"args":{"v":2},"type":"Two"},{"type":null}]}`

var (
	pathValues = map[string]string{
		"a.b":                         `"secret"`,
		"a.null.deeper":               "null",
		"absent[type=One].args":       "null",
		"settings[type=Two].args.v":   "2",
		"settings[type=Three].args.v": "null",
	}
	pathErrors = map[string]string{
		"a.b.c":                       "root.a.b is a string where an object was expected",
		"flag.x":                      "root.flag is a boolean where an object was expected",
		"settings.args":               "root.settings is an array where an object was expected",
		"a[type=One]":                 "root.a is an object where an array was expected",
		"holed[type=One]":             "root.holed[0] is null where an object was expected",
		"odd[type=One]":               "root.odd[0].type is a number where a string was expected",
		"settings[type=One].args.v.w": "root.settings[type=One].args.v is a number where an object was expected",
	}
)

func TestPathGet(t *testing.T) {
	t.Parallel()
	for path, want := range pathValues {
		value, err := jsondoc.NewPath(path).Get(parse(t, document), "")
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
		expectJSON(t, value, want)
	}
}

func TestPathGetNamesTheWrongType(t *testing.T) {
	t.Parallel()
	for path, want := range pathErrors {
		_, err := jsondoc.NewPath(path).Get(parse(t, document), "root")
		if wrong, ok := errors.AsType[*jsondoc.TypeError](err); !ok || wrong.Error() != "in the appliance's reply, "+want {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func TestPathSetMakesItsWayAndKeepsTheRest(t *testing.T) {
	t.Parallel()
	o := parse(t, `{"a":null,"settings":[{"kept":1,"type":"One"}]}`)
	for _, path := range []string{"a.b", "settings[type=One].args.v", "settings[type=Two].v"} {
		jsondoc.NewPath(path).Set(o, false)
	}
	expectJSON(t, o, `{"a":{"b":false},"settings":[{"args":{"v":false},"kept":1,"type":"One"},{"type":"Two","v":false}]}`)
}

func TestPathRemoveEntry(t *testing.T) {
	t.Parallel()
	o := parse(t, `{"mp":{"settings":[{"type":"One"},{"type":"Two"}]}}`)
	for _, path := range []string{"mp.settings[type=One].args", "mp.absent[type=One]", "absent.settings[type=Two]", "mp.settings"} {
		jsondoc.NewPath(path).RemoveEntry(o)
	}
	expectJSON(t, o, `{"mp":{"settings":[{"type":"Two"}]}}`)
}

func TestPathDescribesItself(t *testing.T) {
	t.Parallel()
	path := jsondoc.NewPath("mp.settings[type=One].args")
	expectJSON(t, jsondoc.Array{path.Keys(), path.Under("root"), path.Selects(), jsondoc.NewPath("a.b").Selects()},
		`[["mp","settings","args"],"root.mp.settings[type=One].args",true,false]`)
}

func FuzzPath(f *testing.F) {
	for _, seeds := range []map[string]string{pathValues, pathErrors} {
		for path := range seeds {
			f.Add(document, path)
		}
	}
	f.Fuzz(func(t *testing.T, text, prefix string) {
		o, err := jsondoc.ParseObject([]byte(text))
		// The last key must not be one that selects an entry.
		if err != nil || strings.Contains(prefix, "leaf") {
			return
		}
		path, before := jsondoc.NewPath(prefix+".leaf"), o.Clone()
		_, err = path.Get(o, "")
		if !o.Equal(before) {
			t.Fatal("Get changed the document")
		}
		path.RemoveEntry(before)
		path.Set(o, "new")
		if got, errAfter := path.Get(o, ""); err == nil && (errAfter != nil || got != "new") {
			t.Errorf("after Set, Get gives %v, %v", got, errAfter)
		}
	})
}
