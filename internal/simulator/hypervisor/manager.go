package hypervisor

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

var (
	clusterSettingsFields = core.Join(core.Enum("type", "Vmware HyperV"),
		core.Enum("virtualSwitchType", "Standard Distributed"),
		core.Texts("distributedSwitchVersion distributedSwitchUsage"), core.Flags("multiNicVMotion drsEnabled haEnabled"))

	hypervisorManagerShape = core.Record(core.ResourceFields, core.ScopeFields,
		core.Enum("hypervisorType", "Vmware HyperV"), core.Integers("port"),
		core.Texts("displayName username password uuid version refreshState stateReason"),
		core.TextLists("availableDvsVersions"),
		core.Section("preferences", clusterSettingsFields), core.Sections("resourcePaths", core.Texts("userPath actualPath")))
)

func (s *Family) serveHypervisorManagers() {
	k := &core.CRUD{
		Kind: core.Kind{
			Path: rest.HypervisorManagersPath, Shape: hypervisorManagerShape, Types: map[int]string{0: "HypervisorManagerV2"},
		},
		CheckUnused: func(doc core.Object) error { return s.CheckUnused(doc, rest.ClusterProfilesPath) },
		CleanUp:     s.forgetClusters,
	}
	s.ServeCRUD(k)
	write := func(c *core.Call) (core.Reply, error) { return s.writeHypervisorManager(c, k) }
	s.Handle(http.MethodPost, k.Path, write)
	s.Handle(http.MethodPut, k.Path+"/{id}", write)
}

// writeHypervisorManager leaves the connection to the task, which is where a refusal of it shows.
func (s *Family) writeHypervisorManager(c *core.Call, k *core.CRUD) (core.Reply, error) {
	doc, err := s.DecodeResource(c, &k.Kind)
	if err != nil {
		return core.Reply{}, err
	}
	login := doc.Pick("username", "password").Set(core.Object{"hostname": doc.Name()})
	if c.Doc != nil {
		// An update may leave the password out.
		login.Fill(core.Object{"password": cmp.Or(s.managerPasswords[c.URI], "unknown")})
	}
	checkName := func() error { return s.CheckName(doc) }
	if err := core.FirstError(checkName, func() error { return devices.CheckCredentialsGiven(login) }, func() error {
		return prepareHypervisorManager(c.Doc, doc)
	}); err != nil {
		return core.Reply{}, err
	}
	connect := func() error { return s.connectToManager(c.Doc, login) }
	return s.Start(c, core.Job{Name: core.WriteName(c.Doc), Resource: doc, Check: connect, Apply: func() error {
		if err := checkName(); err != nil {
			return err
		}
		s.managerPasswords[doc.URI()] = login.Text("password")
		s.Save(k, doc)
		return nil
	}})
}

func (s *Family) connectToManager(old, login core.Object) error {
	host := login.Text("hostname")
	if err := s.devices.CheckReachable(host); err != nil {
		return err
	}
	isNewHost := !s.Loaded[old.URI()] || !strings.EqualFold(old.Name(), host)
	// The trust store cannot be listed, so a snapshot lacks it.
	if !s.appliance.Trusts(host) && isNewHost {
		return core.Invalid("HYPERVISOR_MANAGER_SECURE_CONNECTION_FAILED",
			"The appliance does not trust the certificate of %s.", host).
			Advise("Add the certificate to the trust store and try again.")
	}
	return s.devices.LogInToDevice(login)
}

func prepareHypervisorManager(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "hypervisorType"); err != nil {
		return err
	}
	found := core.Object{
		"uuid": strings.ToUpper(core.InventoryID(doc.Name())), "version": "8.0.3",
		"availableDvsVersions": []string{"7.0.0", "8.0.0"},
		"resourcePaths": []core.Object{
			{"userPath": "DC1", "actualPath": "DC1/host"}, {"userPath": "DC2", "actualPath": "DC2/host"},
		},
	}
	if old != nil {
		found = old.Pick("uuid", "version", "availableDvsVersions", "resourcePaths")
	}
	doc.Set(found).Set(core.Object{
		"password": nil, "state": "Connected", "stateReason": nil, "status": "OK", "refreshState": "NotRefreshing",
	})
	doc.Fill(core.Object{"hypervisorType": "Vmware", "displayName": doc.Name(), "description": nil, "port": 443})
	return prepareClusterSettings(doc, "preferences", doc, core.Object{
		"type": doc["hypervisorType"], "virtualSwitchType": "Standard", "distributedSwitchVersion": nil,
		"distributedSwitchUsage": nil,
		"multiNicVMotion":        false, "drsEnabled": true, "haEnabled": false,
	})
}

func prepareClusterSettings(doc core.Object, key string, manager, defaults core.Object) error {
	if len(doc.Child(key)) > 0 && !doc.Child(key).Has("type") {
		return core.Invalid("MISSING_REQUIRED_FIELD", "The type of %s is required.", key)
	}
	settings := doc.Ensure(key).Fill(defaults)
	offered := manager.Texts("availableDvsVersions")
	if settings.Text("virtualSwitchType") == "Distributed" &&
		!slices.Contains(offered, settings.Text("distributedSwitchVersion")) {
		return core.Invalid("INVALID_DISTRIBUTED_SWITCH_VERSION", "The distributedSwitchVersion must be one of %s.",
			strings.Join(offered, ", "))
	}
	return nil
}
