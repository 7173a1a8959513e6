package simulator

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
)

// Activity is what clients have done to the appliance.
type Activity struct {
	Writes []Write
	// Power is what [Simulator.PowerEvents] returns.
	Power []PowerEvent
	// Stops has every interruption of a running server, in order.
	Stops []Stop
	// CutOff has every loss of a network or volume by a profile, in order.
	CutOff []CutOff
	// Wiped describes each logical drive, JBOD and SAN volume whose data is gone,
	// whether or not a profile had it.
	Wiped []string
}

// Write is a request that was meant to change something.
type Write struct {
	Method, Path string
	// Name is that of the resource, if it is known.
	Name string
	// Problem is why the request was refused or its task failed.
	Problem string

	task string
}

// Activity does not depend on [Options.DiscardRequests].
func (s *Simulator) Activity() Activity {
	s.lock()
	defer s.mu.Unlock()
	activity := Activity{
		Writes: slices.Clone(s.writes), Power: slices.Clone(s.powerEvents),
		Stops: slices.Clone(s.stops), CutOff: slices.Clone(s.cutOffs),
	}
	for i, write := range activity.Writes {
		if problems := s.docs[write.task].objects("taskErrors"); len(problems) > 0 && s.docs[write.task].text("taskState") != "Warning" {
			activity.Writes[i].Problem = problems[0].text("message")
		}
	}
	gone := maps.Clone(s.labels)
	for _, marker := range s.markers() {
		delete(gone, marker)
	}
	activity.Wiped = slices.Sorted(maps.Values(gone))
	return activity
}

func (s *Simulator) noteWrite(c *call, refused error) {
	if c.Method == http.MethodGet || c.Path == loginPath || c.Path == idleTimeoutPath {
		return
	}
	write := Write{Method: c.Method, Path: c.Path, Name: c.doc.name(), task: c.task}
	if write.Name == "" {
		write.Name = s.docs[c.task].child("associatedResource").text("resourceName")
	}
	if refused != nil {
		write.Problem = asAPIError(refused).body().text("message")
	}
	s.writes = append(s.writes, write)
}

// labelData names the data that a resource holds now, for when it has gone.
func (s *Simulator) labelData(uri string) {
	doc := s.docs[uri]
	if j := s.jbods[uri]; j != nil {
		s.labels[j.marker] = fmt.Sprintf("JBOD %q%s", doc.name(), ofProfile(s.docs[j.profile]))
	}
	if marker := s.volumeMarkers[uri]; marker != "" {
		s.labels[marker] = fmt.Sprintf("SAN volume %q%s", doc.name(), ofProfile(s.docs[s.volumeOwners[uri]]))
	}
	if collectionOf(uri) == ProfilesPath {
		s.labelProfileData(doc)
	}
}

func (s *Simulator) labelProfileData(profile object) {
	server := s.linked(profile, "serverHardwareUri")
	for _, controller := range controllersOf(profile) {
		slot := controller.text("deviceSlot")
		for _, a := range s.arrays[controllerAddress{server.uri(), slot}] {
			if !a.abandoned {
				s.labels[a.marker] = a.label(profile, server, slot)
			}
		}
	}
	for _, entry := range jbodsOf(profile) {
		if uri := entry.text("sasLogicalJBODUri"); s.jbods[uri] != nil {
			s.labelData(uri)
		}
	}
	for _, attachment := range attachmentsOf(profile) {
		if uri := attachment.text("volumeUri"); collectionOf(uri) == VolumesPath {
			s.labelData(uri)
		}
	}
}

func (a array) label(profile, server object, slot string) string {
	return fmt.Sprintf("logical drive %q%s (%s, on %q)", a.definition.name(), ofProfile(profile), slot, server.name())
}

func ofProfile(profile object) string {
	if profile == nil {
		return ""
	}
	return fmt.Sprintf(" of profile %q", profile.name())
}
