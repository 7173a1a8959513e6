package interconnect

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
)

type updateFromGroupModel struct {
	Interconnect types.String `tfsdk:"logical_interconnect" ov:"-"`
	Enclosure    types.String `tfsdk:"logical_enclosure"    ov:"-"`
}

func (m *updateFromGroupModel) target() string {
	return cmp.Or(m.Enclosure.ValueString(), m.Interconnect.ValueString())
}

// Actions lists the package's actions.
func Actions() []func() action.Action {
	return []func() action.Action{lifecycle.NewAction(lifecycle.Action[updateFromGroupModel]{
		Name: "update_from_group", Verb: "update", Noun: "from the group of", Timeout: UpdateTimeout,
		Description: "Brings a logical interconnect, or a logical enclosure with all of its logical interconnects, into line with its group. " +
			"That can interrupt network traffic, and deletes the uplink sets that the group lacks. It stops no server. What is in line already is left alone.",
		Arguments: attrs.Map{
			"logical_interconnect": attrs.String("Name or URI of a logical interconnect, SAS or not. Give this or `logical_enclosure`.",
				stringvalidator.ExactlyOneOf(path.MatchRoot("logical_enclosure"))),
			"logical_enclosure": attrs.String("Name or URI of a logical enclosure."),
		},
		Subject: (*updateFromGroupModel).target, Invoke: invokeUpdateFromGroup,
	})}
}

func invokeUpdateFromGroup(ctx context.Context, call *lifecycle.Call, m *updateFromGroupModel) error {
	argument, kinds := "logical_enclosure", []client.Kind{LogicalEnclosures}
	if m.Enclosure.IsNull() {
		argument, kinds = "logical_interconnect", []client.Kind{logicalInterconnects, sasLogicalInterconnects}
	}
	doc, err := lifecycle.FindAmong(ctx, call.Client, argument, m.target(), kinds...)
	if err != nil {
		return err
	}
	strays, err := strayUplinkSets(ctx, call.Client, doc)
	if err != nil {
		return err
	}
	updated, err := UpdateFromGroup(ctx, call.Reporter, call.Client, doc.String("uri"))
	switch {
	case err != nil:
		return err
	case !updated:
		call.Progress(fmt.Sprintf("%q is in line with its group already.", doc.String("name")))
		return nil
	}
	for _, stray := range strays {
		call.Progress("Deleted the uplink set " + stray + ", which is not in the group.")
	}
	call.Progress(fmt.Sprintf("%q has been updated from its group.", doc.String("name")))
	return nil
}
