package localstorage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type serverInventoryModel struct {
	lifecycle.Base
	Controllers types.List   `tfsdk:"controllers" ov:"-"`
	JSON        types.String `tfsdk:"json"        ov:"-"`
}

type installedController struct {
	Model         types.String            `tfsdk:"model"`
	Status        types.String            `tfsdk:"status"`
	Drives        []installedDrive        `tfsdk:"drives"`
	LogicalDrives []installedLogicalDrive `tfsdk:"logical_drives"`
	// Slot is the number that the iLO gives its slot, if it does.
	Slot string `tfsdk:"-"`
}

type installedDrive struct {
	Location     types.String `tfsdk:"location"`
	Model        types.String `tfsdk:"model"`
	SerialNumber types.String `tfsdk:"serial_number"`
	SizeGB       types.Int64  `tfsdk:"size_gb"`
	Technology   types.String `tfsdk:"drive_technology"`
	Status       types.String `tfsdk:"status"`
}

type installedLogicalDrive struct {
	Name      types.String `tfsdk:"name"`
	RAIDLevel types.String `tfsdk:"raid_level"`
	Status    types.String `tfsdk:"status"`
}

// inventoryDialect has the JSON keys of one of the two inventories. OneView
// passes on the iLO's own schemas: Smart Storage, and from Gen10 Plus, Redfish.
type inventoryDialect struct {
	route, model                     string
	drives, location, protocol, size string
	sizePerGB                        float64
	logicalDrives, name, raidLevel   string
}

var inventoryDialects = []inventoryDialect{{
	route: "localStorage", model: "Model",
	drives: "PhysicalDrives", location: "Location", protocol: "InterfaceType", size: "CapacityMiB",
	sizePerGB:     1e9 / (1 << 20),
	logicalDrives: "LogicalDrives", name: "LogicalDriveName", raidLevel: "Raid",
}, {
	route: "localStorageV2", model: "Name",
	drives: "Drives", location: "PhysicalLocation.PartLocation.ServiceLabel", protocol: "Protocol", size: "CapacityBytes",
	sizePerGB:     1e9,
	logicalDrives: "Volumes", name: "Name", raidLevel: "RAIDType",
}}

func serverInventory() lifecycle.Resource[*serverInventoryModel] {
	return lifecycle.Resource[*serverInventoryModel]{
		Name: "server_hardware_local_storage", Kind: oneview.Servers, Read: readServerInventory,
		Schema: schema.Schema{Attributes: attrs.Map{
			"name":        attrs.Name("Name of the server."),
			"controllers": installedControllerList(),
			"json":        attrs.ReadOnlyString("Both of the appliance's replies in full, for `jsondecode`: an object with the keys `localStorage` and `localStorageV2`, each null if the server lacks it."),
		}},
	}
}

func installedControllerList() schema.ListNestedAttribute {
	return reportedList("The storage controllers.", attrs.Map{
		"model":  attrs.ReadOnlyString("Product name of the controller."),
		"status": attrs.ReadOnlyString("Health of the controller, such as `OK`."),
		"drives": reportedList("The drives that are connected to it.", attrs.Join(driveFacts(), attrs.Map{
			"location": attrs.ReadOnlyString("Port, box and bay of the drive, as the iLO spells them."),
		})),
		"logical_drives": reportedList("The logical drives that it holds.", attrs.Map{
			"name":       attrs.ReadOnlyString("Name of the logical drive on the controller."),
			"raid_level": attrs.ReadOnlyString("RAID level, such as `RAID1`."),
			"status":     attrs.ReadOnlyString("Health of the logical drive, such as `OK`."),
		}),
	})
}

// inventory is the storage inside a server, from both of the appliance's replies.
type inventory struct {
	controllers []installedController
	replies     jsondoc.Object
	states      []string
	// collected is true if a current reply lists a controller.
	collected bool
}

// current lets no reply that lists nothing vouch for a stale one.
func (i inventory) current() bool {
	return i.collected || (len(i.controllers) == 0 && slices.Contains(i.states, "Collected") && !slices.Contains(i.states, "CollectedStale"))
}

func readInventory(ctx context.Context, read oneview.Reader, serverURI string) (inventory, error) {
	found := inventory{replies: jsondoc.Object{}}
	for _, dialect := range inventoryDialects {
		doc, err := read(ctx, serverURI+"/"+dialect.route)
		if err != nil && !errors.Is(err, client.ErrNotFound) {
			return found, fmt.Errorf("reading its %s: %w", dialect.route, err)
		}
		reply := newReplyNode(doc, dialect.route)
		found.replies[dialect.route] = doc
		found.states = append(found.states, cmp.Or(reply.text("collectionState"), "missing"))
		listed := dialect.controllers(reply)
		found.collected = found.collected || (len(listed) > 0 && reply.text("collectionState") == "Collected")
		// A controller may be in both.
		found.controllers = append(found.controllers, slices.DeleteFunc(listed, func(c installedController) bool {
			return slices.ContainsFunc(found.controllers, c.sameAs)
		})...)
		if reply.err() != nil {
			return found, reply.err()
		}
	}
	return found, nil
}

func readServerInventory(
	ctx context.Context, reading lifecycle.Reading[*serverInventoryModel], live *serverInventoryModel,
) (*serverInventoryModel, error) {
	found, err := readInventory(ctx, reading.Client.Get, live.URI.ValueString())
	if err != nil {
		return nil, err
	}
	if !found.current() {
		reading.Warn("its storage inventory may be incomplete", "OneView has no current inventory ("+strings.Join(slices.Compact(found.states), ", ")+"). "+
			"It collects one from a Gen10 or later server that has been powered on. Refresh the server in OneView.")
	}
	text, err := json.Marshal(found.replies)
	if err != nil {
		return nil, err
	}
	live.JSON = types.StringValue(string(text))
	live.Controllers, err = reportedValue(ctx, installedControllerList(), found.controllers)
	return live, err
}

// controllers leaves out an entry that says nothing, such as one with only an empty list of drives.
func (d inventoryDialect) controllers(reply replyNode) (listed []installedController) {
	var nodes []replyNode
	if _, single := reply.value("data").(jsondoc.Object); single {
		nodes = []replyNode{reply.child("data")}
	} else {
		nodes = reply.children("data")
	}
	for _, node := range nodes {
		if c := d.controller(node); !c.Model.IsNull() || len(c.Drives)+len(c.LogicalDrives) > 0 {
			listed = append(listed, c)
		}
	}
	return listed
}

func (d inventoryDialect) controller(node replyNode) installedController {
	const health = "Status.Health"
	controller := installedController{
		Model: node.attribute(d.model), Status: node.attribute(health), Drives: []installedDrive{},
		LogicalDrives: []installedLogicalDrive{},
	}
	controller.Slot = slotNumber(node.doc.String("Location"))
	for _, drive := range node.children(d.drives) {
		controller.Slot = cmp.Or(controller.Slot, slotNumber(drive.text(d.location)))
		if drive.text("Status.State") == "Absent" {
			continue // Redfish's word for an empty bay
		}
		controller.Drives = append(controller.Drives, installedDrive{
			Location: drive.attribute(d.location), Model: drive.attribute("Model"),
			SerialNumber: drive.attribute("SerialNumber"), Status: drive.attribute(health),
			SizeGB:     drive.number(d.size, d.sizePerGB),
			Technology: joinTechnology(drive.text(d.protocol), drive.text("MediaType")),
		})
	}
	for _, drive := range node.children(d.logicalDrives) {
		controller.LogicalDrives = append(controller.LogicalDrives, installedLogicalDrive{
			Name: drive.attribute(d.name), RAIDLevel: spellRAIDLevel(drive.scalar(d.raidLevel)), Status: drive.attribute(health),
		})
	}
	return controller
}

// spellRAIDLevel turns Smart Storage's "1" into RAID1.
func spellRAIDLevel(level string) types.String {
	if strings.IndexAny(level, "0123456789") == 0 {
		level = "RAID" + level
	}
	return mapper.StringOrNull(level)
}

// sameAs goes by the drives, since the two inventories share no id.
func (c installedController) sameAs(other installedController) bool {
	if len(c.Drives) == 0 && len(other.Drives) == 0 {
		return c.Model.Equal(other.Model)
	}
	return slices.ContainsFunc(c.Drives, func(drive installedDrive) bool {
		return !drive.SerialNumber.IsNull() && slices.ContainsFunc(other.Drives, func(o installedDrive) bool {
			return o.SerialNumber.Equal(drive.SerialNumber)
		})
	})
}

var slotInLocation = regexp.MustCompile(`^Slot[ =](\d+)`)

// slotNumber reads "Slot 3" or "Slot=3:Port=1I:Box=1:Bay=1".
func slotNumber(location string) string {
	if match := slotInLocation.FindStringSubmatch(location); match != nil {
		return match[1]
	}
	return ""
}
