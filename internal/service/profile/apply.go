package profile

import (
	"context"
	"errors"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/hardware"
)

// applyProfile does all that may need the server off within one stop.
func applyProfile(ctx context.Context, c *change, write lifecycle.Step) error {
	operations, write := newOperationRun(c), pickingAgain(c, write)
	err := following(ctx, c, func(ctx context.Context) error {
		return hardware.WithPower(ctx, c, permissionOf(c), func(ctx context.Context) error {
			if err := write(ctx); err != nil {
				return err
			}
			if err := rollOut(ctx, c, write); err != nil {
				return err
			}
			return operations.carryOut(ctx, write)
		})
	})
	if err == nil {
		err = setPowerState(ctx, c)
	}
	if err != nil && c.Prior != nil {
		// Orders that were not carried out stay out of state, to be planned again.
		c.Plan.PowerState, c.Plan.Operations.Items = c.Prior.PowerState, operations.done()
	}
	return err
}

func rollOut(ctx context.Context, c *change, write lifecycle.Step) error {
	if c.Plan.rollout == nil {
		return nil
	}
	if err := c.PatchAfresh(ctx, patches[updateFromTemplate].operation()); err != nil {
		return err
	}
	c.Plan.rollout = nil
	return declareAgain(ctx, c, write)
}

// declareAgain follows an update from the template, over which the profile's
// own values win. The update may have removed an account, and its password with it.
func declareAgain(ctx context.Context, c *change, write lifecycle.Step) error {
	c.RevealSecrets()
	return write(ctx)
}

// destroyProfile forces a delete only after the ordinary one has failed, and not
// past a refusal to stop the server.
func destroyProfile(ctx context.Context, c *change, remove lifecycle.Step) error {
	permit := hardware.Permit(c.Prior.PowerOff, hardware.Graceful)
	permit.Ends = true
	err := hardware.WithPower(ctx, c, permit, remove)
	if refusal, ok := errors.AsType[*client.APIError](err); !ok || refusal.TaskURI == "" || client.IsPoweredOn(err) || errors.Is(err, hardware.ErrShutdownIgnored) {
		return err
	}
	if !c.Prior.ForceDelete.ValueBool() {
		return errors.Join(err, errors.New("\nif its server is unreachable, apply force_delete = true and destroy again"))
	}
	c.Warn("its removal is forced", "The ordinary one failed:\n\n"+err.Error()+"\n\nThe server may keep the profile's addresses. Do not start it beside another that has them.")
	c.Query.Set("force", "true")
	return remove(ctx)
}
