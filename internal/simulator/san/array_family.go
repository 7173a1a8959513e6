package san

import (
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// The families of arrays.
const (
	storeServ    = "StoreServ"
	storeVirtual = "StoreVirtual"
	nimble       = "Nimble"
	primera      = "Primera"
	alletra9000  = "Alletra9000"
	alletraMP    = "AlletraMP"
	alletra6000  = "Alletra6000"
)

// lineOf is the first family of a line, whose volumes the later ones share.
func lineOf(family string) string {
	switch family {
	case alletra9000, alletraMP:
		return primera
	case alletra6000:
		return nimble
	}
	return family
}

func (s *Family) reportsDomains(family string) bool {
	return family == storeServ || (lineOf(family) == primera && !s.Switches.NoDomainsAfterStoreServ)
}

// performancePolicies are those of a Nimble. One is named like its pool.
func performancePolicies(system string) (policies []core.Object) {
	for _, name := range []string{"default", "SQL Server", "VMware ESX"} {
		policies = append(policies, core.Object{"id": core.InventoryID(system + name), "name": name, "isCached": true})
	}
	return policies
}

// checkPolicy refuses a volume that lacks the ID of a performance policy, on an array that has some.
func (s *Family) checkPolicy(pool core.Object, id string) error {
	system := s.Linked(pool, "storageSystemUri")
	policies := system.Child(deviceAttributes).Objects("performancePolicies")
	if len(policies) == 0 || slices.ContainsFunc(policies, func(p core.Object) bool { return p.Text("id") == id }) {
		return nil
	}
	return core.Invalid("INVALID_VOLUME_PROPERTY", "%s has no performancePolicy with the ID %q.", core.Mention(system), id)
}

// addAlletra adds an array that is managed, with one pool and no volumes.
func (s *Family) addAlletra() {
	system := newStorageSystem(core.InventoryURI(rest.StorageSystemsPath, AlletraName), core.Object{
		"hostname": AlletraAddress, "family": alletra9000, "username": "3paradm",
	}, true).Set(core.Object{"name": AlletraName})
	system.Child(deviceAttributes).Set(core.Object{
		"managedDomain": noDomain, "managedPools": []core.Object{discoveredPool(AlletraPoolName, noDomain)},
		"discoveredDomains": []any{}, "discoveredPools": []any{},
	})
	s.startManaging(system)
	s.PutScoped(system)
	s.setPoolManaged(s.poolsOf(system)[0], true)
}
