package client

import (
	"context"
	"fmt"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
)

// GetShared is [Client.Get] for what many resources read, such as a template.
// The appliance is asked once, until something in that collection is written.
// Each caller gets a copy.
func (c *Client) GetShared(ctx context.Context, uri string) (jsondoc.Object, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	shelf := c.shared.shelf(target.family())
	// The shelf is in the key so that no read begun before a write answers a
	// caller who came after it.
	document, err := share(ctx, &c.flights, fmt.Sprintf("%p %s", shelf, target), func(ctx context.Context) (jsondoc.Object, error) {
		stored, _ := shelf.Load(target)
		if document, ok := stored.(jsondoc.Object); ok {
			return document, nil
		}
		document, err := c.Get(ctx, uri)
		if err == nil {
			shelf.Store(target, document)
		}
		return document, err
	})
	if err != nil {
		return nil, err
	}
	return document.Clone(), nil
}

// sharedDocuments has a shelf of documents for each family of URIs. A write
// takes the shelf away, so a read in flight stores its result out of sight.
type sharedDocuments struct {
	mu      sync.Mutex
	shelves map[string]*sync.Map
}

func (s *sharedDocuments) shelf(family string) *sync.Map {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shelves == nil {
		s.shelves = map[string]*sync.Map{}
	}
	if s.shelves[family] == nil {
		s.shelves[family] = &sync.Map{}
	}
	return s.shelves[family]
}

func (s *sharedDocuments) drop(written target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.shelves, written.family())
	if written.family() == "server-profiles" {
		// A server shows its profile, and its state follows that profile's.
		delete(s.shelves, "server-hardware")
	}
}
