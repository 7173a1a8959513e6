package hardware

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const (
	managedState   = "Managed"
	monitoredState = "Monitored"

	// addTimeout allows for an iLO whose firmware the appliance updates first.
	addTimeout = time.Hour

	// declaredNote lists the arguments that the last apply set.
	declaredNote = "declared"
)

// serverArguments are the part of a server's model that only the resource has.
type serverArguments struct {
	Host               types.String `tfsdk:"hostname"            ov:"-"`
	Ranges             types.Set    `tfsdk:"mp_hosts_and_ranges" ov:"-"`
	ServerURIs         types.Map    `tfsdk:"server_uris"         ov:"-,follows=hostname|mp_hosts_and_ranges"`
	User               types.String `tfsdk:"username"            ov:"-"`
	Password           types.String `tfsdk:"password"            ov:"password"`
	Force              types.Bool   `tfsdk:"force"               ov:"-"`
	ConfigurationState types.String `tfsdk:"configuration_state" ov:"-"`
	Licence            types.String `tfsdk:"licensing_intent"    ov:"licensingIntent"`
	Maintenance        types.String `tfsdk:"maintenance_mode"    ov:"maintenanceMode,bool"`
	UID                types.String `tfsdk:"uid_state"           ov:"uidState"`
	OneTimeBoot        types.String `tfsdk:"one_time_boot"       ov:"-"`

	Power mapper.Block[powerOrder] `tfsdk:"server_power_state" ov:"-"`
}

type (
	serverInput   = lifecycle.Input[*serverModel]
	serverReading = lifecycle.Reading[*serverModel]
)

func (m *serverModel) access() access {
	if m == nil {
		return access{}
	}
	a := accessBy(m.Host, m.Name, m.User, m.Password, map[string]attr.Value{"force": m.Force})
	a.undecided = a.undecided || (!m.Ranges.IsNull() && !mapper.Known(m.Ranges))
	for _, element := range slices.Sorted(slices.Values(mapper.Strings(m.Ranges))) {
		hosts, _ := expandRange(element) // validateServer has reported it
		hosts = slices.DeleteFunc(hosts, func(host string) bool { return slices.Contains(a.hosts, host) })
		a.hosts = append(a.hosts, hosts...)
	}
	return a
}

var serverDevice = device[*serverModel]{
	typeName: "oneview_server_hardware", kind: oneview.Servers, hostArgument: "hostname", userArgument: "username",
	discovered: func(m *serverModel) bool { return m.LocationURI.ValueString() != "" },
	options: func(in serverInput, _ lifecycle.Request) jsondoc.Object {
		state := cmp.Or(configurationStateOf(in.Plan), managedState)
		return jsondoc.Object{
			"configurationState": state, "force": in.Plan.Force.ValueBool(),
			"licensingIntent": licenceFor(in.Declared.Licence, state == monitoredState),
		}
	},
}

func configurationStateOf(m *serverModel) string {
	return attrs.Canonical(m.ConfigurationState.ValueString(), managedState, monitoredState)
}

func forceAttribute() schema.BoolAttribute {
	return attrs.Switch("Takes the hardware away from another manager when it is added. That manager loses its control of it.")
}

func managedServer() lifecycle.Resource[*serverModel] {
	maintenance := attrs.Choice("Whether the server is in maintenance mode, in which its alerts send no notifications.", "true", "false")
	maintenance.Computed = true
	return serverDevice.define(lifecycle.Resource[*serverModel]{
		Name: "server_hardware", Timeout: addTimeout,
		Identity: lifecycle.Identity[*serverModel]{
			ID:      func(server jsondoc.Object) string { return server.String("uuid") },
			Members: func(state *serverModel) []string { return urisOf(serversIn(state, nil)) },
		},
		Validate: validateServer, Compare: compareServer, Orders: serverOrders, Read: readManagedServer,
		Build: lifecycle.Build[*serverModel]{Complete: completeServer, Review: reviewServer},
		Harm:  lifecycle.Harm[*serverModel]{OfDestroy: serverDestroyImpact},
		Store: lifecycle.Store[*serverModel]{Update: updateServer, Delete: deleteServer},
		Schema: schema.Schema{
			MarkdownDescription: "A server, with its settings and its power. With `hostname` or `mp_hosts_and_ranges`, it adds rack servers by the addresses of " +
				"their iLOs, and a destroy removes them. With only `name`, it manages a blade or rack server that is there, and a destroy leaves it. " +
				"No change of an argument removes a server and adds it again.",
			Attributes: attrs.Join(server().Schema.Attributes, attrs.Map{
				"name": attrs.Caseless("Name of the server, which the appliance chooses and may change: refer to the server by `uri`. " +
					"Without an address, set it to the name, serial number, iLO address or URI of a server that the appliance has."),
				"hostname": hostAttribute("IP address or host name of the iLO of a rack server to add. " +
					"A change tells the appliance the new address of the same server."),
				"mp_hosts_and_ranges": attrs.SetOf(attrs.String("Addresses, host names and ranges, such as `192.0.2.21-192.0.2.28`, of the iLOs of rack servers to add. " +
					"Every address must answer. The other arguments apply to all the servers, and the attributes describe the first, which must stay among them. If OneView loses that one, another takes its place. " +
					"Taking an address out removes its server.")),
				"server_uris": attrs.ReadOnlyMap("URI of each server of `mp_hosts_and_ranges`, by its address."),
				"username":    attrs.Uncomputed(attrs.Trimmed("Name of an administrator of the iLO.")),
				"password":    attrs.Secret("Password of that administrator. New credentials are passed on with a refresh of the server."),
				"force":       forceAttribute(),
				"configuration_state": attrs.Uncomputed(attrs.Enum("Whether the server is added to be managed, the default, or only to be monitored, "+
					"with no profile. It cannot change afterwards.", managedState, monitoredState)),
				"licensing_intent": licenceAttribute("`OneViewNoiLO` can be upgraded to `OneView` in place, and not back."),
				"maintenance_mode": maintenance,
				"uid_state":        attrs.Enum("State of the server's locator light.", "On", "Off"),
				"one_time_boot": attrs.Enum("Device for the next boot only. It is set at create and when the value changes, "+
					"and not again after the server has used it.", bootDevices...),
			}),
			Blocks: attrs.Blocks{"server_power_state": attrs.Single(
				"A power request, which is sent at create and when its values change. A server found in another state gives no diff.", powerOrderAttributes(), nil)},
		},
	})
}

func validateServer(config *serverModel, diags *diag.Diagnostics) {
	for _, element := range mapper.Strings(config.Ranges) {
		if _, err := expandRange(element); err != nil {
			diags.AddAttributeError(path.Root("mp_hosts_and_ranges"), "Invalid range in mp_hosts_and_ranges", err.Error()+".")
		}
	}
	if order := config.Power.Get(); !order.Target.IsUnknown() && !order.Control.IsUnknown() {
		if err := order.check(); err != nil {
			diags.AddAttributeError(path.Root("server_power_state"), "Invalid server_power_state", err.Error()+".")
		}
	}
	if a := config.access(); a.name != "" && len(a.hosts) > 0 {
		diags.AddAttributeWarning(path.Root("name"), "Argument with no effect", "The appliance names a server that is added by its address. Remove name.")
	}
}

// compareServer plans no change for a name that has no effect.
func compareServer(config, prior *serverModel) (*serverModel, []string) {
	if len(config.access().hosts) > 0 && mapper.Known(config.Name) && !prior.Name.IsNull() {
		config.Name = prior.Name
	}
	return config, nil
}

func completeServer(ctx context.Context, in serverInput, req lifecycle.Request) (lifecycle.Request, error) {
	req.Notes[declaredNote] = declaredArguments(in.Declared)
	if hasRange(in) && !in.Stored() {
		req.Notes[serversNote] = noteOf(serversBefore(in, in.URI))
	}
	if in.Prior != nil {
		_, unreadable := oneview.ILOAddresses(in.Before)
		err := cmp.Or(unreadable, checkConfigurationState(in), serverDevice.checkName(ctx, in), checkFirstStays(in))
		if err != nil {
			return req, err
		}
	}
	if err := checkLicence(in); err != nil {
		return req, err
	}
	return serverDevice.complete(ctx, in, req)
}

func declaredArguments(declared *serverModel) []string {
	isSet := map[string]bool{
		"one_time_boot":      declared.OneTimeBoot.ValueString() != "",
		"uid_state":          declared.UID.ValueString() != "",
		"maintenance_mode":   declared.Maintenance.ValueString() != "",
		"name":               declared.Name.ValueString() != "" && len(declared.access().hosts) == 0,
		"initial_scope_uris": !declared.ScopeURIs.IsNull(),
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(isSet)), func(name string) bool { return !isSet[name] })
}

func checkConfigurationState(in serverInput) error {
	state, actual := configurationStateOf(in.Declared), managedState
	if state == "" || state == configurationStateOf(in.Prior) {
		return nil
	}
	server, err := jsondoc.View[oneview.Server](in.Before)
	if server.State == monitoredState {
		actual = monitoredState
	}
	// Other states, such as Unmanaged, hide how the server was added.
	settled := actual == monitoredState || server.Free() || server.ProfileURI != ""
	if state != actual && settled {
		return serverDevice.errFixed("configuration_state", actual)
	}
	return err
}

func reviewServer(ctx context.Context, in serverInput, req lifecycle.Request, diags *diag.Diagnostics) error {
	return cmp.Or(serverDevice.review(ctx, in, req, diags), reviewRange(ctx, in))
}

// updateServer stands in for the PUT that a server lacks.
func updateServer(ctx context.Context, in serverInput, _ lifecycle.Request) error {
	return configure(ctx, in, in.URI, in.Before)
}

// configure gives a server those of the declared settings that it lacks.
func configure(ctx context.Context, in serverInput, uri string, server jsondoc.Object) error {
	for _, setting := range []struct{ key, value string }{
		{"maintenanceMode", attrs.Canonical(in.Declared.Maintenance.ValueString(), "true", "false")},
		{"uidState", attrs.Canonical(in.Declared.UID.ValueString(), "On", "Off")},
	} {
		// Older releases have no maintenance mode, which is the same as off.
		now := fmt.Sprint(cmp.Or[jsondoc.Value](server[setting.key], false))
		if setting.value == "" || strings.EqualFold(now, setting.value) {
			continue
		}
		if err := patch(ctx, in.Call, uri, client.Replace("/"+setting.key, setting.value)); err != nil {
			return err
		}
	}
	return upgradeLicence(ctx, in, uri, server)
}

func serverDestroyImpact(ctx context.Context, in serverInput) (impact.Impact, error) {
	if serverDevice.staysBecause(in.Prior) != "" {
		return nil, nil
	}
	return removalImpact(ctx, in.Client, among(append(urisOf(serversIn(in.Prior, in.Notes)), in.URI)))
}

func deleteServer(ctx context.Context, in serverInput) error {
	if serverDevice.staysBecause(in.Prior) == "" {
		if err := removeServers(ctx, in.Call, urisOf(serversIn(in.Prior, in.Notes), in.URI)); err != nil {
			return err
		}
	}
	return serverDevice.remove(ctx, in)
}

func readManagedServer(ctx context.Context, in serverReading, live *serverModel) (*serverModel, error) {
	known, declared := in.Known, in.Notes[declaredNote]
	live.Host, live.OneTimeBoot = orNull(known.Host), mapper.StringOrNull(in.Doc.String("oneTimeBoot"))
	// A legacy configuration, or a generated one, still has it after the server has used it.
	mayBeDeclared := in.TakenOver && isArmed(known.OneTimeBoot)
	isDeclared := slices.Contains(declared, "one_time_boot") && mapper.Known(known.OneTimeBoot)
	if mayBeDeclared || isDeclared {
		live.OneTimeBoot = known.OneTimeBoot
	}
	if slices.Contains(declared, "name") {
		live.Name = known.Name
	}
	if err := readRange(ctx, in, live); err != nil {
		return nil, err
	}
	return readServer(ctx, in, live)
}

// orNull is for an argument that the document lacks, and that a create leaves unknown.
func orNull(value types.String) types.String {
	if value.IsUnknown() {
		return types.StringNull()
	}
	return value
}
