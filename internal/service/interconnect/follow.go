package interconnect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// The values of update_type that order an update from the group.
const (
	UpdateByGroup    = "updateByGroup"
	updateCompliance = "updateComplianceById"
)

// UpdateOrder is the name of that update among a write's orders.
const UpdateOrder = "the update from the group"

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

// Validate refuses the settings that are true beside follow_group: each apply would undo the other's work.
func (f Following) Validate(ownSettings map[string]bool, diags *diag.Diagnostics) {
	if !f.GroupRevision.IsNull() && !f.FollowGroup.ValueBool() && !f.FollowGroup.IsUnknown() {
		diags.AddAttributeWarning(path.Root("group_revision"), "group_revision has no effect",
			"It needs follow_group = true.")
	}
	for _, name := range slices.Sorted(maps.Keys(ownSettings)) {
		if ownSettings[name] && f.FollowGroup.ValueBool() {
			diags.AddAttributeError(path.Root(name), name+" cannot be combined with follow_group",
				"Every update from the group would undo it. Set it in the group instead.")
		}
	}
}

// Planned plans to bring into line what is out of it.
func (f Following) Planned(prior Following) Following {
	if f.FollowGroup.ValueBool() && prior.outOfLine() {
		f.Consistent = types.BoolValue(true)
	}
	return f
}

func (f Following) outOfLine() bool { return f.Consistent.Equal(types.BoolValue(false)) }

// order returns update_type if that orders an update from the group, or else "".
func (f Following) order() string {
	order := attrs.Canonical(f.UpdateType.ValueString(), UpdateByGroup, updateCompliance)
	if order != UpdateByGroup && order != updateCompliance {
		return ""
	}
	return order
}

// Orders has the update from the group, if the plan shows a reason for one.
// Prior is empty for an object that is being adopted.
func (f Following) Orders(in lifecycle.Change, prior Following) []lifecycle.Order {
	news := prior.outOfLine() || !prior.FollowGroup.ValueBool() || !f.GroupRevision.Equal(prior.GroupRevision)
	follows := f.FollowGroup.ValueBool() && news
	ordered := f.order() != "" && f.order() != prior.order()
	if !follows && !ordered {
		return nil
	}
	return []lifecycle.Order{{
		Name: UpdateOrder, Arguments: []string{"update_type"}, First: true,
		// Repeating it does no harm, but an update_type that is found at an import may be years old.
		OneOff: !follows && prior.order() == "" && in.TakenOver(),
		Send: func(ctx context.Context, uri string) (lifecycle.Notes, error) {
			_, err := updateFromGroup(ctx, in.Call, uri)
			return nil, err
		},
	}}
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
func (f Following) WarnOfUpdate(ctx context.Context, in lifecycle.Change, req lifecycle.Request) error {
	staysInLine := Consistency(in.Before).ValueBool() && !f.GroupRevision.IsUnknown()
	if !req.Gives(UpdateOrder) || staysInLine {
		return nil
	}
	strays, err := strayUplinkSets(ctx, in.Client, in.Before)
	detail := "If it is out of line, the apply updates it from its group, which can interrupt network traffic."
	if len(strays) > 0 {
		detail += " These uplink sets are not in the group, and would be deleted:\n\n" + lifecycle.Bullets(strays)
	}
	in.Warn("will be updated from its group", detail)
	return err
}

// strayUplinkSets lists the uplink sets of a logical interconnect or enclosure that its groups lack.
func strayUplinkSets(ctx context.Context, c *client.Client, doc jsondoc.Object) (strays []string, _ error) {
	owners := append(doc.Strings("logicalInterconnectUris"), doc.String("uri"))
	owned := func(set oneview.UplinkSet) bool { return set.OwnerURI != "" && slices.Contains(owners, set.OwnerURI) }
	sets, err := client.ListViews(ctx, c, oneview.UplinkSets, owned)
	for _, set := range sets {
		interconnect, group, err := withGroup(ctx, c, set.OwnerURI)
		if err != nil {
			return nil, err
		}
		if uplinkNamed(group, set.Name) == nil {
			strays = append(strays, fmt.Sprintf("%q of %q", set.Name, interconnect.Name))
		}
	}
	return strays, err
}

// withGroup reads a logical interconnect and the group that it was made from.
func withGroup(ctx context.Context, c *client.Client, uri string) (oneview.LogicalInterconnect, jsondoc.Object, error) {
	var group jsondoc.Object
	interconnect, err := oneview.Read[oneview.LogicalInterconnect](ctx, c.GetShared, uri)
	if err == nil {
		group, err = c.GetShared(ctx, interconnect.GroupURI)
	}
	if err != nil {
		return interconnect, nil, fmt.Errorf("comparing it with its group: %w", client.Aside(err))
	}
	return interconnect, group, nil
}

// isInGroup reports whether an uplink set comes from its logical interconnect's group.
func isInGroup(ctx context.Context, c *client.Client, set jsondoc.Object) (bool, error) {
	_, group, err := withGroup(ctx, c, set.String("logicalInterconnectUri"))
	return uplinkNamed(group, set.String("name")) != nil, err
}

// updateFromGroup brings a logical enclosure, or a logical interconnect of either kind, into line
// with its group. It reports whether that was needed.
func updateFromGroup(ctx context.Context, call lifecycle.Call, uri string) (needed bool, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the update from its group failed: %w", err)
		}
	}()
	// A task that is under way may be this very update, from a run that was cut short.
	if _, err := call.Client.AwaitIdle(ctx, uri); err != nil {
		return false, err
	}
	doc, err := call.Client.Get(ctx, uri)
	if err != nil || Consistency(doc).ValueBool() {
		return false, err
	}
	if err := CheckJBODsStay(ctx, call.Client, doc); err != nil {
		return true, err
	}
	request := client.Request{Method: http.MethodPut, URI: uri + "/compliance", ETag: doc.String("eTag")}
	if _, ok := oneview.LogicalEnclosures.URI(uri); ok {
		request.URI = uri + "/updateFromGroup"
	}
	if err := call.Write(ctx, request); err != nil {
		return true, err
	}
	if doc, err := call.Client.Get(ctx, uri); err == nil && Consistency(doc).Equal(types.BoolValue(false)) {
		call.Warn("is still out of line with its group",
			"The update from the group has ended, and OneView still reports a difference. Look at its alerts in OneView.")
	}
	return true, nil
}

// WhileBusy repeats a write for as long as it is refused because a logical interconnect is busy.
func WhileBusy[M lifecycle.Model]() []lifecycle.Remedy[M] {
	return []lifecycle.Remedy[M]{{Try: func(ctx context.Context, _ lifecycle.Input[M], failed lifecycle.Failure) error {
		return pauseIfBusy(ctx, failed.Err, failed.Retries)
	}}}
}

// pauseIfBusy returns any other error. The task in the way may belong to any of
// several objects, so there is none to wait for.
func pauseIfBusy(ctx context.Context, err error, retries int) error {
	const firstPause, longestPause, doublings = 100 * time.Millisecond, 30 * time.Second, 9
	if refusal, ok := errors.AsType[*client.APIError](err); !ok || !refusal.HasCode("CRM_ONGOING_OPERATION") {
		return err
	}
	select {
	case <-ctx.Done():
		return lifecycle.Final(errors.Join(err, ctx.Err()))
	case <-time.After(min(firstPause<<min(retries, doublings), longestPause)):
		return nil
	}
}

// CheckJBODsStay refuses to apply its group to a logical enclosure, if that takes the
// SAS logical interconnect from a frame that has JBODs. Their data would go with it.
func CheckJBODsStay(ctx context.Context, c *client.Client, enclosure jsondoc.Object) error {
	names, err := jbodsWithoutGroup(ctx, c, enclosure)
	if err != nil {
		return fmt.Errorf("checking that its JBODs would stay: %w", client.Aside(err))
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return fmt.Errorf("its enclosure group has no SAS logical interconnect group for the frames of these JBODs:\n\n%s\n\n"+
		"Nothing was changed. Put the bay mappings back, or delete the JBODs first", lifecycle.Bullets(names))
}

// jbodsWithoutGroup names the JBODs of those SAS logical interconnects that the enclosure group has no place for.
func jbodsWithoutGroup(ctx context.Context, c *client.Client, doc jsondoc.Object) (names []string, _ error) {
	enclosure, err := jsondoc.View[oneview.LogicalEnclosure](doc)
	if err != nil {
		return nil, err
	}
	var unmapped []string
	for _, uri := range enclosure.Interconnects {
		if _, isSAS := oneview.SASLogicalInterconnects.URI(uri); !isSAS {
			continue
		}
		interconnect, err := oneview.Read[oneview.LogicalInterconnect](ctx, c.Get, uri)
		if err != nil {
			return nil, err
		}
		group, err := oneview.Read[oneview.EnclosureGroup](ctx, c.Get, enclosure.GroupURI)
		if err != nil {
			return nil, err
		}
		holds := func(frame string) bool { return slices.Contains(interconnect.Frames, frame) }
		if !group.MapsSAS(1 + slices.IndexFunc(enclosure.Frames, holds)) {
			unmapped = append(unmapped, uri)
		}
	}
	if len(unmapped) == 0 {
		return nil, nil
	}
	type jbod struct {
		Name     string `ov:"name"`
		OwnerURI string `ov:"sasLogicalInterconnectUri"`
	}
	affected := func(j jbod) bool { return slices.Contains(unmapped, j.OwnerURI) }
	jbods, err := client.ListViews(ctx, c, oneview.JBODs, affected)
	for _, jbod := range jbods {
		names = append(names, strconv.Quote(jbod.Name))
	}
	return names, err
}

type updateFromGroupModel struct {
	lifecycle.Base
	Interconnect types.String `tfsdk:"logical_interconnect" ov:"-"`
	Enclosure    types.String `tfsdk:"logical_enclosure"    ov:"-"`
}

func (m *updateFromGroupModel) target() string {
	return cmp.Or(m.Enclosure.ValueString(), m.Interconnect.ValueString())
}

// Actions lists the package's actions.
func Actions() []func() action.Action {
	return []func() action.Action{lifecycle.NewAction(lifecycle.Action[*updateFromGroupModel]{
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
	if !m.Enclosure.IsNull() {
		return find(ctx, c, "logical_enclosure", m.target(), oneview.LogicalEnclosures)
	}
	return find(ctx, c, "logical_interconnect", m.target(), oneview.LogicalInterconnects, oneview.SASLogicalInterconnects)
}

func updateFromGroupImpact(ctx context.Context, call lifecycle.Call, m *updateFromGroupModel) (impact.Impact, error) {
	doc, err := m.find(ctx, call.Client)
	if err == nil {
		doc, err = call.Read(ctx, doc.String("uri"))
	}
	if err != nil {
		return nil, err
	}
	return UpdateImpact(ctx, inuse.Survey{Call: call}, doc)
}

func invokeUpdateFromGroup(ctx context.Context, call lifecycle.Call, m *updateFromGroupModel) error {
	doc, err := m.find(ctx, call.Client)
	if err != nil {
		return err
	}
	strays, err := strayUplinkSets(ctx, call.Client, doc)
	if err != nil {
		return err
	}
	updated, err := updateFromGroup(ctx, call, doc.String("uri"))
	// An action has no remedies.
	for retries := 0; err != nil; retries++ {
		if err := pauseIfBusy(ctx, err, retries); err != nil {
			return err
		}
		updated, err = updateFromGroup(ctx, call, doc.String("uri"))
	}
	if !updated {
		call.Progress(fmt.Sprintf("%q is in line with its group already.", doc.String("name")))
		return nil
	}
	for _, stray := range strays {
		call.Progress("Deleted the uplink set " + stray + ", which is not in the group.")
	}
	call.Progress(fmt.Sprintf("%q has been updated from its group.", doc.String("name")))
	return nil
}
