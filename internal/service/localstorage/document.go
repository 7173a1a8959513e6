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

func drivesOf(controller jsondoc.Object) []jsondoc.Object { return controller.Objects("logicalDrives") }
func slotOf(controllerOrJBOD jsondoc.Object) string       { return controllerOrJBOD.String("deviceSlot") }
func uriOf(jbod jsondoc.Object) string                    { return jbod.String("sasLogicalJBODUri") }
func onJBOD(drive jsondoc.Object) bool                    { return drive.Int("sasLogicalJBODId") != 0 }

// find returns the first object that passes the test, or nil.
func find(objects []jsondoc.Object, test func(jsondoc.Object) bool) jsondoc.Object {
	if i := slices.IndexFunc(objects, test); i >= 0 {
		return objects[i]
	}
	return nil
}

func controllerIn(profile jsondoc.Object, slot string) jsondoc.Object {
	return find(controllersOf(profile), func(controller jsondoc.Object) bool { return slotOf(controller) == slot })
}

func jbodWithID(profile jsondoc.Object, id int64) jsondoc.Object {
	return find(jbodsOf(profile), func(jbod jsondoc.Object) bool { return id != 0 && jbod.Int("id") == id })
}

func driveNamed(controller jsondoc.Object, name string) jsondoc.Object {
	return find(drivesOf(controller), func(drive jsondoc.Object) bool {
		return !onJBOD(drive) && drive.String("name") == name
	})
}

func jbodWithURI(profile jsondoc.Object, uri string) jsondoc.Object {
	return find(jbodsOf(profile), func(jbod jsondoc.Object) bool { return uri != "" && uriOf(jbod) == uri })
}

func sameDrive(a, b jsondoc.Object) bool {
	if onJBOD(a) || onJBOD(b) {
		return a.Int("sasLogicalJBODId") == b.Int("sasLogicalJBODId")
	}
	return a.String("name") == b.String("name")
}
