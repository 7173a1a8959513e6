package simulator

import (
	"net/http"
	"slices"
	"strconv"
)

const poolBytes = 100 << 40

var storagePoolShape = record(resourceFields, scopeFields, flags("isManaged"), link("storageSystemUri", StorageSystemsPath),
	texts("allocatedCapacity freeCapacity totalCapacity"),
	section(deviceAttributes, texts("deviceId capacityLimit deviceSpeed domain supportedRaidLevel uuid"), flags("isDeduplicationCapable")))

// serveStoragePools has no create or delete: pools come and go with their system.
func (s *Simulator) serveStoragePools() {
	k := &kind{path: StoragePoolsPath, shape: storagePoolShape, types: map[int]string{0: "StoragePoolV4"}}
	s.serveReads(k)
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) {
		return s.updateInTask(c, k, s.preparePool, func(pool object) { s.setPoolManaged(s.putScoped(pool), pool.flag("isManaged")) })
	})
}

func (s *Simulator) poolsOf(system object) []object {
	return s.membersWith(StoragePoolsPath, "storageSystemUri", system.uri())
}

// discoveredPool is a pool as its storage system lists it.
func discoveredPool(name, domain string) object {
	return object{
		"name": name, "domain": orNull(domain), "uuid": inventoryID(name), "deviceType": "SSD", "raidLevel": "RAID6",
		"totalCapacity": strconv.Itoa(poolBytes), "freeCapacity": strconv.Itoa(poolBytes),
	}
}

func poolState(managed bool) object {
	if managed {
		return object{"isManaged": true, "state": "Managed"}
	}
	return object{"isManaged": false, "state": "Discovered"}
}

func (s *Simulator) addPool(system, found object, managed bool) {
	uri := newURI(StoragePoolsPath)
	if system.name() == StorageSystemName {
		uri = inventoryURI(StoragePoolsPath, found.name())
	}
	s.addNamed(StoragePoolsPath, found.name(), found.pick("totalCapacity", "freeCapacity").set(poolState(managed)).set(object{
		"uri": uri, "storageSystemUri": system.uri(), "allocatedCapacity": "0",
		deviceAttributes: found.pick("domain", "uuid").set(object{
			"capacityLimit": found["totalCapacity"], "deviceSpeed": "Default", "supportedRaidLevel": found["raidLevel"], "isDeduplicationCapable": true,
		}),
	}))
}

func (s *Simulator) preparePool(old, doc object) error {
	keepReported(old, doc, "status", "allocatedCapacity", "freeCapacity", "totalCapacity", deviceAttributes)
	if volumes := s.membersWith(VolumesPath, "storagePoolUri", old.uri()); len(volumes) > 0 && !doc.flag("isManaged") {
		return invalid("RESOURCE_IN_USE", "%s must stay managed while it holds %s.", mention(old), mention(volumes[0]))
	}
	return keepFixed(old, doc, "name", "storageSystemUri")
}

// setPoolManaged also moves the pool between the two lists of its system.
func (s *Simulator) setPoolManaged(pool object, managed bool) {
	pool.set(poolState(managed))
	from, to := "discoveredPools", "managedPools"
	if !managed {
		from, to = to, from
	}
	device := s.linked(pool, "storageSystemUri").child(deviceAttributes)
	entries := device.objects(from)
	if i := slices.IndexFunc(entries, func(entry object) bool { return entry.name() == pool.name() }); i >= 0 {
		device.set(object{to: append(device.objects(to), entries[i]), from: slices.Concat(entries[:i], entries[i+1:])})
		s.change(pool.text("storageSystemUri"), nil)
	}
}
