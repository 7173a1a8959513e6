package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

// The values of power_state, and the names of their orders.
const (
	on  = "on"
	off = "off"
)

func powerOffAttribute() schema.StringAttribute {
	return attrs.Choice("What may be done when a change, replacement or destroy needs a running server off. "+
		"`graceful` asks the operating system to shut down, and `force` cuts the power if that fails. The server is started again afterwards. "+
		"Unset, it is `never`, except that the provider's `ov_allow_destroy` allows a graceful stop for a destroy.", lifecycle.PowerOffValues...)
}

func powerStateOf(model *profileModel) string {
	if model == nil {
		return ""
	}
	return attrs.Canonical(model.PowerState.ValueString(), on, off)
}

// powerOrders carries out a power_state that is new. An old one is not enforced:
// the legacy provider never did.
func powerOrders(in input, req lifecycle.Request) []lifecycle.Order {
	wanted, was, server := powerStateOf(in.Plan), powerStateOf(in.Prior), req.Doc.String("serverHardwareUri")
	startsNewServer := wanted == on && in.Prior != nil && in.Plan.HardwareURI.IsUnknown()
	if wanted == "" || (wanted == was && !startsNewServer) {
		return nil
	}
	order := lifecycle.Order{Name: wanted, Arguments: []string{"power_state"}, OneOff: true, KnownNew: was != ""}
	order.Send = func(ctx context.Context, _ string) (_ lifecycle.Notes, err error) {
		switch {
		case server == "":
		case wanted == on:
			err = in.Turn.Start(ctx, server)
		default:
			err = in.Turn.StopForGood(ctx, server, func() error {
				_, err := in.Power().Stop(ctx, server, in.Consent.Power() == impact.Force)
				return err
			})
		}
		return nil, err
	}
	return []lifecycle.Order{order}
}

// stopForProfile is the remedy for a profile's refusal. An order to power off is permission to do so.
func stopForProfile(ctx context.Context, in input, failure lifecycle.Failure) error {
	if failure.Request.Gives(off) && in.Consent.Power() == impact.Never {
		in.Consent.PowerOff = impact.Graceful
	}
	staysOff := powerStateOf(in.Plan) == off
	if staysOff {
		defer in.Turn.LeaveOff()
	}
	isDestroyed := in.Plan == nil && !in.Replacing()
	return stopServers(ctx, in.Change, failure, staysOff || isDestroyed)
}

// stopServers shuts down the servers that a profile is on and goes to, if the
// appliance has refused a write because one is running, and that is permitted.
// With forGood they are not meant to come back.
func stopServers(ctx context.Context, c lifecycle.Change, failure lifecycle.Failure, forGood bool) (err error) {
	before, after := c.Before, failure.Request.Doc
	switch {
	case c.Consent.Power() == impact.Never:
		return refusedWhileOn(before, after, failure.Err)
	case failure.Retries > 0:
		return failure.Err
	}
	source := before.String("serverHardwareUri")
	servers := slices.Compact([]string{source, after.String("serverHardwareUri")})
	servers = slices.DeleteFunc(servers, func(uri string) bool { return uri == "" })
	if forGood {
		err = c.Turn.TakeForGood(ctx)
	} else {
		err = c.Turn.Take(ctx, len(servers))
	}
	if err != nil {
		return err
	}
	for _, uri := range servers {
		err := c.Turn.Stop(ctx, uri, c.Consent.Power() == impact.Force, uri == source)
		if errors.Is(err, power.ErrShutdownIgnored) {
			const advice = "If it shuts down later, it stays off. Shut it down yourself, or set power_off = %q to cut its power"
			return lifecycle.Final(fmt.Errorf("%w\n\n"+advice, err, impact.Force))
		}
		if err != nil {
			return lifecycle.Final(err)
		}
	}
	return nil
}

func refusedWhileOn(before, after jsondoc.Object, refusal error) error {
	// The gate has read both, and without them the message only says less.
	was, _ := jsondoc.View[oneview.Profile](before)
	is, _ := jsondoc.View[oneview.Profile](after)
	what := "this"
	if arguments := impact.OfflineChanges(was, is); after != nil && len(arguments) > 0 {
		what = "the change to " + strings.Join(arguments, ", ")
	}
	const text = "%s needs the server powered off, and it is on. Shut it down, or set power_off = %q, and apply again.\n\n%w"
	return &lifecycle.ArgumentError{Argument: "power_off", Err: fmt.Errorf(text, what, impact.Graceful, refusal)}
}

func warnOfPowerState(in reading, server oneview.Server) {
	wanted := powerStateOf(in.Known)
	if (wanted == on && server.Off()) || (wanted == off && server.On()) {
		in.Warn("its server is not "+wanted, fmt.Sprintf("power_state is %q, and %q is %s. Terraform sets the power only when power_state changes: "+
			"switch the server in OneView, or remove the argument, apply, and add it again.", wanted, server.Label(), server.PowerState))
	}
}

// reviewPowerState warns in the plan of what a read would only say afterwards.
func reviewPowerState(in input, req lifecycle.Request) {
	mayGetOne := in.Declared.AutoAssign.ValueBool() || in.Undecided("hardware_name", "auto_assign", "enclosure", "bay")
	hasOne := req.Doc.String("serverHardwareUri") != "" || in.Before.String("serverHardwareUri") != ""
	if !mayGetOne && !hasOne && powerStateOf(in.Prior) == "" {
		warnOfNoServer(in.Reporter, in.Plan)
	}
}

func warnOfNoServer(report lifecycle.Reporter, model *profileModel) {
	if powerStateOf(model) != "" {
		report.Warn("power_state has no effect",
			"The profile has no server to switch. Name one with hardware_name, or have one picked with auto_assign = true.")
	}
}
