package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/localstorage"
)

func profileGuard() *lifecycle.Guard[profileModel] {
	return &lifecycle.Guard[profileModel]{
		Inputs: []string{"local_storage", "volume_attachments", "hardware_name", "operation_type"},
		Contents: func(ctx context.Context, c *client.Client, doc jsondoc.Object, notes lifecycle.Notes) ([]string, error) {
			volumes, err := impermanentVolumes(ctx, c, attachmentsOf(doc))
			return append(localstorage.Contents(doc, notes), volumes...), err
		},
		Losses: profileLosses,
	}
}

func profileLosses(ctx context.Context, c *change) ([]lifecycle.Loss, error) {
	losses := localstorage.LossesOf(c)
	kept, why := attachmentsOf(c.Doc), "it is deleted with its attachment"
	if c.Before.String("serverHardwareUri") != "" && c.Doc.String("serverHardwareUri") == "" {
		kept, why = nil, "the profile leaves its server"
	}
	volumes, err := volumeLosses(ctx, c, kept, why)
	if err != nil {
		return nil, err
	}
	ordered, err := operationLosses(ctx, c)
	return slices.Concat(losses, volumes, ordered), err
}

func volumeLosses(ctx context.Context, c *change, kept []jsondoc.Object, why string) (losses []lifecycle.Loss, err error) {
	leaving := slices.DeleteFunc(attachmentsOf(c.Before), func(attachment jsondoc.Object) bool {
		return slices.ContainsFunc(kept, func(other jsondoc.Object) bool { return other.String("volumeUri") == attachment.String("volumeUri") })
	})
	volumes, err := impermanentVolumes(ctx, c.Client, leaving)
	for _, volume := range volumes {
		losses = append(losses, lifecycle.Loss{What: volume, Why: why, Held: true})
	}
	return losses, err
}

// impermanentVolumes describes the volumes that go with their attachments. Only
// the volume itself says which those are.
func impermanentVolumes(ctx context.Context, c *client.Client, attachments []jsondoc.Object) (descriptions []string, err error) {
	for _, attachment := range attachments {
		uri, ok := storageVolumes.URI(attachment.String("volumeUri"))
		if !ok {
			continue
		}
		volume, err := c.GetShared(ctx, uri)
		switch {
		case errors.Is(err, client.ErrNotFound) || volume.Bool("isPermanent"):
		case err != nil:
			return nil, fmt.Errorf("reading volume %s: %w", uri, err)
		default:
			descriptions = append(descriptions, fmt.Sprintf("SAN volume %q (not permanent, %s)", volume.String("name"), uri))
		}
	}
	return descriptions, nil
}

// operationLosses covers the operations that may change disks.
func operationLosses(ctx context.Context, c *change) (losses []lifecycle.Loss, err error) {
	run := newOperationRun(c)
	if run.includes(reapplyLocalStorage) && !c.Writes() {
		// With no write to clear it first, an initialize that is stored may be carried out.
		stored, err := c.Client.Get(ctx, c.URI)
		if err != nil {
			return nil, err
		}
		losses = because("in "+reapplyLocalStorage, localstorage.Losses(c.Before, stored, nil, c.Notes))
	}
	uri, linked := templates.URI(c.Doc.String("serverProfileTemplateUri"))
	if !linked || c.Plan.rollout == nil && !run.includes(updateFromTemplate, stageFromTemplate) {
		return losses, nil
	}
	for _, list := range c.Vanished() {
		losses = append(losses, lifecycle.Loss{What: "whatever is in " + list.Block, Why: "the appliance's reply lacks it, so it cannot be compared with the template"})
	}
	fromTemplate, err := templateLosses(ctx, c, uri)
	return append(losses, fromTemplate...), err
}

// templateLosses is what an update from the template may destroy.
func templateLosses(ctx context.Context, c *change, uri string) ([]lifecycle.Loss, error) {
	template, err := c.Client.Get(ctx, uri)
	if err != nil {
		return nil, fmt.Errorf("reading its template: %w", err)
	}
	if c.Plan.rollout != nil {
		if err := checkOwnConnections(c, template); err != nil {
			return nil, err
		}
	}
	const cause = `in the update from the template (whose compliance_control = "CheckedMinimum" would keep extra disks)`
	losses := localstorage.Losses(c.Before, localstorage.Conformed(c.Doc, template), c.Outcome.Renamed, c.Notes)
	if control := template.Object("sanStorage").String("complianceControl"); control == "Unchecked" || control == "CheckedMinimum" {
		return because(cause, losses), nil
	}
	kept := slices.DeleteFunc(attachmentsOf(c.Doc), func(attachment jsondoc.Object) bool {
		wanted := withID(attachmentsOf(template), attachment)
		return wanted == nil || wanted.String("volumeUri") != "" && wanted.String("volumeUri") != attachment.String("volumeUri")
	})
	volumes, err := volumeLosses(ctx, c, kept, "it is deleted with its attachment")
	return because(cause, append(losses, volumes...)), err
}

func because(cause string, losses []lifecycle.Loss) []lifecycle.Loss {
	for i := range losses {
		losses[i].Why = cause + ", " + losses[i].Why
	}
	return losses
}
