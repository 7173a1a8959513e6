package hardware

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

// PowerOffAttribute is the power_off argument.
func PowerOffAttribute() schema.StringAttribute {
	return attrs.Choice("What may be done when a change, replacement or destroy needs a running server off. "+
		"`graceful` asks the operating system to shut down, and `force` cuts the power if that fails. The server is started again afterwards. "+
		"Unset, it is `never`, except that the provider's `ov_allow_destroy` allows a graceful stop for a destroy.", lifecycle.PowerOffValues...)
}

// Permission says how far a change of a profile may go to get a server off.
type Permission struct {
	PowerOff impact.PowerOff
	// StayOff leaves a server off that was stopped for the change.
	StayOff bool
}

// WithPower tries a write to a profile. If the appliance refuses it because a
// server is on, and it is permitted, the server is stopped for a second try.
// Turn is nil unless the change has one already. WithPower ends it.
func WithPower[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M], permit Permission, turn func() *power.Turn, write lifecycle.Step) (err error) {
	var own *power.Turn
	defer func() {
		if own == nil {
			own = turn()
		}
		if own != nil {
			if permit.StayOff {
				own.LeaveOff()
			}
			err = own.End(ctx, err)
		}
	}()
	if err = write(ctx); !client.IsPoweredOn(err) {
		return err
	}
	if permit.PowerOff == impact.Never {
		return RefusedWhileOn(change.Before, change.Doc, err)
	}
	source := change.Before.String("serverHardwareUri")
	servers := slices.Compact([]string{source, change.Doc.String("serverHardwareUri")})
	servers = slices.DeleteFunc(servers, func(uri string) bool { return uri == "" })
	if own = turn(); own == nil {
		if own, err = change.Power().Take(ctx, len(servers)); err != nil {
			return err
		}
	}
	for _, uri := range servers {
		if err := own.Stop(ctx, uri, permit.PowerOff == impact.Force, uri == source); err != nil {
			return AdviseForce(err)
		}
	}
	return write(ctx)
}

// NoTurn is for a change that starts without one.
func NoTurn() *power.Turn { return nil }

// AdviseForce says what to do about a server that ignored a shutdown.
func AdviseForce(err error) error {
	if !errors.Is(err, power.ErrShutdownIgnored) {
		return err
	}
	return fmt.Errorf("%w\n\nIf it shuts down later, it stays off. Shut it down yourself, or set power_off = %q to cut its power", err, impact.Force)
}

// RefusedWhileOn explains the appliance's refusal of a running server.
func RefusedWhileOn(before, after jsondoc.Object, refusal error) error {
	// The gate has read both, and without them the message only says less.
	was, _ := jsondoc.View[oneview.Profile](before)
	is, _ := jsondoc.View[oneview.Profile](after)
	what := "this"
	if arguments := impact.OfflineChanges(was, is); after != nil && len(arguments) > 0 {
		what = "the change to " + strings.Join(arguments, ", ")
	}
	return &lifecycle.ArgumentError{Argument: "power_off", Err: fmt.Errorf("%s needs the server powered off, and it is on. "+
		"Shut it down, or set power_off = %q, and apply again.\n\n%w", what, impact.Graceful, refusal)}
}

// IsOff reports whether a server is known to be off.
func IsOff(server jsondoc.Object) bool {
	return oneview.Server{PowerState: server.String("powerState")}.Off()
}

// IsOn reports whether a server is known to be on.
func IsOn(server jsondoc.Object) bool {
	return oneview.Server{PowerState: server.String("powerState")}.On()
}
