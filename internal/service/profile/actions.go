package profile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// actionModel has the arguments of the actions, each of which is an operation_type
// carried out at once.
type actionModel struct {
	lifecycle.Base
	Profile  types.String `tfsdk:"server_profile"  ov:"-"`
	Staged   types.Bool   `tfsdk:"staged"          ov:"-"`
	Sections types.Set    `tfsdk:"sections"        ov:"-"`
}

// reapplied has the operation for each section, by the name of its block.
var reapplied = map[string]string{
	"firmware": reapplyFirmware, "connection_settings": "reapply_connection", "boot": "reapply_adapter_boot_settings",
	"local_storage": reapplyLocalStorage, "san_storage": "reapply_SAN_storage", "bios_option": "reapply_bios_settings",
	"management_processor": "reapply_ilo_settings",
}

// Actions lists the package's actions.
func Actions() []func() action.Action {
	sections := attrs.SetOf(attrs.Required(attrs.Choice("Sections to apply again, by the names of their blocks.", slices.Sorted(maps.Keys(reapplied))...)))
	sections.Required, sections.Optional, sections.Computed = true, false, false
	sections.Validators = append(sections.Validators, setvalidator.SizeAtLeast(1))
	return []func() action.Action{
		profileAction(lifecycle.Action[*actionModel]{
			Name: "server_profile_update_from_template", Verb: "update",
			Description: "Brings a server profile in line with its template. Values that the profile's resource declares go back to the template's, " +
				"until its next apply: `follow_template` keeps them.",
			Arguments: attrs.Map{"staged": attrs.Switch("Whether the update waits until the server is next powered off. If it is off, the update is made at once. Default: `false`.")},
		}, updateOperations),
		profileAction(lifecycle.Action[*actionModel]{
			Name: "server_profile_reapply", Verb: "reapply",
			Description: "Applies sections of a server profile to its server again, as after a repair or a change made on the server itself.",
			Arguments:   attrs.Map{"sections": sections},
		}, reapplyOperations),
	}
}

func updateOperations(config *actionModel, doc jsondoc.Object) ([]string, error) {
	switch {
	case doc.String("serverProfileTemplateUri") == "":
		return nil, errors.New("it has no template")
	case doc.String("templateCompliance") == "Compliant":
		return nil, nil
	case config.Staged.ValueBool():
		return []string{stageFromTemplate}, nil
	}
	return []string{updateFromTemplate}, nil
}

func reapplyOperations(config *actionModel, doc jsondoc.Object) (names []string, _ error) {
	if doc.String("serverHardwareUri") == "" {
		return nil, errors.New("it is on no server")
	}
	for _, section := range mapper.Strings(config.Sections) {
		names = append(names, reapplied[attrs.Canonical(section, slices.Collect(maps.Keys(reapplied))...)])
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// profileType is the resource, through whose steps the actions go.
var profileType = sync.OnceValue(func() *lifecycle.Type { return lifecycle.New(profile()).Managed() })

func profileAction(
	spec lifecycle.Action[*actionModel], choose func(*actionModel, jsondoc.Object) ([]string, error),
) func() action.Action {
	spec.Noun, spec.Timeout = oneview.Profiles.Noun, profileTimeout
	spec.Subject = func(config *actionModel) string { return config.Profile.ValueString() }
	spec.Arguments = attrs.Join(spec.Arguments, lifecycle.TurnArguments(), attrs.Map{
		"server_profile":  attrs.Name("Name or URI of the server profile."),
		"allow_data_loss": attrs.Switch("Consents to destroying data on disks. Without it, an action that would do so fails and lists what would be lost."),
		"power_off": attrs.Choice("What may be done when the appliance refuses because the server is on. The server is started again afterwards. Default: `never`.",
			lifecycle.PowerOffValues...),
	})
	spec.Impact = func(ctx context.Context, call lifecycle.Call, config *actionModel) (impact.Impact, error) {
		doc, err := call.Find(ctx, "server_profile", oneview.Profiles, config.Profile.ValueString())
		if err != nil {
			return nil, err
		}
		// What is wrong now may be right by the time of the action, which then reports it.
		names, _ := choose(config, doc)
		return profileType().ImpactOfUpdate(ctx, call, doc.String("uri"), config.declare(names))
	}
	spec.Invoke = func(ctx context.Context, call lifecycle.Call, config *actionModel) error {
		doc, err := call.Find(ctx, "server_profile", oneview.Profiles, config.Profile.ValueString())
		if err != nil {
			return err
		}
		names, err := choose(config, doc)
		if err != nil {
			return err
		}
		if len(names) == 0 {
			call.Progress(fmt.Sprintf("%q is in line with its template already", doc.String("name")))
			return nil
		}
		return profileType().Update(ctx, call, doc.String("uri"), config.declare(names))
	}
	return lifecycle.NewAction(spec)
}

func (m *actionModel) declare(operations []string) *profileModel {
	plan := &profileModel{}
	plan.PowerOff, plan.AllowDataLoss = m.PowerOff, m.AllowDataLoss
	plan.StopGroup, plan.ReadyAddress = m.StopGroup, m.ReadyAddress
	for _, name := range operations {
		plan.Operations.Items = append(plan.Operations.Items, operation{Name: types.StringValue(name)})
	}
	return plan
}
