package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

const maxPatternBytes = 200

var (
	// OneView documents no way to escape anything in a filter.
	unsafeInPattern = regexp.MustCompile(`[^A-Za-z0-9 ._-]+`)
	safeLiteral     = regexp.MustCompile(`^[A-Za-z0-9/._-]+$`)
)

// resembles is a filter that lets through at least the members whose field
// equals text, ignoring case and outer spaces.
func resembles(field, text string) string {
	text = strings.TrimSpace(text)
	text = text[:min(len(text), maxPatternBytes)]
	return `"` + field + ` matches '` + unsafeInPattern.ReplaceAllString("%"+text+"%", "%") + `'"`
}

// equals is a filter that lets through at least the members whose field is text.
func equals(field, text string) string {
	if !safeLiteral.MatchString(text) {
		return resembles(field, text)
	}
	return `"` + field + `='` + text + `'"`
}

// narrowed lists a collection, using filters only to save time: it drops the
// last for as long as they are refused, and the appliance may ignore any.
func (c *Client) narrowed(ctx context.Context, collection string, filters ...string) ([]jsondoc.Object, error) {
	members, err := c.List(ctx, collection, url.Values{"filter": filters})
	if refusal, ok := errors.AsType[*APIError](err); ok && refusal.Status == http.StatusBadRequest && len(filters) > 0 {
		return c.narrowed(ctx, collection, filters[:len(filters)-1]...)
	}
	return members, inconclusive(err)
}
