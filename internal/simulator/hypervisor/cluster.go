package hypervisor

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const softDeleteSince = 1600

var (
	switchNetworks      = core.Links("networkUris", rest.EthernetNetworksPath, rest.NetworkSetsPath)
	virtualSwitchFields = core.Join(core.Texts("name version action"),
		core.Enum("virtualSwitchType", "Standard Distributed"), switchNetworks,
		core.Sections("virtualSwitchUplinks", core.Texts("name mac vmnic action"), core.Flags("active")),
		core.Sections("virtualSwitchPortGroups", core.Texts("name vlan action"), switchNetworks,
			core.Sections("virtualSwitchPorts", core.Texts("ipAddress subnetMask action"), core.Flags("dhcp"),
				core.TextLists("virtualPortPurpose"))))

	clusterProfileShape = core.Record(core.ResourceFields, core.ScopeFields, core.Enum("hypervisorType", "Vmware HyperV"),
		core.Link("hypervisorManagerUri", rest.HypervisorManagersPath), core.Link("hypervisorClusterUri", rest.ClustersPath),
		core.Texts("path complianceState refreshState stateReason"), core.TextLists("ipPools hypervisorHostProfileUris"),
		core.Sections("addHostRequests", core.Link("serverHardwareUri", rest.HardwarePath)),
		core.Section("mgmtIpSettingsOverride", core.Texts("netmask gateway dnsDomain primaryDns secondaryDns")),
		core.Section("hypervisorClusterSettings", clusterSettingsFields),
		core.Section("hypervisorHostProfileTemplate", core.Link("serverProfileTemplateUri", rest.TemplatesPath),
			core.Texts("hostprefix deploymentManagerType"), core.Flags("dataStoreNameSync"),
			core.Section("hostConfigPolicy", core.Flags("leaveHostInMaintenance useHostPrefixAsHostname useHostnameToRegister")),
			core.Section("virtualSwitchConfigPolicy",
				core.Flags("manageVirtualSwitches customVirtualSwitches configurePortGroups")),
			core.Sections("virtualSwitches", virtualSwitchFields)),
		core.Sections("sharedStorageVolumes", core.Link("storageVolumeUri", rest.VolumesPath),
			core.Link("storagePoolUri", rest.StoragePoolsPath), core.Flags("permanent"),
			core.Texts(
				"name action dataStoreName lunId lunType protocolType provisionType"),
			core.Texts("requestedCapacity volumeFileSystemType volumeSource"),
			core.Section("hypervisorClusterVolume", core.Texts("name action volumeId"), core.Flags("inUse"))))
)

func (s *Family) serveClusterProfiles() {
	s.ServeReadOnly(rest.ClustersPath, rest.HypervisorHostsPath)
	k := core.CRUD{
		Kind: core.Kind{Path: rest.ClusterProfilesPath, Shape: clusterProfileShape, MaxPageSize: 100, Types: map[int]string{
			0: "HypervisorClusterProfileV3", 1600: "HypervisorClusterProfileV4",
			core.DefaultAPIVersion: "HypervisorClusterProfileV6",
		}},
		Prepare: s.prepareClusterProfile,
		Commit: func(doc core.Object) {
			s.Put(doc.Text("hypervisorClusterUri"), doc.Pick("name", "path", "hypervisorManagerUri"))
			s.deployHosts(doc)
		},
	}
	s.ServeCRUD(&k)
	hard := k
	hard.CleanUp = func(doc core.Object) { s.dropCluster(doc.Text("hypervisorClusterUri")) }
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		if c.Version >= softDeleteSince && strings.EqualFold(c.Query.Get("softDelete"), "true") {
			return s.Delete(c, &k)
		}
		return s.Delete(c, &hard)
	})
}

func (s *Family) prepareClusterProfile(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "hypervisorType", "hypervisorManagerUri", "hypervisorClusterUri"); err != nil {
		return err
	}
	manager, hosts := s.Linked(doc, "hypervisorManagerUri"), doc.Child("hypervisorHostProfileTemplate")
	switch {
	case manager == nil || !doc.Has("hypervisorType") || !hosts.Has("serverProfileTemplateUri"):
		return core.Invalid("MISSING_REQUIRED_FIELD",
			"The hypervisorManagerUri, the hypervisorType and the serverProfileTemplateUri of the hypervisorHostProfileTemplate are required.")
	case doc.Text("hypervisorType") != manager.Text("hypervisorType"):
		return core.Invalid("INVALID_HYPERVISOR_TYPE", "%s manages %s hypervisors.", core.Mention(manager),
			manager.Text("hypervisorType"))
	}
	for _, request := range doc.Objects("addHostRequests") {
		server := s.Linked(request, "serverHardwareUri")
		if server.Has("serverProfileUri") || server.Text("powerState") != "Off" {
			return core.Invalid("SERVER_NOT_AVAILABLE", "%s must be off, and have no profile.", core.Mention(server))
		}
	}
	doc.Set(core.Object{
		"hypervisorHostProfileUris": old["hypervisorHostProfileUris"],
		"state":                     "Active", "stateReason": "None", "status": "OK", "complianceState": "Consistent",
		"refreshState": "NotRefreshing",
	}).Fill(core.Object{
		"description": nil, "ipPools": []any{}, "mgmtIpSettingsOverride": nil, "sharedStorageVolumes": []any{},
	})
	fillHostTemplate(hosts, doc.Name())
	return core.FirstError(
		func() error {
			return prepareClusterSettings(doc, "hypervisorClusterSettings", manager, manager.Child("preferences"))
		},
		func() error { return s.prepareSharedVolumes(doc) },
		func() error { return s.placeCluster(doc, manager) },
	)
}

func fillHostTemplate(hosts core.Object, name string) {
	hosts.Fill(core.Object{
		"hostprefix": name, "deploymentManagerType": "UserManaged", "dataStoreNameSync": false, "virtualSwitches": []any{},
	})
	hosts.Ensure("hostConfigPolicy").Fill(core.Object{
		"leaveHostInMaintenance": false, "useHostPrefixAsHostname": false, "useHostnameToRegister": false,
	})
	hosts.Ensure("virtualSwitchConfigPolicy").Fill(core.Object{
		"manageVirtualSwitches": true, "customVirtualSwitches": false, "configurePortGroups": true,
	})
	for _, virtualSwitch := range hosts.Objects("virtualSwitches") {
		virtualSwitch.Fill(core.Object{"action": "NONE", "version": nil, "virtualSwitchType": "Standard"})
	}
}

func (s *Family) prepareSharedVolumes(doc core.Object) error {
	for _, entry := range doc.Objects("sharedStorageVolumes") {
		volume := s.Linked(entry, "storageVolumeUri")
		if volume == nil && !s.Loaded[doc.URI()] {
			return core.Invalid("NOT_SIMULATED",
				"The simulator makes no volume for a cluster: each of the sharedStorageVolumes needs a storageVolumeUri.")
		}
		if volume != nil && !volume.Flag("isShareable") {
			return core.Invalid("VOLUME_NOT_SHAREABLE", "%s is private to one server.", core.Mention(volume))
		}
		entry.Fill(volume.Pick("name", "storagePoolUri")).Fill(core.Object{"action": "NONE", "permanent": true})
	}
	return nil
}

// placeCluster gives the profile the cluster that it names, or else a new one.
func (s *Family) placeCluster(doc, manager core.Object) error {
	paths, cluster := manager.Objects("resourcePaths"), s.Linked(doc, "hypervisorClusterUri")
	if len(paths) > 0 {
		doc.Fill(core.Object{"path": cmp.Or(cluster.Text("path"), paths[0].Text("userPath"))})
	}
	if core.Find(paths, "userPath", doc.Text("path")) == nil {
		return core.Invalid("INVALID_PATH", "%s has no resource path %q.", core.Mention(manager), doc.Text("path"))
	}
	owner := core.Find(s.Members(rest.ClusterProfilesPath), "hypervisorClusterUri", cluster.URI())
	if cluster != nil && owner != nil && owner.URI() != doc.URI() {
		return core.Invalid("CLUSTER_ALREADY_MANAGED", "%s has the profile %s.", core.Mention(cluster), core.Mention(owner))
	}
	for _, other := range s.Members(rest.ClustersPath) {
		if other.URI() != cluster.URI() && other.Name() == doc.Name() && other.Text("path") == doc.Text("path") &&
			core.Mentions(other, manager.URI()) {
			return core.Invalid("DUPLICATE_CLUSTER_NAME", "The hypervisor manager already has a cluster named %s, at %s.",
				other.Name(), other.URI()).
				Advise("Give that as the hypervisorClusterUri, or choose another name.")
		}
	}
	doc.Fill(core.Object{"hypervisorClusterUri": core.NewURI(rest.ClustersPath)})
	return nil
}

// AddClusterHost puts a host into the cluster of a profile, as OneView's own interface can.
func (s *Family) AddClusterHost(profileURI, name string) {
	s.LockFor("AddClusterHost")
	defer s.Unlock()
	s.addHost(s.Docs[profileURI], name)
	s.Change(profileURI, nil)
}

func (s *Family) addHost(profile core.Object, name string) {
	s.Put(core.NewURI(rest.HypervisorHostsPath), profile.Pick("hypervisorClusterUri").Set(core.Object{"name": name}))
	hosts := append(profile.Texts("hypervisorHostProfileUris"), core.NewURI("/rest/hypervisor-host-profiles"))
	profile.Set(core.Object{"hypervisorHostProfileUris": hosts})
}

// deployHosts gives each requested server a profile that is linked to the template, and has none of its settings.
func (s *Family) deployHosts(profile core.Object) {
	template := profile.Child("hypervisorHostProfileTemplate")
	for _, request := range profile.Objects("addHostRequests") {
		server := s.Linked(request, "serverHardwareUri")
		name := fmt.Sprint(template.Text("hostprefix"), len(profile.Texts("hypervisorHostProfileUris"))+1)
		made := s.Put(core.NewURI(rest.ProfilesPath), server.Pick("serverHardwareTypeUri").Set(core.Object{
			"name": name, "serverHardwareUri": server.URI(), "serverProfileTemplateUri": template["serverProfileTemplateUri"],
		}))
		s.Change(server.URI(), core.Object{"serverProfileUri": made.URI(), "state": "ProfileApplied"})
		s.addHost(profile, name)
	}
	profile.Set(core.Object{"addHostRequests": []any{}})
}

func (s *Family) dropCluster(uri string) {
	for _, host := range s.Members(rest.HypervisorHostsPath) {
		if host.Text("hypervisorClusterUri") == uri {
			s.Drop(host.URI())
		}
	}
	s.Drop(uri)
}

// forgetClusters follows the removal of a manager, whose clusters the appliance then no longer sees.
func (s *Family) forgetClusters(manager core.Object) {
	delete(s.managerPasswords, manager.URI())
	for _, cluster := range s.Members(rest.ClustersPath) {
		if core.Mentions(cluster, manager.URI()) {
			s.dropCluster(cluster.URI())
		}
	}
}
