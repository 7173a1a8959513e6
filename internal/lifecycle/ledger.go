package lifecycle

import (
	"errors"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/client"
)

var errImportedAndDestroyed = errors.New("this plan both keeps it, under one address, and destroys it, under another. That would delete it, so no consent allows it.\n\n" +
	"Replace the import block with a moved block, from the old address to the new one. If it has been imported already, run \"terraform state rm\" on the old address")

// ledger is what one run has seen of its resources, which Terraform plans one by one.
type ledger struct {
	mu      sync.Mutex
	objects map[string][]*ledgerRow // by URI
	names   map[string]bool
}

// entry is an object, as the resources of one type see it.
type entry struct {
	typeName, uri string
	// shared is true if the resource has only a part of the object.
	shared    bool
	holdsData bool
}

type ledgerRow struct {
	entry
	// refreshed is its private state after this run's refresh.
	refreshed                                     *memory
	imported, kept, destroyed, replaced, reported bool
}

func (t *Type) entry(uri string) entry {
	if clean, ok := t.Kind.URI(uri); ok {
		uri = clean // State keeps an adopted object's URI as it was typed.
	}
	return entry{t.Name, uri, t.shared(), t.Harm.HoldsData}
}

// note edits an entry's row, and fails if the plan now both keeps and deletes its object.
func (l *ledger) note(e entry, edit func(*ledgerRow)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit(l.row(e))
	for _, going := range l.objects[e.uri] {
		for _, staying := range l.objects[e.uri] {
			if e.uri != "" && conflict(going, staying) {
				return errImportedAndDestroyed
			}
		}
	}
	return nil
}

func conflict(going, staying *ledgerRow) bool {
	if going.shared && going != staying {
		return false
	}
	// A replacement is first planned as an update, so it seems to be kept too.
	keptElsewhere := going == staying && going.destroyed && going.kept && going.holdsData && !going.shared
	goes := going.destroyed || going.replaced
	return keptElsewhere || (goes && staying.imported)
}

func (l *ledger) row(e entry) *ledgerRow {
	for _, row := range l.objects[e.uri] {
		if row.entry == e {
			return row
		}
	}
	if l.objects == nil {
		l.objects = map[string][]*ledgerRow{}
	}
	row := &ledgerRow{entry: e}
	l.objects[e.uri] = append(l.objects[e.uri], row)
	return row
}

func (l *ledger) imports(e entry) error {
	return l.note(e, func(row *ledgerRow) { row.imported = true })
}
func (l *ledger) keeps(e entry) error { return l.note(e, func(row *ledgerRow) { row.kept = true }) }

func (l *ledger) destroys(e entry, replaces bool) error {
	return l.note(e, func(row *ledgerRow) {
		row.replaced = row.replaced || replaces
		row.destroyed = row.destroyed || !replaces
	})
}

func (l *ledger) refreshes(e entry, m *memory) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.row(e).refreshed = &memory{Protected: m.Protected, Notes: m.Notes, Held: m.Held}
}

// refreshed returns nil if the run has not refreshed the object.
func (l *ledger) refreshed(e entry) *memory {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.row(e).refreshed
}

// takesAlong notes objects that go with one that is destroyed.
func (l *ledger) takesAlong(uris []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, uri := range uris {
		l.row(entry{uri: uri}).replaced = uri != ""
	}
}

// firstWarning is true once for each object that is deleted.
func (l *ledger) firstWarning(e entry) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	row := l.row(e)
	first := e.shared || !row.reported
	row.reported = true
	return first
}

func (l *ledger) isDestroyed(uri string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, row := range l.objects[uri] {
		if !row.shared && (row.destroyed || row.replaced) {
			return true
		}
	}
	return false
}

func nameKey(kind client.Kind, name string) string {
	return kind.Collection + " " + strings.ToLower(strings.TrimSpace(name))
}

// plans notes a name that an object will have. Terraform plans a resource before
// those that depend on it.
func (l *ledger) plans(kind client.Kind, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.names == nil {
		l.names = map[string]bool{}
	}
	l.names[nameKey(kind, name)] = true
}

func (l *ledger) isPlanned(kind client.Kind, name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.names[nameKey(kind, name)]
}
