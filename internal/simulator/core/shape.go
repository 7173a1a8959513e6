package core

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/rest"
)

var StampFields = Texts("type uri category eTag created modified")

type JSONType string

const (
	JSONText    JSONType = "a string"
	JSONFlag    JSONType = "a boolean"
	JSONInteger JSONType = "an integer"
	JSONNumber  JSONType = "a number"
	JSONObject  JSONType = "an object"
	JSONList    JSONType = "an array"
	jsonAny     JSONType = ""
)

// Shape is what the appliance accepts at one place in a request body.
type Shape struct {
	Is      JSONType
	Fields  Fields   // of an object; nil accepts any
	item    *Shape   // of a list
	values  []string // the known values of an enum
	targets []string // the collections that a URI may point into
	Since   int      // the first API version that has it
	// Short is the field of an object that a string in its place stands for.
	Short string
}

type Fields map[string]Shape

func Named(names string, each Shape) Fields {
	group := Fields{}
	for name := range strings.FieldsSeq(names) {
		group[name] = each
	}
	return group
}

func Texts(names string) Fields { return Named(names, Shape{Is: JSONText}) }

func Flags(names string) Fields { return Named(names, Shape{Is: JSONFlag}) }

func Integers(names string) Fields { return Named(names, Shape{Is: JSONInteger}) }

func Numbers(names string) Fields { return Named(names, Shape{Is: JSONNumber}) }

func Enum(name, values string) Fields {
	return Fields{name: {Is: JSONText, values: strings.Fields(values)}}
}

func Link(name string, targets ...string) Fields {
	return Fields{name: {Is: JSONText, targets: targets}}
}

func Links(names string, targets ...string) Fields {
	return Named(names, ListOf(Shape{Is: JSONText, targets: targets}))
}

func TextLists(names string) Fields { return Named(names, ListOf(Shape{Is: JSONText})) }

func Section(name string, groups ...Fields) Fields { return Fields{name: Record(groups...)} }

func Sections(name string, groups ...Fields) Fields { return Fields{name: ListOf(Record(groups...))} }

func ListOf(item Shape) Shape { return Shape{Is: JSONList, item: &item} }

func Record(groups ...Fields) Shape { return Shape{Is: JSONObject, Fields: Join(groups...)} }

func Join(groups ...Fields) Fields {
	all := Fields{}
	for _, group := range groups {
		maps.Copy(all, group)
	}
	return all
}

func Since(version int, groups ...Fields) Fields {
	all := Join(groups...)
	for name, field := range all {
		field.Since = version
		all[name] = field
	}
	return all
}

// AnyCollection as the target of a link accepts every resource.
const AnyCollection = "*"

// ResourceFields are those that every stored resource has.
var ResourceFields = Texts("type uri category eTag created modified name description state status")

var ScopeFields = Join(Texts("scopesUri"), Links("initialScopeUris", rest.ScopesPath))

// BodyCheck holds a request body against a shape.
type BodyCheck struct {
	Store   *Store
	Version int
}

// Check refuses what does not fit. Known holds what the appliance itself has
// at this place: its fields are accepted back even if the shape lacks them.
func (c BodyCheck) Check(path string, value any, want Shape, known []any) error {
	if value == nil || want.Is == jsonAny || c.isLoadedValue(value, known) {
		return nil
	}
	if _, isNumber := value.(float64); isNumber && want.Is == JSONNumber {
		return nil
	}
	if TypeOf(value) != want.Is {
		return wrongType(path, want)
	}
	switch v := value.(type) {
	case string:
		return c.checkText(path, v, want)
	case []any:
		return c.checkList(path, v, *want.item, known)
	}
	return c.checkFields(path, AsObject(value), want.Fields, known)
}

// isLoadedValue reports a plain value that a loaded appliance itself has at this
// place, such as the URI of something that was not loaded.
func (c BodyCheck) isLoadedValue(value any, known []any) bool {
	switch value.(type) {
	case string, bool, float64:
		return c.hasLoadedDocuments() && slices.Contains(known, value)
	}
	return false
}

func (c BodyCheck) hasLoadedDocuments() bool { return len(c.Store.Loaded) > 0 }

func (c BodyCheck) checkFields(path string, value Object, want Fields, known []any) error {
	if want == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(value)) {
		field, listed := want[name]
		stored := valuesAt(known, name)
		inner := strings.TrimPrefix(path+"."+name, ".")
		notLoaded := !c.hasLoadedDocuments() || len(stored) == 0
		tooNew := field.Since > c.Version && notLoaded
		unknown := !listed && len(stored) == 0
		if tooNew || unknown {
			return Invalid("UNRECOGNIZED_JSON_FIELD", "The JSON sent in the request contains a field that is not recognized.").
				Detail("Unrecognized field %q at %s.", name, inner).
				Advise("Remove the field, or use an API version that has it.")
		}
		if err := c.Check(inner, value[name], field, stored); err != nil {
			return err
		}
	}
	return nil
}

func (c BodyCheck) checkList(path string, items []any, want Shape, known []any) error {
	var stored []any
	for _, list := range known {
		storedItems, _ := list.([]any)
		stored = append(stored, storedItems...)
	}
	for i, item := range items {
		inner := path + "[" + strconv.Itoa(i) + "]"
		if item == nil {
			return wrongType(inner, want)
		}
		if err := c.Check(inner, item, want, stored); err != nil {
			return err
		}
	}
	return nil
}

// checkText lets an unknown enum value through, since releases add values.
func (c BodyCheck) checkText(path, text string, want Shape) error {
	for _, value := range want.values {
		if value != text && strings.EqualFold(value, text) {
			return Invalid("INVALID_ENUM_VALUE", "The value %q of %s is not valid.", text, path).
				Detail("Valid values are %s.", strings.Join(want.values, ", "))
		}
	}
	if text == "" || want.targets == nil {
		return nil
	}
	pointsInto := func(target string) bool { return target == AnyCollection || target == CollectionOf(text) }
	if c.Store.Docs[text] == nil || !slices.ContainsFunc(want.targets, pointsInto) {
		return Invalid("INVALID_RESOURCE_URI", "The URI %q in %s names no resource of the right kind.", text, path)
	}
	return nil
}

func valuesAt(objects []any, name string) []any {
	var values []any
	for _, o := range objects {
		if value, ok := AsObject(o)[name]; ok {
			values = append(values, value)
		}
	}
	return values
}

func TypeOf(value any) JSONType {
	switch v := value.(type) {
	case string:
		return JSONText
	case bool:
		return JSONFlag
	case float64:
		if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			return JSONInteger
		}
	case []any:
		return JSONList
	case Document, Object:
		return JSONObject
	}
	return jsonAny
}

func wrongType(path string, want Shape) error {
	if path == "" {
		path = "the body"
	}
	return Invalid("INVALID_JSON_DATA_TYPE", "The JSON sent in the request has a value of the wrong type.").
		Detail("The value of %s must be %s.", path, want.Is)
}

// newest is the first API version that has every field.
func (sh Shape) newest() int {
	version := sh.Since
	if sh.item != nil {
		version = max(version, sh.item.newest())
	}
	for _, field := range sh.Fields {
		version = max(version, field.newest())
	}
	return version
}

// hideNewer removes from value the fields that an API version lacks.
func (sh Shape) hideNewer(value any, version int) {
	if sh.item != nil {
		for _, item := range AsObjects(value) {
			sh.item.hideNewer(item, version)
		}
	}
	o := AsObject(value)
	for name, field := range sh.Fields {
		if field.Since > version {
			delete(o, name)
		} else {
			field.hideNewer(o[name], version)
		}
	}
}

func (sh Shape) FindUnknown(path string, value any, version int, note func(path string)) {
	if sh.item != nil {
		for _, item := range AsObjects(value) {
			sh.item.FindUnknown(path+"[]", item, version, note)
		}
	}
	if sh.Fields == nil {
		return
	}
	for name, inner := range AsObject(value) {
		field, listed := sh.Fields[name]
		if listed && field.Since <= version {
			field.FindUnknown(path+"."+name, inner, version, note)
		} else {
			note(path + "." + name)
		}
	}
}
