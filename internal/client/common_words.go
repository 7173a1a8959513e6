package client

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// commonWords are those of the appliance's sentences, and of ours, that people
// also choose as secrets. Masking one in a sentence would give the secret away.
var commonWords = strings.Fields(`a access account address admin administrator an and appliance apply bay be blade
	cannot certificate change community compute configuration connection create credentials data default delete device
	directory disabled domain drive enabled enclosure error ethernet failed false firmware for frame group hardware
	hpe ilo in interconnect internal invalid is key local logical login manager missing monitor name needs network no
	none normal not of off on oneview operator pass passphrase password passwords power powered private profile provider
	public read request required resource root secret secrets security server service session settings snmp state
	storage synergy system task template terraform test the to token trap true unknown update user username value
	version volume write`)

func isCommonWord(text string) bool { return slices.Contains(commonWords, strings.ToLower(text)) }

// longestLead is how far before a word its label is looked for.
const longestLead = 64

var (
	label      = regexp.MustCompile(`([A-Za-z]+)["']?(?: is| was)?[ :]+$`)
	fieldLabel = regexp.MustCompile(`(?i)\b(field|attribute|argument|parameter|property|key) \\?["']$`)
	quoteOpens = regexp.MustCompile(`["'\[(<]$`)
	quoteEnds  = regexp.MustCompile(`^\\?["'\])>]($|[^:])`)
)

// standsAsValue reports whether the word between before and after is given as a
// value: alone, assigned, in a URL's login, quoted, or labelled as a secret.
func standsAsValue(before, after string) bool {
	before = before[max(len(before)-longestLead, 0):]
	switch {
	case before == "" && after == "", strings.HasSuffix(before, "="), strings.HasPrefix(after, "@"):
		return true
	case quoteOpens.MatchString(before):
		return quoteEnds.MatchString(after) && !fieldLabel.MatchString(before)
	}
	found := label.FindStringSubmatch(before)
	if found == nil {
		return false
	}
	return jsondoc.IsSecretKey(found[1]) || strings.EqualFold(found[1], "value") || strings.EqualFold(found[1], "string")
}
