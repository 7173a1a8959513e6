package hardware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

const eFuse = "E-Fuse"

func bayConsentAttribute() schema.StringAttribute {
	return attrs.Choice("What may be done to e-fuse or reset a bay whose server is not off. The default, `never`, refuses. "+
		"`graceful` shuts the server down first, and `force` goes on even if that fails. The server is started again afterwards. "+
		"A bay that holds a drive enclosure, or a server that OneView cannot reach, needs `force`.", Never, Graceful, Force)
}

// bayReset is an e-fuse or a reset of a device bay. The appliance carries it out whatever runs there.
type bayReset struct {
	enclosureURI string
	bay          int64
	value        string
	powerOff     string
}

// occupant returns the server in the bay, or nil. It fails if the reset needs more consent.
func (b bayReset) occupant(ctx context.Context, c *client.Client) (server jsondoc.Object, _ error) {
	enclosure, err := c.Get(ctx, b.enclosureURI)
	if err != nil {
		return nil, err
	}
	bays := enclosure.Objects("deviceBays")
	i := slices.IndexFunc(bays, func(bay jsondoc.Object) bool { return bay.Int("bayNumber") == b.bay })
	if i < 0 {
		return nil, fmt.Errorf("%q reports no device bay %d", enclosure.String("name"), b.bay)
	}
	device := cmp.Or(bays[i].String("deviceUri"), bays[i].String("coveredByDevice"))
	uri, isServer := Servers.URI(device)
	switch {
	case isServer:
		if server, err = c.Get(ctx, uri); err != nil {
			return nil, err
		}
		server["uri"] = uri
	case bays[i].String("devicePresence") == "Absent", b.powerOff == Force:
		return nil, nil
	default:
		return nil, needsConsent(Force, "bay %d holds something other than a known server, such as a drive enclosure that running servers use", b.bay)
	}
	switch {
	case IsOff(server), b.powerOff == Force, b.powerOff == Graceful && IsOn(server):
		return server, nil
	case IsOn(server):
		return nil, needsConsent(Graceful, "%q is on, and this cuts its power", Name(server))
	}
	return nil, needsConsent(Force, "the power state of %q is %q, so it may be running, and this cuts its power", Name(server), server.String("powerState"))
}

func needsConsent(powerOff, format string, args ...any) error {
	return &lifecycle.ArgumentError{Argument: "power_off", Err: fmt.Errorf("%s. Nothing was sent.\n\nTo allow it, set power_off = %q", fmt.Sprintf(format, args...), powerOff)}
}

// resetBay reports whether the order may have reached the bay. It starts a running server again, whatever became of the order.
func (o operator) resetBay(ctx context.Context, b bayReset) (sent bool, err error) {
	server, err := b.occupant(ctx, o.client)
	if err != nil {
		return false, err
	}
	if uri := server.String("uri"); IsOn(server) {
		limit := lifecycle.Shared[StopLimit](o.run)
		release, turnErr := limit.take(ctx, 1)
		if turnErr != nil {
			return false, turnErr
		}
		defer release()
		defer func() { err = errors.Join(err, o.restartAfterReset(ctx, b.enclosureURI, uri, limit)) }()
		// With force, the e-fuse does what an iLO that hangs cannot.
		if _, err := Stop(ctx, o.client, uri, b.powerOff == Force); err != nil && (b.powerOff != Force || ctx.Err() != nil) {
			return false, fmt.Errorf("%w\n\nThe bay was left alone. Shut the server down yourself, or set power_off = %q to cut its power", err, Force)
		}
	}
	err = o.patch(ctx, b.enclosureURI, client.Replace(fmt.Sprintf("/deviceBays/%d/bayPowerState", b.bay), b.value))
	return err == nil || inDoubt(err), err
}

func (o operator) restartAfterReset(ctx context.Context, enclosureURI, serverURI string, limit *StopLimit) error {
	waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), restartPatience)
	defer cancel()
	// An interrupted reset goes on at the appliance. If this wait fails, the start says why.
	_, _ = o.client.AwaitIdle(waiting, enclosureURI)
	return restart(ctx, o.client, serverURI, false, limit)
}
