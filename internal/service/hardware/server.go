package hardware

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Servers are the blades and rack servers.
var Servers = client.Kind{Noun: "server", Collection: "/rest/server-hardware", Aliases: aliases}

// aliases leaves out the virtual serial number, which moves with a profile.
func aliases(server jsondoc.Object) []string {
	addresses, _ := iloAddresses(server)
	names := slices.Concat(addresses, []string{server.String("serialNumber"), server.Object("mpHostInfo").String("mpHostName")})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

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
	serverArguments
}

func server() *lifecycle.Definition[serverModel] {
	return &lifecycle.Definition[serverModel]{Name: "server_hardware", Kind: Servers, Derive: deriveServer, Schema: schema.Schema{
		Attributes: attrs.Join(lifecycle.Metadata("type", "state", "status", "initial_scope_uris"), attrs.Map{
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
			"mp_firmware_version":      attrs.ReadOnlyString("Firmware version of its iLO."),
			"mp_dns_name":              attrs.ReadOnlyString("Host name of its iLO."),
			"mp_ip_address":            attrs.ReadOnlyString("Address of its iLO, or null if that has none but a link-local one."),
		}),
	}}
}

func deriveServer(_ context.Context, reading *lifecycle.Reading[serverModel]) (err error) {
	if reading.Live.ILOHostName.IsNull() {
		reading.Live.ILOHostName = mapper.StringOrNull(reading.Doc.String("mpDnsName"))
	}
	reading.Live.ILOAddress, err = ILOAddress(reading.Reporter, "mp_ip_address", reading.Doc)
	return err
}

// Name returns what to call a server in a message.
func Name(server jsondoc.Object) string {
	return cmp.Or(server.String("name"), server.String("uri"), "its server")
}
