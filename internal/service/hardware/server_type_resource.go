package hardware

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

type namedTypeInput = lifecycle.Input[*namedTypeModel]

type namedTypeModel struct {
	lifecycle.Base
	DiscoveredName types.String `tfsdk:"discovered_name" ov:"-"`
	Description    types.String `tfsdk:"description"     ov:"description"`
	Model          types.String `tfsdk:"model"           ov:"model,readonly"`
}

func namedServerType() lifecycle.Resource[*namedTypeModel] {
	return lifecycle.Resource[*namedTypeModel]{
		Name: "server_hardware_type", Kind: oneview.HardwareTypes,
		Store: lifecycle.Store[*namedTypeModel]{Adopt: adoptServerType, Update: renameServerType},
		Schema: schema.Schema{
			MarkdownDescription: "The name and description of a server hardware type, which OneView makes when it finds a new kind of server. " +
				"A create adopts it, and a destroy lets it go and leaves it as it is.",
			Attributes: attrs.Join(lifecycle.Metadata("etag"), attrs.Map{
				"name":            attrs.Name("Name that the type is to have."),
				"discovered_name": attrs.Uncomputed(attrs.Trimmed("Name or URI of the type to rename, such as `SY 480 Gen10 1`. Only a create reads it. Unset, the type already has `name`.")),
				"description":     attrs.String("Description of the type."),
				"model":           attrs.ReadOnlyString("Product name."),
			}),
		},
	}
}

// adoptServerType also finds a type that an earlier run has renamed.
func adoptServerType(ctx context.Context, in namedTypeInput) (string, error) {
	if in.Undecided("name", "discovered_name") {
		return "", lifecycle.ErrNotKnownYet
	}
	renamed, err := in.Find(ctx, "name", oneview.HardwareTypes, in.Plan.Name.ValueString())
	if in.Plan.DiscoveredName.IsNull() || (err != nil && !matchesNothing(err)) {
		return renamed.String("uri"), err
	}
	discovered, err := in.Find(ctx, "discovered_name", oneview.HardwareTypes, in.Plan.DiscoveredName.ValueString())
	switch {
	case renamed != nil && matchesNothing(err):
		return renamed.String("uri"), nil
	case renamed != nil && err == nil && renamed.String("uri") != discovered.String("uri"):
		return "", fmt.Errorf("another type, %s, has that name. Choose a free name, or remove discovered_name to adopt that one",
			renamed.String("uri"))
	}
	return discovered.String("uri"), err
}

func matchesNothing(err error) bool {
	miss, ok := errors.AsType[*client.LookupError](err)
	return ok && !miss.Ambiguous
}

// renameServerType sends the two fields that can change, as HPE's PowerShell library does.
func renameServerType(ctx context.Context, in namedTypeInput, req lifecycle.Request) error {
	req.Doc = jsondoc.Object{"name": req.Doc["name"], "description": req.Doc["description"]}
	return in.Put(ctx, req)
}
