package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/localstorage"
)

type profileModel struct {
	settings
	Template         types.String `tfsdk:"template"                      ov:"-"`
	HardwareURI      types.String `tfsdk:"hardware_uri"                  ov:"serverHardwareUri,follows=hardware_name"`
	EnclosureURI     types.String `tfsdk:"enclosure_uri"                 ov:"enclosureUri,follows=hardware_name"`
	EnclosureBay     types.String `tfsdk:"enclosure_bay"                 ov:"enclosureBay,number,follows=hardware_name"`
	Enclosure        types.String `tfsdk:"enclosure"                     ov:"enclosureUri"`
	Bay              types.Int64  `tfsdk:"bay"                           ov:"enclosureBay"`
	AssociatedServer types.String `tfsdk:"associated_server"             ov:"associatedServer,follows=hardware_name|affinity"`
	ILOAddress       types.String `tfsdk:"ilo_ip"                        ov:"-,follows=hardware_name"`
	SerialNumber     types.String `tfsdk:"serial_number"                 ov:"serialNumber,fixed,assigned,follows=hardware_name"`
	UUID             types.String `tfsdk:"uuid"                          ov:"uuid,fixed,assigned,follows=hardware_name"`
	NVMeNameType     types.String `tfsdk:"host_nvme_qualified_name_type" ov:"hostNVMeQualifiedNameType,follows=host_nvme_qualified_name"`
	NVMeName         types.String `tfsdk:"host_nvme_qualified_name"      ov:"hostNVMeQualifiedName,assigned,follows=host_nvme_qualified_name_type"`

	PublicConnection types.String `tfsdk:"public_connection" ov:"-"`
	PublicMAC        types.String `tfsdk:"public_mac"        ov:"-,needs=public_connection,follows=public_connection|connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`
	PublicSlotID     types.Int64  `tfsdk:"public_slot_id"    ov:"-,needs=public_connection,follows=public_connection|connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`
	MACs             types.Map    `tfsdk:"connection_macs" ov:"-,follows=connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`
	WWPNs            types.Map    `tfsdk:"connection_wwpns" ov:"-,follows=connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`

	FollowTemplate   types.Bool   `tfsdk:"follow_template" ov:"-"`
	TemplateRevision types.String `tfsdk:"template_revision" ov:"-"`
	PendingUpdates   types.List   `tfsdk:"pending_template_updates" ov:"-,follows=follow_template"`

	FirmwareState types.String `tfsdk:"firmware_install_state" ov:"-,follows=firmware|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`

	ProfileUUID    types.String `tfsdk:"profile_uuid"                  ov:"profileUUID"`
	ServiceManager types.String `tfsdk:"service_manager"               ov:"serviceManager"`
	Compliance     types.String `tfsdk:"template_compliance"           ov:"templateCompliance,volatile"`
	TaskURI        types.String `tfsdk:"task_uri"                      ov:"taskUri,volatile"`
	InProgress     types.String `tfsdk:"in_progress"                   ov:"inProgress,bool"`
	ReapplyState   types.String `tfsdk:"server_hardware_reapply_state" ov:"serverHardwareReapplyState"`

	Unfinished types.List `tfsdk:"unfinished_stops" ov:"-"`

	ForceFlags     types.List               `tfsdk:"force_flags"    ov:"-"`
	HardwareFilter types.List               `tfsdk:"hw_filter"      ov:"-"`
	PowerState     types.String             `tfsdk:"power_state"    ov:"-"`
	Operations     mapper.Blocks[operation] `tfsdk:"operation_type" ov:"-"`
	AutoAssign     types.Bool               `tfsdk:"auto_assign" ov:"-"`
	MinCores       types.Int64              `tfsdk:"min_cores" ov:"-"`
	MinMemoryGB    types.Int64              `tfsdk:"min_memory_gb" ov:"-"`
	ForceDelete    types.Bool               `tfsdk:"force_delete" ov:"-"`
}

type (
	input   = lifecycle.Input[*profileModel]
	reading = lifecycle.Reading[*profileModel]
)

func profile() lifecycle.Resource[*profileModel] {
	return lifecycle.Resource[*profileModel]{
		Name: "server_profile", Kind: oneview.Profiles, Schema: profileSchema(), Timeout: profileTimeout,
		References: append([]lifecycle.Reference{
			{Argument: "template", Key: "serverProfileTemplateUri", Kinds: []client.Kind{oneview.Templates}},
			{Argument: "hardware_name", Key: "serverHardwareUri", Kinds: []client.Kind{oneview.Servers}, Sticky: true},
			{Argument: "enclosure", Kinds: []client.Kind{oneview.Enclosures}, ShowURI: true},
		}, hardwareReferences...),
		Identity: lifecycle.Identity[*profileModel]{Copyable: copyableProfile},
		Validate: validateProfile,
		Compare:  compareProfile,
		Build:    lifecycle.Build[*profileModel]{Start: startProfile, Complete: completeProfile, Review: reviewProfile},
		Harm: lifecycle.Harm[*profileModel]{
			OfWrite: writeImpact, OfDestroy: destroyImpact, InService: serverMayBeOn, HoldsData: true, Data: localstorage.Data,
			Servers: profileServers,
			Inputs:  []string{"local_storage", "volume_attachments", "hardware_name", "enclosure", "bay", "operation_type"},
		},
		Store:    lifecycle.Store[*profileModel]{Update: updateProfile, Delete: deleteProfile, Record: recordSettled},
		Orders:   profileOrders,
		Remedies: []lifecycle.Remedy[*profileModel]{{For: client.ErrPoweredOn, Try: stopForProfile}, {Try: pickAnother}},
		Read:     readProfile,
	}
}

func validateProfile(config *profileModel, diags *diag.Diagnostics) {
	validatePlacement(config, diags)
	validateBay(config, diags)
	warnOfUnmanagedLists(&config.settings, diags)
	validateRollout(config, diags)
	validateSchedule(config.Firmware.Get().Schedule, diags)
	validateOperations(config, diags)
	forProfile.disks(&config.settings).Validate(diags)
}

// compareProfile plans a server for a profile that should have one, and to leave no update pending.
func compareProfile(config, prior *profileModel) (*profileModel, []string) {
	config.Unfinished = planUnfinished(config.Unfinished, prior.Unfinished)
	if needsServer(config, prior) || changesBay(config, prior) {
		config.HardwareName = types.StringUnknown()
	}
	if config.FollowTemplate.ValueBool() {
		config.PendingUpdates = mapper.StringList(nil)
	}
	if keepsAddresses(config, prior) {
		config.MACs, config.WWPNs = prior.MACs, prior.WWPNs
		if config.PublicConnection.Equal(prior.PublicConnection) {
			config.PublicMAC, config.PublicSlotID = prior.PublicMAC, prior.PublicSlotID
		}
	}
	return config, nil
}

// startProfile fits a profile to the server that it is given, and to its template if it is new or follows that.
func startProfile(ctx context.Context, in input, doc jsondoc.Object) (_ jsondoc.Object, err error) {
	if err := checkAssignment(ctx, in); err != nil {
		return nil, err
	}
	if in.Creating() {
		if doc, err = newProfile(ctx, in, doc); err != nil {
			return nil, err
		}
	}
	if doc, err = placeProfile(ctx, in, doc); err != nil {
		return nil, err
	}
	return startRollout(ctx, in, doc)
}

// newProfile is what the template offers. The appliance copies nothing from one that is only linked.
func newProfile(ctx context.Context, in input, doc jsondoc.Object) (jsondoc.Object, error) {
	if edit := editOf(in.Call, doc.String(templateKey)); edit.planned != nil && edit.revises {
		return offeredBy(edit.planned), nil
	}
	template := in.Targets["template"]
	if template == nil {
		return doc, nil
	}
	doc, err := in.Client.GetShared(ctx, template.String("uri")+"/new-profile")
	if err != nil {
		err = fmt.Errorf("asking template %q for a new profile: %w", template.String("name"), err)
		return nil, &lifecycle.ArgumentError{Argument: "template", Err: err}
	}
	return doc, nil
}

func completeProfile(ctx context.Context, in input, req lifecycle.Request) (lifecycle.Request, error) {
	forProfile.complete(req, in.Before, &in.Declared.settings)
	implyUserDefined(req.Doc, req.Base, "serialNumberType", "serialNumber", "uuid")
	implyUserDefined(req.Doc, req.Base, "iscsiInitiatorNameType", "iscsiInitiatorName")
	implyUserDefined(req.Doc, req.Base, "hostNVMeQualifiedNameType", "hostNVMeQualifiedName")
	setForceFlags(req.Query, in.Declared.ForceFlags)
	req, err := completeRollout(ctx, in, req)
	if err != nil {
		return req, err
	}
	if err := localstorage.Complete(ctx, in.Change, req, forProfile.disks(&in.Declared.settings)); err != nil {
		return req, err
	}
	if err := completeNewVolumes(ctx, in.Change, req); err != nil {
		return req, err
	}
	if err := autoAssign(ctx, in, req); err != nil {
		return req, err
	}
	markUnmanaged(req.Doc, in.Before)
	req, err = localstorage.ImportFirst(in.Change, req)
	if err != nil {
		return req, err
	}
	server := in.Targets["hardware_name"]
	if holder := server.String("serverProfileUri"); holder != "" && in.Creating() {
		why := fmt.Sprintf("%q has another profile, %s", server.String("name"), holder)
		req.Obstacle = lifecycle.Obstacle{Why: why, Holder: holder}
	}
	noteMadeVolumes(in, req)
	return req, noteSettling(ctx, in, req)
}

func reviewProfile(ctx context.Context, in input, req lifecycle.Request, diags *diag.Diagnostics) error {
	d := in.Declared
	noKind := d.Template.IsNull() && d.HardwareName.IsNull() && d.HardwareType.IsNull() && d.HardwareTypeURI.IsNull()
	if in.Creating() && noKind && d.Bay.IsNull() {
		return errors.New("set hardware_name, template or server_hardware_type, so that OneView knows what kind of server it is for")
	}
	if err := reviewRollout(ctx, in, req, diags); err != nil {
		return err
	}
	if err := cmp.Or(checkIdentifiers(in), checkBayHasType(in, req.Doc), checkHardware(in, req.Doc)); err != nil {
		return err
	}
	if err := cmp.Or(reviewServer(ctx, in, req), checkVirtualMACs(ctx, in, req.Doc)); err != nil {
		return err
	}
	warnOfUnknownValues(ctx, in.Change, req.Doc)
	if err := checkSections(in.Change, req.Doc, diags); err != nil {
		return err
	}
	reviewPowerState(in, req)
	if in.Replacing() {
		if err := checkSuccessor(ctx, in.Client, req.Doc); err != nil {
			return err
		}
	}
	hasTemplate := d.Template.IsUnknown() || d.Template.ValueString() != ""
	// The same apply may first give a new profile's template the connection.
	if !in.Creating() || !hasTemplate {
		if err := reviewStoragePaths(in.Change, req, &d.settings); err != nil {
			return err
		}
	}
	return localstorage.Review(ctx, in.Change, req, forProfile.disks(&d.settings), in.Creating() && hasTemplate, diags)
}

// checkSuccessor makes sure, before a replacement deletes anything, that what the
// new profile refers to by URI exists.
func checkSuccessor(ctx context.Context, c *client.Client, doc jsondoc.Object) error {
	profile, err := jsondoc.View[oneview.Profile](doc)
	if err != nil {
		return err
	}
	uris := []string{profile.Firmware.BaselineURI}
	for _, connection := range profile.Connections {
		uris = append(uris, connection.NetworkURI)
	}
	for _, attachment := range profile.Attachments {
		uris = append(uris, attachment.VolumeURI)
	}
	for _, jbod := range profile.JBODs {
		uris = append(uris, jbod.URI)
	}
	for _, uri := range slices.DeleteFunc(uris, func(uri string) bool { return uri == "" }) {
		if _, err := c.GetShared(ctx, uri); err != nil {
			const text = "this plan replaces it, and it could not be made again, because of %s: %w\n\nNothing was changed"
			return fmt.Errorf(text, uri, client.Aside(err))
		}
	}
	return nil
}

// profileOrders has all that follows the write, within the same stop.
func profileOrders(ctx context.Context, in input, req lifecycle.Request) ([]lifecycle.Order, error) {
	operations, err := operationOrders(ctx, in, req)
	if err != nil {
		return nil, err
	}
	req.Orders = operations
	firmware, err := firmwareOrders(ctx, in, req)
	return slices.Concat(operations, firmware, powerOrders(in, req)), err
}

func updateProfile(ctx context.Context, in input, req lifecycle.Request) error {
	sameSecrets := in.Prior != nil && slices.Equal(iloSecrets(&in.Prior.settings), iloSecrets(&in.Plan.settings))
	err := localstorage.Send(ctx, in.Change, keepingPasswords(in.Before, req, sameSecrets && !req.Resend))
	if errors.Is(err, client.ErrNeedsSecret) && isPlainRollout(ctx, in, req) {
		// OneView's own update needs no passwords from us.
		return in.Patch(ctx, patches[updateFromTemplate].operation())
	}
	return askForPasswords(err, unknownPasswords(req.Doc))
}

// deleteProfile forces a delete only after the ordinary one has failed, and not
// past a refusal to stop the server.
func deleteProfile(ctx context.Context, in input) error {
	if in.Replacing() && !in.Turn.HasStopped() {
		// A rack server would let its profile go, and then refuse the successor.
		stop, err := stopForDestroy(ctx, in)
		if err != nil || len(stop) > 0 {
			return cmp.Or(err, client.ErrPoweredOn)
		}
	}
	err := in.Delete(ctx, nil)
	refusal, refused := errors.AsType[*client.APIError](err)
	if !refused || refusal.TaskURI == "" || errors.Is(err, client.ErrPoweredOn) {
		return err
	}
	if !in.Prior.ForceDelete.ValueBool() {
		return errors.Join(err, errors.New("\nif its server is unreachable, apply force_delete = true and destroy again"))
	}
	in.Warn("its removal is forced", "The ordinary one failed:\n\n"+err.Error()+
		"\n\nThe server may keep the profile's addresses. Do not start it beside another that has them.")
	if in.Before, err = in.Client.Get(ctx, in.URI); err != nil {
		return err
	}
	return in.Delete(ctx, url.Values{"force": {"true"}})
}
