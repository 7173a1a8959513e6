package interconnect

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const (
	entryBlock = "interconnect_map_entry_template"
	// A frame has three bay sets. Set n is the bays n and n+3.
	baySets      = 3
	synergyFrame = "SY12000"
)

type sasGroupModel struct {
	lifecycle.Base
	Description      types.String `tfsdk:"description"          ov:"description"`
	EnclosureType    types.String `tfsdk:"enclosure_type"       ov:"enclosureType,fixed"`
	EnclosureIndexes types.Set    `tfsdk:"enclosure_indexes"    ov:"-,fixed"` // the mapper's lists hold strings
	BaySet           types.Int64  `tfsdk:"interconnect_bay_set" ov:"interconnectBaySet,fixed"`

	Entries mapper.Blocks[mapEntry] `tfsdk:"interconnect_map_entry_template" ov:"interconnectMapTemplate.interconnectMapEntryTemplates"`
}

type mapEntry struct {
	Bay            types.Int64  `tfsdk:"bay_number"      ov:"logicalLocation.locationEntries[type=Bay].relativeValue,key,nonzero"`
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index" ov:"enclosureIndex"`
	TypeName       types.String `tfsdk:"interconnect_type_name" ov:"-"`
	TypeURI        types.String `tfsdk:"interconnect_type_uri" ov:"permittedInterconnectTypeUri,readonly,follows=interconnect_type_name"`
}

func sasGroup() *lifecycle.Definition[sasGroupModel] {
	return &lifecycle.Definition[sasGroupModel]{
		Name:     "sas_logical_interconnect_group",
		Kind:     client.Kind{Noun: "SAS logical interconnect group", Collection: "/rest/sas-logical-interconnect-groups"},
		WireType: func(int) string { return "sas-logical-interconnect-groupV2" },
		Validate: validateSASGroup, Derive: deriveSASGroup, Complete: completeSASGroup,
		Schema: schema.Schema{
			MarkdownDescription: "A SAS logical interconnect group: the SAS modules that a Synergy frame needs to reach its drive enclosures. " +
				"A change does not reach the SAS logical interconnects that were made from it until they are updated from the group in OneView.",
			Attributes: sasGroupAttributes(),
			Blocks:     attrs.Blocks{entryBlock: mapEntryBlock()},
		},
	}
}

func sasGroupAttributes() attrs.Map {
	const replaces = " Changing it replaces the group."
	baySet := attrs.Int("The pair of interconnect bays that it covers: `1` for the bays 1 and 4, and so on."+replaces, int64validator.Between(1, baySets))
	baySet.Required, baySet.Optional, baySet.Computed = true, false, false
	return attrs.Join(lifecycle.Metadata("category", "created", "modified", "etag", "state", "status", "initial_scope_uris"), attrs.Map{
		"name":                 attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
		"description":          attrs.String("Description of the group."),
		"enclosure_type":       attrs.Enum("Type of the frame. A new group gets `"+synergyFrame+"`."+replaces, synergyFrame),
		"interconnect_bay_set": baySet,
		"enclosure_indexes": schema.SetAttribute{
			MarkdownDescription: "Numbers of the frames within the group. A new group gets `[1]`, which stands for any one frame." + replaces,
			ElementType:         types.Int64Type, Optional: true, Computed: true,
			Validators: []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues()},
		},
	})
}

func mapEntryBlock() schema.Block {
	bay := attrs.Int("Number of the interconnect bay.", int64validator.Between(1, 2*baySets))
	bay.Required, bay.Optional, bay.Computed = true, false, false
	return attrs.Set("The SAS module that belongs in an interconnect bay. It is known by `bay_number`.", attrs.Map{
		"bay_number":             bay,
		"enclosure_index":        attrs.Int("Number of the frame within the group. A new entry gets the first of `enclosure_indexes`."),
		"interconnect_type_name": attrs.Name("Name of the SAS interconnect type, such as `Synergy 12Gb SAS Connection Module`. Its URI is taken too."),
		"interconnect_type_uri":  attrs.ReadOnlyString("URI of that type."),
	}, nil)
}

func validateSASGroup(config *sasGroupModel, diags *diag.Diagnostics) {
	set := config.BaySet.ValueInt64()
	for _, entry := range config.Entries.Items {
		if bay := entry.Bay.ValueInt64(); mapper.Known(config.BaySet) && mapper.Known(entry.Bay) && bay != set && bay != set+baySets {
			diags.AddAttributeError(path.Root(entryBlock), fmt.Sprintf("Bay %d is not in interconnect_bay_set %d", bay, set),
				fmt.Sprintf("That set has the bays %d and %d.", set, set+baySets))
		}
	}
}
