package install

import (
	"cmp"
	"context"
	"fmt"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

func bootFromImage() lifecycle.Action[*installModel] {
	return lifecycle.Action[*installModel]{
		Name: "boot_from_image", Verb: "boot an image on", Noun: oneview.Servers.Noun,
		Description: "Boots a server once from an ISO image, such as a rescue system, which stays mounted. " +
			"For an image that wipes disks, use the resource `oneview_server_install`, which asks for consent to that.",
		Arguments: attrs.Map{
			"server":            lifecycle.ServerArgument(),
			"image_url":         attrs.Required(imageAttribute("URL of the ISO image.")),
			"eject_other_image": ejectOtherAttribute(),
			"stop_group":        lifecycle.TurnArguments()["stop_group"],
			"power_off":         lifecycle.PowerOffArgument(),
		},
		Subject: func(m *installModel) string { return m.Server.ValueString() },
		Impact: func(ctx context.Context, call lifecycle.Call, m *installModel) (impact.Impact, error) {
			server, err := findServer(ctx, call, m.Server)
			return impact.Stopping(server, "it is shut down to boot the image"), cmp.Or(err, checkILO(server))
		},
		Invoke: invokeBoot,
	}
}

func invokeBoot(ctx context.Context, call lifecycle.Call, m *installModel) error {
	server, err := findServer(ctx, call, m.Server)
	if err != nil {
		return err
	}
	if !server.Off() && lifecycle.ConsentOf(m).Power() == impact.Never {
		return fmt.Errorf("%q is not off, and was left alone. Shut it down, or set power_off", server.Label())
	}
	// It does not come back into service, so it is drained and not verified.
	turn := call.NewTurn(power.ForAction, m)
	err = withMount(ctx, call, server, m.ImageURL.ValueString(), m.EjectOther.ValueBool(), func(image *mount) error {
		return turn.StopForGood(ctx, server.URI, func() error { return restartFrom(ctx, image, lifecycle.ConsentOf(m)) })
	})
	if err == nil {
		call.Progress(fmt.Sprintf("%q boots from the image, which stays mounted", server.Label()))
	}
	return turn.End(ctx, err)
}

func restartFrom(ctx context.Context, image *mount, consent impact.Consent) error {
	operator, uri := image.call.Power(), image.server.URI
	if consent.Power() != impact.Never {
		if _, err := operator.Stop(ctx, uri, consent.Power() == impact.Force); err != nil {
			return err
		}
	}
	if err := image.bootNext(ctx); err != nil {
		return err
	}
	return operator.Start(ctx, uri)
}
