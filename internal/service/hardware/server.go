package hardware

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type serverModel struct {
	lifecycle.Base
	Model               types.String `tfsdk:"model"                    ov:"model"`
	SerialNumber        types.String `tfsdk:"serial_number"            ov:"serialNumber"`
	UUID                types.String `tfsdk:"uuid"                     ov:"uuid"`
	VirtualSerialNumber types.String `tfsdk:"virtual_serial_number"    ov:"virtualSerialNumber"`
	VirtualUUID         types.String `tfsdk:"virtual_uuid"             ov:"virtualUuid"`
	LocationURI         types.String `tfsdk:"location_uri"             ov:"locationUri"`
	GroupURI            types.String `tfsdk:"server_group_uri"         ov:"serverGroupUri"`
	TypeURI             types.String `tfsdk:"server_hardware_type_uri" ov:"serverHardwareTypeUri"`
	ProfileURI          types.String `tfsdk:"server_profile_uri"       ov:"serverProfileUri"`
	PowerState          types.String `tfsdk:"power_state"              ov:"powerState,volatile"`
	ILOFirmware         types.String `tfsdk:"mp_firmware_version"      ov:"mpFirmwareVersion"`
	ILOHostName         types.String `tfsdk:"mp_dns_name"              ov:"mpHostInfo.mpHostName"`
	ILOAddress          types.String `tfsdk:"mp_ip_address"            ov:"-,follows=hostname"`
	Generation          types.String `tfsdk:"generation" ov:"generation"`
	Processors          types.Int64  `tfsdk:"processor_count" ov:"processorCount"`
	Cores               types.Int64  `tfsdk:"processor_core_count" ov:"processorCoreCount"`
	ProcessorType       types.String `tfsdk:"processor_type" ov:"processorType"`
	MemoryMB            types.Int64  `tfsdk:"memory_mb" ov:"memoryMb"`
	ILOLicense          types.String `tfsdk:"mp_license_type" ov:"mpLicenseType"`
	PortMACs            types.Map    `tfsdk:"port_macs" ov:"-"`
	serverArguments
}

func server() lifecycle.Resource[*serverModel] {
	return lifecycle.Resource[*serverModel]{
		Name: "server_hardware", Kind: oneview.Servers, Read: readServer,
		Schema: schema.Schema{Attributes: attrs.Join(lifecycle.Metadata("type", "state", "status", "initial_scope_uris"),
			attrs.Map{
				"name":                     attrs.Name("Name of the server."),
				"model":                    attrs.ReadOnlyString("Product name."),
				"serial_number":            attrs.ReadOnlyString("Physical serial number."),
				"uuid":                     attrs.ReadOnlyString("Physical UUID."),
				"virtual_serial_number":    attrs.ReadOnlyString("Serial number that its profile gives it."),
				"virtual_uuid":             attrs.ReadOnlyString("UUID that its profile gives it."),
				"location_uri":             attrs.ReadOnlyString("URI of a blade's enclosure."),
				"server_group_uri":         attrs.ReadOnlyString("URI of a blade's enclosure group."),
				"server_hardware_type_uri": attrs.ReadOnlyString("URI of its hardware type."),
				"server_profile_uri":       attrs.ReadOnlyString("URI of its profile, or null."),
				"power_state":              attrs.ReadOnlyString("Power state, such as `On` or `Off`."),
				"generation":               attrs.ReadOnlyString("Generation of the server, such as `Gen11`."),
				"processor_count":          attrs.ReadOnlyInt("Number of processors."),
				"processor_core_count":     attrs.ReadOnlyInt("Number of cores in each processor."),
				"processor_type":           attrs.ReadOnlyString("Product name of the processors."),
				"memory_mb":                attrs.ReadOnlyInt("Memory, in MiB."),
				"mp_license_type":          attrs.ReadOnlyString("Licence of its iLO, such as `iLO Advanced`."),
				"port_macs":                attrs.ReadOnlyMap(portMACsDescription),
				"mp_firmware_version":      attrs.ReadOnlyString("Firmware version of its iLO."),
				"mp_dns_name":              attrs.ReadOnlyString("Host name of its iLO."),
				"mp_ip_address":            attrs.ReadOnlyString("Address of its iLO, or null if that has none but a link-local one."),
			})},
	}
}

const portMACsDescription = "MAC address of each physical port, by its name, such as `Flb 1:1`. " +
	"A blade's connections have their own, in its profile's `connection_macs`."

func readServer(ctx context.Context, in serverReading, live *serverModel) (_ *serverModel, err error) {
	if live.ILOHostName.IsNull() {
		live.ILOHostName = mapper.StringOrNull(in.Doc.String("mpDnsName"))
	}
	macs, err := oneview.PortMACs(in.Doc)
	if err != nil {
		return nil, err
	}
	live.PortMACs, _ = types.MapValueFrom(ctx, types.StringType, macs) // Strings always fit.
	live.ILOAddress, err = ILOAddress(in.Reporter, "mp_ip_address", in.Doc)
	return live, err
}

// nameOf returns what to call a server in a message.
func nameOf(server jsondoc.Object) string {
	return cmp.Or(server.String("name"), server.String("uri"), "its server")
}

// ILOAddress returns the address at which a server's iLO can be reached. If it
// has none, the result is null, with a warning that gives the cure.
func ILOAddress(report lifecycle.Reporter, attribute string, server jsondoc.Object) (types.String, error) {
	addresses, err := oneview.ILOAddresses(server)
	if err != nil {
		return types.StringNull(), fmt.Errorf("reading server %q: %w", nameOf(server), err)
	}
	if len(addresses) > 0 {
		return mapper.StringOrNull(addresses[0]), nil
	}
	cure := "Refresh the server, in OneView or with the action oneview_server_refresh."
	if server.String("locationUri") != "" {
		cure += fmt.Sprintf(" If that does not help, e-fuse its bay with the action oneview_bay_efuse, which cuts the blade's power. "+
			"Before Terraform 1.14, give a oneview_enclosure op = \"replace\", path = \"/deviceBays/%d/bayPowerState\" and value = \"E-Fuse\".", server.Int("position"))
	}
	report.Warn(fmt.Sprintf("%q has no iLO address", nameOf(server)),
		fmt.Sprintf("OneView reports no usable address for the iLO of %q, so %s is null. %s", nameOf(server), attribute, cure))
	return types.StringNull(), nil
}

func serverList() lookup.Plural {
	return lookup.Plural{
		Name: "server_hardware_list", Description: "Lists blades and rack servers.",
		Filters: []lookup.Filter{
			lookup.ByReference("server_hardware_type", "serverHardwareTypeUri", oneview.HardwareTypes),
			lookup.ByReference("enclosure_group", "serverGroupUri", oneview.EnclosureGroups),
			lookup.ByEnum("power_state", "powerState", "Keeps those in this power state.",
				"On", "Off", "PoweringOn", "PoweringOff", "Resetting", "Unknown"),
			lookup.ByPresence("has_profile", "serverProfileUri", "Keeps those that have a server profile or, if `false`, those that are free."),
			lookup.ByStatus(),
		},
		Summary: []string{
			"model", "serial_number", "uuid", "location_uri", "server_group_uri", "server_hardware_type_uri",
			"server_profile_uri",
			"power_state", "state", "status", "mp_dns_name", "mp_firmware_version", "mp_license_type",
			"generation", "processor_count", "processor_core_count", "processor_type", "memory_mb",
		},
		Extras: []lookup.Extra{{
			Name: "mp_ip_address", Description: "Address of its iLO, or null if that has none but a link-local one.",
			From: func(server jsondoc.Object) (string, error) {
				addresses, err := oneview.ILOAddresses(server)
				return cmp.Or(addresses...), err
			},
		}, {Name: "port_macs", Description: portMACsDescription, MapFrom: oneview.PortMACs}},
	}
}

type serverTypeModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description" ov:"description"`
	Family      types.String `tfsdk:"family"      ov:"family"`
	Model       types.String `tfsdk:"model"       ov:"model"`
	Platform    types.String `tfsdk:"platform"    ov:"platform"`

	Storage mapper.Block[storageCapability] `tfsdk:"storage_capability" ov:"storageCapabilities"`
}

type storageCapability struct {
	ControllerModes   types.Set   `tfsdk:"controller_modes"   ov:"controllerModes"`
	DriveTechnologies types.Set   `tfsdk:"drive_technologies" ov:"driveTechnologies"`
	RAIDLevels        types.Set   `tfsdk:"raid_levels"        ov:"raidLevels"`
	MaximumDrives     types.Int64 `tfsdk:"maximum_drives"     ov:"maximumDrives"`
}

func serverType() lifecycle.Resource[*serverTypeModel] {
	s := schema.Schema{
		Attributes: attrs.Join(lifecycle.Metadata("category", "etag"), attrs.Map{
			"name":        attrs.Name("Name of the type."),
			"description": attrs.ReadOnlyString("Description of the type."),
			"family":      attrs.ReadOnlyString("System ROM family, such as `I42`."),
			"model":       attrs.ReadOnlyString("Product name."),
			"platform":    attrs.ReadOnlyString("Kind of server, such as `BladeServer` or `RackServer`."),
		}),
		Blocks: attrs.Blocks{"storage_capability": attrs.Single("What the embedded storage controller supports.", attrs.Map{
			"controller_modes":   attrs.SetOf(attrs.ReadOnlyString("Controller modes.")),
			"drive_technologies": attrs.SetOf(attrs.ReadOnlyString("Kinds of drive.")),
			"raid_levels":        attrs.SetOf(attrs.ReadOnlyString("RAID levels.")),
			"maximum_drives":     attrs.ReadOnlyInt("Most drives that the server holds."),
		}, nil)},
	}
	return lifecycle.Resource[*serverTypeModel]{Name: "server_hardware_type", Kind: oneview.HardwareTypes, Schema: s}
}
