package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/simulator"
)

type note struct {
	Base
	Description types.String `tfsdk:"description" ov:"description"`
	Order       types.String `tfsdk:"order"       ov:"-"`
}

type noteInput = Input[*note]

// bench is a scope on a simulator, and a resource for it that logs its steps.
type bench struct {
	*testing.T
	Resource[*note]
	sim   *simulator.Simulator
	run   *Run
	uri   string
	steps []string
	diags diag.Diagnostics
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, sim: simulator.New(simulator.Options{})}
	server := httptest.NewServer(b.sim)
	t.Cleanup(server.Close)
	t.Cleanup(b.sim.Close)
	c, err := client.New(client.Config{Endpoint: server.URL, Username: simulator.Username, Password: simulator.Password, Gated: true})
	if err != nil {
		t.Fatal(err)
	}
	b.run = &Run{Client: c, Turns: power.NewTurns(power.Config{Most: 1, StallLimit: time.Minute}), Strict: true}
	b.Resource = Resource[*note]{Name: "note", Kind: oneview.Scopes, Schema: schema.Schema{Attributes: attrs.Map{
		"name": attrs.Name("Name."), "description": attrs.String("Text."), "order": attrs.Uncomputed(attrs.String("Order.")),
	}}}
	made, err := b.apply(nil, "old", newMemory())
	if err != nil {
		t.Fatal(err)
	}
	b.uri = made.URI.ValueString()

	b.Build.Complete = func(_ context.Context, _ noteInput, req Request) (Request, error) {
		b.log("build")
		return req, nil
	}
	b.Harm.OfWrite = func(context.Context, noteInput, Request) (impact.Impact, error) {
		b.log("gate")
		return nil, nil
	}
	b.Store.Update = func(ctx context.Context, in noteInput, req Request) error {
		b.log("store")
		return in.Put(ctx, req)
	}
	b.Resource.Read = func(_ context.Context, _ Reading[*note], live *note) (*note, error) {
		b.log("read back")
		return live, nil
	}
	return b
}

func (b *bench) log(step string) { b.steps = append(b.steps, step) }

func (b *bench) apply(prior Model, description string, m *memory) (*note, error) {
	plan := &note{Description: types.StringValue(description), Order: types.StringValue("go")}
	plan.Name, plan.URI = types.StringValue("notes"), types.StringUnknown()
	op := New(b.Resource).Managed().newOperation(NewCall(b.run, &b.diags, "scope", "notes"), prior, m)
	op.Plan, op.declared = plan, plan
	state, err := op.apply(client.WithGate(b.Context()))
	return as[*note](state), err
}

func (b *bench) update(m *memory) (*note, error) {
	return b.apply(&note{Base: Base{URI: types.StringValue(b.uri)}}, "new", m)
}

// order fails with each of the errors in turn, and then succeeds.
func (b *bench) order(order Order, failures ...error) {
	order.Name, order.Arguments = "go", []string{"order"}
	order.Send = func(context.Context, string) (Notes, error) {
		b.log("order")
		if len(failures) == 0 {
			return nil, nil
		}
		err := failures[0]
		failures = failures[1:]
		return nil, err
	}
	b.Orders = func(context.Context, noteInput, Request) ([]Order, error) { return []Order{order}, nil }
}

func (b *bench) expect(err error, wantErr, wantSteps string) {
	b.Helper()
	if got := strings.Join(b.steps, ", "); got != wantSteps {
		b.Errorf("the steps were: %s\n          want: %s", got, wantSteps)
	}
	if (err == nil) != (wantErr == "") || !strings.Contains(fmt.Sprint(err), wantErr) {
		b.Errorf("the error is %v, want %q", err, wantErr)
	}
}

func TestOrdersInTheSequence(t *testing.T) {
	refused := errors.New("refused")
	lost := fmt.Errorf("%w: cut off", client.ErrUncertain)
	stop := impact.Impact{{Kind: impact.Stop, What: "a server"}}
	for name, c := range map[string]struct {
		order      Order
		failures   []error
		imported   bool
		steps, err string
		recorded   bool
	}{
		"follows the store":       {steps: "build, gate, store, order, read back", recorded: true},
		"first":                   {order: Order{First: true}, steps: "build, gate, order, build, gate, store, read back", recorded: true},
		"with a rebuild":          {order: Order{Rebuild: true}, steps: "build, gate, store, order, build, gate, read back", recorded: true},
		"refused":                 {failures: []error{refused}, steps: "build, gate, store, order, read back", err: "refused"},
		"stale":                   {failures: []error{client.ErrStale}, steps: "build, gate, store, order, build, gate, order, read back", recorded: true},
		"lost and harmless twice": {failures: []error{lost}, steps: "build, gate, store, order, build, gate, order, read back", recorded: true},
		"lost and one-off":        {order: Order{OneOff: true}, failures: []error{lost}, steps: "build, gate, store, order, read back", err: "does not repeat it", recorded: true},
		"found at an import":      {order: Order{OneOff: true, Impact: stop}, imported: true, steps: "build, gate, store, read back", recorded: true},
		"new since an import":     {order: Order{OneOff: true, KnownNew: true}, imported: true, steps: "build, gate, store, order, read back", recorded: true},
		"harmful":                 {order: Order{Impact: stop}, steps: "build, gate", err: `power_off = "graceful"`},
	} {
		t.Run(name, func(t *testing.T) {
			b, m := newBench(t), newMemory()
			m.Imported = c.imported
			b.order(c.order, c.failures...)
			state, err := b.update(m)
			b.expect(err, c.err, c.steps)
			if recorded := state != nil && !state.Order.IsNull(); recorded != c.recorded {
				t.Errorf("the order is in state: %t", recorded)
			}
		})
	}
}

func TestRemedies(t *testing.T) {
	errCold := errors.New("cold")
	once := func(_ context.Context, _ noteInput, failure Failure) error {
		if failure.Retries > 0 {
			return fmt.Errorf("%w: gave up", failure.Err)
		}
		return nil
	}
	for name, c := range map[string]struct {
		remedyFor error
		failures  []error
		stores    int
		err       string
	}{
		"cures":                 {remedyFor: errCold, failures: []error{errCold}, stores: 2},
		"gives up":              {remedyFor: errCold, failures: []error{errCold, errCold}, stores: 2, err: "cold: gave up"},
		"is for another kind":   {remedyFor: client.ErrPoweredOn, failures: []error{errCold}, stores: 1, err: "cold"},
		"is for every kind":     {failures: []error{errCold}, stores: 2},
		"conflicts are bounded": {remedyFor: errCold, failures: slices.Repeat([]error{client.ErrStale}, 9), stores: 5, err: "tried 5 times"},
		"final":                 {remedyFor: errCold, failures: []error{Final(client.ErrStale)}, stores: 1, err: "changed since"},
		"rebuilds are bounded":  {remedyFor: errCold, failures: slices.Repeat([]error{ErrBuildAgain}, 200), stores: 101, err: "preparatory"},
	} {
		t.Run(name, func(t *testing.T) {
			b, stores := newBench(t), 0
			b.Remedies = []Remedy[*note]{{For: c.remedyFor, Try: once}}
			b.Store.Update = func(ctx context.Context, in noteInput, req Request) error {
				stores++
				if stores <= len(c.failures) {
					return c.failures[stores-1]
				}
				return in.Put(ctx, req)
			}
			state, err := b.update(newMemory())
			b.steps = nil
			b.expect(err, c.err, "")
			if stores != c.stores || (state != nil) != (err == nil) {
				t.Errorf("%d stores gave the state %v, want %d stores", stores, state, c.stores)
			}
		})
	}
}

func TestUnchangedDocumentIsStoredOnlyOnRequest(t *testing.T) {
	for resend, steps := range map[bool]string{false: "gate, read back", true: "gate, store, read back"} {
		b := newBench(t)
		b.Build.Complete = func(_ context.Context, _ noteInput, req Request) (Request, error) {
			req.Resend = resend
			return req, nil
		}
		_, err := b.apply(&note{Base: Base{URI: types.StringValue(b.uri)}}, "old", newMemory())
		b.expect(err, "", steps)
	}
}

func TestNothingIsWrittenBeforeTheGate(t *testing.T) {
	b := newBench(t)
	b.Build.Complete = func(ctx context.Context, in noteInput, req Request) (Request, error) { return req, in.Put(ctx, req) }
	_, err := b.update(newMemory())
	b.expect(err, "has not passed the check for harm", "")
}

func TestStepThatChangesItsInputIsCaught(t *testing.T) {
	for name, change := range map[string]func(noteInput){
		"plan":     func(in noteInput) { in.Plan.Order = types.StringNull() },
		"document": func(in noteInput) { in.Before["name"] = "other" },
		"notes":    func(in noteInput) { in.Notes["scratch"] = []string{"x"} },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.Build.Start = func(_ context.Context, in noteInput, doc jsondoc.Object) (jsondoc.Object, error) {
				change(in)
				return doc, nil
			}
			defer func() {
				if recovered := recover(); !strings.Contains(fmt.Sprint(recovered), "has changed its input") {
					t.Errorf("it ended with %v", recovered)
				}
			}()
			_, _ = b.update(newMemory())
		})
	}
}

func TestLedgerRefusesToKeepAndDestroyOneObject(t *testing.T) {
	const uri = "/rest/server-profiles/1"
	profile := entry{typeName: "profile", uri: uri, holdsData: true}
	storage := entry{typeName: "storage", uri: uri, holdsData: true, shared: true}
	type step func(*ledger) error
	imports := func(e entry) step { return func(l *ledger) error { return l.imports(e) } }
	keeps := func(e entry) step { return func(l *ledger) error { return l.keeps(e) } }
	destroys := func(e entry) step { return func(l *ledger) error { return l.destroys(e, false) } }
	replaces := func(e entry) step { return func(l *ledger) error { return l.destroys(e, true) } }
	for name, c := range map[string]struct {
		one, other step
		refused    bool
	}{
		"imported and destroyed":                 {imports(profile), destroys(profile), true},
		"imported and replaced":                  {imports(profile), replaces(profile), true},
		"kept and destroyed":                     {keeps(profile), destroys(profile), true},
		"planned as an update, and replaced":     {keeps(profile), replaces(profile), false},
		"a part imported, the whole destroyed":   {imports(storage), destroys(profile), true},
		"the whole imported, a part destroyed":   {imports(profile), destroys(storage), false},
		"one part kept, and another destroyed":   {keeps(storage), destroys(storage), false},
		"a part both imported and destroyed too": {imports(storage), destroys(storage), true},
	} {
		for _, order := range [][2]step{{c.one, c.other}, {c.other, c.one}} {
			var l ledger
			if err := errors.Join(order[0](&l), order[1](&l)); (err != nil) != c.refused {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestAllowDestroyMatchesNamesAsPeopleTypeThem(t *testing.T) {
	for allowed, want := range map[string]bool{
		"web-01": true, "WEB-01": true, "*": true, "/rest/server-profiles/1/": true, "web-0": false, "web-*": false,
	} {
		run := &Run{AllowDestroy: []string{"other", allowed}}
		if run.allowsDestroy(" web-01", "/rest/server-profiles/1", "") != want {
			t.Errorf("%q allows it: %t", allowed, !want)
		}
	}
}
