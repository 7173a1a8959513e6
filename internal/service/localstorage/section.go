// Package localstorage has the disks of a server: controllers, logical drives
// and SAS logical JBODs, and the rule on which changes lose their data.
package localstorage

import (
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// Section is the local_storage block of a profile or template.
type Section struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	ReapplyState      types.String `tfsdk:"reapply_state"      ov:"reapplyState"`

	// Only the data sources have these two, from before API 300.
	Initialize types.Bool `tfsdk:"initialize"           ov:"initialize"`
	Manage     types.Bool `tfsdk:"manage_local_storage" ov:"manageLocalStorage"`

	Controllers mapper.Blocks[Controller] `tfsdk:"controller"       ov:"controllers"`
	JBODs       mapper.Blocks[JBOD]       `tfsdk:"sas_logical_jbod" ov:"sasLogicalJBODs"`
}

// Controller is a controller block.
type Controller struct {
	DeviceSlot             types.String `tfsdk:"device_slot"              ov:"deviceSlot,key"`
	Family                 types.String `tfsdk:"family" ov:"family,default=SmartRAID"`
	Mode                   types.String `tfsdk:"mode"                     ov:"mode"`
	Initialize             types.Bool   `tfsdk:"initialize"               ov:"initialize"`
	ImportConfiguration    types.Bool   `tfsdk:"import_configuration"     ov:"importConfiguration"`
	DriveWriteCache        types.String `tfsdk:"drive_write_cache"        ov:"driveWriteCache,default=Unmanaged"`
	PredictiveSpareRebuild types.String `tfsdk:"predictive_spare_rebuild" ov:"predictiveSpareRebuild,default=Unmanaged"`

	LogicalDrives mapper.Blocks[LogicalDrive] `tfsdk:"logical_drives" ov:"logicalDrives"`
}

// LogicalDrive is a logical_drives block. One that is built on a JBOD has its
// name, count and technology from there.
type LogicalDrive struct {
	JBODID      types.String `tfsdk:"sas_logical_jbod_id" ov:"sasLogicalJBODId,key,number,nonzero"`
	Name        types.String `tfsdk:"name"                ov:"name,key,renamable,unless=sas_logical_jbod_id"`
	RAIDLevel   types.String `tfsdk:"raid_level"          ov:"raidLevel,layout"`
	Drives      types.Int64  `tfsdk:"num_physical_drives" ov:"numPhysicalDrives,layout,nonzero,follows=physical_drives,unless=sas_logical_jbod_id"`
	Technology  types.String `tfsdk:"drive_technology"    ov:"driveTechnology,layout,follows=physical_drives,unless=sas_logical_jbod_id"`
	Spares      types.String `tfsdk:"num_spare_drives"    ov:"numSpareDrives,number,layout,follows=spare_drives"`
	Bootable    types.Bool   `tfsdk:"bootable"            ov:"bootable"`
	Accelerator types.String `tfsdk:"accelerator"         ov:"accelerator,default=Unmanaged"`
	DriveNumber types.Int64  `tfsdk:"drive_number"        ov:"driveNumber,volatile"`

	ReadCache  types.String `tfsdk:"read_cache_policy" ov:"readCachePolicy,default=Unmanaged"`
	WriteCache types.String `tfsdk:"write_cache_policy" ov:"writeCachePolicy,default=Unmanaged"`
	IOPerfMode types.String `tfsdk:"io_perf_mode_enabled" ov:"ioPerfModeEnabled,default=Unmanaged"`

	Locations      types.Set `tfsdk:"physical_drives" ov:"physicalDrives,layout,assigned,follows=raid_level|num_physical_drives|drive_technology|num_spare_drives|spare_drives"`
	SpareLocations types.Set `tfsdk:"spare_drives" ov:"spareDrives,layout,follows=raid_level|num_physical_drives|drive_technology|num_spare_drives|physical_drives"`
}

// JBOD is a sas_logical_jbod block.
type JBOD struct {
	URI         types.String `tfsdk:"sas_logical_jbod_uri" ov:"sasLogicalJBODUri,key,assigned,follows=num_physical_drive|drive_min_size_gb|drive_max_size_gb|drive_technology"`
	ID          types.Int64  `tfsdk:"id"                   ov:"id,key,nonzero"`
	Name        types.String `tfsdk:"name"                 ov:"name,key"`
	Description types.String `tfsdk:"description"          ov:"description"`
	DeviceSlot  types.String `tfsdk:"device_slot"          ov:"deviceSlot"`
	Drives      types.Int64  `tfsdk:"num_physical_drive"   ov:"numPhysicalDrives"`
	MinSizeGB   types.Int64  `tfsdk:"drive_min_size_gb"    ov:"driveMinSizeGB"`
	MaxSizeGB   types.Int64  `tfsdk:"drive_max_size_gb"    ov:"driveMaxSizeGB"`
	Technology  types.String `tfsdk:"drive_technology"     ov:"driveTechnology"`
	EraseData   types.Bool   `tfsdk:"erase_data"           ov:"eraseData"`
	Persistent  types.Bool   `tfsdk:"persistent"           ov:"persistent"`
	Status      types.String `tfsdk:"status"               ov:"status,volatile"`
}

// DriveTechnology is the argument for a kind of drive.
func DriveTechnology(description string) schema.StringAttribute {
	return attrs.Enum(description, "SasHdd", "SasSsd", "SataHdd", "SataSsd", "NvmeSsd")
}

// Blocks returns the controller and sas_logical_jbod blocks of a profile, or
// else of a template.
func Blocks(profile bool) attrs.Blocks {
	const about = "A set of drives in a drive enclosure, for a mezzanine controller. It is known by `id`, or else by `name`."
	var jbods schema.Block = attrs.Set(about, jbodAttributes(), nil)
	if profile {
		jbods = attrs.List(about+" If `sas_logical_jbod_uri` is set, that counts first.", attrs.Join(jbodAttributes(), attrs.Map{
			"sas_logical_jbod_uri": attrs.URI("URI of the JBOD. Set it, with `id` and `device_slot`, to attach one that exists.", oneview.JBODs.Collection),
			"status":               attrs.ReadOnlyString("Health of the JBOD."),
		}), nil)
	}
	return attrs.Blocks{"controller": controllerBlock(profile), "sas_logical_jbod": jbods}
}

func deviceSlot(description string) schema.StringAttribute {
	return attrs.Spelt(description, attrs.Capitalised, nil)
}

func controllerBlock(profile bool) schema.Block {
	attributes := attrs.Map{
		"device_slot": deviceSlot("Where the controller sits: `Embedded`, `Mezz 1` and so on, or `Slot 1` and so on."),
		"family": attrs.Enum("Kind of controller: `SmartRAID` for Smart Array and SR models, or `MegaRAID`, which an MR model needs. "+
			"Changing it destroys the data on the controller's drives.", oneview.SmartRAID, oneview.MegaRAID),
		"mode":                     attrs.Enum("How the controller presents its drives. Gen10 and later use `Mixed`. Changing it destroys the data on the controller's drives.", "Mixed", "RAID", "HBA"),
		"drive_write_cache":        attrs.Enum("Whether the drives' own write caches are used.", "Unmanaged", "Enabled", "Disabled"),
		"predictive_spare_rebuild": attrs.Enum("Whether a spare takes over from a drive that is about to fail. Not for `MegaRAID`.", "Unmanaged", "Enabled", "Disabled"),
		"initialize":               attrs.Bool("Whether a profile made from the template wipes the controller when it is first applied."),
		"import_configuration":     attrs.UnusedBool("Whether existing logical drives are adopted, which only a profile can ask for."),
	}
	if profile {
		attributes["initialize"] = attrs.Trigger("Whether to wipe the controller's logical drives. This is a one-off order: " +
			"it is sent when the controller is first configured, when it goes from `false` to `true`, and when the profile moves " +
			"to another server, unless the controller has JBODs. It is never sent with another change.")
		attributes["import_configuration"] = attrs.Trigger("Whether to adopt the logical drives that are on the controller. A one-off order, like `initialize`.")
	}
	return attrs.List("A storage controller. It is known by `device_slot`.", attributes, attrs.Blocks{"logical_drives": logicalDriveBlock(profile)})
}

func logicalDriveBlock(profile bool) schema.Block {
	return attrs.List("A RAID set. It is known by `sas_logical_jbod_id`, or else by `name`. `logical_drives {}` alone removes all of them.", attrs.Join(attrs.Map{
		"name":                attrs.Trimmed("Name of the logical drive. With `sas_logical_jbod_id` it is only a label in Terraform, since the JBOD has the name."),
		"sas_logical_jbod_id": attrs.Digits("The `id` of the JBOD whose drives it is built on. Unset, it uses drives inside the server."),
		"raid_level":          attrs.Enum("RAID level.", raidLevels...),
		"num_physical_drives": attrs.Count("Number of drives, without spares. `physical_drives` implies it. With `sas_logical_jbod_id` the JBOD decides."),
		"num_spare_drives":    attrs.Digits("Number of spare drives. `spare_drives` implies it. On a JBOD, they are among the JBOD's drives."),
		"drive_technology":    DriveTechnology("Kind of drive to use. Unset, any will do. With `sas_logical_jbod_id` the JBOD decides."),
		"bootable":            attrs.Bool("Whether the server boots from it."),
		"accelerator":         attrs.Enum("How I/O is sped up. `IOBypass` is for SSDs.", "Unmanaged", "ControllerCache", "IOBypass", "None"),
		"read_cache_policy":   attrs.Enum("Whether the controller reads ahead. For Gen11 and later.", policies...),
		"write_cache_policy":  attrs.Enum("Whether the controller holds writes in its protected cache. For Gen11 and later.", policies...),
		"io_perf_mode_enabled": attrs.Enum("Whether I/O bypasses the controller's cache. It needs SSDs, and neither cache policy `Enabled`. "+
			"For Gen11 and later.", policies...),
	}, attrs.If(profile, attrs.Map{
		"physical_drives": attrs.SetOf(attrs.Spelt("Locations of the drives to build it on, such as `1I:1:1`, from `oneview_available_controllers`. "+
			"Unset, OneView chooses. Changing them rebuilds it, which destroys its data.", spellLocation, nil)),
		"spare_drives": attrs.SetOf(attrs.Spelt("Locations of its spare drives. Changing them rebuilds it, which destroys its data.", spellLocation, nil)),
		"drive_number": attrs.ReadOnlyInt("Number that the controller gave it."),
	})), nil)
}

var (
	policies      = []string{"Unmanaged", "Enabled", "Disabled"}
	portBoxAndBay = regexp.MustCompile(`(?i)^\d+[IE]:\d+:\d+$`)
)

// spellLocation leaves the letter case of any other form alone.
func spellLocation(typed string) string {
	typed = strings.TrimSpace(typed)
	if portBoxAndBay.MatchString(typed) {
		return strings.ToUpper(typed)
	}
	return typed
}

var raidLevels = []string{
	"RAID0", "RAID1", "RAID1ADM", "RAID1Triple", "RAID5", "RAID6", "RAID10", "RAID10ADM", "RAID10Triple", "RAID50",
	"RAID60",
}

func jbodAttributes() attrs.Map {
	return attrs.Map{
		"id":                 attrs.ElementID("Number of the JBOD. They must run 1, 2, 3 and so on. Unset, it takes the next one."),
		"name":               attrs.Trimmed("Name of the JBOD."),
		"description":        attrs.String("Description of the JBOD."),
		"device_slot":        deviceSlot("Slot of the controller that it is connected to, such as `Mezz 1`."),
		"num_physical_drive": attrs.Count("Number of drives."),
		"drive_min_size_gb":  attrs.Count("Smallest drive to use, in GB."),
		"drive_max_size_gb":  attrs.Count("Largest drive to use, in GB."),
		"drive_technology":   DriveTechnology("Kind of drive to use."),
		"erase_data":         attrs.Bool("Whether the drives are sanitised when the JBOD is deleted. On an existing JBOD it can only be turned off."),
		"persistent":         attrs.Bool("Whether the JBOD outlives the profile."),
	}
}

// ForgetAssigned takes out the disks that the appliance has chosen, and the JBODs that it has made for the profile.
func (s Section) ForgetAssigned() {
	for _, controller := range s.Controllers.Items {
		for i := range controller.LogicalDrives.Items {
			drive := &controller.LogicalDrives.Items[i]
			drive.Locations, drive.SpareLocations = types.SetNull(types.StringType), types.SetNull(types.StringType)
		}
	}
	for i, jbod := range s.JBODs.Items {
		if !jbod.Persistent.ValueBool() {
			s.JBODs.Items[i].URI = types.StringNull()
		}
	}
}
