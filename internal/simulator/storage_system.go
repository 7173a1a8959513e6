package simulator

import (
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

const (
	storeServ = "StoreServ"
	noDomain  = "NO DOMAIN"
	// deviceAttributes is the key of what differs between families of arrays.
	deviceAttributes = "deviceSpecificAttributes"
)

var (
	arrayPoolFields      = texts("name domain uuid deviceType raidLevel freeCapacity totalCapacity")
	storageSystemRequest = join(credentialFields, texts("family name"))
	storageSystemShape   = record(resourceFields, scopeFields, texts("hostname family storagePoolsUri totalCapacity"),
		section("credentials", texts("username password")),
		sections("ports", texts("id name groupName expectedNetworkName"), enum("mode", "Managed AutoSelectExpectedSan Ignore"),
			link("expectedNetworkUri", FCNetworksPath, FCoENetworksPath, EthernetNetworksPath),
			// oneview-golang spells partnerPort in lower case.
			section(deviceAttributes, texts("partnerPort partnerport"))),
		section(deviceAttributes, texts("firmware model managedDomain"), textLists("discoveredDomains"),
			sections("discoveredPools", arrayPoolFields), sections("managedPools", arrayPoolFields)))
)

func (s *Simulator) serveStorageSystems() {
	k := &crud{
		kind:        kind{path: StorageSystemsPath, shape: storageSystemShape, types: map[int]string{0: "StorageSystemV5"}, deleteNeedsETag: true},
		checkUnused: s.checkStorageSystemUnused, cleanUp: s.cleanUpStorageSystem,
	}
	s.serveReads(&k.kind)
	s.handle(http.MethodPost, k.path, s.connectStorageSystem)
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) {
		return s.updateInTask(c, &k.kind, s.prepareStorageSystem, s.storeStorageSystem)
	})
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) { return s.delete(c, k) })
	s.handle(http.MethodGet, k.path+"/{id}/storage-pools", func(c *call) (reply, error) {
		return s.page(c, s.kinds[StoragePoolsPath], s.poolsOf(c.doc))
	})
	s.handle(http.MethodGet, k.path+"/{id}/templates", func(c *call) (reply, error) {
		return s.page(c, s.kinds[VolumeTemplatesPath], s.membersWith(VolumeTemplatesPath, "family", c.doc.text("family")))
	})
}

// connectStorageSystem only discovers an array. A PUT must follow to manage it.
func (s *Simulator) connectStorageSystem(c *call) (reply, error) {
	request, err := s.decodeObject(c, record(storageSystemRequest))
	if err != nil {
		return reply{}, err
	}
	if err := checkCredentialsGiven(request); err != nil {
		return reply{}, err
	}
	if volumeProperties(request.text("family")) == nil {
		return reply{}, invalid("INVALID_FAMILY", "The family %q is not StoreServ, StoreVirtual or Nimble.", request.text("family"))
	}
	system := newStorageSystem(newURI(StorageSystemsPath), request)
	check := func() error { return s.checkArray(system, request.text("password")) }
	return s.start(c, job{name: TaskCreate, resource: system, check: check, apply: func() error {
		if err := check(); err != nil {
			return err
		}
		s.keepDeviceSecret(system.uri(), "password", request.text("password"))
		s.putScoped(system)
		return nil
	}})
}

func (s *Simulator) checkArray(system object, password string) error {
	for _, other := range s.members(StorageSystemsPath) {
		if other.uri() != system.uri() && strings.EqualFold(other.text("hostname"), system.text("hostname")) {
			return invalid("STRM_RESOURCE_ALREADY_PRESENT", "The storage system at %s has been added already, as %s.", system.text("hostname"), mention(other))
		}
	}
	return s.logInAgain(system.uri(), system.text("hostname"), "password", password)
}

// ArrayName is what the array at a host calls itself.
func ArrayName(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return "Array-" + host
	}
	name, _, _ := strings.Cut(host, ".")
	return name
}

// newStorageSystem is an array as it is discovered.
func newStorageSystem(uri string, request object) object {
	name := ArrayName(request.text("hostname"))
	device := object{"firmware": "5.0.8", "model": request.text("family")}
	ports := []object{arrayPort(uri, "eth1", nil)}
	if request.text("family") == storeServ {
		ports = []object{arrayPort(uri, "0:1:1", "1:1:1"), arrayPort(uri, "0:1:2", "1:1:2"), arrayPort(uri, "1:1:1", "0:1:1"), arrayPort(uri, "1:1:2", "0:1:2")}
		device = object{
			"firmware": "3.3.1.410", "model": "HPE_3PAR 8200", "managedDomain": nil, "discoveredDomains": []string{noDomain, "TestDomain"}, "managedPools": []any{},
			"discoveredPools": []object{discoveredPool("CPG-SSD", noDomain), discoveredPool("CPG-FC", noDomain), discoveredPool("CPG-Test", "TestDomain")},
		}
	}
	return request.pick("hostname", "family").set(object{
		"uri": uri, "name": name, "description": nil, "state": "Connected", "status": "OK", "credentials": request.pick("username"),
		"storagePoolsUri": uri + "/storage-pools", "totalCapacity": strconv.Itoa(3 * poolBytes), "ports": ports, deviceAttributes: device,
	})
}

func arrayPort(system, name string, partner any) object {
	return object{
		"id": inventoryID(system + name), "name": name, "mode": "AutoSelectExpectedSan", "groupName": nil,
		"expectedNetworkUri": nil, "expectedNetworkName": nil, deviceAttributes: object{"partnerPort": partner},
	}
}

func (s *Simulator) prepareStorageSystem(old, doc object) error {
	keepReported(old, doc, "name", "state", "status", "storagePoolsUri", "totalCapacity")
	if !doc.has("hostname") || !doc.child("credentials").has("username") {
		return invalid("MISSING_REQUIRED_FIELD", "The hostname and credentials.username of the storage system are required.")
	}
	return firstError(
		func() error { return keepFixed(old, doc, "family") },
		func() error { return s.checkArray(doc, doc.child("credentials").text("password")) },
		func() error { return s.prepareArrayPorts(old, doc) },
		func() error { return prepareDomain(old.child(deviceAttributes), doc.ensure(deviceAttributes)) },
	)
}

// prepareArrayPorts changes the ports that doc lists, and keeps the others.
func (s *Simulator) prepareArrayPorts(old, doc object) error {
	ports := old.clone().objects("ports")
	for _, sent := range doc.objects("ports") {
		key := "id"
		if !sent.has(key) {
			key = "name"
		}
		port := find(ports, key, sent[key])
		if port == nil {
			return invalid("INVALID_PORT", "%s has no port with the %s %q.", mention(old), key, sent.text(key))
		}
		port.set(sent.fill(port.pick("mode")).pick("mode", "groupName", "expectedNetworkUri"))
		port["expectedNetworkName"] = orNull(s.linked(port, "expectedNetworkUri").name())
	}
	doc.set(object{"ports": ports})
	return nil
}

// prepareDomain lets the domain and its pools be chosen once.
func prepareDomain(old, device object) error {
	keepReported(old, device, "firmware", "model", "discoveredDomains")
	domain := device.text("managedDomain")
	if old.has("managedDomain") || domain == "" {
		keepReported(old, device, "managedPools", "discoveredPools")
		if !old.has("managedDomain") {
			return nil
		}
		return keepFixed(old, device, "managedDomain")
	}
	if !slices.Contains(old.texts("discoveredDomains"), domain) {
		return invalid("INVALID_DOMAIN", "The storage system has no domain %q.", domain)
	}
	discovered, managed := old.objects("discoveredPools"), []object{}
	for _, wanted := range device.objects("managedPools") {
		i := slices.IndexFunc(discovered, func(pool object) bool { return pool.name() == wanted.name() && pool.text("domain") == domain })
		if i < 0 {
			return invalid("INVALID_POOL", "The domain %q has no pool %q.", domain, wanted.name())
		}
		managed, discovered = append(managed, discovered[i]), slices.Concat(discovered[:i], discovered[i+1:])
	}
	device.set(object{"managedPools": managed, "discoveredPools": discovered, "discoveredDomains": without(old.texts("discoveredDomains"), domain)})
	return nil
}

func (s *Simulator) storeStorageSystem(system object) {
	credentials := system.child("credentials")
	s.keepDeviceSecret(system.uri(), "password", credentials.text("password"))
	credentials.remove("password")
	if system.text("state") == "Connected" && (system.text("family") != storeServ || system.child(deviceAttributes).has("managedDomain")) {
		s.startManaging(system)
	}
	s.putScoped(system)
}

// startManaging makes resources of the pools in a system's domain, and gives its family a root template.
func (s *Simulator) startManaging(system object) {
	system["state"] = "Managed"
	s.addRootTemplate(system)
	device := system.child(deviceAttributes)
	if system.text("family") != storeServ {
		s.addPool(system, discoveredPool("default", ""), false)
		return
	}
	managed := device.objects("managedPools")
	for i, pool := range slices.Concat(managed, device.objects("discoveredPools")) {
		if pool.text("domain") == device.text("managedDomain") {
			s.addPool(system, pool, i < len(managed) && !s.switches.PoolsStayDiscovered)
		}
	}
	if s.switches.PoolsStayDiscovered {
		device.set(object{"managedPools": []any{}, "discoveredPools": []any{}})
	}
}

func (s *Simulator) checkStorageSystemUnused(system object) error {
	for _, pool := range s.poolsOf(system) {
		if err := s.checkUnused(pool, VolumesPath, VolumeTemplatesPath, TemplatesPath); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulator) cleanUpStorageSystem(system object) {
	for _, pool := range s.poolsOf(system) {
		s.forget(pool.uri())
	}
	delete(s.deviceSecrets, system.uri())
}
