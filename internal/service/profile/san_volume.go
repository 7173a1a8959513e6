package profile

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type newVolume struct {
	TemplateURI types.String `tfsdk:"template_uri"       ov:"templateUri"`
	ScopeURIs   types.Set    `tfsdk:"initial_scope_uris" ov:"initialScopeUris,consumed"`
	// Only the data sources have it here.
	Permanent types.Bool `tfsdk:"is_permanent" ov:"isPermanent"`

	Properties mapper.Block[volumeProperties] `tfsdk:"properties" ov:"properties"`
}

type volumeProperties struct {
	Name                 types.String `tfsdk:"name"                             ov:"name"`
	Description          types.String `tfsdk:"description"                      ov:"description"`
	Size                 types.Int64  `tfsdk:"size"                             ov:"size"`
	StoragePool          types.String `tfsdk:"storage_pool"                     ov:"storagePool"`
	SnapshotPool         types.String `tfsdk:"snapshot_pool"                    ov:"snapshotPool"`
	ProvisioningType     types.String `tfsdk:"provisioning_type"                ov:"provisioningType"`
	TemplateVersion      types.String `tfsdk:"template_version"                 ov:"templateVersion"`
	DataProtectionLevel  types.String `tfsdk:"data_protection_level"            ov:"dataProtectionLevel"`
	DataTransferLimit    types.Int64  `tfsdk:"data_transfer_limit"              ov:"dataTransferLimit,nonzero"`
	IOPSLimit            types.Int64  `tfsdk:"iops_limit"                       ov:"iopsLimit,nonzero"`
	Folder               types.String `tfsdk:"folder"                           ov:"folder"`
	PerformancePolicy    types.String `tfsdk:"performance_policy"               ov:"performancePolicy"`
	VolumeSet            types.String `tfsdk:"volume_set"                       ov:"volumeSet"`
	Shareable            types.Bool   `tfsdk:"is_shareable"                     ov:"isShareable"`
	AdaptiveOptimization types.Bool   `tfsdk:"is_adaptive_optimization_enabled" ov:"isAdaptiveOptimizationEnabled"`
	Compressed           types.Bool   `tfsdk:"is_compressed"                    ov:"isCompressed"`
	DataReduction        types.Bool   `tfsdk:"is_data_reduction_enabled"        ov:"isDataReductionEnabled"`
	Deduplicated         types.Bool   `tfsdk:"is_deduplicated"                  ov:"isDeduplicated"`
	Encrypted            types.Bool   `tfsdk:"is_encrypted"                     ov:"isEncrypted"`
	Pinned               types.Bool   `tfsdk:"is_pinned"                        ov:"isPinned"`
}

func newVolumeBlock() schema.Block {
	const pools = "/rest/storage-pools"
	return attrs.Single("A volume to make for the attachment. Once a profile's volume has been made, changing this block does not change it.", attrs.Map{
		"template_uri":       attrs.URI("URI of the volume template. Default: the root template of the array that has `storage_pool`.", "/rest/storage-volume-templates"),
		"initial_scope_uris": attrs.SetOf(attrs.URI("URIs of the scopes that the new volume is put in.", "/rest/scopes")),
	}, attrs.Blocks{"properties": attrs.Single("Properties of the volume. Its volume template says which ones the array has.", attrs.Map{
		"name":                             attrs.Trimmed("Name of the volume."),
		"description":                      attrs.String("Description of the volume."),
		"size":                             attrs.Count("Size in bytes."),
		"storage_pool":                     attrs.URI("URI of the pool that holds it.", pools),
		"snapshot_pool":                    attrs.URI("URI of the pool that holds its snapshots.", pools),
		"provisioning_type":                attrs.Enum("When its space is allocated.", "Thin", "Full"),
		"template_version":                 attrs.Trimmed("Version of the volume template's form."),
		"data_protection_level":            attrs.Caseless("Network RAID level."),
		"data_transfer_limit":              attrs.Count("Most throughput that it may use. 0 means no limit."),
		"iops_limit":                       attrs.Count("Most I/O operations a second. 0 means no limit."),
		"folder":                           attrs.Trimmed("Folder on the array."),
		"performance_policy":               attrs.Trimmed("ID of the performance policy, on a Nimble array: see `performance_policy_ids` of `oneview_storage_system`."),
		"volume_set":                       attrs.Trimmed("Volume set on the array."),
		"is_shareable":                     attrs.Bool("Whether several profiles may attach it."),
		"is_adaptive_optimization_enabled": attrs.Bool("Whether the array moves its data between tiers."),
		"is_compressed":                    attrs.Bool("Whether its data is compressed."),
		"is_data_reduction_enabled":        attrs.Bool("Whether its data is compressed and deduplicated."),
		"is_deduplicated":                  attrs.Bool("Whether its data is deduplicated."),
		"is_encrypted":                     attrs.Bool("Whether its data is encrypted."),
		"is_pinned":                        attrs.Bool("Whether it is pinned in the array's cache."),
	}, nil)})
}
