package lifecycle

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

const privateKey = "oneview"

// memory is a resource's private state. Every release must read what earlier
// ones wrote, so a key is never renamed or given another meaning.
type memory struct {
	// Endpoint is where the object was last seen.
	Endpoint string `json:"endpoint,omitempty"`
	// URI and Protected tell the create half of a replacement what it replaces.
	URI       string `json:"uri,omitempty"`
	Protected bool   `json:"protected,omitempty"`
	// Destroy is set only in a plan.
	Destroy plannedDestroy `json:"destroy,omitzero"`
	// CreateFailed lasts from a create that failed until the first update.
	CreateFailed bool `json:"create_failed,omitempty"`

	// Importing lasts until the first read, Imported until the first update.
	Importing bool `json:"importing,omitempty"`
	Imported  bool `json:"imported,omitempty"`
	// FromLegacy lasts from a takeover, and InDoubt from a write with a one-off
	// order whose fate is not known, until the next update.
	FromLegacy bool `json:"from_legacy,omitempty"`
	InDoubt    bool `json:"in_doubt,omitempty"`

	// Kept is [mapper.Ownership.Kept].
	Kept []string `json:"kept,omitempty"`
	// Held has the lists and sections that held something, or is nil if that is not known.
	Held jsondoc.Holdings `json:"held,omitzero"`
	// Holding is the few of them that release 12.0.0 recorded. It is only read.
	Holding []string `json:"holding,omitempty"`
	// Data is what the object held after the last apply or import, or nil if that is not known.
	Data []impact.Datum `json:"data,omitzero"`
	// DataIsPartial is true while Data comes from Contents, which left permanent volumes out.
	DataIsPartial bool `json:"data_is_partial,omitempty"`
	// Contents is the form that Data had in release 12.0.0. It is only read.
	Contents []string `json:"contents,omitempty"`

	// Substitutes is what the appliance reports in place of values in state.
	Substitutes mapper.Substitutes `json:"substitutes,omitempty"`

	Referents map[string]referent `json:"referents,omitempty"`
	Notes     Notes               `json:"notes,omitempty"`
}

func newMemory() *memory { return &memory{Referents: map[string]referent{}, Notes: Notes{}} }

// recall opens private state as Terraform holds it: the Framework's JSON object of keys and bytes.
func recall(private []byte, diags *diag.Diagnostics) *memory {
	const summary = "Cannot read the resource's private state"
	var keys map[string][]byte
	// That of the legacy provider is JSON of another form, and has nothing of use.
	if err := json.Unmarshal(private, &keys); err != nil && len(private) > 0 && !json.Valid(private) {
		diags.AddError(summary, err.Error())
	}
	m := newMemory()
	if len(keys[privateKey]) == 0 {
		return m
	}
	if err := json.Unmarshal(keys[privateKey], m); err != nil {
		diags.AddError(summary, err.Error()+"\n\nRemove the resource from state and import it again.")
	}
	m.upgrade()
	m.upgradeServerNotes()
	return m
}

func (m *memory) encode() []byte {
	encoded, _ := json.Marshal(m) // It holds only text, numbers and switches.
	return encoded
}

// pack is the reverse of recall.
func (m *memory) pack() []byte {
	private, _ := json.Marshal(map[string][]byte{privateKey: m.encode()}) // Bytes always encode.
	return private
}

func (m *memory) ownership(state *Base, inherits bool) mapper.Ownership {
	return mapper.Ownership{
		Managed: mapper.Strings(state.ManagedBlocks), Kept: m.Kept, Inherits: inherits, Imported: m.Imported || m.InDoubt,
	}
}

// takenOver is true from an import or a takeover until the first update.
func (m *memory) takenOver() bool { return m.Imported || m.FromLegacy }
