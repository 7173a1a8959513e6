package interconnect

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/inuse"
)

type sasGroupModel struct {
	lifecycle.Base
	bayMap
}

func sasGroup() *lifecycle.Definition[sasGroupModel] {
	return &lifecycle.Definition[sasGroupModel]{
		Name: "sas_logical_interconnect_group", Kind: SASGroups,
		Harm:     inuse.Harm[sasGroupModel](madeFrom(sasLogicalInterconnects, "sasLogicalInterconnectGroupUri")),
		WireType: func(int) string { return "sas-logical-interconnect-groupV2" },
		Validate: func(config *sasGroupModel, diags *diag.Diagnostics) { config.validate(diags) },
		Derive: func(ctx context.Context, r *lifecycle.Reading[sasGroupModel]) error {
			return r.Live.nameTypes(ctx, r.Client, &r.Known.bayMap, !r.Known.URI.IsNull())
		},
		Complete: func(ctx context.Context, change *lifecycle.Change[sasGroupModel]) error {
			if change.Creating() {
				fill(change.Doc, jsondoc.Object{"enclosureType": synergyFrame})
			}
			return change.Declared.complete(ctx, change.Client, sasModuleTypes, change.Base, change.Doc)
		},
		Schema: schema.Schema{
			MarkdownDescription: "A SAS logical interconnect group: the SAS modules that a Synergy frame needs to reach its drive enclosures. " + reachNote,
			Attributes: attrs.Join(bayMapAttributes(), attrs.Map{
				"enclosure_type":       attrs.Enum("Type of the frame. A new group gets `"+synergyFrame+"`."+replaces, synergyFrame),
				"interconnect_bay_set": attrs.MandatoryInt(baySetAttribute()),
			}),
			Blocks: attrs.Blocks{entryBlock: mapEntryBlock("Synergy 12Gb SAS Connection Module", nil)},
		},
	}
}
