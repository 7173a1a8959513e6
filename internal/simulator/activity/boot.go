package activity

import (
	"slices"
	"time"

	"terraform-provider-oneview/internal/simulator/view"
)

// Outage is the time from a [Stop] until the server has booted.
type Outage struct {
	Server, ServerURI, Profile string
	// Until is zero while the server is off or hangs. It lies ahead while the server boots.
	From, Until time.Time
}

// NoteBoot has a server begin its self-test.
func (s *Family) NoteBoot(serverURI string) {
	var end time.Time
	if !s.hangs[serverURI] {
		end = time.Now().Add(s.Options.BootTime)
	}
	s.setBootEnd(serverURI, end)
	for _, tell := range s.AfterBoot {
		tell(serverURI)
	}
}

// ImageBoot is one boot from virtual media.
type ImageBoot struct {
	// Image is its URL, without credentials or query.
	Server, ServerURI, Image string
	// Used is true if the server was in use: it has been stopped while running, or has booted an image.
	Used bool
}

// NoteImageBoot records that a server boots from an image.
func (s *Family) NoteImageBoot(serverURI, image string) {
	used := slices.ContainsFunc(s.Stops, func(stop Stop) bool { return stop.ServerURI == serverURI }) ||
		slices.ContainsFunc(s.ImageBoots, func(boot ImageBoot) bool { return boot.ServerURI == serverURI })
	s.ImageBoots = append(s.ImageBoots, ImageBoot{s.Docs[serverURI].Name(), serverURI, image, used})
}

func (s *Family) setBootEnd(serverURI string, end time.Time) {
	s.bootEnds[serverURI] = end
	for i, outage := range s.outages {
		if outage.ServerURI == serverURI && !hasPassed(outage.Until) {
			s.outages[i].Until = end
		}
	}
}

func hasPassed(moment time.Time) bool { return !moment.IsZero() && !moment.After(time.Now()) }

// IsBooting reports whether a running server is still in its self-test.
func (s *Family) IsBooting(serverURI string) bool {
	end, started := s.bootEnds[serverURI]
	return started && !hasPassed(end)
}

// HangBoot sets whether a server that starts stays in its self-test. Lifting that lets it boot.
func (s *Family) HangBoot(serverURI string, hang bool) {
	s.LockFor("HangBoot")
	defer s.Unlock()
	s.hangs[serverURI] = hang
	if s.IsBooting(serverURI) && view.IsRunning(s.Docs[serverURI]) {
		s.NoteBoot(serverURI)
	}
}

// Outages has one for each [Stop], in order.
func (s *Family) Outages() []Outage {
	s.LockFor("Outages")
	defer s.Unlock()
	return slices.Clone(s.outages)
}
