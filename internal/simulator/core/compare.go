package core

import (
	"fmt"
	"slices"
	"strings"
)

// bookkeeping is the keys that say nothing about how a server is configured, or that cannot be compared.
var bookkeeping = strings.Fields(
	"reapplyState consistencyState status state driveNumber initialize importConfiguration password")

// Alike compares two settings. It ignores bookkeeping, whatever is unset, and the order of lists of objects.
func Alike(a, b any) bool { return canonical(Plain(a)) == canonical(Plain(b)) }

func canonical(value any) string {
	var parts []string
	switch v := value.(type) {
	case Document:
		for key, item := range v {
			part := canonical(item)
			if part != "" && !slices.Contains(bookkeeping, key) {
				parts = append(parts, key+":"+part)
			}
		}
		slices.Sort(parts)
	case []any:
		for _, item := range v {
			parts = append(parts, canonical(item))
		}
		if len(AsObjects(v)) > 0 {
			slices.Sort(parts)
		}
	default:
		text := Scalar(v)
		if text != "" {
			return fmt.Sprintf("%q", text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, ",") + ")"
}
