package scope

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

func cleaned(set types.Set) []string {
	uris := mapper.Strings(set)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i])
	}
	return uris
}

func validateMembers(config *model, diags *diag.Diagnostics) {
	for _, uri := range cleaned(config.Added) {
		if slices.Contains(cleaned(config.Removed), uri) {
			diags.AddAttributeError(path.Root("removed_resource_uris"), "Contradictory scope members", uri+" is also in added_resource_uris.")
		}
	}
}

// filter returns those of the objects that are in the scope, or that are not.
// One that does not exist is in no scope.
func filter(ctx context.Context, c *client.Client, scopeURI string, uris []string, member bool) (kept []string, err error) {
	for _, typed := range uris {
		uri, ok := attrs.CleanURI(typed)
		if !ok {
			return nil, fmt.Errorf("%q is not the URI of an object", typed)
		}
		assignments, err := c.Get(ctx, lifecycle.ScopeAssignments(uri))
		if err != nil && !errors.Is(err, client.ErrNotFound) {
			return nil, fmt.Errorf("reading the scopes of %s: %w", uri, err)
		}
		if slices.Contains(assignments.Strings("scopeUris"), scopeURI) == member {
			kept = append(kept, typed)
		}
	}
	return kept, nil
}

// readMembers keeps the listed URIs that are as listed, so the others are drift.
func readMembers(ctx context.Context, reading *lifecycle.Reading[model]) error {
	read := func(listed types.Set, live *types.Set, member bool) error {
		if !mapper.Known(listed) {
			return nil
		}
		uris, err := filter(ctx, reading.Client, reading.Live.URI.ValueString(), mapper.Strings(listed), member)
		*live = mapper.StringSet(uris)
		return err
	}
	return errors.Join(read(reading.Known.Added, &reading.Live.Added, true), read(reading.Known.Removed, &reading.Live.Removed, false))
}

func writeMembers(ctx context.Context, change *lifecycle.Change[model], write lifecycle.Step) error {
	if err := write(ctx); err != nil {
		return err
	}
	wanted, unwanted := cleaned(change.Declared.Added), cleaned(change.Declared.Removed)
	if change.Prior != nil && !change.Declared.Added.IsNull() {
		dropped := slices.DeleteFunc(cleaned(change.Prior.Added), func(uri string) bool { return slices.Contains(wanted, uri) })
		unwanted = slices.Compact(slices.Sorted(slices.Values(append(unwanted, dropped...))))
	}
	add, addErr := filter(ctx, change.Client, change.URI, wanted, false)
	remove, removeErr := filter(ctx, change.Client, change.URI, unwanted, true)

	var operations jsondoc.Array
	for _, uri := range add {
		operations = append(operations, jsondoc.Object{"op": "add", "path": "/addedResourceUris/-", "value": uri})
	}
	if len(remove) > 0 {
		operations = append(operations, client.Replace("/removedResourceUris", jsondoc.Strings(remove)))
	}
	if err := errors.Join(addErr, removeErr); err != nil || len(operations) == 0 {
		return err
	}
	return change.PatchAfresh(ctx, operations...)
}
