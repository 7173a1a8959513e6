package client

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"terraform-provider-oneview/internal/jsondoc"
)

const (
	maxSuggestions  = 3
	leastSimilarity = 0.5
)

// LookupError says that a name fits no object, or more than one.
type LookupError struct {
	Kind      Kind
	Name      string
	Ambiguous bool

	// Candidates are the objects that fit, each as its quoted name and its
	// URI, or else a few similar names, quoted.
	Candidates []string
}

func (e *LookupError) Error() string {
	candidates := strings.Join(e.Candidates, ", ")
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("%q fits more than one %s: %s. Give the URI of the one you mean.", e.Name, e.Kind.Noun, candidates)
	case strings.Contains(strings.ToLower(e.Name), restRoot):
		return fmt.Sprintf("%q is not the name or URI of any %s. Such a URI has the form %s/<id>.",
			e.Name, e.Kind.Noun, e.Kind.Collection)
	case candidates != "":
		return fmt.Sprintf("no %s is named %q. Similar names: %s.", e.Kind.Noun, e.Name, candidates)
	}
	return fmt.Sprintf("no %s is named %q.", e.Kind.Noun, e.Name)
}

// Named returns the members whose name is name, ignoring case and outer spaces.
func (c *Client) Named(ctx context.Context, k Kind, name string) ([]jsondoc.Object, error) {
	if strings.TrimSpace(name) == "" {
		return nil, nil
	}
	members, err := c.resembling(ctx, k, name)
	if err != nil {
		return nil, err
	}
	if named := matching(members, k.hasName(name)); len(named) > 0 {
		return c.withURIs(k, named)
	}
	if err := k.checkNames(members); err != nil {
		return nil, c.malformed("GET "+k.Collection, err)
	}
	return nil, nil
}

// Find returns the one object that a name, an alias or a URI stands for.
func (c *Client) Find(ctx context.Context, k Kind, nameOrURI string) (jsondoc.Object, error) {
	found, err := c.find(ctx, k, nameOrURI)
	if err != nil {
		return nil, err
	}
	if exact := matching(found, func(member jsondoc.Object) bool { return k.Name(member) == nameOrURI }); len(exact) > 0 {
		found = exact
	}
	return c.onlyOne(k, nameOrURI, found)
}

// onlyOne takes at least one candidate. It is an error if there are more, or if it has no URI.
func (c *Client) onlyOne(k Kind, nameOrURI string, found []jsondoc.Object) (jsondoc.Object, error) {
	if _, err := c.withURIs(k, found); err != nil {
		return nil, err
	}
	if len(found) == 1 {
		return found[0], nil
	}
	err := &LookupError{Kind: k, Name: c.Redact(nameOrURI), Ambiguous: true}
	for _, member := range found {
		err.Candidates = append(err.Candidates, c.Redact(fmt.Sprintf("%q (%s)", k.Name(member), member.String("uri"))))
	}
	return nil, err
}

// find returns at least one candidate, or an error.
func (c *Client) find(ctx context.Context, k Kind, name string) ([]jsondoc.Object, error) {
	switch uri, ok := k.URI(name); {
	case ok && k.Sole:
		return c.Members(ctx, k)
	case ok:
		object, err := c.Get(ctx, uri)
		return []jsondoc.Object{object}, err
	}
	if strings.TrimSpace(name) == "" {
		return nil, &LookupError{Kind: k, Name: name}
	}
	if named, err := c.Named(ctx, k, name); err != nil || len(named) > 0 {
		return named, err
	}
	names := c.shared.of(target{path: k.Collection}).names
	all, err := c.Members(ctx, k)
	if err != nil {
		return nil, inconclusive(err)
	}
	names.learn(k, slices.Values(all))
	// Names are tried again, in case the appliance misread the filter.
	for _, test := range []func(jsondoc.Object) bool{k.hasName(name), k.hasAlias(name)} {
		if found := matching(all, test); len(found) > 0 {
			return found, nil
		}
	}
	return nil, c.unknown(k, name, all)
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

func (k Kind) hasName(name string) func(jsondoc.Object) bool {
	return func(member jsondoc.Object) bool { return sameName(k.Name(member), name) }
}

func (k Kind) hasAlias(name string) func(jsondoc.Object) bool {
	isName := func(alias string) bool { return sameName(alias, name) }
	return func(member jsondoc.Object) bool {
		return k.Aliases != nil && slices.ContainsFunc(k.Aliases(member), isName)
	}
}

func matching(members []jsondoc.Object, test func(jsondoc.Object) bool) []jsondoc.Object {
	return slices.DeleteFunc(slices.Clone(members), func(member jsondoc.Object) bool { return !test(member) })
}

// checkNames keeps a damaged listing from passing for one that lacks a name.
// Some members may have no name, and all may if the kind has aliases.
func (k Kind) checkNames(members []jsondoc.Object) error {
	nameless := 0
	for _, member := range members {
		switch name := member[k.Key()].(type) {
		case string:
		case nil:
			nameless++
		default:
			return &jsondoc.TypeError{Path: "a member's name", Want: "a string", Got: name}
		}
	}
	if nameless > 0 && nameless == len(members) && k.Aliases == nil && !k.Sole {
		return &jsondoc.TypeError{Path: "a member's name", Want: "a string"}
	}
	return nil
}

// withURIs returns the members, or an error if one has no URI.
func (c *Client) withURIs(k Kind, members []jsondoc.Object) ([]jsondoc.Object, error) {
	for _, member := range members {
		if member.String("uri") == "" {
			err := &jsondoc.TypeError{Path: "a member's uri", Want: "a URI", Got: member["uri"]}
			return nil, c.malformed("GET "+k.Collection, err)
		}
	}
	return members, nil
}

func (c *Client) unknown(k Kind, name string, all []jsondoc.Object) *LookupError {
	names := make([]string, len(all))
	for i, member := range all {
		names[i] = k.Name(member)
	}
	err := &LookupError{Kind: k, Name: c.Redact(name)}
	for _, other := range Similar(name, names) {
		err.Candidates = append(err.Candidates, c.Redact(strconv.Quote(other)))
	}
	return err
}

// Similar returns the few names that come nearest to what was typed, if any are near.
func Similar(typed string, names []string) (near []string) {
	similarity := map[string]float64{}
	for _, name := range names {
		if score := similarityOf(typed, name); score >= leastSimilarity && similarity[name] == 0 {
			similarity[name], near = score, append(near, name)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(similarity[b], similarity[a]) })
	return near[:min(len(near), maxSuggestions)]
}

// similarityOf runs from 0 to 1. A name that contains what was typed is near.
func similarityOf(typed, name string) float64 {
	typed, name = strings.ToLower(strings.TrimSpace(typed)), strings.ToLower(name)
	score := levenshtein.Similarity(typed, name, nil)
	if strings.Contains(name, typed) {
		return max(score, leastSimilarity)
	}
	return score
}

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

// listFiltered lists a collection, using filters only to save time: it drops the
// last for as long as they are refused, and the appliance may ignore any.
func (c *Client) listFiltered(ctx context.Context, collection string, filters ...string) ([]jsondoc.Object, error) {
	members, err := c.List(ctx, collection, url.Values{"filter": filters})
	if isBadRequest(err) && len(filters) > 0 {
		return c.listFiltered(ctx, collection, filters[:len(filters)-1]...)
	}
	return members, inconclusive(err)
}
