package firmware

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

const (
	orchestrated, parallel = "Orchestrated", "Parallel"
	stage                  = "Stage"
	// minutesBetweenSides is the default of HPE's PowerShell library.
	minutesBetweenSides = 5
)

type interconnectUpdateModel struct {
	lifecycle.Base
	Interconnect types.String `tfsdk:"logical_interconnect"   ov:"-"`
	BaselineURI  types.String `tfsdk:"firmware_baseline_uri"  ov:"-"`
	Command      types.String `tfsdk:"command"                ov:"-"`
	Mode         types.String `tfsdk:"update_mode"            ov:"-"`
	Force        types.Bool   `tfsdk:"force_install_firmware" ov:"-"`
}

func interconnectUpdate() lifecycle.Action[*interconnectUpdateModel] {
	return lifecycle.Action[*interconnectUpdateModel]{
		Name: "logical_interconnect_firmware_update", Verb: "update the firmware of", Timeout: updateTimeout,
		Noun: oneview.LogicalInterconnects.Noun,
		Description: "Installs a service pack on the modules of a logical interconnect, by default one side at a time. " +
			"No source says that SAS modules keep serving meanwhile, so while profiles use a SAS logical interconnect, or one with a single side, " +
			"its name must be in `ov_allow_destroy`.",
		Arguments: attrs.Map{
			"logical_interconnect":  attrs.Name("Name or URI of a logical interconnect, SAS or not."),
			"firmware_baseline_uri": baselineArgument(), "force_install_firmware": forceArgument(),
			"command": attrs.Choice("Whether to stage the firmware, to activate what is staged, or both. Default: `Update`.", "Update", stage, "Activate"),
			"update_mode": attrs.Choice("Whether the modules restart one side at a time, or all at once, which interrupts traffic. Default: `"+
				orchestrated+"`.", orchestrated, parallel),
		},
		Subject: func(m *interconnectUpdateModel) string { return m.Interconnect.ValueString() },
		Impact:  interconnectImpact, Invoke: updateInterconnect,
	}
}

func (m *interconnectUpdateModel) find(
	ctx context.Context, c *client.Client,
) (doc jsondoc.Object, isSAS bool, _ error) {
	kinds := []client.Kind{oneview.LogicalInterconnects, oneview.SASLogicalInterconnects}
	doc, err := lifecycle.FindAmong(ctx, c, m.Interconnect.ValueString(), kinds...)
	_, isSAS = oneview.SASLogicalInterconnects.URI(doc.String("uri"))
	return doc, isSAS, err
}

func interconnectImpact(ctx context.Context, call lifecycle.Call, m *interconnectUpdateModel) (impact.Impact, error) {
	doc, isSAS, err := m.find(ctx, call.Client)
	if err != nil || m.Command.ValueString() == stage {
		return nil, err
	}
	together := !isSAS && m.Mode.ValueString() == parallel
	if !isSAS && !together {
		if redundant, err := hasTwoSides(ctx, call, doc); redundant || err != nil {
			return nil, err
		}
	}
	users, err := inuse.Survey{Call: call}.Users(ctx)
	frames := doc.Strings("enclosureUris")
	uses := func(user oneview.User) bool {
		return (len(frames) == 0 || user.In(frames...)) && (!isSAS || len(user.JBODs) > 0)
	}
	harm := impact.Dependents(users, uses, "the modules restart")
	if !together {
		return call.Run.ConsentByName(harm, doc, "Shut those servers down for it."), err
	}
	return harm.With(func(item *impact.Item) { item.Why, item.Asked = "the modules restart together", true }), err
}

func hasTwoSides(ctx context.Context, call lifecycle.Call, interconnect jsondoc.Object) (bool, error) {
	group, err := oneview.Read[struct {
		Redundancy string `ov:"redundancyType"`
	}](ctx, call.Read, interconnect.String("logicalInterconnectGroupUri"))
	return len(interconnect.Strings("interconnects")) > 1 && !strings.HasPrefix(group.Redundancy, "NonRedundant"), err
}

func updateInterconnect(ctx context.Context, call lifecycle.Call, m *interconnectUpdateModel) error {
	doc, isSAS, err := m.find(ctx, call.Client)
	if err != nil {
		return err
	}
	order := jsondoc.Object{
		"command": cmp.Or(m.Command.ValueString(), "Update"), "sppUri": m.BaselineURI.ValueString(),
		"force": m.Force.ValueBool(),
	}
	if !isSAS {
		activation, delay := m.activation(doc), jsondoc.Int(minutesBetweenSides)
		order["ethernetActivationType"], order["ethernetActivationDelay"] = activation, delay
		order["fcActivationType"], order["fcActivationDelay"] = activation, delay
	}
	return call.Write(ctx, client.Request{Method: http.MethodPut, URI: doc.String("uri") + "/firmware", Body: order})
}

// activation is always sent, since the appliance's default may restart all modules at once.
func (m *interconnectUpdateModel) activation(interconnect jsondoc.Object) string {
	switch {
	case m.Mode.ValueString() == parallel:
		return parallel
	case interconnect.String("enclosureType") == "C7000":
		return "OddEven"
	}
	return "PairProtect"
}
