package profile

import (
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

func profileList() lookup.Plural {
	return lookup.Plural{
		Name: "server_profiles", Description: "Lists server profiles.",
		Filters: append(sharedFilters(),
			lookup.ByReference("template", "serverProfileTemplateUri", oneview.Templates),
			lookup.ByEnum("template_compliance", "templateCompliance", "Keeps those that stand so with their template.", "Compliant", "NonCompliant", "Unknown"),
			lookup.ByPresence("has_hardware", "serverHardwareUri", "Keeps those that are on a server or, if `false`, those that are unassigned."),
		),
		Summary: []string{
			"description", "hardware_uri", "server_hardware_type_uri", "enclosure_group_uri", "enclosure_uri", "enclosure_bay",
			"serial_number", "uuid", "template_compliance", "state", "status",
		},
		Extras: []lookup.Extra{{
			Name: "template_uri", Description: "URI of its template, or null.", From: lookup.TextAt("serverProfileTemplateUri"),
		}},
	}
}

func templateList() lookup.Plural {
	return lookup.Plural{
		Name: "server_profile_templates", Description: "Lists server profile templates.", Filters: sharedFilters(),
		Summary: []string{"description", "server_hardware_type_uri", "enclosure_group_uri", "etag", "status"},
	}
}

func sharedFilters() []lookup.Filter {
	return []lookup.Filter{
		lookup.ByReference("server_hardware_type", "serverHardwareTypeUri", oneview.HardwareTypes),
		lookup.ByReference("enclosure_group", "enclosureGroupUri", oneview.EnclosureGroups),
		lookup.ByStatus(),
	}
}
