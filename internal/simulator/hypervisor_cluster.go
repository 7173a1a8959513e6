package simulator

import (
	"cmp"
	"net/http"
	"strings"
)

// The collections of clusters. A cluster and a host stand for what the
// hypervisor manager has, and can outlive their profiles.
const (
	ClusterProfilesPath = "/rest/hypervisor-cluster-profiles"
	ClustersPath        = "/rest/hypervisor-clusters"
	HypervisorHostsPath = "/rest/hypervisor-hosts"
)

const softDeleteSince = 1600

var (
	switchNetworks      = links("networkUris", EthernetNetworksPath, NetworkSetsPath)
	virtualSwitchFields = join(texts("name version action"), enum("virtualSwitchType", "Standard Distributed"), switchNetworks,
		sections("virtualSwitchUplinks", texts("name mac vmnic action"), flags("active")),
		sections("virtualSwitchPortGroups", texts("name vlan action"), switchNetworks,
			sections("virtualSwitchPorts", texts("ipAddress subnetMask action"), flags("dhcp"), textLists("virtualPortPurpose"))))

	clusterProfileShape = record(resourceFields, scopeFields, enum("hypervisorType", "Vmware HyperV"),
		link("hypervisorManagerUri", HypervisorManagersPath), link("hypervisorClusterUri", ClustersPath),
		texts("path complianceState refreshState stateReason"), textLists("ipPools hypervisorHostProfileUris"), sections("addHostRequests"),
		section("mgmtIpSettingsOverride", texts("netmask gateway dnsDomain primaryDns secondaryDns")),
		section("hypervisorClusterSettings", clusterSettingsFields),
		section("hypervisorHostProfileTemplate", link("serverProfileTemplateUri", TemplatesPath), texts("hostprefix deploymentManagerType"), flags("dataStoreNameSync"),
			section("hostConfigPolicy", flags("leaveHostInMaintenance useHostPrefixAsHostname useHostnameToRegister")),
			section("virtualSwitchConfigPolicy", flags("manageVirtualSwitches customVirtualSwitches configurePortGroups")),
			sections("virtualSwitches", virtualSwitchFields)),
		sections("sharedStorageVolumes", link("storageVolumeUri", VolumesPath), link("storagePoolUri", StoragePoolsPath), flags("permanent"),
			texts("name action dataStoreName lunId lunType protocolType provisionType requestedCapacity volumeFileSystemType volumeSource"),
			section("hypervisorClusterVolume", texts("name action volumeId"), flags("inUse"))))
)

func (s *Simulator) serveClusterProfiles() {
	s.serveReadOnly(ClustersPath, HypervisorHostsPath)
	k := crud{
		kind: kind{path: ClusterProfilesPath, shape: clusterProfileShape, maxPageSize: 100, types: map[int]string{
			0: "HypervisorClusterProfileV3", 1600: "HypervisorClusterProfileV4", DefaultAPIVersion: "HypervisorClusterProfileV6",
		}},
		prepare: s.prepareClusterProfile,
		commit: func(doc object) {
			s.put(doc.text("hypervisorClusterUri"), doc.pick("name", "path", "hypervisorManagerUri"))
		},
	}
	s.serveCRUD(&k)
	hard := k
	hard.cleanUp = func(doc object) { s.dropCluster(doc.text("hypervisorClusterUri")) }
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) {
		if c.version >= softDeleteSince && strings.EqualFold(c.Query.Get("softDelete"), "true") {
			return s.delete(c, &k)
		}
		return s.delete(c, &hard)
	})
}

func (s *Simulator) prepareClusterProfile(old, doc object) error {
	if err := keepFixed(old, doc, "hypervisorType", "hypervisorManagerUri", "hypervisorClusterUri"); err != nil {
		return err
	}
	manager, hosts := s.linked(doc, "hypervisorManagerUri"), doc.child("hypervisorHostProfileTemplate")
	switch {
	case manager == nil || !doc.has("hypervisorType") || !hosts.has("serverProfileTemplateUri"):
		return invalid("MISSING_REQUIRED_FIELD", "The hypervisorManagerUri, the hypervisorType and the serverProfileTemplateUri of the hypervisorHostProfileTemplate are required.")
	case doc.text("hypervisorType") != manager.text("hypervisorType"):
		return invalid("INVALID_HYPERVISOR_TYPE", "%s manages %s hypervisors.", mention(manager), manager.text("hypervisorType"))
	case len(doc.objects("addHostRequests")) > 0:
		return invalid("NOT_SIMULATED", "The simulator does not deploy hosts.")
	}
	doc.set(object{
		"hypervisorHostProfileUris": old["hypervisorHostProfileUris"], "addHostRequests": []any{},
		"state": "Active", "stateReason": "None", "status": "OK", "complianceState": "Consistent", "refreshState": "NotRefreshing",
	}).fill(object{"description": nil, "ipPools": []any{}, "mgmtIpSettingsOverride": nil, "sharedStorageVolumes": []any{}})
	fillHostTemplate(hosts, doc.name())
	return firstError(
		func() error {
			return prepareClusterSettings(doc, "hypervisorClusterSettings", manager, manager.child("preferences"))
		},
		func() error { return s.prepareSharedVolumes(doc) },
		func() error { return s.placeCluster(doc, manager) },
	)
}

func fillHostTemplate(hosts object, name string) {
	hosts.fill(object{"hostprefix": name, "deploymentManagerType": "UserManaged", "dataStoreNameSync": false, "virtualSwitches": []any{}})
	hosts.ensure("hostConfigPolicy").fill(object{"leaveHostInMaintenance": false, "useHostPrefixAsHostname": false, "useHostnameToRegister": false})
	hosts.ensure("virtualSwitchConfigPolicy").fill(object{"manageVirtualSwitches": true, "customVirtualSwitches": false, "configurePortGroups": true})
	for _, virtualSwitch := range hosts.objects("virtualSwitches") {
		virtualSwitch.fill(object{"action": "NONE", "version": nil, "virtualSwitchType": "Standard"})
	}
}

func (s *Simulator) prepareSharedVolumes(doc object) error {
	for _, entry := range doc.objects("sharedStorageVolumes") {
		volume := s.linked(entry, "storageVolumeUri")
		if volume == nil && !s.loaded[doc.uri()] {
			return invalid("NOT_SIMULATED", "The simulator makes no volume for a cluster: each of the sharedStorageVolumes needs a storageVolumeUri.")
		}
		if volume != nil && !volume.flag("isShareable") {
			return invalid("VOLUME_NOT_SHAREABLE", "%s is private to one server.", mention(volume))
		}
		entry.fill(volume.pick("name", "storagePoolUri")).fill(object{"action": "NONE", "permanent": true})
	}
	return nil
}

// placeCluster gives the profile the cluster that it names, or else a new one.
func (s *Simulator) placeCluster(doc, manager object) error {
	paths, cluster := manager.objects("resourcePaths"), s.linked(doc, "hypervisorClusterUri")
	if len(paths) > 0 {
		doc.fill(object{"path": cmp.Or(cluster.text("path"), paths[0].text("userPath"))})
	}
	if find(paths, "userPath", doc.text("path")) == nil {
		return invalid("INVALID_PATH", "%s has no resource path %q.", mention(manager), doc.text("path"))
	}
	if owner := find(s.members(ClusterProfilesPath), "hypervisorClusterUri", cluster.uri()); cluster != nil && owner != nil && owner.uri() != doc.uri() {
		return invalid("CLUSTER_ALREADY_MANAGED", "%s has the profile %s.", mention(cluster), mention(owner))
	}
	for _, other := range s.members(ClustersPath) {
		if other.uri() != cluster.uri() && other.name() == doc.name() && other.text("path") == doc.text("path") && mentions(other, manager.uri()) {
			return invalid("DUPLICATE_CLUSTER_NAME", "The hypervisor manager already has a cluster named %s, at %s.", other.name(), other.uri()).
				advise("Give that as the hypervisorClusterUri, or choose another name.")
		}
	}
	doc.fill(object{"hypervisorClusterUri": newURI(ClustersPath)})
	return nil
}

// AddClusterHost puts a host into the cluster of a profile, as OneView's own interface can.
func (s *Simulator) AddClusterHost(profileURI, name string) {
	s.lock()
	defer s.mu.Unlock()
	profile := s.docs[profileURI]
	s.put(newURI(HypervisorHostsPath), profile.pick("hypervisorClusterUri").set(object{"name": name}))
	s.change(profileURI, object{"hypervisorHostProfileUris": append(profile.texts("hypervisorHostProfileUris"), newURI("/rest/hypervisor-host-profiles"))})
}

func (s *Simulator) dropCluster(uri string) {
	for _, host := range s.members(HypervisorHostsPath) {
		if host.text("hypervisorClusterUri") == uri {
			s.drop(host.uri())
		}
	}
	s.drop(uri)
}

// forgetClusters follows the removal of a manager, whose clusters the appliance then no longer sees.
func (s *Simulator) forgetClusters(manager object) {
	delete(s.managerPasswords, manager.uri())
	for _, cluster := range s.members(ClustersPath) {
		if mentions(cluster, manager.uri()) {
			s.dropCluster(cluster.uri())
		}
	}
}
