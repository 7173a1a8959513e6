package localstorage

import (
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
)

func controllersOf(profile jsondoc.Object) []jsondoc.Object {
	return profile.Object("localStorage").Objects("controllers")
}

func jbodsOf(profile jsondoc.Object) []jsondoc.Object {
	return profile.Object("localStorage").Objects("sasLogicalJBODs")
}

// find returns the first object that passes the test, or nil.
func find(objects []jsondoc.Object, test func(jsondoc.Object) bool) jsondoc.Object {
	if i := slices.IndexFunc(objects, test); i >= 0 {
		return objects[i]
	}
	return nil
}

// Disarm turns initialize off in a profile that will be sent back. An appliance
// may leave it true after use, and would wipe the controller again.
func Disarm(profile jsondoc.Object) {
	for _, controller := range controllersOf(profile) {
		if controller.Bool("initialize") {
			controller["initialize"] = false
		}
	}
}

// Complete numbers the new JBODs of a profile or template, and makes one that is
// being attached persistent, unless it says otherwise.
func Complete(doc, base jsondoc.Object) {
	jbods := jbodsOf(doc)
	next := int64(1)
	for _, jbod := range jbods {
		for jbod.Int("id") == 0 && !slices.ContainsFunc(jbodsOf(base), jbod.Equal) {
			if find(jbods, func(other jsondoc.Object) bool { return other.Int("id") == next }) == nil {
				jbod["id"] = jsondoc.Int(next)
			}
			next++
		}
		if isAttaching(jbod, base) && jbod["persistent"] == nil {
			jbod["persistent"] = true
		}
	}
}

// isAttaching reports whether an entry brings in a JBOD that base does not have.
func isAttaching(jbod, base jsondoc.Object) bool {
	uri := jbod.String("sasLogicalJBODUri")
	return uri != "" && find(jbodsOf(base), func(other jsondoc.Object) bool { return other.String("sasLogicalJBODUri") == uri }) == nil
}
