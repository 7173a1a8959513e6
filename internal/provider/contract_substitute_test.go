package provider_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

const substitutionWarning = "reports other values than it was sent"

// An answer is what an appliance reports in place of a value that it was sent.
type answer func(sent jsondoc.Value) jsondoc.Value

var answers = map[string]answer{"null": func(jsondoc.Value) jsondoc.Value { return nil }, "another": anotherValue}

func anotherValue(sent jsondoc.Value) jsondoc.Value {
	switch sent := sent.(type) {
	case bool:
		return !sent
	case float64:
		return sent + 1
	case json.Number:
		return sent + "9"
	case string:
		if strings.HasPrefix(sent, "-----BEGIN") {
			return strings.Replace(sent, "\nMI", "\nNI", 1) // What follows a certificate does not count.
		}
		return sent + "9"
	case jsondoc.Array:
		return sent[min(1, len(sent)):]
	}
	return sent
}

// give changes the value at a JSON path in each element, and returns what was there.
func (a answer) give(node jsondoc.Value, path string) (was []jsondoc.Value) {
	if elements, isArray := node.(jsondoc.Array); isArray {
		for _, element := range elements {
			was = append(was, a.give(element, path)...)
		}
		return was
	}
	step, rest, nested := strings.Cut(path, ".")
	key, selector, selects := strings.Cut(strings.TrimSuffix(step, "]"), "[")
	members := membersOf(node)
	value := members[key]
	if elements, _ := value.(jsondoc.Array); selects {
		tag, wanted, _ := strings.Cut(selector, "=")
		value = slices.DeleteFunc(slices.Clone(elements), func(e jsondoc.Value) bool { return membersOf(e)[tag] != wanted })
	}
	switch {
	case nested:
		return a.give(value, rest)
	case value == nil:
		return nil
	}
	members[key] = a(value)
	return []jsondoc.Value{value}
}

// reportedArguments leaves out the keys, without which an element counts as lost.
func reportedArguments(typeName string) []mapper.Mapping {
	o := offerOf("resource", typeName)
	attributes := attributesOf(o.wire.Block, "")
	return slices.DeleteFunc(slices.Clone(o.mappings), func(m mapper.Mapping) bool {
		a := attributes[m.Attribute]
		settable := a != nil && (a.Optional || a.Required) && !a.Sensitive
		return !settable || m.JSON == "" || !m.Writable || m.Unreported || m.Key
	})
}

// everyArgument is a configuration that has each block once, and sets all that it can.
func everyArgument(mappings []mapper.Mapping, block *tfprotov6.SchemaBlock, parent string) tftypes.Value {
	values := map[string]tftypes.Value{}
	for _, a := range block.Attributes {
		isBoolean := func(m mapper.Mapping) bool { return m.Boolean && m.Attribute == below(parent, a.Name) }
		switch {
		case a.WriteOnly, !a.Optional && !a.Required:
			values[a.Name] = tftypes.NewValue(a.ValueType(), nil)
		case a.ValueType().Is(tftypes.String) && slices.ContainsFunc(mappings, isBoolean):
			values[a.Name] = tftypes.NewValue(tftypes.String, "true")
		default:
			values[a.Name] = someValue(a.ValueType())
		}
	}
	for _, nested := range block.BlockTypes {
		values[nested.TypeName] = everyArgument(mappings, nested.Block, below(parent, nested.TypeName))
		onlyRead := func(m mapper.Mapping) bool {
			return m.Attribute == below(parent, nested.TypeName) && m.JSON != "" && !m.Writable
		}
		if slices.ContainsFunc(mappings, onlyRead) {
			values[nested.TypeName] = tftypes.NewValue(nested.ValueType(), []tftypes.Value{})
		} else if nested.Nesting != tfprotov6.SchemaNestedBlockNestingModeSingle {
			values[nested.TypeName] = tftypes.NewValue(nested.ValueType(), []tftypes.Value{values[nested.TypeName]})
		}
	}
	return tftypes.NewValue(block.ValueType(), values)
}

func someValue(of tftypes.Type) tftypes.Value {
	switch collection := of.(type) {
	case tftypes.List:
		return tftypes.NewValue(of, []tftypes.Value{someValue(collection.ElementType)})
	case tftypes.Set:
		return tftypes.NewValue(of, []tftypes.Value{someValue(collection.ElementType)})
	}
	values := map[string]any{tftypes.String.String(): "1", tftypes.Number.String(): 1, tftypes.Bool.String(): true}
	return tftypes.NewValue(of, values[of.String()])
}

// Each argument alone, in the mapper, where it costs next to nothing.
func TestEveryArgumentToleratesASubstitute(t *testing.T) {
	t.Parallel()
	tried := 0
	for _, resourceType := range provider.Resources() {
		m, typeName := resourceType.Mapper(), resourceType.TypeName()
		config, err := m.FromTerraform(t.Context(), everyArgument(m.Mappings(), offerOf("resource", typeName).wire.Block, ""))
		if err != nil {
			t.Fatal(typeName, err)
		}
		config = m.WithoutInert(config)
		sent := jsondoc.Object{}
		if _, err := m.Overlay(sent, mapper.Merge[lifecycle.Model]{Declared: config, Creating: true}); err != nil {
			t.Fatal(typeName, err)
		}
		echoed, err := m.Decode(sent)
		if err != nil {
			t.Fatal(typeName, err)
		}
		state, _ := m.Settle(m.Plan(config, nil, false).Model, echoed, mapper.Ownership{})
		for _, argument := range reportedArguments(typeName) {
			for how, a := range answers {
				reply := sent.Clone()
				if len(a.give(reply, argument.JSON)) == 0 {
					continue // A sibling rules it out.
				}
				if tried++; !isTolerated(t, m, config, state, reply) {
					t.Errorf("%s: %s is not tolerated as %s", typeName, argument.Attribute, how)
				}
			}
		}
	}
	if t.Logf("%d substitutes were tried", tried); tried < 1000 {
		t.Error("that is too few")
	}
}

// isTolerated reports whether the reply gives no diff once it is remembered, and no write.
func isTolerated(t *testing.T, m *mapper.Mapper[lifecycle.Model], config, state lifecycle.Model, reply jsondoc.Object) bool {
	t.Helper()
	live, err := m.Decode(reply)
	if err != nil {
		t.Fatal(err)
	}
	known := mapper.Substitutes{}
	for _, s := range m.Substitutions(config, state, live) {
		known[s.Path] = s.Reported
	}
	live, _ = m.AsSent(state, live, known)
	refreshed := m.Refresh(state, live, mapper.Ownership{}, nil).Model

	declared, before, err := m.Reconcile(config, state, reply, m.Unedited(config, state, known))
	if err != nil {
		t.Fatal(err)
	}
	after := before.Clone()
	_, err = m.Overlay(after, mapper.Merge[lifecycle.Model]{Declared: declared, Prior: state})
	return err == nil && !m.Plan(config, refreshed, false).Changed && !m.Differs(before, after)
}

// sets reports whether a configuration sets the argument at a path.
func sets(body *hclwrite.Body, path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		return body.GetAttribute(name) != nil
	}
	return slices.ContainsFunc(body.Blocks(), func(b *hclwrite.Block) bool { return b.Type() == name && sets(b.Body(), rest) })
}

// rehearsedCreate is what a contract's second configuration does on an appliance that answers as it is asked.
type rehearsedCreate struct {
	writes int
	// arguments are those that it sets and the appliance holds, by the URI of their document.
	arguments map[string][]mapper.Mapping
	// differsFromNull is false if all are false, which null stands for anyway.
	differsFromNull bool
}

func isWrite(r simulator.Request) bool { return r.Method != http.MethodGet && r.Path != sessionsPath }

func rehearseCreate(t *testing.T, typeName string, c contract) rehearsedCreate {
	env := acctest.New(t).WithoutTLS()
	_, config := c.configs(env)
	it, before := env.Resource(typeName), len(env.Sim.Requests())
	it.Create(config)
	r := rehearsedCreate{arguments: map[string][]mapper.Mapping{}}
	for _, request := range env.Sim.Requests()[before:] {
		if isWrite(request) {
			r.writes++
		}
	}
	for _, argument := range reportedArguments(typeName) {
		uri := it.URI()
		// These are keys at one remove: a module's type names its ports, and a class its classifier.
		namesOthers := strings.HasSuffix(argument.JSON, "permittedInterconnectTypeUri") || strings.HasSuffix(argument.JSON, "className")
		neverSent := typeName == "oneview_logical_interconnect" && argument.Attribute == "name"
		if namesOthers || neverSent || !sets(parseBody(t, config).Body(), argument.Attribute) {
			continue
		}
		if link, rest, _ := strings.Cut(argument.JSON, "."); strings.HasPrefix(link, "@") {
			uri, argument.JSON = cmp.Or(env.Get(uri).String(link[1:]+"Uri"), "/rest/scopes/resources"+uri), rest
		}
		sharesKey := func(other mapper.Mapping) bool { return other.JSON == argument.JSON }
		held := answer(anotherValue).give(env.Get(uri), argument.JSON)
		if len(held) > 0 && !slices.ContainsFunc(r.arguments[uri], sharesKey) {
			r.arguments[uri] = append(r.arguments[uri], argument)
			r.differsFromNull = r.differsFromNull || held[0] != false
		}
	}
	return r
}

// try gives the answer for all of the arguments, from the create's last write on.
func (r rehearsedCreate) try(t *testing.T, typeName string, c contract, a answer) {
	env := acctest.New(t).WithoutTLS()
	env.Substitutes = true
	_, config := c.configs(env)
	var writes atomic.Int64
	env.Sim.Inject(simulator.Fault{Match: isWrite, Before: func(simulator.Request) { writes.Add(1) }})
	for uri, arguments := range r.arguments {
		// The rehearsal's object had another ID.
		others := env.Sim.List(path.Dir(uri))
		others = slices.DeleteFunc(others, func(doc simulator.Document) bool { return doc["uri"] == uri || doc["name"] == c.subject() })
		env.Sim.Inject(simulator.Fault{
			Method: http.MethodGet,
			Match: func(request simulator.Request) bool {
				isOther := slices.ContainsFunc(others, func(doc simulator.Document) bool { return doc["uri"] == request.Path })
				return path.Dir(request.Path) == path.Dir(uri) && !isOther && writes.Load() >= int64(r.writes)
			},
			RewriteReply: func(doc simulator.Document) {
				for _, argument := range arguments {
					a.give(doc, argument.JSON)
				}
			},
		})
	}
	it := env.Resource(typeName)
	env.ExpectWarning(it.Converge(config), substitutionWarning)

	// A new time limit makes an update that has nothing to write.
	written := env.Writes()
	if said := it.Converge(strings.TrimSuffix(config, slowCreate) + acctest.Block("timeouts", `read = "7m"`)).Warnings(); strings.Contains(said, substitutionWarning) {
		t.Errorf("the warning is repeated:\n%s", said)
	}
	if again := written(); len(again) > 0 {
		t.Errorf("it was sent again: %q", again)
	}
	env.WithConsent(func() { env.ExpectSuccess(it.Destroy()) })
}

// All arguments at once, through the whole provider.
func TestContractToleratesSubstitutes(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		r := rehearseCreate(t, typeName, c)
		if len(r.arguments) == 0 {
			t.Skip("its document holds none of its arguments")
		}
		for _, how := range slices.Sorted(maps.Keys(answers)) {
			if how != "null" || r.differsFromNull {
				t.Run(how, func(t *testing.T) { r.try(t, typeName, c, answers[how]) })
			}
		}
	})
}
