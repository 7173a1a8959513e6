package mapper

import "terraform-provider-oneview/internal/jsondoc"

// leftOver reports whether a value that is not declared belongs to a choice which the declared item gives up.
func (f *field) leftOver(declared, live item) bool {
	if len(f.with) == 0 || !declared.get(f).IsNull() || live.get(f).IsNull() {
		return false
	}
	changed := false
	for _, c := range f.with {
		chosen, had := declared.get(c.sibling), live.get(c.sibling)
		if !Known(chosen) || !Known(had) || c.sibling.same(chosen, had) {
			continue
		}
		if c.value != "" && c.sibling.sameText(text(chosen), c.value) {
			return false
		}
		changed = true
	}
	return changed
}

// remove takes a value out of a document. A list stays, and is empty.
func (f *field) remove(node jsondoc.Object) {
	_, isList := f.null.(Collection)
	switch last := len(f.path) - 1; {
	case isList:
		f.path.Set(node, jsondoc.Array{})
	case f.path.Selects():
		f.path.RemoveEntry(node)
	default:
		delete(f.path[:last].Make(node), f.path.Keys()[last])
	}
}
