package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// A profile may be given a bay in place of a server. OneView applies it to the blade that is put there.

func validateBay(config *profileModel, diags *diag.Diagnostics) {
	where := path.Root("enclosure")
	switch {
	case config.Enclosure.IsNull() != config.Bay.IsNull():
		diags.AddAttributeError(where, "enclosure and bay go together", "Set both, or neither.")
	case !mapper.Known(config.Enclosure):
	case lifecycle.NamesNothing(config.Enclosure.ValueString()):
		diags.AddAttributeError(where, "enclosure is empty", `To unassign the profile, set only hardware_name = "".`)
	case mapper.Known(config.HardwareName) || config.AutoAssign.ValueBool():
		diags.AddAttributeError(where, "enclosure conflicts with hardware_name and auto_assign",
			"Name a bay, name a server, or have one picked.")
	}
}

// changesBay reports whether a configuration may put an existing profile in another bay.
func changesBay(config, prior *profileModel) bool {
	stays := config.Bay.Equal(prior.Bay) && config.Enclosure.Equal(prior.Enclosure)
	return !config.Bay.IsNull() && !stays
}

// enterBay gives a document the bay that is declared. It returns the blade that is
// there, if there is one, so that the change is judged like any move to that server.
func enterBay(ctx context.Context, in input, doc jsondoc.Object) (blade jsondoc.Object, _ error) {
	name := in.Declared.HardwareName
	if mapper.Known(name) && lifecycle.NamesNothing(name.ValueString()) && doc.String("enclosureUri") != "" {
		doc["enclosureUri"], doc["enclosureBay"] = nil, nil
	}
	enclosure, number := in.Targets["enclosure"], in.Declared.Bay.ValueInt64()
	staysPut := enclosure.String("uri") == in.Before.String("enclosureUri") && number == in.Before.Int("enclosureBay")
	if enclosure == nil || !mapper.Known(in.Declared.Bay) || staysPut {
		return nil, nil
	}
	bay, err := bayOf(ctx, in, enclosure.String("uri"), number)
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: "bay", Err: err}
	}
	if bay.DeviceURI != "" {
		doc["serverHardwareUri"] = bay.DeviceURI
		return in.Read(ctx, bay.DeviceURI)
	}
	doc["serverHardwareUri"] = nil
	if group := enclosure.String("enclosureGroupUri"); group != "" && in.Declared.EnclosureGroup.IsNull() {
		doc["enclosureGroupUri"] = group
	}
	return nil, nil
}

func bayOf(ctx context.Context, in input, enclosureURI string, number int64) (oneview.DeviceBay, error) {
	enclosure, err := oneview.Read[oneview.EnclosureBays](ctx, in.Read, enclosureURI)
	if err != nil {
		return oneview.DeviceBay{}, err
	}
	i := slices.IndexFunc(enclosure.DeviceBays, func(bay oneview.DeviceBay) bool { return bay.Number == number })
	if i < 0 {
		return oneview.DeviceBay{}, fmt.Errorf("%q has no device bay %d", enclosure.Name, number)
	}
	bay := enclosure.DeviceBays[i]
	_, hasBlade := oneview.Servers.URI(bay.DeviceURI)
	taken := bay.DeviceURI != "" || bay.CoveredByDevice != "" || bay.Presence == "Present"
	if taken && !hasBlade {
		const text = "bay %d of %q is neither empty nor the first bay of a server that OneView knows"
		return bay, fmt.Errorf(text, number, enclosure.Name)
	}
	return bay, nil
}

// checkBayHasType refuses a profile for an empty bay that does not say what blade is to come.
func checkBayHasType(in input, doc jsondoc.Object) error {
	unsure := in.Undecided("template", "server_hardware_type", "server_hardware_type_uri")
	hasType := doc.String("serverHardwareTypeUri") != "" || doc.String("serverProfileTemplateUri") != ""
	if in.Targets["enclosure"] == nil || in.Declared.Bay.IsUnknown() || unsure || hasType {
		return nil
	}
	return errors.New("the bay is empty. Set template or server_hardware_type, to say what kind of blade is to come")
}

// drivesOfNextBlade is what a profile in an empty bay wipes when a blade is put there, which no gate sees.
func (a assessment) drivesOfNextBlade() impact.Impact {
	if a.after.EnclosureURI == "" || a.after.ServerURI != "" {
		return nil
	}
	wasWaiting := a.before.ServerURI == "" && a.before.EnclosureURI == a.after.EnclosureURI && a.before.Bay == a.after.Bay
	var slots []string
	for _, controller := range a.after.Controllers {
		isNew := !wasWaiting || a.before.Controller(controller.Slot) == nil
		if controller.Initialize && (isNew || a.req.Outcome.Ordered) {
			slots = append(slots, controller.Slot)
		}
	}
	if len(slots) == 0 {
		return nil
	}
	what := "logical drives in " + strings.Join(slots, " and ") + " of the blade that is put in the bay"
	return impact.Impact{{Kind: impact.DataLoss, What: what, Why: "initialize wipes any that it has"}}
}

// readBay leaves enclosure and bay to a configuration that has them, and to the import of a profile with no blade.
func readBay(in reading, live *profileModel) {
	if in.Known.Bay.IsNull() && !live.HardwareURI.IsNull() {
		live.Enclosure, live.Bay = types.StringNull(), types.Int64Null()
	}
}
