package profile

import (
	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lookup"
)

const (
	connectionPath = "connection_settings.connections."
	drivePath      = "local_storage.controller.logical_drives."
)

// legacyResults are what both legacy data sources have that their resources
// lack, or have with another type.
func legacyResults() (attrs.Map, attrs.Blocks) {
	return attrs.Map{
		connectionPath + "boot.boot_vlan_id":     attrs.ReadOnlyInt("VLAN to boot on."),
		drivePath + "num_spare_drives":           attrs.ReadOnlyInt("Number of spare drives."),
		drivePath + "sas_logical_jbod_id":        attrs.ReadOnlyInt("The `id` of the JBOD whose drives it is built on."),
		"local_storage.initialize":               attrs.ReadOnlyBool("Null, except at the oldest API versions: see each controller."),
		"local_storage.manage_local_storage":     attrs.ReadOnlyBool("Null, except at the oldest API versions."),
		"volume_attachments.volume.is_permanent": attrs.ReadOnlyBool("Whether the volume outlives the attachment."),
	}, attrs.Blocks{connectionPath + "boot.targets": bootTargetBlock()}
}

func profileDataSource() lookup.Differences {
	attributes, blocks := legacyResults()
	const templatesOnly = "Null, since only a template has it."
	return lookup.Differences{
		Description: "Looks up a server profile, with all of its sections.",
		Drop: []string{
			"force_flags", "hw_filter", "power_state", "power_off", "operation_type",
			"auto_assign", "force_delete", "follow_template", "template_revision", "pending_template_updates",
			"min_cores", "min_memory_gb", "enclosure", "bay", "stop_group", "ready_address", "unfinished_stops",
		},
		Attributes: attrs.Join(attributes, attrs.Map{
			"enclosure_bay":                          attrs.ReadOnlyInt("Number of a blade's bay."),
			"in_progress":                            attrs.ReadOnlyBool("Whether a task is at work on the profile."),
			"connection_settings.compliance_control": attrs.ReadOnlyString(templatesOnly),
			"connection_settings.manage_connections": attrs.ReadOnlyBool(templatesOnly),
			"san_storage.compliance_control":         attrs.ReadOnlyString(templatesOnly),
		}),
		Blocks:    blocks,
		Arguments: []string{"public_connection"},
		Ignored: []string{
			"affinity", "enclosure_bay", "enclosure_group", "hardware_name", "hide_unused_flex_nics", "mac_type",
			"serial_number_type", "server_hardware_type", "template", "type", "wwn_type",
		},
	}
}

func templateDataSource() lookup.Differences {
	attributes, blocks := legacyResults()
	return lookup.Differences{
		Description: "Looks up a server profile template, with all of its sections.",
		Drop:        []string{"revision", "force_flags"},
		Attributes: attrs.Join(attributes, attrs.Map{
			"connection_settings.reapply_state": attrs.ReadOnlyString("Null, since only a profile has it."),
			connectionPath + "managed":          attrs.ReadOnlyBool("Whether OneView configures the connection."),
		}),
		Blocks: blocks,
		Ignored: []string{
			"affinity", "category", "created", "description", "enclosure_group", "iscsi_initiator_name_type",
			"refresh_state", "server_hardware_type_uri", "server_profile_description",
		},
	}
}
