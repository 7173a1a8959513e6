// Package firmware simulates firmware bundles and repositories.
package firmware

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Family holds firmware bundles and their repositories.
type Family struct {
	*core.Engine
	activity *activity.Family

	repositoryLogins map[string]core.Object // by URI
	// These are by server URI. The first two have the URI of a baseline.
	installed, awaitingBoot map[string]string
	failing                 map[string]bool
}

// New adds the family to an engine.
func New(engine *core.Engine, activity *activity.Family) *Family {
	s := &Family{Engine: engine, activity: activity}
	s.register()
	return s
}

func (s *Family) register() {
	s.repositoryLogins = map[string]core.Object{}
	s.ServeReads(new(firmwareKind))
	s.Handle(http.MethodPost, rest.FirmwarePath, s.createCustomPack)
	s.Handle(http.MethodDelete, rest.FirmwarePath+"/{id}", s.deleteBundle)
	s.Handle(http.MethodPost, rest.FirmwareUploadPath, s.uploadBundle)
	s.Handle(http.MethodPost, rest.SignatureUploadPath, s.uploadSignature)
	s.serveRepositories()
	s.serveServers()
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	s.AddNamed(rest.FirmwarePath, FirmwareName, core.Object{
		"type": "firmware-baselines", "uri": FirmwareURI, "resourceId": core.IDOf(FirmwareURI),
		"uuid":    core.IDOf(FirmwareURI),
		"version": FirmwareVersion, "baselineShortName": "SPP " + FirmwareVersion, "bundleType": "ServicePack",
		"isoFileName": core.IDOf(FirmwareURI) + ".iso", "releaseDate": "2025-05-01T00:00:00.000Z", "state": "Created",
		"fwComponents": []any{},
	})
	s.addInternalRepository()
	s.putBundle(newHotfix(core.IDOf(HotfixURI) + ".scexe").Set(core.Object{
		"name": HotfixName, "version": HotfixVersion, "bundleSize": 32 << 20,
	}))
}
