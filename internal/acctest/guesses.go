package acctest

import (
	"reflect"
	"strings"

	"terraform-provider-oneview/internal/simulator"
)

// OtherGuesses, in the name of a test, has [New] set each of the simulator's switches the other way.
const OtherGuesses = "_with_other_guesses"

func wantsOtherGuesses(t T) bool {
	named, ok := t.(interface{ Name() string })
	return ok && strings.Contains(named.Name(), OtherGuesses)
}

// otherGuesses finds the switches by reflection, so that a new one needs no entry
// here. One that is no boolean names its other value in the tag "other".
func otherGuesses() (switches simulator.Switches) {
	for field, value := range reflect.ValueOf(&switches).Elem().Fields() {
		switch other := field.Tag.Get("other"); {
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.Kind() == reflect.String && other != "":
			value.SetString(other)
		default:
			panic("the switch " + field.Name + ` must be a boolean, or a string with the tag "other"`)
		}
	}
	return switches
}
