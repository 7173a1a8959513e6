package firmware

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/inuse"
)

type packModel struct {
	lifecycle.Base
	summary
	contents
	CustomName  types.String `tfsdk:"custom_baseline_name" ov:"customBaselineName,fixed,consumed"`
	BaselineURI types.String `tfsdk:"baseline_uri"         ov:"baselineUri,fixed,consumed"`
	HotfixURIs  types.Set    `tfsdk:"hotfix_uris"          ov:"hotfixUris,fixed,consumed"`
	Force       types.String `tfsdk:"force"                ov:"-"`
}

func customPack() *lifecycle.Definition[packModel] {
	hotfixes := attrs.SetOf(attrs.URI("URIs of the hotfixes to add to it. Changing them replaces the custom service pack.", baselines.Collection))
	hotfixes.Required, hotfixes.Optional, hotfixes.Computed = true, false, false
	return &lifecycle.Definition[packModel]{
		Name: "firmware_drivers", Kind: baselines, Timeout: buildTimeout, ID: client.LastPart, Listable: isCustom, Harm: inuse.Harm[packModel](installedBy),
		NameIn: func(m *packModel) types.String { return m.CustomName },
		Derive: readPack, Post: postPack, Send: sendNothing[packModel],
		Schema: schema.Schema{
			MarkdownDescription: "A custom service pack, which the appliance builds from a service pack and hotfixes that it has. " +
				"`oneview_firmware_bundle` uploads those. Only its scopes can change in place.",
			Attributes: attrs.Join(summaryAttributes(), contentsAttributes(), attrs.Map{
				"custom_baseline_name": attrs.Name("Name of the custom service pack. Changing it replaces the pack."),
				"baseline_uri":         attrs.Required(attrs.URI("URI of the service pack to start from. Changing it replaces the custom service pack.", baselines.Collection)),
				"hotfix_uris":          hotfixes,
				"force":                attrs.Uncomputed(attrs.Choice("Whether the appliance is told to force the create. It has no effect afterwards.", "true", "false")),
			}),
		},
	}
}

func postPack(ctx context.Context, change *lifecycle.Change[packModel]) (client.Result, error) {
	if force := attrs.Canonical(change.Plan.Force.ValueString(), "true", "false"); force != "" {
		change.Query.Set("force", force)
	}
	return change.Submit(ctx, client.Request{Method: http.MethodPost, URI: baselines.Collection, Query: change.Query, Body: change.Doc})
}

// readPack works the arguments out for an import, since the appliance does not report them.
func readPack(ctx context.Context, reading *lifecycle.Reading[packModel]) error {
	doc, live := reading.Doc, reading.Live
	if err := live.read(doc); err != nil || !reading.Known.CustomName.IsNull() || !isCustom(doc) {
		return err
	}
	var hotfixes []string
	for _, hotfix := range doc.Objects("hotfixes") {
		hotfixes = append(hotfixes, baselines.MemberURI(hotfix.String("resourceId")))
	}
	if len(hotfixes) > 0 {
		live.HotfixURIs = mapper.StringSet(hotfixes)
	}
	live.CustomName = live.Name
	parent := doc.Object("parentBundle")
	releases, err := reading.Client.Named(ctx, baselines, parent.String("parentBundleName"))
	if releases = withVersion(releases, parent.String("version")); len(releases) == 1 {
		live.BaselineURI = types.StringValue(releases[0].String("uri"))
	}
	return err
}

func withVersion(bundles []jsondoc.Object, version string) []jsondoc.Object {
	return slices.DeleteFunc(slices.Clone(bundles), func(bundle jsondoc.Object) bool {
		return !strings.EqualFold(strings.TrimSpace(bundle.String("version")), strings.TrimSpace(version))
	})
}
