package install

import (
	"context"
	"fmt"
	"net"
	"strings"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/power"
)

func (t target) install(ctx context.Context, in input) error {
	imageURL, ejectOther := in.Secrets.ImageURL.ValueString(), in.Plan.EjectOther.ValueBool()
	// The image comes first, so that a mistake in it costs no outage.
	return withMount(ctx, in.Call, t.Server, imageURL, ejectOther, func(m *mount) error {
		if err := t.stop(ctx, in); err != nil {
			return err
		}
		if err := t.boot(ctx, in, m); err != nil {
			return err
		}
		address := in.Plan.ReadyAddress.ValueString()
		if err := in.Power().AwaitAnswer(ctx, address); err != nil {
			return fmt.Errorf("%q has booted the installer, and has not come up: %w\n\nLook at its console. "+
				"Another install needs allow_data_loss", t.Label(), err)
		}
		t.finish(ctx, in)
		return m.undo(ctx)
	})
}

// stop takes a turn, except for a server that has nothing to drain yet.
func (t target) stop(ctx context.Context, in input) error {
	if t.isNew {
		_, err := in.Power().Stop(ctx, t.URI, true)
		return err
	}
	server, err := in.Power().Settled(ctx, t.URI)
	switch {
	case err != nil, server.Off():
		return err
	case t.Off(), !server.Running(), in.Consent.Power() == impact.Never:
		return fmt.Errorf("%q is not known to be off any more, and was left alone. Plan again", t.Label())
	}
	if err := in.Turn.Take(ctx, 1); err != nil {
		return err
	}
	return in.Turn.Stop(ctx, t.URI, in.Consent.Power() == impact.Force, false)
}

func (t target) boot(ctx context.Context, in input, m *mount) error {
	if address := in.Plan.ReadyAddress.ValueString(); in.Power().Answers(ctx, address) {
		if !onLoopback(address) {
			return fmt.Errorf("%s answers while %q is off, so it cannot tell when the install has ended. "+
				"Set ready_address to one that only this host has", address, t.Label())
		}
		in.Warn("ready_address answers while the server is off", address+" must be a tunnel or a simulator, "+
			"so the image is ejected as soon as the server has left its self-test.")
	}
	if err := m.bootNext(ctx); err != nil {
		return err
	}
	if err := setMarks(ctx, in.Client, t.Server, startedMark); err != nil {
		return fmt.Errorf("recording the install as a label: %w", err)
	}
	if err := in.Power().Start(ctx, t.URI); err != nil {
		return err
	}
	return power.Poll(ctx, func(ctx context.Context) error {
		// An iLO that does not answer leaves it to ready_address.
		if state, _ := m.ilo.PostState(ctx); state == "InPost" || state == "InPostDiscoveryStart" {
			return fmt.Errorf("%q is still in its self-test", t.Label())
		}
		return nil
	})
}

func onLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(strings.TrimSpace(address))
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (t target) finish(ctx context.Context, in input) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
	defer cancel()
	if err := setMarks(ctx, in.Client, t.Server, finishedMark(in.Plan)); err != nil {
		const text = "If its state is lost, only the label %s keeps it from being installed again: %v"
		in.Warn("the end of the install is not recorded in OneView", fmt.Sprintf(text, startedMark, err))
	}
}
