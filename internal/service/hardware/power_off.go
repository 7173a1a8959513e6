package hardware

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// The values of power_off.
const (
	Never    = "never"
	Graceful = "graceful"
	Force    = "force"
)

// restartPatience is the time for an interrupted change to end, and its server to start.
const restartPatience = 45 * time.Minute

// PowerOffAttribute is the power_off argument.
func PowerOffAttribute() schema.StringAttribute {
	return attrs.Choice("What may be done when the appliance refuses a change because the server is on. "+
		"`graceful` asks the operating system to shut down, and `force` cuts the power if that fails. The server is started again afterwards. "+
		"Unset, it is `never` for a create or update, and `graceful` for a destroy.", Never, Graceful, Force)
}

// Permission says how far a change of a profile may go to get a server off.
type Permission struct {
	PowerOff string
	// StayOff leaves a server off that was stopped for the change.
	StayOff bool
	// Ends is true if the profile goes, so that nothing waits for a turn.
	Ends bool
}

// Permit reads power_off.
func Permit(powerOff types.String, byDefault string) Permission {
	if powerOff.ValueString() == "" {
		return Permission{PowerOff: byDefault}
	}
	return Permission{PowerOff: attrs.Canonical(powerOff.ValueString(), Never, Graceful, Force)}
}

// serversOf returns the URIs of the servers that a profile is on and goes to.
func serversOf[M lifecycle.Model](change *lifecycle.Change[M]) []string {
	uris := slices.Compact([]string{change.Before.String("serverHardwareUri"), change.Doc.String("serverHardwareUri")})
	return slices.DeleteFunc(uris, func(uri string) bool { return uri == "" })
}

// WithPower tries a write to a profile. If the appliance refuses it because a
// server is on, and it is permitted, the server is stopped for a second try.
func WithPower[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M], permit Permission, write lifecycle.Step) (err error) {
	if err = write(ctx); !client.IsPoweredOn(err) {
		return err
	}
	if permit.PowerOff == Never {
		return refusedWhileOn(change.Before, change.Doc, err)
	}
	servers, limit := serversOf(change), lifecycle.Shared[StopLimit](change.Run)
	if !permit.Ends {
		release, err := limit.take(ctx, len(servers))
		if err != nil {
			return err
		}
		defer release()
	}
	source := change.Before.String("serverHardwareUri")
	for _, uri := range servers {
		asked, stopErr := Stop(ctx, change.Client, uri, permit.PowerOff == Force)
		if asked && !permit.StayOff {
			defer func() { err = errors.Join(err, restart(ctx, change.Client, uri, uri == source, limit)) }()
		}
		if errors.Is(stopErr, ErrShutdownIgnored) {
			stopErr = fmt.Errorf("%w\n\nIf it shuts down later, it stays off. Shut it down yourself, or set power_off = %q to cut its power", stopErr, Force)
		}
		if stopErr != nil {
			return stopErr
		}
	}
	return write(ctx)
}

func refusedWhileOn(before, after jsondoc.Object, refusal error) error {
	what := "this"
	if arguments := offlineChanges(before, after); after != nil && len(arguments) > 0 {
		what = "the change to " + strings.Join(arguments, ", ")
	}
	return &lifecycle.ArgumentError{Argument: "power_off", Err: fmt.Errorf("%s needs the server powered off, and it is on. "+
		"Shut it down, or set power_off = %q, and apply again.\n\n%w", what, Graceful, refusal)}
}

// restart starts a server that was stopped for a change, whatever became of the
// change, unless its profile has left it.
func restart(ctx context.Context, c *client.Client, uri string, hadProfile bool, limit *StopLimit) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restartPatience)
	defer cancel()
	// An interrupted shutdown or change goes on at the appliance. If these waits
	// fail, the start says why.
	_, _ = c.AwaitIdle(ctx, uri)
	server, err := c.Get(ctx, uri)
	if profile := server.String("serverProfileUri"); profile != "" {
		if waited, _ := c.AwaitIdle(ctx, profile); waited {
			server, err = c.Get(ctx, uri)
		}
	}
	if err == nil && hadProfile && server.String("serverProfileUri") == "" {
		return nil
	}
	if err = Start(ctx, c, uri); err != nil {
		limit.strand(Name(server))
		return fmt.Errorf("the server was stopped for this change, and may still be off. Power it on in OneView.\n\n%w", err)
	}
	return nil
}
