package localstorage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const twoWaysToChoose = "Choose the drives either with drive_bay_uris alone, or with num_physical_drives, drive_technology and drive_enclosure_uris, " +
	"and optionally min_size_gb and max_size_gb."

// criterion is an argument by which OneView chooses drives.
type criterion struct {
	name   string
	value  attr.Value
	needed bool
}

func (m *logicalJBODModel) criteria() []criterion {
	return []criterion{
		{"num_physical_drives", m.Count, true},
		{"drive_technology", m.Technology, true},
		{"drive_enclosure_uris", m.EnclosureURIs, true},
		{"min_size_gb", m.MinSizeGB, false},
		{"max_size_gb", m.MaxSizeGB, false},
	}
}

// validateLogicalJBOD passes over an unknown, which may yet turn out to be null.
func validateLogicalJBOD(config *logicalJBODModel, diags *diag.Diagnostics) {
	for _, c := range config.criteria() {
		if config.BayURIs.IsNull() && c.needed && c.value.IsNull() {
			diags.AddAttributeError(path.Root(c.name), "Missing "+c.name, twoWaysToChoose)
		}
	}
	if mapper.Known(config.Technology) && strings.TrimSpace(config.Technology.ValueString()) == "" {
		diags.AddAttributeError(path.Root("drive_technology"), "Empty drive_technology", "Name a kind of drive, such as SasSsd.")
	}
	least, most := config.MinSizeGB.ValueInt64(), config.MaxSizeGB.ValueInt64()
	if mapper.Known(config.MaxSizeGB) && least > most {
		diags.AddAttributeError(path.Root("min_size_gb"), "min_size_gb is above max_size_gb",
			fmt.Sprintf("No drive has at least %d GB and at most %d GB.", least, most))
	}
	validateBayURIs(mapper.Strings(config.BayURIs), diags)
}

// reviewLogicalJBOD refuses both ways of choosing drives only for a new JBOD:
// the configuration that Terraform generates for an import has both.
func reviewLogicalJBOD(ctx context.Context, change jbodInput, _ lifecycle.Request, diags *diag.Diagnostics) error {
	for _, c := range change.Declared.criteria() {
		if change.Creating() && mapper.Known(change.Declared.BayURIs) && mapper.Known(c.value) {
			diags.AddAttributeError(path.Root(c.name), c.name+" cannot be set with drive_bay_uris", twoWaysToChoose)
		}
	}
	if !change.Creating() || diags.HasError() {
		return nil
	}
	return checkFreeDrives(ctx, change, diags)
}

// checkFreeDrives passes over a JBOD whose enclosures the same apply may yet bring.
func checkFreeDrives(ctx context.Context, change jbodInput, diags *diag.Diagnostics) error {
	if change.Undecided("drive_bay_uris", "drive_enclosure_uris", "num_physical_drives", "drive_technology") {
		return nil
	}
	d := change.Declared
	owner, where := fmt.Sprintf("JBOD %q", d.Name.ValueString()), path.Root("drive_bay_uris")
	enclosures, bays := enclosureURIsIn(d.EnclosureURIs), bayURIsIn(d.BayURIs)
	supply, err := enclosedSupply(ctx, change.Call, func(drive stockedDrive) bool {
		return slices.Contains(enclosures, drive.enclosure) || slices.Contains(bays, drive.location)
	})
	var demands []demand
	for _, drive := range supply.drives {
		if len(bays) > 0 {
			demands = append(demands, demand{owner: owner, count: 1, location: drive.location})
		}
	}
	if len(bays) == 0 {
		where, demands = path.Root("num_physical_drives"), []demand{d.demand(owner)}
	}
	checker{diags: diags}.checkEnclosures(supply, demands, where, change.Replacing())
	return err
}

func (m *logicalJBODModel) demand(owner string) demand {
	return demand{
		owner: owner, count: m.Count.ValueInt64(), technology: strings.TrimSpace(m.Technology.ValueString()),
		minGB: m.MinSizeGB.ValueInt64(), maxGB: m.MaxSizeGB.ValueInt64(),
	}
}

func validateBayURIs(uris []string, diags *diag.Diagnostics) {
	seen := map[string]bool{}
	for _, typed := range uris {
		switch bay, _ := splitBayURI(typed); {
		case bay == "" && typed != "":
			diags.AddAttributeError(path.Root("drive_bay_uris"), fmt.Sprintf("Invalid drive_bay_uris %q", typed),
				"Expected a URI of the form "+oneview.DriveEnclosures.Collection+"/<id>"+bayInfix+"<id>. Use a drive_bay_uri from the oneview_drive_enclosure data source.")
		case bay != "" && seen[bay]:
			diags.AddAttributeError(path.Root("drive_bay_uris"), "Duplicate drive bay", bay+" is listed more than once.")
		default:
			seen[bay] = true
		}
	}
}
