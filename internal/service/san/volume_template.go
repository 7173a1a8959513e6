package san

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type volumeTemplateModel struct {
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

func volumeTemplate() *lifecycle.Definition[volumeTemplateModel] {
	return &lifecycle.Definition[volumeTemplateModel]{
		Name: "storage_volume_template", Kind: volumeTemplates, Schema: volumeTemplateSchema(),
		Validate: func(config *volumeTemplateModel, diags *diag.Diagnostics) {
			warnIfOverruled(diags, "storage_pool_uri", config.PoolURI, "tp_storage_pool.default", config.Pool.Get().Default)
		},
		Derive: deriveVolumeTemplate, Start: startVolumeTemplate, Complete: completeVolumeTemplate,
		Listable: func(doc jsondoc.Object) bool { return !doc.Bool("isRoot") },
	}
}

func volumeTemplateSchema() schema.Schema {
	const byDefault = "Value that a volume gets unless it asks for another."
	text, pool := attrs.String(byDefault), attrs.URI(byDefault, pools.Collection)
	number, flag := attrs.Count(byDefault), attrs.Bool(byDefault)
	return schema.Schema{
		MarkdownDescription: "A volume template: the defaults and limits of the volumes that are made from it. " +
			"It starts as a copy of its array's root template, so declare only what differs. Each `tp_` block is one property of the volumes.",
		Attributes: attrs.Join(metadata("category", "etag", "state", "status", "scopes_uri", "initial_scope_uris"), attrs.Map{
			"name":                           attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
			"description":                    attrs.String("Description of the template."),
			"storage_pool_uri":               attrs.URI("URI of the pool that its volumes are made in. A new template needs this or the `default` of `tp_storage_pool`, which wins.", pools.Collection),
			"root_template_uri":              attrs.URI("URI of the root template. It is used by the create only. Default: that of the pool's storage system.", volumeTemplates.Collection),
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
			"tp_performance_policy":               propertyBlock("The performance policy, on a Nimble array.", text),
			"tp_volume_set":                       propertyBlock("The volume set, on a Nimble array.", text),
			"tp_size":                             propertyBlock("The size in bytes.", number),
			"tp_data_transfer_limit":              propertyBlock("The most throughput, on a Nimble array.", number),
			"tp_iops_limit":                       propertyBlock("The most I/O operations a second, on a Nimble array.", number),
			"tp_is_shareable":                     propertyBlock("Whether several profiles may attach a volume.", flag),
			"tp_is_deduplicated":                  propertyBlock("Whether data is deduplicated.", flag),
			"tp_is_compressed":                    propertyBlock("Whether data is compressed.", flag),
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

// deriveVolumeTemplate keeps a storage_pool_uri that tp_storage_pool overrules from being drift.
func deriveVolumeTemplate(_ context.Context, reading *lifecycle.Reading[volumeTemplateModel]) error {
	known := reading.Known
	if outer, inner := uriIn(pools, known.PoolURI), uriIn(pools, known.Pool.Get().Default); outer != "" && inner != "" && outer != inner {
		reading.Live.PoolURI = known.PoolURI
	}
	return nil
}

func (t *volumeTemplateModel) poolURI() string {
	return cmp.Or(uriIn(pools, t.Pool.Get().Default), uriIn(pools, t.PoolURI))
}

// startVolumeTemplate starts a new template as a copy of its root, as HPE's PowerShell library does.
func startVolumeTemplate(ctx context.Context, change *lifecycle.Change[volumeTemplateModel]) (err error) {
	if !change.Creating() {
		return nil
	}
	var root jsondoc.Object
	pool := change.Declared.poolURI()
	switch uri := uriIn(volumeTemplates, change.Declared.RootTemplateURI); {
	case pool == "":
		return errors.New("a new template needs a pool. Set storage_pool_uri")
	case uri != "":
		root, err = change.Client.FindShared(ctx, volumeTemplates, uri)
	default:
		root, err = rootTemplateFor(ctx, change.Client, pool)
	}
	properties := root.Object("properties").Clone()
	if snapshots := properties.Object("snapshotPool"); snapshots != nil {
		snapshots["default"] = pool
	}
	change.Doc["rootTemplateUri"], change.Doc["properties"] = root["uri"], properties
	return err
}

// completeVolumeTemplate puts the pool in both of its places. A create has only the property.
func completeVolumeTemplate(_ context.Context, change *lifecycle.Change[volumeTemplateModel]) error {
	if pool := change.Declared.poolURI(); pool != "" {
		change.Doc["storagePoolUri"] = pool
		jsondoc.NewPath("properties.storagePool.default").Set(change.Doc, pool)
	}
	if change.Creating() {
		delete(change.Doc, "storagePoolUri")
	}
	return nil
}
