package hardware

import (
	"cmp"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/enclosure"
)

func serverList() lifecycle.Plural {
	return lifecycle.Plural{
		Name: "server_hardware_list", Description: "Lists blades and rack servers.",
		Filters: []lifecycle.Filter{
			lifecycle.ByReference("server_hardware_type", "serverHardwareTypeUri", Types),
			lifecycle.ByReference("enclosure_group", "serverGroupUri", enclosure.Groups),
			lifecycle.ByEnum("power_state", "powerState", "Keeps those in this power state.", "On", "Off", "PoweringOn", "PoweringOff", "Resetting", "Unknown"),
			lifecycle.ByPresence("has_profile", "serverProfileUri", "Keeps those that have a server profile or, if `false`, those that are free."),
			lifecycle.ByStatus(),
		},
		Summary: []string{
			"model", "serial_number", "uuid", "location_uri", "server_group_uri", "server_hardware_type_uri", "server_profile_uri",
			"power_state", "state", "status", "mp_dns_name", "mp_firmware_version",
		},
		Extras: []lifecycle.Extra{{
			Name: "mp_ip_address", Description: "Address of its iLO, or null if that has none but a link-local one.",
			From: func(server jsondoc.Object) (string, error) {
				addresses, err := iloAddresses(server)
				return cmp.Or(addresses...), err
			},
		}},
	}
}
