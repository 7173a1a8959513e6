package localstorage

import (
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// logicalJBODModel is a JBOD as an object of its own. Its JSON differs from that
// of a profile's entry, which is [JBOD].
type logicalJBODModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description" ov:"description"`
	EraseData   types.Bool   `tfsdk:"erase_data"  ov:"eraseData"`

	// These choose the drives, once. State keeps them where a reply does not have them.
	BayURIs       types.Set    `tfsdk:"drive_bay_uris"       ov:"-"`
	EnclosureURIs types.Set    `tfsdk:"drive_enclosure_uris" ov:"-"`
	Count         types.Int64  `tfsdk:"num_physical_drives"  ov:"numPhysicalDrives,consumed"`
	MinSizeGB     types.Int64  `tfsdk:"min_size_gb"          ov:"minSizeGB,consumed"`
	MaxSizeGB     types.Int64  `tfsdk:"max_size_gb"          ov:"maxSizeGB,consumed"`
	Technology    types.String `tfsdk:"drive_technology"     ov:"-"` // an object in JSON

	InterconnectURI types.String `tfsdk:"sas_logical_interconnect_uri" ov:"sasLogicalInterconnectUri,readonly"`
	Drives          types.List   `tfsdk:"drives"                       ov:"-"`
	ProfileURI      types.String `tfsdk:"server_profile_uri"           ov:"-"`
}

type jbodInput = lifecycle.Input[*logicalJBODModel]

func logicalJBOD() lifecycle.Resource[*logicalJBODModel] {
	return lifecycle.Resource[*logicalJBODModel]{
		Name: "sas_logical_jbod", Kind: oneview.JBODs, Timeout: time.Hour, Schema: logicalJBODSchema(),
		Validate: validateLogicalJBOD, Compare: compareLogicalJBOD, Read: readLogicalJBOD,
		Build: lifecycle.Build[*logicalJBODModel]{Complete: completeLogicalJBOD, Review: reviewLogicalJBOD},
		Harm:  lifecycle.Harm[*logicalJBODModel]{OfDestroy: logicalJBODLoss, HoldsData: true},
		Store: lifecycle.Store[*logicalJBODModel]{Update: patchLogicalJBOD, Delete: deleteLogicalJBOD},
	}
}

func logicalJBODSchema() schema.Schema {
	const replaces, rulesOut = " Changing it replaces the JBOD.", " A change replaces the JBOD only if it rules out a drive that the JBOD has."
	return schema.Schema{
		MarkdownDescription: "A SAS logical JBOD: a set of drives in a Synergy drive enclosure that outlives any server profile. " +
			"Choose the drives with `drive_bay_uris`, or let OneView choose by `num_physical_drives`, `drive_technology` and `drive_enclosure_uris`. " +
			"A destroy or replacement loses the data, and needs consent.",
		Attributes: attrs.Join(lifecycle.Metadata("category", "created", "modified", "etag", "state", "status",
			"initial_scope_uris"), attrs.Map{
			"name":        attrs.Name("Name, unique on the appliance. Renaming keeps the URI and the data."),
			"description": attrs.String("Description of the JBOD."),
			"erase_data": attrs.Bool("Whether the drives are sanitised when the JBOD is deleted. They stay unavailable until that ends. " +
				"It can be turned off in place; turning it on replaces the JBOD."),

			"drive_bay_uris": nonEmptySet(attrs.Spelt("URIs of the bays that hold its drives. The drives must be alike, and on one SAS logical interconnect. "+
				"It excludes the other arguments that choose drives."+replaces, spellBayURI, nil)),
			"drive_enclosure_uris": nonEmptySet(attrs.URI("URIs of the drive enclosures that its drives are taken from."+rulesOut, oneview.DriveEnclosures.Collection)),
			"num_physical_drives":  attrs.Int("Number of drives."+replaces, int64validator.AtLeast(1)),
			"min_size_gb":          attrs.Count("Smallest drive to use, in GB." + rulesOut),
			"max_size_gb":          attrs.Int("Largest drive to use, in GB."+rulesOut, int64validator.AtLeast(1)),
			"drive_technology":     DriveTechnology("Kind of drive." + replaces),

			"sas_logical_interconnect_uri": attrs.ReadOnlyString("URI of the SAS logical interconnect that reaches its drives."),
			"drives":                       logicalJBODDrives(),
			"server_profile_uri":           attrs.ReadOnlyString("URI of the server profile that used it at the last refresh, or null."),
		}),
	}
}

func logicalJBODDrives() schema.ListNestedAttribute {
	return reportedList("The drives that it is made of.", physicalDriveAttributes())
}

func nonEmptySet(element schema.StringAttribute) schema.SetAttribute {
	set := attrs.SetOf(element)
	set.Validators = append(set.Validators, setvalidator.SizeAtLeast(1))
	return set
}

func spellBayURI(typed string) string {
	if bay, _ := splitBayURI(typed); bay != "" {
		return bay
	}
	return strings.TrimSpace(typed)
}
