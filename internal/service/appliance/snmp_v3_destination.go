package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

var v3Destinations = client.Kind{
	Noun: "SNMPv3 trap destination", Collection: "/rest/appliance/snmpv3-trap-forwarding/destinations",
	NameKey: "destinationAddress", Aliases: lastPartAsAlias,
}

type v3DestinationModel struct {
	lifecycle.Base
	OwnID    types.String `tfsdk:"id_field"            ov:"id,readonly"`
	Address  types.String `tfsdk:"destination_address" ov:"destinationAddress"`
	Port     types.Int64  `tfsdk:"port"                ov:"port"`
	UserID   types.String `tfsdk:"user_id"             ov:"userId"`
	UserURI  types.String `tfsdk:"user_uri"            ov:"userUri,readonly,follows=user_id"`
	EngineID types.String `tfsdk:"engine_id"           ov:"engineId,readonly,volatile"`
	TrapType types.String `tfsdk:"trap_type"           ov:"trapType,readonly"`
}

func v3Destination() *lifecycle.Definition[v3DestinationModel] {
	return &lifecycle.Definition[v3DestinationModel]{
		Name: "appliance_snmpv3_trap_destinations", Kind: v3Destinations, WireType: wireType("Destination"), ID: client.LastPart,
		Complete: checkTrapUser,
		Review: func(_ context.Context, change *lifecycle.Change[v3DestinationModel], _ *diag.Diagnostics) error {
			return errors.Join(needs(change, "destination_address", "destinationAddress"), needs(change, "user_id", "userId"))
		},
		Post: func(ctx context.Context, change *lifecycle.Change[v3DestinationModel]) (client.Result, error) {
			check := jsondoc.Object{"destinationAddress": change.Doc["destinationAddress"]}
			return postValidated(ctx, change.Reporter, v3Destinations, check, v3Destinations.Collection, change.Doc)
		},
		Schema: schema.Schema{
			MarkdownDescription: "A host to which the appliance forwards events as SNMPv3 traps.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"destination_address": attrs.Caseless("Host name or IP address that receives the traps. A create needs it."),
				"user_id":             attrs.Trimmed("ID of the SNMPv3 user as whom traps are sent. A create needs it. Use the `user_id` of an `oneview_appliance_snmpv3_user`, not its `id`."),
				"port":                trapPort(),
				"id_field":            attrs.IgnoredString("ID of the destination."),
				"user_uri":            attrs.ReadOnlyString("URI of the SNMPv3 user."),
				"engine_id":           attrs.ReadOnlyString("SNMP engine ID of the destination."),
				"trap_type":           attrs.ReadOnlyString("Kind of notification that is sent."),
			}),
		},
	}
}

func v3DestinationDataSource() func() datasource.DataSource {
	d := v3Destination()
	d.NameIn = func(m *v3DestinationModel) types.String { return cmp.Or(m.Address, m.OwnID) }
	d.Lookup = func(ctx context.Context, c *client.Client, config *v3DestinationModel) (jsondoc.Object, error) {
		return findBy(ctx, c, v3Destinations, idArgument(v3Destinations, "id_field", config.OwnID), argument{"destination_address", config.Address})
	}
	return lifecycle.NewDataSource(d, lifecycle.Differences{
		Description: "Looks up an SNMPv3 trap destination, by `id_field` or `destination_address`.",
		Arguments:   []string{"id_field", "destination_address"},
		Attributes: attrs.Map{
			"id_field":            attrs.String("ID of the destination."),
			"destination_address": attrs.String("Host name or IP address that receives the traps."),
		},
	})
}

// checkTrapUser catches a user's id, which is its name, in place of its user_id.
func checkTrapUser(ctx context.Context, change *lifecycle.Change[v3DestinationModel]) error {
	id := change.Doc.String("userId")
	if change.Planning() || id == change.Before.String("userId") || change.Prior != nil && change.Prior.UserID.Equal(change.Plan.UserID) {
		return nil
	}
	found, err := change.Client.FindShared(ctx, snmpUsers, id)
	if err == nil && client.LastPart(found) != id {
		err = fmt.Errorf("that is not the ID of the SNMPv3 user %q. Use its user_id, which is %q", snmpUsers.Name(found), client.LastPart(found))
	}
	if err != nil {
		return &lifecycle.ArgumentError{Argument: "user_id", Err: fmt.Errorf("user_id = %q: %w", id, client.Aside(err))}
	}
	return nil
}
