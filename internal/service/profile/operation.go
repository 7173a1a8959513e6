package profile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/localstorage"
)

type operation struct {
	Name    types.String               `tfsdk:"name"                ov:"-,key"`
	Renames mapper.Blocks[driveRename] `tfsdk:"logical_drive_value" ov:"-"`
}

type driveRename struct {
	Slot types.String `tfsdk:"device_slot_name"           ov:"-"`
	From types.String `tfsdk:"current_logical_drive_name" ov:"-"`
	To   types.String `tfsdk:"new_logical_drive_name"     ov:"-"`
}

const (
	updateFromTemplate  = "update_from_template"
	stageFromTemplate   = "update_from_template_stage"
	reapplyLocalStorage = "reapply_local_storage"
	reapplyFirmware     = "reapply_firmware"
	renameLogicalDrive  = "rename_logical_drive"
	applyPending        = "ApplyPending"
)

type patch struct{ path, value string }

func (p patch) operation() jsondoc.Object { return client.Replace(p.path, p.value) }

// patches has the legacy provider's names, its misspelling included.
var patches = map[string]patch{
	updateFromTemplate:              {"/templateCompliance", "Compliant"},
	stageFromTemplate:               {"/templateCompliance", "PendingCompliance"},
	"cancel_update_from_template":   {"/templateCompliance", "PendingComplianceCancelled"},
	"refresh":                       {"/refreshState", "RefreshPending"},
	reapplyFirmware:                 {"/firmware/reapplyState", applyPending},
	"reapply_connection":            {"/connectionSettings/reapplyState", applyPending},
	"reapply_adapter_boot_settings": {"/serverHardwareReapplyState", applyPending},
	"reapply_adpater_boot_settings": {"/serverHardwareReapplyState", applyPending},
	reapplyLocalStorage:             {"/localStorage/reapplyState", applyPending},
	"reapply_SAN_storage":           {"/sanStorage/reapplyState", applyPending},
	"reapply_bios_settings":         {"/bios/reapplyState", applyPending},
	"reapply_ilo_settings":          {"/managementProcessor/reapplyState", applyPending},
	"regenerate_CHAP_secrets":       {"/sanstorage/regenerateChapSecrets", ""},
}

// offlineOperations are likely to need the server off.
var offlineOperations = []string{
	reapplyFirmware, reapplyLocalStorage, "reapply_adapter_boot_settings", "reapply_adpater_boot_settings",
	"reapply_bios_settings",
}

var operationNames = append(slices.Sorted(maps.Keys(patches)), renameLogicalDrive)

func operationBlock() schema.Block {
	text := func(description string) schema.StringAttribute { return attrs.Uncomputed(attrs.String(description)) }
	return attrs.List("A one-off operation. It is carried out by the update that adds the block, after that update's other changes, and not by a create. "+
		"To repeat it, remove the block, apply, and add it again.", attrs.Map{
		"name": attrs.Required(attrs.Choice("The operation.", operationNames...)),
	}, attrs.Blocks{
		"logical_drive_value": attrs.Set("A logical drive for `rename_logical_drive`. Changing the drive's `name` in `local_storage` does the same.", attrs.Map{
			"device_slot_name":           text("Slot of its controller."),
			"current_logical_drive_name": text("Its name now."),
			"new_logical_drive_name":     text("Its new name."),
		}, nil),
	})
}

func (o operation) name() string { return attrs.Canonical(o.Name.ValueString(), operationNames...) }

func (o operation) equal(other operation) bool {
	return o.name() == other.name() && len(o.Renames.Items) == len(other.Renames.Items) &&
		!slices.ContainsFunc(o.Renames.Items, func(r driveRename) bool { return !slices.Contains(other.Renames.Items, r) })
}

func validateOperations(config *profileModel, diags *diag.Diagnostics) {
	for i, o := range config.Operations.Items {
		incomplete := slices.ContainsFunc(o.Renames.Items, func(r driveRename) bool {
			return r.Slot.IsNull() || r.From.IsNull() || r.To.IsNull()
		})
		if o.name() == renameLogicalDrive && !o.Renames.Unknown && (len(o.Renames.Items) == 0 || incomplete) {
			diags.AddAttributeError(path.Root("operation_type").AtListIndex(i), "Incomplete "+renameLogicalDrive,
				"It needs a logical_drive_value block with device_slot_name, current_logical_drive_name and new_logical_drive_name.")
		}
	}
}

// operationOrders has the operations that an update adds.
func operationOrders(ctx context.Context, in input, req lifecycle.Request) (orders []lifecycle.Order, _ error) {
	for i, o := range in.Plan.Operations.Items {
		if in.Prior == nil || slices.ContainsFunc(in.Prior.Operations.Items, o.equal) {
			continue
		}
		order := lifecycle.Order{
			Name: o.name(), Arguments: []string{"operation_type"}, Position: i + 1,
			OneOff: true, KnownNew: len(in.Prior.Operations.Items) > 0, Rebuild: o.name() == updateFromTemplate,
			Send: func(ctx context.Context, uri string) (lifecycle.Notes, error) {
				return nil, o.send(ctx, in.Call, uri, req.Doc)
			},
		}
		switch o.name() {
		case renameLogicalDrive:
			order.Name += " " + strconv.Itoa(order.Position)
		case updateFromTemplate:
			p, err := previewOf(ctx, in.Client, in.URI, in.Before, nil)
			if err == nil {
				order.Impact, err = p.likelyStop(ctx, in, req)
			}
			if err != nil {
				return nil, err
			}
		}
		orders = append(orders, order)
	}
	return orders, nil
}

func (o operation) send(ctx context.Context, call lifecycle.Call, uri string, doc jsondoc.Object) error {
	if o.name() == stageFromTemplate {
		// Staged now, it would carry out the template's later edits, which no gate has seen.
		profile, err := oneview.Read[oneview.Profile](ctx, call.Client.Get, uri)
		if err != nil {
			return err
		}
		if !profile.MayBeStaged() {
			call.Warn("no update was staged", "The profile is in line with its template.")
			return nil
		}
		server, err := oneview.Read[oneview.Server](ctx, call.Client.Get, profile.ServerURI)
		if err != nil {
			return err
		}
		if server.URI == "" || server.Off() {
			call.Warn("the update was made at once", "OneView stages an update only for a server that is running.")
			o.Name = types.StringValue(updateFromTemplate)
		}
	}
	var operations jsondoc.Array
	if p, ok := patches[o.name()]; ok {
		operations = append(operations, p.operation())
	}
	for _, rename := range o.Renames.Items {
		slot, from, to := rename.Slot.ValueString(), rename.From.ValueString(), rename.To.ValueString()
		// A new name in local_storage has been sent already.
		renamed := !localstorage.HasDrive(doc, slot, from) && localstorage.HasDrive(doc, slot, to)
		if o.name() == renameLogicalDrive && !renamed {
			operations = append(operations, localstorage.RenamePatch(slot, from, to))
		}
	}
	if len(operations) == 0 {
		return nil
	}
	if err := call.PatchAfresh(ctx, uri, operations...); err != nil {
		return fmt.Errorf("operation %s failed: %w", o.name(), err)
	}
	return nil
}
