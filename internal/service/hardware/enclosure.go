package hardware

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type enclosureModel struct {
	lifecycle.Base
	Host             types.String `tfsdk:"host_name"              ov:"-"`
	User             types.String `tfsdk:"user_name"              ov:"-"`
	Password         types.String `tfsdk:"password"               ov:"password"`
	Force            types.Bool   `tfsdk:"force"                  ov:"-"`
	FirmwareURI      types.String `tfsdk:"firmware_baseline_uri"  ov:"-"`
	ForceFirmware    types.Bool   `tfsdk:"force_install_firmware" ov:"-"`
	UpdateFirmwareOn types.String `tfsdk:"update_firmware_on"     ov:"-"`
	GroupURI         types.String `tfsdk:"enclosure_group_uri"    ov:"enclosureGroupUri"`
	Licence          types.String `tfsdk:"licensing_intent"       ov:"licensingIntent"`

	Op    types.String `tfsdk:"op"        ov:"-"`
	Path  types.String `tfsdk:"path"      ov:"-"`
	Value types.String `tfsdk:"value"     ov:"-"`

	ActiveAddress        types.String `tfsdk:"active_oa_preferred_ip"  ov:"activeOaPreferredIP,volatile"`
	StandbyAddress       types.String `tfsdk:"standby_oa_preferred_ip" ov:"standbyOaPreferredIP,volatile"`
	AssetTag             types.String `tfsdk:"asset_tag"               ov:"assetTag"`
	Description          types.String `tfsdk:"description"             ov:"description"`
	EnclosureType        types.String `tfsdk:"enclosure_type"          ov:"enclosureType"`
	BaselineName         types.String `tfsdk:"fw_baseline_name"        ov:"fwBaselineName"`
	BaselineURI          types.String `tfsdk:"fw_baseline_uri"         ov:"fwBaselineUri"`
	FirmwareManaged      types.Bool   `tfsdk:"is_fw_managed"           ov:"isFwManaged"`
	PartNumber           types.String `tfsdk:"part_number"             ov:"partNumber"`
	RackName             types.String `tfsdk:"rack_name"               ov:"rackName,volatile"`
	RefreshState         types.String `tfsdk:"refresh_state"           ov:"refreshState,volatile"`
	SerialNumber         types.String `tfsdk:"serial_number"           ov:"serialNumber"`
	StateReason          types.String `tfsdk:"state_reason"            ov:"stateReason,volatile"`
	UUID                 types.String `tfsdk:"uuid"                    ov:"uuid"`
	DomainID             types.String `tfsdk:"vcm_domain_id"           ov:"vcmDomainId"`
	DomainName           types.String `tfsdk:"vcm_domain_name"         ov:"vcmDomainName"`
	DomainMode           types.String `tfsdk:"vcm_mode"                ov:"vcmMode,bool"`
	DomainURL            types.String `tfsdk:"vcm_url"                 ov:"vcmUrl"`
	ScopeAssignments     types.String `tfsdk:"scope_uris"              ov:"scopesUri"`
	DeviceBayCount       types.Int64  `tfsdk:"device_bay_count"        ov:"deviceBayCount"`
	InterconnectBayCount types.Int64  `tfsdk:"interconnect_bay_count"  ov:"interconnectBayCount"`
	DeviceBays           types.Set    `tfsdk:"device_bays"             ov:"-,volatile"`
	InterconnectBays     types.Set    `tfsdk:"interconnect_bays"       ov:"-,volatile"`
}

type (
	enclosureInput   = lifecycle.Input[*enclosureModel]
	enclosureReading = lifecycle.Reading[*enclosureModel]
)

func (m *enclosureModel) access() access {
	if m == nil {
		return access{}
	}
	return accessBy(m.Host, m.Name, m.User, m.Password, map[string]attr.Value{
		"force": m.Force, "firmware_baseline_uri": m.FirmwareURI,
		"force_install_firmware": m.ForceFirmware, "update_firmware_on": m.UpdateFirmwareOn,
	})
}

var firmwareTargets = []string{"EnclosureOnly", "SharedInfrastructureOnly"}

var enclosureDevice = device[*enclosureModel]{
	typeName: "oneview_enclosure", kind: oneview.Enclosures, hostArgument: "host_name", userArgument: "user_name",
	fixed:      map[string]string{"licensing_intent": "licensingIntent", "enclosure_group_uri": "enclosureGroupUri"},
	discovered: func(m *enclosureModel) bool { return m.EnclosureType.ValueString() == "SY12000" },
	options: func(in enclosureInput, req lifecycle.Request) jsondoc.Object {
		plan, group := in.Plan, req.Doc.String("enclosureGroupUri")
		firmware, _ := attrs.CleanURI(plan.FirmwareURI.ValueString())
		options := jsondoc.Object{
			"enclosureGroupUri": group, "licensingIntent": licenceFor(in.Declared.Licence, group == ""),
			"force": plan.Force.ValueBool(), "firmwareBaselineUri": firmware,
			"forceInstallFirmware": plan.ForceFirmware.ValueBool(),
			"updateFirmwareOn":     attrs.Canonical(plan.UpdateFirmwareOn.ValueString(), firmwareTargets...),
		}
		if group == "" {
			options["state"] = monitoredState
		}
		return options
	},
}

func managedEnclosure() lifecycle.Resource[*enclosureModel] {
	return enclosureDevice.define(lifecycle.Resource[*enclosureModel]{
		Name: "enclosure", Timeout: 2 * addTimeout,
		References: []lifecycle.Reference{
			{Argument: "initial_scope_uris", Kinds: []client.Kind{oneview.Scopes}, ShowURI: true},
		},
		Validate: validateEnclosure, Compare: compareEnclosure, Orders: enclosureOrders, Read: readEnclosureModel,
		Build: lifecycle.Build[*enclosureModel]{Complete: completeEnclosure, Review: enclosureDevice.review},
		Harm:  lifecycle.Harm[*enclosureModel]{OfWrite: firmwareImpact, OfDestroy: enclosureDestroyImpact},
		Store: lifecycle.Store[*enclosureModel]{Update: updateEnclosure, Delete: enclosureDevice.remove},
		Schema: schema.Schema{
			MarkdownDescription: "An enclosure. With `host_name`, it adds a c7000 and its blades, and a destroy removes them. " +
				"With only `name`, it manages a Synergy frame or c7000 that is there, and a destroy leaves it. " +
				"No change of an argument removes an enclosure and adds it again.",
			Attributes: attrs.Join(lifecycle.Metadata("category", "created", "etag", "modified", "state", "status"),
				enclosureArguments(), enclosureResults()),
		},
	})
}

func enclosureArguments() attrs.Map {
	return attrs.Map{
		"name": attrs.Caseless("Name of the enclosure, after which its blades are named. A change renames it. " +
			"Without `host_name`, it is first the name of an enclosure that the appliance has."),
		"host_name": hostAttribute("IP address or host name of the Onboard Administrator of a c7000 to add. " +
			"A change tells the appliance the new address of the same enclosure."),
		"user_name": attrs.Uncomputed(attrs.Trimmed("Name of an administrator of the Onboard Administrator.")),
		"password":  attrs.Secret("Password of that administrator. New credentials are passed on with a refresh of the enclosure."),
		"force":     forceAttribute(),
		"enclosure_group_uri": attrs.URI("URI of its enclosure group. Without one, a c7000 is added only to be monitored. It cannot change afterwards: "+
			"a frame gets its group from its logical enclosure.", oneview.EnclosureGroups.Collection),
		"licensing_intent":       licenceAttribute("It cannot change afterwards."),
		"firmware_baseline_uri":  attrs.Uncomputed(attrs.URI("URI of the firmware to install when the enclosure is added.", oneview.FirmwareBundles.Collection)),
		"force_install_firmware": attrs.Switch("Installs that firmware even over the same or a newer version."),
		"update_firmware_on":     attrs.Uncomputed(attrs.Enum("Which parts get that firmware.", firmwareTargets...)),
		"initial_scope_uris": attrs.SetOf(attrs.Trimmed("Names or URIs of the scopes that the enclosure is in. Despite the name it can change later; " +
			"`[]` takes the enclosure out of all scopes.")),
		"op": attrs.Uncomputed(attrs.Enum("Operation of a PATCH request. The request is sent at create, and when `op`, `path` or `value` changes. "+
			"To repeat it, apply without them and then with them.", patchOperations...)),
		"path":      attrs.Uncomputed(attrs.Trimmed("Path of that request, such as `/uidState` or `/deviceBays/6/bayPowerState`.")),
		"value":     attrs.Uncomputed(attrs.Trimmed("Value of that request, such as `On` or `E-Fuse`.")),
		"power_off": bayConsentAttribute(),
	}
}

func enclosureResults() attrs.Map {
	return attrs.Map{
		"type":                    attrs.ReadOnlyString("Version of the object's JSON form."),
		"active_oa_preferred_ip":  attrs.ReadOnlyString("Address of a c7000's active Onboard Administrator."),
		"standby_oa_preferred_ip": attrs.ReadOnlyString("Address of a c7000's standby Onboard Administrator."),
		"asset_tag":               attrs.ReadOnlyString("Asset tag of a c7000."),
		"description":             attrs.ReadOnlyString("Description of the enclosure."),
		"enclosure_type":          attrs.ReadOnlyString("Kind of enclosure, such as `SY12000` or `C7000`."),
		"fw_baseline_name":        attrs.ReadOnlyString("Name of its firmware baseline."),
		"fw_baseline_uri":         attrs.ReadOnlyString("URI of its firmware baseline."),
		"is_fw_managed":           attrs.ReadOnlyBool("Whether OneView manages its firmware."),
		"part_number":             attrs.ReadOnlyString("Part number."),
		"rack_name":               attrs.ReadOnlyString("Name of the rack that a c7000 is in."),
		"refresh_state":           attrs.ReadOnlyString("Whether OneView is reading it again."),
		"serial_number":           attrs.ReadOnlyString("Serial number."),
		"state_reason":            attrs.ReadOnlyString("Why it is in its state."),
		"uuid":                    attrs.ReadOnlyString("UUID of the enclosure."),
		"vcm_domain_id":           attrs.ReadOnlyString("ID of a c7000's Virtual Connect domain."),
		"vcm_domain_name":         attrs.ReadOnlyString("Name of a c7000's Virtual Connect domain."),
		"vcm_mode":                attrs.ReadOnlyString("`true` if an appliance manages the c7000."),
		"vcm_url":                 attrs.ReadOnlyString("URL of the appliance that manages the c7000."),
		"device_bay_count":        attrs.ReadOnlyInt("Number of device bays."),
		"interconnect_bay_count":  attrs.ReadOnlyInt("Number of interconnect bays."),
		"device_bays":             deviceBays.attribute("Its device bays"),
		"interconnect_bays":       interconnectBays.attribute("Its interconnect bays"),
	}
}

func enclosureLookup() lookup.Differences {
	added := attrs.Map{"scope_uris": attrs.ReadOnlyString("URI at which the appliance lists the enclosure's scopes.")}
	const unreported = "Always null, because only the resource has a use for it."
	for _, name := range strings.Fields("host_name user_name firmware_baseline_uri update_firmware_on op path value") {
		added[name] = attrs.ReadOnlyString(unreported)
	}
	added["password"] = attrs.ReadOnlySecret(unreported)
	added["force"], added["force_install_firmware"] = attrs.ReadOnlyBool(unreported), attrs.ReadOnlyBool(unreported)
	added["initial_scope_uris"] = attrs.SetOf(attrs.ReadOnlyString("URIs of the scopes that the enclosure is in."))
	return lookup.Differences{
		Description: "Looks up a Synergy frame or a c7000 enclosure.", Drop: []string{"power_off"}, Attributes: added,
	}
}

func completeEnclosure(ctx context.Context, in enclosureInput, req lifecycle.Request) (lifecycle.Request, error) {
	planned, name := in.Plan.access(), in.Before.String("name")
	foundByName := in.Prior == nil && planned.host == ""
	switch {
	case in.Creating():
	case foundByName && !in.Stored() && !strings.EqualFold(name, strings.TrimSpace(planned.name)):
		// It is a serial number or a URI, to which the next apply would rename the enclosure.
		return req, blame("name", "name must be the enclosure's name, which is %q", name)
	case foundByName, requestOf(in.Plan).renames():
		// A name that only found the enclosure, or that the request replaces, renames nothing.
		req.Doc["name"] = in.Before["name"]
	default:
		if err := enclosureDevice.checkName(ctx, in); err != nil {
			return req, err
		}
	}
	return enclosureDevice.complete(ctx, in, req)
}

// firmwareImpact is that of adding a c7000 with firmware for its interconnects.
func firmwareImpact(_ context.Context, in enclosureInput, _ lifecycle.Request) (impact.Impact, error) {
	adds := in.Creating() && !in.Plan.Host.IsNull()
	target := attrs.Canonical(in.Plan.UpdateFirmwareOn.ValueString(), firmwareTargets...)
	if !adds || in.Plan.FirmwareURI.IsNull() || target != "SharedInfrastructureOnly" {
		return nil, nil
	}
	return cutsOffAnyBlade("the interconnects get new firmware"), nil
}

func cutsOffAnyBlade(why string) impact.Impact {
	return impact.Impact{{Kind: impact.CutOff, What: "any blade that is on", Why: why, Asked: true}}
}

func enclosureDestroyImpact(ctx context.Context, in enclosureInput) (impact.Impact, error) {
	if enclosureDevice.staysBecause(in.Prior) != "" {
		return nil, nil
	}
	return removalImpact(ctx, in.Client, func(server oneview.Server) bool { return server.EnclosureURI == in.URI })
}

// updateEnclosure stands in for the PUT that an enclosure lacks.
func updateEnclosure(ctx context.Context, in enclosureInput, req lifecycle.Request) error {
	// Only now is this certain: the same apply may make the frame's logical enclosure.
	if in.Before.String("enclosureGroupUri") == "" && req.Doc.String("enclosureGroupUri") != "" {
		return blame("enclosure_group_uri", "it is in no enclosure group, and this resource cannot put it in one. "+
			"A frame gets its group from its logical enclosure, and a c7000 when it is added")
	}
	if name := req.Doc.String("name"); name != "" && name != in.Before.String("name") {
		return patch(ctx, in.Call, in.URI, client.Replace("/name", name))
	}
	return nil
}

func sendEnclosureLogin(ctx context.Context, in enclosureInput) error {
	admin := in.Secrets.access()
	options := jsondoc.Object{"address": admin.host, "username": admin.user, "password": admin.password}
	if err := refresh(ctx, in.Call, in.URI, jsondoc.Object{"refreshForceOptions": options}); err != nil {
		return fmt.Errorf("passing on the credentials: %w", err)
	}
	return nil
}

func readEnclosureModel(ctx context.Context, in enclosureReading, live *enclosureModel) (_ *enclosureModel, err error) {
	live.Host = orNull(in.Known.Host)
	if r := requestOf(in.Known); r.renames() && live.Name.ValueString() == r.value && mapper.Known(in.Known.Name) {
		live.Name = in.Known.Name
	}
	groups, err := interconnectGroups(ctx, in.Found)
	if err != nil {
		return nil, err
	}
	live.DeviceBays, err = deviceBays.read(ctx, in.Doc, func(bay *bayModel) { bay.EnclosureURI = live.URI })
	if err != nil {
		return nil, err
	}
	live.InterconnectBays, err = interconnectBays.read(ctx, in.Doc, func(bay *bayModel) {
		bay.InterconnectGroup = mapper.StringOrNull(groups[bay.InterconnectBay.ValueInt64()])
	})
	return live, err
}
