package profile

import (
	"context"
	"fmt"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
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

// permissionOf takes an order to power off as permission to do so.
func permissionOf(c *change) hardware.Permission {
	permit := hardware.Permission{PowerOff: c.Consent.Power()}
	permit.StayOff = powerStateOf(c.Plan) == off
	if orderedPowerState(c) == off && permit.PowerOff == impact.Never {
		permit.PowerOff = impact.Graceful
	}
	return permit
}

func setPowerState(ctx context.Context, c *change) (err error) {
	switch server := c.Doc.String("serverHardwareUri"); {
	case server == "":
	case orderedPowerState(c) == on:
		err = c.Power().Start(ctx, server)
	case orderedPowerState(c) == off:
		_, err = c.Power().Stop(ctx, server, permissionOf(c).PowerOff == impact.Force)
	}
	return err
}

func warnOfPowerState(r *reading, server jsondoc.Object) {
	if wanted := powerStateOf(r.Known); wanted == on && hardware.IsOff(server) || wanted == off && hardware.IsOn(server) {
		r.Warn("its server is not "+wanted, fmt.Sprintf("power_state is %q, and %q is %s. Terraform sets the power only when power_state changes: "+
			"switch the server in OneView, or remove the argument, apply, and add it again.", wanted, hardware.Name(server), server.String("powerState")))
	}
}
