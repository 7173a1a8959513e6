package localstorage

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// stockedDrive is a disk that a logical drive or JBOD could be given. What is not known of it is zero.
type stockedDrive struct {
	location, technology string
	sizeGB               int64
	free                 bool
	// enclosure and frame are URIs, for a disk in a drive enclosure.
	enclosure, frame string
}

// demand is a need for disks: for the one at a location, or for some of a kind.
type demand struct {
	owner                string
	count                int64
	location, technology string
	minGB, maxGB         int64
}

func (d demand) fits(drive stockedDrive) bool {
	if d.location != "" {
		return d.location == drive.location
	}
	ofKind := d.technology == "" || drive.technology == "" || strings.EqualFold(d.technology, drive.technology)
	ofSize := drive.sizeGB == 0 || (drive.sizeGB >= d.minGB && (d.maxGB == 0 || drive.sizeGB <= d.maxGB))
	return ofKind && ofSize
}

// driveSupply is the disks that some demands share.
type driveSupply struct {
	drives []stockedDrive
	// slack is how many of those in use come free, where it is not known which.
	slack int
}

// shortage describes a demand that cannot be met, if there is one. It is certain if
// freeing disks would not help. An empty supply is taken to be unknown.
func (s driveSupply) shortage(demands []demand) (description string, certain bool) {
	if len(s.drives) == 0 {
		return "", false
	}
	for _, d := range demands {
		fitting, free := s.count(d)
		needed := s.competing(d, demands)
		if needed <= min(fitting, free+int64(s.slack)) {
			continue
		}
		description = d.describe(needed, fitting, free)
		if needed > fitting {
			return description, true
		}
	}
	return description, false
}

func (s driveSupply) count(d demand) (fitting, free int64) {
	for _, drive := range s.drives {
		if d.fits(drive) {
			fitting++
		}
		if d.fits(drive) && drive.free {
			free++
		}
	}
	return fitting, free
}

// competing adds up the demands that have no other choice than the disks that fit d.
func (s driveSupply) competing(d demand, demands []demand) (needed int64) {
	for _, other := range demands {
		hasOthers := slices.ContainsFunc(s.drives, func(drive stockedDrive) bool {
			return other.fits(drive) && !d.fits(drive)
		})
		if other == d || (!hasOthers && slices.ContainsFunc(s.drives, other.fits)) {
			needed += other.count
		}
	}
	return needed
}

func (d demand) describe(needed, fitting, free int64) string {
	if d.location != "" {
		return fmt.Sprintf("%s needs the one at %s, which is in use", d.owner, d.location)
	}
	text := fmt.Sprintf("%s needs %s", d.owner, impact.DescribeDrives(d.count, d.minGB, d.maxGB, d.technology))
	if needed > d.count {
		text += fmt.Sprintf(", others need %d more of those", needed-d.count)
	}
	return fmt.Sprintf("%s, and %d of the %d that fit are free", text, free, fitting)
}

// enclosedStock is the disks of all drive enclosures, which the plans of one run read once.
type enclosedStock struct {
	mu     sync.Mutex
	read   bool
	drives []stockedDrive
}

// enclosedSupply returns the disks in drive enclosures that pass a test.
func enclosedSupply(
	ctx context.Context, call lifecycle.Call, test func(stockedDrive) bool,
) (supply driveSupply, err error) {
	stock := lifecycle.Shared[enclosedStock](call.Run)
	stock.mu.Lock()
	defer stock.mu.Unlock()
	if !stock.read {
		stock.drives, err = readEnclosedStock(ctx, call.Client)
		stock.read = ctx.Err() == nil
	}
	if err != nil && !unavailable(err) {
		call.Warn("the free drives cannot be counted", "The plan has not checked that there are enough: "+err.Error())
	}
	for _, drive := range stock.drives {
		if test(drive) {
			supply.drives = append(supply.drives, drive)
		}
	}
	return supply, ctx.Err()
}

func readEnclosedStock(ctx context.Context, c *client.Client) (stock []stockedDrive, _ error) {
	enclosures, err := c.Members(ctx, oneview.DriveEnclosures)
	if err != nil {
		return nil, err
	}
	answers, err := readAvailability(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, enclosure := range enclosures {
		drives, err := stockOf(enclosure, answers)
		if err != nil {
			return nil, err
		}
		stock = append(stock, drives...)
	}
	return stock, nil
}

// stockOf takes a disk for free unless the index says that it is not.
func stockOf(doc jsondoc.Object, answers map[string]string) (stock []stockedDrive, _ error) {
	enclosure := newReplyNode(doc, "")
	_, drives := readDriveBays(enclosure)
	for _, drive := range drives {
		stock = append(stock, stockedDrive{
			location: drive.BayURI.ValueString(), technology: drive.Technology.ValueString(), sizeGB: drive.SizeGB.ValueInt64(),
			free:      !strings.EqualFold(answers[path.Base(drive.URI.ValueString())], "no"),
			enclosure: enclosure.text("uri"), frame: enclosure.text("enclosureUri"),
		})
	}
	return stock, enclosure.err()
}
