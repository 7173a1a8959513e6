package simulator

import (
	"net/http"
	"slices"
)

const (
	defaultTypicalMbps = 2500
	defaultMaximumMbps = 10000
	maxVLAN            = 4094

	// defaultTemplateURI has the bandwidth that a new network starts with.
	defaultTemplateURI = ConnectionTemplatesPath + "/defaultConnectionTemplate"
)

var (
	networkFields = join(resourceFields, scopeFields, link("connectionTemplateUri", ConnectionTemplatesPath))

	ethernetShape = record(networkFields, integers("vlanId"), flags("smartLink privateNetwork"), texts("fabricUri"), link("subnetUri", SubnetsPath),
		enum("purpose", "General Management VMMigration FaultTolerance ISCSI"),
		enum("ethernetNetworkType", "Tagged Untagged Tunnel"))
	fcShape = record(networkFields, integers("linkStabilityTime"), flags("autoLoginRedistribution"),
		texts("managedSanUri fabricUri"), enum("fabricType", "FabricAttach DirectAttach"))
	fcoeShape       = record(networkFields, integers("vlanId"), texts("managedSanUri fabricUri"))
	networkSetShape = record(networkFields, links("networkUris", EthernetNetworksPath), link("nativeNetworkUri", EthernetNetworksPath),
		since(1200, enum("networkSetType", "Regular Large")))
	connectionTemplateShape = record(resourceFields, section("bandwidth", integers("typicalBandwidth maximumBandwidth")))
)

func (s *Simulator) serveNetworks() {
	s.serveNetwork(&crud{
		kind:    kind{path: EthernetNetworksPath, shape: ethernetShape, types: map[int]string{0: "ethernet-networkV4"}},
		prepare: prepareEthernetNetwork,
	})
	s.serveNetwork(&crud{
		kind:    kind{path: FCNetworksPath, shape: fcShape, types: map[int]string{0: "fc-networkV4"}},
		prepare: prepareFCNetwork, updatesAtOnce: true,
	})
	s.serveNetwork(&crud{
		kind:    kind{path: FCoENetworksPath, shape: fcoeShape, types: map[int]string{0: "fcoe-networkV4"}},
		prepare: prepareFCoENetwork,
	})
	s.serveNetwork(&crud{
		kind:    kind{path: NetworkSetsPath, shape: networkSetShape, types: map[int]string{0: "network-setV4", 1200: "network-setV5"}},
		prepare: s.prepareNetworkSet,
	})

	templates := &crud{
		kind:    kind{path: ConnectionTemplatesPath, shape: connectionTemplateShape, types: map[int]string{0: "connection-template"}},
		prepare: prepareConnectionTemplate, updatesAtOnce: true,
	}
	s.serveReads(&templates.kind)
	s.handle(http.MethodPut, ConnectionTemplatesPath+"/{id}", func(c *call) (reply, error) { return s.write(c, templates) })
}

// serveNetwork adds what networks share: a connection template, and profiles that use them.
func (s *Simulator) serveNetwork(k *crud) {
	k.commit, k.checkUnused, k.cleanUp = s.commitNetwork, s.checkNetworkUnused, s.cleanUpNetwork
	k.beforeDelete = s.noteNetworkDeleted
	s.serveCRUD(k)
}

func prepareEthernetNetwork(old, doc object) error {
	if err := keepFixed(old, doc, "vlanId"); err != nil {
		return err
	}
	doc.fill(object{
		"ethernetNetworkType": "Tagged", "purpose": "General", "vlanId": 0,
		"smartLink": false, "privateNetwork": false, "subnetUri": nil, "fabricUri": nil,
	})
	if doc.text("ethernetNetworkType") != "Tagged" {
		return nil
	}
	return checkVLAN(doc, 1)
}

func prepareFCNetwork(_, doc object) error {
	doc.fill(object{
		"fabricType": "FabricAttach", "linkStabilityTime": 30, "autoLoginRedistribution": false,
		"managedSanUri": nil, "fabricUri": nil,
	})
	return nil
}

func prepareFCoENetwork(old, doc object) error {
	if err := keepFixed(old, doc, "vlanId"); err != nil {
		return err
	}
	doc.fill(object{"managedSanUri": nil, "fabricUri": nil})
	return checkVLAN(doc, 2)
}

func checkVLAN(doc object, lowest int) error {
	if id := doc.number("vlanId"); id < lowest || id > maxVLAN {
		return invalid("CRM_INVALID_VLAN_ID", "The vlanId must be from %d to %d.", lowest, maxVLAN)
	}
	return nil
}

func (s *Simulator) prepareNetworkSet(old, doc object) error {
	doc.fill(object{"networkUris": []any{}, "nativeNetworkUri": nil, "networkSetType": "Regular"})
	if native := doc.text("nativeNetworkUri"); native != "" && !slices.Contains(doc.texts("networkUris"), native) {
		return invalid("CRM_NATIVE_NETWORK_NOT_IN_SET", "The nativeNetworkUri must be one of the networkUris.")
	}
	return s.checkSetCarried(old, doc)
}

func prepareConnectionTemplate(old, doc object) error {
	doc.set(old.pick("state", "status"))
	bandwidth := doc.ensure("bandwidth").fill(defaultBandwidth())
	if typical := bandwidth.number("typicalBandwidth"); typical < 0 || typical > bandwidth.number("maximumBandwidth") {
		return invalid("CRM_INVALID_BANDWIDTH", "The typicalBandwidth must be from 0 to the maximumBandwidth.")
	}
	return nil
}

func defaultBandwidth() object {
	return object{"typicalBandwidth": defaultTypicalMbps, "maximumBandwidth": defaultMaximumMbps}
}

func newConnectionTemplate(name string, bandwidth object) object {
	return object{"name": name, "description": nil, "state": "Active", "status": "OK", "bandwidth": bandwidth}
}

func (s *Simulator) commitNetwork(doc object) {
	s.noteSetEdited(doc)
	template := s.docs[doc.uri()].text("connectionTemplateUri")
	if template == "" {
		template = newURI(ConnectionTemplatesPath)
		s.put(template, newConnectionTemplate("name-"+idOf(template), defaultBandwidth().set(s.docs[defaultTemplateURI].child("bandwidth"))))
	}
	doc.set(object{"connectionTemplateUri": template, "description": doc["description"], "state": "Active", "status": "OK"})
}

func (s *Simulator) checkNetworkUnused(doc object) error {
	if !s.switches.RefuseDeleteInUse {
		return nil
	}
	return s.checkUnused(doc, ProfilesPath, TemplatesPath)
}

func (s *Simulator) cleanUpNetwork(doc object) {
	s.drop(doc.text("connectionTemplateUri"))
	s.unplugNetwork(doc.uri())
	for _, set := range s.members(NetworkSetsPath) {
		if !slices.Contains(set.texts("networkUris"), doc.uri()) {
			continue
		}
		if set.text("nativeNetworkUri") == doc.uri() {
			set["nativeNetworkUri"] = nil
		}
		s.change(set.uri(), object{"networkUris": without(set.texts("networkUris"), doc.uri())})
	}
}

func without(items []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == unwanted })
}
