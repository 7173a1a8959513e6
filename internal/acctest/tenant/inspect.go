package tenant

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// history is what the test's writes have done that no read shows.
type history struct {
	power        []simulator.PowerEvent
	initialized  map[string]int // how often, by server and slot
	iloPasswords map[iloAccount]string
}

type iloAccount struct{ profileName, account string }

func (t *Tenant) noteWrite(ctx context.Context, r request, answer reply) {
	// What has no name is known only from the reply to its create.
	if uri := answer.object().String("uri"); r.creates() && (uri == r.path || path.Dir(uri) == r.path) {
		t.claim(uri)
	}
	t.noteDrives(r.object())
	var event simulator.PowerEvent
	if server := path.Dir(r.path); path.Base(r.path) == "powerState" {
		doc := jsondoc.Object(t.get(ctx, server))
		event = simulator.PowerEvent{
			Server: doc.String("name"), ServerURI: server, On: r.object().String("powerState") == "On", Control: r.object().String("powerControl"),
			Profile: jsondoc.Object(t.get(ctx, doc.String("serverProfileUri"))).String("name"),
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if event.ServerURI != "" {
		t.power = append(t.power, event)
	}
	if t.isSpare(event.ServerURI) {
		t.powered[event.ServerURI] = true
	}
	t.notePasswords(r.object())
	for _, controller := range r.object().Object("localStorage").Objects("controllers") {
		if controller.Bool("initialize") {
			t.initialized[r.object().String("serverHardwareUri")+controller.String("deviceSlot")]++
		}
	}
}

func (t *Tenant) notePasswords(profile jsondoc.Object) {
	note := func(account string, holder jsondoc.Object) {
		if password, isStandIn := t.secrets.original(holder.String("password")); isStandIn {
			t.iloPasswords[iloAccount{strings.TrimPrefix(profile.String("name"), t.prefix), account}] = password
		}
	}
	for _, setting := range objectsAt(profile, "managementProcessor", "mpSettings") {
		note(strings.TrimSuffix(setting.String("settingType"), "Account"), setting.Object("args"))
		for _, account := range objectsAt(setting, "args", "localAccounts") {
			note(account.String("userName"), account)
		}
	}
}

// ILOPassword cannot log in to an iLO. It gives the last password that the appliance accepted.
func (t *Tenant) ILOPassword(profileURI, account string) string {
	name := jsondoc.Object(t.Get(profileURI)).String("name")
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.iloPasswords[iloAccount{name, account}]
}

// PowerEvents returns the requests that the appliance accepted.
func (t *Tenant) PowerEvents() []simulator.PowerEvent {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.power)
}

// DataMarkers cannot read a disk. It takes data to last for as long as its JBOD
// or volume does, or its logical drive with no order to initialize.
func (t *Tenant) DataMarkers() map[string]string {
	markers := map[string]string{}
	for _, doc := range slices.Concat(t.List(simulator.JBODsPath), t.List(simulator.VolumesPath)) {
		uri := jsondoc.Object(doc).String("uri")
		markers[uri] = uri
	}
	profiles, _ := jsondoc.Parse(encode(t.List(simulator.ProfilesPath)))
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, profile := range objectsAt(profiles) {
		server := profile.String("serverHardwareUri")
		for _, controller := range objectsAt(profile, "localStorage", "controllers") {
			slot := controller.String("deviceSlot")
			for _, drive := range controller.Objects("logicalDrives") {
				if server != "" && drive["sasLogicalJBODId"] == nil {
					markers[simulator.LogicalDriveKey(server, slot, drive.String("name"))] = fmt.Sprintln(
						profile["uri"], server, slot, drive["raidLevel"], drive["numPhysicalDrives"], t.initialized[server+slot])
				}
			}
		}
	}
	return markers
}

// ask sends a request as the test would, and waits for any task.
func (t *Tenant) ask(ctx context.Context, method, uri string, body jsondoc.Value) (doc simulator.Document, ok bool) {
	version, _ := t.client.APIVersion(ctx) // Connect has learnt it.
	asked := simulator.Request{Method: method, Path: uri, Header: http.Header{"X-Api-Version": {strconv.Itoa(version)}}}
	if method == http.MethodGet {
		asked.Query = url.Values{"count": {"-1"}}
	}
	if body != nil {
		asked.Body = encode(body)
		maps.Copy(asked.Header, http.Header{"Content-Type": {"application/json"}, "If-Match": {"*"}})
	}
	status, header, answer := t.serve(asked)
	parsed, _ := jsondoc.Parse(answer) // A header may name a task instead.
	started := reply{header: header, body: parsed}.task()
	if status != http.StatusAccepted || started == "" {
		return doc, status < http.StatusMultipleChoices && json.Unmarshal(answer, &doc) == nil
	}
	task, _ := t.awaitTask(ctx, started)
	return nil, task.String("taskState") == "Completed" || task.String("taskState") == "Warning"
}

func (t *Tenant) get(ctx context.Context, uri string) simulator.Document {
	if doc, ok := t.ask(ctx, http.MethodGet, uri, nil); ok {
		return doc
	}
	return nil
}

// Get reads over REST.
func (t *Tenant) Get(uri string) simulator.Document { return t.get(context.Background(), uri) }

// List reads over REST. Of a collection that has no list, it gives the test's own members.
func (t *Tenant) List(collection string) (docs []simulator.Document) {
	members, listed := t.Get(collection)["members"].([]any)
	if !listed {
		return t.ownMembers(collection)
	}
	for _, member := range members {
		doc, _ := member.(simulator.Document)
		docs = append(docs, doc)
	}
	return docs
}

func (t *Tenant) ownMembers(collection string) (docs []simulator.Document) {
	t.mu.Lock()
	own := slices.Sorted(maps.Keys(t.own))
	t.mu.Unlock()
	for _, uri := range own {
		if collection == labelsPath {
			uri = labelsPath + uri
		} else if path.Dir(uri) != collection {
			continue
		}
		if doc := t.Get(t.shownText("uri", uri)); doc != nil {
			docs = append(docs, doc)
		}
	}
	return docs
}

// Edit skips the test unless a PUT or a PATCH makes the change.
func (t *Tenant) Edit(uri string, edit func(simulator.Document)) bool {
	ctx := context.Background()
	before, edited := t.Get(uri), t.Get(uri)
	if before == nil {
		return false
	}
	edit(edited)
	var changed []string
	var patch jsondoc.Array
	for key := range edited {
		if !reflect.DeepEqual(before[key], edited[key]) {
			changed, patch = append(changed, key), append(patch, client.Replace("/"+key, edited[key]))
		}
	}
	if path.Dir(uri) == simulator.RepositoriesPath {
		patch = jsondoc.Array{client.Replace("/repositoryName", edited["name"])}
	}
	// The simulator's hardware is edited to break it, which no request can do.
	made := t.lent[t.actualURI(uri)].loan == 0
	if made {
		if _, made = t.ask(ctx, cmp.Or(settingsWrittenBy[uri], http.MethodPut), uri, edited); !made {
			_, made = t.ask(ctx, http.MethodPatch, uri, patch)
		}
	}
	after := t.Get(uri)
	if !made || slices.ContainsFunc(changed, func(key string) bool { return reflect.DeepEqual(before[key], after[key]) }) {
		t.skip(fmt.Sprintf("injects a fault that no PUT or PATCH can cause: an edit of %q in %s", changed, path.Dir(uri)))
	}
	return true
}

// Lacks skips the test.
func (t *Tenant) Lacks(method string) {
	t.skip("injects a fault: " + method)
}
