package property_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// The endings of the safety guide. They are spelt out, so that a change to them fails here.
const (
	destroysData = "destroys data"
	stopsServer  = "stops a running server"
	cutsOff      = "cuts servers off"
)

// harm is an entry in the simulator's record. The provider's own forecast plays no part.
type harm struct {
	// ending is that of the warning that must show it, and names are those of which it must have one.
	ending string
	names  []string
	// asked is true if it is what an edit says, so that it needs no consent.
	asked bool
	what  string
}

var quoted = regexp.MustCompile(`"([^"]+)"`)

// harmSince lists what the simulator has recorded since an earlier look.
func (s *story) harmSince(before simulator.Activity, profilesBefore map[string]string) (done []harm) {
	now := s.env.Sim.Activity()
	// A server may be installed, and restarted for that, by the apply that makes its profile.
	var installedAsNew []string
	for _, boot := range now.ImageBoots[len(before.ImageBoots):] {
		if s.seen["install"]++; s.profilesByServer()[boot.ServerURI] != profilesBefore[boot.ServerURI] {
			installedAsNew = append(installedAsNew, boot.Server)
		}
	}
	for _, label := range before.Wiped {
		if i := slices.Index(now.Wiped, label); i >= 0 {
			now.Wiped = slices.Delete(now.Wiped, i, i+1)
		}
	}
	for _, label := range now.Wiped {
		names := quoted.FindAllStringSubmatch(label, -1)
		if slices.Contains(installedAsNew, names[0][1]) {
			continue
		}
		unused := slices.ContainsFunc(names, func(name []string) bool { return s.neverUsed[name[1]] })
		// A plan that does not know the server yet can name only the profile that takes it.
		taker := s.env.Sim.Get(s.profilesByServer()[s.env.Sim.URI(simulator.HardwarePath, names[len(names)-1][1])])
		done = append(done, harm{destroysData, []string{names[0][1], fmt.Sprint(taker["name"])}, unused, "wiped " + label})
	}
	for _, stop := range now.Stops[len(before.Stops):] {
		if slices.Contains(installedAsNew, stop.Server) && stop.Cause == simulator.StopShutdown && profilesBefore[stop.ServerURI] == "" {
			continue
		}
		done = append(done, harm{stopsServer, []string{stop.Server}, false, fmt.Sprintf("stopped %+v", stop)})
	}
	for _, cut := range now.CutOff[len(before.CutOff):] {
		deleted := cut.Cause == simulator.CutDeleted || cut.Cause == simulator.CutUplinkSetDeleted
		drift := cut.Cause == simulator.CutVolumeDetached && strings.HasPrefix(cut.Lost, outsidePrefix)
		if deleted || drift || cut.Running {
			done = append(done, harm{cutsOff, []string{cut.Profile, cut.Server}, !deleted && !drift, fmt.Sprintf("cut off %+v", cut)})
		}
	}
	return done
}

func (h harm) shownIn(diagnostics acctest.Diagnostics) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov6.Diagnostic) bool {
		named := slices.ContainsFunc(h.names, func(name string) bool { return strings.Contains(d.Summary+d.Detail, `"`+name+`"`) })
		return named && strings.HasSuffix(d.Summary, h.ending)
	})
}

func (s *story) profilesByServer() map[string]string {
	profiles := map[string]string{}
	for _, doc := range s.env.Sim.List(simulator.ProfilesPath) {
		profiles[fmt.Sprint(doc["serverHardwareUri"])] = fmt.Sprint(doc["uri"])
	}
	return profiles
}
