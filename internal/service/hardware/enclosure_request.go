package hardware

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

var (
	patchOperations = []string{"replace", "add", "remove"}
	// knownWords are the parts of paths, and the values, that HPE's clients send.
	knownWords = strings.Fields("name rackName uidState deviceBays interconnectBays managerBays applianceBays bayPowerState ipv4Setting power role")
	bayPower   = regexp.MustCompile(`^/(\w+)/([^/]+)/bayPowerState$`)
	// setting matches the paths at which a request does no harm if it is repeated.
	setting = regexp.MustCompile(`/(name|rackName|uidState|ipv4Setting)$`)
)

// request is op, path and value, as the appliance spells them.
type request struct{ op, path, value string }

func requestOf(model *enclosureModel) request {
	if model == nil || model.Op.ValueString() == "" {
		return request{}
	}
	r := request{op: attrs.Canonical(model.Op.ValueString(), patchOperations...), value: strings.TrimSpace(model.Value.ValueString())}
	for part := range strings.FieldsFuncSeq(model.Path.ValueString(), func(c rune) bool { return c == '/' }) {
		r.path += "/" + attrs.Canonical(part, knownWords...)
	}
	if r.path = strings.TrimSuffix(r.path, "/"); !strings.HasSuffix(strings.ToLower(r.path), "name") {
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

func copyRequest(from, to *enclosureModel) { to.Op, to.Path, to.Value = from.Op, from.Path, from.Value }

// newRequest returns the request that a change sends, if any.
func newRequest(change *enclosureChange) (r request, ok bool) {
	r = requestOf(change.Plan)
	return r, r.op != "" && r != requestOf(change.Prior) && !change.Undecided("op", "path", "value")
}

// resetOf tells whether a request takes power from a device bay. A number that is no number is bay 0.
func resetOf(change *enclosureChange, r request, uri string) (b bayReset, ok bool) {
	match := bayPower.FindStringSubmatch(r.path)
	if match == nil || match[1] != "deviceBays" {
		return b, false
	}
	bay, _ := strconv.ParseInt(match[2], 10, 64)
	return bayReset{enclosureURI: uri, bay: bay, value: r.value, powerOff: change.Consent.Power()}, true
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
func compareEnclosure(config, prior *enclosureModel) []string {
	if r := requestOf(config); r.renames() && r != requestOf(prior) && config.Name.IsNull() {
		config.Name = types.StringValue(r.value)
	}
	return nil
}

func reviewEnclosure(_ context.Context, change *enclosureChange, _ *diag.Diagnostics) error {
	return enclosureDevice.review(change)
}

// sendRequest reports whether the request must not be sent again.
func sendRequest(ctx context.Context, change *enclosureChange) (sent bool, _ error) {
	r, ok := newRequest(change)
	if !ok {
		return false, nil
	}
	if b, ok := resetOf(change, r, change.URI); ok {
		return operatorOf(change).resetBay(ctx, b)
	}
	if err := operatorOf(change).patch(ctx, change.URI, jsondoc.Object{"op": r.op, "path": r.path, "value": r.value}); err != nil {
		return lifecycle.InDoubt(err) && !setting.MatchString(r.path), &lifecycle.ArgumentError{Argument: "path", Err: err}
	}
	return true, nil
}
