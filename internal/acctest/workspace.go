package acctest

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/jsondoc"
)

// Workspace is a state with several resources, which share one provider for each
// plan and each apply. It takes one of the orders that Terraform may take: all
// deletes and then all writes, one at a time, up to the first error.
type Workspace struct {
	// Resources is the state, by address.
	Resources map[string]*Resource
	// OrphansFirst plans what has left the configuration before the rest.
	OrphansFirst bool

	env          *Env
	dependencies map[string][]string
}

// Declaration is a resource block. Its body may have <address>.uri, .etag or .revision
// for an earlier declaration, and later(x) for a value that is not known until the apply.
type Declaration struct {
	Address, Body string
	// ImportID is that of an import block, and Replace stands for -replace.
	ImportID string
	Replace  bool
}

var (
	reference  = regexp.MustCompile(`(oneview_\w+\.\w+)\.(uri|etag|revision)`)
	laterValue = regexp.MustCompile(`later\((.*)\)`)
)

// Workspace returns an empty state.
func (e *Env) Workspace() *Workspace {
	return &Workspace{Resources: map[string]*Resource{}, env: e, dependencies: map[string][]string{}}
}

// WorkspacePlan is a saved plan of a whole configuration.
type WorkspacePlan struct {
	Diagnostics

	workspace *Workspace
	config    []Declaration
	plans     map[string]*Plan
}

// Plan is "terraform plan -out". It leaves the state as it is.
func (w *Workspace) Plan(config []Declaration) *WorkspacePlan {
	p := &WorkspacePlan{workspace: w, config: config, plans: map[string]*Plan{}}
	phases := []func(*command){p.planDeclared, p.planOrphans}
	if w.OrphansFirst {
		slices.Reverse(phases)
	}
	p.Diagnostics = w.env.runShared(func(c *command) {
		for _, phase := range phases {
			phase(c)
		}
	})
	return p
}

func (p *WorkspacePlan) planOrphans(c *command) {
	for _, address := range slices.Sorted(maps.Keys(p.workspace.Resources)) {
		if !slices.ContainsFunc(p.config, func(d Declaration) bool { return d.Address == address }) {
			p.plans[address] = p.workspace.Resources[address].PlanDestroy()
			c.ok(p.plans[address].Diagnostics)
		}
	}
}

func (p *WorkspacePlan) planDeclared(c *command) {
	for _, d := range p.config {
		r := p.workspace.Resources[d.Address]
		if r == nil {
			typeName, _, _ := strings.Cut(d.Address, ".")
			r = p.workspace.env.Resource(typeName)
			if d.ImportID != "" && !c.ok(r.Import(d.ImportID)) {
				return
			}
		}
		body := laterValue.ReplaceAllString(d.Body, "unknown")
		plan := r.newPlan(r.evaluate(body, func(address string) jsondoc.Object {
			return p.plans[address].Planned()
		}), d.Replace)
		p.plans[d.Address] = plan
		if !c.ok(plan.Diagnostics) {
			return
		}
	}
}

func (r *Resource) evaluate(body string, valuesOf func(address string) jsondoc.Object) *tfprotov6.DynamicValue {
	return r.env.decode(reference.ReplaceAllStringFunc(body, func(text string) string {
		parts := reference.FindStringSubmatch(text)
		value := valuesOf(parts[1]).String(parts[2])
		if value == Unknown {
			return "unknown"
		}
		return strconv.Quote(value)
	}), r.schema)
}

// Apply applies the plan. Its diagnostics include the plan's.
func (p *WorkspacePlan) Apply() Diagnostics {
	if p.Errors() != "" {
		return p.Diagnostics
	}
	w := p.workspace
	for address, plan := range p.plans {
		*plan.resource = plan.refreshed
		w.Resources[address] = plan.resource
	}
	defer maps.DeleteFunc(w.Resources, func(_ string, r *Resource) bool { return r.state == nil })
	return slices.Concat(p.Diagnostics, w.env.runShared(func(c *command) {
		for _, address := range slices.Sorted(maps.Keys(p.plans)) {
			if !p.remove(c, address) {
				return
			}
		}
		for _, d := range p.config {
			if !p.write(c, d) {
				return
			}
		}
	}))
}

// remove deletes an object that goes, after those that go and depend on it.
func (p *WorkspacePlan) remove(c *command, address string) bool {
	plan := p.plans[address]
	goes := plan.Action == Destroy || plan.Action == Replace
	if !goes || plan.resource.state == nil {
		return true
	}
	for _, other := range slices.Sorted(maps.Keys(p.plans)) {
		if slices.Contains(p.workspace.dependencies[other], address) && !p.remove(c, other) {
			return false
		}
	}
	return plan.resource.apply(c, nil, nil, plan.planned.PlannedPrivate)
}

func (p *WorkspacePlan) write(c *command, d Declaration) bool {
	w, plan := p.workspace, p.plans[d.Address]
	w.dependencies[d.Address] = nil
	for _, parts := range reference.FindAllStringSubmatch(d.Body, -1) {
		w.dependencies[d.Address] = append(w.dependencies[d.Address], parts[1])
	}
	if plan.Action == NoOp {
		return true
	}
	r := plan.resource
	plan.config = r.evaluate(laterValue.ReplaceAllString(d.Body, "$1"), func(address string) jsondoc.Object {
		return w.Resources[address].State()
	})
	if !plan.ask(c, r.state, r.private) {
		return false
	}
	if plan.Action == Update && len(plan.planned.RequiresReplace) > 0 {
		w.env.t.Fatalf("the provider planned an update of %s, and wants a replacement in the apply", d.Address)
	}
	return r.apply(c, plan.config, plan.planned.PlannedState, plan.planned.PlannedPrivate)
}
