package client

import (
	"cmp"
	"context"
	"fmt"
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
		return fmt.Sprintf("%q is not the name or URI of any %s. Such a URI has the form %s/<id>.", e.Name, e.Kind.Noun, e.Kind.Collection)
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
	named := those(members, k.hasName(name))
	if len(named) == 0 {
		err = k.checkNames(members)
	} else {
		err = checkURIs(named)
	}
	if err != nil {
		return nil, c.misshapen("GET "+k.Collection, err)
	}
	return named, nil
}

// Find returns the one object that a name, an alias or a URI stands for.
func (c *Client) Find(ctx context.Context, k Kind, nameOrURI string) (jsondoc.Object, error) {
	found, err := c.find(ctx, k, nameOrURI)
	if err != nil {
		return nil, err
	}
	if exact := those(found, func(member jsondoc.Object) bool { return k.Name(member) == nameOrURI }); len(exact) > 0 {
		found = exact
	}
	if err := checkURIs(found); err != nil {
		return nil, c.misshapen("GET "+k.Collection, err)
	}
	if len(found) > 1 {
		return nil, c.ambiguous(k, nameOrURI, found)
	}
	return found[0], nil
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
	directory := c.shared.shelf(target{path: k.Collection}.family()).directory
	all, err := c.Members(ctx, k)
	if err != nil {
		return nil, inconclusive(err)
	}
	directory.learn(k, slices.Values(all))
	// Names are tried again, in case the appliance misread the filter.
	for _, test := range []func(jsondoc.Object) bool{k.hasName(name), k.hasAlias(name)} {
		if found := those(all, test); len(found) > 0 {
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
	return func(member jsondoc.Object) bool {
		return k.Aliases != nil && slices.ContainsFunc(k.Aliases(member), func(alias string) bool { return sameName(alias, name) })
	}
}

func those(members []jsondoc.Object, test func(jsondoc.Object) bool) []jsondoc.Object {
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

func checkURIs(members []jsondoc.Object) error {
	for _, member := range members {
		if member.String("uri") == "" {
			return &jsondoc.TypeError{Path: "a member's uri", Want: "a URI", Got: member["uri"]}
		}
	}
	return nil
}

func (c *Client) ambiguous(k Kind, name string, found []jsondoc.Object) *LookupError {
	err := &LookupError{Kind: k, Name: c.Redact(name), Ambiguous: true}
	for _, member := range found {
		err.Candidates = append(err.Candidates, c.Redact(fmt.Sprintf("%q (%s)", k.Name(member), member.String("uri"))))
	}
	return err
}

func (c *Client) unknown(k Kind, name string, all []jsondoc.Object) *LookupError {
	similarity := map[string]float64{}
	var near []string
	for _, member := range all {
		other := k.Name(member)
		if score := similarityOf(name, other); score >= leastSimilarity && similarity[other] == 0 {
			similarity[other], near = score, append(near, other)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(similarity[b], similarity[a]) })
	err := &LookupError{Kind: k, Name: c.Redact(name)}
	for _, other := range near[:min(len(near), maxSuggestions)] {
		err.Candidates = append(err.Candidates, c.Redact(strconv.Quote(other)))
	}
	return err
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
