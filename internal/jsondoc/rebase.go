package jsondoc

import "reflect"

// Rebase returns a copy of current with the changes that lead from base to edited.
// An array counts as one value.
func Rebase(base, edited, current Object) Object {
	rebased := current.Clone()
	for key := range base {
		if _, kept := edited[key]; !kept {
			delete(rebased, key)
		}
	}
	for key, value := range edited {
		switch {
		case reflect.DeepEqual(value, base[key]):
		case edited.Object(key) != nil && base.Object(key) != nil && current.Object(key) != nil:
			rebased[key] = Rebase(base.Object(key), edited.Object(key), current.Object(key))
		default:
			rebased[key] = clone(value)
		}
	}
	return rebased
}
