package profiles

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// sectionNames are the sections that profiles and templates share.
var sectionNames = []string{
	"bootMode", "boot", "bios", "firmware", "connectionSettings", "localStorage", "sanStorage", "managementProcessor",
}

func (s *Family) serveTemplates() {
	k := &core.CRUD{
		Kind: core.Kind{
			Path: rest.TemplatesPath, Shape: templateShape, PageSize: profilePageSize, MaxPageSize: maxProfilePageSize,
			Types: map[int]string{
				0: "ServerProfileTemplateV5", 1000: "ServerProfileTemplateV6", 1200: "ServerProfileTemplateV7",
				1600: "ServerProfileTemplateV8",
			},
			Misreport: s.hideActivation,
		},
		CheckUnused: func(doc core.Object) error { return s.CheckUnused(doc, rest.ProfilesPath) },
		CleanUp:     func(doc core.Object) { delete(s.iloPasswords, doc.URI()) },
	}
	s.ServeReads(&k.Kind)
	s.Handle(http.MethodPost, rest.TemplatesPath, s.writeTemplate)
	s.Handle(http.MethodPut, rest.TemplatesPath+"/{id}", s.writeTemplate)
	s.Handle(http.MethodPatch, rest.TemplatesPath+"/{id}", s.refreshTemplate)
	s.Handle(http.MethodDelete, rest.TemplatesPath+"/{id}",
		func(c *core.Call) (core.Reply, error) { return s.Delete(c, k) })
	s.Handle(http.MethodGet, rest.TemplatesPath+"/{id}/transformation", s.transform)
	s.Handle(http.MethodGet, rest.TemplatesPath+"/{id}/new-profile", func(c *core.Call) (core.Reply, error) {
		return core.ReplyOK(s.Kinds[rest.ProfilesPath].Render(newProfile(c.Doc), c.Version))
	})
}

func (s *Family) writeTemplate(c *core.Call) (core.Reply, error) {
	if _, err := readForce(c); err != nil {
		return core.Reply{}, err
	}
	doc, err := s.DecodeResource(c, s.Kinds[rest.TemplatesPath])
	if err != nil {
		return core.Reply{}, err
	}
	d := s.newDraft(c.Doc, doc)
	return s.Start(c, core.Job{
		Name: core.WriteName(c.Doc), Resource: doc, Check: d.prepareTemplate, Apply: d.applyTemplate,
	})
}

func (d *draft) prepareTemplate() error {
	if err := d.prepare(); err != nil {
		return err
	}
	d.doc.Fill(core.Object{"serverProfileDescription": ""})
	d.doc.Set(core.Object{"state": nil, "status": "OK", "refreshState": "NotRefreshing"})
	d.doc.Ensure("connectionSettings").Fill(core.Object{"manageConnections": true})
	for _, name := range sectionNames {
		d.doc.Ensure(name).Fill(core.Object{"complianceControl": "Checked"})
	}
	d.restoreKeptSections()
	return nil
}

func (d *draft) applyTemplate() error {
	if err := d.CheckName(d.doc); err != nil {
		return err
	}
	d.PutScoped(d.doc)
	d.iloPasswords[d.doc.URI()] = d.passwords
	d.reviewProfilesOf(d.doc.URI())
	return nil
}

func (s *Family) refreshTemplate(c *core.Call) (core.Reply, error) {
	operations, err := s.BeginPatch(c)
	if err != nil {
		return core.Reply{}, err
	}
	for _, operation := range operations {
		if core.Replacement(operation) != "/refreshState=RefreshPending" {
			return core.Reply{}, core.UnsupportedPatch(operation)
		}
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error {
		s.Change(c.URI, nil)
		return nil
	}})
}

// newProfile is the unsaved profile that a template offers.
func newProfile(template core.Object) core.Object {
	profile := template.Clone()
	profile.Remove("type", "serverProfileDescription")
	connections := profile.Ensure("connectionSettings")
	if !connections.Flag("manageConnections") {
		connections["connections"] = []any{}
	}
	for _, name := range append([]string{"osDeploymentSettings"}, sectionNames...) {
		profile.Child(name).Remove("complianceControl", "manageConnections")
	}
	profile.Set(core.Object{}.Pick("uri", "name", "eTag", "created", "modified", "scopesUri", "status", "serialNumber",
		"uuid", "taskUri"))
	return profile.Set(PlacementOf(nil)).Set(core.Object{
		"category": "server-profiles", "description": template["serverProfileDescription"],
		"serverProfileTemplateUri": template.URI(),
		"state":                    "Creating", "templateCompliance": "Unknown", "inProgress": false,
	})
}
