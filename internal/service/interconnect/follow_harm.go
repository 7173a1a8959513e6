package interconnect

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// groupEdits has a run's edits of interconnect groups and enclosure groups. Terraform
// plans and applies a group before what refers to it, so its roll-out finds them here.
type groupEdits struct {
	mu    sync.Mutex
	byURI map[string]editOfGroup
}

type editOfGroup struct {
	before, after jsondoc.Object
	// foreign has the networks that others had added, whose removal is no edit.
	foreign []string
}

// NoteGroupEdit records an update of a group, for [UpdateImpact].
func NoteGroupEdit[M lifecycle.Model](change *lifecycle.Change[M], foreign []string) {
	if change.Creating() {
		return
	}
	edits := lifecycle.Shared[groupEdits](change.Run)
	edits.mu.Lock()
	defer edits.mu.Unlock()
	if edits.byURI == nil {
		edits.byURI = map[string]editOfGroup{}
	}
	// A second attempt may find the first one's work.
	edit, repeated := edits.byURI[change.URI]
	if !repeated {
		edit = editOfGroup{before: change.Before.Clone(), foreign: foreign}
	}
	edit.after = change.Doc.Clone()
	edits.byURI[change.URI] = edit
}

// rollOut reads groups as they were before this run, and as an update from them will find them.
type rollOut struct {
	inuse.Survey
	// foreign gathers that of each edited group that is read.
	foreign []string
}

func (r *rollOut) edit(uri string) (editOfGroup, bool) {
	edits := lifecycle.Shared[groupEdits](r.Run)
	edits.mu.Lock()
	defer edits.mu.Unlock()
	edit, edited := edits.byURI[uri]
	return edit, edited
}

func (r *rollOut) unedited(ctx context.Context, uri string) (jsondoc.Object, error) {
	if edit, edited := r.edit(uri); edited {
		r.foreign = append(r.foreign, edit.foreign...)
		return edit.before.Clone(), nil
	}
	return r.Get(ctx, uri)
}

func (r *rollOut) edited(ctx context.Context, uri string) (jsondoc.Object, error) {
	if edit, edited := r.edit(uri); edited && r.Planning {
		return edit.after.Clone(), nil
	}
	return r.Get(ctx, uri)
}

// inLine returns the fabric once a logical interconnect or enclosure has been updated from its group.
func inLine(ctx context.Context, read oneview.Reader, fabric impact.Fabric, doc jsondoc.Object) (impact.Fabric, error) {
	uris := []string{doc.String("uri")}
	if _, isEnclosure := LogicalEnclosures.URI(uris[0]); isEnclosure {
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
