package san

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

type snapshotModel struct {
	lifecycle.Base
	VolumeURI   types.String `tfsdk:"volume_uri"  ov:"storageVolumeUri,fixed"`
	Description types.String `tfsdk:"description" ov:"description,createonly"`
}

type snapshotInput = lifecycle.Input[*snapshotModel]

func snapshot() lifecycle.Resource[*snapshotModel] {
	return lifecycle.Resource[*snapshotModel]{
		Name: "volume_snapshot", Kind: oneview.Snapshots,
		Identity: lifecycle.Identity[*snapshotModel]{Existing: existingSnapshots},
		Compare: func(config, prior *snapshotModel) (_ *snapshotModel, replace []string) {
			if differ(config.Name, prior.Name) {
				replace = []string{"name"}
			}
			return config, replace
		},
		Harm: lifecycle.Harm[*snapshotModel]{OfDestroy: snapshotRemoval, HoldsData: true},
		Store: lifecycle.Store[*snapshotModel]{
			Create: takeSnapshot,
			// No source shows an update, and what differs here is only a name's spelling.
			Update: func(context.Context, snapshotInput, lifecycle.Request) error { return nil },
			Delete: func(ctx context.Context, in snapshotInput) error {
				return in.Write(ctx, client.Request{
					Method: http.MethodDelete, URI: in.URI, ETag: cmp.Or(in.Before.String("eTag"), "*"),
				})
			},
		},
		Schema: schema.Schema{
			MarkdownDescription: "A snapshot of a SAN volume, as it is when the resource is created. " +
				"A replacement or a destroy loses that point in time, and needs consent.",
			Attributes: attrs.Join(lifecycle.Metadata("created"), attrs.Map{
				"name":        attrs.Required(attrs.Caseless("Name, unique among the volume's snapshots. Changing it replaces the snapshot.")),
				"volume_uri":  attrs.Required(attrs.URI("URI of the volume. Changing it replaces the snapshot.", oneview.Volumes.Collection)),
				"description": attrs.String("Description of the snapshot. It is sent with the create only."),
			}),
		},
	}
}

func existingSnapshots(ctx context.Context, in snapshotInput) ([]jsondoc.Object, error) {
	volume := uriIn(oneview.Volumes, in.Plan.VolumeURI)
	if volume == "" {
		return nil, nil
	}
	all, err := in.Client.ListAll(ctx, volume+"/snapshots", nil)
	others := func(doc jsondoc.Object) bool { return !is(in.Plan.Name, doc.String("name")) }
	return slices.DeleteFunc(all, others), client.Aside(err)
}

func takeSnapshot(ctx context.Context, in snapshotInput, req lifecycle.Request) (client.Result, error) {
	body := req.Doc.Clone()
	delete(body, "storageVolumeUri")
	uri := req.Doc.String("storageVolumeUri") + "/snapshots"
	return in.Submit(ctx, client.Request{Method: http.MethodPost, URI: uri, Body: body})
}

func snapshotRemoval(_ context.Context, in snapshotInput) (impact.Impact, error) {
	what := fmt.Sprintf("the snapshot %q of %s", cmp.Or(in.Before.String("name"), in.URI), path.Dir(path.Dir(in.URI)))
	return impact.Impact{{Kind: impact.DataLoss, What: what}}, nil
}
