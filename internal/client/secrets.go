package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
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
)

var secretKeyEndings = strings.Fields("password passwd passphrase secret keytab token sessionid communitystring privatekey ssourl consoleurl")

// isSecretKey sees every key of every reply, for which a regexp is too slow.
func isSecretKey(key string) bool {
	key = strings.TrimSuffix(strings.ToLower(key), "s")
	return slices.ContainsFunc(secretKeyEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// secrets holds every spelling of every secret seen so far.
type secrets struct {
	mu        sync.RWMutex
	spellings map[string]bool
}

// KeepSecret adds to what [Client.Redact] masks. The password, session tokens
// and secret fields of the JSON sent or received are known already.
func (c *Client) KeepSecret(secrets ...string) {
	for _, secret := range secrets {
		c.secrets.keep(secret)
	}
}

// Redact masks every known secret in text.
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
	if s.spellings == nil {
		s.spellings = map[string]bool{}
	}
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

// learn keeps the secrets anywhere in a JSON value.
func (s *secrets) learn(value jsondoc.Value) { s.learnUnder("", value) }

func (s *secrets) learnUnder(key string, value jsondoc.Value) {
	switch value := value.(type) {
	case string:
		if isSecretKey(key) {
			s.keep(value)
		}
	case jsondoc.Array:
		for _, element := range value {
			s.learnUnder(key, element)
		}
	case jsondoc.Object:
		for key, field := range value {
			s.learnUnder(key, field)
		}
		// A PATCH operation or a name-value pair says elsewhere what it holds.
		if text, ok := value["value"].(string); ok {
			s.learnUnder(value.String("path"), text)
			s.learnUnder(value.String("name"), text)
		}
	}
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
			if end := start + len(secret); len(secret) >= shortestEmbeddedSecret || !inWord(text, start-1) && !inWord(text, end) {
				for i := start; i < end; i++ {
					hidden[i] = true
				}
			}
		}
	}
	return hidden
}

func inWord(text string, i int) bool {
	return i >= 0 && i < len(text) && unicode.In(rune(text[i]), unicode.Letter, unicode.Digit)
}
