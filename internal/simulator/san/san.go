// Package san simulates storage systems, pools, volumes and SAN managers.
package san

import (
	"cmp"
	"net/http"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Family is what the arrays and SAN switches know, and no reply shows.
type Family struct {
	*core.Engine
	devices *devices.Family

	// deviceSecrets has the secrets of each storage system and SAN manager, by URI and then by field.
	deviceSecrets map[string]map[string]string
	// unmanagedVolumes are those that have left OneView and are still on an array.
	unmanagedVolumes []unmanagedVolume
	// leftVolumes has the last document of each of those.
	leftVolumes   map[unmanagedVolume]core.Object
	VolumeMarkers map[string]string // by URI
	// VolumeOwners gives the profile with which a non-permanent volume is deleted.
	VolumeOwners map[string]string
}

// New adds the family to an engine.
func New(engine *core.Engine, devices *devices.Family) *Family {
	s := &Family{Engine: engine, devices: devices}
	s.register()
	return s
}

func (s *Family) register() {
	s.VolumeMarkers = map[string]string{}
	s.VolumeOwners = map[string]string{}
	s.deviceSecrets = map[string]map[string]string{}
	s.serveStorageSystems()
	s.serveStoragePools()
	s.serveVolumeTemplates()
	s.serveVolumes()
	s.serveSANManagers()
	s.ServeReadOnly(rest.VolumeAttachmentsPath)
	s.Handle(http.MethodGet, rest.StorageSystemsPath+"/host-types", func(*core.Call) (core.Reply, error) {
		return core.ReplyOK(hostOSTypes)
	})
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	system := newStorageSystem(core.InventoryURI(rest.StorageSystemsPath, StorageSystemName), core.Object{
		"hostname": StorageSystemAddress, "family": storeServ, "username": "3paradm",
	}, true).Set(core.Object{"name": StorageSystemName})
	pool := discoveredPool(StoragePoolName, noDomain)
	system.Child(deviceAttributes).Set(core.Object{
		"managedDomain": noDomain, "managedPools": []core.Object{pool},
		"discoveredPools": []core.Object{discoveredPool(DiscoveredPoolName, noDomain)},
	})
	s.startManaging(system)
	s.PutScoped(system)
	poolURI := s.poolsOf(system)[0].URI()
	s.setPoolManaged(s.Docs[poolURI], true)

	// This root has a pool, so that a profile can make a volume from it and nothing else.
	root := s.rootTemplateOf(storeServ).Set(core.Object{"storagePoolUri": poolURI})
	for _, name := range []string{SharedVolumeName, SecondSharedVolumeName} {
		s.AddVolume(core.InventoryURI(rest.VolumesPath, name), core.Object{
			"templateUri": root.URI(), "properties": core.Object{"name": name, "isShareable": true},
		})
	}
	properties := root.Child("properties").Clone()
	properties.Child("size")["default"], properties.Child("storagePool")["default"] = 10*gibibyte, poolURI
	s.PutScoped(s.completeVolumeTemplate(core.Object{
		"uri": core.InventoryURI(rest.VolumeTemplatesPath, VolumeTemplateName), "name": VolumeTemplateName,
		"rootTemplateUri": root.URI(), "properties": properties,
	}))
	s.addAlletra()
	s.addSANManagerInventory()
}

// Names in the inventory.
const (
	StorageSystemName      = "Array1"
	StoragePoolName        = "Pool1"
	RootVolumeTemplateName = "Root Template for Array1"
	SharedVolumeName       = "shared-1"
	SecondSharedVolumeName = "shared-2"
	StorageSystemAddress   = "198.51.100.10"
	// DiscoveredPoolName is a pool of [StorageSystemName] that is not managed.
	DiscoveredPoolName = "Pool2"
	VolumeTemplateName = "Thin-10GiB"
	SANManagerName     = "198.51.100.20"
	ManagedSANName     = "SAN-A"

	AlletraName     = "Alletra1"
	AlletraAddress  = "198.51.100.19"
	AlletraPoolName = "SSD_r6"
)

const gibibyte = 1 << 30

var hostOSTypes = []string{
	"RHE Linux (5.x, 6.x, 7.x)", "SuSE (10.x, 11.x, 12.x)", "VMware (ESXi)", "Windows 2012 / WS2012 R2",
	"Windows Server 2016",
}

type unmanagedVolume struct{ system, name string }

// DeviceSecret returns a secret that a storage system or SAN manager was last
// given, such as "password" or "SnmpAuthString".
func (s *Family) DeviceSecret(uri, field string) string {
	s.LockFor("DeviceSecret")
	defer s.Unlock()
	return s.deviceSecrets[uri][field]
}

// keepDeviceSecret leaves the old secret in place of an empty one.
func (s *Family) keepDeviceSecret(uri, field, secret string) {
	if s.deviceSecrets[uri] == nil {
		s.deviceSecrets[uri] = map[string]string{}
	}
	if secret != "" {
		s.deviceSecrets[uri][field] = secret
	}
}

// logInAgain logs in to a device with the secret that was sent, or else with the one that was kept.
func (s *Family) logInAgain(uri, host, field, sent string) error {
	return s.devices.LogInToDevice(core.Object{"hostname": host, "password": cmp.Or(sent, s.deviceSecrets[uri][field])})
}
