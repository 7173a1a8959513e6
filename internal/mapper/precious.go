package mapper

import (
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
)

// Precious is a list that describes data on disks. A document that lacks it
// would delete that data if it were sent back.
type Precious struct {
	Block    string
	JSONPath string
}

// Holdings compares a document with held, the JSON paths of the precious lists
// that had elements at the last read. It returns the paths to remember now, and
// the lists that are null or absent. An empty list has not vanished.
func (m *Mapper[M]) Holdings(doc jsondoc.Object, held []string) (holding []string, vanished []Precious) {
	for _, list := range m.precious {
		value, _ := jsondoc.NewPath(list.JSONPath).Get(doc, "")
		elements, _ := value.(jsondoc.Array)
		gone := value == nil && slices.Contains(held, list.JSONPath)
		if gone {
			vanished = append(vanished, list)
		}
		if gone || len(elements) > 0 {
			holding = append(holding, list.JSONPath)
		}
	}
	return holding, vanished
}

func (o *object) preciousLists(where place) (lists []Precious) {
	for _, f := range o.blocks {
		switch {
		case f.precious:
			lists = append(lists, Precious{Block: where.child(f.name).String(), JSONPath: f.absolute})
		case f.single:
			lists = append(lists, f.element.preciousLists(where.child(f.name))...)
		}
	}
	return lists
}

// holdsVanished reports whether the block is, or contains, a vanished list.
func (f *field) holdsVanished(vanished []Precious) bool {
	return slices.ContainsFunc(vanished, func(list Precious) bool { return within(list.JSONPath, f.absolute) })
}
