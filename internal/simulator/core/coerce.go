package core

import (
	"strconv"
	"strings"
)

// coerce converts the plain values that were sent as another plain type, such as a
// number in a string. HPE's own examples send those. What cannot be converted stays.
func (sh Shape) coerce(value any) any {
	switch v := value.(type) {
	case string:
		return sh.coerceText(v)
	case bool, float64:
		if sh.Is == JSONText {
			return Scalar(v)
		}
	case []any:
		for i := range v {
			if sh.item != nil {
				v[i] = sh.item.coerce(v[i])
			}
		}
	case Document:
		for name := range v {
			v[name] = sh.Fields[name].coerce(v[name])
		}
	}
	return value
}

func (sh Shape) coerceText(text string) any {
	number, err := strconv.ParseInt(text, 10, 64)
	switch {
	case sh.Short != "":
		return Document{sh.Short: text}
	case sh.Is == JSONInteger && err == nil:
		return float64(number)
	case sh.Is == JSONFlag && strings.EqualFold(text, "true"):
		return true
	case sh.Is == JSONFlag && strings.EqualFold(text, "false"):
		return false
	}
	return text
}
