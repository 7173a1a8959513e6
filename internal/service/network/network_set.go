package network

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/interconnect"
	"terraform-provider-oneview/internal/service/inuse"
)

type networkSetModel struct {
	common
	Description      types.String `tfsdk:"description"        ov:"description"`
	SetType          types.String `tfsdk:"network_set_type"   ov:"networkSetType"`
	NetworkURIs      types.Set    `tfsdk:"network_uris"       ov:"networkUris"`
	NativeNetworkURI types.String `tfsdk:"native_network_uri" ov:"nativeNetworkUri,follows=network_uris"`
}

type setInput = lifecycle.Input[*networkSetModel]

func networkSet() lifecycle.Resource[*networkSetModel] {
	harm := inUse[*networkSetModel]()
	harm.OfWrite, harm.Data = setEdit, setData
	return lifecycle.Resource[*networkSetModel]{
		Name: "network_set", Kind: oneview.NetworkSets, Links: bandwidthLinks, Harm: harm,
		Build: lifecycle.Build[*networkSetModel]{Complete: dropDepartedNative},
		Schema: schema.Schema{
			MarkdownDescription: "A network set: tagged Ethernet networks that one connection carries together.",
			Attributes: attrs.Join(commonAttributes("scopes_uri"), attrs.Map{
				"description":        attrs.String("Description of the network set."),
				"network_set_type":   attrs.Enum("Size class, which limits how many networks it may hold.", "Regular", "Large"),
				"network_uris":       attrs.SetOf(attrs.URI("URIs of the Ethernet networks in the set. `[]` empties it.", oneview.EthernetNetworks.Collection)),
				"native_network_uri": attrs.URI("URI of the member that carries untagged frames. `\"\"` means none.", oneview.EthernetNetworks.Collection),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}

// dropDepartedNative lets a network leave the set although it is the native one,
// unless the configuration still says that it is.
func dropDepartedNative(_ context.Context, in setInput, req lifecycle.Request) (lifecycle.Request, error) {
	gone := impact.Without(req.Base.Strings("networkUris"), req.Doc.Strings("networkUris"))
	if slices.Contains(gone, req.Doc.String("nativeNetworkUri")) && in.Declared.NativeNetworkURI.IsNull() {
		req.Doc["nativeNetworkUri"] = nil
	}
	return req, nil
}

func setData(doc jsondoc.Object) ([]impact.Datum, error) {
	set, err := jsondoc.View[oneview.NetworkSet](doc)
	return inuse.NetworkData(set.Networks), err
}

func setEdit(ctx context.Context, in setInput, req lifecycle.Request) (impact.Impact, error) {
	sets, err := jsondoc.Views[oneview.NetworkSet]([]jsondoc.Object{in.Before, req.Doc})
	if err != nil {
		return nil, err
	}
	before, after := sets[0], sets[1]
	before.URI, after.URI = in.URI, in.URI
	after.Networks = inuse.Remaining(in.Declared.NetworkURIs, after.Networks)
	gone := impact.Without(before.Networks, after.Networks)
	if len(gone) == 0 {
		return nil, nil
	}
	users, err := inuse.For(in.Change).Users(ctx)
	if err != nil {
		return nil, err
	}
	harm := inuse.EditHarm(ctx, in.Change, impact.SetLosses(users, before, after), gone, in.Undecided("network_uris"))
	offUplinks, err := interconnect.TrackingImpact(ctx, in.Change, after, gone)
	return append(harm, offUplinks...), err
}
