package san

import (
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	noDomain = "NO DOMAIN"
	// deviceAttributes is the key of what differs between families of arrays.
	deviceAttributes = "deviceSpecificAttributes"
)

var (
	arrayPoolFields      = core.Texts("name domain uuid deviceType raidLevel freeCapacity totalCapacity")
	storageSystemRequest = core.Join(devices.CredentialFields, core.Texts("family name"))
	storageSystemShape   = core.Record(core.ResourceFields, core.ScopeFields,
		core.Texts("hostname family storagePoolsUri totalCapacity"),
		core.Section("credentials", core.Texts("username password")),
		core.Sections("ports", core.Texts("id name groupName expectedNetworkName"),
			core.Enum("mode", "Managed AutoSelectExpectedSan Ignore"),
			core.Link("expectedNetworkUri", rest.FCNetworksPath, rest.FCoENetworksPath, rest.EthernetNetworksPath),
			// oneview-golang spells partnerPort in lower case.
			core.Section(deviceAttributes, core.Texts("partnerPort partnerport"))),
		core.Section(deviceAttributes, core.Texts("firmware model managedDomain"), core.TextLists("discoveredDomains"),
			core.Sections("discoveredPools", arrayPoolFields), core.Sections("managedPools", arrayPoolFields),
			core.Sections("performancePolicies", core.Texts("id name"), core.Flags("isCached"))))
)

func (s *Family) serveStorageSystems() {
	k := &core.CRUD{
		Kind: core.Kind{
			Path: rest.StorageSystemsPath, Shape: storageSystemShape, Types: map[int]string{0: "StorageSystemV5"},
			DeleteNeedsETag: true,
		},
		CheckUnused: s.checkStorageSystemUnused, CleanUp: s.cleanUpStorageSystem,
	}
	s.ServeReads(&k.Kind)
	s.Handle(http.MethodPost, k.Path, s.connectStorageSystem)
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.UpdateInTask(c, &k.Kind, s.prepareStorageSystem, s.storeStorageSystem)
	})
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) { return s.Delete(c, k) })
	s.Handle(http.MethodGet, k.Path+"/{id}/storage-pools", func(c *core.Call) (core.Reply, error) {
		return s.Page(c, s.Kinds[rest.StoragePoolsPath], s.poolsOf(c.Doc))
	})
	s.Handle(http.MethodGet, k.Path+"/{id}/templates", func(c *core.Call) (core.Reply, error) {
		return s.Page(c, s.Kinds[rest.VolumeTemplatesPath],
			s.MembersWith(rest.VolumeTemplatesPath, "family", c.Doc.Text("family")))
	})
}

// connectStorageSystem only discovers an array. A PUT must follow to manage it.
func (s *Family) connectStorageSystem(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, core.Record(storageSystemRequest))
	if err != nil {
		return core.Reply{}, err
	}
	if err := devices.CheckCredentialsGiven(request); err != nil {
		return core.Reply{}, err
	}
	family := request.Text("family")
	if volumeProperties(family) == nil {
		return core.Reply{}, core.Invalid("INVALID_FAMILY", "The family %q is not one of storage systems.", family)
	}
	system := newStorageSystem(core.NewURI(rest.StorageSystemsPath), request, s.reportsDomains(family))
	check := func() error { return s.checkArray(system, request.Text("password")) }
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: system, Check: check, Apply: func() error {
		if err := check(); err != nil {
			return err
		}
		s.keepDeviceSecret(system.URI(), "password", request.Text("password"))
		s.PutScoped(system)
		return nil
	}})
}

func (s *Family) checkArray(system core.Object, password string) error {
	for _, other := range s.Members(rest.StorageSystemsPath) {
		if other.URI() != system.URI() && strings.EqualFold(other.Text("hostname"), system.Text("hostname")) {
			return core.Invalid("STRM_RESOURCE_ALREADY_PRESENT", "The storage system at %s has been added already, as %s.",
				system.Text("hostname"), core.Mention(other))
		}
	}
	return s.logInAgain(system.URI(), system.Text("hostname"), "password", password)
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
func newStorageSystem(uri string, request core.Object, hasDomains bool) core.Object {
	name := ArrayName(request.Text("hostname"))
	device := core.Object{"firmware": "5.0.8", "model": request.Text("family")}
	ports := []core.Object{arrayPort(uri, "eth1", nil)}
	if lineOf(request.Text("family")) == nimble {
		device["performancePolicies"] = performancePolicies(uri)
	}
	if hasDomains {
		ports = []core.Object{
			arrayPort(uri, "0:1:1", "1:1:1"), arrayPort(uri, "0:1:2", "1:1:2"), arrayPort(uri, "1:1:1", "0:1:1"),
			arrayPort(uri, "1:1:2", "0:1:2"),
		}
		device.Set(core.Object{
			"managedDomain":     nil,
			"discoveredDomains": []string{noDomain, "TestDomain"}, "managedPools": []any{},
			"discoveredPools": []core.Object{
				discoveredPool("CPG-SSD", noDomain), discoveredPool("CPG-FC", noDomain), discoveredPool("CPG-Test", "TestDomain"),
			},
		})
	}
	if request.Text("family") == storeServ {
		device.Set(core.Object{"firmware": "3.3.1.410", "model": "HPE_3PAR 8200"})
	}
	return request.Pick("hostname", "family").Set(core.Object{
		"uri": uri, "name": name, "description": nil, "state": "Connected", "status": "OK",
		"credentials":     request.Pick("username"),
		"storagePoolsUri": uri + "/storage-pools", "totalCapacity": strconv.Itoa(3 * poolBytes), "ports": ports,
		deviceAttributes: device,
	})
}

func arrayPort(system, name string, partner any) core.Object {
	return core.Object{
		"id": core.InventoryID(system + name), "name": name, "mode": "AutoSelectExpectedSan", "groupName": nil,
		"expectedNetworkUri": nil, "expectedNetworkName": nil, deviceAttributes: core.Object{"partnerPort": partner},
	}
}

func (s *Family) prepareStorageSystem(old, doc core.Object) error {
	core.KeepReported(old, doc, "name", "state", "status", "storagePoolsUri", "totalCapacity")
	if !doc.Has("hostname") || !doc.Child("credentials").Has("username") {
		return core.Invalid("MISSING_REQUIRED_FIELD",
			"The hostname and credentials.username of the storage system are required.")
	}
	return core.FirstError(
		func() error { return core.KeepFixed(old, doc, "family") },
		func() error { return s.checkArray(doc, doc.Child("credentials").Text("password")) },
		func() error { return s.prepareArrayPorts(old, doc) },
		func() error { return prepareDomain(old.Child(deviceAttributes), doc.Ensure(deviceAttributes)) },
	)
}

// prepareArrayPorts changes the ports that doc lists, and keeps the others.
func (s *Family) prepareArrayPorts(old, doc core.Object) error {
	ports := old.Clone().Objects("ports")
	for _, sent := range doc.Objects("ports") {
		key := "id"
		if !sent.Has(key) {
			key = "name"
		}
		port := core.Find(ports, key, sent[key])
		if port == nil {
			return core.Invalid("INVALID_PORT", "%s has no port with the %s %q.", core.Mention(old), key, sent.Text(key))
		}
		port.Set(sent.Fill(port.Pick("mode")).Pick("mode", "groupName", "expectedNetworkUri"))
		port["expectedNetworkName"] = core.OrNull(s.Linked(port, "expectedNetworkUri").Name())
	}
	doc.Set(core.Object{"ports": ports})
	return nil
}

// prepareDomain lets the domain and its pools be chosen once.
func prepareDomain(old, device core.Object) error {
	core.KeepReported(old, device, "firmware", "model", "discoveredDomains", "performancePolicies")
	domain := device.Text("managedDomain")
	if old.Has("managedDomain") || domain == "" {
		core.KeepReported(old, device, "managedPools", "discoveredPools")
		if !old.Has("managedDomain") {
			return nil
		}
		return core.KeepFixed(old, device, "managedDomain")
	}
	if !slices.Contains(old.Texts("discoveredDomains"), domain) {
		return core.Invalid("INVALID_DOMAIN", "The storage system has no domain %q.", domain)
	}
	discovered, managed := old.Objects("discoveredPools"), []core.Object{}
	for _, wanted := range device.Objects("managedPools") {
		i := slices.IndexFunc(discovered, func(pool core.Object) bool {
			return pool.Name() == wanted.Name() && pool.Text("domain") == domain
		})
		if i < 0 {
			return core.Invalid("INVALID_POOL", "The domain %q has no pool %q.", domain, wanted.Name())
		}
		managed, discovered = append(managed, discovered[i]), slices.Concat(discovered[:i], discovered[i+1:])
	}
	device.Set(core.Object{
		"managedPools": managed, "discoveredPools": discovered,
		"discoveredDomains": core.Without(old.Texts("discoveredDomains"), domain),
	})
	return nil
}

func (s *Family) storeStorageSystem(system core.Object) {
	credentials := system.Child("credentials")
	s.keepDeviceSecret(system.URI(), "password", credentials.Text("password"))
	credentials.Remove("password")
	device := system.Child(deviceAttributes)
	needsDomain := len(device.Texts("discoveredDomains")) > 0 && !device.Has("managedDomain")
	if system.Text("state") == "Connected" && !needsDomain {
		s.startManaging(system)
	}
	s.PutScoped(system)
}

// startManaging makes resources of the pools in a system's domain, and gives its family a root template.
func (s *Family) startManaging(system core.Object) {
	system["state"] = "Managed"
	s.addRootTemplate(system)
	device := system.Child(deviceAttributes)
	if !device.Has("managedDomain") {
		s.addPool(system, discoveredPool("default", ""), false)
		return
	}
	managed := device.Objects("managedPools")
	for i, pool := range slices.Concat(managed, device.Objects("discoveredPools")) {
		if pool.Text("domain") == device.Text("managedDomain") {
			s.addPool(system, pool, i < len(managed) && !s.Switches.PoolsStayDiscovered)
		}
	}
	if s.Switches.PoolsStayDiscovered {
		device.Set(core.Object{"managedPools": []any{}, "discoveredPools": []any{}})
	}
}

func (s *Family) checkStorageSystemUnused(system core.Object) error {
	for _, pool := range s.poolsOf(system) {
		if err := s.CheckUnused(pool, rest.VolumesPath, rest.VolumeTemplatesPath, rest.TemplatesPath); err != nil {
			return err
		}
	}
	return nil
}

func (s *Family) cleanUpStorageSystem(system core.Object) {
	for _, pool := range s.poolsOf(system) {
		s.Forget(pool.URI())
	}
	delete(s.deviceSecrets, system.URI())
}
