package impact

import (
	"cmp"
	"slices"

	"terraform-provider-oneview/internal/oneview"
)

// Conformed returns what an update from its template may make of a profile's
// firmware, connections, disks and volumes. The appliance's own preview is only prose.
// It changes no controller's mode and no layout of drives: HPE's help says that those are manual steps.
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
			controller.Drives = conform(controller.Drives, wanted.Drives, template.StorageControl, sameDrive, keepDrive)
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

func conformJBOD(jbod, wanted oneview.JBOD) oneview.JBOD {
	if wanted.Settings["persistent"] != nil {
		jbod.Persistent = wanted.Persistent
	}
	return jbod
}

func sameDrive(a, b oneview.LogicalDrive) bool {
	if a.OnJBOD() || b.OnJBOD() {
		return a.JBODID == b.JBODID
	}
	return a.Name == b.Name
}

func keepDrive(drive, _ oneview.LogicalDrive) oneview.LogicalDrive { return drive }
