package localstorage

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

func (c checker) checkFamily(controller Controller, where path.Path) {
	doc := controllerIn(c.doc, controller.slot())
	rebuild := textOr(controller.PredictiveSpareRebuild, doc, "predictiveSpareRebuild")
	managed := rebuild != "" && !strings.EqualFold(rebuild, "Unmanaged")
	if managed && strings.EqualFold(textOr(controller.Family, doc, "family"), oneview.MegaRAID) {
		c.refuse(where.AtName("predictive_spare_rebuild"), "Not supported by MegaRAID",
			`An MR controller has no predictive spare rebuild. Set predictive_spare_rebuild = "Unmanaged".`)
	}
}

func (c checker) checkPolicies(drive LogicalDrive, doc jsondoc.Object, where path.Path) {
	enabled := func(declared types.String, key string) bool {
		return strings.EqualFold(textOr(declared, doc, key), "Enabled")
	}
	if !enabled(drive.IOPerfMode, "ioPerfModeEnabled") {
		return
	}
	where = where.AtName("io_perf_mode_enabled")
	if enabled(drive.ReadCache, "readCachePolicy") || enabled(drive.WriteCache, "writeCachePolicy") {
		c.refuse(where, "I/O performance mode conflicts with the cache",
			`It bypasses the controller's cache. Set read_cache_policy and write_cache_policy to "Disabled".`)
	}
	if technology := textOr(drive.Technology, doc, "driveTechnology"); isHDD(technology) {
		c.refuse(where, "I/O performance mode needs SSDs", "drive_technology is %s.", technology)
	}
}

func isHDD(technology string) bool { return strings.HasSuffix(strings.ToLower(technology), "hdd") }

// checkLocations holds the disks that a controller's logical drives name against their counts, and each other.
func (c checker) checkLocations(controller Controller, controllerPath path.Path) {
	var seen []string
	for i, drive := range controller.LogicalDrives.Items {
		where := controllerPath.AtName("logical_drives").AtListIndex(i)
		check := func(argument string, named types.Set, counter string, counted bool, count int64) {
			locations := mapper.Strings(named)
			switch {
			case len(locations) == 0:
			case drive.jbodID() != 0:
				c.refuse(where.AtName(argument), argument+" conflicts with sas_logical_jbod_id", "The JBOD has the drives.")
			case counted && mapper.Known(named) && count != int64(len(locations)):
				c.refuse(where.AtName(argument), argument+" conflicts with "+counter,
					"It names %d drives, and %s is %d. You can leave that out.", len(locations), counter, count)
			}
			for _, typed := range locations {
				location := spellLocation(typed)
				if slices.Contains(seen, location) {
					c.refuse(where.AtName(argument), "A drive is named twice", "%q can be in only one place.", location)
				}
				seen = append(seen, location)
			}
		}
		check("physical_drives", drive.Locations, "num_physical_drives", drive.Drives.ValueInt64() > 0,
			drive.Drives.ValueInt64())
		check("spare_drives", drive.SpareLocations, "num_spare_drives", mapper.Known(drive.Spares), drive.spareCount(nil))
	}
}
