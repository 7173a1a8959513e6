package localstorage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// NumberJBODs gives each new JBOD without an id the lowest one that is free.
func NumberJBODs(doc, base jsondoc.Object) {
	next := int64(1)
	for _, jbod := range jbodsOf(doc) {
		if jbod.Int("id") != 0 || slices.ContainsFunc(jbodsOf(base), jbod.Equal) {
			continue
		}
		for jbodWithID(doc, next) != nil {
			next++
		}
		jbod["id"] = jsondoc.Int(next)
	}
}

// Complete adds to the request for a profile what its declared disks imply.
func Complete(ctx context.Context, change lifecycle.Change, req lifecycle.Request, declared Declared) error {
	NumberJBODs(req.Doc, req.Base)
	countNamedDisks(req, declared)
	if err := recallNamedDisks(change, req); err != nil {
		return err
	}
	versions, err := ChangeOf(change, req)
	if err != nil {
		return err
	}
	if !change.Planning && slices.ContainsFunc(versions.Before.JBODs, versions.Before.MakingJBOD) {
		// Sent back without its URI, the entry would be a request for a new JBOD.
		return fmt.Errorf("%w: OneView is still making its JBODs", client.ErrBusy)
	}
	if err := completeJBODs(ctx, change, req, declared, versions); err != nil {
		return err
	}
	forgetOldDisks(versions, declared)
	completeOrders(change, versions, declared)
	return nil
}

func completeJBODs(
	ctx context.Context, change lifecycle.Change, req lifecycle.Request, declared Declared, versions impact.DiskChange,
) error {
	for i, jbod := range jbodsOf(req.Doc) {
		is := versions.After.JBODs[i]
		was := versions.Before.JBODWithURI(is.URI)
		switch {
		case is.URI == "":
		case was == nil:
			if err := describeAttachment(ctx, change.Call, jbod); err != nil {
				return err
			}
			if !slices.Contains(req.Notes[attachedNote], is.URI) {
				req.Notes[attachedNote] = append(slices.Clone(req.Notes[attachedNote]), is.URI)
			}
		case len(was.Differences(is)) > 0 && !declared.pins(is.URI):
			// A JBOD's drives cannot change, so this asks for a new one.
			delete(jbod, "sasLogicalJBODUri")
			delete(jbod, "status")
		}
	}
	return nil
}

// describeAttachment fills an entry in from the JBOD that it attaches, as other clients do.
// One that is missing is left for the appliance to refuse.
func describeAttachment(ctx context.Context, call lifecycle.Call, entry jsondoc.Object) error {
	jbod, err := call.Read(ctx, uriOf(entry))
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return fmt.Errorf("reading the JBOD %s: %w", uriOf(entry), client.Aside(err))
	}
	facts := jsondoc.Object{
		"persistent": true, "name": jbod["name"], "eraseData": jbod["eraseData"],
		"numPhysicalDrives": jbod["numPhysicalDrives"],
		"driveMinSizeGB":    jbod["minSizeGB"], "driveMaxSizeGB": jbod["maxSizeGB"],
	}
	technology, err := reportedTechnology(jbod)
	if !technology.IsNull() {
		facts["driveTechnology"] = technology.ValueString()
	}
	for key, value := range facts {
		if entry[key] == nil && value != nil {
			entry[key] = value
		}
	}
	return err
}

// completeOrders repeats the declared orders on another server, where each controller is configured afresh.
func completeOrders(change lifecycle.Change, versions impact.DiskChange, declared Declared) {
	before, after := versions.Before, versions.After
	arrives := after.ServerURI != "" && after.ServerURI != before.ServerURI
	for _, controller := range declared.Controllers.Items {
		is := after.Controller(controller.slot())
		if is == nil {
			continue
		}
		imports := controller.ImportConfiguration.ValueBool()
		if imports && arrives {
			is.Settings["importConfiguration"] = true
		}
		if imports && change.Creating() {
			cancelInherited(is.Settings, controller)
		}
		// JBODs follow the profile with their data, which initialize would wipe.
		if controller.Initialize.ValueBool() && arrives && before.Assigned() && !after.HasJBODs(is.Slot) {
			is.Settings["initialize"] = true
		}
	}
}

// cancelInherited keeps a template from wiping or adding to what a controller imports.
func cancelInherited(doc jsondoc.Object, declared Controller) {
	if doc.Bool("initialize") {
		doc["initialize"] = false
	}
	if doc["logicalDrives"] == nil {
		return
	}
	doc.SetObjects("logicalDrives", slices.DeleteFunc(drivesOf(doc), func(drive jsondoc.Object) bool {
		isDeclared := func(d LogicalDrive) bool { return strings.TrimSpace(d.Name.ValueString()) == drive.String("name") }
		return !onJBOD(drive) && !slices.ContainsFunc(declared.LogicalDrives.Items, isDeclared)
	}))
}

func (c Controller) slot() string { return attrs.Capitalised(c.DeviceSlot.ValueString()) }

func (j JBOD) uri() string {
	uri, _ := oneview.JBODs.URI(j.URI.ValueString())
	return uri
}

// pins reports whether the configuration names a JBOD by its URI.
func (d Declared) pins(uri string) bool {
	return slices.ContainsFunc(d.JBODs.Items, func(jbod JBOD) bool { return jbod.uri() == uri })
}
