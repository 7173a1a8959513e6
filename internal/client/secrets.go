package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"terraform-provider-oneview/internal/jsondoc"
)

const (
	mask = "(sensitive)"

	// A shorter secret is masked only as a whole word, or no text would be legible.
	shortestEmbeddedSecret = 4

	// maxReplySecrets bounds the memory of secrets that only replies have shown.
	// Each counts as its length and replySecretCost.
	maxReplySecrets = 2 << 20
	replySecretCost = 100
)

// secrets holds every spelling of every secret seen so far.
type secrets struct {
	mu          sync.RWMutex
	spellings   map[string]bool
	fromReplies int // bytes
}

// KeepSecret adds to what [Client.Redact] masks. The password, session tokens
// and secret fields of the JSON sent or received are known already.
func (c *Client) KeepSecret(secrets ...string) {
	for _, secret := range secrets {
		c.secrets.keep(secret)
	}
}

// Redact masks every known secret in text. One that is a common word is masked
// only where it stands as a value.
func (c *Client) Redact(text string) string {
	hidden := c.secrets.find(text)
	var redacted strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			redacted.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			redacted.WriteString(mask)
		}
	}
	return redacted.String()
}

// errorf makes an error that holds no secret, and wraps nothing that might.
func (c *Client) errorf(format string, args ...any) error {
	return errors.New(c.Redact(fmt.Sprintf(format, args...)))
}

func (s *secrets) keep(secret string) {
	// Asterisks are the appliance's own mask.
	if strings.Trim(secret, "* \t\r\n") == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range spellingsOf(secret) {
		s.spellings[spelling] = true
	}
}

// spellingsOf lists how a secret may look when it is echoed or quoted.
func spellingsOf(secret string) []string {
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(secret) // A string always encodes.
	return []string{
		secret, strings.TrimSpace(secret),
		unquote(string(asJSON)), unquote(strconv.Quote(secret)),
		url.QueryEscape(secret), url.PathEscape(secret), spacesEscaped(url.QueryEscape(secret)),
	}
}

// keepFromReply keeps the secrets in a reply, up to maxReplySecrets.
func (s *secrets) keepFromReply(value jsondoc.Value) {
	for _, secret := range jsondoc.Secrets(value) {
		if s.reserve(secret) {
			s.keep(secret)
		}
	}
}

func (s *secrets) reserve(secret string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fromReplies := s.fromReplies + len(secret) + replySecretCost
	if s.spellings[secret] || fromReplies > maxReplySecrets {
		return false
	}
	s.fromReplies = fromReplies
	return true
}

// find marks the bytes of text that belong to a secret. Secrets may overlap.
func (s *secrets) find(text string) []bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	hidden := make([]bool, len(text))
	for secret := range s.spellings {
		for start := 0; ; start++ {
			offset := strings.Index(text[start:], secret)
			if offset < 0 {
				break
			}
			start += offset
			if end := start + len(secret); isEcho(text, start, end) {
				for i := start; i < end; i++ {
					hidden[i] = true
				}
			}
		}
	}
	return hidden
}

// isEcho tells a secret in text from the same letters in its ordinary words.
func isEcho(text string, start, end int) bool {
	whole := !inWord(text, start-1) && !inWord(text, end)
	if isCommonWord(text[start:end]) {
		return whole && !strings.HasPrefix(text[end:], "_") && standsAsValue(text[:start], text[end:])
	}
	return whole || end-start >= shortestEmbeddedSecret
}

func inWord(text string, i int) bool {
	return i >= 0 && i < len(text) && unicode.In(rune(text[i]), unicode.Letter, unicode.Digit)
}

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
