package enclosure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

const (
	baselineKey, forceKey = "firmwareBaselineUri", "forceInstallFirmware"
	modeKey, unmanagedKey = "logicalInterconnectUpdateMode", "updateFirmwareOnUnmanagedInterconnect"
	validateKey           = "validateIfLIFirmwareUpdateIsNonDisruptive"

	firmwareOrder = "the firmware installation"

	enclosureOnly, sharedOnly = "EnclosureOnly", "SharedInfrastructureOnly"
	orchestrated              = "Orchestrated"
)

var (
	firmwareTargets = []string{enclosureOnly, sharedOnly, "SharedInfrastructureAndServerProfiles"}
	updateModes     = []string{orchestrated, "Parallel"}
)

// firmware is a baseline, and the options of the order that installs it. Legacy
// state holds the assigned ones as the appliance reported them, declared or not.
type firmware struct {
	Baseline  types.String `tfsdk:"firmware_baseline_uri"                            ov:"firmwareBaselineUri,assigned"`
	Force     types.Bool   `tfsdk:"force_install_firmware"                           ov:"-"`
	Target    types.String `tfsdk:"firmware_update_on"                               ov:"-"`
	Mode      types.String `tfsdk:"logical_interconnect_update_mode"                 ov:"-,assigned"`
	Unmanaged types.Bool   `tfsdk:"update_firmware_on_unmanaged_interconnect"        ov:"-,assigned"`
	Validate  types.Bool   `tfsdk:"validate_if_li_firmware_update_is_non_disruptive" ov:"-,assigned"`
}

func firmwareBlock() schema.Block {
	const notInCreate = " A create does not use it."
	return attrs.Single("The firmware of its frames. It is installed when `firmware_baseline_uri` or `firmware_update_on` changes, "+
		"or `force_install_firmware` is turned on. The other arguments only say how.", attrs.Map{
		"firmware_baseline_uri":  attrs.URI("URI of the service pack.", oneview.FirmwareBundles.Collection),
		"force_install_firmware": attrs.Switch("Whether a version is installed over the same or a newer one."),
		"firmware_update_on":     attrs.Uncomputed(attrs.Enum("What is updated. With the server profiles, running servers restart. Default: `"+sharedOnly+"`."+notInCreate, firmwareTargets...)),
		"logical_interconnect_update_mode": attrs.Uncomputed(attrs.Enum(
			"Whether the interconnects restart one side at a time, or all at once, which interrupts traffic. Default: `"+orchestrated+"`."+notInCreate, updateModes...)),
		"update_firmware_on_unmanaged_interconnect":        attrs.Switch("Whether unmanaged interconnects are updated too." + notInCreate),
		"validate_if_li_firmware_update_is_non_disruptive": attrs.Switch("Whether an update that would interrupt traffic is refused." + notInCreate),
	}, nil)
}

// readOptions is for the data source, which shows how the last order was given.
func (f *firmware) readOptions(doc jsondoc.Object) {
	flag := func(key string) types.Bool {
		if value, ok := doc[key].(bool); ok {
			return types.BoolValue(value)
		}
		return types.BoolNull()
	}
	f.Force, f.Unmanaged, f.Validate = flag(forceKey), flag(unmanagedKey), flag(validateKey)
	f.Mode = mapper.StringOrNull(doc.String(modeKey))
}

func (f firmware) baseline() string {
	uri, _ := attrs.CleanURI(f.Baseline.ValueString(), oneview.FirmwareBundles.Collection)
	return uri
}

func (f firmware) addToCreate(doc jsondoc.Object) {
	if f.baseline() != "" {
		doc[baselineKey], doc[forceKey] = f.baseline(), f.Force.ValueBool()
	}
}

func (f firmware) order() jsondoc.Object {
	order := jsondoc.Object{baselineKey: f.baseline(), "firmwareUpdateOn": f.target(), modeKey: f.mode()}
	for key, flag := range map[string]types.Bool{forceKey: f.Force, unmanagedKey: f.Unmanaged, validateKey: f.Validate} {
		if !flag.IsNull() {
			order[key] = flag.ValueBool()
		}
	}
	return order
}

// target and mode are always sent, since the appliance's defaults appear to interrupt servers.
func (f firmware) target() string {
	return cmp.Or(attrs.Canonical(f.Target.ValueString(), firmwareTargets...), sharedOnly)
}

func (f firmware) mode() string {
	return cmp.Or(attrs.Canonical(f.Mode.ValueString(), updateModes...), orchestrated)
}

// effectOn takes a value that is unknown, or that a later release has added, at its worst.
func (f firmware) effectOn(frames []string) impact.EnclosureFirmware {
	target := f.target()
	if f.Target.IsUnknown() {
		target = ""
	}
	disruptive := f.Mode.IsUnknown() || f.mode() != orchestrated
	return impact.EnclosureFirmware{
		Frames:          frames,
		RestartsServers: target != enclosureOnly && target != sharedOnly,
		Parallel:        target != enclosureOnly && disruptive,
	}
}

// widens reports whether the options ask for more than the prior ones did.
func (f firmware) widens(prior firmware) bool {
	target := strings.TrimSpace(f.Target.ValueString())
	retargeted := target != "" && !strings.EqualFold(target, strings.TrimSpace(prior.Target.ValueString()))
	return retargeted || (f.Force.ValueBool() && !prior.Force.ValueBool())
}

// firmwareOrders goes by what the plan shows, so that a gap in a reply starts no installation.
func firmwareOrders(in logicalInput) []lifecycle.Order {
	planned, prior := in.Plan.Firmware.Get(), in.Prior.Firmware.Get()
	installed := in.Before.Object("firmware").String(baselineKey)
	moved := planned.baseline() != prior.baseline() && planned.baseline() != installed
	// Options that are declared for the first time, as after an import, may have been used already.
	widened := len(in.Prior.Firmware.Items) > 0 && planned.widens(prior)
	if planned.baseline() == "" || (!moved && !widened) {
		return nil
	}
	install := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
		err := in.Patch(ctx, client.Replace("/firmware", planned.order()))
		if errors.Is(err, client.ErrUncertain) {
			err = lifecycle.Final(err) // A second installation could restart servers again.
		}
		if err != nil {
			return nil, fmt.Errorf("installing its firmware: %w", err)
		}
		return nil, nil
	}
	return []lifecycle.Order{{Name: firmwareOrder, First: true, Send: install}}
}

func firmwareImpact(ctx context.Context, in logicalInput, req lifecycle.Request) (impact.Impact, error) {
	effect := in.Plan.Firmware.Get().effectOn(in.Before.Strings("enclosureUris"))
	// An unknown value may turn out to call for an installation.
	undecided := in.Undecided("firmware")
	due := undecided || req.Gives(firmwareOrder)
	disruptive := effect.RestartsServers || effect.Parallel
	if !due || !disruptive {
		return nil, nil
	}
	all, err := inuse.List[oneview.Server](ctx, inuse.For(in.Change), oneview.Servers)
	if undecided {
		return effect.Impact(all).Because("depending on a value that is not known yet"), err
	}
	return effect.Impact(all), err
}
