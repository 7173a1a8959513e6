package simulator

import (
	"maps"
	"strconv"
)

// AlertsPath is the collection of alerts.
const AlertsPath = "/rest/alerts"

// RaiseAlert adds an active alert about the resource at uri, and returns the
// alert's URI. The values replace those of its document.
func (s *Simulator) RaiseAlert(uri string, values Document) string {
	s.lock()
	defer s.mu.Unlock()
	return s.raiseAlert(s.docs[uri], values).uri()
}

func (s *Simulator) raiseAlert(about, values object) object {
	alert := object{
		"type": "AlertResourceV3", "alertState": "Active", "severity": "Warning", "urgency": "None", "healthCategory": "None",
		"alertTypeID": nil, "description": nil, "correctiveAction": nil, "assignedToUser": nil, "clearedByUser": nil, "clearedTime": nil,
		"lifeCycle": false, "changeLog": []any{}, "resourceUri": about["uri"], "physicalResourceType": about["category"],
		"associatedResource": object{
			"resourceUri": about["uri"], "resourceName": about["name"], "resourceCategory": about["category"], "associationType": "HAS_A",
		},
	}
	maps.Copy(alert, values)
	return s.put(s.nextNumberedURI(AlertsPath), alert)
}

// nextNumberedURI is for the collections whose ids count from 1.
func (s *Simulator) nextNumberedURI(collection string) string {
	for n := len(s.order[collection]) + 1; ; n++ {
		if uri := collection + "/" + strconv.Itoa(n); s.docs[uri] == nil {
			return uri
		}
	}
}

// addAlerts leaves only a warning active, for the blade whose iLO has no address.
func (s *Simulator) addAlerts() {
	servers := s.members(HardwarePath)
	if len(servers) > 0 {
		s.raiseAlert(servers[0], object{"alertState": "Cleared", "severity": "OK", "alertTypeID": "Trap.coldStart", "description": "The iLO has restarted."})
	}
	if blade := find(servers, "name", BladeWithoutILOName); blade != nil {
		s.raiseAlert(blade, object{
			"healthCategory": "ManagementProcessor", "description": "The iLO has no address.", "correctiveAction": "Refresh the server.",
		})
	}
}
