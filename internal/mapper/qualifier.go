package mapper

import (
	"slices"
	"strings"
)

// A qualifier is the part of an element's identity that its key leaves open: a
// port is known by its number, within its frame and bay.

// qualifierOf spells an element's value of a qualifier, or gives "" for any.
func (f *field) qualifierOf(it item) string {
	switch value := it.get(f); {
	case f.isSet(value):
		return f.spell(text(value))
	case len(f.defaults) > 0:
		return f.defaults[0]
	}
	return ""
}

// qualifierScore is 0 if two elements differ in a qualifier, and highest if
// neither leaves one open that the other sets.
func (o *object) qualifierScore(it, candidate item) int {
	score := 1
	for _, f := range o.leaves {
		if !f.qualifier {
			continue
		}
		switch own, other := f.qualifierOf(it), f.qualifierOf(candidate); {
		case own == other:
			score++
		case own != "" && other != "":
			return 0
		}
	}
	return score
}

func (o *object) qualifierUnknown(it item) bool {
	return slices.ContainsFunc(o.leaves, func(f *field) bool { return f.qualifier && it.get(f).IsUnknown() })
}

// qualifierLabel goes before the key in an element's name, as in port[1/3/Q1].
func (o *object) qualifierLabel(it item) string {
	var label strings.Builder
	for _, f := range o.leaves {
		if f.qualifier && f.qualifierOf(it) != "" {
			label.WriteString(f.qualifierOf(it) + "/")
		}
	}
	return label.String()
}
