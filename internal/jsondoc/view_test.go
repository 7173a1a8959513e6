package jsondoc_test

import (
	"reflect"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

type driveView struct {
	Name  string `ov:"name"`
	Count int64  `ov:"count"`
}

type profileView struct {
	Managed *bool       `ov:"storage.managed"`
	Drives  []driveView `ov:"storage.drives"`
}

func TestView(t *testing.T) {
	for text, want := range map[string]profileView{
		`{}`:                {},
		`{"storage": null}`: {},
		`{"storage": {"managed": false, "drives": [{"name": "boot", "count": 2}, {}]}}`: {new(false), []driveView{{"boot", 2}, {}}},
	} {
		doc, _ := jsondoc.ParseObject([]byte(text))
		if got, err := jsondoc.View[profileView](doc); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s reads as %+v, %v", text, got, err)
		}
	}
}

func TestViewNamesAValueOfAnotherType(t *testing.T) {
	for text, want := range map[string]string{
		`{"storage": 1}`:                                "storage is a number where an object",
		`{"storage": {"drives": {}}}`:                   "storage.drives is an object where an array",
		`{"storage": {"drives": [null]}}`:               "storage.drives[0] is null where an object",
		`{"storage": {"drives": [{}, {"count": 1.5}]}}`: "storage.drives[1].count is a number where a whole number",
		`{"storage": {"managed": "true"}}`:              "storage.managed is a string where a boolean",
	} {
		doc, _ := jsondoc.ParseObject([]byte(text))
		if _, err := jsondoc.View[profileView](doc); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}
