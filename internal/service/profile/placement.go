package profile

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/localstorage"
)

func validatePlacement(config *profileModel, diags *diag.Diagnostics) {
	auto := config.AutoAssign
	noKind := config.Template.IsNull() && config.HardwareType.IsNull() && config.HardwareTypeURI.IsNull()
	switch {
	case auto.ValueBool() && mapper.Known(config.HardwareName):
		diags.AddAttributeError(path.Root("auto_assign"), "auto_assign conflicts with hardware_name",
			"Either name a server, or have one picked.")
	case auto.ValueBool() && noKind:
		diags.AddAttributeError(path.Root("auto_assign"), "auto_assign needs a kind of server",
			"Set template or server_hardware_type.")
	}
	for argument, narrows := range map[string]bool{
		"hw_filter": len(config.HardwareFilter.Elements()) > 0,
		"min_cores": !config.MinCores.IsNull(), "min_memory_gb": !config.MinMemoryGB.IsNull(),
	} {
		if narrows && !auto.ValueBool() && !auto.IsUnknown() {
			diags.AddAttributeWarning(path.Root(argument), argument+" has no effect",
				"It only narrows the choice that auto_assign = true makes.")
		}
	}
}

// needsServer reports whether a profile should have a server picked, and has none.
func needsServer(config, prior *profileModel) bool {
	wanted := config.AutoAssign.ValueBool() || config.AutoAssign.IsUnknown()
	return wanted && config.HardwareName.IsNull() && prior.HardwareURI.IsNull() && prior.EnclosureURI.IsNull()
}

// placeProfile fits a document to the server that the change gives it.
func placeProfile(ctx context.Context, in input, doc jsondoc.Object) (jsondoc.Object, error) {
	target, err := enterBay(ctx, in, doc)
	if err != nil {
		return nil, err
	}
	if target == nil {
		target = in.Targets["hardware_name"]
	}
	server, err := jsondoc.View[oneview.Server](target)
	if err != nil {
		return nil, err
	}
	moves := doc.String("serverHardwareUri") != in.Before.String("serverHardwareUri")
	for key, own := range map[string]string{
		"serverHardwareTypeUri": server.TypeURI, "enclosureGroupUri": server.GroupURI,
	} {
		// What a template or the configuration says stands, for the appliance to judge.
		open := doc.String(key) == in.Before.String(key)
		if open && own != "" && (moves || in.Creating()) {
			doc[key] = own
		}
	}
	assigned := doc["serverHardwareUri"]
	if doc, err = transform(ctx, in.Change, &in.Declared.settings, doc); err != nil {
		return nil, err
	}
	if !in.Declared.Bay.IsNull() {
		doc["serverHardwareUri"] = assigned // An adapted profile has lost it.
	}
	if moves && !in.Creating() {
		// With these, the appliance would leave the profile in its old bay.
		doc["enclosureUri"], doc["enclosureBay"] = nil, nil
	}
	poolOf(in.Run).reserve(server.URI)
	return doc, nil
}

// transform has the appliance adapt an existing profile or template to another
// hardware type or enclosure group, if the document has one.
func transform(
	ctx context.Context, c lifecycle.Change, declared *settings, doc jsondoc.Object,
) (jsondoc.Object, error) {
	oldType, oldGroup := c.Before.String("serverHardwareTypeUri"), c.Before.String("enclosureGroupUri")
	hardwareType, group := doc.String("serverHardwareTypeUri"), doc.String("enclosureGroupUri")
	declaredType, ok := oneview.HardwareTypes.URI(declared.HardwareTypeURI.ValueString())
	if ok && hardwareType == oldType {
		hardwareType = declaredType
	}
	if c.Creating() || (hardwareType == oldType && group == oldGroup) {
		return doc, nil
	}
	_, typeExists := oneview.HardwareTypes.URI(hardwareType)
	_, groupExists := oneview.EnclosureGroups.URI(group)
	if !typeExists || (group != "" && !groupExists) {
		return doc, nil // a plan's name for something that is yet to be created
	}
	query := url.Values{"serverHardwareTypeUri": {hardwareType}}
	if group != "" {
		query.Set("enclosureGroupUri", group)
	}
	adapted, err := c.Client.Get(ctx, c.URI+"/transformation?"+query.Encode())
	if err != nil {
		return nil, fmt.Errorf("adapting it to the other hardware: %w", err)
	}
	return adapted, nil
}

// autoAssign gives the request a server, once its document says what kind it needs.
func autoAssign(ctx context.Context, in input, req lifecycle.Request) error {
	disks, err := localstorage.ChangeOf(in.Change, req)
	if err != nil || in.Planning || disks.After.Assigned() {
		return err
	}
	if !in.Declared.AutoAssign.ValueBool() || !in.Plan.HardwareName.IsUnknown() {
		return nil
	}
	// A server with drives that the profile would wipe is taken only with consent, and only if there is no other.
	wanted, owner := wantedFor(in, disks.After), in.Plan.Name.ValueString()
	server, err := poolOf(in.Run).take(ctx, in.Client, owner, wanted, func(server oneview.Server) (string, error) {
		harm, _, err := localstorage.OldDrives(ctx, in.Read, server.URI, disks.FirstInitialized())
		if len(harm) > 0 {
			return "has logical drives, which initialize wipes only with allow_data_loss", err
		}
		return "", err
	})
	if errors.Is(err, errNoneFree) && in.Consent.DataLoss {
		server, err = poolOf(in.Run).take(ctx, in.Client, owner, wanted, nil)
	}
	if err != nil {
		return &lifecycle.ArgumentError{Argument: "auto_assign", Err: err}
	}
	req.Doc["serverHardwareUri"] = server.URI
	if server.GroupURI != "" {
		req.Doc["enclosureGroupUri"] = server.GroupURI
	}
	return nil
}

func wantedFor(in input, profile oneview.Profile) wanted {
	return wanted{
		typeURI: profile.HardwareTypeURI, groupURI: profile.EnclosureGroupURI,
		filters: mapper.Strings(in.Declared.HardwareFilter),
		cores:   in.Declared.MinCores.ValueInt64(), memoryGB: in.Declared.MinMemoryGB.ValueInt64(),
	}
}

// pickAnother is the remedy if another process took the server that was picked.
// The pool offers each server once, so this ends.
func pickAnother(ctx context.Context, in input, failure lifecycle.Failure) error {
	refusal, refused := errors.AsType[*client.APIError](failure.Err)
	if in.Plan == nil || !refused || errors.Is(failure.Err, client.ErrUncertain) || (in.Creating() && in.URI != "") {
		return failure.Err
	}
	pool, owner := poolOf(in.Run), in.Plan.Name.ValueString()
	server, err := oneview.Read[oneview.Server](ctx, in.Client.Get, pool.pickedFor(owner).URI)
	if err != nil || server.URI == "" || (in.URI != "" && server.ProfileURI == in.URI) {
		return failure.Err
	}
	if !server.Free() || slices.ContainsFunc(serverTakenCodes, refusal.HasCode) {
		pool.giveUp(owner)
		return nil
	}
	pool.release(owner)
	return failure.Err
}

var serverTakenCodes = []string{
	"ProfileAlreadyExistsInServer", "AssignProfileToDeviceBayError", "EnclosureBayUnavailableForProfile",
}

// checkAssignment keeps a gap in a reply from unassigning the profile.
func checkAssignment(ctx context.Context, in input) error {
	if in.Prior == nil || in.Before.String("serverHardwareUri") != "" {
		return nil
	}
	server, err := oneview.Read[oneview.Server](ctx, in.Client.Get, in.Prior.HardwareURI.ValueString())
	if server.ProfileURI == in.URI {
		return fmt.Errorf("the appliance's reply lacks serverHardwareUri, although %q still has this profile. Sending it back would unassign the profile. "+
			"Nothing was changed. Refresh the profile in OneView, and apply again", server.Label())
	}
	return err
}

// mayPickOldDrives reports whether any server that fits has logical drives in the slots.
func mayPickOldDrives(ctx context.Context, in input, profile oneview.Profile, slots []string) (bool, error) {
	if _, known := oneview.HardwareTypes.URI(profile.HardwareTypeURI); !known {
		return true, nil
	}
	servers, err := wantedFor(in, profile).list(ctx, in.Client)
	for _, server := range servers {
		if harm, _, err := localstorage.OldDrives(ctx, in.Read, server.URI, slots); err != nil || len(harm) > 0 {
			return true, err
		}
	}
	return false, err
}
