package san

import (
	"net/http"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const poolBytes = 100 << 40

var storagePoolShape = core.Record(core.ResourceFields, core.ScopeFields, core.Flags("isManaged"),
	core.Link("storageSystemUri", rest.StorageSystemsPath),
	core.Texts("allocatedCapacity freeCapacity totalCapacity"),
	core.Section(deviceAttributes, core.Texts("deviceId capacityLimit deviceSpeed domain supportedRaidLevel uuid"),
		core.Flags("isDeduplicationCapable")))

// serveStoragePools has no create or delete: pools come and go with their system.
func (s *Family) serveStoragePools() {
	k := &core.Kind{Path: rest.StoragePoolsPath, Shape: storagePoolShape, Types: map[int]string{0: "StoragePoolV4"}}
	s.ServeReads(k)
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.UpdateInTask(c, k, s.preparePool, func(pool core.Object) {
			s.setPoolManaged(s.PutScoped(pool), pool.Flag("isManaged"))
		})
	})
}

func (s *Family) poolsOf(system core.Object) []core.Object {
	return s.MembersWith(rest.StoragePoolsPath, "storageSystemUri", system.URI())
}

// discoveredPool is a pool as its storage system lists it.
func discoveredPool(name, domain string) core.Object {
	return core.Object{
		"name": name, "domain": core.OrNull(domain), "uuid": core.InventoryID(name), "deviceType": "SSD",
		"raidLevel":     "RAID6",
		"totalCapacity": strconv.Itoa(poolBytes), "freeCapacity": strconv.Itoa(poolBytes),
	}
}

func poolState(managed bool) core.Object {
	if managed {
		return core.Object{"isManaged": true, "state": "Managed"}
	}
	return core.Object{"isManaged": false, "state": "Discovered"}
}

func (s *Family) addPool(system, found core.Object, managed bool) {
	uri := core.NewURI(rest.StoragePoolsPath)
	if system.Name() == StorageSystemName || system.Name() == AlletraName {
		uri = core.InventoryURI(rest.StoragePoolsPath, found.Name())
	}
	s.AddNamed(rest.StoragePoolsPath, found.Name(),
		found.Pick("totalCapacity", "freeCapacity").Set(poolState(managed)).Set(core.Object{
			"uri": uri, "storageSystemUri": system.URI(), "allocatedCapacity": "0",
			deviceAttributes: found.Pick("domain", "uuid").Set(core.Object{
				"capacityLimit": found["totalCapacity"], "deviceSpeed": "Default", "supportedRaidLevel": found["raidLevel"],
				"isDeduplicationCapable": true,
			}),
		}))
}

func (s *Family) preparePool(old, doc core.Object) error {
	core.KeepReported(old, doc, "status", "allocatedCapacity", "freeCapacity", "totalCapacity", deviceAttributes)
	volumes := s.MembersWith(rest.VolumesPath, "storagePoolUri", old.URI())
	if len(volumes) > 0 && !doc.Flag("isManaged") {
		return core.Invalid("RESOURCE_IN_USE", "%s must stay managed while it holds %s.", core.Mention(old),
			core.Mention(volumes[0]))
	}
	return core.KeepFixed(old, doc, "name", "storageSystemUri")
}

// setPoolManaged also moves the pool between the two lists of its system.
func (s *Family) setPoolManaged(pool core.Object, managed bool) {
	pool.Set(poolState(managed))
	from, to := "discoveredPools", "managedPools"
	if !managed {
		from, to = to, from
	}
	device := s.Linked(pool, "storageSystemUri").Child(deviceAttributes)
	entries := device.Objects(from)
	i := slices.IndexFunc(entries, func(entry core.Object) bool { return entry.Name() == pool.Name() })
	if i >= 0 {
		device.Set(core.Object{to: append(device.Objects(to), entries[i]), from: slices.Concat(entries[:i], entries[i+1:])})
		s.Change(pool.Text("storageSystemUri"), nil)
	}
}
