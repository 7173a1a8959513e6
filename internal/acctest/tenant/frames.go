package tenant

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

var bayPowerPath = regexp.MustCompile(`^/deviceBays/(\d+)/bayPowerState$`)

// actualBay returns 0 unless a spare is shown in that bay.
func (i *inventory) actualBay(frame string, shown int64) int64 {
	for at, number := range i.shownBays {
		if at.frame == frame && number == shown {
			return at.number
		}
	}
	return 0
}

// admitFramePatch lets a test e-fuse the bay of a spare, and switch its frame's locator light.
func (t *Tenant) admitFramePatch(ctx context.Context, r request, frame jsondoc.Object) error {
	operations := objectsAt(r.body)
	if len(operations) != 1 {
		return notOurs(r)
	}
	if operations[0].String("path") == "/uidState" {
		t.keepSpare(frame)
		return nil
	}
	match := bayPowerPath.FindStringSubmatch(operations[0].String("path"))
	if match == nil {
		return notOurs(r)
	}
	shown, _ := strconv.ParseInt(match[1], 10, 64) // Too large a number is no spare's.
	number := t.actualBay(r.path, shown)
	for _, at := range frame.Objects("deviceBays") {
		if blade := at.String("deviceUri"); at.Int("bayNumber") == number && t.isSpare(blade) {
			operations[0]["path"] = fmt.Sprintf("/deviceBays/%d/bayPowerState", number)
			t.mu.Lock()
			t.eFused[blade] = true
			t.mu.Unlock()
			return t.checkFree(ctx, blade)
		}
	}
	return notOurs(r)
}

// showBays gives a spare, its profile and its frame the simulator's number for its bay.
func (t *Tenant) showBays(doc jsondoc.Object) {
	renumber := func(holder jsondoc.Object, frame, key string) bool {
		number, isSpare := t.shownBays[bay{frame, holder.Int(key)}]
		if isSpare {
			holder[key] = jsondoc.Int(number)
		}
		return isSpare
	}
	renumber(doc, doc.String("locationUri"), "position")
	renumber(doc, doc.String("enclosureUri"), "enclosureBay")
	if frame := doc.String("uri"); slices.Contains(t.frames, frame) {
		doc.SetObjects("deviceBays", slices.DeleteFunc(doc.Objects("deviceBays"), func(at jsondoc.Object) bool { return !renumber(at, frame, "bayNumber") }))
	}
}

// showLostAddress stages the fault of the simulator's blade with no iLO address,
// which no owner can lend, until the test e-fuses its bay.
func (t *Tenant) showLostAddress(doc jsondoc.Object) {
	uri := doc.String("uri")
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lent[uri].shownAs == simulator.BladeWithoutILOName && !t.eFused[uri] {
		doc["mpHostInfo"] = t.simulated.Get(t.simulated.URI(simulator.HardwarePath, simulator.BladeWithoutILOName))["mpHostInfo"]
	}
}
