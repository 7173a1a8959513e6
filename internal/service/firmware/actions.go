package firmware

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

const (
	offline       = "FirmwareOnlyOfflineMode"
	updateTimeout = 3 * time.Hour
)

// Actions lists the package's actions.
func Actions() []func() action.Action {
	return []func() action.Action{lifecycle.NewAction(serverUpdate()), lifecycle.NewAction(interconnectUpdate())}
}

type serverUpdateModel struct {
	lifecycle.Base
	Server      types.String `tfsdk:"server"                 ov:"-"`
	BaselineURI types.String `tfsdk:"firmware_baseline_uri"  ov:"-"`
	InstallType types.String `tfsdk:"firmware_install_type"  ov:"-"`
	Policy      types.String `tfsdk:"installation_policy"    ov:"-"`
	Force       types.Bool   `tfsdk:"force_install_firmware" ov:"-"`
}

func baselineArgument() schema.StringAttribute {
	return attrs.Required(attrs.URI("URI of the service pack to install.", oneview.FirmwareBundles.Collection))
}

func forceArgument() schema.BoolAttribute {
	return attrs.Switch("Whether to install even over the same or a newer version.")
}

func serverUpdate() lifecycle.Action[*serverUpdateModel] {
	return lifecycle.Action[*serverUpdateModel]{
		Name: "server_firmware_update", Verb: "update the firmware of", Noun: oneview.Servers.Noun, Timeout: updateTimeout,
		Description: "Installs a service pack on a Gen10 or later rack server that has no profile, and waits until it is installed. " +
			"A server that has a profile takes its firmware from that.",
		Arguments: attrs.Join(lifecycle.TurnArguments(), attrs.Map{
			"server": lifecycle.ServerArgument(), "firmware_baseline_uri": baselineArgument(),
			"force_install_firmware": forceArgument(), "power_off": lifecycle.PowerOffArgument(),
			"firmware_install_type": attrs.Enum("What is installed, and how. The default, `"+offline+"`, needs the server off. "+
				"The others need it on, with Smart Update Tools.", offline, "FirmwareOnly", "FirmwareAndOSDrivers"),
			"installation_policy": attrs.Enum("Which components are installed. Default: `LowerThanBaseline`.", "LowerThanBaseline", "NotEqualToBaseline"),
		}),
		Subject: func(m *serverUpdateModel) string { return m.Server.ValueString() },
		Impact: func(ctx context.Context, call lifecycle.Call, m *serverUpdateModel) (impact.Impact, error) {
			server, err := call.FindServer(ctx, m.Server)
			// The same apply may first take the profile away.
			if err == nil && server.ProfileURI != "" && !call.Planning {
				err = fmt.Errorf("it has the profile %s. Set the baseline in that profile's firmware block", server.ProfileURI)
			}
			return impact.Stopping(server, "it restarts for its firmware"), err
		},
		Invoke: func(ctx context.Context, call lifecycle.Call, m *serverUpdateModel) error {
			turn := call.NewTurn(power.ForAction, m)
			return turn.End(ctx, m.install(ctx, call, turn))
		},
	}
}

func (m *serverUpdateModel) install(ctx context.Context, call lifecycle.Call, turn *power.Turn) error {
	server, err := call.FindServer(ctx, m.Server)
	if err != nil {
		return err
	}
	installType, consent := cmp.Or(m.InstallType.ValueString(), offline), lifecycle.ConsentOf(m)
	if err := takeOutOfService(ctx, turn, server, installType == offline, consent); err != nil {
		return err
	}
	settings := jsondoc.Object{
		"baselineUri": m.BaselineURI.ValueString(), "firmwareInstallType": installType,
		"forceApplyFirmware": m.Force.ValueBool(),
		"installationPolicy": cmp.Or(m.Policy.ValueString(), "LowerThanBaseline"),
	}
	err = call.Write(ctx, client.Request{
		Method: http.MethodPatch, URI: server.URI + "/firmware/settings",
		Body: jsondoc.Array{jsondoc.Object{"op": "replace", "value": settings}},
	})
	if err != nil || installType == offline {
		return err
	}
	online := OnlineInstall{Server: server, BaselineURI: m.BaselineURI.ValueString(), Activates: true, Consent: consent}
	if err := online.Await(ctx, call, turn); err != nil || server.AgentMode == "" {
		return err
	}
	server, err = oneview.Read[oneview.Server](ctx, call.Client.Get, server.URI)
	if err == nil && server.FirmwareState != "Activated" && server.FirmwareState != "" {
		const text = "Smart Update Tools are in the mode %s, and have stopped at %s. Finish it on the host."
		call.Warn("its firmware is not active yet", fmt.Sprintf(text, server.AgentMode, server.FirmwareState))
	}
	return err
}

func takeOutOfService(
	ctx context.Context, turn *power.Turn, server oneview.Server, stop bool, consent impact.Consent,
) error {
	turn.Claim(ctx, false, server.URI)
	if !server.Running() {
		return nil
	}
	if consent.Power() == impact.Never {
		return fmt.Errorf("%q has been started since it was checked, and was left alone", server.Label())
	}
	if err := turn.Take(ctx, 1); err != nil {
		return err
	}
	if stop {
		return turn.Stop(ctx, server.URI, consent.Power() == impact.Force, false)
	}
	return turn.Interrupt(ctx, server.URI)
}
