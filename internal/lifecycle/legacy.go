package lifecycle

import (
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// isLegacy reports whether the legacy provider was the last to write a state.
// It keeps our private state, but drops managed_blocks.
func (r *managed[M]) isLegacy(state *M, m *memory) bool {
	if r.mapper.HasElements() {
		return baseOf(state).ManagedBlocks.IsNull()
	}
	return m.Endpoint == ""
}

// takeOver makes legacy state ours, owning nothing. The first update records
// what is declared, and keeps all else that it finds.
func (r *managed[M]) takeOver(legacy *M, doc jsondoc.Object, m *memory) *M {
	*m = *newMemory()
	m.FromLegacy = true
	m.hold(r.mapper.HoldingsOf(r.mapper.FromLegacy(legacy, false)))
	// An annex holds nothing but what somebody put there, so its blocks were declared.
	state := r.mapper.FromLegacy(legacy, r.inherits(doc) && !r.Kind.Annex)
	baseOf(state).ManagedBlocks = mapper.StringSet(nil)
	return state
}
