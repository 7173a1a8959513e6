package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
)

var (
	// A write to a server or a profile leaves what profiles are made from as it is.
	fleetFamilies = []string{"server-profiles", "server-hardware"}
	modelFamilies = []string{"server-profile-templates", "server-hardware-types", "enclosure-groups"}
)

// GetShared is [Client.Get] for a read that no write starts from. The appliance
// is asked once, until a write may have changed the object, and a collection of
// which many members are wanted is read as a listing. Only the object's own
// reply says that it is missing, and that is never kept. Each caller gets a copy.
func (c *Client) GetShared(ctx context.Context, uri string) (jsondoc.Object, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	shelf := c.shared.shelf(target.family())
	encoded, err := share(ctx, &c.flights, shelf.key(target.String()), func(ctx context.Context) ([]byte, error) {
		return c.fill(ctx, shelf, target)
	})
	if err != nil {
		return nil, err
	}
	return jsondoc.ParseObject(encoded)
}

func (c *Client) fill(ctx context.Context, shelf *shelf, at target) ([]byte, error) {
	if shelf.document(at) == nil {
		c.stock(ctx, shelf, at.parent())
	}
	if encoded := shelf.document(at); encoded != nil {
		return encoded, nil
	}
	document, err := c.Get(ctx, at.String())
	if err != nil {
		return nil, err
	}
	encoded := compact(document)
	shelf.put(at, encoded)
	return encoded, nil
}

// compact takes a fraction of a document's memory, and holds no pointer for the
// garbage collector to follow.
func compact(document jsondoc.Object) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // It would make six bytes of one.
	_ = encoder.Encode(document) // What was parsed always encodes.
	return encoded.Bytes()
}

// A shelf has what is known of one family of URIs. A write takes the shelf away,
// so a read in flight stores its result out of sight.
type shelf struct {
	directory *directory
	views     sync.Map // of [SharedViews]

	mu        sync.Mutex
	documents map[target][]byte
	size      int
	demand    demand
}

// key holds the shelf, so that no read begun before a write answers a caller
// who came after it.
func (s *shelf) key(work string) string { return fmt.Sprintf("%p %s", s, work) }

func (s *shelf) document(at target) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[at]
}

func (s *shelf) put(at target, encoded []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// What finds no room is read again when it is wanted.
	if s.size += len(encoded); s.size <= MaxListBytes {
		s.documents[at] = encoded
	}
}

// sharedDocuments has a shelf and a directory for each family of URIs.
type sharedDocuments struct {
	mu          sync.Mutex
	shelves     map[string]*shelf
	directories map[string]*directory
	written     bool
}

func (s *sharedDocuments) shelf(family string) *shelf {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shelves == nil {
		s.shelves, s.directories = map[string]*shelf{}, map[string]*directory{}
	}
	if s.directories[family] == nil {
		s.directories[family] = &directory{}
	}
	if s.shelves[family] == nil {
		// In a run that writes, the next write would drop a listing before it had paid off.
		s.shelves[family] = &shelf{directory: s.directories[family], documents: map[target][]byte{}, demand: demand{settled: s.written}}
	}
	return s.shelves[family]
}

// drop takes a write to reach everything that it is not known to leave alone: a
// template changes its profiles' compliance, and a profile its server and JBODs.
func (s *sharedDocuments) drop(written target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written = true
	delete(s.directories, written.family())
	for family := range s.shelves {
		if !slices.Contains(fleetFamilies, written.family()) || !slices.Contains(modelFamilies, family) {
			delete(s.shelves, family)
		}
	}
}
