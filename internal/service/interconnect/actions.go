package interconnect

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/inuse"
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
			"That can interrupt network traffic, and deletes the uplink sets that the group lacks. If that cuts servers off, and no edit of the group in the same apply asks for it, the name must be in `ov_allow_destroy`. " +
			"It stops no server. What is in line already is left alone.",
		Arguments: attrs.Map{
			"logical_interconnect": attrs.String("Name or URI of a logical interconnect, SAS or not. Give this or `logical_enclosure`.",
				stringvalidator.ExactlyOneOf(path.MatchRoot("logical_enclosure"))),
			"logical_enclosure": attrs.String("Name or URI of a logical enclosure."),
		},
		Subject: (*updateFromGroupModel).target, Impact: updateFromGroupImpact, Invoke: invokeUpdateFromGroup,
	})}
}

func (m *updateFromGroupModel) find(ctx context.Context, c *client.Client) (jsondoc.Object, error) {
	argument, kinds := "logical_enclosure", []client.Kind{LogicalEnclosures}
	if m.Enclosure.IsNull() {
		argument, kinds = "logical_interconnect", []client.Kind{logicalInterconnects, sasLogicalInterconnects}
	}
	return lifecycle.FindAmong(ctx, c, argument, m.target(), kinds...)
}

func updateFromGroupImpact(ctx context.Context, call *lifecycle.Call, m *updateFromGroupModel) (impact.Impact, error) {
	survey := inuse.Survey{Run: call.Run, Planning: call.Planning()}
	doc, err := m.find(ctx, call.Client)
	if _, unmatched := errors.AsType[*lifecycle.ArgumentError](err); unmatched && call.Planning() {
		return nil, nil // The same apply may create it.
	}
	if err == nil {
		doc, err = survey.Get(ctx, doc.String("uri"))
	}
	if err != nil {
		return nil, err
	}
	return UpdateImpact(ctx, survey, doc)
}

func invokeUpdateFromGroup(ctx context.Context, call *lifecycle.Call, m *updateFromGroupModel) error {
	doc, err := m.find(ctx, call.Client)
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
