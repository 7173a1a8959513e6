package impact

import (
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

func TestLossesOfAnUpdateFromTheTemplate(t *testing.T) {
	dropJBOD := func(p *oneview.Profile) { p.JBODs = p.JBODs[:1] }
	grow := func(p *oneview.Profile) { p.JBODs[0].Drives = 6 }
	for name, c := range map[string]struct {
		control oneview.Control
		edit    profileEdit
		want    []string
	}{
		"the same":         {"Checked", func(*oneview.Profile) {}, nil},
		"values left open": {"Checked", func(p *oneview.Profile) { p.JBODs[1] = oneview.JBOD{ID: 2} }, nil},
		"a wider range":    {"Checked", func(p *oneview.Profile) { p.JBODs[0].MaxSizeGB = 900 }, nil},
		"dropped":          {"Checked", dropJBOD, []string{`JBOD "raw"`}},
		"dropped, unsaid":  {"", dropJBOD, []string{`JBOD "raw"`}},
		"dropped, minimum": {"CheckedMinimum", dropJBOD, nil},
		"grown, minimum":   {"CheckedMinimum", grow, nil},
		"grown, unchecked": {"Unchecked", grow, nil},
		"another level":    {"Checked", func(p *oneview.Profile) { p.Controllers[0].Drives[0].RAIDLevel = "RAID0" }, nil},
		"not persistent": {"Checked", func(p *oneview.Profile) {
			p.JBODs[1].Persistent, p.JBODs[1].Settings = false, jsondoc.Object{"persistent": false}
		}, []string{"stops being persistent"}},
	} {
		profile, template := withDisks(), withDisks(c.edit)
		template.StorageControl = c.control
		expectItems(t, name, DiskChange{Before: Disks{Profile: profile}, After: Conformed(profile, template)}.Losses(), c.want...)
	}
}

func TestConformedConnectionsAndVolumes(t *testing.T) {
	profile := oneview.Profile{
		Connections: []oneview.Connection{{ID: 1, NetworkURI: "/a"}, {ID: 2, NetworkURI: "/b"}},
		Attachments: []oneview.Attachment{{ID: 1, VolumeURI: "/made"}, {ID: 2, VolumeURI: "/own"}},
	}
	template := oneview.Profile{Connections: []oneview.Connection{{ID: 1, NetworkURI: "/c"}}, Attachments: []oneview.Attachment{{ID: 1}}}
	expectItems(t, "not managed", Disconnections(profile, Conformed(profile, template), serverThatIs("On")))
	template.ManagesConnections = true
	conformed := Conformed(profile, template)
	expectItems(t, "managed", Disconnections(profile, conformed, serverThatIs("On")), "it loses /a", "is removed")
	expectItems(t, "server off", Disconnections(profile, conformed, serverThatIs("Off")))
	if leaving := Leaving(profile, conformed); len(leaving) != 1 || leaving[0].VolumeURI != "/own" {
		t.Errorf("these leave: %v", leaving)
	}
}
