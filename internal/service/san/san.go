// Package san has storage systems, pools, volumes and SAN managers.
package san

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// deviceAttributes is the JSON key of what differs between families of arrays.
const deviceAttributes = "deviceSpecificAttributes"

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(storageSystem()), lifecycle.New(storagePool()), lifecycle.New(volumeTemplate()),
		lifecycle.New(volume()), lifecycle.New(snapshot()), lifecycle.New(sanManager()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		storageSystemDataSource(), storagePoolDataSource(), volumeDataSource(), attachmentDataSource(),
		sanManagerDataSource(), managedSANDataSource(),
		lookup.One(volumeTemplate(), lookup.Differences{Description: "Looks up a volume template, or the root template of a family of arrays."}),
	}
}

// metadata is [lifecycle.Metadata] for objects whose type is never sent.
func metadata(names ...string) attrs.Map {
	return attrs.Join(lifecycle.Metadata(names...),
		attrs.Map{"type": attrs.ReadOnlyString("Version of the object's JSON form.")})
}

// ignoredMetadata is for those that the legacy provider let users set.
func ignoredMetadata(names ...string) attrs.Map {
	all, ignored := metadata(names...), attrs.Map{}
	for _, name := range names {
		ignored[name] = attrs.IgnoredString(all[name].GetMarkdownDescription())
	}
	return ignored
}

func ignoredBool(description string) schema.BoolAttribute {
	a := attrs.Bool(description + attrs.IgnoredNote)
	a.Validators = []validator.Bool{attrs.Ignored{}}
	return a
}

// given reports whether an argument is known, and is not the "" that legacy configurations use for none.
func given(argument types.String) bool { return argument.ValueString() != "" }

// uriIn returns the URI in an argument, as the appliance spells it, or "".
func uriIn(kind client.Kind, argument types.String) string {
	uri, _ := kind.URI(argument.ValueString())
	return uri
}

// is reports whether an argument has a value, but for letter case and outer spaces.
func is(argument types.String, value string) bool {
	return given(argument) && strings.EqualFold(strings.TrimSpace(argument.ValueString()), strings.TrimSpace(value))
}

// differ is false while either is missing: a gap in a reply must never replace an object.
func differ(a, b types.String) bool { return given(a) && given(b) && !is(a, b.ValueString()) }

// warnIfOverruled warns of an argument whose other form has another value.
func warnIfOverruled(diags *diag.Diagnostics, name string, loser types.String, winnerName string, winner types.String) {
	if given(loser) && given(winner) && strings.TrimSpace(loser.ValueString()) != strings.TrimSpace(winner.ValueString()) {
		root, _, _ := strings.Cut(name, ".")
		diags.AddAttributeWarning(path.Root(root), "Argument with no effect",
			name+" differs from "+winnerName+", which wins. Remove one of them.")
	}
}

func poolIn(argument types.String) string { return uriIn(oneview.StoragePools, argument) }

type managedSANModel struct {
	lifecycle.Base
	ManagerURI      types.String `tfsdk:"san_manager_uri"  ov:"deviceManagerUri"`
	ManagerName     types.String `tfsdk:"san_manager_name" ov:"deviceManagerName"`
	SANType         types.String `tfsdk:"san_type"         ov:"sanType"`
	Imported        types.Bool   `tfsdk:"imported"         ov:"imported"`
	PrincipalSwitch types.String `tfsdk:"principal_switch" ov:"principalSwitch"`
	ZoningState     types.String `tfsdk:"zoning_state"     ov:"zoningState"`
	ZoningPolicy    types.String `tfsdk:"zoning_policy"    ov:"sanPolicy.zoningPolicy"`

	Networks mapper.Blocks[associatedNetwork] `tfsdk:"associated_networks" ov:"associatedNetworks"`
}

type associatedNetwork struct {
	Name types.String `tfsdk:"name" ov:"name"`
	URI  types.String `tfsdk:"uri"  ov:"uri"`
}

func managedSANDataSource() func() datasource.DataSource {
	return lookup.One(lifecycle.Resource[*managedSANModel]{
		Name: "managed_san", Kind: oneview.ManagedSANs,
		Schema: schema.Schema{
			Attributes: attrs.Join(metadata("category", "created", "modified", "etag", "state", "status"), attrs.Map{
				"name":             attrs.ReadOnlyString("Name of the SAN."),
				"san_manager_uri":  attrs.ReadOnlyString("URI of the SAN manager that discovered it."),
				"san_manager_name": attrs.ReadOnlyString("Name of that SAN manager."),
				"san_type":         attrs.ReadOnlyString("Kind of SAN, such as `Fabric`."),
				"imported":         attrs.ReadOnlyBool("Whether it comes from a SAN manager, and not from OneView itself."),
				"principal_switch": attrs.ReadOnlyString("WWN of its principal switch."),
				"zoning_state":     attrs.ReadOnlyString("Whether it is zoned."),
				"zoning_policy":    attrs.ReadOnlyString("How OneView zones it, such as `NoZoning` or `SingleInitiatorAllTargets`."),
			}),
			Blocks: attrs.Blocks{"associated_networks": attrs.List("The networks that are part of it.", attrs.Map{
				"name": attrs.ReadOnlyString("Name of the network."),
				"uri":  attrs.ReadOnlyString("URI of the network."),
			}, nil)},
		},
	}, lookup.Differences{Description: "Looks up a SAN that a SAN manager has discovered, for the `managed_san_uri` of a Fibre Channel or FCoE network."})
}
