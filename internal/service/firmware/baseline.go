package firmware

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// baselines has service packs, custom ones and hotfixes alike. Releases of one share its name.
var baselines = client.Kind{
	Noun: "firmware bundle", Collection: "/rest/firmware-drivers", Unfiltered: true,
	Aliases: func(doc jsondoc.Object) []string { return []string{client.LastPart(doc), doc.String("isoFileName")} },
}

// summary is what each type tells of a bundle.
type summary struct {
	Version       types.String `tfsdk:"version"             ov:"version"`
	Description   types.String `tfsdk:"description"         ov:"description"`
	BundleType    types.String `tfsdk:"bundle_type"         ov:"bundleType"`
	BundleSize    types.Int64  `tfsdk:"bundle_size"         ov:"bundleSize"`
	ResourceState types.String `tfsdk:"resource_state"      ov:"resourceState,volatile"`
	Signatures    types.String `tfsdk:"signature_file_name" ov:"signatureFileName,volatile"`
}

func summaryAttributes() attrs.Map {
	return attrs.Join(lifecycle.Metadata("created", "modified", "etag", "state", "status", "initial_scope_uris"), attrs.Map{
		"name":                attrs.ReadOnlyString("Name of the bundle, which its releases share."),
		"version":             attrs.ReadOnlyString("Version of the bundle."),
		"description":         attrs.ReadOnlyString("What the bundle holds."),
		"bundle_type":         attrs.ReadOnlyString("Kind of bundle, such as `ServicePack` or `Hotfix`."),
		"bundle_size":         attrs.ReadOnlyInt("Size in bytes."),
		"resource_state":      attrs.ReadOnlyString("`Created` once the bundle can be used, and `AddFailed` while a hotfix lacks a signature."),
		"signature_file_name": attrs.ReadOnlyString("Names of the signature files that the appliance has for it."),
	})
}

// contents is the rest of a bundle's document, which the legacy provider reported.
type contents struct {
	ShortName         types.String `tfsdk:"baseline_short_name"      ov:"baselineShortName"`
	ESXiMetadata      types.Set    `tfsdk:"esxi_os_driver_meta_data" ov:"esxiOsDriverMetaData"`
	SUMVersion        types.String `tfsdk:"hpsum_version"            ov:"hpsumVersion"`
	ISOFileName       types.String `tfsdk:"iso_file_name"            ov:"isoFileName"`
	LastTaskURI       types.String `tfsdk:"last_task_uri"            ov:"lastTaskUri,volatile"`
	ReleaseDate       types.String `tfsdk:"release_data"             ov:"releaseDate"`
	ResourceID        types.String `tfsdk:"resource_id"              ov:"resourceId"`
	ScopeURI          types.String `tfsdk:"scope_uri"                ov:"scopesUri"`
	SignatureRequired types.String `tfsdk:"signature_file_required"  ov:"signatureFileRequired,bool"`
	Languages         types.String `tfsdk:"supported_languages"      ov:"supportedLanguages"`
	Systems           types.Set    `tfsdk:"supported_os_list"        ov:"supportedOSList"`
	PackagesPath      types.String `tfsdk:"sw_packages_full_path"    ov:"swPackagesFullPath"`
	UUID              types.String `tfsdk:"uuid"                     ov:"uuid"`
	XMLKeyName        types.String `tfsdk:"xml_key_name"             ov:"xmlKeyName"`

	Components types.List `tfsdk:"fw_components" ov:"-"`
	Hotfixes   types.Set  `tfsdk:"hotfixes"      ov:"-"`
	Parent     types.Set  `tfsdk:"parent_bundle" ov:"-"`
	Locations  types.Map  `tfsdk:"locations"     ov:"-"`
}

var (
	componentColumns = attrs.Table{
		{Name: "name", Path: "name"}, {Name: "component_version", Path: "componentVersion"},
		{Name: "file_name", Path: "fileName"}, {Name: "sw_key_name_list", Path: "swKeyNameList", Holds: attrs.Texts},
	}
	hotfixColumns = attrs.Table{{Name: "hotfix_name", Path: "hotfixName"}, {Name: "release_data", Path: "releaseDate"}, {Name: "resource_id", Path: "resourceId"}}
	parentColumns = attrs.Table{{Name: "parent_bundle_name", Path: "parentBundleName"}, {Name: "release_data", Path: "releaseDate"}, {Name: "version", Path: "version"}}
)

func contentsAttributes() attrs.Map {
	// A list, because the Framework compares each element of a set with every other, and a service pack has a thousand.
	rows := componentColumns.SetAttribute("The components")
	components := schema.ListAttribute{MarkdownDescription: rows.MarkdownDescription, Computed: true, ElementType: rows.ElementType}
	return attrs.Join(lifecycle.Metadata("category"), attrs.Map{
		"type":                     attrs.ReadOnlyString("Version of the object's JSON form."),
		"baseline_short_name":      attrs.ReadOnlyString("Short name of the bundle."),
		"esxi_os_driver_meta_data": attrs.SetOf(attrs.ReadOnlyString("Metadata of the drivers for ESXi.")),
		"hpsum_version":            attrs.ReadOnlyString("Version of Smart Update Manager in the bundle."),
		"iso_file_name":            attrs.ReadOnlyString("Name of the image file on the appliance."),
		"last_task_uri":            attrs.ReadOnlyString("URI of the last task on the bundle."),
		"release_data":             attrs.ReadOnlyString("When the bundle was released."),
		"resource_id":              attrs.ReadOnlyString("ID of the bundle, with which its URI ends."),
		"scope_uri":                attrs.ReadOnlyString("URI at which the appliance lists the bundle's scopes."),
		"signature_file_required":  attrs.ReadOnlyString("Whether the bundle needs a signature file: `true` or `false`."),
		"supported_languages":      attrs.ReadOnlyString("Languages of the bundle."),
		"supported_os_list":        attrs.SetOf(attrs.ReadOnlyString("Operating systems that the bundle supports.")),
		"sw_packages_full_path":    attrs.ReadOnlyString("Where the appliance keeps the components."),
		"uuid":                     attrs.ReadOnlyString("Unique ID of the bundle."),
		"xml_key_name":             attrs.ReadOnlyString("Key of the bundle's own description file."),
		"fw_components":            components,
		"hotfixes":                 hotfixColumns.SetAttribute("The hotfixes of a custom service pack"),
		"parent_bundle":            parentColumns.SetAttribute("The service pack that a custom one is based on"),
		"locations":                attrs.ReadOnlyMap("Names of the repositories that have the bundle, by their URIs."),
	})
}

func (c *contents) read(doc jsondoc.Object) error {
	components, componentsErr := componentColumns.ReadAt(doc, "fwComponents")
	hotfixes, hotfixesErr := hotfixColumns.ReadAt(doc, "hotfixes")
	parent, parentErr := parentColumns.ReadOneAt(doc, "parentBundle")
	c.Components, c.Hotfixes, c.Parent = components, hotfixColumns.Distinct(hotfixes), parentColumns.Distinct(parent)
	locations := map[string]attr.Value{}
	for uri := range doc.Object("locations") {
		locations[uri] = types.StringValue(doc.Object("locations").String(uri))
	}
	c.Locations = types.MapValueMust(types.StringType, locations)
	return errors.Join(componentsErr, hotfixesErr, parentErr)
}

func isCustom(doc jsondoc.Object) bool {
	return doc.Object("parentBundle").String("parentBundleName") != ""
}

// sendNothing stands in for the PUT, which bundles do not have.
func sendNothing[M lifecycle.Model](context.Context, *lifecycle.Change[M]) error { return nil }
