package profile

import (
	"context"
	"fmt"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/hardware"
)

// The values of power_state.
const (
	on  = "on"
	off = "off"
)

func powerStateOf(model *profileModel) string {
	if model == nil {
		return ""
	}
	return attrs.Canonical(model.PowerState.ValueString(), on, off)
}

// orderedPowerState is the power_state that this change carries out, if any.
// An old value is not enforced: the legacy provider never did.
func orderedPowerState(c *change) string {
	wanted := powerStateOf(c.Plan)
	newServer := c.Prior != nil && c.Plan.HardwareURI.IsUnknown()
	if wanted == powerStateOf(c.Prior) && (wanted != on || !newServer) {
		return ""
	}
	return wanted
}

func applyProfile(ctx context.Context, c *change, write lifecycle.Step) error {
	ordered, permit := orderedPowerState(c), hardware.Permit(c.Plan.PowerOff, hardware.Never)
	permit.StayOff = powerStateOf(c.Plan) == off
	if ordered == off && permit.PowerOff == hardware.Never {
		permit.PowerOff = hardware.Graceful
	}
	operations := newOperationRun(c)
	err := hardware.WithPower(ctx, c, permit, func(ctx context.Context) error {
		if err := write(ctx); err != nil {
			return err
		}
		return operations.carryOut(ctx, write)
	})
	if server := c.Doc.String("serverHardwareUri"); err == nil && server != "" {
		switch ordered {
		case on:
			err = hardware.Start(ctx, c.Client, server)
		case off:
			_, err = hardware.Stop(ctx, c.Client, server, permit.PowerOff == hardware.Force)
		}
	}
	if err != nil && c.Prior != nil {
		// Orders that were not carried out stay out of state, to be planned again.
		c.Plan.PowerState, c.Plan.Operations.Items = c.Prior.PowerState, operations.done()
	}
	return err
}

func destroyProfile(ctx context.Context, c *change, remove lifecycle.Step) error {
	return hardware.WithPower(ctx, c, hardware.Permit(c.Prior.PowerOff, hardware.Graceful), remove)
}

func warnOfPowerState(r *reading, server jsondoc.Object) {
	if wanted := powerStateOf(r.Known); wanted == on && hardware.IsOff(server) || wanted == off && hardware.IsOn(server) {
		r.Warn("its server is not "+wanted, fmt.Sprintf("power_state is %q, and %q is %s. Terraform sets the power only when power_state changes: "+
			"switch the server in OneView, or remove the argument, apply, and add it again.", wanted, hardware.Name(server), server.String("powerState")))
	}
}
