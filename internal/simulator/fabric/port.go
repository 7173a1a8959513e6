package fabric

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

var portKind = &core.Kind{
	Path: rest.PortsPath, Types: map[int]string{0: "port"},
	Shape: core.Record(core.ResourceFields, core.Texts("portId portName interconnectName"), core.Flags("enabled")),
}

func (s *Family) servePorts() {
	s.ServeNested(portKind, s.addPorts)
	s.Handle(http.MethodPut, rest.InterconnectsPath+"/{id}/ports", s.updatePort)
	read := s.Routes[http.MethodGet+" "+rest.PortsPath+"/{id}"]
	s.Handle(http.MethodGet, rest.PortsPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		s.associate(c.Doc)
		return read(c)
	})
}

// addPorts makes a module's ports when they are first listed, since most tests need none.
func (s *Family) addPorts(module core.Object) {
	add := func(name, portType string) {
		id := core.IDOf(module.URI()) + ":" + name
		if uri := module.URI() + "/ports/" + id; s.Docs[uri] == nil {
			s.Put(uri, core.Object{
				"name": name, "portName": name, "portId": id, "portType": portType, "interconnectName": module.Name(),
				"enabled": true, "portStatus": "Linked", "associatedUplinkSetUri": nil,
			})
		}
	}
	for bay := 1; bay <= hardware.BladesPerFrame; bay++ {
		add(fmt.Sprint("d", bay), "Downlink")
	}
	for _, info := range s.Linked(module, "interconnectTypeUri").Objects("portInfos") {
		if name := info.Text("portName"); info.Flag("uplinkCapable") && !strings.Contains(name, ":") {
			add(name, "Uplink")
		}
	}
}

func moduleOf(port core.Object) string { return core.CollectionOf(core.CollectionOf(port.URI())) }

func (s *Family) associate(port core.Object) {
	module := s.Docs[moduleOf(port)]
	isIt := func(info core.Object) bool {
		at, home := info.Child("location"), module.Child("interconnectLocation")
		return LocationValue(at, "Port") == port.Text("portName") && LocationValue(at, "Bay") == LocationValue(home, "Bay") &&
			LocationValue(at, "Enclosure") == LocationValue(home, "Enclosure")
	}
	port["associatedUplinkSetUri"] = nil
	for _, set := range s.uplinkSetsOf(module.Text("logicalInterconnectUri")) {
		if slices.ContainsFunc(set.Objects("portConfigInfos"), isIt) {
			port["associatedUplinkSetUri"] = set.URI()
		}
	}
}

func (s *Family) updatePort(c *core.Call) (core.Reply, error) {
	s.addPorts(c.Doc)
	known := s.Members(c.Path)
	examples := make([]any, len(known))
	for i, port := range known {
		examples[i] = core.Plain(port)
	}
	sent, err := s.DecodeObject(c, portKind.Shape, examples...)
	port := core.Find(known, "portId", sent.Text("portId"))
	switch {
	case err != nil:
		return core.Reply{}, err
	case port == nil || sent["enabled"] == nil:
		return core.Reply{}, core.Invalid("CRM_INVALID_PORT", "The request needs the portId of a port, and enabled.")
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error {
		status := "Linked"
		if !sent.Flag("enabled") {
			status = "Unlinked"
			s.cutPlugs(c.URI, activity.CutPortDisabled, func(connection core.Object) bool {
				return fmt.Sprint("d", connection.Number("interconnectPort")) == port.Text("portName")
			})
		}
		s.Change(port.URI(), core.Object{"enabled": sent["enabled"], "portStatus": status})
		return nil
	}})
}

// cutPlugs notes the loss of those connections to a module that are chosen.
func (s *Family) cutPlugs(moduleURI string, cause activity.CutCause, chosen func(connection core.Object) bool) {
	for _, profile := range s.Members(rest.ProfilesPath) {
		for _, connection := range view.ConnectionsOf(profile) {
			if connection.Text("interconnectUri") == moduleURI && chosen(connection) {
				s.activity.NoteCutOff(profile, cause, connection.Text("networkUri"))
			}
		}
	}
}
