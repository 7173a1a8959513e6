// Package firmware has firmware baselines, bundles and repositories.
package firmware

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{lifecycle.New(customPack()), lifecycle.New(bundle()), lifecycle.New(repository())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{baselineDataSource(), serverFirmwareDataSource(),
		lookup.One(repository(), lookup.Differences{
			Description: "Looks up a firmware repository, which may be the appliance's own, `Internal`.",
			Drop:        []string{"user_name", "password"},
		})}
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
	return attrs.Join(lifecycle.Metadata("created", "modified", "etag", "state", "status", "initial_scope_uris"),
		attrs.Map{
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
	hotfixColumns = attrs.Table{
		{Name: "hotfix_name", Path: "hotfixName"}, {Name: "release_data", Path: "releaseDate"},
		{Name: "resource_id", Path: "resourceId"},
	}
	parentColumns = attrs.Table{
		{Name: "parent_bundle_name", Path: "parentBundleName"}, {Name: "release_data", Path: "releaseDate"},
		{Name: "version", Path: "version"},
	}
)

func contentsAttributes() attrs.Map {
	// A list, because the Framework compares each element of a set with every other, and a service pack has a thousand.
	rows := componentColumns.SetAttribute("The components")
	components := schema.ListAttribute{Computed: true, ElementType: rows.ElementType}
	components.MarkdownDescription = rows.MarkdownDescription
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
func sendNothing[M lifecycle.Model](context.Context, lifecycle.Input[M], lifecycle.Request) error {
	return nil
}

// installedBy is the rule for a bundle.
func installedBy(_ context.Context, _ inuse.Survey, bundle string) (inuse.Test, error) {
	return inuse.AnyOf(oneview.User.Installs, bundle), nil
}

type packModel struct {
	lifecycle.Base
	summary
	contents
	CustomName  types.String `tfsdk:"custom_baseline_name" ov:"customBaselineName,fixed,consumed"`
	BaselineURI types.String `tfsdk:"baseline_uri"         ov:"baselineUri,fixed,consumed"`
	HotfixURIs  types.Set    `tfsdk:"hotfix_uris"          ov:"hotfixUris,fixed,consumed"`
	Force       types.String `tfsdk:"force"                ov:"-"`
}

func customPack() lifecycle.Resource[*packModel] {
	hotfixes := attrs.SetOf(attrs.URI("URIs of the hotfixes to add to it. Changing them replaces the custom service pack.", oneview.FirmwareBundles.Collection))
	hotfixes.Required, hotfixes.Optional, hotfixes.Computed = true, false, false
	return lifecycle.Resource[*packModel]{
		Name: "firmware_drivers", Kind: oneview.FirmwareBundles, Timeout: time.Hour,
		Identity: lifecycle.Identity[*packModel]{
			ID: client.LastPart, Name: func(m *packModel) types.String { return m.CustomName }, Listed: isCustom,
		},
		Build: lifecycle.Build[*packModel]{Complete: completePack},
		Harm:  inuse.Harm[*packModel](installedBy),
		Store: lifecycle.Store[*packModel]{Update: sendNothing[*packModel]},
		Read:  readPack,
		Schema: schema.Schema{
			MarkdownDescription: "A custom service pack, which the appliance builds from a service pack and hotfixes that it has. " +
				"`oneview_firmware_bundle` uploads those. Only its scopes can change in place.",
			Attributes: attrs.Join(summaryAttributes(), contentsAttributes(), attrs.Map{
				"custom_baseline_name": attrs.Name("Name of the custom service pack. Changing it replaces the pack."),
				"baseline_uri":         attrs.Required(attrs.URI("URI of the service pack to start from. Changing it replaces the custom service pack.", oneview.FirmwareBundles.Collection)),
				"hotfix_uris":          hotfixes,
				"force":                attrs.Uncomputed(attrs.Choice("Whether the appliance is told to force the create. It has no effect afterwards.", "true", "false")),
			}),
		},
	}
}

func completePack(_ context.Context, in lifecycle.Input[*packModel], req lifecycle.Request) (lifecycle.Request, error) {
	if force := attrs.Canonical(in.Plan.Force.ValueString(), "true", "false"); force != "" {
		req.Query.Set("force", force)
	}
	return req, nil
}

// readPack works the arguments out for an import, since the appliance does not report them.
func readPack(ctx context.Context, in lifecycle.Reading[*packModel], live *packModel) (*packModel, error) {
	doc := in.Doc
	if err := live.read(doc); err != nil || !in.Known.CustomName.IsNull() || !isCustom(doc) {
		return live, err
	}
	var hotfixes []string
	for _, hotfix := range doc.Objects("hotfixes") {
		hotfixes = append(hotfixes, oneview.FirmwareBundles.MemberURI(hotfix.String("resourceId")))
	}
	if len(hotfixes) > 0 {
		live.HotfixURIs = mapper.StringSet(hotfixes)
	}
	live.CustomName = live.Name
	parent := doc.Object("parentBundle")
	releases, err := in.Client.Named(ctx, oneview.FirmwareBundles, parent.String("parentBundleName"))
	releases = withVersion(releases, parent.String("version"))
	if len(releases) == 1 {
		live.BaselineURI = types.StringValue(releases[0].String("uri"))
	}
	return live, err
}

func withVersion(bundles []jsondoc.Object, version string) []jsondoc.Object {
	return slices.DeleteFunc(slices.Clone(bundles), func(bundle jsondoc.Object) bool {
		return !strings.EqualFold(strings.TrimSpace(bundle.String("version")), strings.TrimSpace(version))
	})
}

func baselineDataSource() func() datasource.DataSource {
	d := customPack()
	d.Identity = lifecycle.Identity[*packModel]{}
	d.Read = func(_ context.Context, in lifecycle.Reading[*packModel], live *packModel) (*packModel, error) {
		live.ID = types.StringValue(live.Name.ValueString() + in.Known.Version.ValueString())
		return live, live.read(in.Doc)
	}
	return lookup.OneBy(d, findBaseline, lookup.Differences{
		Description: "Looks up a service pack, a custom service pack or a hotfix.",
		Drop:        []string{"custom_baseline_name", "baseline_uri", "hotfix_uris", "force", "initial_scope_uris"},
		Arguments:   []string{"name", "version"},
		Attributes: attrs.Map{
			"id":      attrs.ReadOnlyString("The name, followed by `version` as it was given."),
			"name":    attrs.Name("Name or URI of the firmware bundle. An exact name wins; otherwise letter case and outer spaces are ignored."),
			"version": attrs.String("Version of the bundle. It is needed if the appliance has several of that name."),
		},
	})
}

func findBaseline(ctx context.Context, c *client.Client, config *packModel) (jsondoc.Object, error) {
	name, version := config.Name.ValueString(), strings.TrimSpace(config.Version.ValueString())
	var releases []jsondoc.Object
	var err error
	if _, isURI := oneview.FirmwareBundles.URI(name); !isURI {
		releases, err = c.Named(ctx, oneview.FirmwareBundles, name)
	}
	if err == nil && len(releases) == 0 {
		releases = []jsondoc.Object{nil}
		releases[0], err = c.FindShared(ctx, oneview.FirmwareBundles, name)
	}
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: "name", Err: err}
	}
	fitting := releases
	if version != "" {
		fitting = withVersion(releases, version)
	}
	if len(fitting) == 1 {
		return fitting[0], nil
	}
	problem := "more than one fits. Give the version or the URI of one of these"
	if len(fitting) == 0 {
		problem = fmt.Sprintf("the appliance does not have version %q of it. It has", version)
	}
	choices := make([]string, len(releases))
	for i, release := range releases {
		choices[i] = fmt.Sprintf("%q (%s)", release.String("version"), release.String("uri"))
	}
	err = fmt.Errorf("%s:\n\n%s", problem, lifecycle.Bullets(choices))
	return nil, &lifecycle.ArgumentError{Argument: "version", Err: err}
}
