package appliance

import (
	"maps"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

// RaiseAlert adds an active alert about the resource at uri, and returns the
// alert's URI. The values replace those of its document.
func (s *Family) RaiseAlert(uri string, values core.Document) string {
	s.LockFor("RaiseAlert")
	defer s.Unlock()
	return s.raiseAlert(s.Docs[uri], values).URI()
}

func (s *Family) raiseAlert(about, values core.Object) core.Object {
	alert := core.Object{
		"type": "AlertResourceV3", "alertState": "Active", "severity": "Warning", "urgency": "None", "healthCategory": "None",
		"alertTypeID": nil, "description": nil, "correctiveAction": nil, "assignedToUser": nil, "clearedByUser": nil,
		"clearedTime": nil,
		"lifeCycle":   false, "changeLog": []any{}, "resourceUri": about["uri"], "physicalResourceType": about["category"],
		"associatedResource": core.Object{
			"resourceUri": about["uri"], "resourceName": about["name"], "resourceCategory": about["category"],
			"associationType": "HAS_A",
		},
	}
	maps.Copy(alert, values)
	return s.Put(s.NextNumberedURI(rest.AlertsPath), alert)
}

// addAlerts leaves only a warning active, for the blade whose iLO has no address.
func (s *Family) addAlerts() {
	servers := s.Members(rest.HardwarePath)
	if len(servers) > 0 {
		s.raiseAlert(servers[0], core.Object{
			"alertState": "Cleared", "severity": "OK", "alertTypeID": "Trap.coldStart", "description": "The iLO has restarted.",
		})
	}
	blade := core.Find(servers, "name", hardware.BladeWithoutILOName)
	if blade != nil {
		s.raiseAlert(blade, core.Object{
			"healthCategory": "ManagementProcessor", "description": "The iLO has no address.",
			"correctiveAction": "Refresh the server.",
		})
	}
}
