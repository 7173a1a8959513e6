package hardware

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// declaredNote lists the arguments that the last apply set.
const declaredNote = "declared"

func applyServer(ctx context.Context, change *serverChange, write lifecycle.Step) error {
	noteDeclared(change)
	err := serverDevice.apply(ctx, change, write)
	added, rangeErr := applyRange(ctx, change, err == nil)
	return carryOutOrders(ctx, change, added, cmp.Or(err, rangeErr))
}

func noteDeclared(change *serverChange) {
	declared := change.Declared
	change.Notes[declaredNote] = nil
	for name, value := range map[string]types.String{"one_time_boot": declared.OneTimeBoot, "uid_state": declared.UID, "maintenance_mode": declared.Maintenance} {
		if value.ValueString() != "" {
			change.Notes[declaredNote] = append(change.Notes[declaredNote], name)
		}
	}
	if declared.Name.ValueString() != "" && len(declared.access().hosts) == 0 {
		change.Notes[declaredNote] = append(change.Notes[declaredNote], "name")
	}
	if !declared.ScopeURIs.IsNull() {
		change.Notes[declaredNote] = append(change.Notes[declaredNote], "initial_scope_uris")
	}
	slices.Sort(change.Notes[declaredNote])
}

// sendServer stands in for the PUT that a server lacks.
func sendServer(ctx context.Context, change *serverChange) error {
	o := operatorOf(change)
	if change.Doc[loginKey] != nil {
		planned, servers := change.Plan.access(), serversIn(change.Prior)
		if planned.host != "" && planned.host == firstHost(change) {
			maps.DeleteFunc(servers, func(_, uri string) bool { return uri == change.URI })
			servers[planned.host] = change.URI
		}
		for _, host := range planned.hosts {
			if servers[host] == "" {
				continue
			}
			if err := o.refresh(ctx, servers[host], loginOf(change).at(host)); err != nil {
				return fmt.Errorf("passing on the credentials for %s: %w", host, err)
			}
		}
	}
	return o.configure(ctx, change.URI, change.Before, change.Declared)
}

// configure gives a server those of the declared settings that it lacks.
func (o operator) configure(ctx context.Context, uri string, server jsondoc.Object, declared *serverModel) error {
	for _, setting := range []struct{ key, value string }{
		{"maintenanceMode", attrs.Canonical(declared.Maintenance.ValueString(), "true", "false")},
		{"uidState", attrs.Canonical(declared.UID.ValueString(), "On", "Off")},
	} {
		// Older releases have no maintenance mode, which is the same as off.
		if now := fmt.Sprint(cmp.Or[jsondoc.Value](server[setting.key], false)); setting.value == "" || strings.EqualFold(now, setting.value) {
			continue
		}
		if err := o.patch(ctx, uri, client.Replace("/"+setting.key, setting.value)); err != nil {
			return err
		}
	}
	return nil
}

func destroyServer(ctx context.Context, change *serverChange, remove lifecycle.Step) error {
	if serverDevice.letsGo(change, isBlade(change)) {
		return nil
	}
	others := slices.DeleteFunc(membersOf(change.Prior), func(uri string) bool { return uri == change.URI })
	if err := forEach(others, func(uri string) error { return removeServer(ctx, operatorOf(change), uri) }); err != nil {
		return err
	}
	return remove(ctx)
}

func deriveManagedServer(ctx context.Context, reading *lifecycle.Reading[serverModel]) error {
	live, known, notes := reading.Live, reading.Known, reading.Notes
	live.Host, live.OneTimeBoot = orNull(known.Host), mapper.StringOrNull(reading.Doc.String("oneTimeBoot"))
	// A legacy configuration, or a generated one, still has it after the server has used it.
	mayBeDeclared := reading.TakenOver && isArmed(known.OneTimeBoot)
	isDeclared := slices.Contains(notes[declaredNote], "one_time_boot") && mapper.Known(known.OneTimeBoot)
	if mayBeDeclared || isDeclared {
		live.OneTimeBoot = known.OneTimeBoot
	}
	if slices.Contains(notes[declaredNote], "name") {
		live.Name = known.Name
	}
	if err := deriveRange(ctx, reading); err != nil {
		return err
	}
	return deriveServer(ctx, reading)
}

// orNull is for an argument that the document lacks, and that a create leaves unknown.
func orNull(value types.String) types.String {
	if value.IsUnknown() {
		return types.StringNull()
	}
	return value
}
