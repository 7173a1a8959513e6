package network

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
)

type networkSetModel struct {
	common
	Description      types.String `tfsdk:"description"        ov:"description"`
	SetType          types.String `tfsdk:"network_set_type"   ov:"networkSetType"`
	NetworkURIs      types.Set    `tfsdk:"network_uris"       ov:"networkUris"`
	NativeNetworkURI types.String `tfsdk:"native_network_uri" ov:"nativeNetworkUri,follows=network_uris"`
}

func networkSet() *lifecycle.Definition[networkSetModel] {
	return &lifecycle.Definition[networkSetModel]{
		Name: "network_set", Kind: Set, Links: bandwidthLinks, Complete: dropDepartedNative,
		Harm: lifecycle.Harm[networkSetModel]{OfDestroy: removal[networkSetModel], OfWrite: setEdit, Data: setData},
		WireType: func(apiVersion int) string {
			if apiVersion < 1200 {
				return "network-setV4"
			}
			return "network-setV5"
		},
		Schema: schema.Schema{
			MarkdownDescription: "A network set: tagged Ethernet networks that one connection carries together.",
			Attributes: attrs.Join(commonAttributes("scopes_uri"), attrs.Map{
				"description":        attrs.String("Description of the network set."),
				"network_set_type":   attrs.Enum("Size class, which limits how many networks it may hold.", "Regular", "Large"),
				"network_uris":       attrs.SetOf(attrs.URI("URIs of the Ethernet networks in the set. `[]` empties it.", Ethernet.Collection)),
				"native_network_uri": attrs.URI("URI of the member that carries untagged frames. `\"\"` means none.", Ethernet.Collection),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}

// dropDepartedNative lets a network leave the set although it is the native one,
// unless the configuration still says that it is.
func dropDepartedNative(_ context.Context, change *lifecycle.Change[networkSetModel]) error {
	native := change.Doc.String("nativeNetworkUri")
	left := slices.Contains(change.Base.Strings("networkUris"), native) && !slices.Contains(change.Doc.Strings("networkUris"), native)
	if left && change.Declared.NativeNetworkURI.IsNull() {
		change.Doc["nativeNetworkUri"] = nil
	}
	return nil
}
