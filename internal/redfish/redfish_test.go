package redfish_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/redfish"
	"terraform-provider-oneview/internal/simulator"
)

const indexPath = "/rest/index/resources"

// site is a simulator, a client of it, and the URI of one of its servers.
type site struct {
	*simulator.Simulator
	t       *testing.T
	config  client.Config
	oneview *client.Client
	server  string
}

func newSite(t *testing.T) *site {
	t.Parallel()
	s := &site{Simulator: simulator.New(simulator.Options{Frames: -1}), t: t}
	s.must(s.Listen("127.0.0.1:0"))
	t.Cleanup(s.Close)
	s.server = s.URI(simulator.HardwarePath, simulator.RackServerName(1))
	s.config = client.Config{
		Endpoint: s.URL(), Username: simulator.Username, Password: simulator.Password,
		CACertificate: string(s.CertificatePEM()), Patience: 40 * time.Millisecond,
	}
	s.connect()
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) connect() {
	var err error
	s.oneview, err = client.New(s.config)
	s.must(err)
}

func (s *site) open() *redfish.Session {
	s.t.Helper()
	session, err := redfish.Open(s.t.Context(), s.oneview, s.server)
	s.must(err)
	return session
}

func (s *site) expectState(session *redfish.Session, want string) {
	s.t.Helper()
	if got, err := session.PostState(s.t.Context()); got != want || err != nil {
		s.t.Errorf("the state is %q (%v), want %q", got, err, want)
	}
}

func (s *site) expectError(err error, want string) {
	s.t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestSessionFollowsABootAndIsClosed(t *testing.T) {
	s := newSite(t)
	other, session := s.open(), s.open()
	s.expectState(session, "PowerOff")
	s.HangBoot(s.server, true)
	_, err := s.oneview.Write(t.Context(), client.Request{
		Method: http.MethodPut, URI: s.server + "/powerState", Body: jsondoc.Object{"powerState": "On"},
	})
	s.must(err)
	s.expectState(session, "InPost")
	s.must(session.Close(t.Context()))
	s.HangBoot(s.server, false)
	s.expectState(other, redfish.FinishedPost)
	if open := s.OpenILOSessions(); open != 1 {
		t.Errorf("%d sessions are open, want only the other one", open)
	}
	s.ExpireILOSessions()
	s.expectState(other, redfish.FinishedPost)
	s.must(other.Close(t.Context()))
	if open := s.OpenILOSessions(); open != 0 {
		t.Errorf("%d sessions are open", open)
	}
	token := s.Requests()[len(s.Requests())-1].Header.Get("Auth")
	for _, request := range s.ILORequests() {
		if sent, _ := json.Marshal(request); strings.Contains(string(sent), token) {
			t.Errorf("OneView's token went to the iLO in %s", sent)
		}
	}
}

func TestCertificateMustBeStoredOrVouchedFor(t *testing.T) {
	s := newSite(t)
	stored, err := s.oneview.Get(t.Context(), simulator.ServerCertificatesPath+"/"+filepath.Base(s.server))
	s.must(err)
	s.Inject(simulator.Fault{Path: indexPath, Status: http.StatusForbidden})
	s.config.SkipVerify = true
	s.connect()
	_, err = s.open().PostState(t.Context())
	s.expectError(err, "not the one that OneView has stored")
	if len(s.ILORequests()) > 0 {
		t.Error("a request went to an iLO that is not trusted")
	}
	s.config.CACertificate += stored.Objects("certificateDetails")[0].String("base64Data")
	s.connect()
	s.expectState(s.open(), "PowerOff")
}

func TestWritesAreGuardedAndRefusalsAreNamed(t *testing.T) {
	s := newSite(t)
	const missing = "/redfish/v1/SessionService/Sessions/none"
	err := s.open().Write(t.Context(), http.MethodDelete, missing, nil)
	if refusal, ok := errors.AsType[*redfish.Error](err); !ok || refusal.Code != "ResourceMissingAtURI" {
		t.Errorf("got %v", err)
	}
	s.expectError(s.open().Write(t.Context(), http.MethodDelete, "@localhost/", nil), "is not a path")
	s.config.Gated = true
	s.connect()
	s.expectError(s.open().Write(t.Context(), http.MethodDelete, missing, nil), "check for harm")
	s.config.ReadOnly = true
	s.connect()
	session := s.open()
	s.expectError(session.Write(t.Context(), http.MethodDelete, missing, nil), "ov_read_only")
	if len(s.ILORequests()) != 1 {
		t.Errorf("the iLO got %v", s.ILORequests())
	}
	s.must(session.Close(t.Context()))
}

func TestParseLink(t *testing.T) {
	for fields, want := range map[string]string{
		"addr=192.0.2.1&sessionkey=hush":          "192.0.2.1",
		"sessionkey=hush&addr=ilo.test:8443&x=1":  "ilo.test:8443",
		"addr=2001:db8::1&sessionkey=hush":        "[2001:db8::1]",
		"addr=[2001:db8::1]:8443&sessionKey=hush": "[2001:db8::1]:8443",
		"addr=a.test/b&sessionkey=hush":           "",
		"addr=a@b.test&sessionkey=hush":           "",
		"addr=&sessionkey=hush":                   "",
		"addr=192.0.2.1":                          "",
	} {
		link, err := redfish.ParseLink("hplocons://" + fields)
		if link.Address != want || (err == nil) != (link.Key == "hush") || (err == nil) != (want != "") {
			t.Errorf("%s gave %+v, %v", fields, link, err)
		}
	}
}

func TestSnapshotCannotSupplyAConsoleLink(t *testing.T) {
	s := newSite(t)
	uri := s.server + "/remoteConsoleUrl"
	_, err := s.Load(map[string]simulator.Document{uri: {"remoteConsoleUrl": "hplocons://addr=192.0.2.1&sessionkey=old"}})
	s.must(err)
	reply, err := s.oneview.Get(t.Context(), uri)
	if !strings.HasPrefix(reply.String("remoteConsoleUrl"), "hplocons://addr=127.0.0.1:") {
		t.Errorf("got %v, %v", reply, err)
	}
}

// The recordings lie beside the checkout.
func TestRecordedRepliesDecode(t *testing.T) {
	s := newSite(t)
	for model, want := range map[string]string{
		"DL365_Gen10Plus": "InPostDiscoveryComplete", "DL380a": redfish.FinishedPost, "DL380a_Gen12": redfish.FinishedPost,
	} {
		folder := filepath.Join("..", "..", "../shared/recorded-ilo", model)
		if _, err := os.Stat(folder); err != nil {
			t.Skipf("there are no recordings: %v", err)
		}
		s.SetILOFault(s.server, simulator.ILOFault{Rewrite: func(path string, doc simulator.Document) {
			clear(doc)
			text, err := os.ReadFile(filepath.Join(folder, strings.TrimPrefix(path, "/redfish/v1"), "index.json"))
			if err = errors.Join(err, json.Unmarshal(text, &doc)); err != nil {
				t.Error(err)
			}
		}})
		session := s.open()
		s.expectState(session, want)
		s.must(session.BootNormally(t.Context()))
		if drive, err := session.CDDrive(t.Context()); err != nil || !strings.HasSuffix(drive.Path, "/VirtualMedia/2") {
			t.Errorf("the CD drive of a %s is %+v: %v", model, drive, err)
		}
	}
}

// nodesOf lists the path of keys to each node.
func nodesOf(doc simulator.Document) (nodes [][]string) {
	for key, value := range doc {
		nodes = append(nodes, []string{key})
		child, _ := value.(simulator.Document)
		for _, below := range nodesOf(child) {
			nodes = append(nodes, append([]string{key}, below...))
		}
	}
	return nodes
}

// Whatever node of a reply is null, absent or of the wrong type, the state is
// right or an error names the node, and the session is closed.
func TestMissingJSON(t *testing.T) {
	s := newSite(t)
	nodes := map[string][][]string{}
	s.SetILOFault(s.server, simulator.ILOFault{Rewrite: func(path string, doc simulator.Document) { nodes[path] = nodesOf(doc) }})
	session := s.open()
	s.expectState(session, "PowerOff")
	s.must(session.Close(t.Context()))
	if s.OpenILOSessions() > 0 || len(nodes) != 3 {
		t.Fatalf("the replies are %v", nodes)
	}
	harms := map[string]func(simulator.Document, string){
		"null":     func(parent simulator.Document, key string) { parent[key] = nil },
		"absent":   func(parent simulator.Document, key string) { delete(parent, key) },
		"mistyped": func(parent simulator.Document, key string) { parent[key] = []any{true} },
	}
	for path := range nodes {
		for _, node := range nodes[path] {
			for name, harm := range harms {
				s.SetILOFault(s.server, simulator.ILOFault{Rewrite: func(at string, doc simulator.Document) {
					if at != path {
						return
					}
					for _, key := range node[:len(node)-1] {
						doc, _ = doc[key].(simulator.Document)
					}
					harm(doc, node[len(node)-1])
				}})
				session := s.open()
				if path == redfish.SystemPath && slices.Contains(node, "Oem") {
					_, err := session.PostState(t.Context())
					s.expectError(err, strings.Join(node, "."))
				} else {
					s.expectState(session, "PowerOff")
				}
				if err := session.Close(t.Context()); err != nil || s.OpenILOSessions() > 0 {
					t.Fatalf("with %v of %s %s, the session stayed open: %v", node, path, name, err)
				}
			}
		}
	}
}
