package simulator

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

type jsonType string

const (
	jsonText    jsonType = "a string"
	jsonFlag    jsonType = "a boolean"
	jsonInteger jsonType = "an integer"
	jsonObject  jsonType = "an object"
	jsonList    jsonType = "an array"
	jsonAny     jsonType = ""
)

// shape is what the appliance accepts at one place in a request body.
type shape struct {
	is      jsonType
	fields  fields   // of an object; nil accepts any
	item    *shape   // of a list
	values  []string // the known values of an enum
	targets []string // the collections that a URI may point into
	since   int      // the first API version that has it
}

type fields map[string]shape

func named(names string, each shape) fields {
	group := fields{}
	for name := range strings.FieldsSeq(names) {
		group[name] = each
	}
	return group
}

func texts(names string) fields    { return named(names, shape{is: jsonText}) }
func flags(names string) fields    { return named(names, shape{is: jsonFlag}) }
func integers(names string) fields { return named(names, shape{is: jsonInteger}) }

func enum(name, values string) fields {
	return fields{name: {is: jsonText, values: strings.Fields(values)}}
}

func link(name string, targets ...string) fields {
	return fields{name: {is: jsonText, targets: targets}}
}

func links(names string, targets ...string) fields {
	return named(names, listOf(shape{is: jsonText, targets: targets}))
}

func textLists(names string) fields { return named(names, listOf(shape{is: jsonText})) }

func section(name string, groups ...fields) fields  { return fields{name: record(groups...)} }
func sections(name string, groups ...fields) fields { return fields{name: listOf(record(groups...))} }

func listOf(item shape) shape { return shape{is: jsonList, item: &item} }

func record(groups ...fields) shape { return shape{is: jsonObject, fields: join(groups...)} }

func join(groups ...fields) fields {
	all := fields{}
	for _, group := range groups {
		maps.Copy(all, group)
	}
	return all
}

func since(version int, groups ...fields) fields {
	all := join(groups...)
	for name, field := range all {
		field.since = version
		all[name] = field
	}
	return all
}

// anyCollection as the target of a link accepts every resource.
const anyCollection = "*"

// resourceFields are those that every stored resource has.
var resourceFields = texts("type uri category eTag created modified name description state status")

var scopeFields = join(texts("scopesUri"), links("initialScopeUris", ScopesPath))

// bodyCheck holds a request body against a shape.
type bodyCheck struct {
	store   *store
	version int
}

// check refuses what does not fit. Known holds what the appliance itself has
// at this place: its fields are accepted back even if the shape lacks them.
func (c bodyCheck) check(path string, value any, want shape, known []any) error {
	if value == nil || want.is == jsonAny || c.vouchedFor(value, known) {
		return nil
	}
	if typeOf(value) != want.is {
		return wrongType(path, want)
	}
	switch v := value.(type) {
	case string:
		return c.checkText(path, v, want)
	case []any:
		return c.checkList(path, v, *want.item, known)
	}
	return c.checkFields(path, asObject(value), want.fields, known)
}

// vouchedFor reports a plain value that a loaded appliance itself has at this
// place, such as the URI of something that was not loaded.
func (c bodyCheck) vouchedFor(value any, known []any) bool {
	switch value.(type) {
	case string, bool, float64:
		return c.mirrorsAppliance() && slices.Contains(known, value)
	}
	return false
}

func (c bodyCheck) mirrorsAppliance() bool { return len(c.store.loaded) > 0 }

func (c bodyCheck) checkFields(path string, value object, want fields, known []any) error {
	if want == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(value)) {
		field, listed := want[name]
		stored := valuesAt(known, name)
		inner := strings.TrimPrefix(path+"."+name, ".")
		tooNew := field.since > c.version && (!c.mirrorsAppliance() || len(stored) == 0)
		if tooNew || (!listed && len(stored) == 0) {
			return invalid("UNRECOGNIZED_JSON_FIELD", "The JSON sent in the request contains a field that is not recognized.").
				detail("Unrecognized field %q at %s.", name, inner).
				advise("Remove the field, or use an API version that has it.")
		}
		if err := c.check(inner, value[name], field, stored); err != nil {
			return err
		}
	}
	return nil
}

func (c bodyCheck) checkList(path string, items []any, want shape, known []any) error {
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
		if err := c.check(inner, item, want, stored); err != nil {
			return err
		}
	}
	return nil
}

// checkText lets an unknown enum value through, since releases add values.
func (c bodyCheck) checkText(path, text string, want shape) error {
	for _, value := range want.values {
		if value != text && strings.EqualFold(value, text) {
			return invalid("INVALID_ENUM_VALUE", "The value %q of %s is not valid.", text, path).
				detail("Valid values are %s.", strings.Join(want.values, ", "))
		}
	}
	if text == "" || want.targets == nil {
		return nil
	}
	pointsInto := func(target string) bool { return target == anyCollection || target == collectionOf(text) }
	if c.store.docs[text] == nil || !slices.ContainsFunc(want.targets, pointsInto) {
		return invalid("INVALID_RESOURCE_URI", "The URI %q in %s names no resource of the right kind.", text, path)
	}
	return nil
}

func valuesAt(objects []any, name string) []any {
	var values []any
	for _, o := range objects {
		if value, ok := asObject(o)[name]; ok {
			values = append(values, value)
		}
	}
	return values
}

func typeOf(value any) jsonType {
	switch v := value.(type) {
	case string:
		return jsonText
	case bool:
		return jsonFlag
	case float64:
		if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			return jsonInteger
		}
	case []any:
		return jsonList
	case Document, object:
		return jsonObject
	}
	return jsonAny
}

func wrongType(path string, want shape) error {
	if path == "" {
		path = "the body"
	}
	return invalid("INVALID_JSON_DATA_TYPE", "The JSON sent in the request has a value of the wrong type.").
		detail("The value of %s must be %s.", path, want.is)
}

// newest is the first API version that has every field.
func (sh shape) newest() int {
	version := sh.since
	if sh.item != nil {
		version = max(version, sh.item.newest())
	}
	for _, field := range sh.fields {
		version = max(version, field.newest())
	}
	return version
}

// hideNewer removes from value the fields that an API version lacks.
func (sh shape) hideNewer(value any, version int) {
	if sh.item != nil {
		for _, item := range asObjects(value) {
			sh.item.hideNewer(item, version)
		}
	}
	o := asObject(value)
	for name, field := range sh.fields {
		if field.since > version {
			delete(o, name)
		} else {
			field.hideNewer(o[name], version)
		}
	}
}
