package hardware

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// deriveRange shows a server that has gone, or that lacks a setting, as drift.
func deriveRange(ctx context.Context, reading *lifecycle.Reading[serverModel]) error {
	live, known, servers := reading.Live, reading.Known, serversIn(reading.Known)
	if !known.Ranges.IsUnknown() {
		live.Ranges = known.Ranges
	}
	if len(servers) == 0 {
		if len(live.Ranges.Elements()) > 0 {
			reading.Warn("mp_hosts_and_ranges has had no effect", "The legacy provider ignored it. Remove it, or change it to have its servers added.")
		}
		return nil
	}
	for host, uri := range servers {
		if uri == live.URI.ValueString() {
			continue
		}
		err := deriveMember(ctx, reading, uri)
		if errors.Is(err, client.ErrNotFound) {
			delete(servers, host)
		} else if err != nil {
			return fmt.Errorf("reading the server at %s: %w", host, err)
		}
	}
	live.ServerURIs = serverURIs(servers)
	if hosts := slices.Collect(maps.Keys(servers)); !mapper.StringSet(hosts).Equal(mapper.StringSet(known.access().hosts)) {
		live.Ranges = mapper.StringSet(hosts)
	}
	return nil
}

func deriveMember(ctx context.Context, reading *lifecycle.Reading[serverModel], uri string) error {
	live, known := reading.Live, reading.Known
	server, err := reading.Client.GetShared(ctx, uri)
	if err != nil {
		return err
	}
	show := func(argument, key string, declared types.String, reported *types.String) {
		if value := fmt.Sprint(server[key]); server[key] != nil && slices.Contains(reading.Notes[declaredNote], argument) &&
			!strings.EqualFold(value, strings.TrimSpace(declared.ValueString())) {
			*reported = types.StringValue(value)
		}
	}
	show("uid_state", "uidState", known.UID, &live.UID)
	show("maintenance_mode", "maintenanceMode", known.Maintenance, &live.Maintenance)
	if !slices.Contains(reading.Notes[declaredNote], "initial_scope_uris") {
		return nil
	}
	assignment, err := reading.Client.GetShared(ctx, lifecycle.ScopeAssignments(uri))
	if errors.Is(err, client.ErrNotFound) {
		return nil // It says nothing of the server itself.
	}
	if scopes := mapper.StringSet(assignment.Strings("scopeUris")); !scopes.Equal(mapper.StringSet(scopesIn(known.ScopeURIs))) {
		live.ScopeURIs = scopes
	}
	return err
}
