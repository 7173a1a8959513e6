package simulator

import (
	"cmp"
	"net/http"
	"slices"
)

// The SAN collections, beside those of systems, pools, volumes and their templates.
const (
	ManagedSANsPath       = "/rest/fc-sans/managed-sans"
	SANManagersPath       = "/rest/fc-sans/device-managers"
	SANProvidersPath      = "/rest/fc-sans/providers"
	VolumeAttachmentsPath = "/rest/storage-volume-attachments"
)

// Names in the SAN inventory.
const (
	StorageSystemAddress = "198.51.100.10"
	// DiscoveredPoolName is a pool of [StorageSystemName] that is not managed.
	DiscoveredPoolName = "Pool2"
	VolumeTemplateName = "Thin-10GiB"
	SANManagerName     = "198.51.100.20"
	ManagedSANName     = "SAN-A"
)

var hostOSTypes = []string{
	"RHE Linux (5.x, 6.x, 7.x)", "SuSE (10.x, 11.x, 12.x)", "VMware (ESXi)", "Windows 2012 / WS2012 R2", "Windows Server 2016",
}

// arrayState is what the arrays and SAN switches know, and no reply shows.
type arrayState struct {
	// deviceSecrets has the secrets of each storage system and SAN manager, by URI and then by field.
	deviceSecrets map[string]map[string]string
	// strayVolumes are those that have left OneView and are still on an array.
	strayVolumes []strayVolume
}

type strayVolume struct{ system, name string }

// DeviceSecret returns a secret that a storage system or SAN manager was last
// given, such as "password" or "SnmpAuthString".
func (s *Simulator) DeviceSecret(uri, field string) string {
	s.lock()
	defer s.mu.Unlock()
	return s.deviceSecrets[uri][field]
}

// keepDeviceSecret leaves the old secret in place of an empty one.
func (s *Simulator) keepDeviceSecret(uri, field, secret string) {
	if s.deviceSecrets[uri] == nil {
		s.deviceSecrets[uri] = map[string]string{}
	}
	if secret != "" {
		s.deviceSecrets[uri][field] = secret
	}
}

// logInAgain logs in to a device with the secret that was sent, or else with the one that was kept.
func (s *Simulator) logInAgain(uri, host, field, sent string) error {
	return s.logInToDevice(object{"hostname": host, "password": cmp.Or(sent, s.deviceSecrets[uri][field])})
}

func (s *Simulator) serveSAN() {
	s.deviceSecrets = map[string]map[string]string{}
	s.serveStorageSystems()
	s.serveStoragePools()
	s.serveVolumeTemplates()
	s.serveVolumes()
	s.serveSANManagers()
	s.serveReadOnly(VolumeAttachmentsPath)
	s.handle(http.MethodGet, StorageSystemsPath+"/host-types", func(*call) (reply, error) { return replyOK(hostOSTypes) })
}

func (s *Simulator) addArrayInventory() {
	system := newStorageSystem(inventoryURI(StorageSystemsPath, StorageSystemName), object{
		"hostname": StorageSystemAddress, "family": storeServ, "username": "3paradm",
	}).set(object{"name": StorageSystemName})
	pool := discoveredPool(StoragePoolName, noDomain)
	system.child(deviceAttributes).set(object{
		"managedDomain": noDomain, "managedPools": []object{pool}, "discoveredPools": []object{discoveredPool(DiscoveredPoolName, noDomain)},
	})
	s.startManaging(system)
	s.putScoped(system)
	poolURI := s.poolsOf(system)[0].uri()
	s.setPoolManaged(s.docs[poolURI], true)

	// This root has a pool, so that a profile can make a volume from it and nothing else.
	root := s.rootTemplateOf(storeServ).set(object{"storagePoolUri": poolURI})
	for _, name := range []string{SharedVolumeName, SecondSharedVolumeName} {
		s.addVolume(inventoryURI(VolumesPath, name), object{
			"templateUri": root.uri(), "properties": object{"name": name, "isShareable": true},
		})
	}
	properties := root.child("properties").clone()
	properties.child("size")["default"], properties.child("storagePool")["default"] = 10*gibibyte, poolURI
	s.putScoped(s.completeVolumeTemplate(object{
		"uri": inventoryURI(VolumeTemplatesPath, VolumeTemplateName), "name": VolumeTemplateName, "rootTemplateUri": root.uri(), "properties": properties,
	}))
	s.addSANManagerInventory()
}

func (s *Simulator) membersWith(collection, key, value string) []object {
	return slices.DeleteFunc(s.members(collection), func(doc object) bool { return doc.text(key) != value })
}

// updateInTask answers a PUT whose document is checked, and then stored, by its task.
func (s *Simulator) updateInTask(c *call, k *kind, prepare func(old, doc object) error, store func(doc object)) (reply, error) {
	doc, err := s.decodeResource(c, k)
	if err != nil {
		return reply{}, err
	}
	return s.start(c, job{name: TaskUpdate, resource: c.doc, check: func() error { return prepare(c.doc, doc) }, apply: func() error {
		store(doc)
		return nil
	}})
}

// keepReported gives doc the old values of what only the appliance sets.
func keepReported(old, doc object, keys ...string) {
	for _, key := range keys {
		if value, ok := old[key]; ok {
			doc[key] = plain(value)
		}
	}
}
