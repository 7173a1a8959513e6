package core

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"terraform-provider-oneview/internal/simulator/rest"
)

// Store holds the documents of every collection.
type Store struct {
	Docs     map[string]Object   // by URI
	Order    map[string][]string // the URIs of a collection, oldest first
	Loaded   map[string]bool     // the URIs that came from [Simulator.Load]
	revision int
}

func newStore() Store {
	return Store{Docs: map[string]Object{}, Order: map[string][]string{}, Loaded: map[string]bool{}}
}

func NewURI(collection string) string { return collection + "/" + uuid.NewString() }

func CollectionOf(uri string) string { return uri[:max(strings.LastIndex(uri, "/"), 0)] }

func IDOf(uri string) string { return uri[strings.LastIndex(uri, "/")+1:] }

func CategoryOf(uri string) string {
	parent := CollectionOf(CollectionOf(CollectionOf(uri)))
	if parent == rest.InterconnectsPath || parent == rest.VolumesPath {
		return IDOf(CollectionOf(uri))
	}
	return strings.TrimPrefix(CollectionOf(uri), "/rest/")
}

func Timestamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// Put stores a copy of doc at uri, and returns the copy.
func (st *Store) Put(uri string, doc Object) Object {
	stored := doc.Clone().Set(Object{"uri": uri, "category": CategoryOf(uri), "created": Timestamp()})
	if old, ok := st.Docs[uri]; ok {
		stored["created"] = old["created"]
	} else {
		st.Order[CollectionOf(uri)] = append(st.Order[CollectionOf(uri)], uri)
	}
	st.Docs[uri] = stored
	st.Change(uri, nil)
	return stored
}

// Change sets values in the document at uri, if there is one, and moves its eTag.
func (st *Store) Change(uri string, values Object) {
	if doc, ok := st.Docs[uri]; ok {
		st.revision++
		doc.Set(values)
		doc["modified"] = Timestamp()
		doc["eTag"] = fmt.Sprintf("%d/%d", time.Now().UnixMilli(), st.revision)
	}
}

func (st *Store) Drop(uri string) {
	delete(st.Docs, uri)
	collection := CollectionOf(uri)
	st.Order[collection] = slices.DeleteFunc(st.Order[collection], func(member string) bool { return member == uri })
}

func (st *Store) Members(collection string) []Object {
	members := make([]Object, len(st.Order[collection]))
	for i, uri := range st.Order[collection] {
		members[i] = st.Docs[uri]
	}
	return members
}

// Linked returns the document that doc points to at key, or nil.
func (st *Store) Linked(doc Object, key string) Object { return st.Docs[doc.Text(key)] }

// CheckName refuses a document that has no name, or the name of another in its collection.
func (st *Store) CheckName(doc Object) error {
	name, uri := doc.Name(), doc.URI()
	if strings.TrimSpace(name) == "" {
		return Invalid("MISSING_NAME", "A name is required.")
	}
	for _, other := range st.Order[CollectionOf(uri)] {
		if other != uri && st.Docs[other].Name() == name {
			return Invalid("DUPLICATE_NAME", "A resource with the name %s already exists.", Mention(st.Docs[other])).
				Advise("Specify a unique name.")
		}
	}
	return nil
}

// CheckUnused refuses to delete a resource that a member of the collections refers to.
func (st *Store) CheckUnused(doc Object, collections ...string) error {
	for _, collection := range collections {
		for _, user := range st.Members(collection) {
			if Mentions(user, doc.URI()) {
				return Invalid("RESOURCE_IN_USE", "%s cannot be deleted because %s uses it.", Mention(doc), Mention(user)).
					Advise("Remove the references to it and try again.")
			}
		}
	}
	return nil
}

// NextNumberedURI is for the collections whose ids count from 1.
func (s *Engine) NextNumberedURI(collection string) string {
	for n := len(s.Order[collection]) + 1; ; n++ {
		uri := collection + "/" + strconv.Itoa(n)
		if s.Docs[uri] == nil {
			return uri
		}
	}
}

// EnsureValues is change, except that values which are there already leave the eTag alone.
func (st *Store) EnsureValues(uri string, values Object) {
	for key, value := range values {
		if string(Encode(st.Docs[uri][key])) != string(Encode(value)) {
			st.Change(uri, values)
			return
		}
	}
}

// InventoryID is the same in every simulator, so the inventory survives a restart.
func InventoryID(name string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte(name)).String() }

func InventoryURI(collection, name string) string {
	return collection + "/" + InventoryID(collection+name)
}

// AddNamed stores a healthy resource of the inventory.
func (s *Engine) AddNamed(collection, name string, doc Object) Object {
	return s.PutScoped(doc.Fill(Object{
		"uri": InventoryURI(collection, name), "name": name, "description": nil, "status": "OK",
	}))
}

func (s *Engine) MembersWith(collection, key, value string) []Object {
	return slices.DeleteFunc(s.Members(collection), func(doc Object) bool { return doc.Text(key) != value })
}
