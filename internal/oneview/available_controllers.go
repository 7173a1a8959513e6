package oneview

import (
	"context"
	"net/url"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// AvailableController is a storage controller that OneView has found in a server.
type AvailableController struct {
	Slot             string `ov:"deviceSlot"`
	Type             string `ov:"deviceType"`
	Family           string `ov:"family"`
	Model            string `ov:"deviceModel"`
	Firmware         string `ov:"firmwareVersion"`
	MaxLogicalDrives int64  `ov:"maximumLogicalDrives"`
	MaxDrives        int64  `ov:"maximumDrives"`

	// These are what a profile can ask for.
	Modes        []string `ov:"controllerMode.create"`
	RAIDLevels   []string `ov:"raidLevel.create"`
	Technologies []string `ov:"driveTechnology.create"`
	ReadCaches   []string `ov:"readCachePolicy.create"`
	WriteCaches  []string `ov:"writeCachePolicy.create"`

	Drives []InternalDrive `ov:"drives"`
}

// InternalDrive is a disk on such a controller.
type InternalDrive struct {
	Location   string `ov:"location"`
	Technology string `ov:"technology"`
	Allocated  bool   `ov:"isAllocated"`

	// Settings has all of it.
	Settings jsondoc.Object
}

// EmbeddedSlot is a profile's name for the controller that an iLO has in slot 0.
const EmbeddedSlot = "Embedded"

// ProfileSlot is the slot as a profile spells it.
func (c AvailableController) ProfileSlot() string {
	if c.Slot == "Slot 0" {
		return EmbeddedSlot
	}
	return c.Slot
}

// IsIn reports whether a profile's slot may stand for the controller.
func (c AvailableController) IsIn(slot string) bool {
	return slot == c.Slot || slot == c.ProfileSlot() || (slot == EmbeddedSlot && c.Type == EmbeddedSlot)
}

// Drive returns the drive at a location, or nil.
func (c AvailableController) Drive(location string) *InternalDrive {
	return find(c.Drives, func(d InternalDrive) bool { return d.Location == location })
}

// AvailableControllers lists those of a server. There are none until it has been through its self-test.
func AvailableControllers(ctx context.Context, c *client.Client, serverURI string) ([]AvailableController, error) {
	query := url.Values{"serverHardwareUri": {serverURI}}
	// No source shows that the reply has more than its members, so it need not pass for an object.
	value, err := c.GetValue(ctx, Profiles.Collection+"/available-controllers?"+query.Encode())
	if err != nil {
		return nil, err
	}
	reply, err := jsondoc.View[struct {
		Members []AvailableController `ov:"reply.members"`
	}](jsondoc.Object{"reply": value})
	// A member with no slot only describes a family.
	return slices.DeleteFunc(reply.Members, func(m AvailableController) bool { return m.Slot == "" }), err
}
