package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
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
	addEnclosureShape = record(credentialFields, licensingField, flags("force forceInstallFirmware"), links("initialScopeUris", ScopesPath),
		link("enclosureGroupUri", EnclosureGroupsPath), link("firmwareBaselineUri", FirmwarePath),
		enum("state", "Monitored"), enum("updateFirmwareOn", "EnclosureOnly SharedInfrastructureOnly"))
	bayPowerPath = regexp.MustCompile(`^/(deviceBays|interconnectBays)/(\d+)/bayPowerState$`)
)

func (s *Simulator) serveEnclosures() {
	s.serveReadOnly(EnclosuresPath)
	s.handle(http.MethodPost, EnclosuresPath, s.addEnclosure)
	s.handle(http.MethodPatch, EnclosuresPath+"/{id}", s.patchEnclosure)
	s.handle(http.MethodPut, EnclosuresPath+"/{id}/refreshState", s.refreshEnclosure)
	s.handle(http.MethodDelete, EnclosuresPath+"/{id}", func(c *call) (reply, error) {
		if c.doc.text("enclosureType") != "C7000" {
			return reply{}, invalid("OPERATION_NOT_SUPPORTED", "%s cannot be removed while it is linked to the appliance.", mention(c.doc))
		}
		return s.startRemoval(c, s.bladesOf(c.uri))
	})
}

func (s *Simulator) bladesOf(enclosure string) []object {
	return slices.DeleteFunc(s.members(HardwarePath), func(server object) bool { return server.text("locationUri") != enclosure })
}

// completeEnclosure fills in what every enclosure reports.
func (s *Simulator) completeEnclosure(enclosure object, model string, interconnectBays int) {
	bays := make([]object, interconnectBays)
	for i := range bays {
		bays[i] = object{"bayNumber": i + 1, "bayPowerState": "Unknown", "interconnectUri": nil, "logicalInterconnectUri": nil}
	}
	enclosure.fill(object{
		"uuid": idOf(enclosure.uri()), "enclosureModel": model, "partNumber": "000000-B21", "stateReason": "None", "uidState": "Off",
		"refreshState": "NotRefreshing", "licensingIntent": "NotApplicable", "isFwManaged": false, "fwBaselineName": nil, "fwBaselineUri": nil,
		"forceInstallFirmware": false, "interconnectBayCount": interconnectBays, "interconnectBays": bays,
	})
	for _, bay := range enclosure.objects("deviceBays") {
		bay.fill(object{
			"type": "DeviceBayV400", "category": "device-bays", "uri": fmt.Sprintf("%s/device-bays/%d", enclosure.uri(), bay.number("bayNumber")),
			"bayPowerState": "Unknown", "coveredByDevice": bay["deviceUri"], "coveredByProfile": nil, "profileUri": nil, "model": nil,
			"availableForHalfHeightProfile": true, "availableForFullHeightProfile": false, "created": nil, "modified": nil, "eTag": nil,
		})
	}
}

// showProfileInBay makes a blade's bay name its profile.
func (s *Simulator) showProfileInBay(server object) {
	if bay := find(s.linked(server, "locationUri").objects("deviceBays"), "deviceUri", server.uri()); bay != nil {
		profile := server["serverProfileUri"]
		bay.set(object{"profileUri": profile, "coveredByProfile": profile, "availableForHalfHeightProfile": profile == nil})
		s.change(server.text("locationUri"), nil)
	}
}

func c7000URI(device string) string { return EnclosuresPath + "/09" + serialOf(device) }

func (s *Simulator) addEnclosure(c *call) (reply, error) {
	request, err := s.decodeObject(c, addEnclosureShape)
	if err != nil {
		return reply{}, err
	}
	monitored, group := request.text("state") == "Monitored", s.linked(request, "enclosureGroupUri")
	if err := cmp.Or(checkCredentialsGiven(request), checkLicence(request, monitored)); err != nil {
		return reply{}, err
	}
	if monitored != (group == nil) || strings.HasSuffix(group.text("enclosureTypeUri"), "SY12000") {
		return reply{}, invalid("INVALID_ENCLOSURE_GROUP", "A managed enclosure needs an enclosure group for c7000 enclosures, and a monitored one takes none.")
	}
	if monitored && request.has("firmwareBaselineUri") {
		return reply{}, invalid("INVALID_FIRMWARE_BASELINE", "The firmware of a monitored enclosure is not managed.")
	}
	uri := c7000URI(s.deviceAt(request.text("hostname")))
	return s.startAdd(c, request, object{"uri": uri}, func() object { return s.docs[uri] }, func() { s.addC7000(uri, request) })
}

func (s *Simulator) addC7000(uri string, request object) {
	address, serial, firmware := s.resolve(request.text("hostname")), idOf(uri)[2:], s.linked(request, "firmwareBaselineUri")
	name, group := "Encl-"+serial, orNull(request.text("enclosureGroupUri"))
	s.discoverHardwareType(C7000BladeTypeName, bladeType("ProLiant BL460c Gen10", "I41", "HalfHeight"))
	bays := make([]object, c7000DeviceBays)
	for i := range bays {
		if bays[i] = (object{"bayNumber": i + 1, "devicePresence": "Absent", "deviceUri": nil}); i < c7000Blades {
			bladeName := fmt.Sprintf("%s, bay %d", name, i+1)
			blade := s.addServer(bladeName, C7000BladeTypeName, s.resolve(bladeName), object{
				"position": i + 1, "locationUri": uri, "serverGroupUri": group, "portMap": bladePortMap, "licensingIntent": request["licensingIntent"],
			}).set(request.pick("state"))
			bays[i].set(object{"devicePresence": "Present", "deviceUri": blade.uri()})
		}
	}
	enclosure := s.addNamed(EnclosuresPath, name, request.pick("licensingIntent", "forceInstallFirmware", "initialScopeUris").set(object{
		"type": "EnclosureV8", "uri": uri, "serialNumber": serial, "state": cmp.Or(request.text("state"), "Configured"),
		"enclosureType": "C7000", "enclosureTypeUri": "/rest/enclosure-types/c7000", "enclosureGroupUri": group,
		"deviceBayCount": c7000DeviceBays, "deviceBays": bays, "rackName": "UnnamedRack", "assetTag": "", "vcmMode": group != nil,
		"isFwManaged": firmware != nil, "fwBaselineUri": firmware["uri"], "fwBaselineName": firmware["name"],
	}).set(onboardAdministratorAt(address)))
	s.completeEnclosure(enclosure, "BladeSystem c7000 Enclosure G3", c7000InterconnectBays)
}

func onboardAdministratorAt(address string) object {
	return object{"activeOaPreferredIP": address, "standbyOaPreferredIP": "", "managerBays": []object{
		{"bayNumber": 1, "managerType": "OA", "role": "Active", "devicePresence": "Present", "ipAddress": address},
	}}
}

func (s *Simulator) refreshEnclosure(c *call) (reply, error) {
	request, err := s.decodeRefresh(c, section("refreshForceOptions", texts("address username password")))
	if err != nil {
		return reply{}, err
	}
	options := request.child("refreshForceOptions")
	isIt := func(host string) bool {
		return c7000URI(s.deviceAt(host)) == c.uri || find(c.doc.objects("managerBays"), "ipAddress", s.resolve(host)) != nil
	}
	return s.startRefresh(c, options.pick("username", "password").set(object{"hostname": options["address"]}), isIt, func(host string) {
		s.change(c.uri, onboardAdministratorAt(s.resolve(host)))
	})
}

func (s *Simulator) patchEnclosure(c *call) (reply, error) {
	operation, err := s.onlyOperation(c)
	if err != nil {
		return reply{}, err
	}
	path, value := operation.text("path"), operation.text("value")
	bay := bayPowerPath.FindStringSubmatch(path)
	switch isC7000 := c.doc.text("enclosureType") == "C7000"; {
	case operation.text("op") != "replace":
	case path == "/name":
		return s.start(c, job{name: TaskUpdate, resource: c.doc, apply: func() error { return s.renameEnclosure(c.uri, value) }})
	case path == "/rackName" && isC7000, path == "/uidState" && (value == "On" || value == "Off"):
		return s.start(c, job{name: TaskUpdate, resource: c.doc, apply: func() error {
			s.change(c.uri, object{path[1:]: value})
			return nil
		}})
	case bay != nil && (value == "E-Fuse" || value == "Reset"):
		return s.resetBay(c, bay[1], bay[2], value == "E-Fuse")
	}
	return reply{}, unsupportedPatch(operation)
}

// renameEnclosure renames its blades too.
func (s *Simulator) renameEnclosure(uri, name string) error {
	if err := s.checkName(object{"uri": uri, "name": name}); err != nil {
		return err
	}
	s.change(uri, object{"name": name})
	for _, blade := range s.bladesOf(uri) {
		s.change(blade.uri(), object{"name": fmt.Sprintf("%s, bay %d", name, blade.number("position"))})
	}
	return nil
}

// resetBay asks nobody: the appliance e-fuses a running server too.
func (s *Simulator) resetBay(c *call, list, number string, eFuse bool) (reply, error) {
	if c.Header.Get("If-Match") == "" {
		return reply{}, invalid("ETAG_MISSING", "The If-Match header is required.")
	}
	bays := c.doc.objects(list)
	i := slices.IndexFunc(bays, func(bay object) bool { return scalar(bay["bayNumber"]) == number })
	if i < 0 {
		return reply{}, invalid("INVALID_BAY", "%s has no bay %s.", mention(c.doc), number)
	}
	device := s.linked(bays[i], "deviceUri")
	if err := s.checkIdle(device.uri()); err != nil {
		return reply{}, err
	}
	return s.start(c, job{name: TaskReset, resource: c.doc, alsoLocks: []string{device.uri()}, apply: func() error {
		if eFuse && collectionOf(device.uri()) == HardwarePath {
			s.eFuse(s.docs[device.uri()])
		}
		s.change(c.uri, nil)
		return nil
	}})
}

// eFuse takes all power from a blade for a moment. It stays off, and its iLO starts afresh.
func (s *Simulator) eFuse(blade object) {
	wasRunning := isRunning(blade)
	s.change(blade.uri(), object{"powerState": "Off"})
	if wasRunning {
		s.noteStop(blade.uri(), StopEFuse)
		s.powerEvents = append(s.powerEvents, PowerEvent{
			Server: blade.name(), ServerURI: blade.uri(), Profile: s.linked(blade, "serverProfileUri").name(), Control: "E-Fuse",
		})
	}
	if hasILOAddress(blade) {
		return
	}
	frame := slices.Index(s.order[EnclosuresPath], blade.text("locationUri")) + 1
	s.setILOAddress(blade, BladeILOAddress(frame, blade.number("position")))
}
