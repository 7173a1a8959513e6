package profile

import (
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/enclosure"
	"terraform-provider-oneview/internal/service/hardware"
)

func profileList() lifecycle.Plural {
	return lifecycle.Plural{
		Name: "server_profiles", Description: "Lists server profiles.",
		Filters: append(sharedFilters(),
			lifecycle.ByReference("template", "serverProfileTemplateUri", templates),
			lifecycle.ByEnum("template_compliance", "templateCompliance", "Keeps those that stand so with their template.", "Compliant", "NonCompliant", "Unknown"),
			lifecycle.ByPresence("has_hardware", "serverHardwareUri", "Keeps those that are on a server or, if `false`, those that are unassigned."),
		),
		Summary: []string{
			"description", "hardware_uri", "server_hardware_type_uri", "enclosure_group_uri", "enclosure_uri", "enclosure_bay",
			"serial_number", "uuid", "template_compliance", "state", "status",
		},
		Extras: []lifecycle.Extra{{Name: "template_uri", Description: "URI of its template, or null.", From: lifecycle.TextAt("serverProfileTemplateUri")}},
	}
}

func templateList() lifecycle.Plural {
	return lifecycle.Plural{
		Name: "server_profile_templates", Description: "Lists server profile templates.", Filters: sharedFilters(),
		Summary: []string{"description", "server_hardware_type_uri", "enclosure_group_uri", "etag", "status"},
	}
}

func sharedFilters() []lifecycle.Filter {
	return []lifecycle.Filter{
		lifecycle.ByReference("server_hardware_type", "serverHardwareTypeUri", hardware.Types),
		lifecycle.ByReference("enclosure_group", "enclosureGroupUri", enclosure.Groups),
		lifecycle.ByStatus(),
	}
}
