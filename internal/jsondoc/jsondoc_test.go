package jsondoc_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/jsondoc"
)

func parse(t *testing.T, text string) jsondoc.Object {
	t.Helper()
	object, err := jsondoc.ParseObject([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func expectJSON(t *testing.T, value jsondoc.Value, want string) {
	t.Helper()
	got, err := json.Marshal(value)
	if err != nil || string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestDocumentSurvivesARoundTrip(t *testing.T) {
	t.Parallel()
	const text = `{"big":9007199254740993,"empty":[],"fraction":1.50,"nested":[{"null":null}],"off":false,"zero":0}`
	expectJSON(t, parse(t, text), text)
}

func TestParseObjectRefusesAnythingElse(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "<html>", `{"a":`, `{} {}`, `{}]`, "null", "[]", `"text"`} {
		if object, err := jsondoc.ParseObject([]byte(text)); err == nil {
			t.Errorf("%q was read as %v", text, object)
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	t.Parallel()
	original := parse(t, `{"list":[{"a":1}]}`)
	copied := original.Clone()
	if !copied.Equal(original) {
		t.Error("a clone differs from its original")
	}
	copied.Objects("list")[0]["a"] = jsondoc.Int(2)
	if copied.Equal(original) {
		t.Error("a changed clone equals its original")
	}
	expectJSON(t, original, `{"list":[{"a":1}]}`)
}

func TestGettersAreLenient(t *testing.T) {
	t.Parallel()
	o := parse(t, `{"s":"x","b":true,"n":7,"f":1.5,"o":{"s":"y"},"mixed":["a",null,{},1]}`)
	expectJSON(t, jsondoc.Array{o.String("s"), o.Bool("b"), o.Int("n"), o.Object("o").String("s"), o.Strings("mixed"), o.Objects("mixed")},
		`["x",true,7,"y",["a"],[{}]]`)
	expectJSON(t, jsondoc.Array{o.String("n"), o.Bool("s"), o.Int("s"), o.Int("f"), o.Object("s").String("s"), o.Strings("o"), o.Objects("absent")},
		`["",false,0,0,"",null,null]`)
}

func TestEmptyListsAreNotNull(t *testing.T) {
	t.Parallel()
	o := jsondoc.Object{"strings": jsondoc.Strings(nil)}
	o.SetObjects("objects", nil)
	expectJSON(t, o, `{"objects":[],"strings":[]}`)
}

func TestFillKeepsWhatIsThere(t *testing.T) {
	doc := parse(t, `{"off": false, "null": null}`)
	doc.Fill(jsondoc.Object{"off": true, "null": "a", "absent": "b"})
	doc.Object("section").Fill(jsondoc.Object{"key": "c"})
	expectJSON(t, doc, `{"absent":"b","null":"a","off":false}`)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,2.50,{"b":null}],"c":"\u00e9"}`, `1e400`, `[]`, `{"a":1}x`, `{"a":`, ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := jsondoc.Parse(data)
		if valid := json.Valid(data); valid != (err == nil) {
			t.Fatalf("valid is %t, but the error is %v", valid, err)
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		again, err := jsondoc.Parse(encoded)
		if diff := cmp.Diff(value, again); err != nil || diff != "" {
			t.Errorf("a round trip gave %v, %s", err, diff)
		}
	})
}
