package hardware

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
)

const normalBoot = "Normal"

// bootDevices are spelt as a server reports them.
var bootDevices = []string{normalBoot, "Cdrom", "Usb", "Hdd", "Network"}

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

// bootIsWithheld is true where the legacy provider planned the same boot again
// and again, because it took the one that the server had used for drift.
func bootIsWithheld(change *serverChange) bool {
	return change.Prior != nil && change.Notes[ownNote] == nil && isArmed(change.Declared.OneTimeBoot) && bootChanges(change)
}

func powerChanges(change *serverChange) bool {
	return !change.Plan.Power.Get().sameAs(priorOf(change).Power.Get())
}

// reviewOrders says in the plan what the one-off orders will do.
func reviewOrders(ctx context.Context, change *serverChange) {
	if bootIsWithheld(change) {
		change.Warn("one_time_boot is not sent", "The state is the legacy provider's, so the server may have had this boot already, and the value is only recorded. "+
			"To carry it out, apply \"Normal\" and then this value.")
	}
	order, server := change.Plan.Power.Get(), change.Before
	if !powerChanges(change) || !order.interrupts() {
		return
	}
	if planned := change.Declared.access(); server == nil && len(planned.hosts) == 0 {
		server, _ = change.Client.FindShared(ctx, Servers, planned.name) // The apply reports a name that is wrong.
	}
	if !IsOff(server) || len(serversIn(change.Prior)) > 1 {
		change.Warn("server_power_state interrupts a running server", fmt.Sprintf("If the server is on, this apply %s.", order.effect()))
	}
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
	if device := bootDeviceOf(change.Declared.OneTimeBoot); err == nil && device != "" {
		err = forEach(chosen(bootChanges(change) && !bootIsWithheld(change)), func(uri string) error { return o.bootOnceFrom(ctx, uri, device) })
	}
	if err != nil {
		plan.OneTimeBoot, plan.Power = prior.OneTimeBoot, prior.Power
		return err
	}

	order := plan.Power.Get()
	var given atomic.Bool
	err = forEach(chosen(powerChanges(change)), func(uri string) error {
		err := order.carryOut(ctx, change.Power(), uri)
		given.CompareAndSwap(false, err == nil || inDoubt(err))
		return err
	})
	switch {
	case err == nil:
	case order.restarts() && given.Load():
		err = fmt.Errorf("%w\n\nA restart may have been carried out, so server_power_state is recorded", err)
	default:
		plan.Power = prior.Power
	}
	return err
}
