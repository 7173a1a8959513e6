package provider_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// The size of each sample is these times the number of damages to mapped nodes.
const (
	shareOfReads  = 0.1
	shareOfWrites = 0.01
)

// inventory has an object for each data source that has no resource.
var inventory = map[string]struct{ collection, name string }{
	"oneview_server_hardware":      {simulator.HardwarePath, sweptServer},
	"oneview_server_hardware_type": {simulator.HardwareTypesPath, simulator.BladeTypeName},
	"oneview_enclosure_group":      {simulator.EnclosureGroupsPath, simulator.EnclosureGroupName},

	"oneview_available_controllers":    {simulator.HardwarePath, simulator.Gen11RackServerName(1)},
	"oneview_drive_enclosure":          {simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(1)},
	"oneview_sas_logical_interconnect": {simulator.SASLogicalInterconnectsPath, simulator.SASLogicalInterconnectName(1)},
}

var storageNode = regexp.MustCompile(`^(localStorage|sanStorage|sharedStorageVolumes)(\.\w+)?$`)

var iloAttributes = []string{"ilo_ip", "mp_ip_address"}

// patient is an object whose replies are damaged.
type patient struct {
	oracle
	t         *trial
	env       *acctest.Env
	uri, name string
	// damages has those to every reply that is read with the object.
	damages []damage
	links   map[string]string // by URI
	mapped  []string
}

// examine learns which documents a read takes in, and what it makes of them.
func examine(t *trial, env *acctest.Env, uri string, o oracle, read func() (jsondoc.Object, acctest.Diagnostics)) *patient {
	o.doc = env.Get(uri)
	p := &patient{t: t, env: env, uri: uri, name: cmp.Or(acctest.KindAt(path.Dir(uri)).Name(o.doc), path.Base(uri)), links: map[string]string{}}
	if kind := acctest.KindAt(path.Dir(uri)); kind.NameKey == "portId" {
		p.name = kind.Aliases(o.doc)[0] // Messages name a port as its configuration does.
	}
	seen := len(env.Sim.Requests())
	state, diagnostics := read()
	env.ExpectSuccess(diagnostics)
	uris := readsSince(env, seen)
	for _, m := range o.mappings {
		link, _, _ := strings.Cut(m.JSON, ".")
		if key, isLink := strings.CutPrefix(link, "@"); isLink {
			p.links[cmp.Or(o.doc.String(key+"Uri"), "/rest/scopes/resources"+uri)] = link
		}
	}
	for _, read := range uris {
		if base := path.Base(read); base == "drives" || base == "available-controllers" {
			continue // a bare list, where the simulator rewrites only objects
		}
		doc := env.Get(read)
		if p.damages = append(p.damages, damagesTo(read, p.links[read], doc)...); p.links[read] != "" {
			o.doc[p.links[read]] = doc
		}
	}
	o.state = state
	p.oracle, p.mapped = o, o.mapped("", node{value: o.doc})
	return p
}

func readsSince(env *acctest.Env, seen int) (uris []string) {
	for _, request := range env.Sim.Requests()[seen:] {
		isObject := path.Dir(request.Path) != "/rest" || acctest.KindAt(request.Path).Sole
		if request.Method == http.MethodGet && isObject && !slices.Contains(uris, request.Path) {
			uris = append(uris, request.Path)
		}
	}
	return uris
}

func (p *patient) owns(d damage) bool { return d.uri == p.uri || d.link != "" }

func (p *patient) concernsILO(d damage) bool {
	reportsILO := slices.ContainsFunc(iloAttributes, func(name string) bool { return p.state[name] != nil })
	return reportsILO && path.Dir(d.uri) == simulator.HardwarePath && (d.node == "mpHostInfo" || isWithin(d.node, "mpHostInfo.mpIpAddresses"))
}

// reads reports whether an attribute comes from the damaged node, or from below it.
func (p *patient) reads(d damage) bool {
	return p.concernsILO(d) || p.owns(d) && slices.ContainsFunc(p.mapped, func(path string) bool { return isWithin(path, d.path()) })
}

// choose samples the damages, and always has the loss of what holds data.
func (p *patient) choose(share float64) []damage {
	var gaps, read, others []damage
	for _, d := range p.damages {
		switch {
		case p.owns(d) && d.harm == madeNull && storageNode.MatchString(d.node) && p.isGap(d.node, d.was):
			gaps = append(gaps, d)
		case p.reads(d):
			read = append(read, d)
		default:
			others = append(others, d)
		}
	}
	n := 2 + int(share*float64(len(read)))
	chosen := slices.Concat(gaps, sample(p.t.Name(), n, read), sample(p.t.Name(), 1+n/5, others))
	p.t.Logf("%d of %d damaged replies", len(chosen), len(p.damages))
	return chosen
}

// lostBy returns the node that is missing from the object, given the reads that were made.
func (p *patient) lostBy(d damage, reads []string) string {
	for uri, link := range p.links {
		if d.was == jsondoc.Value(uri) && p.doc[link] != nil && !slices.Contains(reads, uri) {
			return link
		}
	}
	if p.owns(d) && !d.mistypes() {
		return d.path()
	}
	return ""
}

// refusedMistype checks the text that a value of the wrong type must bring, and
// reports whether it came. Nodes that no attribute reads may bring it too.
func (p *patient) refusedMistype(d damage, text string) bool {
	refused := d.mistypes() && strings.Contains(text, "was expected")
	switch {
	case refused && (!d.named().MatchString(text) || !strings.Contains(strings.ToLower(text), strings.ToLower(p.name)) && !strings.Contains(text, p.uri)):
		p.t.Errorf("the message does not name the object and the node:\n%s", text)
	case !refused && d.mistypes() && p.reads(d):
		p.t.Errorf("the value was accepted:\n%s", text)
	}
	return refused
}

// checkRead damages one read, and holds its result against the oracle.
func (p *patient) checkRead(d damage, read func() (jsondoc.Object, acctest.Diagnostics)) {
	p.t.current = d.String()
	seen, mend := len(p.env.Sim.Requests()), d.inject(p.env.Sim, func() bool { return true })
	state, diagnostics := read()
	mend()
	switch said := diagnostics.Errors(); {
	case p.settable == nil && d.uri == p.uri && d.node == "uri" && strings.Contains(said, "uri is "):
		return // a look-up has no other way to know the URI
	case p.refusedMistype(d, said):
		if p.settable != nil && !state.Equal(p.state) {
			p.t.Errorf("the state changed:\n%s", gocmp.Diff(p.state, state))
		}
		return
	case said != "":
		p.t.Errorf("the read failed:\n%s", said)
		return
	}
	v := p.judge(p.lostBy(d, readsSince(p.env, seen)))
	if v.lost != d.path() && p.owns(d) && !d.mistypes() {
		v.want = oracle{p.mappings, p.settable, p.doc, v.want}.judge(d.path()).want
	}
	if diff := gocmp.Diff(leavesOf(p.project("", v.want, v.keyless)), leavesOf(p.project("", state, v.keyless))); diff != "" {
		p.t.Errorf("the state is not as wanted (-want +got):\n%s", diff)
	}
	p.env.Expect(state, acctest.Want{"uri": p.uri})
	p.checkWarnings(diagnostics.Warnings(), slices.Concat(v.sections, v.vanished), v.lost == "" && !p.concernsILO(d))
	p.checkILO(d, state, diagnostics.Warnings())
}

func (p *patient) checkWarnings(warnings string, blocks []string, none bool) {
	for _, block := range blocks {
		if !acctest.Words(p.name, "the reply lacks", block).MatchString(warnings) {
			p.t.Errorf("no warning names %s:\n%s", block, warnings)
		}
	}
	if none && strings.Contains(warnings, "the reply lacks") {
		p.t.Errorf("nothing is missing, and there is a warning:\n%s", warnings)
	}
}

func (p *patient) checkILO(d damage, state jsondoc.Object, warnings string) {
	for _, attribute := range iloAttributes {
		if p.state[attribute] == nil || path.Dir(d.uri) != simulator.HardwarePath {
			continue
		}
		server := p.env.Get(d.uri)
		phrases := []string{server.String("name"), "no iLO address", "Refresh the server"}
		if d.inflict(server, ""); server.String("locationUri") != "" {
			phrases = append(phrases, "e-fuse")
		}
		p.env.Expect(state, acctest.Want{attribute: usableAddress(server)})
		if warned := acctest.Words(phrases...).MatchString(warnings); warned != (state[attribute] == nil) {
			p.t.Errorf("%s is %v, and the warnings are:\n%s", attribute, state[attribute], warnings)
		}
	}
}

// ward is a patient that a resource manages.
type ward struct {
	*patient
	it      *acctest.Resource
	healthy acctest.Resource
	config  string
}

func admit(t *trial, typeName string, c contract) *ward {
	t.tearDown()
	env := acctest.New(t).WithoutTLS()
	_, config := c.configs(env)
	w := &ward{it: env.Resource(typeName), config: config}
	w.it.Create(config)
	w.healthy = *w.it
	o := oracle{mappings: offerOf("resource", typeName).mappings, settable: map[string]bool{}}
	for name, attribute := range attributesOf(acctest.Schemas().ResourceSchemas[typeName].Block, "") {
		o.settable[name] = attribute.Optional || attribute.Required
	}
	w.patient = examine(t, env, w.it.URI(), o, w.refresh)
	w.healthy = *w.it
	return w
}

func (w *ward) refresh() (jsondoc.Object, acctest.Diagnostics) {
	*w.it = w.healthy
	diagnostics := w.it.Refresh()
	return w.it.State(), diagnostics
}

func TestMissingJSONOnRefresh(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		w := admit(newTrial(t), typeName, c)
		for _, d := range w.choose(shareOfReads) {
			w.checkRead(d, w.refresh)
		}
	})
}

func TestMissingJSONInLookup(t *testing.T) {
	t.Parallel()
	for typeName := range acctest.Schemas().DataSourceSchemas {
		c, hasContract := contracts[typeName]
		object, listed := inventory[typeName]
		if !hasContract && !listed {
			continue
		}
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t)
			env := acctest.New(tr).WithoutTLS()
			if hasContract {
				_, config := c.configs(env)
				env.Resource(typeName).Create(config)
				object.collection, object.name = c.collection, c.subject()
			}
			uri := env.URI(object.collection, object.name)
			read := func() (jsondoc.Object, acctest.Diagnostics) {
				return env.Lookup(typeName, contracts[typeName].finding(typeName, uri, uri))
			}
			p := examine(tr, env, uri, oracle{mappings: offerOf("data source", typeName).mappings}, read)
			for _, d := range p.choose(shareOfReads / 2) {
				p.checkRead(d, read)
			}
		})
	}
}

// repair is an update that puts right the contract's drift.
type repair struct {
	*ward
	contract
	plan     *acctest.Plan
	settings jsondoc.Object
	markers  map[string]string
}

func newRepair(t *trial, typeName string, c contract) *repair {
	r := &repair{ward: admit(t, typeName, c), contract: c}
	r.settings, r.markers = settingsOf(r.env.Get(r.uri)), r.env.Sim.DataMarkers()
	r.env.Sim.Edit(r.uri, c.drift)
	r.plan = r.it.Plan(r.config)
	return r
}

// apply damages the replies that come after the first write, or else those before it.
func (r *repair) apply(d damage, afterWrite bool) (_ acctest.Diagnostics, wrote bool) {
	r.t.current = d.String()
	r.env.Sim.Edit(r.uri, r.drift)
	var written atomic.Bool
	defer r.env.Sim.Inject(simulator.Fault{Match: func(request simulator.Request) bool {
		written.CompareAndSwap(false, request.Method != http.MethodGet && request.Path != sessionsPath)
		return false
	}})()
	defer d.inject(r.env.Sim, func() bool { return written.Load() == afterWrite })()
	diagnostics := r.plan.Apply()
	r.env.Expect(r.it.State(), acctest.Want{"uri": r.uri})
	return diagnostics, written.Load()
}

func (r *repair) keptData() bool { return maps.Equal(r.markers, r.env.Sim.DataMarkers()) }

// forEachRepair runs the test with damages to the object's own reply, which it
// finds again by their place when a case has spoilt the appliance.
func forEachRepair(t *testing.T, test func(*repair, damage)) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		if c.drift == nil {
			return // no update writes its document
		}
		tr := newTrial(t)
		r := newRepair(tr, typeName, c)
		drifted := r.drifted(r.doc)
		r.damages = slices.DeleteFunc(r.damages, func(d damage) bool { return d.uri != r.uri || !d.fits(drifted) })
		for _, d := range r.choose(shareOfWrites) {
			d.uri = r.uri
			test(r, d)
			if now := settingsOf(r.env.Get(r.uri)); !r.keptData() || !r.drifted(now).Equal(r.drifted(r.settings)) {
				r = newRepair(tr, typeName, c)
			}
		}
	})
}

// drifted returns a copy with the drift, which is written for the simulator's types.
func (r *repair) drifted(doc jsondoc.Object) jsondoc.Object {
	var copied simulator.Document
	if data, err := json.Marshal(doc); err != nil || json.Unmarshal(data, &copied) != nil {
		r.t.Fatalf("cannot copy %v", doc)
	}
	r.drift(copied)
	return copied
}

func TestMissingJSONInReadBack(t *testing.T) {
	forEachRepair(t, func(r *repair, d damage) {
		diagnostics, _ := r.apply(d, true)
		said, v := diagnostics.Errors(), r.judge(r.lostBy(d, slices.Collect(maps.Keys(r.links))))
		lacking := slices.Concat(v.sections, v.vanished, v.elements)
		switch {
		case r.refusedMistype(d, said+diagnostics.Warnings()):
			if said != "" {
				r.t.Errorf("a write that succeeded gave an error:\n%s", said)
			}
		case len(lacking) > 0:
			if block := lacking[0][strings.LastIndex(lacking[0], ".")+1:]; !acctest.Words("does not report", block).MatchString(said) {
				r.t.Errorf("no error names %s:\n%s", block, said)
			}
		case said != "" && (v.lost == "" || !strings.Contains(said, "does not report")):
			r.t.Errorf("the update failed:\n%s", said)
		}
		if said := r.it.Apply(r.config).Errors(); said != "" {
			r.t.Errorf("the next apply failed:\n%s", said)
		}
		if diff := gocmp.Diff(r.settings, settingsOf(r.env.Get(r.uri))); diff != "" || !r.keptData() {
			r.t.Errorf("the next apply changed the object or its data:\n%s", diff)
		}
	})
}

func TestMissingJSONBeforeUpdate(t *testing.T) {
	forEachRepair(t, func(r *repair, d damage) {
		diagnostics, wrote := r.apply(d, false)
		lastRead := r.oracle
		lastRead.doc = r.drifted(r.doc)
		said, gap := diagnostics.Errors(), lastRead.findsGap(r.lostBy(d, slices.Collect(maps.Keys(r.links))))
		refused := r.refusedMistype(d, said)
		if gap && !acctest.Words(r.name, "reply lacks", "Refresh the").MatchString(said) {
			r.t.Errorf("no error tells of the gap:\n%s", said)
		}
		if wrote && (refused || gap) {
			r.t.Errorf("the document was sent back")
		}
		// A list that is there and lacks an element cannot be told from real drift.
		if believable := d.harm == madeAbsent && d.hitsElement(); !believable && !r.keptData() {
			r.t.Errorf("data was lost, after:\n%s", said)
		}
		if said == "" {
			r.env.Expect(r.env.Get(r.uri), r.second)
		}
	})
}

func TestBodyThatIsNoJSONObject(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		w := admit(newTrial(t), typeName, c)
		for _, body := range []string{"<html>Log in</html>", " ", "null", "[]", `{"name": "subj`, "{} {}", "\xff\x00"} {
			w.t.current = fmt.Sprintf("the body %q", body)
			mend := w.env.Sim.Inject(simulator.Fault{Path: w.uri, RawBody: body, Header: http.Header{"Content-Type": {"application/json"}}})
			state, diagnostics := w.refresh()
			mend()
			w.env.ExpectError(diagnostics, "Cannot read", w.name, w.uri, "state is unchanged")
			if !state.Equal(w.state) {
				w.t.Errorf("the state changed:\n%s", gocmp.Diff(w.state, state))
			}
		}
	})
}

// A rack server has no bay by which the appliance could keep the profile on it.
func TestMissingReferenceIsNotSentBack(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.ExpectSuccess(env.Resource("oneview_server_profile_template").Apply(`name = "base"` + acctest.Rack + acctest.Block("local_storage", acctest.BootMirror)))
	servers := env.List(simulator.HardwarePath)
	rack := servers[slices.IndexFunc(servers, func(server jsondoc.Object) bool { return server["locationUri"] == nil })]
	config := fmt.Sprintf("name = \"subject\"\ntemplate = \"base\"\nhardware_name = %q\n", rack.String("name"))
	it := env.Resource("oneview_server_profile")
	env.ExpectSuccess(it.Apply(config))
	before, markers := env.Get(it.URI()), env.Sim.DataMarkers()

	for _, key := range []string{"serverHardwareUri", "serverProfileTemplateUri"} {
		plan := it.Plan(config + fmt.Sprintf("description = %q", key))
		mend := damage{uri: it.URI(), node: key, harm: madeAbsent}.inject(env.Sim, func() bool { return true })
		if said := plan.Apply().Errors(); said == "" {
			env.Expect(env.Get(it.URI()), acctest.Want{"description": key})
		} else if !acctest.Words("lacks "+key, "Nothing was changed").MatchString(said) {
			t.Errorf("the refusal does not name %s:\n%s", key, said)
		}
		mend()
		env.Expect(env.Get(it.URI()), acctest.Want{key: before.String(key)})
	}
	if !maps.Equal(markers, env.Sim.DataMarkers()) {
		t.Error("data was lost")
	}
}

// Whatever list or section a reply lacks, modelled or not, no request carries the gap back.
func TestMissingJSONIsNeverWrittenBack(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		if c.drift == nil {
			return // no update writes its document
		}
		r := newRepair(newTrial(t), typeName, c)
		r.env.Sim.Edit(r.uri, func(doc simulator.Document) {
			doc["fromNewerRelease"] = []any{simulator.Document{"name": "a", "parts": []any{"b"}}}
		})
		r.plan = r.it.Plan(r.config)
		for _, d := range damagesTo(r.uri, "", r.env.Get(r.uri)) {
			if d.harm != madeNull || !r.isGap(d.node, d.was) {
				continue
			}
			seen := len(r.env.Sim.Requests())
			r.apply(d, false)
			for _, request := range r.env.Sim.Requests()[seen:] {
				if r.carriesBack(request, d) {
					r.t.Errorf("%s %s sent the gap back: %s", request.Method, request.Path, request.Body)
				}
			}
		}
	})
}

// carriesBack reports whether a request has the damaged document, or its damaged section, as its body.
func (r *repair) carriesBack(request simulator.Request, d damage) bool {
	body, err := jsondoc.ParseObject(request.Body)
	if err != nil || request.Method == http.MethodPatch {
		return false
	}
	doc, place := r.env.Get(r.uri), ""
	for key := range doc {
		if kind := doc.Object(key).String("type"); kind != "" && kind == body.String("type") {
			place = key
		}
	}
	isWhole := request.Path == r.uri || request.Path == r.collection
	if !isWhole && (place == "" || !isWithin(d.node, place)) {
		return false
	}
	var sent jsondoc.Value
	visitNodes(body, place, func(path string, value jsondoc.Value) {
		if path == d.node {
			sent = value
		}
	})
	return len(leavesOf(sent)) < len(leavesOf(d.was))
}
