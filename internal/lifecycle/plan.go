package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/mapper"
)

// ModifyPlan replaces the Framework's plan, which matches elements by index and
// would hand a removed connection's MAC address to its neighbour.
func (r *managed[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	config, prior, m := r.load(ctx, req.Config.Raw, diags), r.load(ctx, req.State.Raw, diags), recall(ctx, req.Private, diags)
	if diags.HasError() {
		return
	}
	change := r.newChange(r.reporter(diags, config, prior), prior, m)
	change.planning = true
	if (r.Guard != nil || r.UsedBy != nil) && (prior == nil || m.Consent != nil) {
		if m.Consent = nil; prior == nil {
			m.Consent = new(baseOf(config).AllowDataLoss.ValueBool())
		}
		m.store(ctx, resp.Private, diags)
	}
	if config == nil {
		if err := errors.Join(r.checkDestroy(ctx, change), r.reviewDestroy(ctx, change)); err != nil {
			change.fail("destroy", err)
		}
		return
	}

	planned := r.plan(config, prior, m)
	if !planned.Changed { // Unchanged answers most of these before they get here.
		resp.Plan.Raw = req.State.Raw
		return
	}
	r.encode(ctx, planned.Model, &resp.Plan.Raw, diags)
	for _, name := range planned.Replace {
		resp.RequiresReplace.Append(path.Root(name))
	}
	change.Plan, change.Declared = planned.Model, r.mapper.Declared(planned.Model, config)
	if len(planned.Replace) > 0 {
		m.URI, m.Protected = change.URI, baseOf(prior).DeletionProtection.ValueBool()
		m.store(ctx, resp.Private, diags)
		// The create half is checked too, but Terraform drops its warnings.
		if err := errors.Join(r.checkDestroy(ctx, change), r.reviewReplacement(ctx, change)); err != nil {
			change.fail("replace", err)
		}
		return
	}
	if err := r.review(ctx, change, planned.Fixed); err != nil {
		change.fail(change.verb(), err)
	}
}

func (r *managed[M]) plan(config, prior *M, m *memory) mapper.Planned[M] {
	for _, reference := range r.References {
		if prior != nil {
			reference.keepSpelling(config, prior, m)
		}
	}
	var replace []string
	if r.Compare != nil && prior != nil {
		replace = r.Compare(config, prior)
	}
	paths, known := r.mapper.Paths(config)
	// Ownership must be recorded once, or a later removal would not be carried out.
	unrecorded := r.mapper.HasElements() && len(paths) > 0 && len(baseOf(prior).ManagedBlocks.Elements()) == 0
	planned := r.mapper.Plan(config, prior, unrecorded)
	planned.Replace = append(planned.Replace, replace...)

	r.matchIDToName(planned.Model)
	base := baseOf(planned.Model)
	if base.ManagedBlocks = mapper.StringSet(paths); !known {
		base.ManagedBlocks = types.SetUnknown(types.StringType)
	}
	if baseOf(config).ScopeURIs.IsNull() && prior == nil {
		base.ScopeURIs = types.SetNull(types.StringType)
	}
	return planned
}

// review rehearses a change on the live document, so that the plan can tell
// what the apply would do.
func (r *managed[M]) review(ctx context.Context, change *Change[M], fixed []string) error {
	if len(fixed) > 0 {
		return fmt.Errorf("OneView cannot change these values once they are set:\n\n%s\n\n"+
			"Remove the block that holds each, apply, and then add it again with the new value", Bullets(fixed))
	}
	if change.Prior == nil {
		if err := r.reviewReplacement(ctx, change); err != nil {
			return err
		}
	}
	if change.Prior == nil && r.Adopts != nil {
		if change.URI = r.adoptee(ctx, change); change.URI == "" {
			return nil
		}
	}
	if r.client == nil || change.URI == "" && r.Review == nil {
		return nil
	}
	switch err := r.prepare(ctx, change); {
	case errors.Is(err, errGone):
		return nil
	case err != nil:
		return err
	}
	if len(change.Vanished()) > 0 {
		return nil // the refresh has warned, and there is nothing to compare with
	}
	change.warnOfOutcome()
	if r.Review != nil {
		if err := r.Review(ctx, change, change.diags); err != nil || change.diags.HasError() {
			return err
		}
	}
	return r.checkLosses(ctx, change)
}

// adoptee returns the URI of what a create would adopt, or "" if that is not known.
func (r *managed[M]) adoptee(ctx context.Context, change *Change[M]) string {
	uri, name := r.Adopts(change.Plan), r.plannedName(change)
	if uri != "" || name == "" || r.Review == nil || r.client == nil {
		return uri
	}
	// The same apply may yet make it.
	doc, _ := r.client.FindShared(ctx, r.Kind, name)
	return doc.String("uri")
}

func (c *Change[M]) warnOfOutcome() {
	warn := func(paths []string, summary, detail string) {
		if len(paths) > 0 {
			c.Warn(summary, Bullets(paths)+"\n\n"+detail)
		}
	}
	warn(c.Outcome.Left, "removed blocks stay on the appliance",
		"Terraform stops managing these, and does not change them. To turn a section off, declare it with the values that you want.")
	warn(c.Outcome.Unsent, "a change has no effect on what exists",
		"These only say how to create something, and it has been created. The new values are recorded, and not sent.")
	warn(c.Outcome.Withheld, "a one-off order is not sent",
		"These blocks were configured before Terraform managed them, or by an apply that was cut short, so the order is only recorded. To carry it out, apply false and then true.")
}

// attributePath leads to the block in which an element's path starts.
func attributePath(element string) path.Path {
	block, _, _ := strings.Cut(element, "[")
	names := strings.Split(block, ".")
	where := path.Root(names[0])
	for _, name := range names[1:] {
		where = where.AtListIndex(0).AtName(name)
	}
	return where
}
