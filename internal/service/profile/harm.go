package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/hardware"
	"terraform-provider-oneview/internal/service/localstorage"
)

// assessment is one change of a profile, with the servers that it touches.
type assessment struct {
	input
	req           lifecycle.Request
	disks         impact.DiskChange
	before, after oneview.Profile
	// source is the server that the profile is on, and target the one that it will be on.
	source, target oneview.Server
	// conformed is after, once any update from the template has followed.
	conformed oneview.Profile
	rollout   rollout
}

func assess(ctx context.Context, in input, req lifecycle.Request) (a assessment, err error) {
	a = assessment{input: in, req: req}
	if a.disks, err = localstorage.ChangeOf(in.Change, req); err != nil {
		return a, err
	}
	a.before, a.after, a.conformed = a.disks.Before.Profile, a.disks.After, a.disks.After
	if a.source, err = oneview.Read[oneview.Server](ctx, in.Read, a.before.ServerURI); err != nil {
		return a, err
	}
	a.target = a.source
	if a.after.ServerURI != a.before.ServerURI {
		if a.target, err = oneview.Read[oneview.Server](ctx, in.Read, a.after.ServerURI); err != nil {
			return a, err
		}
	}
	if a.rollout, err = rolloutOf(ctx, in, req.Doc); err != nil {
		return a, err
	}
	if !a.updatesFromTemplate() {
		return a, nil
	}
	template, err := oneview.Read[oneview.Profile](ctx, in.Client.Get, a.after.TemplateURI)
	if err != nil || template.URI == "" {
		return a, err
	}
	a.conformed = impact.Conformed(a.after, template)
	return a, nil
}

func (a assessment) updatesFromTemplate() bool {
	return a.req.Gives(updateFromTemplate, stageFromTemplate)
}

func writeImpact(ctx context.Context, in input, req lifecycle.Request) (impact.Impact, error) {
	a, err := assess(ctx, in, req)
	if err != nil {
		return nil, err
	}
	hardware.AssignmentsOf(in.Run).NoteProfile(in.Change, a.after.Name, a.target)
	disks, err := a.diskLosses(ctx)
	if err != nil {
		return nil, err
	}
	volumes, err := a.volumeHarm(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Concat(disks, a.drivesOfNextBlade(), volumes, a.stops(),
		impact.Disconnections(a.before, a.conformed, a.source)), nil
}

const templateCause = `in the update from the template (whose compliance_control = "CheckedMinimum" would keep extra disks)`

func (a assessment) diskLosses(ctx context.Context) (impact.Impact, error) {
	if a.Creating() {
		oldDrives, err := a.oldDrives(ctx)
		return append(a.disks.Losses(), oldDrives...), err
	}
	harm, err := a.writeLosses()
	if err != nil {
		return nil, err
	}
	if a.req.Gives(reapplyLocalStorage) && !a.Writes(a.req) {
		// With no write to clear it first, an initialize that is stored may be carried out.
		stored, err := oneview.Read[oneview.Profile](ctx, a.Client.Get, a.URI)
		if err != nil {
			return nil, err
		}
		reapplied := impact.DiskChange{Before: a.disks.Before, After: stored}
		harm = append(harm, localstorage.Losses(reapplied).Because("in "+reapplyLocalStorage)...)
	}
	if !a.updatesFromTemplate() {
		return harm, nil
	}
	for _, list := range storageGaps(a.Gaps()) {
		const why = "the appliance's reply lacks it, so it cannot be compared with the template"
		harm = append(harm, impact.Item{Kind: impact.DataLoss, What: "whatever is in " + list.Block, Why: why, Instead: "Refresh the profile in OneView"})
	}
	updated := impact.DiskChange{Before: a.disks.Before, After: a.conformed, Renamed: a.disks.Renamed}
	return append(harm, localstorage.Losses(updated).Because(templateCause)...), nil
}

// writeLosses is what the document itself loses. It names the template where that is the cause.
func (a assessment) writeLosses() (impact.Impact, error) {
	harm := localstorage.Losses(a.disks)
	unsure := a.rollout.undecided("local_storage", "volume_attachments")
	if unsure && len(harm) == 0 && len(impact.Data(a.before)) > 0 {
		const why = "the storage of its template is not known until the apply, and may destroy some"
		return impact.Impact{{Kind: impact.DataLoss, What: "the data that it holds", Why: why, Unsure: true}}, nil
	}
	if !a.rollout.due() {
		return harm, nil
	}
	inherited, err := jsondoc.View[oneview.Profile](a.req.Base)
	fromTemplate := localstorage.Losses(impact.DiskChange{Before: a.disks.Before, After: inherited})
	return harm.With(func(item *impact.Item) {
		if slices.Contains(fromTemplate, *item) {
			item.Why = templateCause + ", " + item.Why
		}
	}), err
}

// oldDrives is what a create wipes of the drives that its server has already.
func (a assessment) oldDrives(ctx context.Context) (impact.Impact, error) {
	slots := a.disks.FirstInitialized()
	// A block that initialises may not be known yet.
	undecided := a.rollout.undecided("local_storage") || a.Undecided("local_storage")
	unsure := a.Planning && len(slots) == 0 && undecided
	if unsure {
		slots = []string{"Embedded"}
	}
	if len(slots) == 0 {
		return nil, nil
	}
	if a.target.URI == "" {
		return a.oldDrivesOfAnyServer(ctx, slots)
	}
	harm, unlisted, err := localstorage.OldDrives(ctx, a.Read, a.target.URI, slots)
	if unsure {
		const why = "what the profile inherits or declares is not known yet, and may initialise its controller"
		return harm.With(func(item *impact.Item) { item.Why, item.Unsure = why, true }), err
	}
	if len(unlisted) > 0 && a.Planning {
		a.Warn("initialize wipes whatever is on the controller in "+strings.Join(unlisted, " and "), fmt.Sprintf(
			"OneView has no current storage inventory for it in %q, so the provider cannot tell whether it has logical drives. "+
				"To keep any that it has, set import_configuration = true on the controller.", a.target.Label()))
	}
	return harm, err
}

// oldDrivesOfAnyServer is for a plan that does not know the server yet.
func (a assessment) oldDrivesOfAnyServer(ctx context.Context, slots []string) (impact.Impact, error) {
	awaitsEnclosure := !a.Declared.Bay.IsNull() && a.Targets["enclosure"] == nil
	possible := a.Undecided("hardware_name", "bay") || awaitsEnclosure
	if a.Declared.AutoAssign.ValueBool() && a.Consent.DataLoss && a.Planning {
		var err error
		if possible, err = mayPickOldDrives(ctx, a.input, a.after, slots); err != nil {
			return nil, err
		}
	}
	if !possible {
		return nil, nil
	}
	const why = "the server is not known until the apply, and initialize wipes any that it has"
	what := "logical drives that are in " + strings.Join(slots, " and ") + " already"
	return impact.Impact{{Kind: impact.DataLoss, What: what, Why: why, Unsure: true}}, nil
}

// stops forecasts the shutdowns, and lists the interruptions that are certain.
func (a assessment) stops() impact.Impact {
	if a.req.Gives(off) {
		harm := impact.Stopping(a.target, `power_state = "off" shuts it down`)
		if a.source.URI != a.target.URI {
			harm = append(harm, impact.Stopping(a.source, "the profile leaves it")...)
		}
		return harm.With(func(item *impact.Item) { item.Asked = true })
	}
	causes := a.offlineCauses()
	harm := impact.LikelyStop(a.target, causes)
	if a.source.URI != a.target.URI {
		harm = append(harm, impact.LikelyStop(a.source, causes)...)
	}
	if !a.installsOnline() {
		return harm
	}
	firmware := a.installed()
	if firmware.Activation == "Scheduled" && a.Planning && a.target.Running() {
		a.Warn("its firmware is activated later, which may restart the server",
			fmt.Sprintf("%q is on, and the agent on the host may restart it at %s.", a.target.Label(), firmware.Schedule))
	}
	return append(harm, impact.Activation(a.target, firmware)...)
}

// offlineArguments are those whose unknown value may turn out to need the server off.
var offlineArguments = []string{
	"hardware_name", "hide_unused_flex_nics", "connection_settings", "boot", "boot_mode", "bios_option", "firmware",
	"local_storage",
}

func (a assessment) offlineCauses() []string {
	causes := impact.OfflineChanges(a.before, a.after)
	for _, argument := range offlineArguments {
		if a.Undecided(argument) && !slices.Contains(causes, argument) {
			causes = append(causes, argument+", which is not known yet")
		}
	}
	if !a.Creating() && a.rollout.undecided(offlineArguments...) {
		causes = append(causes, "the update from a template that is about to change")
	}
	for _, name := range offlineOperations {
		onlineFirmware := name == reapplyFirmware && !a.after.Firmware.Offline()
		if a.req.Gives(name) && !onlineFirmware {
			causes = append(causes, name)
		}
	}
	return causes
}

// installed is the firmware that the server gets now. A staged update waits for a shutdown.
func (a assessment) installed() oneview.Firmware {
	if a.req.Gives(updateFromTemplate) {
		return a.conformed.Firmware
	}
	return a.after.Firmware
}

func (a assessment) installsOnline() bool {
	before := a.before.Firmware
	if a.source.URI != a.target.URI || a.req.Gives(reapplyFirmware) {
		before = oneview.Firmware{}
	}
	return impact.InstallsOnline(before, a.installed())
}

// storageGaps returns the gaps in which there may be data.
func storageGaps(gaps []lifecycle.Gap) []lifecycle.Gap {
	return slices.DeleteFunc(gaps, func(gap lifecycle.Gap) bool { return !gap.In("localStorage", "sanStorage") })
}

func destroyImpact(ctx context.Context, in input) (impact.Impact, error) {
	disks, err := localstorage.ChangeOf(in.Change, lifecycle.Request{})
	if err != nil {
		return nil, err
	}
	profile := disks.Before.Profile
	hardware.AssignmentsOf(in.Run).NoteVacated(profile.ServerURI)
	harm := disks.Before.Removal()
	for _, list := range storageGaps(in.Gaps()) {
		harm = append(harm, impact.Item{Kind: impact.DataLoss, What: "whatever is in " + list.Block + ", which the appliance's reply lacks"})
	}
	volumes, err := detached(ctx, in, profile, profile.Attachments)
	if err != nil {
		return nil, err
	}
	for _, volume := range volumes {
		harm = append(harm, volume.Removal()...)
	}
	if stop, err := stopForDestroy(ctx, in); err != nil || len(stop) > 0 {
		return append(harm, stop...), err
	}
	server, err := serverOf(ctx, in)
	if server.Running() && len(profile.Attachments)+len(profile.Connections) > 0 {
		harm = append(harm, impact.Item{Kind: impact.CutOff, What: fmt.Sprintf("%q is on", server.Label()), Why: "it loses the profile's connections and volumes"})
	}
	return harm, err
}

// serverOf reads the server of a profile that goes. State stands in for a gap in the reply.
func serverOf(ctx context.Context, in input) (oneview.Server, error) {
	if uri := in.Before.String("serverHardwareUri"); uri != "" {
		return oneview.Read[oneview.Server](ctx, in.Read, uri)
	}
	server, err := oneview.Read[oneview.Server](ctx, in.Read, in.Prior.HardwareURI.ValueString())
	if server.ProfileURI != in.URI {
		return oneview.Server{}, err
	}
	return server, err
}

// stopForDestroy is the shutdown of a blade. A rack server keeps running when its
// profile goes, but takes a successor like that profile only while it is off.
func stopForDestroy(ctx context.Context, in input) (impact.Impact, error) {
	profile, err := jsondoc.View[oneview.Profile](in.Before)
	if err != nil {
		return nil, err
	}
	server, err := serverOf(ctx, in)
	isBlade := server.EnclosureURI != "" || profile.EnclosureURI != ""
	successorNeedsOff := in.Replacing() && len(impact.OfflineChanges(oneview.Profile{}, profile)) > 0
	if !isBlade && !successorNeedsOff {
		return nil, err
	}
	return impact.Stopping(server, "it is shut down first"), err
}

func serverMayBeOn(ctx context.Context, in input) (bool, error) {
	profile, err := jsondoc.View[oneview.Profile](in.Before)
	if err != nil {
		return false, err
	}
	server, err := serverOf(ctx, in)
	return !profile.Failed() || (server.URI != "" && !server.Off()), err
}
