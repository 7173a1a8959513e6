package simulator

import (
	"fmt"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
)

// These are described in package activity.
type (
	CutOff    = activity.CutOff
	CutCause  = activity.CutCause
	ImageBoot = activity.ImageBoot
	Outage    = activity.Outage
	Stop      = activity.Stop
	StopCause = activity.StopCause
)

// These are described in package activity.
const (
	CutDeleted              = activity.CutDeleted
	CutLeftNetworkSet       = activity.CutLeftNetworkSet
	CutUplinkSetDeleted     = activity.CutUplinkSetDeleted
	CutLeftUplinkSet        = activity.CutLeftUplinkSet
	CutNoUplinkPorts        = activity.CutNoUplinkPorts
	CutLeftInternalNetworks = activity.CutLeftInternalNetworks
	CutConnectionRemoved    = activity.CutConnectionRemoved
	CutConnectionChanged    = activity.CutConnectionChanged
	CutVolumeDetached       = activity.CutVolumeDetached
	CutProfileLeft          = activity.CutProfileLeft
	CutInterconnectFirmware = activity.CutInterconnectFirmware
	StopShutdown            = activity.StopShutdown
	StopPowerCut            = activity.StopPowerCut
	StopRestart             = activity.StopRestart
	StopEFuse               = activity.StopEFuse
	StopFirmware            = activity.StopFirmware
	StopEnclosureFirmware   = activity.StopEnclosureFirmware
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
	// ImageBoots has every boot from virtual media, in order.
	ImageBoots []ImageBoot
	// Wiped describes each logical drive, JBOD and SAN volume whose data is gone,
	// whether or not a profile had it, and the disks of each server in use that has booted an image.
	Wiped []string
}

// Activity does not depend on [Options.DiscardRequests].
func (s *Simulator) Activity() Activity {
	s.core.LockFor("Activity")
	defer s.core.Unlock()
	activity := Activity{
		Writes: slices.Clone(s.core.Writes), Power: slices.Clone(s.activity.PowerLog),
		Stops: slices.Clone(s.activity.Stops), CutOff: slices.Clone(s.activity.CutOffs),
	}
	for i, write := range activity.Writes {
		problems := s.core.Docs[write.Task].Objects("taskErrors")
		if len(problems) > 0 && s.core.Docs[write.Task].Text("taskState") != "Warning" {
			activity.Writes[i].Problem = problems[0].Text("message")
		}
	}
	gone := maps.Clone(s.activity.Labels)
	for _, marker := range s.profiles.Markers() {
		delete(gone, marker)
	}
	activity.Wiped = slices.Sorted(maps.Values(gone))
	activity.ImageBoots = slices.Clone(s.activity.ImageBoots)
	for _, boot := range activity.ImageBoots {
		if boot.Used {
			activity.Wiped = append(activity.Wiped, fmt.Sprintf("the disks of %q, if %s is an installer", boot.Server, boot.Image))
		}
	}
	return activity
}

// PowerEvents is [activity.Family.PowerEvents].
func (s *Simulator) PowerEvents() []PowerEvent { return s.activity.PowerEvents() }

// Outages is [activity.Family.Outages].
func (s *Simulator) Outages() []Outage { return s.activity.Outages() }

// HangBoot is [activity.Family.HangBoot].
func (s *Simulator) HangBoot(serverURI string, hang bool) { s.activity.HangBoot(serverURI, hang) }
