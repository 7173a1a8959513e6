package provider_test

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// A contract is what a resource gives to be put through the tests that every
// resource must pass: this file's, the hollowed replies and the fault sweep.
type contract struct {
	collection string
	// configs makes, over REST, what the resource refers to. It returns two bodies
	// for its block, both with name = "subject". The second should use every block.
	configs func(*acctest.Env) (first, second string)
	// first and second are what the appliance holds after each has been applied.
	first, second acctest.Want
	// guessed is a path in those that holds only under the simulator's default guesses.
	guessed string
	// drift changes something that the second configuration sets. It is nil if
	// nothing in the object's own document can be changed.
	drift func(simulator.Document)
	// causeDrift makes such a change over REST, where neither a PUT of the document
	// nor a PATCH of the changed key would.
	causeDrift func(env *acctest.Env, uri string)
	// unimported has prefixes of the attributes that an import cannot match.
	unimported []string
	// adopts is true if the resource takes over the object named "subject", which
	// configs makes, and leaves it when destroyed.
	adopts bool

	// name replaces "subject" for an object whose name is not free, such as an
	// address. The tests that rename the object leave it out.
	name string
	// id gives the id that goes with a URI, if that is not the name.
	id func(uri string) string
	// lookupIDIsName is true if the legacy data source's id was the name nonetheless.
	lookupIDIsName bool
	// lookupIDIsURI is likewise.
	lookupIDIsURI bool
	// onlyAdopts is true if the first configuration writes nothing.
	onlyAdopts bool
	// boots is true if a create starts a server.
	boots bool
	// lookup gives the data source's arguments, if they are not the name or URI.
	lookup func(uri string) string
}

const subject = "subject"

func (c contract) subject() string {
	if c.name == "" {
		return subject
	}
	return c.name
}

// shortName is what messages have of the subject. That of a port is its ID without the module's.
func (c contract) shortName() string {
	return strings.TrimPrefix(c.subject(), path.Base(path.Dir(c.collection))+":")
}

func (c contract) idAt(uri string) string {
	if c.id == nil {
		return c.subject()
	}
	return c.id(uri)
}

func (c contract) renamable() bool { return !c.adopts && c.name == "" }

// finding gives the arguments with which a data source finds an object.
func (c contract) finding(typeName, nameOrURI, uri string) string {
	if c.lookup != nil {
		return c.lookup(uri)
	}
	for _, attribute := range acctest.Schemas().DataSourceSchemas[typeName].Block.Attributes {
		if attribute.Required {
			return fmt.Sprintf("%s = %q", attribute.Name, nameOrURI)
		}
	}
	return ""
}

// contracts has an entry for each resource. Each family adds its own.
var contracts = map[string]contract{}

func forEachContract(t *testing.T, test func(t *testing.T, typeName string, c contract)) {
	forContractsThat(t, func(string) bool { return true }, test)
}

func forContractsThat(t *testing.T, apply func(typeName string) bool, test func(t *testing.T, typeName string, c contract)) {
	t.Parallel()
	for typeName, c := range contracts {
		if !apply(typeName) {
			continue
		}
		run := func(t *testing.T) {
			t.Parallel()
			test(t, typeName, c)
		}
		t.Run(typeName, run)
		if strings.Contains(t.Name(), "Contract") && (*allGuesses || holdsProfileOrStorage.MatchString(typeName)) {
			t.Run(typeName+acctest.OtherGuesses, run)
		}
	}
}

// The contract tests of these types run a second time, with each of the simulator's guesses set the other way.
var (
	holdsProfileOrStorage = regexp.MustCompile(`^oneview_(server_profile|sas_logical_jbod|volume|storage_)`)
	allGuesses            = flag.Bool("all-guesses", false, "run the contract of every type with the other guesses too")
)

func TestEveryResourceHasAContract(t *testing.T) {
	want, got := slices.Sorted(maps.Keys(acctest.Schemas().ResourceSchemas)), slices.Sorted(maps.Keys(contracts))
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("there are contracts for %q, and resources %q", got, want)
	}
}

func TestAccContract(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env := acctest.New(t)
		first, second := c.configs(env)
		before, address := env.Names(c.collection), typeName+".it"
		block := func(body string) string { return acctest.Block(fmt.Sprintf(`resource %q "it"`, typeName), body) }
		cli := env.CLI(t, "")
		apply := func(body, action string, want acctest.Want) (uri string) {
			t.Helper()
			cli.Configure(block(body))
			applied := cli.Run("apply", "-auto-approve")
			if env.ExpectSuccess(applied.Diagnostics); applied.Actions[address] != action {
				t.Errorf("the plan was %q, want %q", applied.Actions[address], action)
			}
			if strings.Contains(t.Name(), acctest.OtherGuesses) {
				want = maps.Clone(want)
				delete(want, c.guessed)
			}
			env.Expect(env.Doc(c.collection, c.subject()), want)
			cli.ExpectNoChanges()
			return env.URI(c.collection, c.subject())
		}
		uri := apply(first, "create", c.first)
		env.Expect(onlyState(env, cli), acctest.Want{"id": c.idAt(uri)})
		repair := func(action string) {
			t.Helper()
			if got := apply(second, action, c.second); got != uri {
				t.Errorf("the object is now %s, and was %s", got, uri)
			}
		}
		repair("update")

		importer := env.CLI(t, block(second))
		if said := importer.Text("import", "-no-color", address, c.subject()); !strings.Contains(said, "Import successful") {
			t.Fatal(said)
		}
		env.ExpectSuccess(cli.Apply("-refresh-only"))
		if diff := cmp.Diff(c.importable(onlyState(env, cli)), c.importable(onlyState(env, importer))); diff != "" {
			t.Errorf("the import differs (-applied +imported):\n%s", diff)
		}

		mend := env.Sim.Inject(simulator.Fault{Path: uri, Status: http.StatusInternalServerError})
		env.ExpectError(cli.Apply(), "Cannot read", c.shortName(), "HTTP 500")
		// The failed refresh has lost nothing, or a create would follow.
		switch mend(); {
		case c.causeDrift != nil:
			c.causeDrift(env, uri)
			repair("update")
		case c.drift != nil:
			env.Sim.Edit(uri, c.drift)
			repair("update")
		default:
			repair("")
		}
		if c.renamable() {
			env.Sim.Edit(uri, func(doc simulator.Document) { doc["name"] = "renamed" })
			repair("update")
		}
		if !c.adopts {
			env.Send(http.MethodDelete, uri, nil)
			if typeName == "oneview_server_profile" {
				first = "allow_data_loss = true\n" + first // Its drives are still on the server.
			}
			apply(first, "create", c.first)
		}
		cli.DestroyWithConsent()
		env.ExpectNames(c.collection, before...)
	})
}

// onlyState returns the attributes of a folder's one resource.
func onlyState(env *acctest.Env, cli *acctest.CLI) jsondoc.Object {
	return env.JSON("%s", cli.Read("terraform.tfstate")).Objects("resources")[0].Objects("instances")[0].Object("attributes")
}

// importable returns the values in a state that an import must match.
func (c contract) importable(state jsondoc.Object) map[string]string {
	values := map[string]string{}
	for path, value := range leavesOf(state) {
		path = strings.NewReplacer("[", ".", "]", "").Replace(path)
		if value != fmt.Sprint(nil) && !slices.ContainsFunc(c.unimported, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			values[path] = value
		}
	}
	return values
}

// converged applies both configurations of a contract, in process.
func converged(t acctest.T, typeName string, c contract) (env *acctest.Env, it *acctest.Resource, config string) {
	env = acctest.New(t).WithoutTLS()
	it, config = convergeOn(env, typeName, c)
	return env, it, config
}

func convergeOn(env *acctest.Env, typeName string, c contract) (it *acctest.Resource, config string) {
	first, second := c.configs(env)
	it = env.Resource(typeName)
	it.Converge(first)
	it.Converge(second)
	return it, second
}

func TestContractImportsByNameOrURIAsTyped(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env, it, config := converged(t, typeName, c)
		for _, id := range []string{c.subject(), " " + strings.ToUpper(c.subject()) + " ", it.URI(), it.URI() + "/ "} {
			imported := env.Resource(typeName)
			env.ExpectSuccess(imported.Import(id))
			env.Expect(imported.State(), acctest.Want{"uri": it.URI(), "id": c.idAt(it.URI())})
		}
		for _, id := range []string{"absent", "", strings.TrimSuffix(it.URI(), path.Base(it.URI())), c.collection + "/absent", it.URI() + "/../" + path.Base(it.URI()), "subjec_", "%"} {
			env.ExpectError(env.Resource(typeName).Import(id), "Cannot import")
		}

		markers := env.Sim.DataMarkers()
		imported := env.Resource(typeName)
		env.ExpectSuccess(imported.Import(c.subject()))
		imported.Converge(config)
		if after := env.Sim.DataMarkers(); !maps.Equal(after, markers) {
			t.Errorf("the first apply after an import changed the data from %v to %v", markers, after)
		}
	})
}

func TestContractSurvivesEmptyReply(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env, it, config := converged(t, typeName, c)
		uri := it.URI()
		before, markers := settingsOf(env.Get(uri)), env.Sim.DataMarkers()
		mend := env.Sim.Inject(simulator.Fault{Path: uri, Rewrite: func(doc simulator.Document) { clear(doc) }})
		env.ExpectError(it.Refresh(), "is not what was asked for", "Its state is unchanged")
		env.Expect(it.State(), acctest.Want{"uri": uri, "id": c.idAt(it.URI())})
		mend()

		it.ExpectNoChanges(config)
		if diff := cmp.Diff(before, settingsOf(env.Get(uri))); diff != "" || !maps.Equal(markers, env.Sim.DataMarkers()) {
			t.Errorf("an empty reply changed the object or its data:\n%s", diff)
		}
	})
}

// settingsOf drops what every write changes.
func settingsOf(doc jsondoc.Object) jsondoc.Object {
	for _, key := range []string{"eTag", "modified", "taskUri"} {
		delete(doc, key)
	}
	return doc
}

func TestContractKeepsUnknownFields(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env := acctest.New(t).WithoutTLS()
		first, second := c.configs(env)
		it := env.Resource(typeName)
		it.Converge(first)
		env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["fromNewerRelease"] = simulator.Document{"on": false, "size": 0.5} })
		it.Converge(second)
		env.Expect(env.Get(it.URI()), acctest.Want{"fromNewerRelease.on": "false", "fromNewerRelease.size": "0.5"})
	})
}

func TestContractTakesAnyName(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		if !c.renamable() {
			return
		}
		env := acctest.New(t).WithoutTLS()
		first, _ := c.configs(env)
		it := env.Resource(typeName)
		it.Converge(first)
		uri := it.URI()
		for _, name := range []string{"O'Neill 50% R&D Zürich", `a/../b?c#d "e"`} {
			it.Converge(strings.Replace(first, strconv.Quote(subject), strconv.Quote(name+" "), 1))
			env.Expect(env.Get(uri), acctest.Want{"name": name})
			imported := env.Resource(typeName)
			env.ExpectSuccess(imported.Import(name))
			env.Expect(imported.State(), acctest.Want{"uri": uri})
		}
	})
}

func TestContractNameTakenPrintsImportBlock(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		if c.adopts {
			return
		}
		env, it, config := converged(t, typeName, c)
		namesake, writes := env.Resource(typeName), env.Writes()
		env.ExpectError(namesake.Apply(config), "import {", "to = "+typeName+".", fmt.Sprintf("id = %q", it.URI()))
		if got := writes(); namesake.State() != nil || len(got) > 0 {
			t.Errorf("the namesake has state %v after writes %q", namesake.State(), got)
		}
	})
}

func TestContractWrongApplianceIsAnError(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		if acctest.KindAt(c.collection).Sole {
			return // every appliance has one
		}
		env := acctest.New(t)
		it, config := convergeOn(env, typeName, c)
		home, other := env.Arguments, acctest.New(t)
		if other.Sim.Get(it.URI()) != nil {
			return // likewise
		}
		env.Arguments = other.Arguments
		env.ExpectError(it.Refresh(), "is not on the appliance at "+other.Sim.URL(), "last seen at "+env.Sim.URL())
		env.Arguments = home
		it.ExpectNoChanges(config)
	})
}

func TestContractDataSourceAgrees(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		if acctest.Schemas().DataSourceSchemas[typeName] == nil {
			return
		}
		env, it, _ := converged(t, typeName, c)
		env.ExpectSuccess(it.Refresh())
		found, diagnostics := env.Lookup(typeName, c.finding(typeName, strings.ToUpper(c.subject()), it.URI()))
		env.ExpectSuccess(diagnostics)
		state := it.State()
		if c.lookupIDIsName {
			state["id"] = c.subject()
		}
		if c.lookupIDIsURI {
			state["id"] = it.URI()
		}
		for name, value := range state {
			if text, ok := value.(string); ok && name != "name" && found[name] != nil && !strings.EqualFold(acctest.At(found, name), text) {
				t.Errorf("the data source has %s = %v, and the resource %q", name, found[name], text)
			}
		}
		env.Expect(found, acctest.Want{"uri": it.URI()})
		if misspelt := c.finding(typeName, c.subject()+"k", it.URI()); c.lookup == nil && misspelt != "" {
			_, diagnostics = env.Lookup(typeName, misspelt)
			env.ExpectError(diagnostics, fmt.Sprintf("is named %q", c.subject()+"k"), strconv.Quote(c.subject()))
		}
	})
}
