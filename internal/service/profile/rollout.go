package profile

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// A profile that declares values of its own stays out of line with its template
// for good, and the appliance's preview is only prose. So after each roll-out we
// note digests of both, and the next one is due only when either has changed.
const settledNote = "settled_with_template"

// preview is what an update from the template would do.
type preview struct {
	automatic, manual []string
	online            bool
}

func validateRollout(config *profileModel, diags *diag.Diagnostics) {
	if !config.TemplateRevision.IsNull() && !config.FollowTemplate.ValueBool() && !config.FollowTemplate.IsUnknown() {
		diags.AddAttributeWarning(path.Root("template_revision"), "template_revision has no effect", "It needs follow_template = true.")
	}
}

// planRollout plans to leave nothing pending.
func planRollout(config *profileModel) {
	if config.FollowTemplate.ValueBool() {
		config.PendingUpdates = mapper.StringList(nil)
	}
}

// previewOf has no automatic updates if the only differences are the profile's own.
func previewOf(ctx context.Context, c *client.Client, uri string, doc jsondoc.Object, settled []string) (preview, error) {
	templateURI, linked := templates.URI(doc.String("serverProfileTemplateUri"))
	if !linked || doc.String("templateCompliance") == "Compliant" {
		return preview{}, nil
	}
	reply, err := c.Get(ctx, uri+"/compliance-preview")
	if err != nil {
		return preview{}, fmt.Errorf("comparing it with its template: %w", err)
	}
	p := preview{online: reply.Bool("isOnlineUpdate")}
	if p.automatic, err = sentencesIn(reply, "automaticUpdates"); err != nil {
		return p, err
	}
	if p.manual, err = sentencesIn(reply, "manualUpdates"); err != nil || len(settled) == 0 {
		return p, err
	}
	template, err := c.GetShared(ctx, templateURI)
	if slices.Equal(settled, []string{digest(template), digest(doc)}) {
		p.automatic = nil
	}
	return p, err
}

func sentencesIn(reply jsondoc.Object, key string) ([]string, error) {
	sentences := reply.Strings(key)
	if list, ok := reply[key].(jsondoc.Array); reply[key] != nil && (!ok || len(list) != len(sentences)) {
		return nil, &jsondoc.TypeError{Path: key, Want: "an array of strings", Got: reply[key]}
	}
	for i := range sentences {
		sentences[i] = client.NameLinks(sentences[i])
	}
	return sentences, nil
}

// bookkeeping is what changes in a profile or template with no change of settings.
var bookkeeping = strings.Fields(`eTag modified taskUri state status inProgress templateCompliance refreshState reapplyState consistencyState
	serverHardwareReapplyState allocatedMbps allocatedVFs maximumMbps interconnectUri interconnectPort description serverProfileDescription`)

func digest(doc jsondoc.Object) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(canonical(doc))))
}

// canonical spells settings without bookkeeping, and without the order of objects.
func canonical(value jsondoc.Value) string {
	var parts []string
	switch value := value.(type) {
	case jsondoc.Object:
		for key, member := range value {
			if member != nil && !slices.Contains(bookkeeping, key) {
				parts = append(parts, key+":"+canonical(member))
			}
		}
	case jsondoc.Array:
		for i, element := range value {
			if _, unordered := element.(jsondoc.Object); unordered {
				i = 0
			}
			parts = append(parts, fmt.Sprint(i, canonical(element)))
		}
	default:
		scalar, _ := json.Marshal(value) // It came from JSON.
		return string(scalar)
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}

func derivePendingUpdates(ctx context.Context, r *reading) error {
	if !r.Known.FollowTemplate.ValueBool() {
		return nil
	}
	p, err := previewOf(ctx, r.Client, r.Live.URI.ValueString(), r.Doc, r.Notes[settledNote])
	r.Live.PendingUpdates = mapper.StringList(p.automatic)
	if len(p.manual) > 0 {
		r.Warn("its template needs manual steps", lifecycle.Bullets(p.manual)+"\n\nOneView cannot make these changes by itself, so Terraform does not plan them.")
	}
	return err
}

// asksForRollout reports whether the plan shows a reason to update from the template.
func asksForRollout(c *change) bool {
	plan, prior := c.Plan, c.Prior
	return prior != nil && plan.FollowTemplate.ValueBool() && (len(prior.PendingUpdates.Elements()) > 0 || !prior.FollowTemplate.ValueBool() ||
		!plan.TemplateRevision.Equal(prior.TemplateRevision) || relinks(c) || givesUpBlocks(c))
}

func relinks(c *change) bool {
	return !c.Plan.Template.Equal(c.Prior.Template) && c.Plan.Template.ValueString() != ""
}

// givesUpBlocks reports whether something stops being declared, and so goes back
// to what the template says.
func givesUpBlocks(c *change) bool {
	declared := mapper.Strings(c.Plan.ManagedBlocks)
	return mapper.Known(c.Plan.ManagedBlocks) &&
		slices.ContainsFunc(mapper.Strings(c.Prior.ManagedBlocks), func(block string) bool { return !slices.Contains(declared, block) })
}

// decideRollout sets c.Plan.rollout if this change updates doc from its template.
func decideRollout(ctx context.Context, c *change, doc jsondoc.Object) error {
	if c.Plan.rollout = nil; !asksForRollout(c) || c.Plan.TemplateRevision.IsUnknown() {
		return nil
	}
	if relinks(c) {
		c.Plan.rollout = &preview{automatic: []string{"Whatever differs from " + c.Plan.Template.String() + "."}, online: true}
		return nil
	}
	settled := c.Notes[settledNote]
	if givesUpBlocks(c) {
		settled = nil
	}
	p, err := previewOf(ctx, c.Client, c.URI, doc, settled)
	if len(p.automatic) > 0 {
		c.Plan.rollout = &p
	}
	return err
}

// reviewRollout shows the appliance's preview.
func reviewRollout(c *change, diags *diag.Diagnostics) {
	if asksForRollout(c) && c.Plan.TemplateRevision.IsUnknown() {
		// One summary for all, so that Terraform folds a fleet's warnings into one.
		diags.AddWarning("Profiles follow a template that is about to change", "The apply updates each from the changed template. "+
			"It stops a running server only as power_off allows, and destroys data only with allow_data_loss.")
	}
	if c.Plan.rollout == nil {
		return
	}
	c.Warn("will be updated from its template", lifecycle.Bullets(c.Plan.rollout.automatic)+"\n\nThe values that the profile declares are then set again.")
}

// checkOwnConnections refuses a roll-out that would delete a declared connection,
// which would come back with new addresses.
func checkOwnConnections(c *change, profile, conformed oneview.Profile) error {
	for _, own := range profile.Connections {
		declared := slices.ContainsFunc(c.Declared.Connections.Get().Connections.Items, func(d connection) bool {
			return d.ID.ValueInt64() == own.ID || d.ID.IsNull() && strings.TrimSpace(d.Name.ValueString()) == own.Name
		})
		if declared && conformed.Connection(own.ID) == nil {
			return fmt.Errorf("the update from the template would delete connection %d (%q), and it would come back with new addresses. "+
				`Set compliance_control = "CheckedMinimum" in the template's connection_settings`, own.ID, own.Name)
		}
	}
	return nil
}

// noteSettled records that the differences that are left are the profile's own.
// Without a roll-out, that holds only for the template as it was last followed.
func noteSettled(ctx context.Context, c *change, template jsondoc.Object) {
	before := c.Notes[settledNote]
	delete(c.Notes, settledNote)
	if template == nil && len(before) == 0 {
		return
	}
	// If this fails, the next plan has one roll-out too many.
	if doc, err := c.Client.Get(ctx, c.URI); err == nil && template != nil {
		c.Notes[settledNote] = []string{digest(template), digest(doc)}
	} else if err == nil {
		c.Notes[settledNote] = []string{before[0], digest(doc)}
	}
}

// following surrounds a write of a profile that follows its template.
func following(ctx context.Context, c *change, write lifecycle.Step) error {
	if !c.Plan.FollowTemplate.ValueBool() {
		return write(ctx)
	}
	inLine := true
	if c.Prior != nil {
		doc, err := c.Client.Get(ctx, c.URI)
		if err == nil {
			err = decideRollout(ctx, c, doc)
		}
		if err != nil {
			return err
		}
		inLine = c.Plan.rollout != nil || doc.String("templateCompliance") == "Compliant"
		if !slices.Contains(c.Notes[settledNote], digest(doc)) {
			// It has drifted since the plan, which must not pass for settled.
			delete(c.Notes, settledNote)
		}
	}
	if err := write(ctx); err != nil {
		return err
	}
	var template jsondoc.Object
	if uri, linked := templates.URI(c.Doc.String("serverProfileTemplateUri")); linked && inLine {
		template, _ = c.Client.GetShared(ctx, uri)
	}
	noteSettled(ctx, c, template)
	return nil
}
