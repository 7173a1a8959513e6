package interconnect

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

type sasGroupModel struct {
	lifecycle.Base
	bayMap
}

func sasGroup() lifecycle.Resource[*sasGroupModel] {
	return lifecycle.Resource[*sasGroupModel]{
		Name: "sas_logical_interconnect_group", Kind: oneview.SASInterconnectGroups,
		References: typeReference(oneview.SASInterconnectTypes), Read: readSAS,
		Validate: (*sasGroupModel).validate,
		Build:    lifecycle.Build[*sasGroupModel]{Complete: completeSASGroup},
		Harm:     inuse.Harm[*sasGroupModel](madeFrom(oneview.SASLogicalInterconnects, "sasLogicalInterconnectGroupUri")),
		Schema: schema.Schema{
			MarkdownDescription: "A SAS logical interconnect group: the SAS modules that a Synergy frame needs to reach its drive enclosures. " + reachNote,
			Attributes: attrs.Join(bayMapAttributes(), attrs.Map{
				"enclosure_type":       attrs.Enum("Type of the frame. A new group gets `"+synergyFrame+"`."+replaces, synergyFrame),
				"interconnect_bay_set": attrs.MandatoryInt(baySetAttribute("")),
			}),
			Blocks: attrs.Blocks{entryBlock: mapEntryBlock("Synergy 12Gb SAS Connection Module", nil)},
		},
	}
}

func readSAS(_ context.Context, in lifecycle.Reading[*sasGroupModel], live *sasGroupModel) (*sasGroupModel, error) {
	if isResource := !in.Known.URI.IsNull(); isResource {
		live.dropEmptyBays(&in.Known.bayMap)
	}
	return live, nil
}

func completeSASGroup(
	_ context.Context, in lifecycle.Input[*sasGroupModel], req lifecycle.Request,
) (lifecycle.Request, error) {
	if in.Creating() {
		req.Doc.Fill(jsondoc.Object{"enclosureType": synergyFrame})
	}
	completeBayMap(req.Base, req.Doc)
	return req, nil
}

type sasLogicalInterconnectModel struct {
	lifecycle.Base
	ConsistencyStatus  types.String `tfsdk:"consistency_status"                 ov:"consistencyStatus"`
	GroupURI           types.String `tfsdk:"sas_logical_interconnect_group_uri" ov:"sasLogicalInterconnectGroupUri"`
	InterconnectURIs   types.Set    `tfsdk:"sas_interconnect_uris"              ov:"sasInterconnectUris"`
	DriveEnclosureURIs types.Set    `tfsdk:"drive_enclosure_uris"               ov:"driveEnclosureUris"`
	EnclosureURIs      types.Set    `tfsdk:"enclosure_uris"                     ov:"enclosureUris"`
}

func sasLogicalInterconnect() lifecycle.Resource[*sasLogicalInterconnectModel] {
	return lifecycle.Resource[*sasLogicalInterconnectModel]{
		Name: "sas_logical_interconnect",
		Kind: oneview.SASLogicalInterconnects,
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
