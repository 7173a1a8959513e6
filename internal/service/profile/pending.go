package profile

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// A profile that declares values of its own stays out of line with its template
// for good, and the appliance's preview is only prose. So after each roll-out we
// note digests of both, and the next one is due only when either has changed.
const (
	settledNote = "settled_with_template"
	// settlingNote has, during a write, the digest of the template that the profile will be settled with.
	settlingNote = "settling_with_template"
)

// preview is what an update from the template would do.
type preview struct {
	automatic, manual []string
	online            bool
}

// previewOf has no automatic updates if the only differences are the profile's own.
func previewOf(
	ctx context.Context, c *client.Client, uri string, doc jsondoc.Object, settled []string,
) (preview, error) {
	templateURI, linked := oneview.Templates.URI(doc.String("serverProfileTemplateUri"))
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
var bookkeeping = strings.Fields(`eTag modified taskUri state status inProgress templateCompliance refreshState
	reapplyState consistencyState serverHardwareReapplyState allocatedMbps allocatedVFs maximumMbps
	interconnectUri interconnectPort description serverProfileDescription`)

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

func pendingUpdates(ctx context.Context, in reading, uri string) (types.List, error) {
	p, err := previewOf(ctx, in.Client, uri, in.Doc, in.Notes[settledNote])
	if len(p.manual) > 0 {
		in.Warn("its template needs manual steps", lifecycle.Bullets(p.manual)+
			"\n\nOneView cannot make these changes by itself, so Terraform does not plan them.")
	}
	return mapper.StringList(p.automatic), err
}

func (p preview) likelyStop(ctx context.Context, in input, req lifecycle.Request) (impact.Impact, error) {
	if p.online || len(p.automatic) == 0 {
		return nil, nil
	}
	server, err := oneview.Read[oneview.Server](ctx, in.Read, req.Doc.String("serverHardwareUri"))
	harm := impact.LikelyStop(server, []string{"the update from the template"})
	asked := powerStateOf(in.Plan) == off && powerStateOf(in.Prior) != off
	return harm.With(func(item *impact.Item) { item.Asked = asked }), err
}

// templateDigest is empty if the template cannot be read. The next plan then has one roll-out too many.
func templateDigest(ctx context.Context, c *client.Client, profile jsondoc.Object) []string {
	template, _ := oneview.Read[oneview.Profile](ctx, c.GetShared, profile.String("serverProfileTemplateUri"))
	if template.URI == "" {
		return nil
	}
	return []string{digest(template.Settings)}
}

// noteSettling notes the template that a profile is in line with after a write.
// One that has drifted since it was settled is in line with none.
func noteSettling(ctx context.Context, in input, req lifecycle.Request) error {
	if in.Planning || in.Stored() || !in.Plan.FollowTemplate.ValueBool() {
		return nil
	}
	delete(req.Notes, settlingNote)
	if in.Creating() || asksForRollout(in) || in.Before.String("templateCompliance") == "Compliant" {
		req.Notes[settlingNote] = templateDigest(ctx, in.Client, req.Doc)
		return nil
	}
	stored, err := in.Client.Get(ctx, in.URI)
	if settled := in.Notes[settledNote]; len(settled) == 2 && settled[1] == digest(stored) {
		req.Notes[settlingNote] = settled[:1]
	}
	return err
}

// recordSettled notes that the differences which are left are the profile's own.
func recordSettled(_ context.Context, in input, doc jsondoc.Object) (lifecycle.Notes, error) {
	notes := maps.Clone(in.Notes)
	delete(notes, settlingNote)
	if !in.Plan.FollowTemplate.ValueBool() {
		return notes, nil
	}
	delete(notes, settledNote)
	if template := in.Notes[settlingNote]; len(template) > 0 {
		notes[settledNote] = []string{template[0], digest(doc)}
	}
	return notes, nil
}
