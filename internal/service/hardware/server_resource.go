package hardware

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const (
	managedState   = "Managed"
	monitoredState = "Monitored"

	// addTimeout allows for an iLO whose firmware the appliance updates first.
	addTimeout = time.Hour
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

type serverChange = lifecycle.Change[serverModel]

func (m serverModel) access() access {
	a := accessBy(m.Host, m.Name, m.User, m.Password, map[string]attr.Value{"force": m.Force})
	a.undecided = a.undecided || !m.Ranges.IsNull() && !mapper.Known(m.Ranges)
	for _, element := range slices.Sorted(slices.Values(mapper.Strings(m.Ranges))) {
		hosts, _ := expandRange(element) // validateServer has reported it
		a.hosts = append(a.hosts, slices.DeleteFunc(hosts, func(host string) bool { return slices.Contains(a.hosts, host) })...)
	}
	return a
}

var serverDevice = device[serverModel]{
	typeName: "oneview_server_hardware", kind: Servers, hostArgument: "hostname", userArgument: "username",
	fixed: map[string]string{"licensing_intent": "licensingIntent"},
	options: func(change *serverChange) jsondoc.Object {
		state := cmp.Or(configurationStateOf(change.Plan), managedState)
		return jsondoc.Object{
			"configurationState": state, "force": change.Plan.Force.ValueBool(),
			"licensingIntent": licenceFor(change.Declared.Licence, state == monitoredState),
		}
	},
}

func configurationStateOf(m *serverModel) string {
	return attrs.Canonical(m.ConfigurationState.ValueString(), managedState, monitoredState)
}

var licences = []string{"OneView", "OneViewNoiLO", "OneViewStandard", "NotApplicable"}

func licenceAttribute() schema.StringAttribute {
	return attrs.Enum("Licence that the hardware takes. Default: `OneView` if it is managed, and `OneViewStandard` if it is monitored. "+
		"It cannot change afterwards.", licences...)
}

func licenceFor(declared types.String, isMonitored bool) string {
	switch {
	case declared.ValueString() != "":
		return attrs.Canonical(declared.ValueString(), licences...)
	case isMonitored:
		return "OneViewStandard"
	}
	return "OneView"
}

func forceAttribute() schema.BoolAttribute {
	return attrs.Switch("Takes the hardware away from another manager when it is added. That manager loses its control of it.")
}

func managedServer() *lifecycle.Definition[serverModel] {
	maintenance := attrs.Choice("Whether the server is in maintenance mode, in which its alerts send no notifications.", "true", "false")
	maintenance.Computed = true
	return serverDevice.define(&lifecycle.Definition[serverModel]{
		Name: "server_hardware", Timeout: addTimeout,
		ID:       func(server jsondoc.Object) string { return server.String("uuid") },
		Validate: validateServer, Compare: compareServer, Derive: deriveManagedServer, Members: membersOf,
		Harm: lifecycle.Harm[serverModel]{OfWrite: serverWriteImpact, OfDestroy: serverDestroyImpact}, OneOffs: serverOneOffs,
		Complete: completeServer, Review: reviewServer, Send: sendServer, Apply: applyServer, Destroy: destroyServer,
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
				"licensing_intent": licenceAttribute(),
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
	if order := config.Power.Get(); !order.State.IsUnknown() && !order.Control.IsUnknown() {
		if err := order.check(); err != nil {
			diags.AddAttributeError(path.Root("server_power_state"), "Invalid server_power_state", err.Error()+".")
		}
	}
	if a := config.access(); a.name != "" && len(a.hosts) > 0 {
		diags.AddAttributeWarning(path.Root("name"), "Argument with no effect", "The appliance names a server that is added by its address. Remove name.")
	}
}

// compareServer plans no change for a name that has no effect.
func compareServer(config, prior *serverModel) []string {
	if len(config.access().hosts) > 0 && mapper.Known(config.Name) && !prior.Name.IsNull() {
		config.Name = prior.Name
	}
	return nil
}

func completeServer(ctx context.Context, change *serverChange) error {
	if change.Creating() {
		return serverDevice.complete(ctx, change)
	}
	state, actual := configurationStateOf(change.Declared), managedState
	if change.Before.String("state") == monitoredState {
		actual = monitoredState
	}
	// Other states, such as Unmanaged, hide how the server was added.
	settled := actual == monitoredState || IsFree(change.Before) || change.Before.String("serverProfileUri") != ""
	if change.Prior != nil && state != "" && !strings.EqualFold(state, configurationStateOf(change.Prior)) && state != actual && settled {
		return serverDevice.errFixed("configuration_state", actual)
	}
	return cmp.Or(serverDevice.checkName(ctx, change), checkFirstStays(change), serverDevice.complete(ctx, change))
}

func reviewServer(ctx context.Context, change *serverChange, _ *diag.Diagnostics) error {
	if err := serverDevice.review(change); err != nil {
		return err
	}
	return reviewRange(ctx, change)
}
