package localstorage

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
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
func Complete(change lifecycle.Change, req lifecycle.Request, declared Declared) error {
	NumberJBODs(req.Doc, req.Base)
	versions, err := ChangeOf(change, req)
	if err != nil {
		return err
	}
	if !change.Planning && slices.ContainsFunc(versions.Before.JBODs, versions.Before.MakingJBOD) {
		// Sent back without its URI, the entry would be a request for a new JBOD.
		return fmt.Errorf("%w: OneView is still making its JBODs", client.ErrBusy)
	}
	for i, jbod := range jbodsOf(req.Doc) {
		is := versions.After.JBODs[i]
		was := versions.Before.JBODWithURI(is.URI)
		switch {
		case is.URI == "":
		case was == nil:
			if jbod["persistent"] == nil {
				jbod["persistent"] = true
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
	moves := versions.After.ServerURI != "" && versions.After.ServerURI != versions.Before.ServerURI
	for _, controller := range declared.Controllers.Items {
		doc := controllerIn(req.Doc, controller.slot())
		if doc == nil || !controller.ImportConfiguration.ValueBool() {
			continue
		}
		if moves {
			// On another server, each controller is configured for the first time again.
			doc["importConfiguration"] = true
		}
		if change.Creating() {
			cancelInherited(doc, controller)
		}
	}
	return nil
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
