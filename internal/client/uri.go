package client

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	restRoot = "/rest/"
	tasksURI = "/rest/tasks"
	// commonInURIs need no escape. Most URIs have nothing else, and are spared a slower search.
	commonInURIs = "/-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// nestedCollections are those whose URI has the length of an object's.
var nestedCollections = []string{
	"/rest/appliance/snmpv3-trap-forwarding/destinations",
	"/rest/appliance/snmpv3-trap-forwarding/users",
	"/rest/appliance/trap-destinations",
	"/rest/certificates/ca",
	"/rest/certificates/servers",
	"/rest/fc-sans/device-managers",
	"/rest/fc-sans/managed-sans",
	"/rest/id-pools/ipv4/ranges",
	"/rest/id-pools/ipv4/subnets",
	"/rest/labels/resources",
	"/rest/logindomains/grouptorolemapping",
	"/rest/scopes/resources",
}

var (
	escapedOrUnsafe = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[^A-Za-z0-9._~!$&'()*+,;=:@/?-]`)
	dotSegment      = regexp.MustCompile(`[/\\]\.\.?([/\\;]|$)`)
	origin          = regexp.MustCompile(`^([A-Za-z]+:)?//[^/?#]*`)
)

// A target is an escaped path and query. It has no host, so it can only lead
// to the endpoint.
type target struct{ path, query string }

func (t target) String() string {
	if t.query == "" {
		return t.path
	}
	return t.path + "?" + t.query
}

func (c *Client) target(uri string, query url.Values) (target, error) {
	t, err := parseTarget(uri)
	if err != nil {
		return target{}, c.errorf("%q is not a OneView URI: %v", uri, err)
	}
	t.query = joinFilled([]string{t.query, spacesEscaped(query.Encode())}, "&")
	return t, nil
}

// parseTarget escapes whatever is not escaped yet: the appliance's own URIs
// can hold spaces and quotes.
func parseTarget(uri string) (target, error) {
	path, query, _ := strings.Cut(uri, "?")
	t := target{path: escapeRest(path), query: escapeRest(query)}
	decoded, _ := url.PathUnescape(t.path) // Every % now starts an escape.
	switch {
	case !strings.HasPrefix(path, restRoot):
		return target{}, errors.New("it does not start with " + restRoot)
	case strings.Contains(path, "#") || strings.ContainsFunc(decoded, unicode.IsControl):
		return target{}, errors.New("it holds # or a control character")
	case dotSegment.MatchString(decoded):
		return target{}, errors.New("a part of it is only dots")
	case slices.ContainsFunc(strings.Split(t.path[1:], "/"), isBlankSegment):
		return target{}, errors.New("a part of it is empty")
	}
	return t, nil
}

// isBlankSegment allows for servers that drop what follows a semicolon.
func isBlankSegment(segment string) bool {
	segment, _, _ = strings.Cut(segment, ";")
	decoded, _ := url.PathUnescape(segment)
	return strings.Trim(decoded, "/ ") == ""
}

func escapeRest(text string) string {
	if strings.Trim(text, commonInURIs) == "" {
		return text
	}
	return escapedOrUnsafe.ReplaceAllStringFunc(text, func(match string) string {
		if len(match) == len("%00") && match[0] == '%' {
			return match
		}
		return strings.ReplaceAll(fmt.Sprintf(" % X", match), " ", "%")
	})
}

// spacesEscaped rewrites an encoded query for servers that take + literally.
func spacesEscaped(query string) string { return strings.ReplaceAll(query, "+", "%20") }

// withoutOrigin drops the host of a link in a reply, which is the appliance's
// idea of its own address at best.
func withoutOrigin(link string) string {
	return origin.ReplaceAllString(strings.TrimSpace(link), "")
}

// linkedObject returns the URI of the one object that link names, or "".
func linkedObject(link string) string {
	uri, _, _ := strings.Cut(withoutOrigin(link), "?")
	if t, err := parseTarget(uri); err != nil || t.isCollection() {
		return ""
	}
	return uri
}

// linkedTask returns the URI of the task that link names, or "".
func linkedTask(link string) string {
	_, id, _ := strings.Cut(link, tasksURI+"/")
	id, _, _ = strings.Cut(id, "?")
	uri, _ := Kind{Collection: tasksURI}.URI(tasksURI + "/" + id)
	return uri
}

// family returns what follows /rest/, up to the next slash.
func (t target) family() string {
	family, _, _ := strings.Cut(strings.TrimPrefix(t.path, restRoot), "/")
	return strings.ToLower(family)
}

func (t target) isCollection() bool {
	return strings.Count(t.path, "/") <= 2 || slices.Contains(nestedCollections, strings.ToLower(t.path))
}
