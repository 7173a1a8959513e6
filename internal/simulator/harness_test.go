package simulator

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
)

// rig is a simulator with a session, driven in process.
type rig struct {
	*Simulator
	t      *testing.T
	header http.Header
}

// outcome is a reply, and the end of its task if it has one.
type outcome struct {
	status int
	header http.Header
	body   core.Object
	task   core.Object
	// code and message are those of the refusal, in the reply or in the task.
	code, message string
}

// placeholder matches <collection:name>, which a body uses for a URI.
var placeholder = regexp.MustCompile(`<([a-z-]+):([^>]+)>`)

const (
	blade1 = "<server-hardware:Frame1, bay 1>"
	blade2 = "<server-hardware:Frame1, bay 2>"
	rack1  = "<server-hardware:192.0.2.11>"

	bladeKind = `"serverHardwareTypeUri":"<server-hardware-types:SY 480 Gen10 1>","enclosureGroupUri":"<enclosure-groups:EG-Synergy>"`
	toBlade2  = `"serverHardwareUri":"` + blade2 + `","enclosureUri":null,"enclosureBay":null`
	toNowhere = `"serverHardwareUri":null,"enclosureUri":null,"enclosureBay":null`

	mirror   = `{"deviceSlot":"Embedded","initialize":true,"logicalDrives":[{"name":"boot","raidLevel":"RAID1","bootable":true}]}`
	dataJBOD = `{"id":1,"name":"data","numPhysicalDrives":9,"driveTechnology":"SasSsd","driveMinSizeGB":3840,"driveMaxSizeGB":3840}`
)

func newRig(t *testing.T, switches Switches) *rig {
	t.Helper()
	return rigWith(t, Options{Switches: switches})
}

func rigWith(t *testing.T, options Options) *rig {
	t.Helper()
	r := &rig{Simulator: New(options), t: t, header: http.Header{}}
	r.header.Set("Content-Type", "application/json")
	r.header.Set("X-API-Version", strconv.Itoa(DefaultAPIVersion))
	r.header.Set("If-Match", "*")
	r.header.Set("Auth", r.logIn(Username, "local").body.Text("sessionID"))
	return r
}

func (r *rig) logIn(user, domain string) outcome {
	return r.send("POST", core.LoginPath,
		string(core.Encode(core.Object{
			"userName": user, "password": Password, "authLoginDomain": domain, "loginMsgAck": true,
		})))
}

func (r *rig) expand(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		return r.URI("/rest/"+parts[1], parts[2])
	})
}

func (r *rig) send(method, path, body string) outcome {
	request := httptest.NewRequest(method, r.expand(path), strings.NewReader(r.expand(body)))
	request.Header = r.header.Clone()
	recorder := httptest.NewRecorder()
	r.ServeHTTP(recorder, request)
	o := outcome{status: recorder.Code, header: recorder.Header()}
	_ = json.Unmarshal(recorder.Body.Bytes(), &o.body)
	problem := o.body
	o.task = r.Get(o.header.Get("Location"))
	if len(o.task.Objects("taskErrors")) > 0 {
		problem = o.task.Objects("taskErrors")[0]
	}
	o.code, o.message = problem.Text("errorCode"), problem.Text("message")+" "+problem.Text("details")
	return o
}

func (r *rig) must(o outcome) outcome {
	r.t.Helper()
	r.expect(o, "")
	return o
}

func (r *rig) expect(o outcome, code string) {
	r.t.Helper()
	if o.code != code {
		r.t.Fatalf("got status %d and code %q, want code %q: %s", o.status, o.code, code, o.message)
	}
}

func (r *rig) create(collection, body string) string {
	r.t.Helper()
	return r.must(r.send("POST", collection, body)).task.Child("associatedResource").Text("resourceUri")
}

func (r *rig) read(path string) core.Object {
	r.t.Helper()
	return r.must(r.send("GET", path, "")).body
}

// update reads a resource, edits it and sends it back.
func (r *rig) update(uri string, edit func(core.Object)) outcome {
	r.t.Helper()
	doc := r.read(uri)
	edit(doc)
	return r.send("PUT", uri, r.json(doc))
}

// json encodes a document, leaving its placeholders readable.
func (r *rig) json(doc core.Object) string {
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(core.Encode(doc)))
}

// sets is an edit that replaces top-level members.
func (r *rig) sets(members string) func(core.Object) {
	r.t.Helper()
	var values core.Object
	if err := json.Unmarshal([]byte("{"+members+"}"), &values); err != nil {
		r.t.Fatal(err)
	}
	return func(doc core.Object) { doc.Set(values) }
}

func (r *rig) patch(uri, path, value string) outcome {
	return r.send("PATCH", uri, string(core.Encode([]core.Object{{"op": "replace", "path": path, "value": value}})))
}

func (r *rig) power(server, state string) outcome {
	return r.send("PUT", server+"/powerState", `{"powerState":"`+state+`"}`)
}

func (r *rig) addNetworks() {
	r.create(EthernetNetworksPath, `{"name":"lan","vlanId":10}`)
	r.create(FCNetworksPath, `{"name":"san"}`)
}

func (r *rig) fromTemplate(template, members string) outcome {
	r.t.Helper()
	profile := r.read(template + "/new-profile")
	r.sets(members)(profile)
	return r.send("POST", ProfilesPath, r.json(profile))
}

func profileOn(server string, members ...string) string {
	return "{" + strings.Join(append([]string{`"name":"p"`, `"serverHardwareUri":"` + server + `"`}, members...),
		",") + "}"
}

func templateWith(members ...string) string {
	return "{" + strings.Join(append([]string{`"name":"t"`, bladeKind}, members...), ",") + "}"
}

func localStorage(controllers, jbods string) string {
	return `"localStorage":{"controllers":[` + controllers + `],"sasLogicalJBODs":[` + jbods + `]}`
}

func connections(list string) string { return `"connectionSettings":{"connections":[` + list + `]}` }

func iloSettings(settings string) string {
	return `"managementProcessor":{"manageMp":true,"mpSettings":[` + settings + `]}`
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
