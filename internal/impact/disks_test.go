package impact

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/oneview"
)

type profileEdit = func(*oneview.Profile)

// withDisks has a mirror inside its server, a logical drive on one JBOD, and a raw JBOD that persists.
func withDisks(edits ...profileEdit) oneview.Profile {
	profile := oneview.Profile{
		ServerURI: "/servers/1",
		Controllers: []oneview.Controller{
			{Slot: "Embedded", Mode: "Mixed", Drives: []oneview.LogicalDrive{{Name: "boot", RAIDLevel: "RAID1", Drives: 2}}},
			{Slot: "Mezz 1", Mode: "Mixed", Drives: []oneview.LogicalDrive{{JBODID: 1, RAIDLevel: "RAID10"}}},
		},
		JBODs: []oneview.JBOD{
			{URI: "/jbods/raid", ID: 1, Name: "raid", Slot: "Mezz 1", Drives: 4, MinSizeGB: 100, MaxSizeGB: 200},
			{URI: "/jbods/raw", ID: 2, Name: "raw", Slot: "Mezz 1", Drives: 2, Persistent: true},
		},
	}
	for _, edit := range edits {
		edit(&profile)
	}
	return profile
}

// expectItems fails the test unless there is one item for each of want, and it holds that text.
func expectItems(t *testing.T, name string, harm Impact, want ...string) {
	t.Helper()
	if !slices.EqualFunc(harm, want, func(item Item, text string) bool { return strings.Contains(item.String(), text) }) {
		t.Errorf("%s: the harm is %q, want %q", name, harm, want)
	}
}

func unassign(p *oneview.Profile) { p.ServerURI = "" }

func TestRemovalOfDisks(t *testing.T) {
	const boot = `logical drive "boot" in Embedded (RAID1, 2 x any drive)`
	const raid = `JBOD "raid" in Mezz 1 (logical drive, RAID10, 4 x 100-200 GB any drive)`
	const raw = `JBOD "raw" in Mezz 1 (raw disks, 2 x any drive)`
	unbuilt := func(p *oneview.Profile) { p.JBODs[0].URI, p.JBODs[1].URI = "", "" }
	for name, c := range map[string]struct {
		disks Disks
		want  []string
	}{
		"none":               {Disks{}, nil},
		"all":                {Disks{Profile: withDisks()}, []string{boot, raid, raw}},
		"only what persists": {Disks{withDisks(), []string{"/jbods/raid", "/jbods/raw"}}, []string{boot, raid}},
		"unassigned":         {Disks{Profile: withDisks(unassign)}, []string{raid, raw}},
		"only requested":     {Disks{Profile: withDisks(unassign, unbuilt)}, nil},
		"URIs not reported":  {Disks{Profile: withDisks(unbuilt)}, []string{boot, raid, raw}},
		"create failed":      {Disks{Profile: withDisks(unbuilt, func(p *oneview.Profile) { p.State = "CreateFailed" })}, []string{boot}},
		"passed through": {
			Disks{Profile: withDisks(func(p *oneview.Profile) { p.Controllers[0].Drives = nil })},
			[]string{"the disks on the controller in Embedded", raid, raw},
		},
	} {
		expectItems(t, name, c.disks.Removal(), c.want...)
	}
}

func TestLossesOfAChange(t *testing.T) {
	move := func(p *oneview.Profile) { p.ServerURI = "/servers/2" }
	attach := func(jbod oneview.JBOD) profileEdit {
		jbod.ID, jbod.URI = 3, "/jbods/theirs"
		return func(p *oneview.Profile) { p.JBODs = append(p.JBODs, jbod) }
	}
	for name, c := range map[string]struct {
		edit profileEdit
		want []string
	}{
		"nothing":          {func(*oneview.Profile) {}, nil},
		"reordered":        {func(p *oneview.Profile) { slices.Reverse(p.JBODs); slices.Reverse(p.Controllers) }, nil},
		"JBOD renamed":     {func(p *oneview.Profile) { p.JBODs[0].Name = "other" }, nil},
		"move with import": {func(p *oneview.Profile) { move(p); p.Controllers[0].Import = true }, nil},
		"attach":           {attach(oneview.JBOD{Persistent: true}), nil},
		"attach to go":     {attach(oneview.JBOD{}), []string{"will go with the profile"}},
		"move":             {move, []string{"moves to another server"}},
		"unassign":         {unassign, slices.Repeat([]string{"leaves its server"}, 3)},
		"drive removed":    {func(p *oneview.Profile) { p.Controllers[0].Drives = nil }, []string{"it is removed"}},
		"spares":           {func(p *oneview.Profile) { p.Controllers[0].Drives[0].Spares = 1 }, []string{"change num_spare_drives"}},
		"mode":             {func(p *oneview.Profile) { p.Controllers[0].Mode = "HBA" }, []string{`from "Mixed" to "HBA"`}},
		"no controller":    {func(p *oneview.Profile) { p.Controllers = p.Controllers[1:] }, []string{"controller is removed"}},
		"initialize":       {func(p *oneview.Profile) { p.Controllers[1].Initialize = true }, []string{`"raid"`, `"raw"`}},
		"JBOD removed":     {func(p *oneview.Profile) { p.JBODs = p.JBODs[:1] }, []string{"left on the appliance"}},
		"JBOD grown":       {func(p *oneview.Profile) { p.JBODs[0].URI, p.JBODs[0].Drives = "", 6 }, []string{"change num_physical_drive"}},
		"JBOD moved":       {func(p *oneview.Profile) { p.JBODs[1].Slot = "Mezz 2" }, []string{"another controller"}},
		"persistence off":  {func(p *oneview.Profile) { p.JBODs[1].Persistent = false }, []string{"stops being persistent"}},
		"level on a JBOD":  {func(p *oneview.Profile) { p.Controllers[1].Drives[0].RAIDLevel = "RAID5" }, []string{"is rebuilt"}},
		"drive changes JBOD": {
			func(p *oneview.Profile) { p.Controllers[1].Drives[0].JBODID = 2 },
			[]string{"its logical drive is removed", "a logical drive is built on it"},
		},
	} {
		expectItems(t, name, DiskChange{Before: Disks{Profile: withDisks()}, After: withDisks(c.edit)}.Losses(), c.want...)
	}
}

func TestOnlyAKnownRenameKeepsADrive(t *testing.T) {
	change := DiskChange{
		Before: Disks{Profile: withDisks()},
		After:  withDisks(func(p *oneview.Profile) { p.Controllers[0].Drives[0].Name = "os" }),
	}
	expectItems(t, "another name", change.Losses(), `"boot"`)
	change.Renamed = []Rename{{"Embedded", "boot", "os"}}
	expectItems(t, "renamed", change.Losses())
}

func TestFirstInitialized(t *testing.T) {
	after := withDisks(func(p *oneview.Profile) { p.Controllers[0].Initialize = true })
	for name, c := range map[string]struct {
		before oneview.Profile
		want   []string
	}{
		"new profile":      {oneview.Profile{}, []string{"Embedded"}},
		"another server":   {withDisks(unassign), []string{"Embedded"}},
		"known controller": {withDisks(), nil},
	} {
		if got := (DiskChange{Before: Disks{Profile: c.before}, After: after}).FirstInitialized(); !slices.Equal(got, c.want) {
			t.Errorf("%s: the slots are %q", name, got)
		}
	}
}
