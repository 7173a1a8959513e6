package hardware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/clock"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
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

func bootOnceFrom(ctx context.Context, call lifecycle.Call, uri, device string) error {
	return patch(ctx, call, uri, client.Replace("/oneTimeBoot", device))
}

// serverOrders puts the boot device before the power, which may use it.
func serverOrders(ctx context.Context, in serverInput, req lifecycle.Request) ([]lifecycle.Order, error) {
	members, err := planRange(ctx, in)
	if err != nil {
		return nil, err
	}
	rangeOrders, err := members.orders(ctx, in, req)
	if err != nil {
		return nil, err
	}
	switches, err := powerOrders(ctx, in, members)
	return slices.Concat(loginOrders(in, req, sendServerLogin), rangeOrders, bootOrders(in, members), switches), err
}

func sendServerLogin(ctx context.Context, in serverInput) error {
	admin, servers := in.Secrets.access(), serversIn(in.Prior, in.Notes)
	if admin.host != "" && admin.host == firstHost(in) {
		servers = serversBefore(in, in.URI)
	}
	for _, host := range admin.hosts {
		if servers[host] == "" {
			continue
		}
		if err := refresh(ctx, in.Call, servers[host], admin.at(host)); err != nil {
			return fmt.Errorf("passing on the credentials for %s: %w", host, err)
		}
	}
	return nil
}

func bootOrders(in serverInput, members *rangeChange) []lifecycle.Order {
	planned, prior := in.Declared.OneTimeBoot, cmp.Or(in.Prior, &serverModel{}).OneTimeBoot
	device := bootDeviceOf(planned)
	if device == "" && !planned.IsUnknown() {
		return nil
	}
	// A create cannot leave its power order for later, so it does not go on past a doubt.
	mustSucceed := in.Prior == nil && in.Plan.Power.Get().state() != ""
	order := lifecycle.Order{
		Name: "one_time_boot", Arguments: []string{"one_time_boot"},
		OneOff: device != normalBoot && !mustSucceed, KnownNew: isArmed(prior),
	}
	return members.spread(in, order, device != bootDeviceOf(prior), func(ctx context.Context, uris []string) error {
		return forEach(uris, func(uri string) error { return bootOnceFrom(ctx, in.Call, uri, device) })
	})
}

func powerOrders(ctx context.Context, in serverInput, members *rangeChange) ([]lifecycle.Order, error) {
	planned, prior := in.Plan.Power.Get(), cmp.Or(in.Prior, &serverModel{}).Power.Get()
	if planned.state() == "" && !planned.undecided() {
		return nil, nil
	}
	order := lifecycle.Order{
		Name: "server_power_state", Arguments: []string{"server_power_state"}, OneOff: true, KnownNew: prior.state() != "",
	}
	changed := planned.undecided() || !planned.sameAs(prior)
	orders := members.spread(in, order, changed, func(ctx context.Context, uris []string) error {
		var restarted atomic.Bool
		err := forEachInTurn(ctx, uris, func(ctx context.Context, uri string) error {
			err := planned.carryOut(ctx, in.Power(), in.NewTurn(power.ForUpdate, in.Plan), uri)
			sent := err == nil || errors.Is(err, power.ErrUnfinished)
			restarted.CompareAndSwap(false, sent && planned.restarts())
			return err
		})
		if err != nil && restarted.Load() {
			return partlyDoneError{err}
		}
		return err
	})
	var err error
	if len(orders) > 0 {
		orders[0].Impact, err = powerImpact(ctx, in, members, changed && !in.Withholds(order))
	}
	return orders, err
}

// forEachInTurn gives each server the time that is left, since they may have to wait for each other.
func forEachInTurn(ctx context.Context, uris []string, work func(context.Context, string) error) error {
	deadline, _ := ctx.Deadline() // Every operation has one.
	limit := time.Until(deadline)
	return clock.Untimed(ctx, func(ctx context.Context) error {
		return forEach(uris, func(uri string) error {
			ctx, cancel := clock.WithLimit(ctx, limit)
			defer cancel()
			return work(ctx, uri)
		})
	})
}

// powerImpact is on the servers that are added and, with toAll, on those that stay.
func powerImpact(ctx context.Context, in serverInput, members *rangeChange, toAll bool) (harm impact.Impact, _ error) {
	order, declared := in.Plan.Power.Get(), in.Declared.access()
	if in.Creating() && len(declared.hosts) == 0 && declared.name != "" {
		return order.impactOnUnknown(declared.name), nil
	}
	if in.Creating() || len(members.toAdd) > 0 {
		harm = order.impactOnUnknown("a server that is added")
	}
	if in.Creating() || !toAll || !order.interrupts() {
		return harm, nil
	}
	for _, uri := range members.staying(in.URI) {
		server, err := oneview.Read[oneview.Server](ctx, in.Read, uri)
		if err != nil {
			return nil, err
		}
		harm = append(harm, order.impactOn(server)...)
	}
	return harm, nil
}

// partlyDoneError is for an order that some servers have carried out. Like one in doubt, it is not repeated.
type partlyDoneError struct{ error }

func (e partlyDoneError) Unwrap() error      { return e.error }
func (partlyDoneError) Is(target error) bool { return target == client.ErrUncertain }
