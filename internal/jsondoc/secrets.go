package jsondoc

import (
	"regexp"
	"slices"
)

// These are wider than what the client masks, because snapshots and state get
// passed around, and a newer release may have secrets under any name.
var (
	secretName = regexp.MustCompile(`(?i)passw(or)?d|passphrase|pwd|secret|keytab|token|community|session_?(id|key)|` +
		`(private|license|api|auth|priv|encryption|shared|access)_?key|(auth|priv)_?string|(sso|console)_?(url|uri|link)`)
	secretText = regexp.MustCompile(`(?i)PRIVATE KEY-----|^hplocons:|://[^/@\s]+:[^/@\s]+@|[?&](session_?(key|id)|token|key|password)=`)
)

// harmless keys only look like secrets.
var harmless = []string{"secretsGenerated"}

// RemoveSecrets makes null, at any depth, each text that is a secret or lies
// within one. Null is how an appliance itself hides a password.
func RemoveSecrets(value Value) Value { return removeSecrets(value, false) }

func removeSecrets(value Value, withinSecret bool) Value {
	switch value := value.(type) {
	case string:
		if value != "" && (withinSecret || secretText.MatchString(value)) {
			return nil
		}
	case Array:
		for i, element := range value {
			value[i] = removeSecrets(element, withinSecret)
		}
	case Object:
		// A name-value pair, such as a BIOS setting, says elsewhere what it holds.
		secretPair := secretName.MatchString(value.String("name")+" "+value.String("id")+" "+value.String("type")+" "+value.String("propertyName")) ||
			value.String("valueFormat") == "SecuritySensitive"
		for key, field := range value {
			named := secretName.MatchString(key) && !slices.Contains(harmless, key)
			value[key] = removeSecrets(field, withinSecret || named || secretPair && key == "value")
		}
	}
	return value
}
