package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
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
	volumeSource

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
	DataReduction       types.Bool   `tfsdk:"is_data_reduction_enabled" ov:"deviceSpecificAttributes.isDataReductionEnabled,consumed"`
	Policy              types.String `tfsdk:"performance_policy" ov:"deviceSpecificAttributes.performancePolicy,consumed,assigned"`
}

var volumeDeviceColumns = attrs.Table{
	{Name: "copy_state", Path: "copyState", Description: "Whether the array is copying it."},
	{Name: "snapshot_pool_uri", Path: "snapshotPoolUri", Description: "URI of the pool that holds its snapshots."},
	{Name: "is_compressed", Path: "isCompressed", Description: "Whether its data is compressed.", Holds: attrs.Flag},
	{Name: "is_deduplicated", Path: "isDeduplicated", Description: "Whether its data is deduplicated.", Holds: attrs.Flag},
}

func volume() lifecycle.Resource[*volumeModel] {
	return lifecycle.Resource[*volumeModel]{
		Name: "volume", Kind: oneview.Volumes, Schema: volumeSchema(),
		Identity: lifecycle.Identity[*volumeModel]{
			Name: volumeName,
			// One that is not permanent belongs to its profile.
			Listed: func(doc jsondoc.Object) bool { return doc["isPermanent"] != false },
		},
		References: []lifecycle.Reference{
			{Argument: "template_name", Kinds: []client.Kind{oneview.VolumeTemplates}, Key: "volumeTemplateUri", Unread: true},
		},
		Validate: validateVolume, Compare: compareVolume,
		Build: lifecycle.Build[*volumeModel]{Declare: declareVolume, Complete: completeVolume, Review: reviewVolume},
		Harm:  lifecycle.Harm[*volumeModel]{OfDestroy: volumeRemoval, HoldsData: true},
		Store: lifecycle.Store[*volumeModel]{Create: postVolume, Delete: deleteVolume},
		Read:  readVolume,
	}
}

func volumeDataSource() func() datasource.DataSource {
	return lookup.One(volume(), lookup.Differences{
		Description: "Looks up a SAN volume.",
		Drop:        append([]string{"properties", "template_name", "template_uri", "keep_on_array"}, sourceArguments...),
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
		Attributes: attrs.Join(metadata("category", "etag", "state", "status", "initial_scope_uris"), sourceAttributes(),
			attrs.Map{
				"name":                 name,
				"description":          attrs.String("Description of the volume."),
				"provisioned_capacity": capacity("Size in bytes. It can only grow. The array may round it up. Default: the template's."),
				"storage_pool_uri":     attrs.URI("URI of the pool that holds it. Default: the template's."+replaces, oneview.StoragePools.Collection),
				"provisioning_type":    attrs.Enum("When its space is allocated. Default: the template's."+replaces, "Thin", "Full"),
				"is_shareable":         attrs.Bool("Whether several profiles may attach it. Default: the template's."),
				"volume_template_uri":  attrs.URI("URI of its volume template. Changing it changes no other value. It wins over `template_name`.", oneview.VolumeTemplates.Collection),
				"template_name":        attrs.Uncomputed(attrs.Trimmed("Name or URI of its volume template. It wins over `template_uri`.")),
				"template_uri":         attrs.Uncomputed(attrs.URI("URI of its volume template.", oneview.VolumeTemplates.Collection)),
				"keep_on_array": attrs.Switch("Whether a destroy only removes the volume from OneView, and leaves it on the array with its data. " +
					"Such a destroy needs no consent. It is read from state, so apply it before the destroy."),

				"template_version":           attrs.ReadOnlyString("Version of its template's form."),
				"allocated_capacity":         attrs.ReadOnlyString("Bytes that it takes up on the array."),
				"device_volume_name":         attrs.ReadOnlyString("Name of the volume on the array."),
				"requesting_refresh":         ignoredBool("Whether OneView has been asked to read it from the array again."),
				"device_specific_attributes": volumeDeviceColumns.Attribute("What the array reports of it, as one element."),
			}),
		Blocks: attrs.Blocks{"properties": attrs.Single("Properties of the volume. Where one has a top-level argument too, that wins.", attrs.Map{
			"name":                  attrs.Uncomputed(attrs.Trimmed("The same as the top-level `name`.")),
			"description":           attrs.Uncomputed(attrs.String("The same as the top-level `description`.")),
			"size":                  attrs.ElementID("The same as `provisioned_capacity`."),
			"storage_pool":          attrs.Uncomputed(attrs.URI("The same as `storage_pool_uri`.", oneview.StoragePools.Collection)),
			"provisioning_type":     attrs.Uncomputed(attrs.Enum("The same as the top-level `provisioning_type`.", "Thin", "Full")),
			"is_shared":             attrs.Switch("The same as `is_shareable`."),
			"data_protection_level": attrs.Caseless("Network RAID level, on a StoreVirtual."),
			"data_transfer_limit":   attrs.Count("Most throughput that it may use, on a Nimble array. 0 means no limit."),
			"is_deduplicated":       attrs.Bool("Whether its data is deduplicated."),
			"is_compressed":         attrs.Bool("Whether its data is compressed."),
			"is_encrypted":          attrs.Bool("Whether its data is encrypted, on a Nimble array."),
			"is_pinned":             attrs.Bool("Whether it is pinned in the cache, on a Nimble array."),

			"is_data_reduction_enabled": attrs.Bool("Whether its data is compressed and deduplicated, on a Primera, Alletra 9000 or Alletra MP."),
			"performance_policy": attrs.Trimmed("Name or ID of its performance policy, on a Nimble or an Alletra 6000. " +
				"Default: the template's, or else the policy that is named like its pool."),
		}, nil)},
	}
}

// readVolume reports a feature that the array lacks as off.
func readVolume(
	ctx context.Context, in lifecycle.Reading[*volumeModel], live *volumeModel,
) (_ *volumeModel, err error) {
	device := in.Doc.Object(deviceAttributes).Clone()
	device["isCompressed"], device["isDeduplicated"] = device.Bool("isCompressed"), device.Bool("isDeduplicated")
	live.Device, err = volumeDeviceColumns.ReadOneAt(jsondoc.Object{deviceAttributes: device}, deviceAttributes)
	if err != nil {
		return nil, err
	}
	return live, live.spellPolicy(ctx, in.Client, in.Known.Properties.Get().Policy)
}

// spellPolicy keeps the name by which the performance policy was typed.
func (v *volumeModel) spellPolicy(ctx context.Context, c *client.Client, typed types.String) error {
	id := v.Properties.Get().Policy
	if !differ(typed, id) {
		return nil
	}
	found, err := policiesOf(ctx, c, v.PoolURI.ValueString())
	if found.id(typed.ValueString()) == id.ValueString() {
		v.Properties.Items[0].Policy = typed
	}
	return err
}

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
	// largestChunk is the most by which an array is taken to round a size up.
	largestChunk = 256 * mebibyte
)

var wholeBytes = regexp.MustCompile(`^\s*([1-9][0-9]{0,17})?\s*$`)

// capacity is a size that is met by the whole number of chunks which an array gives for it.
func capacity(description string) schema.StringAttribute {
	a := attrs.Spelt(description, strings.TrimSpace, func(typed, reply string) bool {
		wanted, got := bytesIn(typed), bytesIn(reply)
		return wanted > 0 && (got == roundUp(wanted, mebibyte) || got == roundUp(wanted, largestChunk))
	})
	a.Validators = append(a.Validators, stringvalidator.RegexMatches(wholeBytes,
		"must be a whole number of bytes, such as 10 * pow(2, 30)"))
	return a
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

func bytesIn(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func describeBytes(n int64) string { return fmt.Sprintf("%d bytes, %.6g GiB", n, float64(n)/gibibyte) }

func volumeName(v *volumeModel) types.String {
	if inner := v.Properties.Get().Name; !given(v.Name) && given(inner) {
		return inner
	}
	return v.Name
}

// asArguments returns the top-level arguments that the properties stand for.
// The legacy provider took "" and 0 for none.
func (p volumeProperties) asArguments() *volumeModel {
	unlessEmpty := func(value types.String) types.String {
		if value.IsUnknown() || given(value) {
			return value
		}
		return types.StringNull()
	}
	v := &volumeModel{Description: p.Description, Shareable: p.Shared}
	v.Name, v.PoolURI, v.ProvisioningType = unlessEmpty(p.Name), unlessEmpty(p.Pool), unlessEmpty(p.ProvisioningType)
	if p.Size.IsUnknown() {
		v.Capacity = types.StringUnknown()
	} else if p.Size.ValueInt64() > 0 {
		v.Capacity = types.StringValue(p.Size.String())
	}
	return v
}

// fill gives each open argument that its properties stand for the value that it has in source.
func (v *volumeModel) fill(implied, source *volumeModel) {
	fillOpen(&v.Name, implied.Name, source.Name)
	fillOpen(&v.Description, implied.Description, source.Description)
	fillOpen(&v.Capacity, implied.Capacity, source.Capacity)
	fillOpen(&v.PoolURI, implied.PoolURI, source.PoolURI)
	fillOpen(&v.ProvisioningType, implied.ProvisioningType, source.ProvisioningType)
	fillOpen(&v.Shareable, implied.Shareable, source.Shareable)
}

func fillOpen[V attr.Value](argument *V, implied, value V) {
	if (*argument).IsNull() && !implied.IsNull() {
		*argument = value
	}
}

func validateVolume(config *volumeModel, diags *diag.Diagnostics) {
	implied := config.Properties.Get().asArguments()
	if config.Name.IsNull() && implied.Name.IsNull() && !config.Properties.Unknown {
		diags.AddAttributeError(path.Root("name"), "Volume without a name", "Set name, at the top level or in properties.")
	}
	warnIfOverruled(diags, "properties.name", implied.Name, "name", config.Name)
	warnIfOverruled(diags, "properties.description", implied.Description, "description", config.Description)
	warnIfOverruled(diags, "properties.size", implied.Capacity, "provisioned_capacity", config.Capacity)
	warnIfOverruled(diags, "properties.storage_pool", implied.PoolURI, "storage_pool_uri", config.PoolURI)
	warnIfOverruled(diags, "properties.provisioning_type", implied.ProvisioningType,
		"provisioning_type", config.ProvisioningType)
	warnIfOverruled(diags, "template_uri", config.TemplateURI, "volume_template_uri", config.VolumeTemplateURI)
}

// compareVolume plans what the properties say, and replaces a volume only for a
// value that is known. A pool is often unknown in a plan and then the same;
// Terraform plans again once it is known, and the guard stops a replacement.
func compareVolume(config, prior *volumeModel) (_ *volumeModel, replace []string) {
	implied, was := config.Properties.Get().asArguments(), prior.Properties.Get().asArguments()
	// The legacy provider put a volume in its template's pool, whatever the
	// properties said, and an array can move one. Only an edit asks for another.
	if implied.PoolURI.IsUnknown() || poolIn(implied.PoolURI) == poolIn(was.PoolURI) {
		implied.PoolURI = types.StringNull()
	}
	unedited := given(was.ProvisioningType) && !differ(implied.ProvisioningType, was.ProvisioningType)
	if implied.ProvisioningType.IsUnknown() || unedited {
		implied.ProvisioningType = types.StringNull()
	}
	config.fill(implied, implied)

	if uri := poolIn(config.PoolURI); uri != "" && given(prior.PoolURI) && uri != poolIn(prior.PoolURI) {
		replace = append(replace, "storage_pool_uri")
	}
	if differ(config.ProvisioningType, prior.ProvisioningType) {
		replace = append(replace, "provisioning_type")
	}
	return config, replace
}

type volumeInput = lifecycle.Input[*volumeModel]

func declareVolume(_ context.Context, in volumeInput, declared *volumeModel) (*volumeModel, error) {
	implied := declared.Properties.Get().asArguments()
	if in.Prior == nil {
		declared.fill(implied, implied)
	} else {
		// The plan has what compareVolume and ignore_changes made of the properties.
		declared.fill(implied, in.Plan)
	}
	// template_uri is the last resort, and counts only when it is new.
	overruled := !declared.VolumeTemplateURI.IsNull() || given(declared.TemplateName) || declared.TemplateName.IsUnknown()
	unchanged := in.Prior != nil && !given(in.Prior.TemplateName) && declared.TemplateURI.Equal(in.Prior.TemplateURI)
	if given(declared.TemplateURI) && !overruled && !unchanged {
		declared.VolumeTemplateURI = declared.TemplateURI
	}
	return declared, nil
}

func completeVolume(ctx context.Context, in volumeInput, req lifecycle.Request) (lifecycle.Request, error) {
	if err := checkSource(in); err != nil {
		return req, err
	}
	if in.Creating() && given(in.Plan.NameOnArray) {
		return in.Plan.fromArray(req), nil
	}
	if in.Creating() {
		req.Doc = requestFor(req.Doc)
		if in.Planning && !in.Replacing() {
			return req, nil // The same apply may first make its template.
		}
		if given(in.Plan.SnapshotURI) {
			if err := in.Plan.fromSnapshot(ctx, in.Client, req.Doc); err != nil {
				return req, err
			}
		}
		return req, CompleteNewVolume(ctx, in.Client, req.Doc)
	}
	device := req.Doc.Object(deviceAttributes)
	if device.String(policyKey) != req.Base.Object(deviceAttributes).String(policyKey) {
		if err := choosePolicy(ctx, in.Client, req.Doc.String("storagePoolUri"), device); err != nil {
			return req, err
		}
	}
	return req, checkNoShrink(sizeOf(in.Before), sizeOf(req.Doc))
}

func reviewVolume(_ context.Context, in volumeInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	placed := req.Doc.String("templateUri") != "" || req.Doc.Object("properties").String("storagePool") != ""
	undecided := in.Undecided("template_name", "template_uri", "volume_template_uri", "storage_pool_uri", "properties")
	hasSource := !in.Plan.SnapshotURI.IsNull() || !in.Plan.NameOnArray.IsNull()
	if in.Creating() && !placed && !undecided && !hasSource {
		return errUnplaced
	}
	return nil
}

func sizeOf(volume jsondoc.Object) int64 { return bytesIn(volume.String("provisionedCapacity")) }

func checkNoShrink(has, wanted int64) error {
	if wanted >= has {
		return nil
	}
	return fmt.Errorf("a volume cannot shrink. It has %s, and the configuration asks for %s.\n\n"+
		"Nothing was changed. If it was enlarged outside Terraform, set its size to %d. For a smaller one, make a new volume and copy the data",
		describeBytes(has), describeBytes(wanted), has)
}

func deleteVolume(ctx context.Context, in volumeInput) error {
	if in.Prior.KeepOnArray.ValueBool() {
		return in.Delete(ctx, url.Values{"suppressDeviceUpdates": {"true"}})
	}
	return in.Delete(ctx, nil)
}

// volumeRemoval lists the volume however little the reply says of it. One that is kept
// on the array loses nothing, unless an empty one takes its place.
func volumeRemoval(ctx context.Context, in volumeInput) (impact.Impact, error) {
	users, err := inuse.For(in.Change).Users(ctx)
	cutOff := impact.Dependents(users, inuse.AnyOf(oneview.User.Attaches, in.URI), "")
	name := cmp.Or(in.Before.String("name"), in.URI)
	loss := impact.Item{Kind: impact.DataLoss, What: fmt.Sprintf("SAN volume %q", name)}
	if size := sizeOf(in.Before); size > 0 {
		loss.What += " (" + describeBytes(size) + ")"
	}
	if in.Prior.KeepOnArray.ValueBool() {
		if !in.Replacing() {
			return cutOff, err
		}
		loss.Why = "it is left on the array with nothing in Terraform to track it, and an empty one takes its place"
	}
	return append(impact.Impact{loss}, cutOff...), err
}

type attachmentModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description"        ov:"description"`
	VolumeURI   types.String `tfsdk:"storage_volume_uri" ov:"storageVolumeUri"`
	SystemURI   types.String `tfsdk:"storage_system_uri" ov:"storageSystemUri"`
	OwnerURI    types.String `tfsdk:"owner_uri"          ov:"ownerUri"`
	LUN         types.Int64  `tfsdk:"lun"                ov:"lun"`

	Host  mapper.Block[attachmentHost]  `tfsdk:"host"  ov:"host"`
	Paths mapper.Blocks[attachmentPath] `tfsdk:"paths" ov:"paths"`
}

type attachmentHost struct {
	Name types.String `tfsdk:"name" ov:"name"`
	OS   types.String `tfsdk:"os"   ov:"os"`
}

type attachmentPath struct {
	ConnectionName types.String `tfsdk:"connection_name" ov:"connectionName"`
	Enabled        types.Bool   `tfsdk:"is_enabled"      ov:"isEnabled"`
	Transport      types.String `tfsdk:"transport"       ov:"transport"`
}

func attachmentDataSource() func() datasource.DataSource {
	return lookup.OneBy(lifecycle.Resource[*attachmentModel]{
		Name: "storage_attachment", Kind: oneview.VolumeAttachments,
		Identity: lifecycle.Identity[*attachmentModel]{ID: client.LastPart},
		Schema: schema.Schema{
			Attributes: attrs.Join(metadata("category", "etag", "state", "status"), attrs.Map{
				"name":               attrs.String("Identifier or URI of the attachment, which has no name of its own."),
				"storage_volume_uri": attrs.String("URI of the volume. It finds the attachment in place of `name`."),
				"owner_uri":          attrs.String("URI of the server profile. It finds the attachment in place of `name`."),
				"description":        attrs.ReadOnlyString("Description of the attachment."),
				"storage_system_uri": attrs.ReadOnlyString("URI of the volume's storage system."),
				"lun":                attrs.ReadOnlyInt("LUN at which the server sees the volume."),
			}),
			Blocks: attrs.Blocks{
				"host": attrs.Single("The server, as the array knows it.", attrs.Map{
					"name": attrs.ReadOnlyString("Name of the host."),
					"os":   attrs.ReadOnlyString("Operating system that the volume is presented for."),
				}, nil),
				"paths": attrs.List("The paths to the volume.", attrs.Map{
					"connection_name": attrs.ReadOnlyString("The profile's connection that it uses."),
					"is_enabled":      attrs.ReadOnlyBool("Whether the path is used."),
					"transport":       attrs.ReadOnlyString("Protocol of the path, such as `FC`."),
				}, nil),
			},
		},
	}, findAttachment, lookup.Differences{
		Description: "Looks up the attachment of a SAN volume to a server: by `name`, or by its volume, its profile or both.",
		Arguments:   []string{"name", "storage_volume_uri", "owner_uri"},
	})
}

func findAttachment(ctx context.Context, c *client.Client, config *attachmentModel) (jsondoc.Object, error) {
	var all []jsondoc.Object
	var err error
	switch typed := strings.TrimSpace(config.Name.ValueString()); {
	case typed != "":
		all = make([]jsondoc.Object, 1)
		all[0], err = c.FindShared(ctx, oneview.VolumeAttachments, oneview.VolumeAttachments.MemberURI(typed))
	case given(config.VolumeURI) || given(config.OwnerURI):
		all, err = c.Members(ctx, oneview.VolumeAttachments)
	default:
		err = errors.New("set name, storage_volume_uri or owner_uri")
	}
	if err != nil {
		return nil, err
	}
	rulesOut := func(argument types.String, reply string) bool {
		uri, _ := attrs.CleanURI(argument.ValueString())
		return given(argument) && uri != reply
	}
	found := slices.DeleteFunc(all, func(doc jsondoc.Object) bool {
		return rulesOut(config.VolumeURI, doc.String("storageVolumeUri")) ||
			rulesOut(config.OwnerURI, doc.String("ownerUri"))
	})
	switch len(found) {
	case 0:
		return nil, errors.New("no attachment fits. A volume is attached only while its profile has a server")
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d attachments fit. Set both storage_volume_uri and owner_uri", len(found))
}
