package hardware

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

type rackManagerModel struct {
	lifecycle.Base
	Host     types.String `tfsdk:"hostname" ov:"-"`
	User     types.String `tfsdk:"username" ov:"-"`
	Password types.String `tfsdk:"password" ov:"password"`
	Force    types.Bool   `tfsdk:"force"    ov:"-"`

	Licence          types.String `tfsdk:"licensing_intent"              ov:"licensingIntent"`
	Location         types.String `tfsdk:"location"                      ov:"location"`
	Model            types.String `tfsdk:"model"                         ov:"model"`
	PartNumber       types.String `tfsdk:"part_number"                   ov:"partNumber"`
	SerialNumber     types.String `tfsdk:"serial_number"                 ov:"serialNumber"`
	RefreshState     types.String `tfsdk:"refresh_state"                 ov:"refreshState,volatile"`
	RemoteSupportURI types.String `tfsdk:"remote_support_uri"            ov:"remoteSupportUri"`
	SupportState     types.String `tfsdk:"support_state"                 ov:"supportState"`
	CollectionState  types.String `tfsdk:"support_data_collection_state" ov:"supportDataCollectionState"`
	CollectionType   types.String `tfsdk:"support_data_collection_type"  ov:"supportDataCollectionType"`
	CollectionsURI   types.String `tfsdk:"support_data_collections_uri"  ov:"supportDataCollectionsUri"`
}

type (
	rackManagerInput   = lifecycle.Input[*rackManagerModel]
	rackManagerReading = lifecycle.Reading[*rackManagerModel]
)

// access has no name, since a rack manager has no settings to manage by it.
func (m *rackManagerModel) access() access {
	if m == nil {
		return access{}
	}
	return accessBy(m.Host, types.StringNull(), m.User, m.Password, map[string]attr.Value{"force": m.Force})
}

var rackManagerDevice = device[*rackManagerModel]{
	typeName: "oneview_rack_manager", kind: oneview.RackManagers, hostArgument: "hostname",
	userArgument: "username", addedOnly: true,
	options: func(in rackManagerInput, _ lifecycle.Request) jsondoc.Object {
		return jsondoc.Object{"force": in.Plan.Force.ValueBool()}
	},
}

func rackManager() lifecycle.Resource[*rackManagerModel] {
	return rackManagerDevice.define(lifecycle.Resource[*rackManagerModel]{
		Name: "rack_manager", Timeout: addTimeout,
		Identity: lifecycle.Identity[*rackManagerModel]{ID: func(doc jsondoc.Object) string { return doc.String("id") }},
		Build:    lifecycle.Build[*rackManagerModel]{Complete: rackManagerDevice.complete, Review: rackManagerDevice.review},
		Harm:     lifecycle.Harm[*rackManagerModel]{OfDestroy: rackManagerRemoval},
		Store: lifecycle.Store[*rackManagerModel]{
			// Nothing can change but its credentials and its scopes.
			Update: func(context.Context, rackManagerInput, lifecycle.Request) error { return nil },
			Delete: rackManagerDevice.remove,
		},
		Orders: func(_ context.Context, in rackManagerInput, req lifecycle.Request) ([]lifecycle.Order, error) {
			return loginOrders(in, req, sendRackManagerLogin), nil
		},
		Read: func(_ context.Context, in rackManagerReading, live *rackManagerModel) (*rackManagerModel, error) {
			live.Host = orNull(in.Known.Host)
			return live, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "A rack manager, such as a Superdome Flex, which is added by the address of its rack management controller. " +
				"A destroy removes it with the servers of its partitions, unless it was imported and has no `hostname`. " +
				"That is refused while one of them has a profile. No change of an argument removes it and adds it again.",
			Attributes: attrs.Join(lifecycle.Metadata(
				"category", "created", "etag", "modified", "state", "status", "scopes_uri", "initial_scope_uris",
			), attrs.Map{
				"hostname": hostAttribute("IP address or host name of the rack management controller. " +
					"A change tells the appliance the new address of the same one."),
				"username":                      attrs.Uncomputed(attrs.Trimmed("Name of an administrator of the controller.")),
				"password":                      attrs.Secret("Password of that administrator. New credentials are passed on with a refresh of the rack manager."),
				"force":                         forceAttribute(),
				"name":                          attrs.IgnoredString("Name of the rack manager, which the appliance chooses."),
				"licensing_intent":              attrs.IgnoredString("Its licence."),
				"location":                      attrs.IgnoredString("Where it is."),
				"model":                         attrs.IgnoredString("Product name."),
				"remote_support_uri":            attrs.IgnoredString("URI of its remote support settings."),
				"type":                          attrs.ReadOnlyString("Version of the object's JSON form."),
				"part_number":                   attrs.ReadOnlyString("Part number."),
				"serial_number":                 attrs.ReadOnlyString("Serial number."),
				"refresh_state":                 attrs.ReadOnlyString("Whether OneView is reading it again."),
				"support_state":                 attrs.ReadOnlyString("State of its remote support."),
				"support_data_collection_state": attrs.ReadOnlyString("State of the collection of its support data."),
				"support_data_collection_type":  attrs.ReadOnlyString("Kind of that collection."),
				"support_data_collections_uri":  attrs.ReadOnlyString("URI of its collections of support data."),
			}),
		},
	})
}

func sendRackManagerLogin(ctx context.Context, in rackManagerInput) error {
	admin := in.Secrets.access()
	operation := admin.at(admin.host)
	operation["op"] = "RefreshRackManagerOp"
	return patch(ctx, in.Call, in.URI, operation)
}

// rackManagerRemoval lists the profiles on its partitions, each of which is a server that goes with it.
func rackManagerRemoval(ctx context.Context, in rackManagerInput) (impact.Impact, error) {
	if rackManagerDevice.staysBecause(in.Prior) != "" {
		return nil, nil
	}
	docs, err := in.Client.ListAll(ctx, in.URI+"/partitions", nil)
	if err != nil {
		return nil, fmt.Errorf("listing its partitions: %w", client.Aside(err))
	}
	partitions, err := jsondoc.Views[oneview.Partition](docs)
	if err != nil {
		return nil, err
	}
	var servers []string
	for _, partition := range partitions {
		servers = append(servers, partition.ServerURI)
	}
	return removalImpact(ctx, in.Client, among(servers))
}

func rackManagerLookup() lookup.Differences {
	return lookup.Differences{
		Description: "Looks up a rack manager.", Drop: []string{"force"}, Arguments: []string{"name"},
		Attributes: attrs.Map{
			"name":     attrs.String("Name, serial number or URI of the rack manager. It must be set."),
			"hostname": attrs.ReadOnlyString("Not reported."),
			"username": attrs.ReadOnlyString("Not reported."),
			"password": attrs.ReadOnlySecret("Not reported."),
		},
		Ignored: []string{
			"category", "hostname", "username", "password", "initial_scope_uris",
			"licensing_intent", "location", "model", "remote_support_uri",
		},
	}
}

// findRackManager exists because the legacy data source's name was optional.
func findRackManager(ctx context.Context, c *client.Client, config *rackManagerModel) (jsondoc.Object, error) {
	if config.Name.IsNull() {
		return nil, errors.New("set name to the name, serial number or URI of a rack manager")
	}
	doc, err := c.FindShared(ctx, oneview.RackManagers, config.Name.ValueString())
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: "name", Err: err}
	}
	return doc, nil
}
