package localstorage

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// compareLogicalJBOD replaces a JBOD that is not what the configuration asks
// for. Sizes and enclosures only limit the choice of drives, so limits that its
// drives meet change nothing: a second enclosure in the frame costs no data.
func compareLogicalJBOD(config, prior *logicalJBODModel) (*logicalJBODModel, []string) {
	c := jbodComparison{}
	has := placementOf(prior)
	least, most := config.MinSizeGB.ValueInt64(), config.MaxSizeGB.ValueInt64()

	judgeArgument(&c, "num_physical_drives", &config.Count, prior.Count, config.Count.Equal(prior.Count))
	judgeArgument(&c, "drive_technology", &config.Technology, prior.Technology,
		sameTechnology(config.Technology, prior.Technology))
	judgeArgument(&c, "min_size_gb", &config.MinSizeGB, prior.MinSizeGB,
		least <= prior.MinSizeGB.ValueInt64() || has.sizes != nil && least <= slices.Min(has.sizes))
	judgeArgument(&c, "max_size_gb", &config.MaxSizeGB, prior.MaxSizeGB,
		prior.MaxSizeGB.ValueInt64() > 0 && most >= prior.MaxSizeGB.ValueInt64() ||
			has.sizes != nil && most >= slices.Max(has.sizes))
	judgeArgument(&c, "drive_bay_uris", &config.BayURIs, prior.BayURIs,
		slices.Equal(bayURIsIn(config.BayURIs), bayURIsIn(prior.BayURIs)))
	judgeArgument(&c, "drive_enclosure_uris", &config.EnclosureURIs, prior.EnclosureURIs,
		enclosuresCover(config.EnclosureURIs, enclosureURIsIn(prior.EnclosureURIs)) ||
			enclosuresCover(config.EnclosureURIs, has.enclosures))
	if !prior.EraseData.ValueBool() {
		judgeArgument(&c, "erase_data", &config.EraseData, prior.EraseData, !config.EraseData.ValueBool())
	}
	return config, c.replace
}

type jbodComparison struct {
	replace []string
}

// judgeArgument keeps the recorded value if the JBOD meets the configured one, and else
// asks for a replacement. A gap in state never does.
func judgeArgument[V attr.Value](c *jbodComparison, name string, configured *V, recorded V, met bool) {
	switch known := mapper.Known(*configured); {
	case (*configured).IsNull(), recorded.IsNull():
	case known && met:
		*configured = recorded
	default:
		c.replace = append(c.replace, name)
	}
}

// drivePlacement is what a JBOD's drives show. Each list is nil unless every
// drive has been heard from.
type drivePlacement struct {
	bays, enclosures []string
	sizes            []int64
}

func placementOf(jbod *logicalJBODModel) (p drivePlacement) {
	var drives []physicalDrive
	if !mapper.Known(jbod.Drives) || jbod.Drives.ElementsAs(context.Background(), &drives, false).HasError() {
		return p
	}
	for _, drive := range drives {
		if bay, enclosure := splitBayURI(drive.BayURI.ValueString()); bay != "" {
			p.bays, p.enclosures = append(p.bays, bay), append(p.enclosures, enclosure)
		}
		if size := drive.SizeGB.ValueInt64(); size > 0 {
			p.sizes = append(p.sizes, size)
		}
	}
	if int64(len(p.bays)) != jbod.Count.ValueInt64() {
		p.bays, p.enclosures = nil, nil
	}
	if int64(len(p.sizes)) != jbod.Count.ValueInt64() {
		p.sizes = nil
	}
	slices.Sort(p.bays)
	return p
}

func sameTechnology(a, b types.String) bool {
	return strings.EqualFold(strings.TrimSpace(a.ValueString()), strings.TrimSpace(b.ValueString()))
}

func bayURIsIn(set types.Set) []string {
	uris := mapper.Strings(set)
	for i := range uris {
		uris[i] = spellBayURI(uris[i])
	}
	slices.Sort(uris)
	return uris
}

func enclosureURIsIn(set types.Set) []string {
	uris := mapper.Strings(set)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i], oneview.DriveEnclosures.Collection)
	}
	return slices.Compact(slices.Sorted(slices.Values(uris)))
}

// enclosuresCover reports whether some enclosures are used, and all are allowed.
func enclosuresCover(allowed types.Set, used []string) bool {
	uris := enclosureURIsIn(allowed)
	return len(used) > 0 && !slices.ContainsFunc(used, func(uri string) bool { return !slices.Contains(uris, uri) })
}
