package hardware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

const (
	momentaryPress = "MomentaryPress"
	pressAndHold   = "PressAndHold"
	reset          = "Reset"
	coldBoot       = "ColdBoot"
	// gracefulRestart is the provider's own: a shutdown, and then a start.
	gracefulRestart = "GracefulRestart"
)

// controlsFor lists the ways to each power state.
var controlsFor = map[string][]string{
	"On": {momentaryPress, gracefulRestart, reset, coldBoot}, "Off": {momentaryPress, pressAndHold},
}

var controls = []string{momentaryPress, gracefulRestart, pressAndHold, reset, coldBoot}

// powerOrder is a power request that a user spelt out, which is consent to it.
type powerOrder struct {
	Target  types.String `tfsdk:"power_state"   ov:"-"`
	Control types.String `tfsdk:"power_control" ov:"-"`
}

func powerStateAttribute() schema.StringAttribute {
	return attrs.Choice("State to bring the server to. One that is in it already is left alone, unless it is to restart.", "On", "Off")
}

func powerOrderAttributes() attrs.Map {
	return attrs.Map{
		"power_state": powerStateAttribute(),
		"power_control": attrs.Choice("How to get there. The default, `MomentaryPress`, starts a server, or asks its operating system to shut down and waits for that. "+
			"`PressAndHold` cuts the power. `GracefulRestart` shuts a running server down and starts it, and `Reset` and `ColdBoot` restart it with no shutdown. "+
			"Those three start one that is off.", controls...),
	}
}

func (p powerOrder) state() string { return attrs.Canonical(p.Target.ValueString(), "On", "Off") }

func (p powerOrder) control() string {
	return cmp.Or(attrs.Canonical(p.Control.ValueString(), controls...), momentaryPress)
}

func (p powerOrder) sameAs(other powerOrder) bool {
	return p.state() == other.state() && p.control() == other.control()
}

func (p powerOrder) restarts() bool {
	return p.control() != momentaryPress && p.control() != pressAndHold
}
func (p powerOrder) interrupts() bool { return p.state() == "Off" || p.restarts() || p.undecided() }

func (p powerOrder) undecided() bool { return p.Target.IsUnknown() || p.Control.IsUnknown() }

// impactOn takes a server that is not known to be off for a running one.
func (p powerOrder) impactOn(server oneview.Server) impact.Impact {
	if server.URI == "" || server.Off() {
		return nil
	}
	return p.impactOnUnknown(strconv.Quote(server.Label()))
}

func (p powerOrder) impactOnUnknown(server string) impact.Impact {
	if !p.interrupts() {
		return nil
	}
	return impact.Impact{{Kind: impact.Stop, What: server, Why: "if it is on, this " + p.effect(), Asked: true}}
}

func (p powerOrder) effect() string {
	switch {
	case p.undecided():
		return "may stop it, with a power request that is not known yet"
	case p.control() == gracefulRestart:
		return "asks its operating system to shut down, and starts it again"
	case p.restarts():
		return "restarts it, with no shutdown"
	case p.control() == pressAndHold:
		return "cuts its power"
	}
	return "asks its operating system to shut down"
}

func (p powerOrder) check() error {
	switch controls := controlsFor[p.state()]; {
	case p.state() == "" && p.Control.ValueString() != "":
		return errors.New("power_control needs power_state")
	case controls != nil && !slices.Contains(controls, p.control()):
		const text = "power_control = %q does not go with power_state = %q. Use one of %s"
		return fmt.Errorf(text, p.control(), p.state(), strings.Join(controls, ", "))
	}
	return nil
}

// carryOut interrupts a running server only in the turn, which it ends.
func (p powerOrder) carryOut(ctx context.Context, o power.Operator, turn *power.Turn, uri string) error {
	if err := p.check(); err != nil || p.state() == "" {
		return err
	}
	server, err := o.Settled(ctx, uri)
	if err != nil {
		return err
	}
	if !p.interrupts() {
		return o.Start(ctx, uri)
	}
	turn.Claim(ctx, false, uri)
	if p.restarts() {
		return turn.End(ctx, p.restart(ctx, o, turn, server))
	}
	return turn.End(ctx, turn.StopForGood(ctx, uri, func() error { return p.stop(ctx, o, server) }))
}

func (p powerOrder) restart(ctx context.Context, o power.Operator, turn *power.Turn, server oneview.Server) error {
	if server.Off() {
		return o.Start(ctx, server.URI)
	}
	if err := turn.Take(ctx, 1); err != nil {
		return err
	}
	if p.control() == gracefulRestart {
		return turn.Stop(ctx, server.URI, false, false) // The turn's end starts it.
	}
	if err := turn.Interrupt(ctx, server.URI); err != nil {
		return err
	}
	return p.explain(o.Reset(ctx, server.URI, p.control()), server)
}

func (p powerOrder) stop(ctx context.Context, o power.Operator, server oneview.Server) error {
	switch {
	case server.Off():
		return nil
	case p.control() == pressAndHold:
		return p.explain(o.Cut(ctx, server.URI), server)
	case server.Unreachable():
		return fmt.Errorf("OneView cannot tell whether %q is on, so it cannot shut it down. Refresh the server", server.Label())
	}
	_, err := o.Stop(ctx, server.URI, false)
	if errors.Is(err, power.ErrShutdownIgnored) {
		return fmt.Errorf("%w\n\nShut it down yourself, or set power_control = %q to cut its power", err, pressAndHold)
	}
	return err
}

func (p powerOrder) explain(err error, server oneview.Server) error {
	if err != nil {
		return fmt.Errorf("sending %s to %q: %w", p.control(), server.Label(), err)
	}
	return nil
}
