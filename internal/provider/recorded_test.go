package provider_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// recordings has replies of real appliances, in a folder for each collection.
// It lies beside the checkout.
var recordings = filepath.Join("..", "..", "../shared/recorded")

// miswritten has the node that is of the wrong type, in recordings that were edited by hand.
var miswritten = map[string]string{"two-templates.json, object 0": "localStorage.controllers[0].initialize"}

func TestRecordedRepliesDecode(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(recordings); err != nil {
		t.Skipf("there are no recordings: %v", err)
	}
	decoded := 0
	for _, o := range offers() {
		collection := inventory[o.typeName].collection
		if c, ok := contracts[o.typeName]; ok && !c.adopts {
			collection = c.collection
		}
		tr := newTrial(t)
		docs := recordedIn(tr, collection)
		if len(docs) == 0 || o.typeName == "oneview_available_controllers" { // It reads another reply.
			continue
		}
		env := acctest.New(tr)
		for source, doc := range docs {
			tr.current = fmt.Sprintf("%s, %s", o, source)
			checkRecording(tr, env, o, doc, miswritten[source])
			decoded++
		}
	}
	if t.Logf("%d readings", decoded); decoded == 0 {
		t.Error("no recording was of a type that the provider has")
	}
}

func TestRecordedConnectionTemplatesDecode(t *testing.T) {
	t.Parallel()
	tr := newTrial(t)
	docs := recordedIn(tr, simulator.ConnectionTemplatesPath)
	if len(docs) == 0 {
		t.Skip("there are no recordings")
	}
	env := acctest.New(tr)
	own := env.Get(env.Ethernet(subject, 10)).String("connectionTemplateUri")
	for source, doc := range docs {
		tr.current = source
		doc["uri"] = own
		stop := serveRecording(env, own, doc)
		state, diagnostics := env.Lookup("oneview_ethernet_network", `name = "subject"`)
		stop()
		env.ExpectSuccess(diagnostics)
		env.Expect(state, acctest.Want{"bandwidth.0.maximum_bandwidth": acctest.At(doc, "bandwidth.maximumBandwidth")})
	}
}

// recordedIn returns the members of a collection, by where each was found.
func recordedIn(t *trial, collection string) map[string]jsondoc.Object {
	docs := map[string]jsondoc.Object{}
	files, _ := filepath.Glob(filepath.Join(recordings, path.Base(collection), "*.json"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatalf("%v", err)
		}
		reply, err := jsondoc.Parse(data)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		whole := jsondoc.Object{"one": jsondoc.Array{reply}, "many": reply}
		for i, doc := range slices.Concat(whole.Objects("one"), whole.Objects("many"), whole.Object("many").Objects("members")) {
			if path.Dir(doc.String("uri")) == collection && doc.String("name") != "" {
				docs[fmt.Sprintf("%s, object %d", filepath.Base(file), i)] = doc
			}
		}
	}
	return docs
}

// serveRecording answers for one object.
func serveRecording(env *acctest.Env, uri string, doc jsondoc.Object) (stop func()) {
	body, _ := json.Marshal(doc) // it was parsed from JSON
	return env.Sim.Inject(simulator.Fault{
		Match:   func(r simulator.Request) bool { return r.Path == uri },
		RawBody: string(body), Header: http.Header{"Content-Type": {"application/json"}},
	})
}

func checkRecording(t *trial, env *acctest.Env, o offer, doc jsondoc.Object, wrongNode string) {
	uri := doc.String("uri")
	defer serveRecording(env, uri, doc)()
	var state jsondoc.Object
	var diagnostics acctest.Diagnostics
	if o.kind == "resource" {
		it := env.Resource(o.typeName)
		diagnostics = it.Import(uri)
		state = it.State()
	} else {
		state, diagnostics = env.Lookup(o.typeName, fmt.Sprintf("name = %q", uri))
	}
	if wrongNode != "" {
		env.ExpectError(diagnostics, wrongNode, "was expected")
		return
	}
	if said := diagnostics.Errors(); said != "" {
		t.Errorf("%s", said)
		return
	}
	id := doc.String("name")
	switch c := contracts[o.typeName]; {
	case c.id != nil && (o.kind == "resource" || !c.lookupIDIsName):
		id = c.id(uri)
	case o.kind == "resource":
		id = cmp.Or(acctest.KindAt(path.Dir(uri)).Name(doc), "null")
	}
	env.Expect(state, acctest.Want{"uri": uri, "id": id})
	for name, m := range (oracle{mappings: o.mappings}).members("") {
		// A profile shows its enclosure only in place of a server.
		if text, ok := doc[m.JSON].(string); ok && name != "name" && name != "enclosure" {
			env.Expect(state, acctest.Want{name: text})
		}
	}
}
