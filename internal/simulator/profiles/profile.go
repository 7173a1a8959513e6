package profiles

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	profilePageSize    = 64
	maxProfilePageSize = 256
)

func (s *Family) serveProfiles() {
	s.ServeReads(&core.Kind{
		Path: rest.ProfilesPath, Shape: profileShape, PageSize: profilePageSize, MaxPageSize: maxProfilePageSize,
		Types: map[int]string{
			0: "ServerProfileV9", 1000: "ServerProfileV10", 1200: "ServerProfileV11", 1600: "ServerProfileV12",
		},
		Filterable: strings.Fields("name description serialNumber uuid affinity macType wwnType serialNumberType " +
			"serverProfileTemplateUri templateCompliance status state"),
		NotFoundCode: "ProfileNotFoundException", DeleteNeedsETag: true, Cancellable: true, Misreport: s.hideActivation,
	})
	s.Handle(http.MethodPost, rest.ProfilesPath, s.writeProfile)
	s.Handle(http.MethodPut, rest.ProfilesPath+"/{id}", s.writeProfile)
	s.Handle(http.MethodPatch, rest.ProfilesPath+"/{id}", s.patchProfile)
	s.Handle(http.MethodDelete, rest.ProfilesPath+"/{id}", s.deleteProfile)
	s.Handle(http.MethodGet, rest.ProfilesPath+"/{id}/compliance-preview", s.previewCompliance)
	s.Handle(http.MethodGet, rest.ProfilesPath+"/{id}/transformation", s.transform)
	s.Handle(http.MethodGet, rest.ProfilesPath+"/available-targets", s.availableTargets)
}

// force holds the flags of a force parameter.
type force []string

func readForce(c *core.Call) (force, error) {
	known := strings.Fields("ignoreServerHealth ignoreSANWarnings ignoreLSWarnings all true none false")
	flags := strings.FieldsFunc(strings.Join(c.Query["force"], ","), func(r rune) bool { return r == ',' })
	for _, flag := range flags {
		if !slices.Contains(known, flag) {
			return nil, core.Invalid("INVALID_PARAMETER", "The force flag %q is not one of %s.", flag, strings.Join(known, ", "))
		}
	}
	return flags, nil
}

func (f force) has(flag string) bool {
	return slices.Contains(f, flag) || slices.Contains(f, "all") || slices.Contains(f, "true")
}

func (s *Family) writeProfile(c *core.Call) (core.Reply, error) {
	flags, err := readForce(c)
	if err != nil {
		return core.Reply{}, err
	}
	doc, err := s.DecodeResource(c, s.Kinds[rest.ProfilesPath], s.offeredByTemplate(c))
	if err != nil {
		return core.Reply{}, err
	}
	d := s.newDraft(c.Doc, doc)
	d.force = flags
	d.locate()
	return s.Start(c, core.Job{
		Name: core.WriteName(c.Doc), Resource: doc, AlsoLocks: d.touches(),
		Check: d.prepareProfile, Begin: d.begin, Undo: d.undo, Apply: d.applyProfile,
		MarkFailed: func() { s.markProfileFailed(doc.URI(), core.WriteName(d.old)) },
	})
}

// offeredByTemplate is the new-profile of the template that a request names.
// Fields of a newer release reach a profile that way.
func (s *Family) offeredByTemplate(c *core.Call) core.Object {
	body, err := s.DecodeObject(c, core.Shape{Is: core.JSONObject})
	template := s.Linked(body, "serverProfileTemplateUri")
	if err != nil || template == nil {
		return nil
	}
	return newProfile(template)
}

func (s *Family) markProfileFailed(uri, taskName string) {
	s.Change(uri, core.Object{"state": taskName + "Failed", "status": "Critical"})
	s.Change(s.Docs[uri].Text("serverHardwareUri"), core.Object{"state": "ProfileError"})
}

func (s *Family) deleteProfile(c *core.Call) (core.Reply, error) {
	if err := s.CheckDelete(c, s.Kinds[rest.ProfilesPath]); err != nil {
		return core.Reply{}, err
	}
	server := s.Linked(c.Doc, "serverHardwareUri")
	profileBefore, serverBefore := c.Doc.Pick("state", "inProgress"), server.Pick("state")
	return s.Start(c, core.Job{
		Name: core.TaskDelete, Resource: c.Doc, AlsoLocks: []string{server.URI()},
		Check: func() error { return s.checkRemovable(server, c.Query.Get("force") == "true") },
		Begin: func(taskURI string) {
			s.Change(c.URI, core.Object{"state": "Deleting", "inProgress": true, "taskUri": taskURI})
			s.Change(server.URI(), core.Object{"state": "RemovingProfile"})
		},
		Undo: func() {
			s.Change(c.URI, profileBefore)
			s.Change(server.URI(), serverBefore)
		},
		Apply: func() error {
			s.removeProfile(c.URI, server)
			return nil
		},
	})
}

func (s *Family) checkRemovable(server core.Object, forced bool) error {
	switch {
	case forced:
		return nil
	case server.Text("powerState") == "Unknown":
		return hardware.Unreachable(server)
	case view.IsBlade(server) && view.IsRunning(server):
		return s.serverNotOff("ServerNotOffProfileDelete", server, "the profile cannot be deleted")
	}
	return nil
}

func (s *Family) removeProfile(uri string, server core.Object) {
	s.activity.NoteProfileLeaving(s.Docs[uri])
	s.releaseServer(server)
	s.storage.ReleaseJBODs(uri, nil)
	s.releaseVolumes(uri, nil)
	s.Forget(uri)
	delete(s.iloPasswords, uri)
	delete(s.stagedUpdates, uri)
}

func (s *Family) releaseServer(server core.Object) {
	s.storage.AbandonArrays(server)
	s.Change(server.URI(), core.Object{
		"serverProfileUri": nil, "state": "NoProfileApplied", "virtualSerialNumber": nil, "virtualUuid": nil,
	})
	s.hardware.ShowProfileInBay(server)
}

// availableTargets reserves nothing, so two clients can be offered the same server.
func (s *Family) availableTargets(c *core.Call) (core.Reply, error) {
	targets := []core.Object{}
	for _, server := range s.Members(rest.HardwarePath) {
		free := !server.Has("serverProfileUri") || server.Text("serverProfileUri") == c.Query.Get("profileUri")
		if free && core.Selects(c.Query.Get("enclosureGroupUri"), server.Text("serverGroupUri")) &&
			core.Selects(c.Query.Get("serverHardwareTypeUri"), server.Text("serverHardwareTypeUri")) &&
			s.InScopes(server.URI(), c.Query.Get("scopeUris")) {
			targets = append(targets, s.target(server))
		}
	}
	return core.ReplyOK(core.Object{
		"type": "AvailableTargetsV3", "category": "available-targets", "uri": c.Path, "targets": targets,
	})
}

func (s *Family) target(server core.Object) core.Object {
	return core.Object{
		"serverHardwareUri": server["uri"], "serverHardwareName": server["name"], "serverHardwareStatus": server["status"],
		"serverHardwareTypeUri":  server["serverHardwareTypeUri"],
		"serverHardwareTypeName": s.Linked(server, "serverHardwareTypeUri")["name"],
		"enclosureGroupUri":      server["serverGroupUri"], "enclosureGroupName": s.Linked(server, "serverGroupUri")["name"],
		"enclosureUri": server["locationUri"], "enclosureName": s.Linked(server, "locationUri")["name"],
		"enclosureBay": bayOf(server),
		"powerState":   server["powerState"], "formFactor": []any{server["formFactor"]},
	}
}

func bayOf(server core.Object) any {
	if view.IsBlade(server) {
		return server["position"]
	}
	return nil
}

// transform adapts a profile or template to other hardware. It validates nothing but its parameters.
func (s *Family) transform(c *core.Call) (core.Reply, error) {
	wanted := core.Object{}
	for _, key := range []string{"serverHardwareTypeUri", "enclosureGroupUri", "serverHardwareUri"} {
		wanted[key] = core.OrNull(c.Query.Get(key))
	}
	if err := s.CheckValue(c, wanted, profileShape); err != nil {
		return core.Reply{}, err
	}
	server := s.Linked(wanted, "serverHardwareUri")
	wanted.Fill(core.Object{
		"serverHardwareTypeUri": server["serverHardwareTypeUri"], "enclosureGroupUri": server["serverGroupUri"],
	})
	if !wanted.Has("serverHardwareTypeUri") {
		return core.Reply{}, core.Invalid("INVALID_PARAMETER", "The serverHardwareTypeUri is required.")
	}
	doc := c.Doc.Clone().Set(wanted.Pick("serverHardwareTypeUri", "enclosureGroupUri"))
	if core.CollectionOf(c.URI) == rest.ProfilesPath {
		doc.Set(PlacementOf(server))
	}
	for _, connection := range view.ConnectionsOf(doc) {
		connection["portId"] = "Auto"
	}
	return core.ReplyOK(s.Kinds[core.CollectionOf(c.URI)].Render(doc, c.Version))
}
