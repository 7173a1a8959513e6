package acctest

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// ReadFile returns the text of a file, whose path is given in parts.
func ReadFile(t T, parts ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(content)
}

// A Recording is a folder with what the legacy provider left when it applied
// main.tf: its state, and the appliance's documents in appliance.json.
type Recording struct {
	Directory string
	// StateFile is state.json by default.
	StateFile string
	// Build makes the objects on a real appliance, where no documents can be
	// loaded. By default, this provider applies main.tf.
	Build func(env *Env, withConfig *CLI)
}

// A Replay is an appliance that holds a recording's objects, and the files that match it.
type Replay struct {
	*Env
	Config, State string
}

var providerPreamble = regexp.MustCompile(`(?ms)^terraform \{.*?^\}|^provider "oneview" \{\}`)

// Replay starts the appliance.
func (r Recording) Replay(t *testing.T) Replay {
	t.Helper()
	env := New(t, simulator.Options{Empty: true})
	replay := Replay{env, providerPreamble.ReplaceAllString(ReadFile(t, r.Directory, "main.tf"), ""), ReadFile(t, r.Directory, cmp.Or(r.StateFile, "state.json"))}
	switch {
	case env.tenant == nil:
		var docs map[string]simulator.Document
		err := json.Unmarshal([]byte(ReadFile(t, r.Directory, "appliance.json")), &docs)
		if err == nil {
			_, err = env.Sim.Load(docs)
		}
		if err != nil {
			t.Fatal(err)
		}
	case r.Build == nil:
		env.ExpectSuccess(env.CLI(t, replay.Config).Apply())
	default:
		r.Build(env, env.CLI(t, replay.Config))
	}
	return replay.Relocated()
}

// Relocated gives the files the ids that a real appliance has for the objects in the state.
func (r Replay) Relocated() Replay {
	r.t.Helper()
	if r.tenant == nil {
		return r
	}
	var pairs []string
	for _, resource := range r.JSON("%s", r.State).Objects("resources") {
		for _, instance := range resource.Objects("instances") {
			if recorded := instance.Object("attributes"); resource.String("mode") == "managed" {
				pairs = append(pairs, path.Base(recorded.String("uri")), path.Base(r.counterpart(recorded)))
			}
		}
	}
	ids := strings.NewReplacer(pairs...)
	return Replay{r.Env, ids.Replace(r.Config), ids.Replace(r.State)}
}

// counterpart finds an object by the address that it was added at, or else by its name.
func (r Replay) counterpart(recorded jsondoc.Object) string {
	r.t.Helper()
	members := r.List(path.Dir(recorded.String("uri")))
	host, name := recorded.String("hostname"), cmp.Or(recorded.String("name"), recorded.String("id"))
	i := slices.IndexFunc(members, func(doc jsondoc.Object) bool {
		return host != "" && strings.Contains(encode(doc), strconv.Quote(host))
	})
	if i < 0 {
		i = slices.IndexFunc(members, func(doc jsondoc.Object) bool { return doc.String("name") == name })
	}
	if i < 0 {
		r.t.Fatalf("the appliance has nothing like the recorded %q", name)
	}
	return members[i].String("uri")
}

// Open returns a folder with the configuration and the state.
func (r Replay) Open(t *testing.T) *CLI {
	cli := r.CLI(t, r.Config)
	cli.Write("terraform.tfstate", r.State)
	return cli
}

func encode(doc jsondoc.Object) string {
	encoded, _ := json.Marshal(doc) // It holds only JSON values.
	return string(encoded)
}
