package localstorage

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type availableControllersModel struct {
	lifecycle.Base
	Controllers types.List `tfsdk:"controllers" ov:"-"`
}

type availableController struct {
	Slot             string           `tfsdk:"device_slot"`
	Family           types.String     `tfsdk:"family"`
	Model            types.String     `tfsdk:"model"`
	Firmware         types.String     `tfsdk:"firmware_version"`
	Modes            types.List       `tfsdk:"modes"`
	RAIDLevels       types.List       `tfsdk:"raid_levels"`
	Technologies     types.List       `tfsdk:"drive_technologies"`
	ReadCaches       types.List       `tfsdk:"read_cache_policies"`
	WriteCaches      types.List       `tfsdk:"write_cache_policies"`
	MaxLogicalDrives int64            `tfsdk:"max_logical_drives"`
	MaxDrives        int64            `tfsdk:"max_drives"`
	Drives           []availableDrive `tfsdk:"drives"`
}

type availableDrive struct {
	installedDrive
	Available bool `tfsdk:"available"`
}

func availableControllers() lifecycle.Resource[*availableControllersModel] {
	return lifecycle.Resource[*availableControllersModel]{
		Name: "available_controllers", Kind: oneview.Servers, Read: readAvailableControllers,
		Schema: schema.Schema{Attributes: attrs.Map{
			"name":        attrs.Name("Name of the server."),
			"controllers": availableControllerList(),
		}},
	}
}

func availableControllerList() schema.ListNestedAttribute {
	choices := func(argument string) schema.ListAttribute {
		return attrs.ListOf(attrs.ReadOnlyString("What it takes as `" + argument + "`."))
	}
	return reportedList("The storage controllers.", attrs.Map{
		"device_slot":          attrs.ReadOnlyString("Where it sits, as a profile spells it."),
		"family":               attrs.ReadOnlyString("Kind of controller: `SmartRAID` or `MegaRAID`."),
		"model":                attrs.ReadOnlyString("Product name of the controller."),
		"firmware_version":     attrs.ReadOnlyString("Version of its firmware."),
		"modes":                choices("mode"),
		"raid_levels":          choices("raid_level"),
		"drive_technologies":   choices("drive_technology"),
		"read_cache_policies":  choices("read_cache_policy"),
		"write_cache_policies": choices("write_cache_policy"),
		"max_logical_drives":   attrs.ReadOnlyInt("Most logical drives that it can hold."),
		"max_drives":           attrs.ReadOnlyInt("Most drives that it can take."),
		"drives": reportedList("The drives inside the server that are connected to it.", attrs.Join(driveFacts(), attrs.Map{
			"location":  attrs.ReadOnlyString("Port, box and bay of the drive, for `physical_drives` and `spare_drives`."),
			"available": attrs.ReadOnlyBool("Whether it is in no logical drive, and no spare. That changes when a profile takes it."),
		})),
	})
}

func readAvailableControllers(
	ctx context.Context, in lifecycle.Reading[*availableControllersModel], live *availableControllersModel,
) (*availableControllersModel, error) {
	found, err := oneview.AvailableControllers(ctx, in.Client, live.URI.ValueString())
	if errors.Is(err, client.ErrNotFound) {
		return nil, fmt.Errorf("this release of OneView, or this API version, does not list controllers: %w\n\n"+
			"Use the data source oneview_server_hardware_local_storage", client.Aside(err))
	}
	if err != nil {
		return nil, fmt.Errorf("reading its controllers: %w", err)
	}
	if len(found) == 0 {
		in.Warn("OneView knows of no controller in it",
			"It finds them once a Gen10 or later server has been through its self-test. Start the server, and refresh it in OneView.")
	}
	controllers := make([]availableController, len(found))
	for i, controller := range found {
		if controllers[i], err = reportController(controller); err != nil {
			return nil, err
		}
	}
	live.Controllers, err = reportedValue(ctx, availableControllerList(), controllers)
	return live, err
}

func reportController(c oneview.AvailableController) (availableController, error) {
	reported := availableController{
		Slot: c.ProfileSlot(), Family: mapper.StringOrNull(c.Family),
		Model: mapper.StringOrNull(c.Model), Firmware: mapper.StringOrNull(c.Firmware),
		Modes: mapper.StringList(c.Modes), RAIDLevels: mapper.StringList(c.RAIDLevels),
		Technologies: mapper.StringList(c.Technologies),
		ReadCaches:   mapper.StringList(c.ReadCaches), WriteCaches: mapper.StringList(c.WriteCaches),
		MaxLogicalDrives: c.MaxLogicalDrives, MaxDrives: c.MaxDrives, Drives: []availableDrive{},
	}
	for i, drive := range c.Drives {
		node := newReplyNode(drive.Settings, fmt.Sprintf("%s: drives[%d]", c.Slot, i))
		reported.Drives = append(reported.Drives, availableDrive{Available: !drive.Allocated, installedDrive: installedDrive{
			Location: node.attribute("location"), Model: node.attribute("model"), SerialNumber: node.attribute("serialNumber"),
			SizeGB: node.number("capacity", 1), Technology: node.attribute("technology"), Status: node.attribute("status"),
		}})
		if node.err() != nil {
			return reported, node.err()
		}
	}
	return reported, nil
}
