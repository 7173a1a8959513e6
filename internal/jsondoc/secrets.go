package jsondoc

import (
	"regexp"
	"slices"
	"strings"
)

// These are wide, because a newer release may have secrets under any name.
var (
	secretKey = regexp.MustCompile(`passw(or)?d|passphrase|pwd|secret|keytab|token|community|session_?(id|key)|` +
		`(private|license|api|auth|priv|encryption|shared|access)_?key|(auth|priv)_?string|(sso|console)_?(url|uri|link)`)
	// secretStems has a part of each match of secretKey, which is too slow for every key of every reply.
	secretStems = strings.Fields("pass pwd secret key token community session string sso console")
	// aboutASecret matches a key that only says something of a secret.
	aboutASecret = regexp.MustCompile(`(policy|generated)$`)

	secretText = regexp.MustCompile(`(?i)PRIVATE KEY-----|^hplocons:|://[^/@\s]+:[^/@\s]+@|` +
		`[?&](session_?(key|id)|token|key|password)=`)
)

// pairKeys say what "value" holds in a name-value pair or a PATCH operation.
var pairKeys = []string{"name", "id", "type", "propertyName", "path"}

// IsSecretKey reports whether a JSON key, or an argument, of that name holds a secret.
func IsSecretKey(key string) bool {
	key = strings.ToLower(key)
	hasStem := slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(key, stem) })
	return hasStem && secretKey.MatchString(key) && !aboutASecret.MatchString(key)
}

func (o Object) holdsSecretAt(key string) bool {
	if key == "key" && o["licenseType"] != nil {
		return true
	}
	if key != "value" {
		return IsSecretKey(key)
	}
	named := slices.ContainsFunc(pairKeys, func(key string) bool { return IsSecretKey(o.String(key)) })
	return named || o.String("valueFormat") == "SecuritySensitive"
}

// Secrets returns, from any depth, each text that its key shows to be a secret.
func Secrets(value Value) (secrets []string) {
	removeTexts(value, false, func(text string, withinSecret bool) bool {
		if withinSecret {
			secrets = append(secrets, text)
		}
		return false
	})
	return secrets
}

// RemoveSecrets makes null what [Secrets] finds, and each text that looks like a
// secret under any key. Null is how an appliance itself hides a password.
func RemoveSecrets(value Value) Value {
	isSecret := func(text string, withinSecret bool) bool { return withinSecret || secretText.MatchString(text) }
	if removeTexts(value, false, isSecret) {
		return nil
	}
	return value
}

// removeTexts makes null each text that goes, and reports whether value is one itself.
func removeTexts(value Value, withinSecret bool, goes func(text string, withinSecret bool) bool) bool {
	switch value := value.(type) {
	case string:
		return value != "" && goes(value, withinSecret)
	case Array:
		for i, element := range value {
			if removeTexts(element, withinSecret, goes) {
				value[i] = nil
			}
		}
	case Object:
		for key, field := range value {
			if field != nil && removeTexts(field, withinSecret || value.holdsSecretAt(key), goes) {
				value[key] = nil
			}
		}
	}
	return false
}
