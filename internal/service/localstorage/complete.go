package localstorage

import (
	"slices"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// Disarm takes the one-off orders out of a profile that will be sent back. An
// appliance may leave initialize true after use, and would wipe the disks again.
func Disarm(profile jsondoc.Object) {
	for _, controller := range controllersOf(profile) {
		for _, order := range []string{"initialize", "importConfiguration"} {
			if controller.Bool(order) {
				controller[order] = false
			}
		}
	}
}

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

// Complete adds to a profile what its declared disks imply.
func Complete[M lifecycle.Model](change *lifecycle.Change[M], declared Declared) {
	NumberJBODs(change.Doc, change.Base)
	for _, jbod := range jbodsOf(change.Doc) {
		was := disks{profile: change.Before}.jbodWithURI(uriOf(jbod))
		switch {
		case isAttaching(jbod, change.Before):
			if jbod["persistent"] == nil {
				jbod["persistent"] = true
			}
			if !slices.Contains(change.Notes[attachedNote], uriOf(jbod)) {
				change.Notes[attachedNote] = append(change.Notes[attachedNote], uriOf(jbod))
			}
		case was != nil && len(jbodDifferences(was, jbod)) > 0 && !declared.pins(uriOf(jbod)):
			// A JBOD's drives cannot change, so this asks for a new one.
			delete(jbod, "sasLogicalJBODUri")
			delete(jbod, "status")
		}
	}
	if server := change.Doc.String("serverHardwareUri"); server != "" && server != change.Before.String("serverHardwareUri") {
		// On another server, each controller is configured for the first time again.
		for _, controller := range declared.Controllers.Items {
			if doc := controllerIn(change.Doc, controller.slot()); doc != nil && controller.ImportConfiguration.ValueBool() {
				doc["importConfiguration"] = true
			}
		}
	}
}

func (c Controller) slot() string { return attrs.Capitalised(c.DeviceSlot.ValueString()) }

func (j JBOD) uri() string {
	uri, _ := JBODs.URI(j.URI.ValueString())
	return uri
}

// pins reports whether the configuration names a JBOD by its URI.
func (d Declared) pins(uri string) bool {
	return slices.ContainsFunc(d.JBODs.Items, func(jbod JBOD) bool { return jbod.uri() == uri })
}
