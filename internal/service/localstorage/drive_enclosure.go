package localstorage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

type driveEnclosureModel struct {
	lifecycle.Base
	Model           types.String `tfsdk:"model"            ov:"model"`
	SerialNumber    types.String `tfsdk:"serial_number"    ov:"serialNumber"`
	FirmwareVersion types.String `tfsdk:"firmware_version" ov:"firmwareVersion"`
	PowerState      types.String `tfsdk:"power_state"      ov:"powerState"`
	FrameURI        types.String `tfsdk:"enclosure_uri"    ov:"enclosureUri"`
	FrameName       types.String `tfsdk:"enclosure_name"   ov:"enclosureName"`
	FrameBay        types.Int64  `tfsdk:"enclosure_bay"    ov:"bay"`
	BayCount        types.Int64  `tfsdk:"drive_bay_count"  ov:"driveBayCount"`

	Bays   types.List `tfsdk:"drive_bays" ov:"-"`
	Drives types.List `tfsdk:"drives"     ov:"-"`
}

type driveBay struct {
	Number   types.Int64  `tfsdk:"bay_number"`
	URI      types.String `tfsdk:"uri"`
	DriveURI types.String `tfsdk:"drive_uri"`
}

type enclosedDrive struct {
	physicalDrive
	BayNumber types.Int64 `tfsdk:"bay_number"`
	Available types.Bool  `tfsdk:"available"`
}

func driveEnclosure() lifecycle.Resource[*driveEnclosureModel] {
	return lifecycle.Resource[*driveEnclosureModel]{Name: "drive_enclosure", Kind: oneview.DriveEnclosures,
		Read: readDriveEnclosure, Schema: schema.Schema{
			Attributes: attrs.Join(lifecycle.Metadata("state", "status"), attrs.Map{
				"name":             attrs.Name("Name of the drive enclosure."),
				"model":            attrs.ReadOnlyString("Product name."),
				"serial_number":    attrs.ReadOnlyString("Serial number."),
				"firmware_version": attrs.ReadOnlyString("Firmware version."),
				"power_state":      attrs.ReadOnlyString("Power state, such as `On` or `Off`."),
				"enclosure_uri":    attrs.ReadOnlyString("URI of the frame that holds it."),
				"enclosure_name":   attrs.ReadOnlyString("Name of the frame that holds it."),
				"enclosure_bay":    attrs.ReadOnlyInt("Number of its device bay in that frame."),
				"drive_bay_count":  attrs.ReadOnlyInt("Number of drive bays."),
				"drive_bays":       driveBayList(),
				"drives":           enclosedDriveList(),
			}),
		}}
}

func driveBayList() schema.ListNestedAttribute {
	return reportedList("All drive bays, in order.", attrs.Map{
		"bay_number": attrs.ReadOnlyInt("Number of the bay."),
		"uri":        attrs.ReadOnlyString("URI of the bay."),
		"drive_uri":  attrs.ReadOnlyString("URI of the drive in it, or null if it is empty."),
	})
}

func enclosedDriveList() schema.ListNestedAttribute {
	return reportedList("The drives, in the order of their bays.", attrs.Join(physicalDriveAttributes(), attrs.Map{
		"bay_number": attrs.ReadOnlyInt("Number of the bay that holds the drive."),
		"available":  attrs.ReadOnlyBool("Whether the appliance lists the drive as free for a new JBOD."),
	}))
}

func readDriveEnclosure(
	ctx context.Context, reading lifecycle.Reading[*driveEnclosureModel], live *driveEnclosureModel,
) (*driveEnclosureModel, error) {
	enclosure := newReplyNode(reading.Doc, "")
	bays, drives := readDriveBays(enclosure)
	if enclosure.err() != nil {
		return nil, enclosure.err()
	}
	if err := markAvailable(ctx, reading.Call, drives); err != nil {
		return nil, fmt.Errorf("finding which drives are free: %w", err)
	}
	var baysErr, drivesErr error
	live.Bays, baysErr = reportedValue(ctx, driveBayList(), bays)
	live.Drives, drivesErr = reportedValue(ctx, enclosedDriveList(), drives)
	return live, errors.Join(baysErr, drivesErr)
}

func readDriveBays(enclosure replyNode) (bays []driveBay, drives []enclosedDrive) {
	number := func(bay replyNode) types.Int64 {
		return bay.number("driveBayLocation.locationEntries[type=Bay].value", 1)
	}
	nodes := enclosure.children("driveBays")
	slices.SortStableFunc(nodes, func(a, b replyNode) int {
		return cmp.Compare(number(a).ValueInt64(), number(b).ValueInt64())
	})
	for _, bay := range nodes {
		held := bay.child("drive")
		bays = append(bays, driveBay{Number: number(bay), URI: bay.attribute("uri"), DriveURI: held.attribute("uri")})
		if len(held.doc) > 0 {
			drive := enclosedDrive{physicalDrive: readPhysicalDrive(held), BayNumber: number(bay)}
			drive.BayURI = bay.attribute("uri")
			drives = append(drives, drive)
		}
	}
	return bays, drives
}

// readAvailability asks the index, which alone knows, for "yes" or "no" by the id of
// each drive. It has them under other URIs.
func readAvailability(ctx context.Context, c *client.Client) (map[string]string, error) {
	entries, err := c.List(ctx, "/rest/index/resources", url.Values{"category": {"drives"}})
	if err != nil {
		return nil, err
	}
	answers := map[string]string{}
	for i, doc := range entries {
		entry := newReplyNode(doc, fmt.Sprintf("members[%d]", i))
		if uri := entry.text("uri"); uri != "" {
			answers[path.Base(uri)] = entry.text("attributes.available")
		}
		if entry.err() != nil {
			return nil, entry.err()
		}
	}
	return answers, nil
}

func markAvailable(ctx context.Context, call lifecycle.Call, drives []enclosedDrive) error {
	answers, err := readAvailability(ctx, call.Client)
	if err != nil {
		return err
	}
	unlisted := 0
	for i, drive := range drives {
		answer := answers[path.Base(drive.URI.ValueString())]
		if drives[i].Available = types.BoolValue(strings.EqualFold(answer, "yes")); answer == "" {
			unlisted++
		}
	}
	if unlisted > 0 {
		call.Warn("some drives may be free after all", fmt.Sprintf(
			"The appliance's index says nothing of %d of its drives, so they read as not available. Refresh the drive enclosure in OneView.", unlisted))
	}
	return nil
}
