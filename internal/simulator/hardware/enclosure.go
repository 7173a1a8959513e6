package hardware

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

// C7000BladeTypeName is the type of the blades that come with a c7000 enclosure.
const C7000BladeTypeName = "BL460c Gen10 1"

const (
	synergyInterconnectBays = 6
	c7000InterconnectBays   = 8
	c7000DeviceBays         = 16
	c7000Blades             = 2
)

var (
	addEnclosureShape = core.Record(devices.CredentialFields, licensingField, core.Flags("force forceInstallFirmware"),
		core.Links("initialScopeUris", rest.ScopesPath),
		core.Link("enclosureGroupUri", rest.EnclosureGroupsPath), core.Link("firmwareBaselineUri", rest.FirmwarePath),
		core.Enum("state", "Monitored"), core.Enum("updateFirmwareOn", "EnclosureOnly SharedInfrastructureOnly"))
	bayPowerPath = regexp.MustCompile(`^/(deviceBays|interconnectBays)/(\d+)/bayPowerState$`)
)

func (s *Family) serveEnclosures() {
	s.ServeReadOnly(rest.EnclosuresPath)
	s.Handle(http.MethodPost, rest.EnclosuresPath, s.addEnclosure)
	s.Handle(http.MethodPatch, rest.EnclosuresPath+"/{id}", s.patchEnclosure)
	s.Handle(http.MethodPut, rest.EnclosuresPath+"/{id}/refreshState", s.refreshEnclosure)
	s.Handle(http.MethodDelete, rest.EnclosuresPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		if c.Doc.Text("enclosureType") != "C7000" {
			return core.Reply{}, core.Invalid("OPERATION_NOT_SUPPORTED",
				"%s cannot be removed while it is linked to the appliance.", core.Mention(c.Doc))
		}
		return s.devices.StartRemoval(c, s.BladesOf(c.URI))
	})
}

func (s *Family) BladesOf(enclosure string) []core.Object {
	return slices.DeleteFunc(s.Members(rest.HardwarePath), func(server core.Object) bool {
		return server.Text("locationUri") != enclosure
	})
}

// completeEnclosure fills in what every enclosure reports.
func (s *Family) completeEnclosure(enclosure core.Object, model string, interconnectBays int) {
	bays := make([]core.Object, interconnectBays)
	for i := range bays {
		bays[i] = core.Object{
			"bayNumber": i + 1, "bayPowerState": "Unknown", "interconnectUri": nil, "logicalInterconnectUri": nil,
		}
	}
	enclosure.Fill(core.Object{
		"uuid": core.IDOf(enclosure.URI()), "enclosureModel": model, "partNumber": "000000-B21", "stateReason": "None",
		"uidState":     "Off",
		"refreshState": "NotRefreshing", "licensingIntent": "NotApplicable", "isFwManaged": false, "fwBaselineName": nil,
		"fwBaselineUri":        nil,
		"forceInstallFirmware": false, "interconnectBayCount": interconnectBays, "interconnectBays": bays,
	})
	for _, bay := range enclosure.Objects("deviceBays") {
		bay.Fill(core.Object{
			"type": "DeviceBayV400", "category": "device-bays",
			"uri":           fmt.Sprintf("%s/device-bays/%d", enclosure.URI(), bay.Number("bayNumber")),
			"bayPowerState": "Unknown", "coveredByDevice": bay["deviceUri"], "coveredByProfile": nil, "profileUri": nil,
			"model":                         nil,
			"availableForHalfHeightProfile": true, "availableForFullHeightProfile": false, "created": nil, "modified": nil,
			"eTag": nil,
		})
	}
}

// ShowProfileInBay makes a blade's bay name its profile.
func (s *Family) ShowProfileInBay(server core.Object) {
	bay := core.Find(s.Linked(server, "locationUri").Objects("deviceBays"), "deviceUri", server.URI())
	if bay != nil {
		profile := server["serverProfileUri"]
		bay.Set(core.Object{
			"profileUri": profile, "coveredByProfile": profile, "availableForHalfHeightProfile": profile == nil,
		})
		s.Change(server.Text("locationUri"), nil)
	}
}

func c7000URI(device string) string { return rest.EnclosuresPath + "/09" + devices.SerialOf(device) }

func (s *Family) addEnclosure(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, addEnclosureShape)
	if err != nil {
		return core.Reply{}, err
	}
	monitored, group := request.Text("state") == "Monitored", s.Linked(request, "enclosureGroupUri")
	if err := cmp.Or(devices.CheckCredentialsGiven(request), checkLicence(request, monitored)); err != nil {
		return core.Reply{}, err
	}
	if monitored != (group == nil) || strings.HasSuffix(group.Text("enclosureTypeUri"), "SY12000") {
		return core.Reply{}, core.Invalid("INVALID_ENCLOSURE_GROUP",
			"A managed enclosure needs an enclosure group for c7000 enclosures, and a monitored one takes none.")
	}
	if monitored && request.Has("firmwareBaselineUri") {
		return core.Reply{}, core.Invalid("INVALID_FIRMWARE_BASELINE",
			"The firmware of a monitored enclosure is not managed.")
	}
	uri := c7000URI(s.devices.DeviceAt(request.Text("hostname")))
	return s.devices.StartAdd(c, request, core.Object{"uri": uri}, func() core.Object { return s.Docs[uri] },
		func() { s.addC7000(uri, request) })
}

func (s *Family) addC7000(uri string, request core.Object) {
	address, serial, firmware := s.devices.Resolve(request.Text("hostname")), core.IDOf(uri)[2:], s.Linked(request,
		"firmwareBaselineUri")
	name, group := "Encl-"+serial, core.OrNull(request.Text("enclosureGroupUri"))
	s.discoverHardwareType(C7000BladeTypeName, bladeType("ProLiant BL460c Gen10", "I41", "HalfHeight"))
	bays := make([]core.Object, c7000DeviceBays)
	for i := range bays {
		bays[i] = (core.Object{"bayNumber": i + 1, "devicePresence": "Absent", "deviceUri": nil})
		if i < c7000Blades {
			bladeName := fmt.Sprintf("%s, bay %d", name, i+1)
			blade := s.addServer(bladeName, C7000BladeTypeName, s.devices.Resolve(bladeName), core.Object{
				"position": i + 1, "locationUri": uri, "serverGroupUri": group, "portMap": bladePortMap,
				"licensingIntent": request["licensingIntent"],
			}).Set(request.Pick("state"))
			bays[i].Set(core.Object{"devicePresence": "Present", "deviceUri": blade.URI()})
		}
	}
	enclosure := s.AddNamed(rest.EnclosuresPath, name,
		request.Pick("licensingIntent", "forceInstallFirmware", "initialScopeUris").Set(core.Object{
			"type": "EnclosureV8", "uri": uri, "serialNumber": serial, "state": cmp.Or(request.Text("state"), "Configured"),
			"enclosureType": "C7000", "enclosureTypeUri": "/rest/enclosure-types/c7000", "enclosureGroupUri": group,
			"deviceBayCount": c7000DeviceBays, "deviceBays": bays, "rackName": "UnnamedRack", "assetTag": "",
			"vcmMode":     group != nil,
			"isFwManaged": firmware != nil, "fwBaselineUri": firmware["uri"], "fwBaselineName": firmware["name"],
		}).Set(onboardAdministratorAt(address)))
	s.completeEnclosure(enclosure, "BladeSystem c7000 Enclosure G3", c7000InterconnectBays)
}

func onboardAdministratorAt(address string) core.Object {
	return core.Object{"activeOaPreferredIP": address, "standbyOaPreferredIP": "", "managerBays": []core.Object{
		{"bayNumber": 1, "managerType": "OA", "role": "Active", "devicePresence": "Present", "ipAddress": address},
	}}
}

func (s *Family) refreshEnclosure(c *core.Call) (core.Reply, error) {
	request, err := s.devices.DecodeRefresh(c,
		core.Section("refreshForceOptions", core.Texts("address username password")))
	if err != nil {
		return core.Reply{}, err
	}
	options := request.Child("refreshForceOptions")
	isIt := func(host string) bool {
		return c7000URI(s.devices.DeviceAt(host)) == c.URI ||
			core.Find(c.Doc.Objects("managerBays"), "ipAddress", s.devices.Resolve(host)) != nil
	}
	return s.devices.StartRefresh(c, options.Pick("username", "password").Set(core.Object{"hostname": options["address"]}),
		isIt, func(host string) {
			s.Change(c.URI, onboardAdministratorAt(s.devices.Resolve(host)))
		})
}

func (s *Family) patchEnclosure(c *core.Call) (core.Reply, error) {
	operation, err := s.OnlyOperation(c)
	if err != nil {
		return core.Reply{}, err
	}
	path, value := operation.Text("path"), operation.Text("value")
	bay := bayPowerPath.FindStringSubmatch(path)
	isC7000 := c.Doc.Text("enclosureType") == "C7000"
	isOnOrOff := value == "On" || value == "Off"
	isReset := value == "E-Fuse" || value == "Reset"
	switch {
	case operation.Text("op") != "replace":
	case path == "/name":
		return s.Start(c, core.Job{
			Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error { return s.renameEnclosure(c.URI, value) },
		})
	case path == "/rackName" && isC7000, path == "/uidState" && isOnOrOff:
		return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error {
			s.Change(c.URI, core.Object{path[1:]: value})
			return nil
		}})
	case bay != nil && isReset:
		return s.resetBay(c, bay[1], bay[2], value == "E-Fuse")
	}
	return core.Reply{}, core.UnsupportedPatch(operation)
}

// renameEnclosure renames its blades too.
func (s *Family) renameEnclosure(uri, name string) error {
	if err := s.CheckName(core.Object{"uri": uri, "name": name}); err != nil {
		return err
	}
	s.Change(uri, core.Object{"name": name})
	for _, blade := range s.BladesOf(uri) {
		s.Change(blade.URI(), core.Object{"name": fmt.Sprintf("%s, bay %d", name, blade.Number("position"))})
	}
	return nil
}

// resetBay asks nobody: the appliance e-fuses a running server too.
func (s *Family) resetBay(c *core.Call, list, number string, eFuse bool) (core.Reply, error) {
	if c.Header.Get("If-Match") == "" {
		return core.Reply{}, core.Invalid("ETAG_MISSING", "The If-Match header is required.")
	}
	bays := c.Doc.Objects(list)
	i := slices.IndexFunc(bays, func(bay core.Object) bool { return core.Scalar(bay["bayNumber"]) == number })
	if i < 0 {
		return core.Reply{}, core.Invalid("INVALID_BAY", "%s has no bay %s.", core.Mention(c.Doc), number)
	}
	device := s.Linked(bays[i], "deviceUri")
	if err := s.CheckIdle(device.URI()); err != nil {
		return core.Reply{}, err
	}
	return s.Start(c, core.Job{
		Name: core.TaskReset, Resource: c.Doc, AlsoLocks: []string{device.URI()}, Apply: func() error {
			if eFuse && core.CollectionOf(device.URI()) == rest.HardwarePath {
				s.eFuse(s.Docs[device.URI()])
			}
			s.Change(c.URI, nil)
			return nil
		},
	})
}

// eFuse takes all power from a blade for a moment. It stays off, and its iLO starts afresh.
func (s *Family) eFuse(blade core.Object) {
	wasRunning := view.IsRunning(blade)
	s.Change(blade.URI(), core.Object{"powerState": "Off"})
	if wasRunning {
		s.activity.NoteStop(blade.URI(), activity.StopEFuse)
		s.activity.PowerLog = append(s.activity.PowerLog, core.PowerEvent{
			Server: blade.Name(), ServerURI: blade.URI(), Profile: s.Linked(blade, "serverProfileUri").Name(), Control: "E-Fuse",
		})
	}
	if view.HasILOAddress(blade) {
		return
	}
	frame := slices.Index(s.Order[rest.EnclosuresPath], blade.Text("locationUri")) + 1
	s.setILOAddress(blade, BladeILOAddress(frame, blade.Number("position")))
}
