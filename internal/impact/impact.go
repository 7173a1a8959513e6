// Package impact works out what a write would harm, and whether there is consent
// to it. Its functions are pure: they read nothing, and know nothing of Terraform.
package impact

import "slices"

// Kind is a kind of harm. Its text ends the summary of a plan's warning, which
// pipelines match, so it never changes.
type Kind string

// The kinds of harm.
const (
	DataLoss Kind = "destroys data"
	Stop     Kind = "stops a running server"
	CutOff   Kind = "cuts servers off"
)

// Kinds has them in the order in which they are shown.
var Kinds = []Kind{DataLoss, Stop, CutOff}

// Item is one piece of harm.
type Item struct {
	Kind Kind
	// What is harmed, and Why, if that is more than the destroy itself.
	What, Why string
	// Data identifies what is lost, if the object holds it.
	Data Datum

	// Asked is true if the edit itself says that this happens, so that it needs no consent.
	Asked bool
	// Unsure is true of a forecast. Without consent it is no error: the apply
	// finds out, and does not do it.
	Unsure bool
	// Server is the URI of a server that the write itself interrupts, and for which it takes a turn.
	Server string
	// NeedsForce is true of a stop that cannot be graceful.
	NeedsForce bool
	// Instead is set where no consent will do, and says what to do.
	Instead string
}

func (i Item) String() string {
	if i.Why == "" {
		return i.What
	}
	return i.What + ": " + i.Why
}

// Impact is all the harm of one write.
type Impact []Item

// Of returns the items of one kind.
func (m Impact) Of(kind Kind) Impact {
	return slices.DeleteFunc(slices.Clone(m), func(item Item) bool { return item.Kind != kind })
}

// Because returns the items with the cause that led to them.
func (m Impact) Because(cause string) Impact {
	return m.With(func(item *Item) { item.Why = cause + ", " + item.Why })
}

// With returns the items as edit leaves them.
func (m Impact) With(edit func(*Item)) Impact {
	edited := slices.Clone(m)
	for i := range edited {
		edit(&edited[i])
	}
	return edited
}

// Datum identifies something that an object holds. Private state keeps these, so
// no key or value changes its meaning.
type Datum struct {
	Type      string `json:"type"`
	Slot      string `json:"slot,omitempty"`
	Name      string `json:"name,omitempty"`
	RAIDLevel string `json:"raid_level,omitempty"`
	Drives    int64  `json:"drives,omitempty"`
	URI       string `json:"uri,omitempty"`
}

// The values of [Datum.Type].
const (
	ControllerDatum   = "controller"
	LogicalDriveDatum = "logical_drive"
	JBODDatum         = "jbod"
	VolumeDatum       = "volume"
)
