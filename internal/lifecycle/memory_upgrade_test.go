package lifecycle

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/oneview"
)

func recalled(t *testing.T, stored string) *memory {
	t.Helper()
	private, err := json.Marshal(map[string][]byte{privateKey: []byte(stored)})
	if err != nil {
		t.Fatal(err)
	}
	var diags diag.Diagnostics
	m := recall(private, &diags)
	if diags.HasError() {
		t.Fatal(diags)
	}
	return m
}

func TestOldContentsBecomeTheDataOfTheSameProfile(t *testing.T) {
	m := recalled(t, `{"protected": true, "contents": [
		"logical drive \"OS \\\"a\\\" in B\" in Embedded (RAID1, 2 x SasSsd)",
		"logical drive \"plain\" in Embedded (no RAID level, 0 x any drive)",
		"the disks on the controller in Slot 1",
		"JBOD \"raid\" in Mezz 1 (logical drive, RAID10, 4 x 3000-4000 GB SasSsd)",
		"JBOD \"raw\" in Mezz 1 (raw disks, 2 x any drive)",
		"SAN volume \"scratch (old)\" (not permanent, /rest/storage-volumes/1)"]}`)
	want := impact.Data(oneview.Profile{
		ServerURI: "/rest/server-hardware/1",
		Controllers: []oneview.Controller{
			{Slot: "Embedded", Drives: []oneview.LogicalDrive{{Name: `OS "a" in B`, RAIDLevel: "RAID1", Drives: 2}, {Name: "plain"}}},
			{Slot: "Slot 1"},
			{Slot: "Mezz 1", Drives: []oneview.LogicalDrive{{JBODID: 1, RAIDLevel: "RAID10"}}},
		},
		JBODs:       []oneview.JBOD{{ID: 1, Name: "raid", Slot: "Mezz 1", Drives: 4}, {ID: 2, Name: "raw", Slot: "Mezz 1", Drives: 2}},
		Attachments: []oneview.Attachment{{VolumeURI: "/rest/storage-volumes/1"}},
	})
	if diff := cmp.Diff(want, m.Data); diff != "" || m.Contents != nil || !m.Protected {
		t.Errorf("the memory is %+v:\n%s", m, diff)
	}
	permanent := impact.Datum{Type: impact.VolumeDatum, URI: "/rest/storage-volumes/2"}
	if (Change{op: &operation{memory: m}}).IsForeign(permanent) {
		t.Error("a volume that the old form left out is blamed on others")
	}
}

func TestOldContentsKeepEmptyApartFromUnknown(t *testing.T) {
	for stored, known := range map[string]bool{`{"contents": []}`: true, `{"contents": null}`: false, `{}`: false} {
		if got := recalled(t, stored).Data != nil; got != known {
			t.Errorf("%s: the data is known = %t", stored, got)
		}
	}
}

func TestOldStateStillSaysWhetherItWasTakenOver(t *testing.T) {
	for stored, want := range map[string]bool{
		`{"notes": {"read": []}}`:            true,
		`{"notes": {"read": [], "own": []}}`: false,
		`{"imported": true}`:                 true,
		`{}`:                                 false,
	} {
		if got := recalled(t, stored).takenOver(); got != want {
			t.Errorf("%s is taken over: %t, want %t", stored, got, want)
		}
	}
}
