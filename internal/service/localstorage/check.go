package localstorage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// Declared is the disks that a resource declares, and where.
type Declared struct {
	Controllers mapper.Blocks[Controller]
	JBODs       mapper.Blocks[JBOD]
	// Parent is the block that holds them, or the empty path.
	Parent path.Path
	// JBODsUnordered is true where sas_logical_jbod is a set.
	JBODsUnordered bool
}

// Declared returns the disks of a local_storage block.
func (s Section) Declared(profile bool) Declared {
	return Declared{s.Controllers, s.JBODs, path.Root("local_storage").AtListIndex(0), !profile}
}

func (d Declared) jbodPath(index int, attribute string) path.Path {
	block := d.Parent.AtName("sas_logical_jbod")
	if d.JBODsUnordered {
		return block
	}
	return block.AtListIndex(index).AtName(attribute)
}

// raidRule allows the least count, and more in steps. A step of 0 allows no more.
// Parity is how many drives that takes, and copies how often the data is held.
type raidRule struct{ least, step, parity, copies int64 }

// raidRules has the levels whose counts HPE documents.
var raidRules = map[string]raidRule{
	"RAID0": {1, 1, 0, 1}, "RAID5": {3, 1, 1, 1}, "RAID6": {4, 1, 2, 1},
	"RAID1": {2, 0, 0, 2}, "RAID1ADM": {3, 0, 0, 3}, "RAID10": {4, 2, 0, 2}, "RAID10ADM": {6, 3, 0, 3},
}

func (r raidRule) allows(count int64) bool {
	return count == r.least || r.step > 0 && count > r.least && (count-r.least)%r.step == 0
}

func (r raidRule) String() string {
	switch r.step {
	case 0:
		return fmt.Sprintf("exactly %d drives", r.least)
	case 1:
		return fmt.Sprintf("%d or more drives", r.least)
	}
	return fmt.Sprintf("%d, %d, %d or more drives in steps of %d", r.least, r.least+r.step, r.least+2*r.step, r.step)
}

// Validate refuses what the configuration alone shows to be wrong.
func (d Declared) Validate(diags *diag.Diagnostics) { checker{Declared: d, diags: diags}.check() }

// checker takes a value that the configuration leaves open from doc, the merged
// document, if there is one. An unknown value passes every check.
type checker struct {
	Declared
	doc   jsondoc.Object
	diags *diag.Diagnostics
	// unsure makes warnings of errors, while part of doc may yet change.
	unsure bool
}

func (c checker) refuse(where path.Path, summary, format string, args ...any) {
	if c.unsure {
		c.diags.AddAttributeWarning(where, summary, fmt.Sprintf(format, args...)+" The appliance will refuse that, unless the template changes first.")
		return
	}
	c.diags.AddAttributeError(where, summary, fmt.Sprintf(format, args...))
}

func textOr(declared types.String, doc jsondoc.Object, key string) string {
	if declared.IsNull() {
		return doc.String(key)
	}
	return strings.TrimSpace(declared.ValueString())
}

func numberOr(declared types.Int64, doc jsondoc.Object, key string) int64 {
	if declared.IsNull() {
		return doc.Int(key)
	}
	return declared.ValueInt64()
}

func (l LogicalDrive) jbodID() int64 {
	id, _ := strconv.ParseInt(strings.TrimSpace(l.JBODID.ValueString()), 10, 64)
	return id
}

// isPlaceholder reports whether the block is logical_drives {}.
func (l LogicalDrive) isPlaceholder() bool {
	values := []attr.Value{
		l.JBODID, l.Name, l.RAIDLevel, l.Drives, l.Technology, l.Spares, l.Bootable, l.Accelerator,
		l.ReadCache, l.WriteCache, l.IOPerfMode, l.Locations, l.SpareLocations,
	}
	return !slices.ContainsFunc(values, func(value attr.Value) bool { return !value.IsNull() })
}

// spareCount is that of the declaration, or else of the drive's document.
func (l LogicalDrive) spareCount(doc jsondoc.Object) int64 {
	if l.Spares.IsNull() {
		return doc.Int("numSpareDrives")
	}
	count, _ := strconv.ParseInt(strings.TrimSpace(l.Spares.ValueString()), 10, 64)
	return count
}

// in finds a declared logical drive in its controller's document.
func (l LogicalDrive) in(controller jsondoc.Object) jsondoc.Object {
	like := jsondoc.Object{"sasLogicalJBODId": jsondoc.Int(l.jbodID()), "name": strings.TrimSpace(l.Name.ValueString())}
	return find(drivesOf(controller), func(drive jsondoc.Object) bool { return sameDrive(drive, like) })
}

// eachDrive visits the declared logical drives, but no placeholder.
func (d Declared) eachDrive(
	visit func(controller Controller, drive LogicalDrive, controllerPath, drivePath path.Path),
) {
	for i, controller := range d.Controllers.Items {
		where := d.Parent.AtName("controller").AtListIndex(i)
		for j, drive := range controller.LogicalDrives.Items {
			if !drive.isPlaceholder() {
				visit(controller, drive, where, where.AtName("logical_drives").AtListIndex(j))
			}
		}
	}
}

func (c checker) check() {
	for i, controller := range c.Controllers.Items {
		if controller.Initialize.ValueBool() && controller.ImportConfiguration.ValueBool() {
			c.refuse(c.Parent.AtName("controller").AtListIndex(i).AtName("initialize"), "initialize conflicts with import_configuration",
				"initialize wipes the controller's logical drives, and import_configuration keeps them. Set only one.")
		}
		c.checkFamily(controller, c.Parent.AtName("controller").AtListIndex(i))
		c.checkLocations(controller, c.Parent.AtName("controller").AtListIndex(i))
	}
	var bootable []path.Path
	c.eachDrive(func(controller Controller, drive LogicalDrive, controllerPath, drivePath path.Path) {
		doc := controllerIn(c.doc, controller.slot())
		if strings.EqualFold(textOr(controller.Mode, doc, "mode"), "HBA") {
			c.refuse(controllerPath.AtName("mode"), "Logical drives in HBA mode", "A controller in HBA mode has no logical drives. Use Mixed or RAID, or remove them.")
		}
		if drive.Bootable.ValueBool() {
			bootable = append(bootable, drivePath.AtName("bootable"))
		}
		c.checkCount(drive, drive.in(doc), drivePath)
		c.checkPolicies(drive, drive.in(doc), drivePath)
	})
	if len(bootable) > 1 || len(bootable) == 1 && c.bootableInDocument() > 1 {
		c.refuse(bootable[len(bootable)-1], "Two bootable logical drives", "Only one logical drive of a server can be bootable. Set bootable = false on the other.")
	}
	for i, jbod := range c.JBODs.Items {
		doc := jbodWithID(c.doc, jbod.ID.ValueInt64())
		least, most := numberOr(jbod.MinSizeGB, doc, "driveMinSizeGB"), numberOr(jbod.MaxSizeGB, doc, "driveMaxSizeGB")
		if most > 0 && least > most {
			c.refuse(c.jbodPath(i, "drive_min_size_gb"), "Minimum drive size above maximum", "drive_min_size_gb is %d, and drive_max_size_gb is %d.", least, most)
		}
	}
}

func (c checker) bootableInDocument() (count int) {
	for _, controller := range controllersOf(c.doc) {
		count += len(slices.DeleteFunc(drivesOf(controller), func(drive jsondoc.Object) bool {
			return !drive.Bool("bootable")
		}))
	}
	return count
}

func (c checker) checkCount(drive LogicalDrive, doc jsondoc.Object, where path.Path) {
	count, blamed, source := numberOr(drive.Drives, doc, "numPhysicalDrives"), "num_physical_drives", "it"
	if named := len(drive.Locations.Elements()); named > 0 && drive.Drives.IsNull() {
		count, blamed = int64(named), "physical_drives"
	}
	if id := drive.jbodID(); id != 0 || drive.JBODID.IsUnknown() {
		var jbod JBOD
		if i := slices.IndexFunc(c.JBODs.Items, func(j JBOD) bool { return id != 0 && j.ID.ValueInt64() == id }); i >= 0 {
			jbod = c.JBODs.Items[i]
		}
		count = numberOr(jbod.Drives, jbodWithID(c.doc, id), "numPhysicalDrives")
		blamed, source = "raid_level", fmt.Sprintf("JBOD %d", id)
		spares := drive.spareCount(doc)
		switch {
		case drive.Spares.IsUnknown() || count == 0:
			return
		case spares >= count:
			c.refuse(where.AtName("num_spare_drives"), "Too many spare drives", "They are among the %d drives of %s.", count, source)
			return
		case spares > 0:
			count, source = count-spares, source+", without its spares,"
		}
	}
	level := attrs.Canonical(textOr(drive.RAIDLevel, doc, "raidLevel"), raidLevels...)
	if rule, ok := raidRules[level]; ok && count > 0 && !rule.allows(count) {
		c.refuse(where.AtName(blamed), "Wrong number of drives for "+level, "%s needs %s, and %s has %d.", level, rule,
			source, count)
	}
}
