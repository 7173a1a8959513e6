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
	enclosure, err := readEnclosure(ctx, read, b.enclosureURI)
	if err != nil {
		return server, nil, err
	}
	bays := enclosure.DeviceBays
	i := slices.IndexFunc(bays, func(bay oneview.DeviceBay) bool { return bay.Number == b.bay })
	if i < 0 {
		return server, nil, fmt.Errorf("%q reports no device bay %d", enclosure.Name, b.bay)
	}
	uri, _ := oneview.Servers.URI(cmp.Or(bays[i].DeviceURI, bays[i].CoveredByDevice))
	server, err = oneview.Read[oneview.Server](ctx, read, uri)
	if err != nil {
		return server, nil, err
	}
	item := impact.Item{Kind: impact.Stop, Why: "the " + b.value + " of its bay cuts its power", NeedsForce: true}
	switch {
	case server.Off(), server.URI == "" && bays[i].Presence == "Absent":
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

func readEnclosure(ctx context.Context, read oneview.Reader, uri string) (oneview.EnclosureBays, error) {
	doc, err := read(ctx, uri)
	if err != nil {
		return oneview.EnclosureBays{}, err
	}
	return jsondoc.View[oneview.EnclosureBays](doc)
}

// carryOut stops a running server in the turn, whose end starts it again.
func (b bayReset) carryOut(ctx context.Context, call lifecycle.Call, turn *power.Turn) error {
	server, harm, err := b.assess(ctx, call.Client.Get)
	if err != nil {
		return err
	}
	if refused := impact.JudgeWrite(harm, impact.Consent{PowerOff: b.powerOff}).Refused; len(refused) > 0 {
		return fmt.Errorf("the bay has changed since it was checked, and was left alone: %s", refused[0])
	}
	turn.Claim(ctx, false, server.URI)
	if turn.Held() || server.On() {
		if err := turn.Take(ctx, 1); err != nil {
			return err
		}
		defer awaitReset(ctx, call.Client, b.enclosureURI)
		force := b.powerOff == impact.Force
		if err := turn.Interrupt(ctx, server.URI); err != nil {
			return notSentError{err}
		}
		err := turn.Stop(ctx, server.URI, force, false)
		// With force, the e-fuse does what an iLO that hangs cannot.
		goOn := force && ctx.Err() == nil
		if err != nil && !goOn {
			const advice = "The bay was left alone. Shut the server down yourself, or set power_off = %q to cut its power"
			return notSentError{fmt.Errorf("%w\n\n"+advice, err, impact.Force)}
		}
	}
	return patch(ctx, call, b.enclosureURI, client.Replace(fmt.Sprintf("/deviceBays/%d/bayPowerState", b.bay), b.value))
}

// notSentError keeps a doubt about the shutdown from being taken for one about the reset.
type notSentError struct{ error }

func (e notSentError) Is(target error) bool {
	return target == context.DeadlineExceeded && errors.Is(e.error, target)
}

// awaitReset waits for a reset that was interrupted, and goes on at the appliance.
func awaitReset(ctx context.Context, c *client.Client, enclosureURI string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), power.RestartLimit)
	defer cancel()
	_, _ = c.AwaitIdle(ctx, enclosureURI) // If this fails, the start says why.
}
