package firmware

import (
	"net/http"
	"slices"
	"time"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	factoryVersion = "2023.10.01"
	offline        = "FirmwareOnlyOfflineMode"
)

// components each have the version of the service pack that they came from.
var components = []string{"System ROM", "iLO", "Storage controller"}

// Order is one installation on a server.
type Order struct {
	BaselineURI string
	// Online leaves it to the agent on the host. That stages it only, activates it now, or else leaves it for
	// the next boot.
	Online, StageOnly, ActivateNow bool
}

func (s *Family) serveServers() {
	s.installed, s.awaitingBoot, s.failing = map[string]string{}, map[string]string{}, map[string]bool{}
	s.Handle(http.MethodGet, rest.HardwarePath+"/{id}/firmware", s.inventory)
	s.Handle(http.MethodPatch, rest.HardwarePath+"/{id}/firmware/settings", s.updateServer)
	s.Handle(http.MethodPost, rest.FirmwareCompliancePath, s.compare)
	s.activity.AfterBoot = append(s.activity.AfterBoot, func(serverURI string) {
		if baseline, waits := s.awaitingBoot[serverURI]; waits {
			s.activate(serverURI, baseline)
		}
	})
}

// FailInstalls sets whether the agent on a host fails to install firmware.
func (s *Family) FailInstalls(serverURI string, fail bool) {
	s.LockFor("FailFirmwareInstalls")
	defer s.Unlock()
	s.failing[serverURI] = fail
}

func (s *Family) versionOn(server core.Object) string {
	if baseline, updated := s.installed[server.URI()]; updated {
		return s.Docs[baseline].Text("version")
	}
	return factoryVersion
}

func (s *Family) inventory(c *core.Call) (core.Reply, error) {
	var installed []core.Object
	for _, name := range components {
		installed = append(installed, core.Object{
			"componentName": name, "componentLocation": "System Board", "componentVersion": s.versionOn(c.Doc),
		})
	}
	return core.ReplyOK(core.Object{
		"type": "server-hardware-firmware-1", "uri": c.Path, "serverHardwareUri": c.URI, "serverName": c.Doc.Name(),
		"components": installed,
	})
}

func (s *Family) compare(c *core.Call) (core.Reply, error) {
	question, err := s.DecodeObject(c, core.Record(core.Texts("firmwareBaselineId serverUUID")))
	if err != nil {
		return core.Reply{}, err
	}
	server := core.Find(s.Members(rest.HardwarePath), "uuid", question.Text("serverUUID"))
	baseline := s.Docs[rest.FirmwarePath+"/"+question.Text("firmwareBaselineId")]
	if server == nil || baseline == nil {
		return core.Reply{}, core.Invalid("INVALID_PARAMETER", "The server or the firmware baseline was not found.")
	}
	outdated := s.versionOn(server) != baseline.Text("version")
	var compared []core.Object
	for _, name := range components {
		compared = append(compared, core.Object{
			"componentName": name, "componentLocation": "System Board", "componentFirmwareUpdateRequired": outdated,
			"installedVersion": s.versionOn(server), "baselineVersion": baseline.Text("version"),
		})
	}
	return core.ReplyOK(core.Object{"serverFirmwareUpdateRequired": outdated, "componentMappingList": compared})
}

var settingsShape = core.ListOf(core.Record(core.Enum("op", "replace"), core.Section("value",
	core.Link("baselineUri", rest.FirmwarePath), core.Flags("forceApplyFirmware"),
	core.Enum("firmwareInstallType", "FirmwareOnly FirmwareAndOSDrivers "+offline),
	core.Enum("installationPolicy", "LowerThanBaseline NotEqualToBaseline"))))

// updateServer refuses what oneview-python does before it sends this.
func (s *Family) updateServer(c *core.Call) (core.Reply, error) {
	body, err := s.Decode(c, settingsShape)
	if err != nil {
		return core.Reply{}, err
	}
	operations := core.AsObjects(body)
	if len(operations) != 1 {
		return core.Reply{}, core.Invalid("INVALID_PATCH", "The request must have one operation.")
	}
	settings := operations[0].Child("value")
	online := settings.Text("firmwareInstallType") != offline
	switch {
	case c.Doc.Has("serverProfileUri"), view.IsBlade(c.Doc), slices.Contains([]string{"iLO3", "iLO4"}, c.Doc.Text("mpModel")):
		return core.Reply{}, core.Invalid("INVALID_SERVER", "%s must be a Gen10 or later rack server with no profile.",
			core.Mention(c.Doc))
	case online != view.IsRunning(c.Doc):
		return core.Reply{}, core.Invalid("INVALID_POWER_STATE", "The power state of %s does not suit the install type.",
			core.Mention(c.Doc))
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error {
		s.Install(c.Doc, Order{BaselineURI: settings.Text("baselineUri"), Online: online, ActivateNow: true})
		return nil
	}})
}

// Install comes with the end of a task. The agent on a running host then takes as long as a boot.
func (s *Family) Install(server core.Object, order Order) {
	uri := server.URI()
	switch {
	case !order.Online:
		s.installed[uri] = order.BaselineURI
	case !view.IsRunning(server):
	case s.Options.BootTime == 0:
		s.runAgent(uri, order)
	default:
		s.report(uri, "Installing")
		time.AfterFunc(s.Options.BootTime, func() {
			s.LockFor("the agent on a host")
			defer s.Unlock()
			s.runAgent(uri, order)
		})
	}
}

// runAgent takes an agent whose mode is not known at its worst.
func (s *Family) runAgent(uri string, order Order) {
	mode := s.Docs[uri].Child("serverSettings").Child("hpSmartUpdateToolStatus").Text("mode")
	switch {
	case s.Docs[uri] == nil:
	case s.failing[uri]:
		s.report(uri, "InstallFailed")
	case mode == "OnDemand":
		s.report(uri, "Pending")
	case order.StageOnly, mode == "AutoStage":
		s.report(uri, "Staged")
	case !order.ActivateNow, mode == "AutoDeploy", !view.IsRunning(s.Docs[uri]):
		s.awaitingBoot[uri] = order.BaselineURI
		s.report(uri, "InstalledPendingReboot")
	default:
		s.activity.NoteStop(uri, activity.StopFirmware)
		s.activate(uri, order.BaselineURI)
	}
}

func (s *Family) activate(uri, baselineURI string) {
	s.installed[uri] = baselineURI
	delete(s.awaitingBoot, uri)
	s.report(uri, "Activated")
}

func (s *Family) report(uri, state string) {
	s.Docs[uri].Ensure("serverSettings").Set(core.Object{"firmwareAndDriversInstallState": core.Object{
		"installState": state, "installedStateTimestamp": time.Now().UTC().Format(time.RFC3339Nano),
	}})
	s.Change(uri, nil)
}
