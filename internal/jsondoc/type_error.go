package jsondoc

import (
	"encoding/json"
	"fmt"
)

// TypeError says that a reply holds the wrong kind of value at a JSON path.
// It never prints the value, which may be a secret.
type TypeError struct {
	Path string
	Want string
	Got  Value
}

func (e *TypeError) Error() string {
	return fmt.Sprintf("in the appliance's reply, %s is %s where %s was expected", e.Path, describe(e.Got), e.Want)
}

func describe(value Value) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case string:
		return "a string"
	case json.Number:
		return "a number"
	case Array:
		return "an array"
	default:
		return "an object"
	}
}
