package simulator

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// HypervisorManagersPath is the collection of hypervisor managers.
const HypervisorManagersPath = "/rest/hypervisor-managers"

var (
	clusterSettingsFields = join(enum("type", "Vmware HyperV"), enum("virtualSwitchType", "Standard Distributed"),
		texts("distributedSwitchVersion distributedSwitchUsage"), flags("multiNicVMotion drsEnabled haEnabled"))

	hypervisorManagerShape = record(resourceFields, scopeFields, enum("hypervisorType", "Vmware HyperV"), integers("port"),
		texts("displayName username password uuid version refreshState stateReason"), textLists("availableDvsVersions"),
		section("preferences", clusterSettingsFields), sections("resourcePaths", texts("userPath actualPath")))
)

func (s *Simulator) serveHypervisorManagers() {
	k := &crud{
		kind:        kind{path: HypervisorManagersPath, shape: hypervisorManagerShape, types: map[int]string{0: "HypervisorManagerV2"}},
		checkUnused: func(doc object) error { return s.checkUnused(doc, ClusterProfilesPath) },
		cleanUp:     s.forgetClusters,
	}
	s.serveCRUD(k)
	write := func(c *call) (reply, error) { return s.writeHypervisorManager(c, k) }
	s.handle(http.MethodPost, k.path, write)
	s.handle(http.MethodPut, k.path+"/{id}", write)
}

// writeHypervisorManager leaves the connection to the task, which is where a refusal of it shows.
func (s *Simulator) writeHypervisorManager(c *call, k *crud) (reply, error) {
	doc, err := s.decodeResource(c, &k.kind)
	if err != nil {
		return reply{}, err
	}
	login := doc.pick("username", "password").set(object{"hostname": doc.name()})
	if c.doc != nil {
		// An update may leave the password out.
		login.fill(object{"password": cmp.Or(s.managerPasswords[c.uri], "unknown")})
	}
	checkName := func() error { return s.checkName(doc) }
	if err := firstError(checkName, func() error { return checkCredentialsGiven(login) }, func() error { return prepareHypervisorManager(c.doc, doc) }); err != nil {
		return reply{}, err
	}
	connect := func() error { return s.connectToManager(c.doc, login) }
	return s.start(c, job{name: writeName(c.doc), resource: doc, check: connect, apply: func() error {
		if err := checkName(); err != nil {
			return err
		}
		s.managerPasswords[doc.uri()] = login.text("password")
		s.save(k, doc)
		return nil
	}})
}

func (s *Simulator) connectToManager(old, login object) error {
	host := login.text("hostname")
	if err := s.checkReachable(host); err != nil {
		return err
	}
	// The trust store cannot be listed, so a snapshot lacks it.
	if !s.trusts(host) && (!s.loaded[old.uri()] || !strings.EqualFold(old.name(), host)) {
		return invalid("HYPERVISOR_MANAGER_SECURE_CONNECTION_FAILED", "The appliance does not trust the certificate of %s.", host).
			advise("Add the certificate to the trust store and try again.")
	}
	return s.logInToDevice(login)
}

func prepareHypervisorManager(old, doc object) error {
	if err := keepFixed(old, doc, "hypervisorType"); err != nil {
		return err
	}
	found := object{
		"uuid": strings.ToUpper(inventoryID(doc.name())), "version": "8.0.3", "availableDvsVersions": []string{"7.0.0", "8.0.0"},
		"resourcePaths": []object{{"userPath": "DC1", "actualPath": "DC1/host"}, {"userPath": "DC2", "actualPath": "DC2/host"}},
	}
	if old != nil {
		found = old.pick("uuid", "version", "availableDvsVersions", "resourcePaths")
	}
	doc.set(found).set(object{"password": nil, "state": "Connected", "stateReason": nil, "status": "OK", "refreshState": "NotRefreshing"})
	doc.fill(object{"hypervisorType": "Vmware", "displayName": doc.name(), "description": nil, "port": 443})
	return prepareClusterSettings(doc, "preferences", doc, object{
		"type": doc["hypervisorType"], "virtualSwitchType": "Standard", "distributedSwitchVersion": nil, "distributedSwitchUsage": nil,
		"multiNicVMotion": false, "drsEnabled": true, "haEnabled": false,
	})
}

func prepareClusterSettings(doc object, key string, manager, defaults object) error {
	if len(doc.child(key)) > 0 && !doc.child(key).has("type") {
		return invalid("MISSING_REQUIRED_FIELD", "The type of %s is required.", key)
	}
	settings := doc.ensure(key).fill(defaults)
	if offered := manager.texts("availableDvsVersions"); settings.text("virtualSwitchType") == "Distributed" && !slices.Contains(offered, settings.text("distributedSwitchVersion")) {
		return invalid("INVALID_DISTRIBUTED_SWITCH_VERSION", "The distributedSwitchVersion must be one of %s.", strings.Join(offered, ", "))
	}
	return nil
}
