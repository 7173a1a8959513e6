package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

var attachments = client.Kind{Noun: "volume attachment", Collection: "/rest/storage-volume-attachments"}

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
	return lifecycle.NewDataSource(&lifecycle.Definition[attachmentModel]{
		Name: "storage_attachment", Kind: attachments, Lookup: findAttachment,
		ID: func(doc jsondoc.Object) string { return path.Base(doc.String("uri")) },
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
	}, lifecycle.Differences{
		Description: "Looks up the attachment of a SAN volume to a server: by `name`, or by its volume, its profile or both.",
		Arguments:   []string{"name", "storage_volume_uri", "owner_uri"},
	})
}

// candidateAttachments returns the attachment that name gives, or else all.
func candidateAttachments(ctx context.Context, c *client.Client, config *attachmentModel) ([]jsondoc.Object, error) {
	switch typed := strings.TrimSpace(config.Name.ValueString()); {
	case typed != "":
		uri, _ := attachments.URI(attachments.Collection + "/" + typed)
		doc, err := c.FindShared(ctx, attachments, cmp.Or(uri, typed))
		return []jsondoc.Object{doc}, err
	case !given(config.VolumeURI) && !given(config.OwnerURI):
		return nil, errors.New("set name, storage_volume_uri or owner_uri")
	}
	return c.Members(ctx, attachments)
}

func findAttachment(ctx context.Context, c *client.Client, config *attachmentModel) (jsondoc.Object, error) {
	all, err := candidateAttachments(ctx, c, config)
	if err != nil {
		return nil, err
	}
	rulesOut := func(argument types.String, reply string) bool {
		uri, _ := attrs.CleanURI(argument.ValueString())
		return given(argument) && uri != reply
	}
	found := slices.DeleteFunc(all, func(doc jsondoc.Object) bool {
		return rulesOut(config.VolumeURI, doc.String("storageVolumeUri")) || rulesOut(config.OwnerURI, doc.String("ownerUri"))
	})
	switch len(found) {
	case 0:
		return nil, errors.New("no attachment fits. A volume is attached only while its profile has a server")
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d attachments fit. Set both storage_volume_uri and owner_uri", len(found))
}
