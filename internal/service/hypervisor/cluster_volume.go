package hypervisor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type sharedVolume struct {
	VolumeURI     types.String `tfsdk:"storage_volume_uri"      ov:"storageVolumeUri,key"`
	Name          types.String `tfsdk:"name"                    ov:"name,key"`
	PoolURI       types.String `tfsdk:"storage_pool_uri"        ov:"storagePoolUri"`
	Capacity      types.String `tfsdk:"requested_capacity"      ov:"requestedCapacity"`
	ProvisionType types.String `tfsdk:"provision_type"          ov:"provisionType"`
	Permanent     types.String `tfsdk:"permanent"               ov:"permanent,bool"`
	Protocol      types.String `tfsdk:"protocol_type"           ov:"protocolType"`
	LUNType       types.String `tfsdk:"lun_type"                ov:"lunType"`
	LUN           types.String `tfsdk:"lun_id"                  ov:"lunId,follows=lun_type"`
	FileSystem    types.String `tfsdk:"volume_file_system_type" ov:"volumeFileSystemType,fixed"`
	DataStoreName types.String `tfsdk:"data_store_name"         ov:"dataStoreName"`
	Action        types.String `tfsdk:"action"                  ov:"action"`
	Source        types.String `tfsdk:"volume_source"           ov:"volumeSource,readonly"`

	DataStore mapper.Block[dataStore] `tfsdk:"hypervisor_cluster_volume" ov:"hypervisorClusterVolume"`
}

type dataStore struct {
	Name   types.String `tfsdk:"name"      ov:"name"`
	ID     types.String `tfsdk:"volume_id" ov:"volumeId"`
	Action types.String `tfsdk:"action"    ov:"action,default=NONE"`
	InUse  types.String `tfsdk:"in_use"    ov:"inUse,readonly,bool"`
}

func sharedVolumesBlock() schema.ListNestedBlock {
	return attrs.List("A volume that all hosts share. It is known by `storage_volume_uri`, or else by `name`. Removing one needs `allow_data_loss`.", attrs.Map{
		"storage_volume_uri":      attrs.URI("URI of the volume.", "/rest/storage-volumes"),
		"name":                    attrs.Trimmed("Name of the volume."),
		"storage_pool_uri":        attrs.URI("URI of the volume's storage pool.", "/rest/storage-pools"),
		"requested_capacity":      attrs.Trimmed("Size of the volume."),
		"provision_type":          attrs.Caseless("How the volume is provisioned."),
		"permanent":               attrs.Enum("Whether the volume outlives the cluster.", "true", "false"),
		"protocol_type":           attrs.Caseless("Protocol by which the hosts reach it."),
		"lun_type":                attrs.Caseless("How its LUN is chosen."),
		"lun_id":                  attrs.Trimmed("Its LUN."),
		"volume_file_system_type": attrs.Caseless("File system on the volume. It cannot be changed."),
		"data_store_name":         attrs.Trimmed("Name of the datastore on the volume."),
		"action":                  actionAttribute(),
		"volume_source":           attrs.ReadOnlyString("Where the volume comes from."),
	}, attrs.Blocks{"hypervisor_cluster_volume": attrs.Single("The volume as the hypervisor manager has it.", attrs.Map{
		"name":      attrs.Trimmed("Its name there."),
		"volume_id": attrs.Trimmed("Its identifier there."),
		"action":    actionAttribute(),
		"in_use":    attrs.ReadOnlyString("Whether it is in use: `true` or `false`."),
	}, nil)})
}

func describeVolume(volume jsondoc.Object) string {
	return fmt.Sprintf("the shared volume %q", cmp.Or(volume.String("name"), volume.String("storageVolumeUri")))
}

// removedVolumes counts permanent ones too: no source says that the datastore on one survives.
func removedVolumes(_ context.Context, change *lifecycle.Change[clusterModel]) (losses impact.Impact, _ error) {
	if change.Undecided("shared_storage_volumes") {
		return nil, nil
	}
	for _, volume := range change.Before.Objects("sharedStorageVolumes") {
		key := "storageVolumeUri"
		if volume.String(key) == "" {
			key = "name"
		}
		if !slices.ContainsFunc(change.Doc.Objects("sharedStorageVolumes"), func(kept jsondoc.Object) bool { return kept.String(key) == volume.String(key) }) {
			losses = append(losses, impact.Item{Kind: impact.DataLoss, What: describeVolume(volume), Why: "it leaves the cluster, with its datastore"})
		}
	}
	return losses, nil
}
