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
	"terraform-provider-oneview/internal/oneview"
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

// assess returns the server in the bay, if it has one, and what the reset would harm.
func (b bayReset) assess(ctx context.Context, read oneview.Reader) (server oneview.Server, _ impact.Impact, _ error) {
	enclosure, err := read(ctx, b.enclosureURI)
	if err != nil {
		return server, nil, err
	}
	bays := enclosure.Objects("deviceBays")
	i := slices.IndexFunc(bays, func(bay jsondoc.Object) bool { return bay.Int("bayNumber") == b.bay })
	if i < 0 {
		return server, nil, fmt.Errorf("%q reports no device bay %d", enclosure.String("name"), b.bay)
	}
	uri, isServer := Servers.URI(cmp.Or(bays[i].String("deviceUri"), bays[i].String("coveredByDevice")))
	if isServer {
		if server, err = oneview.Read[oneview.Server](ctx, read, uri); err != nil {
			return server, nil, err
		}
	}
	item := impact.Item{Kind: impact.Stop, Why: "the " + b.value + " of its bay cuts its power", NeedsForce: true}
	switch {
	case server.Off(), server.URI == "" && bays[i].String("devicePresence") == "Absent":
		return server, nil, nil
	case server.On():
		return server, impact.Stopping(server, item.Why), nil
	case server.URI == "":
		item.What = fmt.Sprintf("what is in bay %d, which is no known server, and may be a drive enclosure that running servers use", b.bay)
	default:
		item.What = fmt.Sprintf("%q may be on, since its power state is %q", server.Label(), server.PowerState)
	}
	return server, impact.Impact{item}, nil
}

// resetBay reports whether the order may have reached the bay. It starts a running server again, whatever became of the order.
func (o operator) resetBay(ctx context.Context, b bayReset) (sent bool, err error) {
	server, harm, err := b.assess(ctx, o.client.Get)
	if err != nil {
		return false, err
	}
	if refused := impact.JudgeWrite(harm, impact.Consent{PowerOff: b.powerOff}).Refused; len(refused) > 0 {
		return false, fmt.Errorf("the bay has changed since it was checked, and was left alone: %s", refused[0])
	}
	if server.On() {
		turn, turnErr := o.power().Take(ctx, 1)
		if turnErr != nil {
			return false, turnErr
		}
		defer func() {
			o.awaitReset(ctx, b.enclosureURI)
			err = turn.End(ctx, err)
		}()
		force := b.powerOff == impact.Force
		// With force, the e-fuse does what an iLO that hangs cannot.
		goOn := func() bool { return force && ctx.Err() == nil }
		if err := turn.Stop(ctx, server.URI, force, false); err != nil && !goOn() {
			return false, fmt.Errorf("%w\n\nThe bay was left alone. Shut the server down yourself, or set power_off = %q to cut its power", err, impact.Force)
		}
	}
	err = o.patch(ctx, b.enclosureURI, client.Replace(fmt.Sprintf("/deviceBays/%d/bayPowerState", b.bay), b.value))
	return err == nil || lifecycle.InDoubt(err), err
}

// awaitReset waits for a reset that was interrupted, and goes on at the appliance.
func (o operator) awaitReset(ctx context.Context, enclosureURI string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), power.RestartLimit)
	defer cancel()
	_, _ = o.client.AwaitIdle(ctx, enclosureURI) // If this fails, the start says why.
}
