package provider_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

type harm string

const (
	madeNull    harm = "null"
	madeAbsent  harm = "absent"
	madeMistype harm = "of the wrong type"
)

// damage is one harm to one node of the reply for uri.
type damage struct {
	uri string
	// link is the key under which the mapper finds that reply, or "".
	link string
	// node is a path such as "localStorage.controllers[0].mode", and was its value.
	node string
	was  jsondoc.Value
	harm
}

func (d damage) String() string { return fmt.Sprintf("%s of %s is %s", d.node, d.uri, d.harm) }

// path is the node's path in the object, joined with its linked documents.
func (d damage) path() string { return below(d.link, d.node) }

func (d damage) hitsElement() bool { return strings.HasSuffix(d.node, "]") }

// mistypes is also true of a null in an array, which can stand for nothing.
func (d damage) mistypes() bool {
	return d.harm == madeMistype || d.harm == madeNull && d.hitsElement()
}

// named matches a message that gives the node's path, where an element may go by its tag.
func (d damage) named() *regexp.Regexp {
	pattern := regexp.MustCompile(`\\\[(\d+)\\\]`).ReplaceAllString(regexp.QuoteMeta(d.node), `\[(?:$1|\w+=\w+)\]`)
	return regexp.MustCompile(`\b` + pattern + `(\[0\])? is `)
}

func below(parent, key string) string { return strings.TrimPrefix(parent+"."+key, ".") }

func isWithin(path, ancestor string) bool {
	return path == ancestor || strings.HasPrefix(path, ancestor+".") || strings.HasPrefix(path, ancestor+"[")
}

func membersOf(value jsondoc.Value) jsondoc.Object {
	if members, ok := value.(simulator.Document); ok {
		return members
	}
	members, _ := value.(jsondoc.Object)
	return members
}

func visitNodes(value jsondoc.Value, path string, visit func(path string, value jsondoc.Value)) {
	if path != "" {
		visit(path, value)
	}
	members := membersOf(value)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		visitNodes(members[key], below(path, key), visit)
	}
	elements, _ := value.(jsondoc.Array)
	for i, element := range elements {
		visitNodes(element, fmt.Sprintf("%s[%d]", path, i), visit)
	}
}

// damagesTo lists every harm to every node of a reply.
func damagesTo(uri, link string, doc jsondoc.Object) (all []damage) {
	visitNodes(doc, "", func(path string, value jsondoc.Value) {
		for _, h := range []harm{madeNull, madeAbsent, madeMistype} {
			if value != nil || h != madeNull {
				all = append(all, damage{uri, link, path, value, h})
			}
		}
	})
	return all
}

// fits reports whether another version of the reply has the node too.
func (d damage) fits(doc jsondoc.Object) (found bool) {
	visitNodes(doc, "", func(path string, value jsondoc.Value) {
		found = found || path == d.node && (value == nil) == (d.was == nil)
	})
	return found
}

// inflict edits value, which is at path, and returns it.
func (d damage) inflict(value jsondoc.Value, path string) jsondoc.Value {
	if path == d.node {
		return d.replacement()
	}
	members := membersOf(value)
	for key, member := range members {
		if members[key] = d.inflict(member, below(path, key)); below(path, key) == d.node && d.harm == madeAbsent {
			delete(members, key)
		}
	}
	elements, isArray := value.(jsondoc.Array)
	if !isArray {
		return value
	}
	kept := jsondoc.Array{}
	for i, element := range elements {
		if at := fmt.Sprintf("%s[%d]", path, i); at != d.node || d.harm != madeAbsent {
			kept = append(kept, d.inflict(element, at))
		}
	}
	return kept
}

func (d damage) replacement() jsondoc.Value {
	if d.harm != madeMistype {
		return nil
	}
	switch d.was.(type) {
	case string:
		return 7
	case json.Number, bool, jsondoc.Object:
		return "7"
	case jsondoc.Array:
		return jsondoc.Object{}
	}
	return jsondoc.Array{jsondoc.Array{}} // wrong, whatever the null stood for
}

// inject damages each reply to a GET of the URI for which when holds.
func (d damage) inject(sim *simulator.Simulator, when func() bool) (mend func()) {
	return sim.Inject(simulator.Fault{
		Method:       "GET",
		Match:        func(r simulator.Request) bool { return r.Path == d.uri && when() },
		RewriteReply: func(doc simulator.Document) { d.inflict(doc, "") },
	})
}
