// Package device has one action for the one-off operations on all that is not a server.
package device

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

type model struct {
	lifecycle.Base
	DeviceType types.String `tfsdk:"device_type" ov:"-"`
	Device     types.String `tfsdk:"device"      ov:"-"`
	Operation  types.String `tfsdk:"operation"   ov:"-"`
}

// Actions lists the package's actions.
func Actions() []func() action.Action {
	var names []string
	table := "| `device_type` | `operation` |\n|---|---|"
	for _, name := range slices.Sorted(maps.Keys(deviceTypes)) {
		names = append(names, deviceTypes[name].names()...)
		table += fmt.Sprintf("\n| `%s` | `%s` |", name, strings.Join(deviceTypes[name].names(), "`, `"))
	}
	slices.Sort(names)
	return []func() action.Action{lifecycle.NewAction(lifecycle.Action[*model]{
		Name: "device_operation", Verb: "operate on", Noun: "device", Timeout: time.Hour,
		Description: "Refreshes, reapplies, resets, switches or repairs a device. To reset or power off one that profiles depend on, " +
			"its name must be in `ov_allow_destroy`. Servers have actions of their own.\n\n" + table,
		Arguments: attrs.Map{
			"device_type": attrs.Required(attrs.Choice("Kind of device.", slices.Sorted(maps.Keys(deviceTypes))...)),
			"device":      attrs.Name("Name or URI of the device."),
			"operation":   attrs.Required(attrs.Choice("What to do.", slices.Compact(names)...)),
		},
		Subject: func(m *model) string { return m.Device.ValueString() },
		Impact:  assess, Invoke: invoke,
	})}
}

func (m *model) find(ctx context.Context, call lifecycle.Call) (operation, jsondoc.Object, error) {
	kind := deviceTypes[m.DeviceType.ValueString()]
	chosen, offered := kind.operations[m.Operation.ValueString()]
	if !offered {
		err := errors.New("that kind of device takes only " + strings.Join(kind.names(), ", "))
		return chosen, nil, &lifecycle.ArgumentError{Argument: "operation", Err: err}
	}
	doc, err := call.Find(ctx, "device", kind.Kind, m.Device.ValueString())
	return chosen, doc, err
}

func assess(ctx context.Context, call lifecycle.Call, m *model) (impact.Impact, error) {
	chosen, doc, err := m.find(ctx, call)
	if err != nil || chosen.interrupts == nil {
		return nil, err
	}
	target := target{Object: doc}
	if uri, isModule := oneview.LogicalInterconnects.URI(doc.String("logicalInterconnectUri")); isModule {
		logical, err := call.Read(ctx, uri)
		if err != nil {
			return nil, fmt.Errorf("reading its logical interconnect: %w", client.Aside(err))
		}
		target.linked = logical.Strings("interconnects")
	}
	users, err := inuse.Survey{Call: call}.Users(ctx)
	harm := impact.Dependents(users, chosen.interrupts(target), chosen.effect)
	return call.Run.ConsentByName(harm, doc, "Make sure that they have another path, or are not in use."), err
}

func invoke(ctx context.Context, call lifecycle.Call, m *model) error {
	chosen, doc, err := m.find(ctx, call)
	if err != nil {
		return err
	}
	if err := call.Write(ctx, chosen.request(doc)); err != nil {
		return err
	}
	call.Progress(fmt.Sprintf("The operation %s on %q has ended", m.Operation.ValueString(), doc.String("name")))
	return nil
}

// deviceType is a kind, and what can be done to its members.
type deviceType struct {
	client.Kind
	operations map[string]operation
}

func (t deviceType) names() []string { return slices.Sorted(maps.Keys(t.operations)) }

type operation struct {
	request func(device jsondoc.Object) client.Request
	// interrupts tells the profiles that it may cut off, and effect how. It is nil if there can be none.
	interrupts func(target) inuse.Test
	effect     string
}

// target is a device's document and, for a module, the URIs of all in its logical interconnect.
type target struct {
	jsondoc.Object
	linked []string
}
