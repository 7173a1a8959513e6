package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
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

func storagePool() lifecycle.Resource[*poolModel] {
	return lifecycle.Resource[*poolModel]{
		Name: "storage_pool", Kind: oneview.StoragePools, Schema: poolSchema(), Compare: comparePool,
		Store: lifecycle.Store[*poolModel]{Adopt: adoptPool},
	}
}

func storagePoolDataSource() func() datasource.DataSource {
	return lookup.OneBy(storagePool(), findPool, lookup.Differences{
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
			"storage_system_uri": attrs.URI("URI of the pool's storage system. Set it where two systems have a pool of that name.", oneview.StorageSystems.Collection),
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

func comparePool(config, prior *poolModel) (*poolModel, []string) {
	if given(prior.Name) && !is(config.Name, prior.Name.ValueString()) {
		return config, []string{"name"}
	}
	return config, nil
}

func adoptPool(ctx context.Context, in lifecycle.Input[*poolModel]) (string, error) {
	if in.Planning {
		return "", lifecycle.ErrNotKnownYet // The apply may add its system first.
	}
	if poolIn(in.Plan.Name) != "" {
		return "", &lifecycle.ArgumentError{Argument: "name", Err: errors.New(
			"name takes the pool's name, not its URI. To choose among pools of one name, set storage_system_uri")}
	}
	pool, err := findPool(ctx, in.Client, in.Declared)
	return pool.String("uri"), err
}

// findPool lets the system decide, since arrays of one model come with the same pools.
func findPool(ctx context.Context, c *client.Client, wanted *poolModel) (jsondoc.Object, error) {
	name, system := wanted.Name.ValueString(), uriIn(oneview.StorageSystems, wanted.SystemURI)
	if system == "" || poolIn(wanted.Name) != "" {
		pool, err := c.FindShared(ctx, oneview.StoragePools, name)
		if miss, ok := errors.AsType[*client.LookupError](err); ok && miss.Ambiguous {
			err = fmt.Errorf("%q fits more than one storage pool: %s. Set storage_system_uri",
				name, strings.Join(miss.Candidates, ", "))
		}
		return pool, err
	}
	found, err := poolsOf(ctx, c, system)
	if err != nil {
		return nil, err
	}
	for _, spelling := range []string{name, attrs.Canonical(name, namesOf(found)...)} {
		if i := slices.IndexFunc(found, named(spelling)); i >= 0 {
			return found[i], nil
		}
	}
	return nil, fmt.Errorf("no pool of %s is named %q. It has %s", system, name, quotedNames(found))
}

func poolsOf(ctx context.Context, c *client.Client, system string) ([]jsondoc.Object, error) {
	all, err := c.Members(ctx, oneview.StoragePools)
	if err != nil {
		return nil, fmt.Errorf("listing the storage pools: %w", client.Aside(err))
	}
	elsewhere := func(pool jsondoc.Object) bool { return pool.String("storageSystemUri") != system }
	return slices.DeleteFunc(all, elsewhere), nil
}

func named(name string) func(jsondoc.Object) bool {
	return func(doc jsondoc.Object) bool { return doc.String("name") == name }
}

func namesOf(docs []jsondoc.Object) (names []string) {
	for _, doc := range docs {
		names = append(names, doc.String("name"))
	}
	return names
}

func quotedNames(docs []jsondoc.Object) string {
	names := namesOf(docs)
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

type templateModel struct {
	lifecycle.Base
	Description          types.String `tfsdk:"description"                    ov:"description"`
	RootTemplateURI      types.String `tfsdk:"root_template_uri"              ov:"rootTemplateUri,createonly,assigned"`
	PoolURI              types.String `tfsdk:"storage_pool_uri"               ov:"storagePoolUri,assigned,follows=tp_storage_pool"`
	Family               types.String `tfsdk:"family"                         ov:"family"`
	Root                 types.Bool   `tfsdk:"is_root"                        ov:"isRoot"`
	Version              types.String `tfsdk:"version"                        ov:"version"`
	UUID                 types.String `tfsdk:"uuid"                           ov:"uuid"`
	CompatibleSystemsURI types.String `tfsdk:"compatible_storage_systems_uri" ov:"compatibleStorageSystemsUri"`

	VolumeName           textProperty   `tfsdk:"tp_name"                             ov:"properties.name"`
	VolumeDescription    textProperty   `tfsdk:"tp_description"                      ov:"properties.description"`
	Pool                 textProperty   `tfsdk:"tp_storage_pool"                     ov:"properties.storagePool"`
	SnapshotPool         textProperty   `tfsdk:"tp_snapshot_pool"                    ov:"properties.snapshotPool"`
	ProvisioningType     textProperty   `tfsdk:"tp_provisioning_type"                ov:"properties.provisioningType"`
	TemplateVersion      textProperty   `tfsdk:"tp_template_version"                 ov:"properties.templateVersion"`
	DataProtectionLevel  textProperty   `tfsdk:"tp_data_protection_level"            ov:"properties.dataProtectionLevel"`
	Folder               textProperty   `tfsdk:"tp_folder"                           ov:"properties.folder"`
	PerformancePolicy    textProperty   `tfsdk:"tp_performance_policy"               ov:"properties.performancePolicy"`
	VolumeSet            textProperty   `tfsdk:"tp_volume_set"                       ov:"properties.volumeSet"`
	Size                 numberProperty `tfsdk:"tp_size"                             ov:"properties.size"`
	DataTransferLimit    numberProperty `tfsdk:"tp_data_transfer_limit"              ov:"properties.dataTransferLimit"`
	IOPSLimit            numberProperty `tfsdk:"tp_iops_limit"                       ov:"properties.iopsLimit"`
	Shareable            flagProperty   `tfsdk:"tp_is_shareable"                     ov:"properties.isShareable"`
	Deduplicated         flagProperty   `tfsdk:"tp_is_deduplicated"                  ov:"properties.isDeduplicated"`
	Compressed           flagProperty   `tfsdk:"tp_is_compressed"                    ov:"properties.isCompressed"`
	DataReduction        flagProperty   `tfsdk:"tp_is_data_reduction_enabled" ov:"properties.isDataReductionEnabled"`
	Encrypted            flagProperty   `tfsdk:"tp_is_encrypted"                     ov:"properties.isEncrypted"`
	Pinned               flagProperty   `tfsdk:"tp_is_pinned"                        ov:"properties.isPinned"`
	AdaptiveOptimization flagProperty   `tfsdk:"tp_is_adaptive_optimization_enabled" ov:"properties.isAdaptiveOptimizationEnabled"`
}

type (
	textProperty   = mapper.Block[property[types.String]]
	numberProperty = mapper.Block[property[types.Int64]]
	flagProperty   = mapper.Block[property[types.Bool]]
)

// property is what a template says of one property of its volumes.
type property[V attr.Value] struct {
	propertyRules
	Default V `tfsdk:"default" ov:"default"`
}

type propertyRules struct {
	Type         types.String `tfsdk:"type"               ov:"type"`
	Title        types.String `tfsdk:"title"              ov:"title"`
	Description  types.String `tfsdk:"description"        ov:"description"`
	Format       types.String `tfsdk:"format"             ov:"format"`
	Required     types.Bool   `tfsdk:"required"           ov:"required"`
	Enum         types.Set    `tfsdk:"enum"               ov:"enum"`
	Minimum      types.Int64  `tfsdk:"minimum"            ov:"minimum"`
	Maximum      types.Int64  `tfsdk:"maximum"            ov:"maximum,nonzero"`
	MinLength    types.Int64  `tfsdk:"min_length"         ov:"minLength"`
	MaxLength    types.Int64  `tfsdk:"max_length"         ov:"maxLength,nonzero"`
	Locked       types.Bool   `tfsdk:"meta_locked"        ov:"meta.locked"`
	CreateOnly   types.Bool   `tfsdk:"meta_create_only"   ov:"meta.createOnly"`
	SemanticType types.String `tfsdk:"meta_semantic_type" ov:"meta.semanticType"`
}

type templateInput = lifecycle.Input[*templateModel]

func volumeTemplate() lifecycle.Resource[*templateModel] {
	return lifecycle.Resource[*templateModel]{
		Name: "storage_volume_template", Kind: oneview.VolumeTemplates, Schema: volumeTemplateSchema(),
		Validate: func(config *templateModel, diags *diag.Diagnostics) {
			warnIfOverruled(diags, "storage_pool_uri", config.PoolURI, "tp_storage_pool.default", config.Pool.Get().Default)
		},
		Identity: lifecycle.Identity[*templateModel]{Listed: func(doc jsondoc.Object) bool { return !isRoot(doc) }},
		Build:    lifecycle.Build[*templateModel]{Start: startTemplate, Complete: completeTemplate, Review: reviewTemplate},
		Read:     readTemplate,
	}
}

func volumeTemplateSchema() schema.Schema {
	const byDefault = "Value that a volume gets unless it asks for another."
	text, pool := attrs.String(byDefault), attrs.URI(byDefault, oneview.StoragePools.Collection)
	number, flag := attrs.Count(byDefault), attrs.Bool(byDefault)
	return schema.Schema{
		MarkdownDescription: "A volume template: the defaults and limits of the volumes that are made from it. " +
			"It starts as a copy of its array's root template, so declare only what differs. Each `tp_` block is one property of the volumes.",
		Attributes: attrs.Join(metadata("category", "etag", "state", "status", "scopes_uri", "initial_scope_uris"), attrs.Map{
			"name":                           attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
			"description":                    attrs.String("Description of the template."),
			"storage_pool_uri":               attrs.URI("URI of the pool that its volumes are made in. A new template needs this or the `default` of `tp_storage_pool`, which wins.", oneview.StoragePools.Collection),
			"root_template_uri":              attrs.URI("URI of the root template. It is used by the create only. Default: that of the pool's storage system.", oneview.VolumeTemplates.Collection),
			"family":                         attrs.IgnoredString("Family of the arrays that it is for."),
			"is_root":                        ignoredBool("Whether it is a root template, which OneView makes for each kind of array."),
			"version":                        attrs.IgnoredString("Version of the template's form."),
			"uuid":                           attrs.ReadOnlyString("Identifier of the template."),
			"compatible_storage_systems_uri": attrs.ReadOnlyString("URI at which the appliance lists the storage systems that it suits."),
		}),
		Blocks: attrs.Blocks{
			"tp_name":                             propertyBlock("The name of a volume.", text),
			"tp_description":                      propertyBlock("The description of a volume.", text),
			"tp_storage_pool":                     propertyBlock("The URI of the pool that holds a volume.", pool),
			"tp_snapshot_pool":                    propertyBlock("The URI of the pool that holds its snapshots, on a StoreServ. A new template takes the storage pool.", pool),
			"tp_provisioning_type":                propertyBlock("When space is allocated.", attrs.Enum(byDefault, "Thin", "Full")),
			"tp_template_version":                 propertyBlock("The version of the template's form.", text),
			"tp_data_protection_level":            propertyBlock("The network RAID level, on a StoreVirtual.", text),
			"tp_folder":                           propertyBlock("The folder, on a Nimble array.", text),
			"tp_performance_policy":               propertyBlock("The ID of the performance policy, on a Nimble array: see `performance_policy_ids` of `oneview_storage_system`.", text),
			"tp_volume_set":                       propertyBlock("The volume set, on a Nimble array.", text),
			"tp_size":                             propertyBlock("The size in bytes.", number),
			"tp_data_transfer_limit":              propertyBlock("The most throughput, on a Nimble array.", number),
			"tp_iops_limit":                       propertyBlock("The most I/O operations a second, on a Nimble array.", number),
			"tp_is_shareable":                     propertyBlock("Whether several profiles may attach a volume.", flag),
			"tp_is_deduplicated":                  propertyBlock("Whether data is deduplicated.", flag),
			"tp_is_compressed":                    propertyBlock("Whether data is compressed.", flag),
			"tp_is_data_reduction_enabled":        propertyBlock("Whether data is compressed and deduplicated, on a Primera, Alletra 9000 or Alletra MP.", flag),
			"tp_is_encrypted":                     propertyBlock("Whether data is encrypted, on a Nimble array.", flag),
			"tp_is_pinned":                        propertyBlock("Whether a volume is pinned in the cache, on a Nimble array.", flag),
			"tp_is_adaptive_optimization_enabled": propertyBlock("Whether data moves between tiers, on a StoreVirtual.", flag),
		},
	}
}

// propertyBlock has the limits that go with the type of its default.
func propertyBlock(description string, byDefault schema.Attribute) schema.Block {
	isText, isNumber := byDefault.GetType().Equal(types.StringType), byDefault.GetType().Equal(types.Int64Type)
	return attrs.Single(description, attrs.Join(attrs.Map{
		"default":            byDefault,
		"meta_locked":        attrs.Bool("Whether every volume must have the default."),
		"meta_create_only":   attrs.Bool("Whether the value is fixed once a volume exists."),
		"meta_semantic_type": attrs.Trimmed("What OneView takes the value for, such as `capacity`."),
		"type":               attrs.Trimmed("JSON type of the value."),
		"format":             attrs.Trimmed("Form of the value, such as `x-uri-reference`."),
		"title":              attrs.String("Label of the property in OneView."),
		"description":        attrs.String("Description of the property."),
		"required":           attrs.Bool("Whether a volume must have a value."),
		"enum":               attrs.SetOf(attrs.Trimmed("The values that are allowed.")),
	}, attrs.If(isText || isNumber, attrs.Map{
		"minimum": attrs.Int("Least value that is allowed."),
	}), attrs.If(isNumber, attrs.Map{
		"maximum": attrs.Int("Greatest value that is allowed."),
	}), attrs.If(isText, attrs.Map{
		"min_length": attrs.Count("Fewest characters that are allowed."),
		"max_length": attrs.Count("Most characters that are allowed."),
	})), nil)
}

// readTemplate keeps a storage_pool_uri that tp_storage_pool overrules from being drift.
func readTemplate(_ context.Context, in lifecycle.Reading[*templateModel], m *templateModel) (*templateModel, error) {
	if outer := poolIn(in.Known.PoolURI); outer != "" && outer != in.Known.poolURI() {
		m.PoolURI = in.Known.PoolURI
	}
	return m, nil
}

func (t *templateModel) poolURI() string {
	return cmp.Or(poolIn(t.Pool.Get().Default), poolIn(t.PoolURI))
}

// startTemplate starts a new template as a copy of its root, as HPE's PowerShell library does.
func startTemplate(ctx context.Context, in templateInput, doc jsondoc.Object) (jsondoc.Object, error) {
	if !in.Creating() {
		return doc, nil
	}
	pool := in.Declared.poolURI()
	if pool == "" {
		return doc, nil // Its review has seen to it that one is to come.
	}
	root, err := templateFor(ctx, in.Client, uriIn(oneview.VolumeTemplates, in.Declared.RootTemplateURI), pool)
	properties := root.Object("properties").Clone()
	if snapshots := properties.Object("snapshotPool"); snapshots != nil {
		snapshots["default"] = pool
	}
	doc["rootTemplateUri"], doc["properties"] = root["uri"], properties
	return doc, err
}

func reviewTemplate(_ context.Context, in templateInput, _ lifecycle.Request, _ *diag.Diagnostics) error {
	if in.Creating() && in.Declared.poolURI() == "" && !in.Undecided("storage_pool_uri", "tp_storage_pool") {
		return errors.New("a new template needs a pool. Set storage_pool_uri")
	}
	return nil
}

// completeTemplate puts the pool in both of its places. A create has only the property.
func completeTemplate(_ context.Context, in templateInput, req lifecycle.Request) (lifecycle.Request, error) {
	had := req.Base.Object("properties").Object("storagePool").String("default")
	if pool := in.Declared.poolURI(); pool != "" && pool != had {
		req.Doc["storagePoolUri"] = pool
		jsondoc.NewPath("properties.storagePool.default").Set(req.Doc, pool)
	}
	if in.Creating() {
		delete(req.Doc, "storagePoolUri")
	}
	return req, nil
}
