package impact

import (
	"cmp"
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

// Conformed returns what an update from its template may make of a profile's
// firmware, connections, disks and volumes. The appliance's own preview is only prose.
func Conformed(profile, template oneview.Profile) oneview.Profile {
	if !template.Firmware.Control.Unchecked() && template.Firmware.Managed {
		profile.Firmware = template.Firmware
	}
	if template.ManagesConnections {
		profile.Connections = conform(profile.Connections, template.Connections, template.ConnectionControl,
			func(a, b oneview.Connection) bool { return a.ID == b.ID }, conformConnection)
	}
	profile.Attachments = conform(profile.Attachments, template.Attachments, template.SANControl,
		func(a, b oneview.Attachment) bool { return a.ID == b.ID }, conformAttachment)
	profile.JBODs = conform(profile.JBODs, template.JBODs, template.StorageControl,
		func(a, b oneview.JBOD) bool { return a.ID == b.ID }, conformJBOD)
	profile.Controllers = conform(profile.Controllers, template.Controllers, template.StorageControl,
		func(a, b oneview.Controller) bool { return a.Slot == b.Slot },
		func(controller, wanted oneview.Controller) oneview.Controller {
			controller.Mode = cmp.Or(wanted.Mode, controller.Mode)
			controller.Drives = conform(controller.Drives, wanted.Drives, template.StorageControl, sameDrive, conformDrive)
			return controller
		})
	return profile
}

func conform[T any](has, wanted []T, control oneview.Control, same func(a, b T) bool, merge func(has, wanted T) T) []T {
	if control.Unchecked() {
		return has
	}
	var conformed []T
	wanted = slices.Clone(wanted)
	for _, element := range has {
		i := slices.IndexFunc(wanted, func(other T) bool { return same(element, other) })
		switch {
		case i >= 0:
			conformed = append(conformed, merge(element, wanted[i]))
			wanted = slices.Delete(wanted, i, i+1)
		case control.KeepsExtras():
			conformed = append(conformed, element)
		}
	}
	return append(conformed, wanted...)
}

func conformConnection(connection, wanted oneview.Connection) oneview.Connection {
	connection.NetworkURI = wanted.NetworkURI
	return connection
}

func conformAttachment(attachment, wanted oneview.Attachment) oneview.Attachment {
	attachment.VolumeURI = cmp.Or(wanted.VolumeURI, attachment.VolumeURI)
	return attachment
}

func conformJBOD(was, wanted oneview.JBOD) oneview.JBOD {
	jbod := was
	jbod.Slot = cmp.Or(wanted.Slot, was.Slot)
	jbod.Drives = cmp.Or(wanted.Drives, was.Drives)
	jbod.Technology = cmp.Or(wanted.Technology, was.Technology)
	jbod.MinSizeGB = cmp.Or(wanted.MinSizeGB, was.MinSizeGB)
	jbod.MaxSizeGB = cmp.Or(wanted.MaxSizeGB, was.MaxSizeGB)
	if gives(wanted.Settings, "persistent") {
		jbod.Persistent = wanted.Persistent
	}
	if len(was.Differences(jbod)) > 0 {
		jbod.URI = ""
	}
	return jbod
}

func gives(settings jsondoc.Object, key string) bool { return settings[key] != nil }

func sameDrive(a, b oneview.LogicalDrive) bool {
	if a.OnJBOD() || b.OnJBOD() {
		return a.JBODID == b.JBODID
	}
	return a.Name == b.Name
}

func conformDrive(drive, wanted oneview.LogicalDrive) oneview.LogicalDrive {
	drive.RAIDLevel = cmp.Or(wanted.RAIDLevel, drive.RAIDLevel)
	drive.Drives = cmp.Or(wanted.Drives, drive.Drives)
	drive.Technology = cmp.Or(wanted.Technology, drive.Technology)
	if gives(wanted.Settings, "numSpareDrives") {
		drive.Spares = wanted.Spares
	}
	return drive
}
