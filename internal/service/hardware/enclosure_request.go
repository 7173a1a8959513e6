package hardware

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

var (
	patchOperations = []string{"replace", "add", "remove"}
	// knownWords are the parts of paths, and the values, that HPE's clients send.
	knownWords = strings.Fields("name rackName uidState deviceBays interconnectBays managerBays applianceBays " +
		"bayPowerState ipv4Setting power role")
	bayPower = regexp.MustCompile(`^/(\w+)/([^/]+)/bayPowerState$`)
	// setting matches the paths at which a request does no harm if it is repeated.
	setting = regexp.MustCompile(`/(name|rackName|uidState|ipv4Setting)$`)
)

// request is op, path and value, as the appliance spells them.
type request struct{ op, path, value string }

func requestOf(model *enclosureModel) request {
	if model == nil || model.Op.ValueString() == "" {
		return request{}
	}
	r := request{
		op: attrs.Canonical(model.Op.ValueString(), patchOperations...), value: strings.TrimSpace(model.Value.ValueString()),
	}
	for part := range strings.FieldsFuncSeq(model.Path.ValueString(), func(c rune) bool { return c == '/' }) {
		r.path += "/" + attrs.Canonical(part, knownWords...)
	}
	r.path = strings.TrimSuffix(r.path, "/")
	if !strings.HasSuffix(strings.ToLower(r.path), "name") {
		r.value = attrs.Canonical(r.value, "On", "Off", eFuse, reset)
	}
	return r
}

func (r request) renames() bool { return r.path == "/name" }

// hasOneOffRequest leaves out the requests that only set a value.
func hasOneOffRequest(model *enclosureModel) bool {
	r := requestOf(model)
	isOrder := r.op != "" && !setting.MatchString(r.path)
	return isOrder || model.Op.IsUnknown()
}

// bayReset tells whether a request takes power from a device bay. A number that is no number is bay 0.
func (r request) bayReset(in enclosureInput, uri string) (b bayReset, ok bool) {
	match := bayPower.FindStringSubmatch(r.path)
	if match == nil || match[1] != "deviceBays" {
		return b, false
	}
	bay, _ := strconv.ParseInt(match[2], 10, 64)
	return bayReset{enclosureURI: uri, bay: bay, value: r.value, powerOff: in.Consent.Power()}, true
}

func validateEnclosure(config *enclosureModel, diags *diag.Diagnostics) {
	if config.Op.IsUnknown() || config.Path.IsUnknown() || config.Value.IsUnknown() {
		return
	}
	switch r := requestOf(config); {
	case r.op == "" && config.Path.ValueString()+config.Value.ValueString() != "":
		diags.AddAttributeWarning(path.Root("path"), "Arguments with no effect", "path and value have no effect without op. Set op = \"replace\", or remove them.")
	case r.op != "" && r.path == "":
		diags.AddAttributeError(path.Root("op"), "Missing path", "op needs a path, such as \"/uidState\".")
	case r.renames() && config.Name.ValueString() != "" && config.Name.ValueString() != r.value:
		diags.AddAttributeWarning(path.Root("name"), "Two names for one enclosure", fmt.Sprintf("The request renames the enclosure to %q, and state keeps name as it is. "+
			"To rename an enclosure, change name, and remove op, path and value.", r.value))
	}
}

// compareEnclosure plans the name that a new request gives.
func compareEnclosure(config, prior *enclosureModel) (*enclosureModel, []string) {
	if r := requestOf(config); r.renames() && r != requestOf(prior) && config.Name.IsNull() {
		config.Name = types.StringValue(r.value)
	}
	return config, nil
}

func enclosureOrders(ctx context.Context, in enclosureInput, req lifecycle.Request) (_ []lifecycle.Order, err error) {
	orders, r := loginOrders(in, req, sendEnclosureLogin), requestOf(in.Plan)
	order := lifecycle.Order{
		Name: "op", Arguments: []string{"op", "path", "value"},
		OneOff: hasOneOffRequest(in.Plan), KnownNew: in.Prior != nil && hasOneOffRequest(in.Prior),
		Send: func(ctx context.Context, uri string) (lifecycle.Notes, error) { return nil, r.send(ctx, in, uri) },
	}
	switch {
	case in.Undecided(order.Arguments...):
		order.Impact = unknownReset(in)
	case r.op == "", r == requestOf(in.Prior):
		return orders, nil
	case !in.Withholds(order):
		order.Impact, err = r.impact(ctx, in)
	}
	return append(orders, order), err
}

func (r request) send(ctx context.Context, in enclosureInput, uri string) error {
	if b, ok := r.bayReset(in, uri); ok {
		return b.carryOut(ctx, in.Call, in.Turn)
	}
	if err := patch(ctx, in.Call, uri, jsondoc.Object{"op": r.op, "path": r.path, "value": r.value}); err != nil {
		return &lifecycle.ArgumentError{Argument: "path", Err: err}
	}
	return nil
}

func (r request) impact(ctx context.Context, in enclosureInput) (impact.Impact, error) {
	match := bayPower.FindStringSubmatch(r.path)
	b, isDevice := r.bayReset(in, in.URI)
	switch {
	case match == nil:
		return nil, nil
	case isDevice && in.Creating():
		return unknownReset(in), nil
	case isDevice:
		_, harm, err := b.assess(ctx, in.Read)
		return harm, err
	case match[1] != "interconnectBays":
		if in.Planning {
			const text = "This apply sends %s to %s, which interrupts the management of the enclosure."
			in.Warn("a bay is reset", fmt.Sprintf(text, r.value, r.path))
		}
		return nil, nil
	case in.Creating():
		return cutsOffAnyBlade("an interconnect is reset"), nil
	}
	return interconnectResetImpact(ctx, in, match[2])
}

// unknownReset is the stop that power_off allows, where the plan cannot see the bay.
func unknownReset(in enclosureInput) impact.Impact {
	if in.Consent.Power() == impact.Never {
		return nil
	}
	return impact.Impact{{
		Kind: impact.Stop, What: "a blade that is not known until the apply", Why: "the request may reset its bay",
	}}
}

// interconnectResetImpact lists the enclosure's running blades, and those of other
// enclosures whose connections end at the module.
func interconnectResetImpact(ctx context.Context, in enclosureInput, number string) (harm impact.Impact, _ error) {
	enclosure, err := jsondoc.View[oneview.EnclosureBays](in.Before)
	if err != nil {
		return nil, err
	}
	module := ""
	for _, bay := range enclosure.InterconnectBays {
		if strconv.FormatInt(bay.Number, 10) == number {
			module = bay.InterconnectURI
		}
	}
	endsThere := func(c oneview.Connection) bool { return module != "" && c.InterconnectURI == module }
	servers, err := serversWhere(ctx, in.Client, oneview.Server.Running)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		profile, err := oneview.Read[oneview.Profile](ctx, in.Read, server.ProfileURI)
		if err != nil {
			return nil, err
		}
		if server.EnclosureURI == in.URI || slices.ContainsFunc(profile.Connections, endsThere) {
			why := "it loses its links through interconnect bay " + number + " while that module restarts"
			what := fmt.Sprintf("%q is on", server.Label())
			harm = append(harm, impact.Item{Kind: impact.CutOff, What: what, Why: why, Asked: true})
		}
	}
	return harm, nil
}
