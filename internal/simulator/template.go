package simulator

import "net/http"

// sectionNames are the sections that profiles and templates share.
var sectionNames = []string{
	"bootMode", "boot", "bios", "firmware", "connectionSettings", "localStorage", "sanStorage", "managementProcessor",
}

func (s *Simulator) serveTemplates() {
	k := &crud{
		kind: kind{
			path: TemplatesPath, shape: templateShape, pageSize: profilePageSize, maxPageSize: maxProfilePageSize,
			types: map[int]string{
				0: "ServerProfileTemplateV5", 1000: "ServerProfileTemplateV6", 1200: "ServerProfileTemplateV7", 1600: "ServerProfileTemplateV8",
			},
		},
		checkUnused: func(doc object) error { return s.checkUnused(doc, ProfilesPath) },
		cleanUp:     func(doc object) { delete(s.iloPasswords, doc.uri()) },
	}
	s.serveReads(&k.kind)
	s.handle(http.MethodPost, TemplatesPath, s.writeTemplate)
	s.handle(http.MethodPut, TemplatesPath+"/{id}", s.writeTemplate)
	s.handle(http.MethodPatch, TemplatesPath+"/{id}", s.refreshTemplate)
	s.handle(http.MethodDelete, TemplatesPath+"/{id}", func(c *call) (reply, error) { return s.delete(c, k) })
	s.handle(http.MethodGet, TemplatesPath+"/{id}/transformation", s.transform)
	s.handle(http.MethodGet, TemplatesPath+"/{id}/new-profile", func(c *call) (reply, error) {
		return replyOK(s.kinds[ProfilesPath].render(newProfile(c.doc), c.version))
	})
}

func (s *Simulator) writeTemplate(c *call) (reply, error) {
	doc, err := s.decodeResource(c, s.kinds[TemplatesPath])
	if err != nil {
		return reply{}, err
	}
	d := s.newDraft(c.doc, doc)
	return s.start(c, job{name: writeName(c.doc), resource: doc, check: d.prepareTemplate, apply: d.applyTemplate})
}

func (d *draft) prepareTemplate() error {
	if err := d.prepare(); err != nil {
		return err
	}
	d.doc.fill(object{"serverProfileDescription": ""})
	d.doc.set(object{"state": nil, "status": "OK", "refreshState": "NotRefreshing"})
	d.doc.ensure("connectionSettings").fill(object{"manageConnections": true})
	for _, name := range sectionNames {
		d.doc.ensure(name).fill(object{"complianceControl": "Checked"})
	}
	d.restoreKeptSections()
	return nil
}

func (d *draft) applyTemplate() error {
	if err := d.checkName(d.doc); err != nil {
		return err
	}
	d.putScoped(d.doc)
	d.iloPasswords[d.doc.uri()] = d.passwords
	d.reviewProfilesOf(d.doc.uri())
	return nil
}

func (s *Simulator) refreshTemplate(c *call) (reply, error) {
	operations, err := s.beginPatch(c)
	if err != nil {
		return reply{}, err
	}
	for _, operation := range operations {
		if replacement(operation) != "/refreshState=RefreshPending" {
			return reply{}, unsupportedPatch(operation)
		}
	}
	return s.start(c, job{name: TaskUpdate, resource: c.doc, apply: func() error {
		s.change(c.uri, nil)
		return nil
	}})
}

// newProfile is the unsaved profile that a template offers.
func newProfile(template object) object {
	profile := template.clone()
	profile.remove("type", "serverProfileDescription")
	if connections := profile.ensure("connectionSettings"); !connections.flag("manageConnections") {
		connections["connections"] = []any{}
	}
	for _, name := range append([]string{"osDeploymentSettings"}, sectionNames...) {
		profile.child(name).remove("complianceControl", "manageConnections")
	}
	profile.set(object{}.pick("uri", "name", "eTag", "created", "modified", "scopesUri", "status", "serialNumber", "uuid", "taskUri"))
	return profile.set(placementOf(nil)).set(object{
		"category": "server-profiles", "description": template["serverProfileDescription"], "serverProfileTemplateUri": template.uri(),
		"state": "Creating", "templateCompliance": "Unknown", "inProgress": false,
	})
}
