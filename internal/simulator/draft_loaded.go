package simulator

import (
	"bytes"
	"slices"
)

// A real appliance accepted what a loaded profile or template holds. So a part
// that comes back as it was is neither checked against guesses nor filled in.

var (
	placementKeys  = []string{"serverHardwareUri", "enclosureUri", "enclosureBay", "serverHardwareTypeUri", "enclosureGroupUri"}
	identifierKeys = []string{
		"macType", "wwnType", "serialNumberType", "serialNumber", "uuid", "profileUUID",
		"iscsiInitiatorName", "iscsiInitiatorNameType", "hostNVMeQualifiedName", "hostNVMeQualifiedNameType",
	}
	bladeKeys      = []string{"affinity", "hideUnusedFlexNics"}
	complianceKeys = slices.Concat([]string{"serverProfileTemplateUri"}, bladeKeys, sectionNames)
)

// findKept notes the parts that are unchanged. On other hardware none is.
func (d *draft) findKept() {
	changed := func(key string) bool { return !bytes.Equal(encode(d.old[key]), encode(d.doc[key])) }
	if !d.loaded[d.old.uri()] || slices.ContainsFunc(placementKeys, changed) {
		return
	}
	d.assumeSecretsUnchanged()
	d.kept = slices.DeleteFunc(slices.Concat(placementKeys, identifierKeys, complianceKeys), changed)
}

// assumeSecretsUnchanged fills in the CHAP secrets that a snapshot leaves out.
// Otherwise sending one again would look like a change that needs the server off.
func (d *draft) assumeSecretsUnchanged() {
	for _, connection := range connectionsOf(d.doc) {
		was, is := d.oldConnection(connection).child("boot").child("iscsi"), connection.child("boot").child("iscsi")
		for _, key := range []string{"chapSecret", "mutualChapSecret"} {
			if value, listed := was[key]; listed && value == nil && is.has(key) {
				was[key] = is[key]
			}
		}
	}
}

func (d *draft) keeps(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(d.kept, key) })
}

// unlessKept skips a step if all that it looks at is unchanged.
func (d *draft) unlessKept(step func() error, keys ...string) func() error {
	if d.keeps(keys...) {
		return func() error { return nil }
	}
	return step
}

func (d *draft) restoreKeptSections() {
	for _, name := range sectionNames {
		if d.keeps(name) && d.old[name] != nil {
			d.doc.set(d.old.pick(name))
		}
	}
}
