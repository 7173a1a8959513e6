package hardware

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/power"
)

const eFuse = "E-Fuse"

func bayConsentAttribute() schema.StringAttribute {
	return attrs.Choice("What may be done to e-fuse or reset a bay whose server is not off. The default, `never`, refuses. "+
		"`graceful` shuts the server down first, and `force` goes on even if that fails. The server is started again afterwards. "+
		"A bay that holds a drive enclosure, or a server that OneView cannot reach, needs `force`.", lifecycle.PowerOffValues...)
}

// bayReset is an e-fuse or a reset of a device bay. The appliance carries it out whatever runs there.
type bayReset struct {
	enclosureURI string
	bay          int64
	value        string
	powerOff     impact.PowerOff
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
	case bays[i].String("devicePresence") == "Absent", b.powerOff == impact.Force:
		return nil, nil
	default:
		return nil, needsConsent(impact.Force, "bay %d holds something other than a known server, such as a drive enclosure that running servers use", b.bay)
	}
	switch {
	case IsOff(server), b.powerOff == impact.Force, b.powerOff == impact.Graceful && IsOn(server):
		return server, nil
	case IsOn(server):
		return nil, needsConsent(impact.Graceful, "%q is on, and this cuts its power", Name(server))
	}
	return nil, needsConsent(impact.Force, "the power state of %q is %q, so it may be running, and this cuts its power", Name(server), server.String("powerState"))
}

func needsConsent(powerOff impact.PowerOff, format string, args ...any) error {
	return &lifecycle.ArgumentError{Argument: "power_off", Err: fmt.Errorf("%s. Nothing was sent.\n\nTo allow it, set power_off = %q", fmt.Sprintf(format, args...), powerOff)}
}

// resetBay reports whether the order may have reached the bay. It starts a running server again, whatever became of the order.
func (o operator) resetBay(ctx context.Context, b bayReset) (sent bool, err error) {
	server, err := b.occupant(ctx, o.client)
	if err != nil {
		return false, err
	}
	if uri := server.String("uri"); IsOn(server) {
		turn, turnErr := o.power().Take(ctx, 1)
		if turnErr != nil {
			return false, turnErr
		}
		defer func() {
			o.awaitReset(ctx, b.enclosureURI)
			err = turn.End(ctx, err)
		}()
		// With force, the e-fuse does what an iLO that hangs cannot.
		if err := turn.Stop(ctx, uri, b.powerOff == impact.Force, false); err != nil && (b.powerOff != impact.Force || ctx.Err() != nil) {
			return false, fmt.Errorf("%w\n\nThe bay was left alone. Shut the server down yourself, or set power_off = %q to cut its power", err, impact.Force)
		}
	}
	err = o.patch(ctx, b.enclosureURI, client.Replace(fmt.Sprintf("/deviceBays/%d/bayPowerState", b.bay), b.value))
	return err == nil || inDoubt(err), err
}

// awaitReset waits for a reset that was interrupted, and goes on at the appliance.
func (o operator) awaitReset(ctx context.Context, enclosureURI string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), power.RestartLimit)
	defer cancel()
	_, _ = o.client.AwaitIdle(ctx, enclosureURI) // If this fails, the start says why.
}
