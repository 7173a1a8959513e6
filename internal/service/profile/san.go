package profile

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const storageSystems = "/rest/storage-systems"

type sanStorage struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_san_storage" ov:"manageSanStorage,implied"`
	HostOSType        types.String `tfsdk:"host_os_type"       ov:"hostOSType,unless=manage_san_storage:false,follows=manage_san_storage"`

	Credentials mapper.Blocks[sanCredentials] `tfsdk:"san_system_credentials" ov:"sanSystemCredentials"`
}

type sanCredentials struct {
	StorageSystemURI types.String `tfsdk:"storage_system_uri" ov:"storageSystemUri,key"`
	CHAPLevel        types.String `tfsdk:"chap_level"         ov:"chapLevel"`
	CHAPSource       types.String `tfsdk:"chap_source"        ov:"chapSource,volatile"`
	CHAPName         types.String `tfsdk:"chap_name"          ov:"chapName,volatile"`
	CHAPSecret       types.String `tfsdk:"chap_secret"        ov:"chapSecret,volatile"`
	MutualCHAPName   types.String `tfsdk:"mutual_chap_name"   ov:"mutualChapName,volatile"`
	MutualCHAPSecret types.String `tfsdk:"mutual_chap_secret" ov:"mutualChapSecret,volatile"`
}

type volumeAttachment struct {
	ID                   types.Int64  `tfsdk:"id"                                ov:"id,key,nonzero"`
	VolumeURI            types.String `tfsdk:"volume_uri"                        ov:"volumeUri,key,assigned"`
	StorageSystemURI     types.String `tfsdk:"volume_storage_system_uri"         ov:"volumeStorageSystemUri,assigned,follows=volume_uri"`
	LUNType              types.String `tfsdk:"lun_type"                          ov:"lunType,follows=lun"`
	LUN                  types.String `tfsdk:"lun"                               ov:"lun,assigned,unless=lun_type:Auto,follows=lun_type"`
	BootPriority         types.String `tfsdk:"boot_volume_priority"              ov:"bootVolumePriority,default=NotBootable"`
	TemplateAttachmentID types.String `tfsdk:"associated_template_attachment_id" ov:"associatedTemplateAttachmentId,assigned"`
	Permanent            types.Bool   `tfsdk:"is_permanent"                      ov:"volume.isPermanent,consumed"`
	State                types.String `tfsdk:"state"                             ov:"state,volatile"`
	Status               types.String `tfsdk:"status"                            ov:"status,volatile"`

	Paths  mapper.Blocks[storagePath] `tfsdk:"storage_paths" ov:"storagePaths"`
	Volume mapper.Block[newVolume]    `tfsdk:"volume"        ov:"volume,consumed"`
}

type storagePath struct {
	ConnectionID   types.Int64  `tfsdk:"connection_id"   ov:"connectionId,key,nonzero"`
	Enabled        types.Bool   `tfsdk:"is_enabled"      ov:"isEnabled"`
	NetworkURI     types.String `tfsdk:"network_uri"     ov:"networkUri,assigned"`
	TargetSelector types.String `tfsdk:"target_selector" ov:"targetSelector"`
	Status         types.String `tfsdk:"status"          ov:"status,volatile"`

	Targets mapper.Blocks[storageTarget] `tfsdk:"targets" ov:"targets"`
}

type storageTarget struct {
	Name    types.String `tfsdk:"name"       ov:"name,key"`
	Address types.String `tfsdk:"ip_address" ov:"ipAddress"`
	TCPPort types.String `tfsdk:"tcp_port"   ov:"tcpPort,nonzero"`
}

func (v variant) sanStorageBlock() schema.Block {
	return attrs.Single("SAN settings. The volumes are in `volume_attachments`.", attrs.Join(v.compliance(), attrs.Map{
		"manage_san_storage": attrs.Bool("Whether OneView attaches SAN volumes. Declaring an attachment or `host_os_type` implies it."),
		"host_os_type":       attrs.Caseless("Operating system that the array presents the volumes for, such as `VMware (ESXi)`."),
	}), attrs.Blocks{
		"san_system_credentials": attrs.List("CHAP credentials for an iSCSI array. It is known by `storage_system_uri`.", attrs.Map{
			"storage_system_uri": attrs.URI("URI of the array.", storageSystems),
			"chap_level":         chapLevel(),
			"chap_source":        attrs.ReadOnlyString("Where the credentials come from."),
			"chap_name":          attrs.ReadOnlyString("Name that the server logs in with."),
			"chap_secret":        attrs.ReadOnlySecret("Secret that the server logs in with."),
			"mutual_chap_name":   attrs.ReadOnlyString("Name that the array answers with."),
			"mutual_chap_secret": attrs.ReadOnlySecret("Secret that the array answers with."),
		}, nil),
	})
}

func (v variant) volumeAttachmentBlock() schema.Block {
	return attrs.List("A SAN volume. It is known by `id`, or else by `volume_uri`. `volume_attachments {}` alone removes all of them.", attrs.Map{
		"id":                                attrs.ElementID("Number of the attachment. Unset, the appliance picks one."),
		"volume_uri":                        attrs.URI("URI of the volume. Set it to attach one that exists, or declare `volume` to have one made.", oneview.Volumes.Collection),
		"volume_storage_system_uri":         attrs.URI("URI of the volume's array.", storageSystems),
		"lun_type":                          attrs.Enum("Who picks the LUN. Setting `lun` implies `Manual`.", "Auto", "Manual"),
		"lun":                               attrs.Trimmed("LUN at which the server sees the volume. It is not sent while `lun_type` is `Auto`."),
		"boot_volume_priority":              attrs.Enum("Whether the server boots from the volume, and in which turn.", "NotBootable", "Primary", "Secondary", "Bootable"),
		"associated_template_attachment_id": attrs.Trimmed("ID that ties a profile's attachment to its template's."),
		"is_permanent":                      attrs.Bool("Whether a volume that is made from `volume` outlives the attachment."),
		"state":                             attrs.ReadOnlyString("Whether the volume is attached."),
		"status":                            attrs.ReadOnlyString("Health of the attachment."),
	}, attrs.Blocks{"storage_paths": v.storagePathBlock(), "volume": newVolumeBlock()})
}

func (v variant) storagePathBlock() schema.Block {
	const about, port = "A port of the array. It is known by `name`.", "TCP port of an iSCSI target."
	target := attrs.Map{
		"name":       attrs.Caseless("WWPN or iSCSI name of the port."),
		"ip_address": attrs.Trimmed("Address of an iSCSI target."),
	}
	var targets schema.Block = attrs.Set(about, attrs.Join(target, attrs.Map{"tcp_port": attrs.Digits(port)}), nil)
	status := attrs.ReadOnlyString("Health of the path.")
	if v.template {
		targets = attrs.List(about, attrs.Join(target, attrs.Map{"tcp_port": attrs.Count(port)}), nil)
		status = attrs.UnusedString("Health of the path, which only a profile has.")
	}
	return attrs.List("A path to the volume. It is known by `connection_id`.", attrs.Map{
		"connection_id":   attrs.Count("The `id` of the connection that it uses."),
		"is_enabled":      attrs.Bool("Whether the path is used."),
		"network_uri":     attrs.URI("URI of the network that it uses, where the connection has a network set.", networkCollections...),
		"target_selector": attrs.Enum("Who picks the array's ports.", "Auto", "TargetPorts"),
		"status":          status,
	}, attrs.Blocks{"targets": targets})
}
