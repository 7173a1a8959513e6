package simulator

import (
	"net/http"
	"slices"
	"strings"
)

const secretFormat = "SecuritySensitive"

var sanManagerShape = record(resourceFields, flags("isInternal"),
	texts("providerDisplayName providerUri deviceManagerVersion managedSansUri refreshState"),
	sections("connectionInfo", texts("name displayName valueFormat valueType"), flags("required"), fields{"value": {}}))

// connectionField describes one entry of connectionInfo. Its value is the default.
func connectionField(name, format string, required bool, value any) object {
	valueType := map[jsonType]string{jsonText: "String", jsonInteger: "Integer", jsonFlag: "Boolean"}[typeOf(plain(value))]
	return object{"name": name, "displayName": name, "required": required, "value": value, "valueFormat": format, "valueType": valueType}
}

func (s *Simulator) addSANProviders() {
	host := connectionField("Host", "IPAddressOrHostname", true, "")
	login := []object{host, connectionField("Username", "None", true, ""), connectionField("Password", secretFormat, true, "")}
	snmp := []object{
		host, connectionField("SnmpPort", "None", true, 161), connectionField("SnmpUserName", "None", true, ""), connectionField("SnmpAuthLevel", "None", true, ""),
		connectionField("SnmpAuthProtocol", "None", false, ""), connectionField("SnmpAuthString", secretFormat, false, ""),
		connectionField("SnmpPrivProtocol", "None", false, ""), connectionField("SnmpPrivString", secretFormat, false, ""),
	}
	add := func(name, displayName string, info ...object) {
		s.addNamed(SANProvidersPath, name, object{
			"displayName": displayName, "deviceManagersUri": inventoryURI(SANProvidersPath, name) + "/device-managers", "defaultConnectionInfo": info,
		})
	}
	add("FabricOS San Plugin", "Brocade FOS Switch", append(slices.Clone(login), connectionField("UseHttps", "None", true, true))...)
	add("Brocade San Plugin", "Brocade Network Advisor", append(slices.Clone(login), connectionField("Port", "None", true, 5989), connectionField("UseSsl", "None", true, true))...)
	add("Cisco San Plugin", "Cisco", snmp...)
	add("HPE San Plugin", "HPE", snmp...)
}

func (s *Simulator) addSANManagerInventory() {
	s.addSANProviders()
	provider := s.members(SANProvidersPath)[0]
	manager := newSANManager(inventoryURI(SANManagersPath, SANManagerName), provider)
	info := manager.objects("connectionInfo")
	find(info, "name", "Host")["value"], find(info, "name", "Username")["value"] = SANManagerName, "admin"
	s.storeSANManager(manager.set(object{"name": SANManagerName}))
	s.addManagedSAN(manager, ManagedSANName)
	s.addManagedSAN(manager, "SAN-B")
}

func (s *Simulator) serveSANManagers() {
	k := &crud{
		kind:        kind{path: SANManagersPath, shape: sanManagerShape, types: map[int]string{0: "FCDeviceManagerV2"}},
		checkUnused: s.checkSANManagerUnused, cleanUp: s.cleanUpSANManager,
	}
	s.serveReads(&k.kind)
	s.serveReadOnly(SANProvidersPath, ManagedSANsPath)
	s.handle(http.MethodPost, SANProvidersPath+"/{id}/device-managers", s.createSANManager)
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) {
		return s.updateInTask(c, &k.kind, s.prepareSANManager, s.storeSANManager)
	})
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) { return s.delete(c, k) })
	for _, pattern := range []string{ManagedSANsPath, ManagedSANsPath + "/{id}"} {
		read := s.routes[http.MethodGet+" "+pattern]
		s.handle(http.MethodGet, pattern, func(c *call) (reply, error) {
			s.associateNetworks()
			return read(c)
		})
	}
}

func newSANManager(uri string, provider object) object {
	return object{}.set(object{
		"uri": uri, "state": "Managed", "status": "OK", "refreshState": "Stable", "isInternal": false, "deviceManagerVersion": "9.1.1",
		"description": provider["displayName"], "providerDisplayName": provider["displayName"], "providerUri": provider.uri(),
		"managedSansUri": uri + "/managed-sans", "connectionInfo": provider["defaultConnectionInfo"],
	})
}

func (s *Simulator) createSANManager(c *call) (reply, error) {
	manager, err := s.decodeObject(c, sanManagerShape)
	if err != nil {
		return reply{}, err
	}
	blank := newSANManager(newURI(SANManagersPath), c.doc)
	if err := s.prepareSANManager(blank, manager.set(blank.pick("uri"))); err != nil {
		return reply{}, err
	}
	return s.start(c, job{name: TaskCreate, resource: manager, apply: func() error {
		if err := s.checkName(manager); err != nil {
			return err
		}
		s.storeSANManager(manager)
		s.addManagedSAN(manager, "SAN of "+manager.name())
		return nil
	}})
}

// prepareSANManager lays the entries that were sent over the old ones. A manager is named after its host.
func (s *Simulator) prepareSANManager(old, doc object) error {
	keepReported(old, doc, "state", "status", "refreshState", "isInternal", "deviceManagerVersion", "description", "providerUri", "managedSansUri")
	info := old.clone().objects("connectionInfo")
	for _, sent := range doc.objects("connectionInfo") {
		switch entry := find(info, "name", sent["name"]); {
		case entry == nil:
			return invalid("INVALID_CONNECTION_INFO", "The provider %q takes no %q.", old.text("providerDisplayName"), sent.name())
		case sent["value"] == nil:
		case entry["value"] != nil && typeOf(sent["value"]) != typeOf(entry["value"]):
			return invalid("INVALID_CONNECTION_INFO", "The value of %s must be of the type %s.", sent.name(), entry.text("valueType"))
		default:
			entry["value"] = sent["value"]
		}
	}
	for _, entry := range info {
		isKept := entry.text("valueFormat") == secretFormat && s.docs[old.uri()] != nil
		if entry.flag("required") && !entry.has("value") && !isKept {
			return invalid("INVALID_CONNECTION_INFO", "The provider %q needs %s.", old.text("providerDisplayName"), entry.name())
		}
	}
	secret := "Password"
	if find(info, "name", secret) == nil {
		secret = "SnmpAuthString"
	}
	doc.set(object{"connectionInfo": info, "name": find(info, "name", "Host")["value"]})
	return firstError(
		func() error { return keepFixed(old, doc, "providerDisplayName") },
		func() error { return s.checkName(doc) },
		func() error {
			return s.logInAgain(doc.uri(), doc.name(), secret, find(info, "name", secret).text("value"))
		},
	)
}

func (s *Simulator) storeSANManager(manager object) {
	for _, entry := range manager.objects("connectionInfo") {
		if entry.text("valueFormat") == secretFormat {
			s.keepDeviceSecret(manager.uri(), entry.name(), entry.text("value"))
			entry["value"] = ""
		}
	}
	s.put(manager.uri(), manager)["category"] = "fc-device-managers"
	for _, san := range s.sansOf(manager) {
		san["deviceManagerName"] = manager.name()
	}
}

func (s *Simulator) sansOf(manager object) []object {
	return s.membersWith(ManagedSANsPath, "deviceManagerUri", manager.uri())
}

func (s *Simulator) addManagedSAN(manager object, name string) {
	uri := inventoryURI(ManagedSANsPath, manager.uri()+name)
	id := strings.ToUpper(idOf(uri))
	s.put(uri, object{
		"type": "FCSanV3", "name": name, "state": "Managed", "status": "OK", "imported": true, "sanType": "Fabric", "vLanId": 0,
		"deviceManagerUri": manager.uri(), "deviceManagerName": manager.name(), "providerName": manager["providerDisplayName"],
		"principalSwitch": "10:00:00:27:F8:00:" + id[:2] + ":" + id[2:4], "isFcCapable": true, "isFcoeCapable": false,
		"zoningState": "Zoned", "sanPolicy": object{"zoningPolicy": "SingleInitiatorAllTargets", "enableAliasing": true}, "associatedNetworks": []any{},
	})["category"] = "fc-sans"
}

// associateNetworks lists in each SAN the networks that name it.
func (s *Simulator) associateNetworks() {
	for _, san := range s.members(ManagedSANsPath) {
		associated := []object{}
		for _, network := range s.networksOf(san) {
			associated = append(associated, network.pick("uri", "name"))
		}
		san.set(object{"associatedNetworks": associated})
	}
}

func (s *Simulator) networksOf(san object) []object {
	return append(s.membersWith(FCNetworksPath, "managedSanUri", san.uri()), s.membersWith(FCoENetworksPath, "managedSanUri", san.uri())...)
}

func (s *Simulator) checkSANManagerUnused(manager object) error {
	for _, san := range s.sansOf(manager) {
		if err := s.checkUnused(san, FCNetworksPath, FCoENetworksPath); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulator) cleanUpSANManager(manager object) {
	for _, san := range s.sansOf(manager) {
		s.drop(san.uri())
	}
	delete(s.deviceSecrets, manager.uri())
}
