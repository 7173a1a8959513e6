package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
)

type sasLogicalInterconnectModel struct {
	lifecycle.Base
	ConsistencyStatus  types.String `tfsdk:"consistency_status"                 ov:"consistencyStatus"`
	GroupURI           types.String `tfsdk:"sas_logical_interconnect_group_uri" ov:"sasLogicalInterconnectGroupUri"`
	InterconnectURIs   types.Set    `tfsdk:"sas_interconnect_uris"              ov:"sasInterconnectUris"`
	DriveEnclosureURIs types.Set    `tfsdk:"drive_enclosure_uris"               ov:"driveEnclosureUris"`
	EnclosureURIs      types.Set    `tfsdk:"enclosure_uris"                     ov:"enclosureUris"`
}

func sasLogicalInterconnect() *lifecycle.Definition[sasLogicalInterconnectModel] {
	return &lifecycle.Definition[sasLogicalInterconnectModel]{
		Name: "sas_logical_interconnect",
		Kind: sasLogicalInterconnects,
		Schema: schema.Schema{Attributes: attrs.Join(lifecycle.Metadata("state", "status"), attrs.Map{
			"name":                               attrs.Name("Name of the SAS logical interconnect."),
			"consistency_status":                 attrs.ReadOnlyString("Whether it matches its group, such as `CONSISTENT`."),
			"sas_logical_interconnect_group_uri": attrs.ReadOnlyString("URI of the group that it was made from."),
			"sas_interconnect_uris":              attrs.SetOf(attrs.ReadOnlyString("URIs of its SAS modules.")),
			"drive_enclosure_uris":               attrs.SetOf(attrs.ReadOnlyString("URIs of the drive enclosures that it reaches.")),
			"enclosure_uris":                     attrs.SetOf(attrs.ReadOnlyString("URIs of the frames that it is in.")),
		})},
	}
}
