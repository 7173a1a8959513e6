package interconnect

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// readFabric returns the logical interconnects with their uplink sets.
func readFabric(ctx context.Context, s inuse.Survey) (impact.Fabric, error) {
	fabric, err := inuse.List[oneview.LogicalInterconnect](ctx, s, oneview.LogicalInterconnects)
	if err != nil {
		return nil, err
	}
	sets, err := inuse.List[oneview.UplinkSet](ctx, s, oneview.UplinkSets)
	byOwner := map[string][]oneview.UplinkSet{}
	for _, set := range sets {
		byOwner[set.OwnerURI] = append(byOwner[set.OwnerURI], set)
	}
	fabric = slices.Clone(fabric)
	for i := range fabric {
		fabric[i].UplinkSets = byOwner[fabric[i].URI]
	}
	return fabric, err
}

func readUsers(ctx context.Context, s inuse.Survey) ([]oneview.User, []oneview.NetworkSet, error) {
	users, err := s.Users(ctx)
	if err != nil {
		return nil, nil, err
	}
	sets, err := inuse.List[oneview.NetworkSet](ctx, s, oneview.NetworkSets)
	return users, sets, err
}

// uplinkLosses is what profiles lose if an uplink set gets other contents.
func uplinkLosses(ctx context.Context, s inuse.Survey, uri string, after oneview.UplinkSet) ([]impact.Loss, error) {
	fabric, err := readFabric(ctx, s)
	if err != nil {
		return nil, err
	}
	users, sets, err := readUsers(ctx, s)
	return impact.FabricLosses(users, sets, fabric, fabric.WithUplinkSet(uri, after)), err
}

func uplinkSetRemoval(ctx context.Context, in uplinkSetInput) (impact.Impact, error) {
	survey := inuse.For(in.Change)
	losses, err := uplinkLosses(ctx, survey, in.URI, oneview.UplinkSet{})
	return survey.Describe(ctx, losses, func(impact.Loss) bool { return false }), err
}

func uplinkSetData(doc jsondoc.Object) ([]impact.Datum, error) {
	set, err := jsondoc.View[oneview.UplinkSet](doc)
	return inuse.NetworkData(set.Networks()), err
}

func uplinkSetEdit(ctx context.Context, in uplinkSetInput, req lifecycle.Request) (impact.Impact, error) {
	sets, err := jsondoc.Views[oneview.UplinkSet]([]jsondoc.Object{in.Before, req.Doc})
	if err != nil {
		return nil, err
	}
	before, after, declared := sets[0], sets[1], in.Declared
	members, err := membersOf(ctx, in.Read, inuse.Remaining(declared.SetURIs, after.SetURIs))
	if err != nil {
		return nil, err
	}
	after.NetworkURIs = append(inuse.Remaining(declared.NetworkURIs, after.NetworkURIs), members...)
	after.FCURIs = inuse.Remaining(declared.FCNetworks, after.FCURIs)
	after.FCoEURIs = inuse.Remaining(declared.FCoENetworks, after.FCoEURIs)
	gone := impact.Without(before.Networks(), after.Networks())
	losesPorts := before.HasPorts() && !after.HasPorts()
	if len(gone) == 0 && !losesPorts {
		return nil, nil
	}
	losses, err := uplinkLosses(ctx, inuse.For(in.Change), in.URI, after)
	undecided := in.Undecided("network_uris", "network_set_uris", "fc_network_uris", "fcoe_network_uris",
		"port_config_infos")
	return inuse.EditHarm(ctx, in.Change, losses, gone, undecided), err
}

func internalData(doc jsondoc.Object) ([]impact.Datum, error) {
	interconnect, err := jsondoc.View[oneview.LogicalInterconnect](doc)
	return inuse.NetworkData(interconnect.Internal), err
}

// internalEdit is what profiles lose with the networks that leave a logical interconnect's internal ones.
func internalEdit(ctx context.Context, in logicalInput, req lifecycle.Request) (impact.Impact, error) {
	staying := inuse.Remaining(in.Declared.Internal, req.Doc.Strings(internalKey))
	gone := impact.Without(in.Before.Strings(internalKey), staying)
	if len(gone) == 0 {
		return nil, nil
	}
	survey := inuse.For(in.Change)
	before, err := readFabric(ctx, survey)
	if err != nil {
		return nil, err
	}
	after := slices.Clone(before)
	for i := range after {
		if after[i].URI == in.URI {
			after[i].Internal = staying
		}
	}
	users, sets, err := readUsers(ctx, survey)
	losses := impact.FabricLosses(users, sets, before, after)
	return inuse.EditHarm(ctx, in.Change, losses, gone, in.Undecided("internal_network_uris")), err
}

// madeFrom is the rule for a group: the profiles in the frames that have a logical interconnect from it.
func madeFrom(kind client.Kind, groupKey string) inuse.Rule {
	return func(ctx context.Context, s inuse.Survey, group string) (inuse.Test, error) {
		uris, err := s.Referring(ctx, kind, groupKey, group)
		var frames []string
		for _, uri := range uris {
			interconnect, err := oneview.Read[oneview.LogicalInterconnect](ctx, s.Read, uri)
			if err != nil {
				return nil, err
			}
			frames = append(frames, interconnect.Frames...)
		}
		return inuse.AnyOf(oneview.User.In, frames...), err
	}
}

func groupRemoval(ctx context.Context, in groupInput) (impact.Impact, error) {
	return inuse.Removal(ctx, in.Change, madeFrom(oneview.LogicalInterconnects, "logicalInterconnectGroupUri"))
}

func groupNetworks(doc jsondoc.Object) ([]string, error) {
	group, err := jsondoc.View[oneview.LogicalInterconnect](doc)
	networks := group.Internal
	for _, set := range group.UplinkSets {
		networks = append(networks, set.Networks()...)
	}
	return networks, err
}

func groupData(doc jsondoc.Object) ([]impact.Datum, error) {
	networks, err := groupNetworks(doc)
	return inuse.NetworkData(networks), err
}

// groupEdit harms nothing until it is rolled out.
func groupEdit(_ context.Context, in groupInput, req lifecycle.Request) (impact.Impact, error) {
	networks, err := groupNetworks(in.Before)
	NoteGroupEdit(in.Change, req, inuse.Foreign(in.Change, networks))
	return nil, err
}

// groupEdits has a run's edits of interconnect groups and enclosure groups. Terraform
// plans and applies a group before what refers to it, so its roll-out finds them here.
type groupEdits struct{ byURI sync.Map }

type editOfGroup struct {
	before, after jsondoc.Object
	// foreign has the networks that others had added, whose removal is no edit.
	foreign []string
}

// NoteGroupEdit records an update of a group, for [UpdateImpact].
func NoteGroupEdit(in lifecycle.Change, req lifecycle.Request, foreign []string) {
	if in.Creating() {
		return
	}
	// A second attempt may find the first one's work.
	edit, repeated := editOf(in.Run, in.URI)
	if !repeated {
		edit = editOfGroup{before: in.Before.Clone(), foreign: foreign}
	}
	edit.after = req.Doc.Clone()
	lifecycle.Shared[groupEdits](in.Run).byURI.Store(in.URI, edit)
}

func editOf(run *lifecycle.Run, uri string) (editOfGroup, bool) {
	stored, _ := lifecycle.Shared[groupEdits](run).byURI.Load(uri)
	edit, edited := stored.(editOfGroup)
	return edit, edited
}

// rollOut reads groups as they were before this run, and as an update from them will find them.
type rollOut struct {
	inuse.Survey
	// foreign gathers that of each edited group that is read.
	foreign []string
}

func (r *rollOut) unedited(ctx context.Context, uri string) (jsondoc.Object, error) {
	if edit, edited := editOf(r.Run, uri); edited {
		r.foreign = append(r.foreign, edit.foreign...)
		return edit.before.Clone(), nil
	}
	return r.Read(ctx, uri)
}

func (r *rollOut) edited(ctx context.Context, uri string) (jsondoc.Object, error) {
	if edit, edited := editOf(r.Run, uri); edited && r.Planning {
		return edit.after.Clone(), nil
	}
	return r.Read(ctx, uri)
}

// inLine returns the fabric once a logical interconnect or enclosure has been updated from its group.
func inLine(ctx context.Context, read oneview.Reader, fabric impact.Fabric, doc jsondoc.Object) (impact.Fabric, error) {
	uris := []string{doc.String("uri")}
	if _, isEnclosure := oneview.LogicalEnclosures.URI(uris[0]); isEnclosure {
		enclosure, err := jsondoc.View[oneview.LogicalEnclosure](doc)
		if err != nil {
			return nil, err
		}
		group, err := oneview.Read[oneview.EnclosureGroup](ctx, read, enclosure.GroupURI)
		if err != nil {
			return nil, err
		}
		fabric, uris = fabric.Remapped(enclosure, group), enclosure.Interconnects
	}
	groups := map[string]oneview.LogicalInterconnect{}
	for _, interconnect := range fabric {
		if interconnect.URI != "" && !slices.Contains(uris, interconnect.URI) {
			continue
		}
		group, err := oneview.Read[oneview.LogicalInterconnect](ctx, read, interconnect.GroupURI)
		if err != nil {
			return nil, err
		}
		groups[interconnect.GroupURI] = group
	}
	return fabric.Following(uris, groups), nil
}

// UpdateImpact is whom an update from the group cuts off. An order to follow the group
// does not say what goes: only an edit of the group in the same run does.
func UpdateImpact(ctx context.Context, s inuse.Survey, doc jsondoc.Object) (impact.Impact, error) {
	consistent := Consistency(doc).ValueBool()
	if consistent && !s.Planning {
		return nil, nil
	}
	harm, err := RegroupImpact(ctx, s, doc, doc)
	if err != nil || !consistent {
		return harm, err
	}
	// What is in line is left alone, unless an edit puts it out of line.
	return slices.DeleteFunc(harm, func(item impact.Item) bool { return !item.Asked }), nil
}

// RegroupImpact is that for a logical enclosure which may be given another group.
func RegroupImpact(ctx context.Context, s inuse.Survey, before, after jsondoc.Object) (impact.Impact, error) {
	fabric, err := readFabric(ctx, s)
	if err != nil {
		return nil, err
	}
	groups := &rollOut{Survey: s}
	unedited, err := inLine(ctx, groups.unedited, fabric, before)
	if err != nil {
		return nil, err
	}
	edited, err := inLine(ctx, groups.edited, fabric, after)
	if err != nil {
		return nil, err
	}
	users, sets, err := readUsers(ctx, s)
	if err != nil {
		return nil, err
	}
	byEdit := map[impact.Loss]bool{}
	for _, loss := range impact.FabricLosses(users, sets, unedited, edited) {
		byEdit[loss] = !slices.Contains(groups.foreign, loss.NetworkURI)
	}
	losses := impact.FabricLosses(users, sets, fabric, edited)
	harm := s.Describe(ctx, losses, func(loss impact.Loss) bool { return byEdit[loss] })
	return s.Run.ConsentByName(harm.Because("in the update from the group"), before,
		"No edit of the group in this apply asks for that. To keep the network, give it an uplink set in the group."), nil
}
