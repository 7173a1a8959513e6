// Package profiles simulates server profiles and templates, and what applying one does to the other families.
package profiles

import (
	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/fabric"
	"terraform-provider-oneview/internal/simulator/firmware"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/san"
	"terraform-provider-oneview/internal/simulator/storage"
)

// Family holds server profiles and their templates.
type Family struct {
	*core.Engine
	activity *activity.Family
	hardware *hardware.Family
	storage  *storage.Family
	san      *san.Family
	fabric   *fabric.Family
	firmware *firmware.Family

	stagedUpdates map[string]bool              // by profile URI
	iloPasswords  map[string]map[string]string // by profile or template URI, then account
	identifiers   int                          // virtual MACs, WWNs and serial numbers given out
	reserved      map[int]bool                 // those that loaded profiles hold
	nextInRange   map[string]uint64            // by range URI
}

// New adds the family to an engine.
func New(
	engine *core.Engine, activity *activity.Family, hardware *hardware.Family, storage *storage.Family, san *san.Family,
	fabric *fabric.Family, firmware *firmware.Family,
) *Family {
	s := &Family{
		Engine: engine, activity: activity, hardware: hardware, storage: storage, san: san, fabric: fabric,
		firmware: firmware,
	}
	s.register()
	return s
}

func (s *Family) register() {
	s.stagedUpdates = map[string]bool{}
	s.iloPasswords = map[string]map[string]string{}
	s.reserved = map[int]bool{}
	s.serveTemplates()
	s.serveProfiles()
	s.serveIDPools()

	// What happens in the families below, and concerns a profile.
	s.AfterTask = append(s.AfterTask, s.labelData)
	s.AfterEdit = append(s.AfterEdit, s.reviewEdit)
	s.hardware.AfterPowerOff = s.applyStagedUpdate
	s.storage.AfterProfileChange = s.review
}
