package acctest

import (
	"cmp"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/jsondoc"
)

// Action is what a plan does.
type Action string

// The actions. A plan that failed has none.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
)

// Plan is a saved plan.
type Plan struct {
	Diagnostics
	Action Action

	resource  *Resource
	refreshed Resource
	config    *tfprotov6.DynamicValue
	planned   *tfprotov6.PlanResourceChangeResponse
}

// Plan is "terraform plan -out". It leaves the state as it is.
func (r *Resource) Plan(body string) *Plan { return r.newPlan(r.env.decode(body, r.schema), false) }

// PlanReplace is the same with -replace.
func (r *Resource) PlanReplace(body string) *Plan {
	return r.newPlan(r.env.decode(body, r.schema), true)
}

// PlanDestroy is the plan once the resource has left the configuration.
func (r *Resource) PlanDestroy() *Plan { return r.newPlan(nil, false) }

// Apply plans and applies.
func (r *Resource) Apply(body string) Diagnostics { return r.Plan(body).Apply() }

// Create makes the object that a test starts from, and fails the test if it cannot.
// It plans only once, in the apply.
func (r *Resource) Create(body string) {
	r.env.t.Helper()
	p := &Plan{Action: Create, resource: r, refreshed: *r}
	r.env.ExpectSuccess(p.applyWith(r.env.decode(body, r.schema)))
}

// Destroy plans and applies a destroy.
func (r *Resource) Destroy() Diagnostics { return r.PlanDestroy().Apply() }

// Converge applies, and fails the test unless that succeeds and leaves nothing to plan.
func (r *Resource) Converge(body string) Diagnostics {
	r.env.t.Helper()
	diagnostics := r.Apply(body)
	if diagnostics.Errors() != "" {
		r.env.t.Fatalf("the apply failed:\n%s\n\n%s", diagnostics.Errors(), body)
	}
	r.ExpectNoChanges(body)
	return diagnostics
}

// ExpectNoChanges fails the test unless the plan is empty.
func (r *Resource) ExpectNoChanges(body string) {
	r.env.t.Helper()
	if plan := r.Plan(body); plan.Action != NoOp {
		r.env.t.Fatalf("the plan is not empty: %s %s\n%s\n%s", plan.Action, plan.Errors(), plan.Changes(), body)
	}
}

// Planned returns the planned attributes. A plan that failed has none.
func (p *Plan) Planned() jsondoc.Object {
	if p.Action == "" {
		return nil
	}
	return p.resource.env.object(p.planned.PlannedState, p.resource.schema)
}

// Changes shows the difference between the refreshed state and the plan.
func (p *Plan) Changes() string { return gocmp.Diff(p.refreshed.State(), p.Planned()) }

func (r *Resource) newPlan(config *tfprotov6.DynamicValue, replace bool) *Plan {
	p := &Plan{resource: r, refreshed: *r, config: config}
	p.Diagnostics = r.env.run(func(c *command) {
		valid := config == nil || c.ok(must(c.ValidateResourceConfig(c.ctx, &tfprotov6.ValidateResourceConfigRequest{
			TypeName: r.typeName, Config: config,
			ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
		})).Diagnostics)
		if !valid || !p.refreshed.refresh(c) {
			return
		}
		if action := p.decide(c, replace); c.Errors() == "" {
			p.Action = action
		}
	})
	return p
}

func (p *Plan) ask(c *command, prior *tfprotov6.DynamicValue, private []byte) bool {
	r := &p.refreshed
	p.planned = must(c.PlanResourceChange(c.ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: r.typeName, PriorState: r.orNull(prior), ProposedNewState: r.orNull(p.config), Config: r.orNull(p.config),
		PriorPrivate: private,
	}))
	return c.ok(p.planned.Diagnostics)
}

// decide follows Terraform: a replacement is planned as an update and then as a
// create with the update's private state, and a tainted object only as a create.
func (p *Plan) decide(c *command, replace bool) Action {
	r := &p.refreshed
	switch {
	case r.state == nil && p.config == nil:
		p.planned = &tfprotov6.PlanResourceChangeResponse{}
		return NoOp
	case r.state == nil:
		p.ask(c, nil, nil)
		return Create
	case p.config == nil:
		p.ask(c, r.state, r.private)
		return Destroy
	case r.Tainted:
		p.ask(c, nil, nil)
		return Replace
	case !p.ask(c, r.state, r.private):
		return ""
	case replace || len(p.planned.RequiresReplace) > 0:
		if before := c.Diagnostics; p.ask(c, nil, p.planned.PlannedPrivate) {
			c.Diagnostics = before // Terraform keeps only the errors of this call.
		}
		return Replace
	case valueOf(p.planned.PlannedState, r.schema).Equal(valueOf(r.state, r.schema)):
		return NoOp
	}
	return Update
}

// Apply applies the plan. Its diagnostics include the plan's.
func (p *Plan) Apply() Diagnostics { return p.applyWith(p.config) }

// ApplyKnowing applies a plan that had unknowns, with the values that they got.
func (p *Plan) ApplyKnowing(body string) Diagnostics {
	return p.applyWith(p.resource.env.decode(body, p.resource.schema))
}

func (p *Plan) applyWith(config *tfprotov6.DynamicValue) Diagnostics {
	if p.Action == "" {
		return p.Diagnostics
	}
	r := p.resource
	r.state, r.private, r.Tainted, p.config = p.refreshed.state, p.refreshed.private, p.refreshed.Tainted, config
	return append(p.Diagnostics, r.env.run(func(c *command) {
		c.ctx = cmp.Or(r.Context, c.ctx)
		if (p.Action == Destroy || p.Action == Replace) && !r.apply(c, nil, nil, p.planned.PlannedPrivate) ||
			p.Action == Destroy || p.Action == NoOp {
			return
		}
		// Terraform plans again just before it applies.
		if p.ask(c, r.state, r.private) {
			r.apply(c, p.config, p.planned.PlannedState, p.planned.PlannedPrivate)
		}
	})...)
}

func (r *Resource) apply(c *command, config, planned *tfprotov6.DynamicValue, private []byte) bool {
	creating := r.state == nil
	resp := must(c.ApplyResourceChange(c.ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.typeName, PriorState: r.orNull(r.state), PlannedState: r.orNull(planned), Config: r.orNull(config),
		PlannedPrivate: private,
	}))
	ok, result := c.ok(resp.Diagnostics), valueOf(resp.NewState, r.schema)
	if !result.IsFullyKnown() || ok && !conforms(valueOf(planned, r.schema), result) {
		r.env.t.Errorf("the provider produced an inconsistent result:\n%s", gocmp.Diff(r.env.object(planned, r.schema), r.env.object(resp.NewState, r.schema)))
	}
	if ok || !result.IsNull() {
		r.Tainted = r.Tainted || creating && !ok
		r.setState(resp.NewState, resp.Private)
	}
	return ok
}

// ExpectError fails the test unless the errors hold the phrases, in order.
func (e *Env) ExpectError(diagnostics Diagnostics, phrases ...string) {
	e.t.Helper()
	if errors := diagnostics.Errors(); errors == "" || !Words(phrases...).MatchString(errors) {
		e.t.Fatalf("no error says %q:\n%s", phrases, errors)
	}
}

// ExpectWarning fails the test if there is an error, or if the warnings do not
// hold the phrases, in order.
func (e *Env) ExpectWarning(diagnostics Diagnostics, phrases ...string) {
	e.t.Helper()
	e.ExpectSuccess(diagnostics)
	if warnings := diagnostics.Warnings(); warnings == "" || !Words(phrases...).MatchString(warnings) {
		e.t.Fatalf("no warning says %q:\n%s", phrases, warnings)
	}
}

// ExpectSuccess fails the test if there is an error.
func (e *Env) ExpectSuccess(diagnostics Diagnostics) {
	e.t.Helper()
	if diagnostics.Errors() != "" {
		e.t.Fatalf("unexpected error:\n%s", diagnostics.Errors())
	}
}
