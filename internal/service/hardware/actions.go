package hardware

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/redfish"
)

// serverOrder has the arguments of every action on a server.
type serverOrder struct {
	lifecycle.Base
	Server types.String `tfsdk:"server" ov:"-"`
	Device types.String `tfsdk:"device" ov:"-"`
	powerOrder
}

// serverAction is an action on one server.
type serverAction struct {
	name, verb, description string
	arguments               attrs.Map
	// start comes before the server's name in the first message, and end after it in the last.
	start string
	end   func(server jsondoc.Object) string
	// impact is nil for an action that disturbs no server.
	impact func(ctx context.Context, c *client.Client, server jsondoc.Object, order *serverOrder) (impact.Impact, error)
	do     func(ctx context.Context, call lifecycle.Call, server jsondoc.Object, order *serverOrder) error
}

// Actions lists the package's actions.
func Actions() (all []func() action.Action) {
	for _, a := range []serverAction{powerAction(), refreshAction, iloResetAction, oneTimeBootAction, eFuseAction} {
		spec := lifecycle.Action[*serverOrder]{
			Name: a.name, Description: a.description, Verb: a.verb, Noun: oneview.Servers.Noun, Invoke: a.invoke,
			Arguments: attrs.Join(attrs.Map{"server": lifecycle.ServerArgument()}, a.arguments),
			Subject:   func(order *serverOrder) string { return order.Server.ValueString() },
		}
		if a.impact != nil {
			spec.Impact = a.assess
		}
		all = append(all, lifecycle.NewAction(spec))
	}
	return all
}

func (a serverAction) assess(ctx context.Context, call lifecycle.Call, order *serverOrder) (impact.Impact, error) {
	server, err := call.FindServer(ctx, order.Server)
	if err != nil {
		return nil, err
	}
	return a.impact(ctx, call.Client, server.Settings, order)
}

func (a serverAction) invoke(ctx context.Context, call lifecycle.Call, order *serverOrder) error {
	found, err := call.FindServer(ctx, order.Server)
	if err != nil {
		return err
	}
	server := found.Settings
	call.Progress(fmt.Sprintf("%s %q", a.start, nameOf(server)))
	if err := a.do(ctx, call, server, order); err != nil {
		return err
	}
	// The order was carried out, so a read that fails only costs the last message.
	if after, err := call.Client.Get(ctx, server.String("uri")); err == nil {
		call.Progress(fmt.Sprintf("%q %s", nameOf(server), a.end(after)))
	}
	return nil
}

func describeILO(server jsondoc.Object) string {
	if addresses, _ := oneview.ILOAddresses(server); len(addresses) > 0 {
		return "has the iLO address " + addresses[0]
	}
	return "has no iLO address yet"
}

func powerAction() serverAction {
	arguments := attrs.Join(powerOrderAttributes(), lifecycle.TurnArguments())
	arguments["power_state"] = attrs.Required(powerStateAttribute())
	return serverAction{
		name: "server_power", verb: "switch", arguments: arguments,
		description: "Starts, shuts down or restarts a server. It cuts the power only if `power_control` says so.",
		start:       "Switching the power of",
		end:         func(server jsondoc.Object) string { return "has the power state " + server.String("powerState") },
		impact: func(_ context.Context, _ *client.Client, doc jsondoc.Object, order *serverOrder) (impact.Impact, error) {
			server, err := jsondoc.View[oneview.Server](doc)
			return order.impactOn(server), cmp.Or(order.check(), err)
		},
		do: func(ctx context.Context, call lifecycle.Call, server jsondoc.Object, order *serverOrder) error {
			return order.carryOut(ctx, call.Power(), call.NewTurn(power.ForAction, order), server.String("uri"))
		},
	}
}

var refreshAction = serverAction{
	name: "server_refresh", verb: "refresh", start: "Refreshing", end: describeILO,
	description: "Has OneView read a server again, and put its iLO settings right. The server keeps running.",
	do: func(ctx context.Context, call lifecycle.Call, server jsondoc.Object, _ *serverOrder) error {
		return refresh(ctx, call, server.String("uri"), nil)
	},
}

var iloResetAction = serverAction{
	name: "ilo_reset", verb: "reset the iLO of", start: "Resetting the iLO of", end: describeILO,
	description: "Restarts a server's iLO, which ends its console sessions. The server keeps running.",
	do: func(ctx context.Context, call lifecycle.Call, server jsondoc.Object, _ *serverOrder) error {
		return patch(ctx, call, server.String("uri"), client.Replace("/mpState", reset))
	},
}

var oneTimeBootAction = serverAction{
	name: "one_time_boot", verb: "set the next boot of", start: "Setting the next boot of",
	description: "Chooses the device for a server's next boot only. It does not restart the server: follow it with `oneview_server_power`.",
	arguments: attrs.Map{"device": attrs.Required(attrs.Enum("Device to boot from. `Normal` takes an earlier choice back. "+
		"`UefiHttp` is set at the iLO, since OneView has no value for it.", append([]string{redfish.BootOverHTTP}, bootDevices...)...))},
	end: func(server jsondoc.Object) string { return "has the one-time boot " + server.String("oneTimeBoot") },
	do: func(ctx context.Context, call lifecycle.Call, server jsondoc.Object, order *serverOrder) error {
		if order.Device.ValueString() == redfish.BootOverHTTP {
			return bootOverHTTP(ctx, call, server.String("uri"))
		}
		return bootOnceFrom(ctx, call, server.String("uri"), order.Device.ValueString())
	},
}

func bootOverHTTP(ctx context.Context, call lifecycle.Call, serverURI string) error {
	ilo, err := redfish.Open(ctx, call.Client, serverURI)
	if err != nil {
		return err
	}
	return cmp.Or(redfish.WithCure(ilo.BootOnce(ctx, redfish.BootOverHTTP)), ilo.Close(ctx))
}

var eFuseAction = serverAction{
	name: "bay_efuse", verb: "e-fuse the bay of", start: "E-fusing the bay of", end: describeILO,
	description: "Takes all power from a blade's bay for a moment, as if the blade were pulled out and put back. " +
		"It cures an iLO that hangs or has no address.",
	arguments: attrs.Join(lifecycle.TurnArguments(), attrs.Map{"power_off": bayConsentAttribute()}),
	impact: func(ctx context.Context, c *client.Client, server jsondoc.Object, order *serverOrder) (impact.Impact, error) {
		b, err := eFuseOf(server, order)
		if err != nil {
			return nil, err
		}
		_, harm, err := b.assess(ctx, c.Get)
		return harm, err
	},
	do: func(ctx context.Context, call lifecycle.Call, server jsondoc.Object, order *serverOrder) error {
		b, err := eFuseOf(server, order)
		if err != nil {
			return err
		}
		turn := call.NewTurn(power.ForAction, order)
		return turn.End(ctx, b.carryOut(ctx, call, turn))
	},
}

func eFuseOf(server jsondoc.Object, order *serverOrder) (bayReset, error) {
	enclosureURI, inEnclosure := oneview.Enclosures.URI(server.String("locationUri"))
	if !inEnclosure {
		const text = "it is not a blade, so it has no bay. To restart its iLO, use the action oneview_ilo_reset"
		return bayReset{}, blame("server", text)
	}
	return bayReset{enclosureURI, server.Int("position"), eFuse, lifecycle.ConsentOf(order).Power()}, nil
}
