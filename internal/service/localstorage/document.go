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
	return find(drivesOf(controller), func(drive jsondoc.Object) bool { return !onJBOD(drive) && drive.String("name") == name })
}

// isAttaching reports whether an entry brings in a JBOD that base does not have.
func isAttaching(jbod, base jsondoc.Object) bool {
	return uriOf(jbod) != "" && disks{profile: base}.jbodWithURI(uriOf(jbod)) == nil
}

// layoutValue is a JSON key and its argument.
type layoutValue struct{ key, argument string }

// What cannot change once it has been applied.
var (
	driveLayout = []layoutValue{
		{"raidLevel", "raid_level"}, {"numPhysicalDrives", "num_physical_drives"},
		{"numSpareDrives", "num_spare_drives"}, {"driveTechnology", "drive_technology"},
	}
	jbodLayout = []layoutValue{{"numPhysicalDrives", "num_physical_drive"}, {"driveTechnology", "drive_technology"}}
)

// differences names the arguments that differ. Null, "" and 0 are alike.
func differences(was, is jsondoc.Object, layout []layoutValue) (arguments []string) {
	for _, value := range layout {
		if was.String(value.key) != is.String(value.key) || was.Int(value.key) != is.Int(value.key) {
			arguments = append(arguments, value.argument)
		}
	}
	return arguments
}

// jbodDifferences leaves out a range of sizes that only widens, which the same
// drives still fit.
func jbodDifferences(was, is jsondoc.Object) []string {
	arguments := differences(was, is, jbodLayout)
	if is.Int("driveMinSizeGB") > was.Int("driveMinSizeGB") {
		arguments = append(arguments, "drive_min_size_gb")
	}
	if most := is.Int("driveMaxSizeGB"); most != 0 && (most < was.Int("driveMaxSizeGB") || was.Int("driveMaxSizeGB") == 0) {
		arguments = append(arguments, "drive_max_size_gb")
	}
	return arguments
}
