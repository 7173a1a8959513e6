package san

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type volumeModel struct {
	lifecycle.Base
	Description      types.String `tfsdk:"description"          ov:"description"`
	Capacity         types.String `tfsdk:"provisioned_capacity" ov:"provisionedCapacity,assigned"`
	PoolURI          types.String `tfsdk:"storage_pool_uri"     ov:"storagePoolUri,assigned"`
	ProvisioningType types.String `tfsdk:"provisioning_type"    ov:"provisioningType,assigned"`
	Shareable        types.Bool   `tfsdk:"is_shareable"         ov:"isShareable"`

	VolumeTemplateURI types.String `tfsdk:"volume_template_uri" ov:"volumeTemplateUri,follows=template_name|template_uri"`
	TemplateName      types.String `tfsdk:"template_name"       ov:"-"`
	TemplateURI       types.String `tfsdk:"template_uri"        ov:"-"`
	KeepOnArray       types.Bool   `tfsdk:"keep_on_array"       ov:"-"`

	TemplateVersion   types.String `tfsdk:"template_version"           ov:"templateVersion"`
	AllocatedCapacity types.String `tfsdk:"allocated_capacity"         ov:"allocatedCapacity,volatile"`
	DeviceVolumeName  types.String `tfsdk:"device_volume_name"         ov:"deviceVolumeName,follows=name"`
	RequestingRefresh types.Bool   `tfsdk:"requesting_refresh"         ov:"requestingRefresh"`
	Permanent         types.Bool   `tfsdk:"is_permanent"               ov:"isPermanent"`
	VolumeSetURIs     types.Set    `tfsdk:"volume_set_uris"            ov:"volumeSetUris"`
	Device            types.List   `tfsdk:"device_specific_attributes" ov:"-,follows=properties"`

	Properties mapper.Block[volumeProperties] `tfsdk:"properties" ov:"."`
}

type volumeProperties struct {
	// These stand for top-level arguments.
	Name             types.String `tfsdk:"name"              ov:"-"`
	Description      types.String `tfsdk:"description"       ov:"-"`
	Size             types.Int64  `tfsdk:"size"              ov:"-"`
	Pool             types.String `tfsdk:"storage_pool"      ov:"-"`
	ProvisioningType types.String `tfsdk:"provisioning_type" ov:"-"`
	Shared           types.Bool   `tfsdk:"is_shared"         ov:"-"`

	// Each family of arrays reports only those that it has.
	DataProtectionLevel types.String `tfsdk:"data_protection_level" ov:"deviceSpecificAttributes.dataProtectionLevel,consumed,assigned"`
	DataTransferLimit   types.Int64  `tfsdk:"data_transfer_limit"   ov:"deviceSpecificAttributes.dataTransferLimit,consumed,nonzero"`
	Deduplicated        types.Bool   `tfsdk:"is_deduplicated"       ov:"deviceSpecificAttributes.isDeduplicated,consumed"`
	Compressed          types.Bool   `tfsdk:"is_compressed"         ov:"deviceSpecificAttributes.isCompressed,consumed"`
	Encrypted           types.Bool   `tfsdk:"is_encrypted"          ov:"deviceSpecificAttributes.isEncrypted,consumed"`
	Pinned              types.Bool   `tfsdk:"is_pinned"             ov:"deviceSpecificAttributes.isPinned,consumed"`
}

type volumeDevice struct {
	CopyState       types.String `tfsdk:"copy_state"`
	SnapshotPoolURI types.String `tfsdk:"snapshot_pool_uri"`
	Compressed      bool         `tfsdk:"is_compressed"`
	Deduplicated    bool         `tfsdk:"is_deduplicated"`
}

func volume() *lifecycle.Definition[volumeModel] {
	return &lifecycle.Definition[volumeModel]{
		Name: "volume", Kind: volumes, Schema: volumeSchema(), NameIn: volumeName,
		Harm:     lifecycle.Harm[volumeModel]{OfDestroy: volumeRemoval, HoldsData: true},
		Validate: validateVolume, Compare: compareVolume, Derive: deriveVolume,
		Start: startVolume, Complete: completeVolume, Destroy: destroyVolume,
		// One that is not permanent belongs to its profile.
		Listable: func(doc jsondoc.Object) bool { return doc["isPermanent"] != false },
	}
}

func volumeDataSource() func() datasource.DataSource {
	return lifecycle.NewDataSource(volume(), lifecycle.Differences{
		Description: "Looks up a SAN volume.",
		Drop:        []string{"properties", "template_name", "template_uri", "keep_on_array"},
		Attributes: attrs.Map{
			"is_permanent":    attrs.ReadOnlyBool("Whether it outlives the profile that made it."),
			"volume_set_uris": attrs.SetOf(attrs.ReadOnlyString("URIs of the volume sets that it is in.")),
		},
	})
}

func volumeSchema() schema.Schema {
	const replaces = " Changing it replaces the volume."
	name := attrs.Name("Name, unique on the appliance. Renaming keeps the URI and the data.")
	name.Required, name.Optional, name.Computed = false, true, true
	return schema.Schema{
		MarkdownDescription: "A SAN volume. It is made from a volume template or, with only a pool given, from the root template of that pool's array. " +
			"It can grow in place, and never shrink. A replacement or a destroy loses the data, and needs consent.",
		Attributes: attrs.Join(metadata("category", "etag", "state", "status", "initial_scope_uris"), attrs.Map{
			"name":                 name,
			"description":          attrs.String("Description of the volume."),
			"provisioned_capacity": capacity("Size in bytes. It can only grow. The array may round it up. Default: the template's."),
			"storage_pool_uri":     attrs.URI("URI of the pool that holds it. Default: the template's."+replaces, pools.Collection),
			"provisioning_type":    attrs.Enum("When its space is allocated. Default: the template's."+replaces, "Thin", "Full"),
			"is_shareable":         attrs.Bool("Whether several profiles may attach it. Default: the template's."),
			"volume_template_uri":  attrs.URI("URI of its volume template. Changing it changes no other value. It wins over `template_name`.", volumeTemplates.Collection),
			"template_name":        attrs.Uncomputed(attrs.Trimmed("Name or URI of its volume template. It wins over `template_uri`.")),
			"template_uri":         attrs.Uncomputed(attrs.URI("URI of its volume template.", volumeTemplates.Collection)),
			"keep_on_array": attrs.Switch("Whether a destroy only removes the volume from OneView, and leaves it on the array with its data. " +
				"Such a destroy needs no consent. It is read from state, so apply it before the destroy."),

			"template_version":           attrs.ReadOnlyString("Version of its template's form."),
			"allocated_capacity":         attrs.ReadOnlyString("Bytes that it takes up on the array."),
			"device_volume_name":         attrs.ReadOnlyString("Name of the volume on the array."),
			"requesting_refresh":         ignoredBool("Whether OneView has been asked to read it from the array again."),
			"device_specific_attributes": volumeDeviceAttribute(),
		}),
		Blocks: attrs.Blocks{"properties": attrs.Single("Properties of the volume. Where one has a top-level argument too, that wins.", attrs.Map{
			"name":                  attrs.Uncomputed(attrs.Trimmed("The same as the top-level `name`.")),
			"description":           attrs.Uncomputed(attrs.String("The same as the top-level `description`.")),
			"size":                  attrs.ElementID("The same as `provisioned_capacity`."),
			"storage_pool":          attrs.Uncomputed(attrs.URI("The same as `storage_pool_uri`.", pools.Collection)),
			"provisioning_type":     attrs.Uncomputed(attrs.Enum("The same as the top-level `provisioning_type`.", "Thin", "Full")),
			"is_shared":             attrs.Switch("The same as `is_shareable`."),
			"data_protection_level": attrs.Caseless("Network RAID level, on a StoreVirtual."),
			"data_transfer_limit":   attrs.Count("Most throughput that it may use, on a Nimble array. 0 means no limit."),
			"is_deduplicated":       attrs.Bool("Whether its data is deduplicated."),
			"is_compressed":         attrs.Bool("Whether its data is compressed."),
			"is_encrypted":          attrs.Bool("Whether its data is encrypted, on a Nimble array."),
			"is_pinned":             attrs.Bool("Whether it is pinned in the cache, on a Nimble array."),
		}, nil)},
	}
}

func volumeDeviceAttribute() schema.ListNestedAttribute {
	return schema.ListNestedAttribute{MarkdownDescription: "What the array reports of it, as one element.", Computed: true, NestedObject: schema.NestedAttributeObject{Attributes: attrs.Map{
		"copy_state":        attrs.ReadOnlyString("Whether the array is copying it."),
		"snapshot_pool_uri": attrs.ReadOnlyString("URI of the pool that holds its snapshots."),
		"is_compressed":     attrs.ReadOnlyBool("Whether its data is compressed."),
		"is_deduplicated":   attrs.ReadOnlyBool("Whether its data is deduplicated."),
	}}}
}

func deriveVolume(ctx context.Context, reading *lifecycle.Reading[volumeModel]) error {
	device := reading.Doc.Object(deviceAttributes)
	copyState, copyErr := jsondoc.NewPath("copyState").Text(device, deviceAttributes)
	snapshotPool, poolErr := jsondoc.NewPath("snapshotPoolUri").Text(device, deviceAttributes)
	list, diags := types.ListValueFrom(ctx, volumeDeviceAttribute().NestedObject.Type(), []volumeDevice{
		{mapper.StringOrNull(copyState), mapper.StringOrNull(snapshotPool), device.Bool("isCompressed"), device.Bool("isDeduplicated")},
	})
	if diags.HasError() {
		return errors.New(diags.Errors()[0].Detail())
	}
	reading.Live.Device = list
	return errors.Join(copyErr, poolErr)
}
