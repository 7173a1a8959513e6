// Package fleet makes many profiles from one template, and plans them in
// process. The tests of request counts and the benchmark share it.
package fleet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Template is the name of the template that all profiles are made from.
const Template = "web"

// Network is the name of the network that their connections use.
const Network = "web"

// FirstFrame is the first frame beyond the default ones, which have odd blades.
const FirstFrame = simulator.DefaultFrames + 1

// Frames is how many frames a simulator needs for a fleet of that size.
func Frames(size int) int { return FirstFrame + size/simulator.BladesPerFrame }

// Name is the name of a profile, counting from 0.
func Name(i int) string { return "web-" + strconv.Itoa(i) }

// Server is the name of that profile's blade.
func Server(i int) string {
	return simulator.BladeName(FirstFrame+i/simulator.BladesPerFrame, 1+i%simulator.BladesPerFrame)
}

const networkJSON = `{
  "name": %q, "vlanId": 10, "ethernetNetworkType": "Tagged", "purpose": "General",
  "smartLink": true, "privateNetwork": false
}`

const templateJSON = `{
  "name": %q, "serverHardwareTypeUri": %q, "enclosureGroupUri": %q,
  "bootMode": {"manageMode": true, "mode": "UEFIOptimized", "pxeBootPolicy": "Auto"},
  "boot": {"manageBoot": true, "order": ["HardDisk"]},
  "connectionSettings": {"manageConnections": true, "connections": [
    {"id": 1, "name": "a", "functionType": "Ethernet", "portId": "Mezz 3:1-a", "networkUri": %[4]q},
    {"id": 2, "name": "b", "functionType": "Ethernet", "portId": "Mezz 3:2-a", "networkUri": %[4]q}
  ]}
}`

// Seeder fills a simulator, with no network in between.
type Seeder struct {
	sim   *simulator.Simulator
	token string
	err   error
}

// NewSeeder makes the template and its network.
func NewSeeder(sim *simulator.Simulator) (*Seeder, error) {
	s := &Seeder{sim: sim}
	login := fmt.Appendf(nil, `{"userName": %q, "password": %q, "authLoginDomain": "local"}`, simulator.Username,
		simulator.Password)
	s.token = s.send(http.MethodPost, "/rest/login-sessions", login).String("sessionID")
	network := s.await(s.send(http.MethodPost, simulator.EthernetNetworksPath,
		fmt.Appendf(nil, networkJSON, Network)))
	s.await(s.send(http.MethodPost, simulator.TemplatesPath, fmt.Appendf(nil, templateJSON, Template,
		sim.URI(simulator.HardwareTypesPath, simulator.BladeTypeName),
		sim.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName), network)))
	return s, s.err
}

// Profiles returns the URIs of a fleet of that size. The first is made through the
// API, unless it exists, and the others are loaded as copies of it.
func (s *Seeder) Profiles(size int) ([]string, error) {
	first := s.sim.URI(simulator.ProfilesPath, Name(0))
	if first == "" {
		first = s.createFirst()
	}
	if s.err != nil {
		return nil, s.err
	}
	servers := map[string]jsondoc.Object{}
	for _, server := range s.sim.List(simulator.HardwarePath) {
		servers[jsondoc.Object(server).String("name")] = server
	}
	uris, model, copies := []string{first}, s.sim.Get(first), map[string]simulator.Document{}
	for i := 1; i < size; i++ {
		uri, server := fmt.Sprintf("%s/00000000-0000-4000-8000-%012d", simulator.ProfilesPath, i), servers[Server(i)]
		copies[uri], uris = maps.Clone(model), append(uris, uri)
		maps.Copy(copies[uri], simulator.Document{
			"uri": uri, "name": Name(i), "scopesUri": "/rest/scopes/resources" + uri,
			"serverHardwareUri": server["uri"], "enclosureUri": server["locationUri"], "enclosureBay": server["position"],
		})
	}
	_, err := s.sim.Load(copies)
	for i := 1; i < size; i++ {
		s.sim.Edit(servers[Server(i)].String("uri"), func(server simulator.Document) {
			server["serverProfileUri"], server["state"] = uris[i], "ProfileApplied"
		})
	}
	return uris, err
}

func (s *Seeder) createFirst() string {
	profile := jsondoc.Object{}
	maps.Copy(profile, s.send(http.MethodGet, s.sim.URI(simulator.TemplatesPath, Template)+"/new-profile", nil))
	profile["name"], profile["serverHardwareUri"] = Name(0), s.sim.URI(simulator.HardwarePath, Server(0))
	body, _ := json.Marshal(profile) // What was parsed always encodes.
	return s.await(s.send(http.MethodPost, simulator.ProfilesPath, body))
}

// Close logs out.
func (s *Seeder) Close() { s.send(http.MethodDelete, "/rest/login-sessions", nil) }

// send does nothing after an error.
func (s *Seeder) send(method, uri string, body []byte) jsondoc.Object {
	if s.err != nil {
		return nil
	}
	request, reply := httptest.NewRequest(method, uri, bytes.NewReader(body)), httptest.NewRecorder()
	request.Header = http.Header{
		"Auth": {s.token}, "Content-Type": {"application/json"}, "X-Api-Version": {strconv.Itoa(simulator.DefaultAPIVersion)},
	}
	if s.sim.ServeHTTP(reply, request); reply.Code >= http.StatusBadRequest {
		s.err = fmt.Errorf("%s %s: %s", method, uri, reply.Body)
	}
	doc, _ := jsondoc.ParseObject(reply.Body.Bytes())
	return doc
}

// await returns the URI of what a task made.
func (s *Seeder) await(task jsondoc.Object) string {
	for s.err == nil && task.String("taskState") == "Running" {
		if task = s.send(http.MethodGet, task.String("uri"), nil); task.String("taskState") == "Running" {
			time.Sleep(50 * time.Millisecond)
		}
	}
	if s.err == nil && task.String("taskState") != "Completed" {
		s.err = fmt.Errorf("a task did not complete: %v", task)
	}
	return task.Object("associatedResource").String("resourceUri")
}
