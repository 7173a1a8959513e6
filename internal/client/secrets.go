package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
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

	// maxOverheard bounds the memory of secrets that only replies have shown. Each
	// counts as its length and overheardCost.
	maxOverheard  = 2 << 20
	overheardCost = 100
)

// secrets holds every spelling of every secret seen so far.
type secrets struct {
	mu        sync.RWMutex
	spellings map[string]bool
	overheard int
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

// learn keeps the secrets anywhere in a request.
func (s *secrets) learn(value jsondoc.Value) {
	for _, secret := range jsondoc.Secrets(value) {
		s.keep(secret)
	}
}

// overhear keeps those in a reply, for as long as there is room.
func (s *secrets) overhear(value jsondoc.Value) {
	for _, secret := range jsondoc.Secrets(value) {
		if s.makeRoom(secret) {
			s.keep(secret)
		}
	}
}

func (s *secrets) makeRoom(secret string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	overheard := s.overheard + len(secret) + overheardCost
	if s.spellings[secret] || overheard > maxOverheard {
		return false
	}
	s.overheard = overheard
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
