package san

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type poolModel struct {
	lifecycle.Base
	SystemURI         types.String `tfsdk:"storage_system_uri" ov:"storageSystemUri,fixed"`
	Description       types.String `tfsdk:"description"        ov:"description"`
	Managed           types.Bool   `tfsdk:"is_managed"         ov:"isManaged"`
	TotalCapacity     types.String `tfsdk:"total_capacity"     ov:"totalCapacity"`
	AllocatedCapacity types.String `tfsdk:"allocated_capacity" ov:"allocatedCapacity"`
	FreeCapacity      types.String `tfsdk:"free_capacity"      ov:"freeCapacity"`

	Device mapper.Block[poolDevice] `tfsdk:"storage_pool_device_specific_attributes" ov:"deviceSpecificAttributes"`
}

type poolDevice struct {
	DeviceID      types.String `tfsdk:"device_id"                ov:"deviceId"`
	UUID          types.String `tfsdk:"uuid"                     ov:"uuid"`
	Domain        types.String `tfsdk:"domain"                   ov:"domain"`
	CapacityLimit types.String `tfsdk:"capacity_limit"           ov:"capacityLimit"`
	DeviceSpeed   types.String `tfsdk:"device_speed"             ov:"deviceSpeed"`
	RAIDLevel     types.String `tfsdk:"supported_raid_level"     ov:"supportedRaidLevel"`
	Deduplicates  types.Bool   `tfsdk:"is_deduplication_capable" ov:"isDeduplicationCapable"`
}

func storagePool() *lifecycle.Definition[poolModel] {
	return &lifecycle.Definition[poolModel]{
		Name: "storage_pool", Kind: pools, Schema: poolSchema(), Compare: comparePool,
		// Which pool it is waits for the apply, which may add its system first.
		Adopts: func(*poolModel) string { return "" }, Apply: adoptPool,
	}
}

func storagePoolDataSource() func() datasource.DataSource {
	d := storagePool()
	d.Lookup = findPool
	return lifecycle.NewDataSource(d, lifecycle.Differences{
		Description: "Looks up a storage pool.", Arguments: []string{"name", "storage_system_uri"},
		Attributes: attrs.Map{"name": attrs.Name("Name or URI of the storage pool. An exact name wins; otherwise letter case and outer spaces are ignored.")},
	})
}

func poolSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "The settings of a storage pool, which OneView discovers with its storage system. " +
			"A create takes the pool over, and a destroy leaves it as it is.",
		Attributes: attrs.Join(lifecycle.Metadata("etag"), ignoredMetadata("type", "category", "state", "status"), attrs.Map{
			"name":               attrs.Required(attrs.Caseless("Name of the pool on the array. Changing it takes another pool over.")),
			"storage_system_uri": attrs.URI("URI of the pool's storage system. Set it where two systems have a pool of that name.", systems.Collection),
			"description":        attrs.String("Description of the pool."),
			"is_managed":         attrs.Bool("Whether OneView can make volumes in the pool."),
			"total_capacity":     attrs.ReadOnlyString("Capacity in bytes."),
			"allocated_capacity": attrs.IgnoredString("Bytes in use."),
			"free_capacity":      attrs.ReadOnlyString("Bytes that are free."),
		}),
		Blocks: attrs.Blocks{"storage_pool_device_specific_attributes": attrs.Single("What the array reports of the pool. Declare the block empty to read it.", attrs.Map{
			"device_id":                attrs.IgnoredString("Identifier of the pool on a Nimble array."),
			"uuid":                     attrs.IgnoredString("Identifier of the pool on a StoreServ."),
			"domain":                   attrs.IgnoredString("Virtual domain of the pool."),
			"capacity_limit":           attrs.IgnoredString("Bytes to which the pool may grow."),
			"device_speed":             attrs.IgnoredString("Speed of its drives."),
			"supported_raid_level":     attrs.IgnoredString("RAID level of its volumes."),
			"is_deduplication_capable": ignoredBool("Whether its volumes can be deduplicated."),
		}, nil)},
	}
}

func comparePool(config, prior *poolModel) []string {
	if given(prior.Name) && !strings.EqualFold(strings.TrimSpace(config.Name.ValueString()), strings.TrimSpace(prior.Name.ValueString())) {
		return []string{"name"}
	}
	return nil
}

func adoptPool(ctx context.Context, change *lifecycle.Change[poolModel], write lifecycle.Step) error {
	if change.Prior == nil {
		if uriIn(pools, change.Plan.Name) != "" {
			return &lifecycle.ArgumentError{Argument: "name", Err: errors.New("name takes the pool's name, not its URI. To choose among pools of one name, set storage_system_uri")}
		}
		pool, err := findPool(ctx, change.Client, change.Declared)
		if err != nil {
			return err
		}
		change.URI = pool.String("uri")
	}
	return write(ctx)
}

// findPool lets the system decide, since arrays of one model come with the same pools.
func findPool(ctx context.Context, c *client.Client, wanted *poolModel) (jsondoc.Object, error) {
	name, system := wanted.Name.ValueString(), uriIn(systems, wanted.SystemURI)
	if system == "" || uriIn(pools, wanted.Name) != "" {
		pool, err := c.FindShared(ctx, pools, name)
		if lookup, ok := errors.AsType[*client.LookupError](err); ok && lookup.Ambiguous {
			err = fmt.Errorf("%q fits more than one storage pool: %s. Set storage_system_uri", name, strings.Join(lookup.Candidates, ", "))
		}
		return pool, err
	}
	found, err := poolsOf(ctx, c, system)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(found))
	for i, pool := range found {
		names[i] = pool.String("name")
	}
	if i := slices.Index(names, name); i >= 0 {
		return found[i], nil
	}
	if i := slices.Index(names, attrs.Canonical(name, names...)); i >= 0 {
		return found[i], nil
	}
	return nil, fmt.Errorf("no pool of %s is named %q. It has %s", system, name, quotedNames(found))
}

func poolsOf(ctx context.Context, c *client.Client, system string) ([]jsondoc.Object, error) {
	all, err := c.Members(ctx, pools)
	if err != nil {
		return nil, fmt.Errorf("listing the storage pools: %w", client.Aside(err))
	}
	return slices.DeleteFunc(all, func(pool jsondoc.Object) bool { return pool.String("storageSystemUri") != system }), nil
}

// rootTemplateFor returns the template that says what a volume in a pool can have.
func rootTemplateFor(ctx context.Context, c *client.Client, poolURI string) (jsondoc.Object, error) {
	pool, err := c.GetShared(ctx, poolURI)
	if err != nil {
		return nil, fmt.Errorf("reading its storage pool: %w", client.Aside(err))
	}
	system, ok := systems.URI(pool.String("storageSystemUri"))
	if !ok {
		return nil, fmt.Errorf("the appliance's reply does not say which storage system has the pool %s", poolURI)
	}
	templates, err := c.ListAll(ctx, system+"/templates", nil)
	if err != nil {
		return nil, fmt.Errorf("finding the root template of its storage system: %w", client.Aside(err))
	}
	if i := slices.IndexFunc(templates, func(template jsondoc.Object) bool { return template.Bool("isRoot") }); i >= 0 {
		return templates[i], nil
	}
	return nil, fmt.Errorf("the storage system %s has no root volume template. Check that it is managed", system)
}
