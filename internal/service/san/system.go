package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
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
	PolicyIDs     types.Map    `tfsdk:"performance_policy_ids" ov:"-"`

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
	ExpectedNetworkURI types.String `tfsdk:"expected_network_uri" ov:"expectedNetworkUri,with=mode:Managed"`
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

func storageSystem() lifecycle.Resource[*systemModel] {
	return lifecycle.Resource[*systemModel]{
		Name: "storage_system", Kind: oneview.StorageSystems, Schema: systemSchema(),
		Identity: lifecycle.Identity[*systemModel]{
			// Letter case is ignored, as it is by DNS.
			Existing: func(ctx context.Context, in systemInput) ([]jsondoc.Object, error) {
				return in.Client.Named(ctx, oneview.StorageSystems, in.Plan.Hostname.ValueString())
			},
		},
		Validate: validateSystem, Compare: compareSystem,
		Build:  lifecycle.Build[*systemModel]{Declare: declareLogin, Complete: completeSystem, Review: reviewSystem},
		Harm:   inuse.Harm[*systemModel](hasVolumesOn),
		Store:  lifecycle.Store[*systemModel]{Create: connectSystem},
		Orders: poolOrders, Read: readSystem,
	}
}

func storageSystemDataSource() func() datasource.DataSource {
	byName := oneview.StorageSystems
	byName.NameKey, byName.Aliases = "", func(doc jsondoc.Object) []string { return []string{doc.String("hostname")} }
	return lookup.One(lifecycle.Resource[*systemResult]{
		Name: "storage_system", Kind: byName, Schema: systemSchema(),
		Read: func(ctx context.Context, in lifecycle.Reading[*systemResult], live *systemResult) (*systemResult, error) {
			return live, live.readParts(ctx, in.Found)
		},
	}, lookup.Differences{Description: "Looks up a storage system by its name or its address."})
}

func systemSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A storage array that OneView manages. One apply connects it and manages its pools. " +
			"An array with several domains stays only connected until `managed_domain` or a `managed_pool` block says which one to manage. " +
			"A destroy removes it from OneView, and changes nothing on the array.",
		Attributes: attrs.Join(lifecycle.Metadata("category", "status"), ignoredMetadata("type", "etag", "state"), attrs.Map{
			"id":                     attrs.ReadOnlyString("Identifier of the storage system. Use `uri` to refer to it."),
			"uri":                    attrs.IgnoredString("URI of the storage system, which never changes."),
			"name":                   attrs.IgnoredString("Name that the array gives itself."),
			"hostname":               attrs.Required(attrs.Caseless("Address or host name of the array. Change it when the same array has a new address.")),
			"family":                 attrs.Enum("Family of the array. A new system needs it.", storeServ, "Primera", "Alletra9000", "AlletraMP", "StoreVirtual", "Nimble", "Alletra6000"),
			"username":               attrs.Uncomputed(attrs.Trimmed("User that OneView logs in to the array as.")),
			"password":               attrs.Secret("Password of that user."),
			"description":            attrs.String("Description of the storage system."),
			"mode":                   attrs.ReadOnlyString("Mode of the storage system, if the appliance reports one."),
			"storage_pools_uri":      attrs.ReadOnlyString("URI at which the appliance lists its pools."),
			"total_capacity":         attrs.ReadOnlyString("Capacity in bytes."),
			"pool_uris":              attrs.ReadOnlyMap("URI of each managed pool, by the pool's name."),
			"performance_policy_ids": attrs.ReadOnlyMap("ID of each performance policy of a Nimble or an Alletra 6000, by the policy's name."),
		}),
		Blocks: attrs.Blocks{
			"credentials": attrs.Single("The login to the array, in another form. It wins over `username` and `password`.", attrs.Map{
				"username": attrs.Required(attrs.Trimmed("User that OneView logs in to the array as.")),
				"password": attrs.Secret("Password of that user."),
			}, nil),
			deviceBlock: attrs.Single("What depends on the array's family.", attrs.Map{
				"managed_domain": attrs.Caseless("The virtual domain that OneView manages, such as `NO DOMAIN`, on a StoreServ, Primera, Alletra 9000 or Alletra MP. It is chosen once. " +
					"Default: that of the `managed_pool` blocks, or else the only one."),
				"firmware": attrs.IgnoredString("Firmware version of the array."),
				"model":    attrs.IgnoredString("Model of the array."),
			}, nil),
			"ports": attrs.Set("A host port of the array. It is known by `id` or by `name`. Removing the block leaves the port as it is.", attrs.Map{
				"id":   attrs.Uncomputed(attrs.Caseless("Identifier of the port.")),
				"name": attrs.Caseless("Name of the port, such as `0:1:1`."),
				"mode": attrs.Enum("How OneView uses the port.", "Managed", "AutoSelectExpectedSan", "Ignore"),
				"expected_network_uri": attrs.URI("URI of the network that a `Managed` port is cabled to.",
					oneview.FCNetworks.Collection, oneview.FCoENetworks.Collection, oneview.EthernetNetworks.Collection),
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
	nameless := func(port systemPort) bool { return port != systemPort{} && port.ID.IsNull() && port.Name.IsNull() }
	if slices.ContainsFunc(config.Ports.Items, nameless) {
		diags.AddAttributeError(path.Root("ports"), "Port without a name",
			"Give each ports block the name or the id of a port.")
	}
}

// compareSystem plans an update while a declared pool is not managed.
func compareSystem(config, prior *systemModel) (*systemModel, []string) {
	managed := slices.Collect(maps.Keys(prior.PoolURIs.Elements()))
	unmanaged := func(pool managedPool) bool {
		found := slices.ContainsFunc(managed, func(name string) bool { return is(pool.Name, name) })
		return pool.Name.IsUnknown() || (given(pool.Name) && !found)
	}
	if config.ManagedPools.Unknown || slices.ContainsFunc(config.ManagedPools.Items, unmanaged) {
		config.PoolURIs = types.MapUnknown(types.StringType)
	}
	return config, nil
}

func readSystem(ctx context.Context, in lifecycle.Reading[*systemModel], live *systemModel) (*systemModel, error) {
	known := in.Known
	if len(known.Credentials.Items) > 0 {
		live.Username = known.Username // It is overruled, so it cannot drift.
	}
	if len(known.Ports.Items) > 0 {
		// A port cannot be added or deleted, so one that is not declared is never drift.
		live.Ports.Items = slices.DeleteFunc(live.Ports.Items, func(port systemPort) bool {
			return !slices.ContainsFunc(known.Ports.Items, func(declared systemPort) bool {
				return is(declared.ID, port.ID.ValueString()) || is(declared.Name, port.Name.ValueString())
			})
		})
	}
	if in.Doc.String("state") == connected {
		advice := "Declare a managed_pool block, and apply."
		if domains := in.Doc.Object(deviceAttributes).Strings("discoveredDomains"); len(domains) > 0 {
			const text = "Set managed_domain to one of %q, or declare a managed_pool block, and apply. The choice is final."
			advice = fmt.Sprintf(text, domains)
		}
		in.Warn("it is connected, and not managed yet", "Its pools cannot be used. "+advice)
	}
	return live, live.readParts(ctx, in.Found)
}

// readParts fills the maps of the system's performance policies and pools.
func (s *systemCommon) readParts(ctx context.Context, in lifecycle.Found) error {
	system, err := jsondoc.View[oneview.StorageSystem](in.Doc)
	if err != nil {
		return err
	}
	ids := map[string]attr.Value{}
	for _, policy := range system.Policies {
		ids[policy.Name] = types.StringValue(policy.ID)
	}
	s.PolicyIDs = types.MapValueMust(types.StringType, ids)
	return s.readPoolURIs(ctx, in.Client)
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

// hasVolumesOn is the rule for a storage system.
func hasVolumesOn(ctx context.Context, s inuse.Survey, system string) (inuse.Test, error) {
	poolURIs, err := s.Referring(ctx, oneview.StoragePools, "storageSystemUri", system)
	if err != nil {
		return nil, err
	}
	volumeURIs, err := s.Referring(ctx, oneview.Volumes, "storagePoolUri", poolURIs...)
	return inuse.AnyOf(oneview.User.Attaches, volumeURIs...), err
}

const (
	storeServ   = "StoreServ"
	deviceBlock = "storage_system_device_specific_attributes"
	// connected is the state of a system that has been added, and not managed yet.
	connected = "Connected"
)

// familiesWithoutDomains are known to have none. Of the others, the array's reply tells.
var familiesWithoutDomains = []string{"StoreVirtual", "Nimble", "Alletra6000"}

type systemInput = lifecycle.Input[*systemModel]

// declareLogin lets the credentials block overrule the top-level login.
func declareLogin(_ context.Context, in systemInput, declared *systemModel) (*systemModel, error) {
	if len(declared.Credentials.Items) == 0 {
		return declared, nil
	}
	declared.Username = types.StringNull()
	// The block's password may be write-only, and so be null while it is unchanged.
	unchanged := in.Prior != nil && declared.Password.Equal(in.Prior.Password)
	if given(declared.Credentials.Get().Password) || unchanged {
		declared.Password = types.StringNull()
	}
	return declared, nil
}

func reviewSystem(_ context.Context, in systemInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	switch family := req.Doc.String("family"); {
	case !in.Creating():
	case !given(in.Declared.Family) && !in.Undecided("family"):
		return &lifecycle.ArgumentError{Argument: "family", Err: errors.New(
			"a new storage system needs family, such as " + storeServ)}
	case !in.Declared.URI.IsNull():
		return &lifecycle.ArgumentError{Argument: "uri", Err: errors.New(
			"OneView chooses the URI of a new storage system. Remove uri, or import the system that has it")}
	case slices.Contains(familiesWithoutDomains, family) && given(in.Declared.Device.Get().ManagedDomain):
		return &lifecycle.ArgumentError{Argument: deviceBlock, Err: fmt.Errorf(
			"a %s has no domains. Remove managed_domain", family)}
	case len(in.Declared.Credentials.Items) == 0 && !in.Declared.Credentials.Unknown:
		const what = "a new storage system"
		return cmp.Or(in.Requires(in.Declared.Username, "username", what), in.Requires(in.Declared.Password, "password", what))
	}
	return nil
}

// connectSystem sends all that a POST takes. The rest follows in a PUT, which manages the system.
func connectSystem(ctx context.Context, in systemInput, req lifecycle.Request) (client.Result, error) {
	login := req.Doc.Object("credentials")
	body := jsondoc.Object{
		"hostname": req.Doc["hostname"], "family": req.Doc["family"],
		"username": login["username"], "password": login["password"],
	}
	return in.Submit(ctx, client.Request{Method: http.MethodPost, URI: oneview.StorageSystems.Collection, Body: body})
}

func completeSystem(_ context.Context, in systemInput, req lifecycle.Request) (lifecycle.Request, error) {
	if in.Creating() {
		req.Partial = true
		return req, nil
	}
	if passwordOnlyMoved(in.Prior, in.Declared) {
		req.Outcome.SecretChanged = false
	}
	if err := keepPorts(in.Before, req.Doc); err != nil {
		return req, err
	}
	domain, device := in.Before.Object(deviceAttributes).String("managedDomain"), req.Doc.Object(deviceAttributes)
	if domain != "" && device.String("managedDomain") != domain {
		return req, fmt.Errorf("OneView manages its domain %q, and cannot change to another. "+
			"To do that, destroy the storage system and add it again", domain)
	}
	// It is the PUT itself that ends the state Connected, even if it changes nothing.
	req.Resend = startsManaging(in)
	if !req.Resend || in.Undecided(deviceBlock, "managed_pool") {
		return req, nil
	}
	err := chooseDomain(device, in.Declared.wantedPools())
	if errors.Is(err, errDomainOpen) {
		req.Resend, err = false, nil // It stays connected, and each read says what is missing.
	}
	return req, err
}

// passwordOnlyMoved reports a credentials block that repeats the password in
// state. The legacy provider blanked the one in the block at every refresh.
func passwordOnlyMoved(prior, declared *systemModel) bool {
	return prior != nil && given(prior.Password) && !given(prior.Credentials.Get().Password) &&
		prior.Password.Equal(declared.Credentials.Get().Password)
}

// startsManaging leaves a system that was taken over as it is, until its domain or a pool is declared.
func startsManaging(in systemInput) bool {
	asked := in.Prior == nil || len(in.Declared.wantedPools()) > 0 || given(in.Declared.Device.Get().ManagedDomain)
	return asked && in.Before.String("state") == connected
}

func (s *systemModel) wantedPools() []managedPool {
	return slices.DeleteFunc(slices.Clone(s.ManagedPools.Items), func(p managedPool) bool { return !given(p.Name) })
}

// wants reports whether a pool is among the wanted ones. None means all.
func wants(wanted []managedPool, pool jsondoc.Object) bool {
	name := pool.String("name")
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(p managedPool) bool { return is(p.Name, name) })
}

// keepPorts puts back a port whose block was removed, and refuses one that the array lacks.
func keepPorts(before, doc jsondoc.Object) error {
	ports := before.Clone().Objects("ports")
	for _, port := range doc.Objects("ports") {
		same := func(other jsondoc.Object) bool { return other["id"] == port["id"] && other["name"] == port["name"] }
		i := slices.IndexFunc(ports, same)
		if i < 0 {
			return fmt.Errorf("the array has no port %q. It has %s",
				cmp.Or(port.String("name"), port.String("id")), quotedNames(ports))
		}
		ports[i] = port
	}
	if len(ports) > 0 {
		doc.SetObjects("ports", ports)
	}
	return nil
}

func checkPoolsExist(wanted []managedPool, found []jsondoc.Object) error {
	for _, pool := range wanted {
		if !slices.ContainsFunc(found, func(doc jsondoc.Object) bool { return is(pool.Name, doc.String("name")) }) {
			return fmt.Errorf("managed_pool names %q, which is not among the pools that OneView can manage on it: %s",
				pool.Name.ValueString(), quotedNames(found))
		}
	}
	return nil
}

func poolOrders(_ context.Context, in systemInput, _ lifecycle.Request) ([]lifecycle.Order, error) {
	wanted := in.Declared.wantedPools()
	if len(wanted) == 0 && !in.Creating() && !startsManaging(in) {
		return nil, nil
	}
	return []lifecycle.Order{{Name: "managed_pool", Send: func(ctx context.Context, uri string) (lifecycle.Notes, error) {
		return nil, managePools(ctx, in.Call, uri, wanted)
	}}}, nil
}

// managePools manages the wanted pools that the system's PUT has not.
func managePools(ctx context.Context, call lifecycle.Call, system string, wanted []managedPool) error {
	found, err := poolsOf(ctx, call.Client, system)
	if err != nil {
		return err
	}
	for _, pool := range found {
		if pool.Bool("isManaged") || !wants(wanted, pool) {
			continue
		}
		pool["isManaged"] = true
		put := client.Request{Method: http.MethodPut, URI: pool.String("uri"), Body: pool, ETag: pool.String("eTag")}
		if err := call.Write(ctx, put); err != nil {
			return fmt.Errorf("managing its pool %q: %w", pool.String("name"), err)
		}
	}
	return checkPoolsExist(wanted, found)
}
