package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

var v1Destinations = client.Kind{
	Noun: "SNMPv1 trap destination", Collection: "/rest/appliance/trap-destinations", NameKey: "destination", Aliases: lastPartAsAlias,
}

type v1DestinationModel struct {
	lifecycle.Base
	DestinationID types.String `tfsdk:"destination_id"   ov:"-,fixed"`
	Destination   types.String `tfsdk:"destination"      ov:"destination"`
	Port          types.Int64  `tfsdk:"port"             ov:"port"`
	Community     types.String `tfsdk:"community_string" ov:"communityString,echoed"`
}

func trapPort() schema.Int64Attribute {
	return attrs.Int("UDP port to which traps are sent, usually 162.", int64validator.Between(1, 65535))
}

func v1Destination() *lifecycle.Definition[v1DestinationModel] {
	community := attrs.Secret("")
	community.MarkdownDescription = "Community string that is sent with each trap. A create needs it."
	return &lifecycle.Definition[v1DestinationModel]{
		Name: "appliance_snmp_v1_trap_destinations", Kind: v1Destinations, ID: client.LastPart, Post: postV1Destination,
		Derive: func(_ context.Context, reading *lifecycle.Reading[v1DestinationModel]) error {
			reading.Live.ID = types.StringValue(client.LastPart(jsondoc.Object{"uri": reading.Live.URI.ValueString()}))
			reading.Live.DestinationID = reading.Live.ID
			return nil
		},
		Review: func(_ context.Context, change *lifecycle.Change[v1DestinationModel], _ *diag.Diagnostics) error {
			return errors.Join(needs(change, "destination", "destination"), needs(change, "community_string", "communityString"))
		},
		Schema: schema.Schema{
			MarkdownDescription: "A host to which the appliance forwards events as SNMPv1 traps.",
			Attributes: attrs.Map{
				"destination":      attrs.Caseless("Host name or IP address that receives the traps. A create needs it."),
				"destination_id":   attrs.Digits("Number of the destination, from 1. Unset, it is the lowest that is free. Changing it replaces the destination."),
				"port":             trapPort(),
				"community_string": community,
			},
		},
	}
}

func v1DestinationDataSource() func() datasource.DataSource {
	d := v1Destination()
	d.NameIn = func(m *v1DestinationModel) types.String { return cmp.Or(m.Destination, m.DestinationID) }
	d.Lookup = func(ctx context.Context, c *client.Client, config *v1DestinationModel) (jsondoc.Object, error) {
		return findBy(ctx, c, v1Destinations, idArgument(v1Destinations, "destination_id", config.DestinationID), argument{"destination", config.Destination})
	}
	return lifecycle.NewDataSource(d, lifecycle.Differences{
		Description: "Looks up an SNMPv1 trap destination, by `destination_id` or `destination`.",
		Arguments:   []string{"destination_id", "destination"},
		Attributes: attrs.Map{
			"destination":      attrs.String("Host name or IP address that receives the traps."),
			"destination_id":   attrs.String("Number of the destination."),
			"community_string": attrs.ReadOnlySecret("Community string that is sent with each trap."),
		},
	})
}

// postV1Destination posts to the new destination's own URI, which the client chooses.
func postV1Destination(ctx context.Context, change *lifecycle.Change[v1DestinationModel]) (client.Result, error) {
	// Two creates in one run must not choose the same number.
	unlock, err := change.Client.Lock(ctx, v1Destinations.Collection)
	if err != nil {
		return client.Result{}, err
	}
	defer unlock()
	uri, err := freeDestinationURI(ctx, change.Client, change.Declared.DestinationID.ValueString())
	if err != nil {
		return client.Result{}, err
	}
	check := jsondoc.Object{"uri": uri, "destination": change.Doc["destination"], "communityString": change.Doc["communityString"]}
	return postValidated(ctx, change.Reporter, v1Destinations, check, uri, change.Doc)
}

func freeDestinationURI(ctx context.Context, c *client.Client, wanted string) (string, error) {
	members, err := c.Members(ctx, v1Destinations)
	if err != nil {
		return "", err
	}
	taken := map[string]jsondoc.Object{}
	for _, member := range members {
		taken[client.LastPart(member)] = member
	}
	id := strings.TrimSpace(wanted)
	if n, err := strconv.Atoi(id); err == nil {
		id = strconv.Itoa(n)
	}
	if other := taken[id]; other != nil && id != "" {
		return "", &lifecycle.ArgumentError{Argument: "destination_id", Err: fmt.Errorf(
			"the destination %q has the number %s. Choose another, or leave destination_id out", other.String("destination"), id)}
	}
	for n := 1; id == "" || taken[id] != nil; n++ {
		id = strconv.Itoa(n)
	}
	return v1Destinations.MemberURI(id), nil
}

// postValidated has the appliance check a destination before it is created, as HPE's SDKs do.
func postValidated(ctx context.Context, report lifecycle.Reporter, kind client.Kind, check jsondoc.Object, uri string, doc jsondoc.Object) (client.Result, error) {
	if _, err := report.Submit(ctx, client.Request{Method: http.MethodPost, URI: kind.Collection + "/validation", Body: check}); err != nil {
		return client.Result{}, err
	}
	return report.Submit(ctx, client.Request{Method: http.MethodPost, URI: uri, Body: doc})
}
