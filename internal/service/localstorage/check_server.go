package localstorage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// checkServer holds what is new in a profile against the controllers and drives that its server has.
func (c checker) checkServer(ctx context.Context, change lifecycle.Change, req lifecycle.Request) error {
	versions, err := ChangeOf(change, req)
	after := versions.After
	_, exists := oneview.Servers.URI(after.ServerURI)
	if err != nil || !exists || change.Undecided("hardware_name") || c.diags.HasError() {
		return err
	}
	if len(after.Controllers)+len(after.JBODs) == 0 {
		return nil
	}
	server, err := oneview.Read[oneview.Server](ctx, change.Read, after.ServerURI)
	if err != nil {
		return err
	}
	fit := serverFit{checker: c, DiskChange: versions, server: server}
	fit.changesHands = change.Replacing() || (server.ProfileURI != "" && server.ProfileURI != change.URI)
	if err := fit.checkControllers(ctx, change.Client); err != nil {
		return err
	}
	return fit.checkJBODs(ctx, change.Call)
}

// serverFit is a change of disks, and the server that is to have them.
type serverFit struct {
	checker
	impact.DiskChange
	server oneview.Server
	// changesHands is true if another profile must leave the server first, which frees what it holds.
	changesHands bool
}

// unavailable reports whether the appliance has nothing to tell this user, as in an older release.
func unavailable(err error) bool {
	refusal, refused := errors.AsType[*client.APIError](err)
	return refused && refusal.Status >= http.StatusBadRequest && refusal.Status < http.StatusInternalServerError
}

func (f serverFit) checkControllers(ctx context.Context, c *client.Client) error {
	if len(f.After.Controllers) == 0 {
		return nil
	}
	installed, err := oneview.AvailableControllers(ctx, c, f.server.URI)
	if err != nil && !unavailable(err) {
		// The check only forecasts what the appliance will say, so the plan can do without it.
		f.diags.AddWarning(fmt.Sprintf("The controllers of %q cannot be read", f.server.Label()),
			"The plan has not checked the profile against them: "+err.Error())
	}
	if err != nil || len(installed) == 0 {
		return ctx.Err()
	}
	for _, controller := range f.After.Controllers {
		f.checkController(controller, installed)
	}
	return nil
}

// applied returns the controller as it is on this server now, or nil.
func (f serverFit) applied(slot string) *oneview.Controller {
	if f.Before.ServerURI != f.After.ServerURI {
		return nil
	}
	return f.Before.Controller(slot)
}

// pathOf is empty for a controller that is only inherited.
func (f serverFit) pathOf(slot string) path.Path {
	for i, controller := range f.Controllers.Items {
		if controller.slot() == slot {
			return f.Parent.AtName("controller").AtListIndex(i)
		}
	}
	return path.Empty()
}

func (f serverFit) checkController(is oneview.Controller, installed []oneview.AvailableController) {
	slot, where := cmp.Or(is.Slot, embedded), f.pathOf(is.Slot)
	was := f.applied(is.Slot)
	i := slices.IndexFunc(installed, func(c oneview.AvailableController) bool { return c.IsIn(slot) })
	if i < 0 {
		if was == nil {
			f.refuse(where, "No controller in "+slot, "%q has %s. After a change of hardware, start the server once "+
				"and refresh it in OneView.", f.server.Label(), describeControllers(installed))
		}
		return
	}
	fit := controllerFit{serverFit: f, has: installed[i], was: was, is: is, where: where}
	fit.label = fmt.Sprintf("The controller in %s of %q", slot, f.server.Label())
	fit.checkSettings()
	if len(fit.has.Drives) > 0 && !is.Import {
		fit.checkDrives()
	}
}

func describeControllers(installed []oneview.AvailableController) string {
	var parts []string
	for _, c := range installed {
		parts = append(parts, fmt.Sprintf("%s in %s", cmp.Or(c.Model, "a controller"), c.ProfileSlot()))
	}
	return strings.Join(parts, ", ")
}

// controllerFit is a profile's controller, and the one in the server.
type controllerFit struct {
	serverFit
	has   oneview.AvailableController
	was   *oneview.Controller // nil if it is new to the server
	is    oneview.Controller
	label string
	where path.Path
}

func (f controllerFit) checkSettings() {
	newFamily := f.was == nil || f.was.Family != f.is.Family
	if newFamily && f.has.Family != "" && f.has.Family != f.is.FamilyOrDefault() {
		f.refuse(f.where, "Wrong controller family", "%s is %s. Set family = %q.", f.label, f.has.Family, f.has.Family)
	}
	if f.was == nil || f.was.Mode != f.is.Mode {
		f.checkOffered("mode", f.is.Mode, f.has.Modes)
	}
	for _, drive := range f.is.Drives {
		if !f.exists(drive) {
			f.checkOffered("raid_level", drive.RAIDLevel, f.has.RAIDLevels)
			f.checkOffered("drive_technology", drive.Technology, f.has.Technologies)
		}
		old := f.predecessor(drive)
		if old == nil || old.ReadCache != drive.ReadCache {
			f.checkOffered("read_cache_policy", drive.ReadCache, f.has.ReadCaches)
		}
		if old == nil || old.WriteCache != drive.WriteCache {
			f.checkOffered("write_cache_policy", drive.WriteCache, f.has.WriteCaches)
		}
	}
}

func (f controllerFit) checkOffered(argument, value string, offered []string) {
	isIt := func(other string) bool { return strings.EqualFold(other, value) }
	if value != "" && value != "Unmanaged" && len(offered) > 0 && !slices.ContainsFunc(offered, isIt) {
		f.refuse(f.where, "Not supported by the hardware", "%s does not support %s = %q. It has %s.",
			f.label, argument, value, strings.Join(offered, ", "))
	}
}

func (f controllerFit) wiped() bool {
	return f.is.Initialize || (f.was != nil && f.was.Mode != f.is.Mode)
}

// predecessor returns a logical drive as it is on this server now, or nil.
func (f controllerFit) predecessor(drive oneview.LogicalDrive) *oneview.LogicalDrive {
	if f.was == nil {
		return nil
	}
	for _, old := range f.was.Drives {
		if old.JBODID == drive.JBODID && (old.OnJBOD() || f.NewName(f.is.Slot, old.Name) == drive.Name) {
			return &old
		}
	}
	return nil
}

// exists reports whether a logical drive is on the server, and stays as it is built.
func (f controllerFit) exists(drive oneview.LogicalDrive) bool {
	old := f.predecessor(drive)
	return old != nil && !f.wiped() && len(old.Differences(drive)) == 0
}

// released returns the disks that the change frees: those that are named, and how many others.
func (f controllerFit) released() (locations []string, unnamed int) {
	for _, old := range f.was.InsideServer() {
		if next := f.is.Drive(f.NewName(f.is.Slot, old.Name)); next == nil || !f.exists(*next) {
			locations = append(locations, old.Disks()...)
			unnamed += max(int(old.Drives+old.Spares)-len(old.Disks()), 0)
		}
	}
	return locations, unnamed
}

func (f controllerFit) checkDrives() {
	released, unnamed := f.released()
	supply := driveSupply{slack: unnamed}
	for _, drive := range f.has.Drives {
		free := !drive.Allocated || f.wiped() || slices.Contains(released, drive.Location)
		supply.drives = append(supply.drives,
			stockedDrive{location: drive.Location, technology: drive.Technology, free: free})
	}
	var demands []demand
	for _, drive := range f.is.InsideServer() {
		if f.exists(drive) {
			continue
		}
		technology, found := f.checkNamedDisks(drive)
		if !found {
			return
		}
		demands = append(demands, demandsOf(drive, technology)...)
	}
	short, certain := supply.shortage(demands)
	switch {
	case short == "":
	case certain || f.was != nil:
		f.refuse(f.where, "Not enough free drives", "%s is short of drives: %s. "+
			"The data source oneview_available_controllers lists them.", f.label, short)
	case !f.changesHands:
		f.diags.AddAttributeWarning(f.where, "Drives are in use", fmt.Sprintf("%s has logical drives already: %s. "+
			"Set import_configuration = true to keep them, or initialize = true to wipe them.", f.label, short))
	}
}

// checkNamedDisks returns the kind of the logical drive's disks, and whether they are all there and alike.
func (f controllerFit) checkNamedDisks(drive oneview.LogicalDrive) (technology string, found bool) {
	technology = drive.Technology
	for _, location := range drive.Disks() {
		disk := f.has.Drive(location)
		if disk == nil {
			f.refuse(f.where, "No drive at "+location, "%s has drives at %s.", f.label, f.locations())
			return "", false
		}
		technology = cmp.Or(technology, disk.Technology)
		if disk.Technology != "" && !strings.EqualFold(disk.Technology, technology) {
			f.refuse(f.where, "Drives of different kinds", "Logical drive %q is of %s drives, and the one at %s is %s.",
				drive.Name, technology, location, disk.Technology)
			return "", false
		}
	}
	if drive.IOPerfMode == "Enabled" && isHDD(technology) {
		f.refuse(f.where, "I/O performance mode needs SSDs", "Logical drive %q is of %s drives.", drive.Name, technology)
	}
	return technology, true
}

func (f controllerFit) locations() string {
	var locations []string
	for _, drive := range f.has.Drives {
		locations = append(locations, drive.Location)
	}
	return strings.Join(locations, ", ")
}

// demandsOf asks for each disk that is named, and for the rest by kind.
func demandsOf(drive oneview.LogicalDrive, technology string) (demands []demand) {
	owner := fmt.Sprintf("logical drive %q", drive.Name)
	for _, location := range drive.Disks() {
		demands = append(demands, demand{owner: owner, count: 1, location: location})
	}
	if rest := drive.Drives + drive.Spares - int64(len(demands)); rest > 0 {
		demands = append(demands, demand{owner: owner, count: rest, technology: technology})
	}
	return demands
}

// checkJBODs holds the JBODs that are yet to be made against the drive enclosures of the server's frame.
func (f serverFit) checkJBODs(ctx context.Context, call lifecycle.Call) error {
	var demands []demand
	for _, jbod := range f.After.JBODs {
		if jbod.URI == "" && !f.Before.InProgress {
			demands = append(demands, demand{
				owner: fmt.Sprintf("JBOD %q", jbod.Name), count: jbod.Drives,
				technology: jbod.Technology, minGB: jbod.MinSizeGB, maxGB: jbod.MaxSizeGB,
			})
		}
	}
	if len(demands) == 0 || f.server.EnclosureURI == "" {
		return nil
	}
	supply, err := enclosedSupply(ctx, call, func(d stockedDrive) bool { return d.frame == f.server.EnclosureURI })
	if err != nil {
		return err
	}
	for _, old := range f.Before.JBODs {
		if f.After.JBODWithURI(old.URI) == nil && !old.Persistent {
			supply.slack += int(old.Drives)
		}
	}
	where := path.Empty()
	if len(f.JBODs.Items) > 0 {
		where = f.Parent.AtName("sas_logical_jbod")
	}
	f.checkEnclosures(supply, demands, where, f.changesHands)
	return nil
}

// checkEnclosures only warns of drives that are in use, since the same apply may free them.
func (c checker) checkEnclosures(supply driveSupply, demands []demand, where path.Path, freedFirst bool) {
	const advice = "The data source oneview_drive_enclosure lists them."
	short, certain := supply.shortage(demands)
	switch {
	case short == "":
	case certain:
		c.refuse(where, "Not enough drives", "The drive enclosures are short of drives: %s. "+advice, short)
	case !freedFirst:
		c.diags.AddAttributeWarning(where, "Not enough free drives", fmt.Sprintf(
			"The drive enclosures are short of drives: %s. That fails, unless the apply frees some first. "+advice, short))
	}
}
