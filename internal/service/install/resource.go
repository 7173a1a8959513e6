package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/hardware"
)

const installOrder = "the install"

type installModel struct {
	lifecycle.Base
	Server     types.String `tfsdk:"server"            ov:"-"`
	ImageURL   types.String `tfsdk:"image_url"         ov:"-"`
	Triggers   types.Map    `tfsdk:"triggers"          ov:"-"`
	EjectOther types.Bool   `tfsdk:"eject_other_image" ov:"-"`
}

type input = lifecycle.Input[*installModel]

// The resource's object is the server, which it adopts. Installing again is a replacement.
func serverInstall() lifecycle.Resource[*installModel] {
	kind := oneview.Servers
	kind.Noun = "server install"
	return lifecycle.Resource[*installModel]{
		Name: "server_install", Kind: kind, Schema: installSchema(), Timeout: 2 * time.Hour,
		Identity: lifecycle.Identity[*installModel]{
			Unlisted: true, Name: func(m *installModel) types.String { return m.Server },
			ID: func(server jsondoc.Object) string { return server.String("uuid") },
		},
		Compare: compareInstalls,
		Build:   lifecycle.Build[*installModel]{Review: reviewInstall},
		Harm:    lifecycle.Harm[*installModel]{OfWrite: installImpact, HoldsData: true},
		Store: lifecycle.Store[*installModel]{
			Adopt: adoptServer, Update: func(context.Context, input, lifecycle.Request) error { return nil },
		},
		Orders: installOrders,
		Read: func(_ context.Context, in lifecycle.Reading[*installModel], live *installModel) (*installModel, error) {
			if live.Server = in.Known.Server; live.Server.IsNull() {
				live.Server = mapper.StringOrNull(in.Doc.String("name"))
			}
			return live, nil
		},
	}
}

func installSchema() schema.Schema {
	server := lifecycle.ServerArgument()
	server.MarkdownDescription += " Changing it installs again."
	attributes := lifecycle.TurnArguments()
	ready, _ := attributes["ready_address"].(schema.StringAttribute)
	ready.MarkdownDescription = "`host:port` that accepts a connection once the installed system runs, " +
		"and not while the installer does. An install needs it."
	return schema.Schema{
		MarkdownDescription: "An operating system that is installed from an ISO image, through the server's iLO. " +
			"A create mounts the image, boots it once, waits until `ready_address` answers, and ejects it. " +
			"The image must install with nobody at the console. A destroy only forgets it.\n\n" +
			"The install is recorded as a label on the server's profile, so a lost state or a renamed address installs nothing. " +
			"Installing again, or on a running server, needs `allow_data_loss`. See the [guide](../guides/install.md).",
		Attributes: attrs.Join(attributes, attrs.Map{
			"id":            attrs.ReadOnlyString("UUID of the server."),
			"server":        server,
			"image_url":     imageAttribute("URL of the ISO image. An install needs it. Changing it alone installs nothing."),
			"ready_address": ready,
			"triggers": schema.MapAttribute{
				Optional: true, ElementType: types.StringType, MarkdownDescription: "Any values. Changing one installs again.",
			},
			"eject_other_image": ejectOtherAttribute(),
			"power_off":         lifecycle.PowerOffArgument(),
		}),
	}
}

// compareInstalls only records the first configuration after an import, which has no ready_address.
func compareInstalls(config, prior *installModel) (_ *installModel, replace []string) {
	sameServer := strings.EqualFold(strings.TrimSpace(config.Server.ValueString()),
		strings.TrimSpace(prior.Server.ValueString()))
	bothEmpty := !config.Triggers.IsUnknown() && len(config.Triggers.Elements())+len(prior.Triggers.Elements()) == 0
	if prior.ReadyAddress.IsNull() {
		return config, nil
	}
	if !sameServer {
		replace = append(replace, "server")
	}
	if !config.Triggers.Equal(prior.Triggers) && !bothEmpty {
		replace = append(replace, "triggers")
	}
	return config, replace
}

func reviewInstall(_ context.Context, in input, _ lifecycle.Request, _ *diag.Diagnostics) error {
	if in.Prior != nil && !in.Prior.ReadyAddress.IsNull() && in.Plan.ReadyAddress.IsNull() {
		return &lifecycle.ArgumentError{Argument: "ready_address", Err: errors.New("an install keeps its ready_address")}
	}
	if in.Prior != nil && !in.Prior.ImageURL.IsNull() && !in.Plan.ImageURL.Equal(in.Prior.ImageURL) {
		in.Warn("a new image_url installs nothing", "It is only recorded. To install it, change triggers too.")
	}
	return nil
}

// target is the server of an install, as it is now.
type target struct {
	oneview.Server
	marks []string
	// isNew is true if this apply makes its profile, and finds it off. Vacated is true if it deletes one.
	isNew, vacated bool
}

func targetOf(ctx context.Context, in input) (t target, err error) {
	if t.Server, err = jsondoc.View[oneview.Server](in.Before); err != nil {
		return t, err
	}
	t.URI = in.URI
	t.marks, err = marksOf(ctx, in.Client, t.Server)
	assignments := hardware.AssignmentsOf(in.Run)
	t.vacated = assignments.WasVacated(in.URI)
	t.isNew = assignments.IsNew(in.URI, in.Planning) && len(t.marks) == 0
	return t, err
}

func installOrders(ctx context.Context, in input, _ lifecycle.Request) ([]lifecycle.Order, error) {
	imported := in.Prior != nil && in.Prior.ReadyAddress.IsNull() && !in.Plan.ReadyAddress.IsNull()
	if in.Prior != nil && !imported {
		return nil, nil
	}
	t, err := targetOf(ctx, in)
	if err != nil || (imported && len(t.marks) > 0) {
		return nil, err
	}
	if imported {
		record := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
			t.finish(ctx, in)
			return nil, nil
		}
		return []lifecycle.Order{{Name: "the label of the install", Send: record}}, nil
	}
	isThisOne := func(mark string) bool { return strings.EqualFold(mark, finishedMark(in.Plan)) }
	if slices.ContainsFunc(t.marks, isThisOne) && !t.vacated {
		in.Warn("it is installed already", "Its label in OneView shows an install with these arguments, "+
			"so this is only recorded. To install it again, change triggers.")
		return nil, nil
	}
	if err := cmp.Or(checkILO(t.Server), checkComplete(in.Secrets)); err != nil {
		return nil, err
	}
	send := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
		// A second attempt could boot the installer twice.
		return nil, lifecycle.Final(t.install(ctx, in))
	}
	return []lifecycle.Order{{Name: installOrder, Send: send}}, nil
}

func checkComplete(m *installModel) error {
	lacks := func(value types.String) bool { return !value.IsUnknown() && value.ValueString() == "" }
	if lacks(m.ImageURL) || lacks(m.ReadyAddress) {
		return errors.New("an install needs image_url and ready_address")
	}
	return nil
}

func installImpact(ctx context.Context, in input, req lifecycle.Request) (impact.Impact, error) {
	if !req.Gives(installOrder) {
		return nil, nil
	}
	t, err := targetOf(ctx, in)
	if err != nil || (t.isNew && !in.Replacing()) {
		return nil, err
	}
	loss := impact.Item{Kind: impact.DataLoss, What: fmt.Sprintf("whatever the installer overwrites on %q", t.Label())}
	switch {
	case slices.Contains(t.marks, startedMark):
		loss.Why = "an earlier install was started, and may have finished"
	case len(t.marks) > 0:
		loss.Why = "it has been installed"
	case in.Replacing():
		loss.Why = "this installs again"
	case t.vacated:
		loss.Why = "it has had another profile until now"
	case !t.Off():
		loss.Why = "it is not off, so it may be in use"
	default:
		loss.Asked = true
	}
	return append(impact.Impact{loss}, impact.Stopping(t.Server, "it is shut down to boot the installer")...), nil
}
