package ilo

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/view"
)

const sessionsPath = "/redfish/v1/SessionService/Sessions"

type session struct{ key, path, serverURI string }

// consoleLink opens a session. It leads to the listener, and never to the address that the server lists.
func (s *Family) consoleLink(c *core.Call) (core.Reply, error) {
	if !view.HasILOAddress(c.Doc) {
		return core.Reply{}, hardware.Unreachable(c.Doc)
	}
	listener, err := s.listen()
	if err != nil {
		return core.Reply{}, err
	}
	s.signOns++
	key := strings.ReplaceAll(activity.NewMarker(), "-", "")
	s.sessions[key] = &session{key: key, path: fmt.Sprintf("%s/oneview%d", sessionsPath, s.signOns), serverURI: c.URI}
	return core.ReplyOK(core.Object{"remoteConsoleUrl": "hplocons://addr=" + listener.Address + "&sessionkey=" + key})
}

func (s *Family) serveSessions() {
	s.serve(http.MethodGet, sessionsPath, s.listSessions)
	s.serve(http.MethodGet, sessionsPath+"/{id}", s.withSession(func(c *call, named *session) core.Reply {
		return ok(link(named.path).Set(core.Object{"Oem": core.Object{"Hpe": core.Object{"MySession": named == c.session}}}))
	}))
	s.serve(http.MethodDelete, sessionsPath+"/{id}", s.withSession(func(_ *call, named *session) core.Reply {
		delete(s.sessions, named.key)
		return succeeded()
	}))
}

func (s *Family) sessionsAt(server core.Object) []*session {
	all := slices.SortedFunc(maps.Values(s.sessions), func(a, b *session) int { return strings.Compare(a.path, b.path) })
	return slices.DeleteFunc(all, func(other *session) bool { return other.serverURI != server.URI() })
}

func (s *Family) listSessions(c *call) core.Reply {
	var members []core.Object
	for _, member := range s.sessionsAt(c.server) {
		members = append(members, link(member.path))
	}
	return ok(link(sessionsPath).Set(core.Object{
		"Members": members, "Members@odata.count": len(members),
		"Oem": core.Object{"Hpe": core.Object{"Links": core.Object{"MySession": link(c.session.path)}}},
	}))
}

func (s *Family) withSession(h func(*call, *session) core.Reply) handler {
	return func(c *call) core.Reply {
		for _, named := range s.sessionsAt(c.server) {
			if core.IDOf(named.path) == c.PathValue("id") {
				return h(c, named)
			}
		}
		return refusal(http.StatusNotFound, "Base.1.18.ResourceMissingAtURI")
	}
}

// OpenSessions counts the sessions at all iLOs.
func (s *Family) OpenSessions() int {
	s.LockFor("OpenILOSessions")
	defer s.Unlock()
	return len(s.sessions)
}

// ExpireSessions ends them all, as a restart of an iLO would.
func (s *Family) ExpireSessions() {
	s.LockFor("ExpireILOSessions")
	defer s.Unlock()
	clear(s.sessions)
}
