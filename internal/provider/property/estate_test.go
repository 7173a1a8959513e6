package property_test

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	networkType   = "oneview_ethernet_network"
	uplinkSetType = "oneview_uplink_set"
	volumeType    = "oneview_volume"
	jbodType      = "oneview_sas_logical_jbod"
	profileType   = "oneview_server_profile"
	installType   = "oneview_server_install"
)

// typeNames has each type after those that it may refer to.
var typeNames = []string{networkType, uplinkSetType, volumeType, jbodType, profileType, installType}

// object is a resource block, in a form that is easy to edit at random.
type object struct {
	typeName, key, name string
	// number never changes, and no other object has it.
	number int
	// uses has the numbers of the objects that it refers to.
	uses []int
	// rebuilt chooses the second value of an argument that cannot change in place.
	rebuilt bool
	disks
	bay     int
	running bool
	once
}

// disks are those that a profile makes.
type disks struct {
	raidLevel  string
	initialize bool
	jbodDrives int
	scratch    bool
}

// once lasts for one step.
type once struct {
	unknown, replace bool
	importID         string
}

func (o *object) address() string { return o.typeName + "." + o.key }

// later makes a value unknown in the plan, if the object's are.
func (o *object) later(value any) string {
	if o.unknown {
		return fmt.Sprintf("later(%#v)", value)
	}
	return fmt.Sprintf("%#v", value)
}

func (o *object) fixed(first, second any) string {
	if o.rebuilt {
		return o.later(second)
	}
	return o.later(first)
}

// estate is a configuration.
type estate []*object

func (e estate) clone() (cloned estate) {
	for _, o := range e {
		copied := *o
		copied.uses, copied.once = slices.Clone(o.uses), once{}
		cloned = append(cloned, &copied)
	}
	return cloned
}

func (e estate) of(types ...string) estate {
	return slices.DeleteFunc(slices.Clone(e), func(o *object) bool { return !slices.Contains(types, o.typeName) })
}

func (e estate) usedBy(user *object, typeName string) estate {
	return slices.DeleteFunc(e.of(typeName), func(o *object) bool { return !slices.Contains(user.uses, o.number) })
}

// site has the addresses of what the configuration needs and does not manage.
type site struct{ interconnect, otherInterconnect, pool, driveEnclosure, san, volumeTemplate, ready string }

func (e estate) declarations(at site, consent bool) (config []acctest.Declaration) {
	for _, typeName := range typeNames {
		for _, o := range e.of(typeName) {
			body := e.arguments(o, at) + "\n"
			if typeName != installType {
				body += fmt.Sprintf("name = %q\n", o.name)
			} else if len(e.usedBy(o, profileType)) == 0 {
				continue
			}
			if consent {
				body += switches[typeName]
			}
			config = append(config, acctest.Declaration{Address: o.address(), Body: body, ImportID: o.importID, Replace: o.replace})
		}
	}
	return config
}

var switches = map[string]string{
	volumeType:  "allow_data_loss = true",
	jbodType:    "allow_data_loss = true",
	profileType: "allow_data_loss = true\npower_off = \"graceful\"",
	installType: "allow_data_loss = true\npower_off = \"graceful\"",
}

func (e estate) arguments(o *object, at site) string {
	switch o.typeName {
	case networkType:
		return "vlan_id = " + o.fixed(100+o.number, 1100+o.number)
	case uplinkSetType:
		var networks []string
		for _, network := range e.usedBy(o, networkType) {
			networks = append(networks, network.address()+".uri")
		}
		return fmt.Sprintf("logical_interconnect_uri = %s\nnetwork_uris = [%s]", o.fixed(at.interconnect, at.otherInterconnect), strings.Join(networks, ", ")) +
			acctest.Block("port_config_infos", "bay_number = 3", `port_number = "Q1"`)
	case installType:
		server := ""
		for _, profile := range e.usedBy(o, profileType) {
			server = profile.address() + ".uri"
		}
		return fmt.Sprintf("server = %s\nimage_url = \"http://example.com/os.iso\"\nready_address = %q\ntriggers = { release = %s }",
			server, at.ready, o.fixed("1", "2"))
	case volumeType:
		return fmt.Sprintf("storage_pool_uri = %q\nprovisioned_capacity = 1073741824\nis_shareable = true\nprovisioning_type = %s",
			at.pool, o.fixed("Thin", "Full"))
	case jbodType:
		return fmt.Sprintf("drive_enclosure_uris = [%q]\ndrive_technology = \"SasHdd\"\nnum_physical_drives = %s", at.driveEnclosure, o.fixed(1, 2))
	}
	arguments := fmt.Sprintf("hardware_name = %s\nmac_type = %s\n", o.later(simulator.BladeName(1, o.bay)), o.fixed("Virtual", "Physical"))
	if o.running {
		arguments += `power_state = "on"`
	}
	return arguments + e.connections(o, at) + e.localStorage(o) + e.attachments(o, at)
}

func (e estate) connections(profile *object, at site) string {
	blocks := []string{acctest.Block("connections", "id = 1", `function_type = "FibreChannel"`, fmt.Sprintf("network_uri = %q", at.san))}
	for _, network := range e.usedBy(profile, networkType) {
		blocks = append(blocks, acctest.Block("connections", fmt.Sprint("id = ", 1+network.number), "network_uri = "+network.address()+".uri"))
	}
	return acctest.Block("connection_settings", blocks...)
}

func (e estate) localStorage(profile *object) string {
	var jbods []string
	if profile.jbodDrives > 0 {
		jbods = append(jbods, fmt.Sprintf("name = \"data-%d\"\ndrive_technology = \"SasSsd\"\nnum_physical_drive = %s", profile.number, profile.later(profile.jbodDrives)))
	}
	for _, jbod := range e.usedBy(profile, jbodType) {
		jbods = append(jbods, "sas_logical_jbod_uri = "+jbod.address()+".uri")
	}
	var blocks []string
	for i, jbod := range jbods {
		blocks = append(blocks, acctest.Block("sas_logical_jbod", fmt.Sprint("id = ", i+1), `device_slot = "Mezz 1"`, jbod))
	}
	if profile.raidLevel != "" {
		drive := acctest.Block("logical_drives", fmt.Sprintf(`name = "boot-%d"`, profile.number), "num_physical_drives = 2", "raid_level = "+profile.later(profile.raidLevel))
		blocks = append(blocks, acctest.Block("controller", `device_slot = "Embedded"`, `mode = "Mixed"`, fmt.Sprint("initialize = ", profile.initialize), drive))
	}
	return acctest.Block("local_storage", blocks...)
}

func (e estate) attachments(profile *object, at site) string {
	blocks := acctest.Block("san_storage", "manage_san_storage = true", `host_os_type = "VMware (ESXi)"`)
	path := acctest.Block("storage_paths", "connection_id = 1")
	if profile.scratch {
		volume := acctest.Block("volume", fmt.Sprintf("template_uri = %q", at.volumeTemplate), acctest.Block("properties", fmt.Sprintf(`name = "scratch-%d"`, profile.number)))
		blocks += acctest.Block("volume_attachments", "id = 1", "is_permanent = false", volume, path)
	}
	for _, volume := range e.usedBy(profile, volumeType) {
		blocks += acctest.Block("volume_attachments", fmt.Sprint("id = ", 1+volume.number), "volume_uri = "+volume.address()+".uri", path)
	}
	return blocks
}
