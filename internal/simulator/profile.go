package simulator

import (
	"net/http"
	"slices"
	"strings"
)

const (
	profilePageSize    = 64
	maxProfilePageSize = 256
)

func (s *Simulator) serveProfiles() {
	s.serveReads(&kind{
		path: ProfilesPath, shape: profileShape, pageSize: profilePageSize, maxPageSize: maxProfilePageSize,
		types: map[int]string{0: "ServerProfileV9", 1000: "ServerProfileV10", 1200: "ServerProfileV11", 1600: "ServerProfileV12"},
		filterable: strings.Fields("name description serialNumber uuid affinity macType wwnType serialNumberType " +
			"serverProfileTemplateUri templateCompliance status state"),
		notFoundCode: "ProfileNotFoundException", deleteNeedsETag: true,
	})
	s.handle(http.MethodPost, ProfilesPath, s.writeProfile)
	s.handle(http.MethodPut, ProfilesPath+"/{id}", s.writeProfile)
	s.handle(http.MethodPatch, ProfilesPath+"/{id}", s.patchProfile)
	s.handle(http.MethodDelete, ProfilesPath+"/{id}", s.deleteProfile)
	s.handle(http.MethodGet, ProfilesPath+"/{id}/compliance-preview", s.previewCompliance)
	s.handle(http.MethodGet, ProfilesPath+"/{id}/transformation", s.transform)
	s.handle(http.MethodGet, ProfilesPath+"/available-targets", s.availableTargets)
}

// force holds the flags of a force parameter.
type force []string

func readForce(c *call) (force, error) {
	known := strings.Fields("ignoreServerHealth ignoreSANWarnings ignoreLSWarnings all true none false")
	flags := strings.FieldsFunc(strings.Join(c.Query["force"], ","), func(r rune) bool { return r == ',' })
	for _, flag := range flags {
		if !slices.Contains(known, flag) {
			return nil, invalid("INVALID_PARAMETER", "The force flag %q is not one of %s.", flag, strings.Join(known, ", "))
		}
	}
	return flags, nil
}

func (f force) has(flag string) bool {
	return slices.Contains(f, flag) || slices.Contains(f, "all") || slices.Contains(f, "true")
}

func (s *Simulator) writeProfile(c *call) (reply, error) {
	flags, err := readForce(c)
	if err != nil {
		return reply{}, err
	}
	doc, err := s.decodeResource(c, s.kinds[ProfilesPath], s.offeredByTemplate(c))
	if err != nil {
		return reply{}, err
	}
	d := s.newDraft(c.doc, doc)
	d.force = flags
	d.locate()
	return s.start(c, job{
		name: writeName(c.doc), resource: doc, alsoLocks: d.touches(),
		check: d.prepareProfile, begin: d.begin, undo: d.undo, apply: d.applyProfile,
		markFailed: func() { s.markProfileFailed(doc.uri(), writeName(d.old)) },
	})
}

// offeredByTemplate is the new-profile of the template that a request names.
// Fields of a newer release reach a profile that way.
func (s *Simulator) offeredByTemplate(c *call) object {
	body, err := s.decodeObject(c, shape{is: jsonObject})
	template := s.linked(body, "serverProfileTemplateUri")
	if err != nil || template == nil {
		return nil
	}
	return newProfile(template)
}

func (s *Simulator) markProfileFailed(uri, taskName string) {
	s.change(uri, object{"state": taskName + "Failed", "status": "Critical"})
	s.change(s.docs[uri].text("serverHardwareUri"), object{"state": "ProfileError"})
}

func (s *Simulator) deleteProfile(c *call) (reply, error) {
	if err := s.checkDelete(c, s.kinds[ProfilesPath]); err != nil {
		return reply{}, err
	}
	server := s.linked(c.doc, "serverHardwareUri")
	profileBefore, serverBefore := c.doc.pick("state", "inProgress"), server.pick("state")
	return s.start(c, job{
		name: TaskDelete, resource: c.doc, alsoLocks: []string{server.uri()},
		check: func() error { return s.checkRemovable(server, c.Query.Get("force") == "true") },
		begin: func(taskURI string) {
			s.change(c.uri, object{"state": "Deleting", "inProgress": true, "taskUri": taskURI})
			s.change(server.uri(), object{"state": "RemovingProfile"})
		},
		undo: func() {
			s.change(c.uri, profileBefore)
			s.change(server.uri(), serverBefore)
		},
		apply: func() error {
			s.removeProfile(c.uri, server)
			return nil
		},
	})
}

func (s *Simulator) checkRemovable(server object, forced bool) error {
	switch {
	case forced:
		return nil
	case server.text("powerState") == "Unknown":
		return unreachable(server)
	case isBlade(server) && isRunning(server):
		return s.serverNotOff("ServerNotOffProfileDelete", server, "the profile cannot be deleted")
	}
	return nil
}

func (s *Simulator) removeProfile(uri string, server object) {
	s.noteProfileLeaving(s.docs[uri])
	s.releaseServer(server)
	s.releaseJBODs(uri, nil)
	s.releaseVolumes(uri, nil)
	s.forget(uri)
	delete(s.iloPasswords, uri)
	delete(s.stagedUpdates, uri)
}

func (s *Simulator) releaseServer(server object) {
	s.abandonArrays(server)
	s.change(server.uri(), object{"serverProfileUri": nil, "state": "NoProfileApplied", "virtualSerialNumber": nil, "virtualUuid": nil})
	s.showProfileInBay(server)
}

// availableTargets reserves nothing, so two clients can be offered the same server.
func (s *Simulator) availableTargets(c *call) (reply, error) {
	targets := []object{}
	for _, server := range s.members(HardwarePath) {
		free := !server.has("serverProfileUri") || server.text("serverProfileUri") == c.Query.Get("profileUri")
		if free && selects(c.Query.Get("enclosureGroupUri"), server.text("serverGroupUri")) &&
			selects(c.Query.Get("serverHardwareTypeUri"), server.text("serverHardwareTypeUri")) &&
			s.inScopes(server.uri(), c.Query.Get("scopeUris")) {
			targets = append(targets, s.target(server))
		}
	}
	return replyOK(object{"type": "AvailableTargetsV3", "category": "available-targets", "uri": c.Path, "targets": targets})
}

func (s *Simulator) target(server object) object {
	return object{
		"serverHardwareUri": server["uri"], "serverHardwareName": server["name"], "serverHardwareStatus": server["status"],
		"serverHardwareTypeUri": server["serverHardwareTypeUri"], "serverHardwareTypeName": s.linked(server, "serverHardwareTypeUri")["name"],
		"enclosureGroupUri": server["serverGroupUri"], "enclosureGroupName": s.linked(server, "serverGroupUri")["name"],
		"enclosureUri": server["locationUri"], "enclosureName": s.linked(server, "locationUri")["name"], "enclosureBay": bayOf(server),
		"powerState": server["powerState"], "formFactor": []any{server["formFactor"]},
	}
}

func bayOf(server object) any {
	if isBlade(server) {
		return server["position"]
	}
	return nil
}

// transform adapts a profile or template to other hardware. It validates nothing but its parameters.
func (s *Simulator) transform(c *call) (reply, error) {
	wanted := object{}
	for _, key := range []string{"serverHardwareTypeUri", "enclosureGroupUri", "serverHardwareUri"} {
		wanted[key] = orNull(c.Query.Get(key))
	}
	if err := s.checkValue(c, wanted, profileShape); err != nil {
		return reply{}, err
	}
	server := s.linked(wanted, "serverHardwareUri")
	wanted.fill(object{"serverHardwareTypeUri": server["serverHardwareTypeUri"], "enclosureGroupUri": server["serverGroupUri"]})
	if !wanted.has("serverHardwareTypeUri") {
		return reply{}, invalid("INVALID_PARAMETER", "The serverHardwareTypeUri is required.")
	}
	doc := c.doc.clone().set(wanted.pick("serverHardwareTypeUri", "enclosureGroupUri"))
	if collectionOf(c.uri) == ProfilesPath {
		doc.set(placementOf(server))
	}
	for _, connection := range connectionsOf(doc) {
		connection["portId"] = "Auto"
	}
	return replyOK(s.kinds[collectionOf(c.uri)].render(doc, c.version))
}
