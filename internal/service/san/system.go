package san

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/inuse"
	"terraform-provider-oneview/internal/service/network"
)

// systemCommon is what the resource and the data source share.
type systemCommon struct {
	lifecycle.Base
	Hostname      types.String `tfsdk:"hostname"          ov:"hostname"`
	Family        types.String `tfsdk:"family"            ov:"family,fixed"`
	Username      types.String `tfsdk:"username"          ov:"credentials.username"`
	Password      types.String `tfsdk:"password"          ov:"credentials.password"`
	Description   types.String `tfsdk:"description"       ov:"description"`
	Mode          types.String `tfsdk:"mode"              ov:"mode"`
	PoolsURI      types.String `tfsdk:"storage_pools_uri" ov:"storagePoolsUri"`
	TotalCapacity types.String `tfsdk:"total_capacity"    ov:"totalCapacity"`
	PoolURIs      types.Map    `tfsdk:"pool_uris"         ov:"-,follows=storage_system_device_specific_attributes"`

	Credentials mapper.Block[systemCredentials] `tfsdk:"credentials"                               ov:"credentials"`
	Ports       mapper.Blocks[systemPort]       `tfsdk:"ports"                                     ov:"ports"`
	Device      mapper.Block[systemDevice]      `tfsdk:"storage_system_device_specific_attributes" ov:"deviceSpecificAttributes"`
}

type systemModel struct {
	systemCommon
	// Each pool says whether it is managed. The system's list only starts that off.
	ManagedPools mapper.Blocks[managedPool] `tfsdk:"managed_pool" ov:"-"`
}

type systemResult struct {
	systemCommon
	ManagedPools mapper.Blocks[managedPool] `tfsdk:"managed_pool" ov:"deviceSpecificAttributes.managedPools"`
}

type systemCredentials struct {
	Username types.String `tfsdk:"username" ov:"username,assigned"`
	Password types.String `tfsdk:"password" ov:"password"`
}

type systemPort struct {
	ID                 types.String `tfsdk:"id"                   ov:"id,key,assigned"`
	Name               types.String `tfsdk:"name"                 ov:"name,key,assigned"`
	Mode               types.String `tfsdk:"mode"                 ov:"mode,default=AutoSelectExpectedSan"`
	ExpectedNetworkURI types.String `tfsdk:"expected_network_uri" ov:"expectedNetworkUri,follows=mode"`
	PartnerPort        types.String `tfsdk:"partner_port"         ov:"deviceSpecificAttributes.partnerPort"`
}

type systemDevice struct {
	ManagedDomain types.String `tfsdk:"managed_domain" ov:"managedDomain"`
	Firmware      types.String `tfsdk:"firmware"       ov:"firmware"`
	Model         types.String `tfsdk:"model"          ov:"model"`
}

type managedPool struct {
	Name          types.String `tfsdk:"name"           ov:"name"`
	Domain        types.String `tfsdk:"domain"         ov:"domain"`
	DeviceType    types.String `tfsdk:"device_type"    ov:"deviceType"`
	RAIDLevel     types.String `tfsdk:"raid_level"     ov:"raidLevel"`
	FreeCapacity  types.String `tfsdk:"free_capacity"  ov:"freeCapacity"`
	TotalCapacity types.String `tfsdk:"total_capacity" ov:"totalCapacity"`
}

func storageSystem() *lifecycle.Definition[systemModel] {
	return &lifecycle.Definition[systemModel]{
		Name: "storage_system", Kind: systems, Schema: systemSchema(), Harm: inuse.Harm[systemModel](hasVolumesOn),
		Validate: validateSystem, Compare: compareSystem, Derive: deriveSystem, Twins: systemsAtAddress,
		Start: startSystem, Complete: completeSystem, Review: reviewSystem, Post: connectSystem, Apply: applySystem,
	}
}

func storageSystemDataSource() func() datasource.DataSource {
	return lifecycle.NewDataSource(&lifecycle.Definition[systemResult]{
		Name: "storage_system", Kind: client.Kind{Noun: systems.Noun, Collection: systems.Collection, Aliases: aliasAt("hostname")}, Schema: systemSchema(),
		Derive: func(ctx context.Context, reading *lifecycle.Reading[systemResult]) error {
			return reading.Live.readPoolURIs(ctx, reading.Client)
		},
	}, lifecycle.Differences{Description: "Looks up a storage system by its name or its address."})
}

func systemSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A storage array that OneView manages. One apply connects it, chooses its domain and manages its pools. " +
			"A destroy removes it from OneView, and changes nothing on the array.",
		Attributes: attrs.Join(lifecycle.Metadata("category", "status"), ignoredMetadata("type", "etag", "state"), attrs.Map{
			"id":                attrs.ReadOnlyString("Identifier of the storage system. Use `uri` to refer to it."),
			"uri":               attrs.IgnoredString("URI of the storage system, which never changes."),
			"name":              attrs.IgnoredString("Name that the array gives itself."),
			"hostname":          attrs.Required(attrs.Caseless("Address or host name of the array. Change it when the same array has a new address.")),
			"family":            attrs.Enum("Family of the array. A new system needs it.", storeServ, "StoreVirtual", "Nimble"),
			"username":          attrs.Uncomputed(attrs.Trimmed("User that OneView logs in to the array as.")),
			"password":          attrs.Secret("Password of that user."),
			"description":       attrs.String("Description of the storage system."),
			"mode":              attrs.ReadOnlyString("Mode of the storage system, if the appliance reports one."),
			"storage_pools_uri": attrs.ReadOnlyString("URI at which the appliance lists its pools."),
			"total_capacity":    attrs.ReadOnlyString("Capacity in bytes."),
			"pool_uris":         attrs.ReadOnlyMap("URI of each managed pool, by the pool's name."),
		}),
		Blocks: attrs.Blocks{
			"credentials": attrs.Single("The login to the array, in another form. It wins over `username` and `password`.", attrs.Map{
				"username": attrs.Required(attrs.Trimmed("User that OneView logs in to the array as.")),
				"password": attrs.Secret("Password of that user."),
			}, nil),
			"storage_system_device_specific_attributes": attrs.Single("What depends on the array's family.", attrs.Map{
				"managed_domain": attrs.Caseless("The virtual domain of a StoreServ that OneView manages. It is chosen once. " +
					"Default: that of the `managed_pool` blocks, or else `" + noDomain + "`, or else the only one."),
				"firmware": attrs.IgnoredString("Firmware version of the array."),
				"model":    attrs.IgnoredString("Model of the array."),
			}, nil),
			"ports": attrs.Set("A host port of the array. It is known by `id` or by `name`. Removing the block leaves the port as it is.", attrs.Map{
				"id":   attrs.Uncomputed(attrs.Caseless("Identifier of the port.")),
				"name": attrs.Caseless("Name of the port, such as `0:1:1`."),
				"mode": attrs.Enum("How OneView uses the port.", "Managed", "AutoSelectExpectedSan", "Ignore"),
				"expected_network_uri": attrs.URI("URI of the network that a `Managed` port is cabled to.",
					network.FibreChannel.Collection, network.FCoE.Collection, network.Ethernet.Collection),
				"partner_port": attrs.IgnoredString("Name of the port that takes over from it."),
			}, nil),
			"managed_pool": attrs.Set("A pool that OneView manages. With none declared, a new system has all the pools of its domain managed. "+
				"Removing the block leaves the pool managed.", attrs.Map{
				"name":           attrs.Uncomputed(attrs.Trimmed("Name of the pool.")),
				"domain":         attrs.Uncomputed(attrs.Trimmed("Virtual domain of the pool. It is the default for `managed_domain`.")),
				"device_type":    attrs.UnusedString("Kind of drive in the pool."),
				"raid_level":     attrs.UnusedString("RAID level of the pool."),
				"free_capacity":  attrs.UnusedString("Free capacity in bytes."),
				"total_capacity": attrs.UnusedString("Capacity in bytes."),
			}, nil),
		},
	}
}

func validateSystem(config *systemModel, diags *diag.Diagnostics) {
	login := config.Credentials.Get()
	warnIfOverruled(diags, "username", config.Username, "credentials.username", login.Username)
	warnIfOverruled(diags, "password", config.Password, "credentials.password", login.Password)
	if slices.ContainsFunc(config.Ports.Items, func(port systemPort) bool { return port != systemPort{} && port.ID.IsNull() && port.Name.IsNull() }) {
		diags.AddAttributeError(path.Root("ports"), "Port without a name", "Give each ports block the name or the id of a port.")
	}
}

// warnIfOverruled warns of an argument whose other form has another value.
func warnIfOverruled(diags *diag.Diagnostics, loserName string, loser types.String, winnerName string, winner types.String) {
	if given(loser) && given(winner) && strings.TrimSpace(loser.ValueString()) != strings.TrimSpace(winner.ValueString()) {
		root, _, _ := strings.Cut(loserName, ".")
		diags.AddAttributeWarning(path.Root(root), "Argument with no effect", loserName+" differs from "+winnerName+", which wins. Remove one of them.")
	}
}

// compareSystem plans an update while a declared pool is not managed.
func compareSystem(config, prior *systemModel) []string {
	unmanaged := func(pool managedPool) bool {
		for name := range prior.PoolURIs.Elements() {
			if pool.is(name) {
				return false
			}
		}
		return pool.Name.IsUnknown() || given(pool.Name)
	}
	if config.ManagedPools.Unknown || slices.ContainsFunc(config.ManagedPools.Items, unmanaged) {
		config.PoolURIs = types.MapUnknown(types.StringType)
	}
	return nil
}

func (p managedPool) is(name string) bool {
	return strings.EqualFold(strings.TrimSpace(p.Name.ValueString()), name)
}

func deriveSystem(ctx context.Context, reading *lifecycle.Reading[systemModel]) error {
	live, known := reading.Live, reading.Known
	if len(known.Credentials.Items) > 0 {
		live.Username = known.Username // It is overruled, so it cannot drift.
	}
	if len(known.Ports.Items) > 0 {
		// A port cannot be added or deleted, so one that is not declared is never drift.
		live.Ports.Items = slices.DeleteFunc(live.Ports.Items, func(port systemPort) bool { return !slices.ContainsFunc(known.Ports.Items, port.is) })
	}
	if reading.Doc.String("state") == connected {
		reading.Warn("it is connected, and not managed yet", "Its pools cannot be used. Declare a managed_pool block or managed_domain, and apply.")
	}
	return live.readPoolURIs(ctx, reading.Client)
}

func (p systemPort) is(declared systemPort) bool {
	same := func(typed, reply types.String) bool {
		return given(typed) && strings.EqualFold(strings.TrimSpace(typed.ValueString()), reply.ValueString())
	}
	return same(declared.ID, p.ID) || same(declared.Name, p.Name)
}

func (s *systemCommon) readPoolURIs(ctx context.Context, c *client.Client) error {
	all, err := poolsOf(ctx, c, s.URI.ValueString())
	uris := map[string]attr.Value{}
	for _, pool := range all {
		if pool.Bool("isManaged") {
			uris[pool.String("name")] = types.StringValue(pool.String("uri"))
		}
	}
	s.PoolURIs = types.MapValueMust(types.StringType, uris)
	return err
}
