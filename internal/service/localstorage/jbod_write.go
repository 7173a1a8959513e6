package localstorage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

func completeLogicalJBOD(ctx context.Context, in jbodInput, req lifecycle.Request) (lifecycle.Request, error) {
	switch declared := in.Declared; {
	case !in.Creating():
		return req, checkPatchable(declared, in.Before)
	case mapper.Known(declared.BayURIs):
		req.Doc["driveBayUris"] = jsondoc.Strings(bayURIsIn(declared.BayURIs))
	default:
		req.Doc["driveEnclosureUris"] = jsondoc.Strings(enclosureURIsIn(declared.EnclosureURIs))
		req.Doc["driveTechnology"] = splitTechnology(declared.Technology.ValueString())
		return req, completeSizes(ctx, in, req.Doc)
	}
	return req, nil
}

// completeSizes sends both sizes, as all of HPE's clients do. One that is left open
// is that of the smallest or largest drive that fits, so it rules none out.
func completeSizes(ctx context.Context, in jbodInput, doc jsondoc.Object) error {
	if in.Planning || (doc.Int("minSizeGB") > 0 && doc.Int("maxSizeGB") > 0) {
		return nil
	}
	var sizes []int64
	for _, uri := range enclosureURIsIn(in.Declared.EnclosureURIs) {
		enclosure, err := in.Client.GetShared(ctx, uri)
		if err != nil {
			return &lifecycle.ArgumentError{Argument: "drive_enclosure_uris", Err: client.Aside(err)}
		}
		// A drive that cannot be read has no size, and is passed over.
		drives, _ := stockOf(enclosure, nil)
		for _, drive := range drives {
			if drive.sizeGB > 0 && in.Declared.demand("").fits(drive) {
				sizes = append(sizes, drive.sizeGB)
			}
		}
	}
	if len(sizes) > 0 {
		doc["minSizeGB"] = jsondoc.Int(cmp.Or(doc.Int("minSizeGB"), slices.Min(sizes)))
		doc["maxSizeGB"] = jsondoc.Int(cmp.Or(doc.Int("maxSizeGB"), slices.Max(sizes)))
	}
	return nil
}

// checkPatchable stops an update that would record what the JBOD is not. It gets
// this far only if the state that it was planned from was stale, or had a gap.
func checkPatchable(declared *logicalJBODModel, jbod jsondoc.Object) error {
	technology, err := reportedTechnology(jbod)
	var argument string
	switch count := jbod.Int("numPhysicalDrives"); {
	case err != nil:
		return err
	case mapper.Known(declared.Count) && count > 0 && count != declared.Count.ValueInt64():
		argument = "num_physical_drives"
	case mapper.Known(declared.Technology) && !technology.IsNull() && !sameTechnology(declared.Technology, technology):
		argument = "drive_technology"
	case declared.EraseData.ValueBool() && jbod["eraseData"] == false:
		argument = "erase_data"
	default:
		return nil
	}
	return &lifecycle.ArgumentError{Argument: argument, Err: fmt.Errorf(
		"%s differs from what the JBOD has, and only a replacement can change it. Nothing was changed. Plan again, with a refresh", argument)}
}

// patchLogicalJBOD sends one operation at a time, as HPE's own clients do. A
// JBOD has no PUT.
func patchLogicalJBOD(ctx context.Context, in jbodInput, req lifecycle.Request) (err error) {
	for i, operation := range logicalJBODPatches(in.Before, req.Doc) {
		if i > 0 {
			if in.Before, err = in.Client.Get(ctx, in.URI); err != nil {
				return err
			}
		}
		if err := in.Patch(ctx, operation); err != nil {
			return err
		}
	}
	return nil
}

func logicalJBODPatches(before, after jsondoc.Object) (operations []jsondoc.Object) {
	for _, key := range []string{"name", "description"} {
		if after.String(key) != before.String(key) {
			operations = append(operations, client.Replace("/"+key, after.String(key)))
		}
	}
	if after["eraseData"] == false && before["eraseData"] != false {
		operations = append(operations, client.Replace("/eraseData", false))
	}
	return operations
}

// deleteLogicalJBOD looks for a profile only now, not in the plan, because the
// same apply may detach the JBOD first.
func deleteLogicalJBOD(ctx context.Context, in jbodInput) error {
	if err := checkDetached(ctx, in.Client, in.URI, "deleted"); err != nil {
		return err
	}
	return in.Delete(ctx, nil)
}

// checkDetached refuses a JBOD that a profile uses.
func checkDetached(ctx context.Context, c *client.Client, jbodURI, undone string) error {
	uri, err := profileUsing(ctx, c, jbodURI)
	if err != nil || uri == "" {
		return err
	}
	// The URI will do, if the profile cannot be read.
	profile, _ := c.Get(ctx, uri)
	return fmt.Errorf("the server profile %q still uses it. Nothing was %s.\n\n"+
		"Remove the JBOD's sas_logical_jbod block from that profile and apply that first, or destroy the profile",
		cmp.Or(profile.String("name"), uri), undone)
}

func logicalJBODLoss(_ context.Context, in jbodInput) (impact.Impact, error) {
	return lossOfJBOD(in.Before)
}

// lossOfJBOD always lists the JBOD, however little the reply says of it.
func lossOfJBOD(jbod jsondoc.Object) (impact.Impact, error) {
	technology, err := reportedTechnology(jbod)
	drives := "drives that the reply does not count"
	if count := jbod.Int("numPhysicalDrives"); count > 0 {
		drives = impact.DescribeDrives(count, jbod.Int("minSizeGB"), jbod.Int("maxSizeGB"), technology.ValueString())
	}
	what := fmt.Sprintf("JBOD %q (%s)", cmp.Or(jbod.String("name"), jbod.String("uri")), drives)
	return impact.Impact{{Kind: impact.DataLoss, What: what}}, err
}
