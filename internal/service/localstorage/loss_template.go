package localstorage

import (
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
)

// Conformed returns a profile with the local storage that an update from its
// template may leave it with. The appliance's own preview is only prose.
func Conformed(profile, template jsondoc.Object) jsondoc.Object {
	conformed, template := profile.Clone(), template.Clone()
	storage, wanted := conformed.Object("localStorage"), template.Object("localStorage")
	control := wanted.String("complianceControl")
	if control == "Unchecked" {
		return conformed
	}
	if storage == nil {
		storage = jsondoc.NewPath("localStorage").Make(conformed)
	}
	m := listConformer{keepsExtras: control == "CheckedMinimum"}
	m.conform(storage, wanted, "sasLogicalJBODs", func(a, b jsondoc.Object) bool { return a.Int("id") == b.Int("id") }, func(jbod, want jsondoc.Object) {
		was := jbod.Clone()
		copyGiven(jbod, want, "deviceSlot", "numPhysicalDrives", "driveTechnology", "driveMinSizeGB", "driveMaxSizeGB", "persistent")
		if len(jbodDifferences(was, jbod)) > 0 {
			delete(jbod, "sasLogicalJBODUri")
		}
	})
	m.conform(storage, wanted, "controllers", func(a, b jsondoc.Object) bool { return slotOf(a) == slotOf(b) }, func(controller, want jsondoc.Object) {
		copyGiven(controller, want, "mode")
		m.conform(controller, want, "logicalDrives", sameDrive, func(drive, want jsondoc.Object) {
			for _, value := range driveLayout {
				copyGiven(drive, want, value.key)
			}
		})
	})
	return conformed
}

type listConformer struct{ keepsExtras bool }

func (m listConformer) conform(parent, wanted jsondoc.Object, key string, same func(a, b jsondoc.Object) bool, conform func(element, want jsondoc.Object)) {
	var elements []jsondoc.Object
	offered := wanted.Objects(key)
	for _, element := range parent.Objects(key) {
		if i := slices.IndexFunc(offered, func(want jsondoc.Object) bool { return same(element, want) }); i >= 0 {
			conform(element, offered[i])
			offered = slices.Delete(offered, i, i+1)
		} else if !m.keepsExtras {
			continue
		}
		elements = append(elements, element)
	}
	parent.SetObjects(key, append(elements, offered...))
}

func sameDrive(a, b jsondoc.Object) bool {
	return a.Int("sasLogicalJBODId") == b.Int("sasLogicalJBODId") && (onJBOD(a) || a.String("name") == b.String("name"))
}

func copyGiven(to, from jsondoc.Object, keys ...string) {
	for _, key := range keys {
		if from[key] != nil {
			to[key] = from[key]
		}
	}
}
