package hardware

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
)

const normalBoot = "Normal"

// bootDevices are spelt as a server reports them.
var bootDevices = []string{normalBoot, "Cdrom", "Usb", "Hdd", "Network"}

var serverOneOffs = []lifecycle.OneOff[serverModel]{{
	Argument: "one_time_boot",
	IsSet:    func(m *serverModel) bool { return isArmed(m.OneTimeBoot) || m.OneTimeBoot.IsUnknown() },
	Copy:     func(from, to *serverModel) { to.OneTimeBoot = from.OneTimeBoot },
}, {
	Argument: "server_power_state",
	IsSet:    func(m *serverModel) bool { return m.Power.Get().state() != "" || m.Power.Get().State.IsUnknown() },
	Copy:     func(from, to *serverModel) { to.Power = from.Power },
}}

func bootDeviceOf(typed types.String) string {
	return attrs.Canonical(typed.ValueString(), bootDevices...)
}

func isArmed(device types.String) bool {
	return bootDeviceOf(device) != "" && bootDeviceOf(device) != normalBoot
}

func (o operator) bootOnceFrom(ctx context.Context, uri, device string) error {
	return o.patch(ctx, uri, client.Replace("/oneTimeBoot", device))
}

func priorOf(change *serverChange) *serverModel {
	if change.Prior == nil {
		return &serverModel{}
	}
	return change.Prior
}

func bootChanges(change *serverChange) bool {
	device := bootDeviceOf(change.Declared.OneTimeBoot)
	return device != "" && device != bootDeviceOf(priorOf(change).OneTimeBoot)
}

func powerChanges(change *serverChange) bool {
	order := change.Plan.Power.Get()
	return order.undecided() || !order.sameAs(priorOf(change).Power.Get())
}

// carryOutOrders gives new orders to every server, and all orders to those just
// added. After a failure, those that were not carried out stay out of state, to
// be planned again.
func carryOutOrders(ctx context.Context, change *serverChange, added []string, err error) error {
	o, plan, prior := operatorOf(change), change.Plan, priorOf(change)
	chosen := func(all bool) []string {
		if all {
			return slices.Compact(slices.Sorted(slices.Values(append(slices.Collect(maps.Values(serversIn(plan))), change.URI))))
		}
		return added
	}
	if err != nil {
		plan.OneTimeBoot, plan.Power = prior.OneTimeBoot, prior.Power
		return err
	}
	if device := bootDeviceOf(change.Declared.OneTimeBoot); device != "" {
		err = forEach(chosen(bootChanges(change)), func(uri string) error { return o.bootOnceFrom(ctx, uri, device) })
	}
	order := plan.Power.Get()
	switch {
	case err == nil:
	case !lifecycle.InDoubt(err):
		plan.OneTimeBoot, plan.Power = prior.OneTimeBoot, prior.Power
		return err
	case order.state() != "" && change.Prior == nil:
		return err // A create cannot leave its power order for later, and the boot must come first.
	default:
		plan.Power = prior.Power
		return change.NotRepeated("one_time_boot", err)
	}

	var given atomic.Bool
	err = forEach(chosen(powerChanges(change)), func(uri string) error {
		err := order.carryOut(ctx, change.Power(), uri)
		given.CompareAndSwap(false, err == nil)
		return err
	})
	switch {
	case err == nil:
	case lifecycle.InDoubt(err), order.restarts() && given.Load():
		return change.NotRepeated("server_power_state", err)
	default:
		plan.Power = prior.Power
	}
	return err
}
