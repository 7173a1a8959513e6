package localstorage

import (
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// RenamePatch is the appliance's rename of a logical drive. A new name in a PUT
// would stand for another drive.
func RenamePatch(slot, from, to string) jsondoc.Object {
	pointer := strings.NewReplacer("~", "~0", "/", "~1")
	return client.Replace("/localStorage/controllers/"+pointer.Replace(attrs.Capitalised(slot))+"/logicalDrives/"+pointer.Replace(from)+"/name", to)
}

// HasDrive reports whether a profile has a logical drive of that name in the slot.
func HasDrive(profile jsondoc.Object, slot, name string) bool {
	drives := controllerIn(profile, attrs.Capitalised(slot)).Objects("logicalDrives")
	return find(drives, func(drive jsondoc.Object) bool { return drive.String("name") == name }) != nil
}

func controllerIn(profile jsondoc.Object, slot string) jsondoc.Object {
	return find(controllersOf(profile), func(controller jsondoc.Object) bool { return controller.String("deviceSlot") == slot })
}
