package fabric

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

// resetsOf has the paths by which a PATCH resets each kind of module.
var resetsOf = map[string][]string{
	rest.InterconnectsPath:    {"/deviceResetState"},
	rest.SASInterconnectsPath: {"/hardResetState", "/softResetState"},
	rest.DriveEnclosuresPath:  {"/hardResetState"},
}

var (
	sasFirmwareFields = core.Join(core.Enum("command", "Update Stage Activate"), core.Link("sppUri", rest.FirmwarePath),
		core.Flags("force"))
	moduleFirmwareShape = core.Record(sasFirmwareFields, core.Integers("ethernetActivationDelay fcActivationDelay"),
		core.Enum("ethernetActivationType", activationTypes), core.Enum("fcActivationType", activationTypes))
)

const activationTypes = "OddEven PairProtect Parallel Serial Manual"

// serveOperations has the one-off operations on the fabric's devices.
func (s *Family) serveOperations() {
	leavesAsIs := func(c *core.Call) (core.Reply, error) {
		return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error { return nil }})
	}
	for _, collection := range []string{
		rest.EnclosuresPath, rest.LogicalEnclosuresPath, rest.InterconnectsPath,
		rest.LogicalInterconnectsPath, rest.SASLogicalInterconnectsPath,
	} {
		s.Handle(http.MethodPut, collection+"/{id}/configuration", leavesAsIs)
	}
	s.Handle(http.MethodPut, rest.InterconnectsPath+"/{id}/resetportprotection", leavesAsIs)
	for _, collection := range []string{rest.SASInterconnectsPath, rest.DriveEnclosuresPath} {
		s.Handle(http.MethodPut, collection+"/{id}/refreshState", func(c *core.Call) (core.Reply, error) {
			if _, err := s.DecodeObject(c, core.Record(core.Enum("refreshState", "RefreshPending"))); err != nil {
				return core.Reply{}, err
			}
			return leavesAsIs(c)
		})
	}
	for collection := range resetsOf {
		s.Handle(http.MethodPatch, collection+"/{id}", s.patchModule)
	}
	s.Handle(http.MethodPut, rest.LogicalInterconnectsPath+"/{id}/firmware", s.updateFirmware(moduleFirmwareShape))
	s.Handle(http.MethodPut, rest.SASLogicalInterconnectsPath+"/{id}/firmware",
		s.updateFirmware(core.Record(sasFirmwareFields)))
}

func (s *Family) patchModule(c *core.Call) (core.Reply, error) {
	operation, err := s.OnlyOperation(c)
	if err != nil {
		return core.Reply{}, err
	}
	path, value, _ := strings.Cut(core.Replacement(operation), "=")
	resets := slices.Contains(resetsOf[core.CollectionOf(c.URI)], path) && value == "Reset"
	switches := (path == "/powerState" || path == "/uidState") && (value == "On" || value == "Off")
	if !resets && !switches {
		return core.Reply{}, core.UnsupportedPatch(operation)
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error {
		if switches {
			s.Change(c.URI, core.Object{strings.TrimPrefix(path, "/"): value})
		}
		if resets || (path == "/powerState" && value == "Off") {
			s.interrupt(c.Doc)
		}
		return nil
	}})
}

func (s *Family) interrupt(device core.Object) {
	if core.CollectionOf(device.URI()) == rest.InterconnectsPath {
		s.cutPlugs(device.URI(), activity.CutDeviceReset, func(core.Object) bool { return true })
		return
	}
	s.cutJBODs(device.Text("enclosureUri"), activity.CutDeviceReset)
}

func (s *Family) cutJBODs(frame string, cause activity.CutCause) {
	for _, profile := range s.MembersWith(rest.ProfilesPath, "enclosureUri", frame) {
		for _, jbod := range view.JBODsOf(profile) {
			s.activity.NoteCutOff(profile, cause, jbod.Text("sasLogicalJBODUri"))
		}
	}
}

// updateFirmware takes an order that does not say how the modules restart at its worst.
func (s *Family) updateFirmware(shape core.Shape) core.Handler {
	return func(c *core.Call) (core.Reply, error) {
		order, err := s.DecodeObject(c, shape)
		if err == nil {
			err = core.RequireFields(order, "command", "sppUri")
		}
		if err != nil {
			return core.Reply{}, err
		}
		activation := order.Text("ethernetActivationType")
		return s.startOn(c, c.URI, core.TaskUpdate, c.Doc, func() {
			if order.Text("command") == "Stage" || (activation != "" && activation != "Parallel") {
				return
			}
			for _, module := range c.Doc.Texts("interconnects") {
				s.cutPlugs(module, activity.CutInterconnectFirmware, func(core.Object) bool { return true })
			}
			if isSAS(c.Doc) {
				s.cutJBODs(frameAt(c.Doc, 1), activity.CutInterconnectFirmware)
			}
		})
	}
}
