package interconnect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// The values of update_type that order an update from the group.
const (
	UpdateByGroup    = "updateByGroup"
	updateCompliance = "updateComplianceById"
)

// UpdateTimeout allows for a logical enclosure, whose tasks can take half an hour, and far longer with firmware.
const UpdateTimeout = 2 * time.Hour

// Following is the part of a logical interconnect or logical enclosure that keeps it in line with its group.
type Following struct {
	FollowGroup   types.Bool   `tfsdk:"follow_group"   ov:"-"`
	GroupRevision types.String `tfsdk:"group_revision" ov:"-"`
	UpdateType    types.String `tfsdk:"update_type"    ov:"-"`
	Consistent    types.Bool   `tfsdk:"consistent"     ov:"-,volatile"`
}

// FollowingArguments are those of [Following] that only a resource has.
var FollowingArguments = []string{"follow_group", "group_revision", "update_type"}

// FollowingAttributes is the schema of [Following].
func FollowingAttributes(updateType schema.StringAttribute) attrs.Map {
	return attrs.Map{
		"follow_group": attrs.Switch("Whether it is updated from its group when it is out of line. " +
			"That can interrupt traffic, and deletes the uplink sets that the group lacks. " +
			"If it cuts servers off, and no edit of the group in the same apply asks for that, the name must be in `ov_allow_destroy`."),
		"group_revision": attrs.Uncomputed(attrs.String("Any text that changes with the group, usually its `etag`, or those of several groups joined. " +
			"With `follow_group`, it makes an edit of the group and its roll-out one apply.")),
		"update_type": updateType,
		"consistent":  attrs.ReadOnlyBool("Whether it is in line with its group. It is null while OneView does not say."),
	}
}

// Validate refuses the named settings beside follow_group: each apply would undo the other's work.
func (f *Following) Validate(ownSettings []string, diags *diag.Diagnostics) {
	if !f.GroupRevision.IsNull() && !f.FollowGroup.ValueBool() && !f.FollowGroup.IsUnknown() {
		diags.AddAttributeWarning(path.Root("group_revision"), "group_revision has no effect", "It needs follow_group = true.")
	}
	for _, name := range ownSettings {
		if f.FollowGroup.ValueBool() {
			diags.AddAttributeError(path.Root(name), name+" cannot be combined with follow_group", "Every update from the group would undo it. Set it in the group instead.")
		}
	}
}

// Compare plans to bring into line what is out of it.
func (f *Following) Compare(prior *Following) {
	if f.FollowGroup.ValueBool() && prior.outOfLine() {
		f.Consistent = types.BoolValue(true)
	}
}

func (f *Following) outOfLine() bool { return f.Consistent.Equal(types.BoolValue(false)) }

func (f *Following) order() string {
	return attrs.Canonical(f.UpdateType.ValueString(), UpdateByGroup, updateCompliance)
}

// UpdateOrder is update_type, in a model that has a [Following].
func UpdateOrder[M lifecycle.Model](of func(*M) *Following) []lifecycle.OneOff[M] {
	return []lifecycle.OneOff[M]{{
		Argument: "update_type",
		IsSet: func(m *M) bool {
			return slices.Contains([]string{UpdateByGroup, updateCompliance}, of(m).order()) || of(m).UpdateType.IsUnknown()
		},
		Copy: func(from, to *M) { of(to).UpdateType = of(from).UpdateType },
	}}
}

// Due reports whether the plan shows a reason to update from the group. Prior is empty for an object that is being adopted.
func (f *Following) Due(prior Following) bool {
	ordered := (f.order() == UpdateByGroup || f.order() == updateCompliance) && f.order() != prior.order()
	return ordered || f.FollowGroup.ValueBool() && (prior.outOfLine() || !prior.FollowGroup.ValueBool() || !f.GroupRevision.Equal(prior.GroupRevision))
}

// Consistency reads a logical interconnect's consistencyStatus, or a logical enclosure's state.
func Consistency(doc jsondoc.Object) types.Bool {
	switch status, state := doc.String("consistencyStatus"), doc.String("state"); {
	case status == "CONSISTENT", state == "Consistent":
		return types.BoolValue(true)
	case status == "NOT_CONSISTENT", state == "Inconsistent":
		return types.BoolValue(false)
	}
	return types.BoolNull()
}

// WarnOfUpdate says in the plan what an update from the group would take away.
func (f *Following) WarnOfUpdate(ctx context.Context, report lifecycle.Reporter, c *client.Client, prior Following, doc jsondoc.Object) error {
	if !f.Due(prior) || Consistency(doc).ValueBool() && !f.GroupRevision.IsUnknown() {
		return nil
	}
	strays, err := strayUplinkSets(ctx, c, doc)
	detail := "If it is out of line, the apply updates it from its group, which can interrupt network traffic."
	if len(strays) > 0 {
		detail += " These uplink sets are not in the group, and would be deleted:\n\n" + lifecycle.Bullets(strays)
	}
	report.Warn("will be updated from its group", detail)
	return err
}

// strayUplinkSets lists the uplink sets of a logical interconnect or enclosure that its groups lack.
func strayUplinkSets(ctx context.Context, c *client.Client, doc jsondoc.Object) (strays []string, err error) {
	sets, err := c.Members(ctx, uplinkSets)
	for _, set := range sets {
		uri := set.String("logicalInterconnectUri")
		if uri == "" || uri != doc.String("uri") && !slices.Contains(doc.Strings("logicalInterconnectUris"), uri) {
			continue
		}
		interconnect, err := c.GetShared(ctx, uri)
		if err != nil {
			return nil, fmt.Errorf("comparing it with its group: %w", client.Aside(err))
		}
		group, err := c.GetShared(ctx, interconnect.String("logicalInterconnectGroupUri"))
		if err != nil {
			return nil, fmt.Errorf("comparing it with its group: %w", client.Aside(err))
		}
		if uplinkNamed(group, set.String("name")) == nil {
			strays = append(strays, fmt.Sprintf("%q of %q", set.String("name"), interconnect.String("name")))
		}
	}
	return strays, err
}

// UpdateFromGroup brings a logical enclosure, or a logical interconnect of either kind, into line
// with its group. It reports whether that was needed.
func UpdateFromGroup(ctx context.Context, report lifecycle.Reporter, c *client.Client, uri string) (updated bool, err error) {
	route := "/compliance"
	if _, ok := LogicalEnclosures.URI(uri); ok {
		route = "/updateFromGroup"
	}
	err = WhenIdle(ctx, func(ctx context.Context) error {
		// A task that is under way may be this very update, from a run that was cut short.
		if _, err := c.AwaitIdle(ctx, uri); err != nil {
			return err
		}
		doc, err := c.Get(ctx, uri)
		if updated = err == nil && !Consistency(doc).ValueBool(); !updated {
			return err
		}
		if err := CheckJBODsStay(ctx, c, doc); err != nil {
			return err
		}
		_, err = report.Submit(ctx, client.Request{Method: http.MethodPut, URI: uri + route, ETag: doc.String("eTag")})
		return err
	})
	if err != nil {
		return false, fmt.Errorf("the update from its group failed: %w", err)
	}
	if !updated {
		return false, nil
	}
	if doc, err := c.Get(ctx, uri); err == nil && Consistency(doc).Equal(types.BoolValue(false)) {
		report.Warn("is still out of line with its group", "The update from the group has ended, and OneView still reports a difference. Look at its alerts in OneView.")
	}
	return true, nil
}

// WhenIdle repeats a step for as long as it is refused because a logical interconnect is busy.
// The task in the way may belong to any of several objects, so there is none to wait for.
func WhenIdle(ctx context.Context, step lifecycle.Step) error {
	const firstPause, longestPause = 100 * time.Millisecond, 30 * time.Second
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := step(ctx)
		if refusal, ok := errors.AsType[*client.APIError](err); !ok || !refusal.HasCode("CRM_ONGOING_OPERATION") {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		case <-time.After(pause):
		}
	}
}
