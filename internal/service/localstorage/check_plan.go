package localstorage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// Review checks declared disks together with those that the profile or template
// already has, and against its hardware type. With inherits, a new profile
// starts from a template that the same apply may create or change.
func Review(
	ctx context.Context, change lifecycle.Change, req lifecycle.Request, declared Declared, inherits bool,
	diags *diag.Diagnostics,
) error {
	stays := req.Doc.String("serverHardwareUri") == change.Before.String("serverHardwareUri")
	if stays && req.Doc.Object("localStorage").Equal(change.Before.Object("localStorage")) {
		return nil
	}
	warnOfEffects(change, req, declared)
	c := checker{Declared: declared, doc: req.Doc, diags: diags, unsure: inherits}
	if !change.Undecided("local_storage", "controller", "sas_logical_jbod") && (!inherits || change.Targets["template"] != nil) {
		c.check()
		c.checkReferences()
		c.checkIDs(change.Before)
		c.checkExistingJBODs(change.Before)
		if err := c.checkServer(ctx, change, req); err != nil {
			return err
		}
	}
	uri, ok := oneview.HardwareTypes.URI(req.Doc.String("serverHardwareTypeUri"))
	if !ok || len(declared.Controllers.Items) == 0 {
		return nil
	}
	hardwareType, err := change.Client.GetShared(ctx, uri)
	if err != nil {
		return fmt.Errorf("reading its hardware type: %w", err)
	}
	c.unsure = false
	c.checkCapabilities(hardwareType)
	return nil
}

// warnOfEffects tells what a change does to disks that a plan does not show.
func warnOfEffects(change lifecycle.Change, req lifecycle.Request, declared Declared) {
	if change.Before.String("serverHardwareUri") == "" && change.Before.String("enclosureUri") == "" {
		return
	}
	var renamed []string
	for _, rename := range req.Outcome.Renamed {
		renamed = append(renamed, rename.To)
		change.Warn(fmt.Sprintf("logical drive %q is renamed", rename.From), fmt.Sprintf("It becomes %q, and keeps its data. For an empty drive, remove the old one first.", rename.To))
	}
	for _, controller := range declared.Controllers.Items {
		doc := controllerIn(req.Doc, controller.slot())
		for _, drive := range drivesOf(doc) {
			name := drive.String("name")
			isNew := !onJBOD(drive) && !HasDrive(change.Before, slotOf(doc), name) && !slices.Contains(renamed, name)
			choice := "The appliance picks from those"
			if named := drive.Strings("physicalDrives"); len(named) > 0 {
				choice = "It is built on " + strings.Join(named, ", ")
			}
			if isNew && doc.String("mode") == "Mixed" {
				change.Warn(fmt.Sprintf("logical drive %q takes disks", name), "In Mixed mode the operating system can see the disks that are in no logical drive. "+
					choice+", and what is on them is lost.")
			}
		}
	}
}

func (c checker) checkReferences() {
	c.eachDrive(func(_ Controller, drive LogicalDrive, _, where path.Path) {
		if id := drive.jbodID(); id != 0 && jbodWithID(c.doc, id) == nil {
			c.refuse(where.AtName("sas_logical_jbod_id"), "No such JBOD", "sas_logical_jbod_id is %d, and no sas_logical_jbod has that id.", id)
		}
	})
}

func idsOf(profile jsondoc.Object) (ids []int64) {
	for _, jbod := range jbodsOf(profile) {
		ids = append(ids, jbod.Int("id"))
	}
	slices.Sort(ids)
	return ids
}

func gapped(ids []int64) bool { return len(ids) > 0 && ids[len(ids)-1] > int64(len(ids)) }

// checkIDs only warns of a gap that a removal leaves, since no source says
// whether an appliance refuses that.
func (c checker) checkIDs(before jsondoc.Object) {
	ids, old := idsOf(c.doc), idsOf(before)
	where := c.Parent
	isLast := func(j JBOD) bool { return len(ids) > 0 && j.ID.ValueInt64() == ids[len(ids)-1] }
	if last := slices.IndexFunc(c.JBODs.Items, isLast); last >= 0 {
		where = c.jbodPath(last, "id")
	}
	removed := slices.ContainsFunc(old, func(id int64) bool { return !slices.Contains(ids, id) })
	switch {
	case slices.Equal(ids, old):
	case len(slices.Compact(slices.Clone(ids))) < len(ids):
		c.refuse(where, "Duplicate JBOD ids", "With those that are inherited or not declared, the JBODs would have the ids %v.", ids)
	case gapped(ids) && (removed || gapped(old)):
		c.diags.AddAttributeWarning(where, "Gap in the JBOD ids", fmt.Sprintf("The JBODs would have the ids %v, which the appliance may refuse. "+
			"To renumber one and keep its data, set its sas_logical_jbod_uri and then change its id.", ids))
	case gapped(ids):
		c.refuse(where, "Gap in the JBOD ids", "The ids must run 1, 2, 3 and so on, and would be %v.", ids)
	}
}

func (c checker) checkExistingJBODs(before jsondoc.Object) {
	for i, jbod := range c.JBODs.Items {
		is := jbodWithURI(c.doc, jbod.uri())
		if is == nil {
			is = jbodWithID(c.doc, jbod.ID.ValueInt64())
		}
		was := jbodWithURI(before, uriOf(is))
		namesake := find(jbodsOf(before), func(other jsondoc.Object) bool {
			return uriOf(other) != "" && other.String("name") == is.String("name") && other.Int("id") != is.Int("id")
		})
		// The mapper has checked the types of both.
		old, _ := jsondoc.View[oneview.JBOD](was)
		next, _ := jsondoc.View[oneview.JBOD](is)
		switch {
		case is == nil:
		case namesake != nil && jbod.uri() == "":
			c.refuse(c.jbodPath(i, "id"), "A JBOD cannot be renumbered by its id alone", "JBOD %q has the id %d, so the id %d stands for other disks. "+
				"To renumber it and keep its data, also set sas_logical_jbod_uri = %q.", is.String("name"), namesake.Int("id"), is.Int("id"), uriOf(namesake))
		case was == nil:
		case len(old.Differences(next)) > 0:
			c.refuse(c.jbodPath(i, old.Differences(next)[0]), "A JBOD's drives cannot change",
				"For a new JBOD in place of %q, remove sas_logical_jbod_uri, or set it to the new JBOD's.", was.String("name"))
		case is.Bool("eraseData") && was["eraseData"] == false:
			c.refuse(c.jbodPath(i, "erase_data"), "erase_data cannot be turned on", "JBOD %q exists, and OneView can only turn erase_data off.", was.String("name"))
		}
	}
}

// checkCapabilities covers the embedded controller, which is the only one that
// a hardware type's storageCapabilities describe.
func (c checker) checkCapabilities(hardwareType jsondoc.Object) {
	capabilities := hardwareType.Object("storageCapabilities")
	supported := func(where path.Path, value types.String, key string) {
		offered, text := capabilities.Strings(key), strings.TrimSpace(value.ValueString())
		isIt := func(o string) bool { return strings.EqualFold(o, text) }
		if text != "" && len(offered) > 0 && !slices.ContainsFunc(offered, isIt) {
			c.refuse(where, "Not supported by the hardware", "The embedded controller of %q does not support %s. It has %s.",
				hardwareType.String("name"), text, strings.Join(offered, ", "))
		}
	}
	for i, controller := range c.Controllers.Items {
		if controller.slot() == embedded {
			supported(c.Parent.AtName("controller").AtListIndex(i).AtName("mode"), controller.Mode, "controllerModes")
		}
	}
	var used int64
	c.eachDrive(func(controller Controller, drive LogicalDrive, _, where path.Path) {
		if controller.slot() != embedded {
			return
		}
		supported(where.AtName("raid_level"), drive.RAIDLevel, "raidLevels")
		supported(where.AtName("drive_technology"), drive.Technology, "driveTechnologies")
		used += drive.Drives.ValueInt64() + drive.in(controllerIn(c.doc, embedded)).Int("numSpareDrives")
		if most := capabilities.Int("maximumDrives"); most > 0 && used > most {
			c.refuse(where.AtName("num_physical_drives"), "Too many drives", "The logical drives need %d drives, and %q holds %d.", used, hardwareType.String("name"), most)
		}
	})
}

const embedded = oneview.EmbeddedSlot
