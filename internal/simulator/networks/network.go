package networks

import (
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	DefaultTypicalMbps = 2500
	defaultMaximumMbps = 10000
	maxVLAN            = 4094

	// defaultTemplateURI has the bandwidth that a new network starts with.
	defaultTemplateURI = rest.ConnectionTemplatesPath + "/defaultConnectionTemplate"
)

var (
	networkFields = core.Join(core.ResourceFields, core.ScopeFields,
		core.Link("connectionTemplateUri", rest.ConnectionTemplatesPath))

	ethernetShape = core.Record(networkFields, core.Integers("vlanId"), core.Flags("smartLink privateNetwork"),
		core.Texts("fabricUri"), core.Link("subnetUri", rest.SubnetsPath),
		core.Enum("purpose", "General Management VMMigration FaultTolerance ISCSI"),
		core.Enum("ethernetNetworkType", "Tagged Untagged Tunnel"))
	fcShape = core.Record(networkFields, core.Integers("linkStabilityTime"), core.Flags("autoLoginRedistribution"),
		core.Texts("managedSanUri fabricUri"), core.Enum("fabricType", "FabricAttach DirectAttach"))
	fcoeShape       = core.Record(networkFields, core.Integers("vlanId"), core.Texts("managedSanUri fabricUri"))
	networkSetShape = core.Record(networkFields, core.Links("networkUris", rest.EthernetNetworksPath),
		core.Link("nativeNetworkUri", rest.EthernetNetworksPath),
		core.Since(1200, core.Enum("networkSetType", "Regular Large")))
	connectionTemplateShape = core.Record(core.ResourceFields,
		core.Section("bandwidth", core.Integers("typicalBandwidth maximumBandwidth")))
)

func (s *Family) serveNetworks() {
	s.serveNetwork(&core.CRUD{
		Kind: core.Kind{
			Path: rest.EthernetNetworksPath, Shape: ethernetShape, Types: map[int]string{0: "ethernet-networkV4"},
		},
		Prepare: prepareEthernetNetwork,
	})
	s.serveNetwork(&core.CRUD{
		Kind:    core.Kind{Path: rest.FCNetworksPath, Shape: fcShape, Types: map[int]string{0: "fc-networkV4"}},
		Prepare: prepareFCNetwork, UpdatesAtOnce: true,
	})
	s.serveNetwork(&core.CRUD{
		Kind:    core.Kind{Path: rest.FCoENetworksPath, Shape: fcoeShape, Types: map[int]string{0: "fcoe-networkV4"}},
		Prepare: prepareFCoENetwork,
	})
	s.serveNetwork(&core.CRUD{
		Kind: core.Kind{
			Path: rest.NetworkSetsPath, Shape: networkSetShape, Types: map[int]string{0: "network-setV4", 1200: "network-setV5"},
		},
		Prepare: s.prepareNetworkSet,
	})

	templates := &core.CRUD{
		Kind: core.Kind{
			Path: rest.ConnectionTemplatesPath, Shape: connectionTemplateShape, Types: map[int]string{0: "connection-template"},
		},
		Prepare: prepareConnectionTemplate, UpdatesAtOnce: true,
	}
	s.ServeReads(&templates.Kind)
	s.Handle(http.MethodPut, rest.ConnectionTemplatesPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.Write(c, templates)
	})
}

// serveNetwork adds what networks share: a connection template, and profiles that use them.
func (s *Family) serveNetwork(k *core.CRUD) {
	k.Commit, k.CheckUnused, k.CleanUp = s.commitNetwork, s.checkNetworkUnused, s.cleanUpNetwork
	k.BeforeDelete = s.activity.NoteNetworkDeleted
	s.ServeCRUD(k)
}

func prepareEthernetNetwork(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "vlanId"); err != nil {
		return err
	}
	doc.Fill(core.Object{
		"ethernetNetworkType": "Tagged", "purpose": "General", "vlanId": 0,
		"smartLink": false, "privateNetwork": false, "subnetUri": nil, "fabricUri": nil,
	})
	if doc.Text("ethernetNetworkType") != "Tagged" {
		return nil
	}
	return checkVLAN(doc, 1)
}

func prepareFCNetwork(_, doc core.Object) error {
	doc.Fill(core.Object{
		"fabricType": "FabricAttach", "linkStabilityTime": 30, "autoLoginRedistribution": false,
		"managedSanUri": nil, "fabricUri": nil,
	})
	return nil
}

func prepareFCoENetwork(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "vlanId"); err != nil {
		return err
	}
	doc.Fill(core.Object{"managedSanUri": nil, "fabricUri": nil})
	return checkVLAN(doc, 2)
}

func checkVLAN(doc core.Object, lowest int) error {
	id := doc.Number("vlanId")
	if id < lowest || id > maxVLAN {
		return core.Invalid("CRM_INVALID_VLAN_ID", "The vlanId must be from %d to %d.", lowest, maxVLAN)
	}
	return nil
}

func (s *Family) prepareNetworkSet(old, doc core.Object) error {
	doc.Fill(core.Object{"networkUris": []any{}, "nativeNetworkUri": nil, "networkSetType": "Regular"})
	native := doc.Text("nativeNetworkUri")
	if native != "" && !slices.Contains(doc.Texts("networkUris"), native) {
		return core.Invalid("CRM_NATIVE_NETWORK_NOT_IN_SET", "The nativeNetworkUri must be one of the networkUris.")
	}
	return s.fabric.CheckSetCarried(old, doc)
}

func prepareConnectionTemplate(old, doc core.Object) error {
	doc.Set(old.Pick("state", "status"))
	bandwidth := doc.Ensure("bandwidth").Fill(DefaultBandwidth())
	typical := bandwidth.Number("typicalBandwidth")
	if typical < 0 || typical > bandwidth.Number("maximumBandwidth") {
		return core.Invalid("CRM_INVALID_BANDWIDTH", "The typicalBandwidth must be from 0 to the maximumBandwidth.")
	}
	return nil
}

func DefaultBandwidth() core.Object {
	return core.Object{"typicalBandwidth": DefaultTypicalMbps, "maximumBandwidth": defaultMaximumMbps}
}

func newConnectionTemplate(name string, bandwidth core.Object) core.Object {
	return core.Object{"name": name, "description": nil, "state": "Active", "status": "OK", "bandwidth": bandwidth}
}

func (s *Family) commitNetwork(doc core.Object) {
	s.activity.NoteSetEdited(doc)
	if core.CollectionOf(doc.URI()) == rest.NetworkSetsPath {
		s.fabric.TrackNetworkSet(doc)
	}
	template := s.Docs[doc.URI()].Text("connectionTemplateUri")
	if template == "" {
		template = core.NewURI(rest.ConnectionTemplatesPath)
		s.Put(template, newConnectionTemplate("name-"+core.IDOf(template),
			DefaultBandwidth().Set(s.Docs[defaultTemplateURI].Child("bandwidth"))))
	}
	doc.Set(core.Object{
		"connectionTemplateUri": template, "description": doc["description"], "state": "Active", "status": "OK",
	})
}

func (s *Family) checkNetworkUnused(doc core.Object) error {
	if !s.Switches.RefuseDeleteInUse {
		return nil
	}
	return s.CheckUnused(doc, rest.ProfilesPath, rest.TemplatesPath)
}

func (s *Family) cleanUpNetwork(doc core.Object) {
	s.Drop(doc.Text("connectionTemplateUri"))
	s.fabric.UnplugNetwork(doc.URI())
	for _, set := range s.Members(rest.NetworkSetsPath) {
		if !slices.Contains(set.Texts("networkUris"), doc.URI()) {
			continue
		}
		if set.Text("nativeNetworkUri") == doc.URI() {
			set["nativeNetworkUri"] = nil
		}
		s.Change(set.URI(), core.Object{"networkUris": core.Without(set.Texts("networkUris"), doc.URI())})
	}
}
