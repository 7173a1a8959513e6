package tenant

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
)

const tenantIDBytes = 3

// Tenant is one test's view of the appliance.
type Tenant struct {
	*Appliance
	prefix string
	skip   func(reason string)

	devices borrowedDevices
	secrets *secrets

	// lease is held for reading by each request.
	lease    sync.RWMutex
	released bool

	adding    sync.Mutex
	additions []*addition
	// untracked tells of what may have been added, and cannot be found again.
	untracked error

	mu         sync.Mutex
	own        map[string]bool   // by URI
	discovered map[string]bool   // the hardware types of the servers that it added
	aliases    map[string]string // the URIs that are shown as others, by those
	pinned     map[string]string // how those are shown that a test has chosen
	refusal    string
	lacked     bool
	built      map[controller]string // the type of the profile that did
	wrote      bool
	powered    map[string]bool           // spare servers, by URI
	eFused     map[string]bool           // likewise
	before     map[string]jsondoc.Object // the appliance's settings, by URI
	spares     map[string]jsondoc.Object // as they were before the first write, by URI
	history
}

// Lease starts a test. Skip must end it, and is called only by the methods of
// [simulator.Backend] that a test calls itself.
func (a *Appliance) Lease(skip func(reason string)) *Tenant {
	id := make([]byte, tenantIDBytes)
	_, _ = rand.Read(id) // It cannot fail.
	return &Tenant{
		Appliance: a, prefix: fmt.Sprintf("%s-%x-", a.settings.Prefix, id), skip: skip,
		devices: borrowedDevices{free: slices.Clone(a.settings.SpareDevices)},
		own:     map[string]bool{}, discovered: map[string]bool{}, aliases: map[string]string{}, pinned: map[string]string{},
		powered: map[string]bool{}, eFused: map[string]bool{}, before: map[string]jsondoc.Object{},
		spares:  map[string]jsondoc.Object{},
		secrets: newSecrets(), built: map[controller]string{},
		history: history{initialized: map[string]int{}, iloPasswords: map[iloAccount]string{}},
	}
}

// Refusal returns the reason for the first write that was kept from the
// appliance, and whether it was only for want of something that is not lent.
func (t *Tenant) Refusal() (reason string, lacked bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.refusal, t.lacked
}
