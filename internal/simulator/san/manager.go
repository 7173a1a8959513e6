package san

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const secretFormat = "SecuritySensitive"

var sanManagerShape = core.Record(core.ResourceFields, core.Flags("isInternal"),
	core.Texts("providerDisplayName providerUri deviceManagerVersion managedSansUri refreshState"),
	core.Sections("connectionInfo", core.Texts("name displayName valueFormat valueType"), core.Flags("required"),
		core.Fields{"value": {}}))

// connectionField describes one entry of connectionInfo. Its value is the default.
func connectionField(name, format string, required bool, value any) core.Object {
	valueType := map[core.JSONType]string{
		core.JSONText: "String", core.JSONInteger: "Integer", core.JSONFlag: "Boolean",
	}[core.TypeOf(core.Plain(value))]
	return core.Object{
		"name": name, "displayName": name, "required": required, "value": value, "valueFormat": format,
		"valueType": valueType,
	}
}

func (s *Family) addSANProviders() {
	host := connectionField("Host", "IPAddressOrHostname", true, "")
	login := []core.Object{
		host, connectionField("Username", "None", true, ""), connectionField("Password", secretFormat, true, ""),
	}
	snmp := []core.Object{
		host, connectionField("SnmpPort", "None", true, 161), connectionField("SnmpUserName", "None", true, ""),
		connectionField("SnmpAuthLevel", "None", true, ""),
		connectionField("SnmpAuthProtocol", "None", false, ""), connectionField("SnmpAuthString", secretFormat, false, ""),
		connectionField("SnmpPrivProtocol", "None", false, ""), connectionField("SnmpPrivString", secretFormat, false, ""),
	}
	add := func(name, displayName string, info ...core.Object) {
		s.AddNamed(rest.SANProvidersPath, name, core.Object{
			"displayName": displayName, "deviceManagersUri": core.InventoryURI(rest.SANProvidersPath, name) + "/device-managers",
			"defaultConnectionInfo": info,
		})
	}
	add("FabricOS San Plugin", "Brocade FOS Switch",
		append(slices.Clone(login), connectionField("UseHttps", "None", true, true))...)
	add("Brocade San Plugin", "Brocade Network Advisor",
		append(slices.Clone(login), connectionField("Port", "None", true, 5989),
			connectionField("UseSsl", "None", true, true))...)
	add("Cisco San Plugin", "Cisco", snmp...)
	add("HPE San Plugin", "HPE", snmp...)
}

func (s *Family) addSANManagerInventory() {
	s.addSANProviders()
	provider := s.Members(rest.SANProvidersPath)[0]
	manager := newSANManager(core.InventoryURI(rest.SANManagersPath, SANManagerName), provider)
	info := manager.Objects("connectionInfo")
	core.Find(info, "name", "Host")["value"], core.Find(info, "name", "Username")["value"] = SANManagerName, "admin"
	s.storeSANManager(manager.Set(core.Object{"name": SANManagerName}))
	s.addManagedSAN(manager, ManagedSANName)
	s.addManagedSAN(manager, "SAN-B")
}

func (s *Family) serveSANManagers() {
	k := &core.CRUD{
		Kind: core.Kind{
			Path: rest.SANManagersPath, Shape: sanManagerShape, Types: map[int]string{0: "FCDeviceManagerV2"},
		},
		CheckUnused: s.checkSANManagerUnused, CleanUp: s.cleanUpSANManager,
	}
	s.ServeReads(&k.Kind)
	s.ServeReadOnly(rest.SANProvidersPath, rest.ManagedSANsPath)
	s.Handle(http.MethodPost, rest.SANProvidersPath+"/{id}/device-managers", s.createSANManager)
	s.Handle(http.MethodPut, k.Path+"/{id}", s.editSANManager)
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) { return s.Delete(c, k) })
	for _, pattern := range []string{rest.ManagedSANsPath, rest.ManagedSANsPath + "/{id}"} {
		read := s.Routes[http.MethodGet+" "+pattern]
		s.Handle(http.MethodGet, pattern, func(c *core.Call) (core.Reply, error) {
			s.associateNetworks()
			return read(c)
		})
	}
}

func newSANManager(uri string, provider core.Object) core.Object {
	return core.Object{}.Set(core.Object{
		"uri": uri, "state": "Managed", "status": "OK", "refreshState": "Stable", "isInternal": false,
		"deviceManagerVersion": "9.1.1",
		"description":          provider["displayName"], "providerDisplayName": provider["displayName"],
		"providerUri":    provider.URI(),
		"managedSansUri": uri + "/managed-sans", "connectionInfo": provider["defaultConnectionInfo"],
	})
}

func (s *Family) createSANManager(c *core.Call) (core.Reply, error) {
	manager, err := s.DecodeObject(c, sanManagerShape)
	if err != nil {
		return core.Reply{}, err
	}
	blank := newSANManager(core.NewURI(rest.SANManagersPath), c.Doc)
	if err := s.prepareSANManager(blank, manager.Set(blank.Pick("uri"))); err != nil {
		return core.Reply{}, err
	}
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: manager, Apply: func() error {
		if err := s.CheckName(manager); err != nil {
			return err
		}
		s.storeSANManager(manager)
		s.addManagedSAN(manager, "SAN of "+manager.Name())
		return nil
	}})
}

// editSANManager takes a part of the document, with no eTag or type, as HPE's clients send it.
func (s *Family) editSANManager(c *core.Call) (core.Reply, error) {
	doc, err := s.DecodeObject(c, sanManagerShape, c.Doc)
	if err == nil {
		err = s.CheckGivenETag(c, doc)
	}
	if err != nil {
		return core.Reply{}, err
	}
	if len(doc) == 1 && doc.Text("refreshState") == "RefreshPending" {
		return s.Start(c, core.Job{Name: core.TaskRefresh, Resource: c.Doc, Apply: func() error { return nil }})
	}
	doc.Remove("type")
	core.KeepReported(c.Doc, doc, "uri", "type")
	check := func() error { return s.prepareSANManager(c.Doc, doc) }
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Check: check, Apply: func() error {
		s.storeSANManager(doc)
		return nil
	}})
}

// prepareSANManager lays the entries that were sent over the old ones. A manager is named after its host.
func (s *Family) prepareSANManager(old, doc core.Object) error {
	core.KeepReported(old, doc, "state", "status", "refreshState", "isInternal", "deviceManagerVersion", "description",
		"providerUri", "managedSansUri")
	info := old.Clone().Objects("connectionInfo")
	for _, sent := range doc.Objects("connectionInfo") {
		switch entry := core.Find(info, "name", sent["name"]); {
		case entry == nil:
			return core.Invalid("INVALID_CONNECTION_INFO", "The provider %q takes no %q.", old.Text("providerDisplayName"),
				sent.Name())
		case entry.Text("valueFormat") == secretFormat && sent["value"] == "":
			return core.Invalid("INVALID_CONNECTION_INFO", "The value of %s is empty.", sent.Name())
		case sent["value"] == nil:
		case entry["value"] != nil && core.TypeOf(sent["value"]) != core.TypeOf(entry["value"]):
			return core.Invalid("INVALID_CONNECTION_INFO", "The value of %s must be of the type %s.", sent.Name(),
				entry.Text("valueType"))
		default:
			entry["value"] = sent["value"]
		}
	}
	for _, entry := range info {
		isKept := entry.Text("valueFormat") == secretFormat && s.Docs[old.URI()] != nil
		if entry.Flag("required") && !entry.Has("value") && !isKept {
			return core.Invalid("INVALID_CONNECTION_INFO", "The provider %q needs %s.", old.Text("providerDisplayName"),
				entry.Name())
		}
	}
	secret := "Password"
	if core.Find(info, "name", secret) == nil {
		secret = "SnmpAuthString"
	}
	doc.Set(core.Object{"connectionInfo": info, "name": core.Find(info, "name", "Host")["value"]})
	return core.FirstError(
		func() error { return core.KeepFixed(old, doc, "providerDisplayName") },
		func() error { return s.CheckName(doc) },
		func() error {
			return s.logInAgain(doc.URI(), doc.Name(), secret, core.Find(info, "name", secret).Text("value"))
		},
	)
}

func (s *Family) storeSANManager(manager core.Object) {
	for _, entry := range manager.Objects("connectionInfo") {
		if entry.Text("valueFormat") == secretFormat {
			s.keepDeviceSecret(manager.URI(), entry.Name(), entry.Text("value"))
			entry["value"] = ""
		}
	}
	s.Put(manager.URI(), manager)["category"] = "fc-device-managers"
	for _, san := range s.sansOf(manager) {
		san["deviceManagerName"] = manager.Name()
	}
}

func (s *Family) sansOf(manager core.Object) []core.Object {
	return s.MembersWith(rest.ManagedSANsPath, "deviceManagerUri", manager.URI())
}

func (s *Family) addManagedSAN(manager core.Object, name string) {
	uri := core.InventoryURI(rest.ManagedSANsPath, manager.URI()+name)
	id := strings.ToUpper(core.IDOf(uri))
	s.Put(uri, core.Object{
		"type": "FCSanV3", "name": name, "state": "Managed", "status": "OK", "imported": true, "sanType": "Fabric",
		"vLanId":           0,
		"deviceManagerUri": manager.URI(), "deviceManagerName": manager.Name(),
		"providerName":    manager["providerDisplayName"],
		"principalSwitch": "10:00:00:27:F8:00:" + id[:2] + ":" + id[2:4], "isFcCapable": true, "isFcoeCapable": false,
		"zoningState": "Zoned", "sanPolicy": core.Object{"zoningPolicy": "SingleInitiatorAllTargets", "enableAliasing": true},
		"associatedNetworks": []any{},
	})["category"] = "fc-sans"
}

// associateNetworks lists in each SAN the networks that name it.
func (s *Family) associateNetworks() {
	for _, san := range s.Members(rest.ManagedSANsPath) {
		associated := []core.Object{}
		for _, network := range s.networksOf(san) {
			associated = append(associated, network.Pick("uri", "name"))
		}
		san.Set(core.Object{"associatedNetworks": associated})
	}
}

func (s *Family) networksOf(san core.Object) []core.Object {
	return append(s.MembersWith(rest.FCNetworksPath, "managedSanUri", san.URI()),
		s.MembersWith(rest.FCoENetworksPath, "managedSanUri", san.URI())...)
}

func (s *Family) checkSANManagerUnused(manager core.Object) error {
	for _, san := range s.sansOf(manager) {
		if err := s.CheckUnused(san, rest.FCNetworksPath, rest.FCoENetworksPath); err != nil {
			return err
		}
	}
	return nil
}

func (s *Family) cleanUpSANManager(manager core.Object) {
	for _, san := range s.sansOf(manager) {
		s.Drop(san.URI())
	}
	delete(s.deviceSecrets, manager.URI())
}
