package lifecycle

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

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
	// Consent is the allow_data_loss of a planned create. A delete that finds it
	// is the other half of a replacement.
	Consent *bool `json:"consent,omitempty"`
	// Clears is true if destroying an adopted object changes it.
	Clears bool `json:"clears,omitempty"`

	// Importing lasts until the first read, Imported until the first update.
	Importing bool `json:"importing,omitempty"`
	Imported  bool `json:"imported,omitempty"`

	// Kept is [mapper.Ownership.Kept]; Holding comes from [mapper.Mapper.Holdings].
	Kept    []string `json:"kept,omitempty"`
	Holding []string `json:"holding,omitempty"`
	// Contents is what the guard found after the last apply or import.
	Contents *[]string `json:"contents,omitempty"`

	Referents map[string]referent `json:"referents,omitempty"`
	Notes     Notes               `json:"notes,omitempty"`
}

// Notes is private state of a resource's own.
type Notes map[string][]string

type privateReader interface {
	GetKey(context.Context, string) ([]byte, diag.Diagnostics)
}

type privateState interface {
	privateReader
	SetKey(context.Context, string, []byte) diag.Diagnostics
}

func newMemory() *memory { return &memory{Referents: map[string]referent{}, Notes: Notes{}} }

func recall(ctx context.Context, private privateReader, diags *diag.Diagnostics) *memory {
	m := newMemory()
	data, problems := private.GetKey(ctx, privateKey)
	diags.Append(problems...)
	if len(data) == 0 {
		return m
	}
	if err := json.Unmarshal(data, m); err != nil {
		diags.AddError("Cannot read the resource's private state", err.Error()+"\n\nRemove the resource from state and import it again.")
	}
	return m
}

func (m *memory) store(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	data, err := json.Marshal(m)
	if err != nil {
		diags.AddError("Cannot write the resource's private state", err.Error())
		return
	}
	diags.Append(private.SetKey(ctx, privateKey, data)...)
}

func (m *memory) ownership(state *Base, inherits bool) mapper.Ownership {
	return mapper.Ownership{Managed: mapper.Strings(state.ManagedBlocks), Kept: m.Kept, Inherits: inherits, Imported: m.Imported}
}
