package hardware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/service/scope"
)

func completeEnclosure(ctx context.Context, change *enclosureChange) error {
	if change.Creating() {
		return enclosureDevice.complete(ctx, change)
	}
	planned := change.Plan.access()
	// A name that only found the enclosure, or that the request replaces, renames nothing.
	if change.Prior == nil && planned.host == "" || requestOf(change.Plan).renames() {
		change.Doc["name"] = change.Before["name"]
		return enclosureDevice.complete(ctx, change)
	}
	return cmp.Or(enclosureDevice.checkName(ctx, change), enclosureDevice.complete(ctx, change))
}

// sendEnclosure stands in for the PUT that an enclosure lacks.
func sendEnclosure(ctx context.Context, change *enclosureChange) error {
	o := operatorOf(change)
	// Only now is this certain: the same apply may make the frame's logical enclosure.
	if change.Before.String("enclosureGroupUri") == "" && change.Doc.String("enclosureGroupUri") != "" {
		return &lifecycle.ArgumentError{Argument: "enclosure_group_uri", Err: errors.New("it is in no enclosure group, and this resource cannot put it in one. " +
			"A frame gets its group from its logical enclosure, and a c7000 when it is added")}
	}
	if change.Doc[loginKey] != nil {
		admin := loginOf(change)
		options := jsondoc.Object{"address": change.Plan.access().host, "username": admin.user, "password": admin.password}
		if err := o.refresh(ctx, change.URI, jsondoc.Object{"refreshForceOptions": options}); err != nil {
			return fmt.Errorf("passing on the credentials: %w", err)
		}
	}
	if name := change.Doc.String("name"); name != "" && name != change.Before.String("name") {
		return o.patch(ctx, change.URI, client.Replace("/name", name))
	}
	return nil
}

func applyEnclosure(ctx context.Context, change *enclosureChange, write lifecycle.Step) error {
	if err := checkFoundByName(ctx, change); err != nil {
		return err
	}
	sent, err := false, enclosureDevice.apply(ctx, change, write)
	if err == nil {
		sent, err = sendRequest(ctx, change)
	}
	switch {
	case err == nil:
	case !sent:
		// It stays out of state, to be planned again.
		copyRequest(cmp.Or(change.Prior, &enclosureModel{}), change.Plan)
	case change.Prior != nil || !errors.Is(err, power.ErrLeftOff):
		// A server that is left off fails even a create.
		return change.NotRepeated("op", err)
	}
	return err
}

// checkFoundByName refuses a serial number or URI in name, to which the next apply would rename the enclosure.
func checkFoundByName(ctx context.Context, change *enclosureChange) error {
	planned := change.Plan.access()
	if change.Prior != nil || planned.host != "" || planned.name == "" {
		return nil
	}
	if doc, err := change.Client.Find(ctx, Enclosures, planned.name); err == nil && !strings.EqualFold(doc.String("name"), strings.TrimSpace(planned.name)) {
		return &lifecycle.ArgumentError{Argument: "name", Err: fmt.Errorf("name must be the enclosure's name, which is %q", doc.String("name"))}
	}
	return nil
}

func isFrame(change *enclosureChange) bool {
	return change.Prior.EnclosureType.ValueString() == "SY12000"
}

func destroyEnclosure(ctx context.Context, change *enclosureChange, remove lifecycle.Step) error {
	if enclosureDevice.letsGo(change, isFrame(change)) {
		return nil
	}
	return remove(ctx)
}

// scopeURIs takes names too, as the legacy provider did for enclosures.
func scopeURIs(ctx context.Context, c *client.Client, typed types.Set) (types.Set, error) {
	uris := mapper.Strings(typed)
	for i, text := range uris {
		uri, isURI := scope.Scopes.URI(text)
		if !isURI {
			doc, err := c.FindShared(ctx, scope.Scopes, text)
			if err != nil {
				return types.SetUnknown(types.StringType), err
			}
			uri = doc.String("uri")
		}
		uris[i] = uri
	}
	return mapper.StringSet(uris), nil
}

func resolveScopes(ctx context.Context, change *enclosureChange) (err error) {
	if !mapper.Known(change.Declared.ScopeURIs) {
		return nil
	}
	// The same apply may create a scope that a plan does not find.
	if change.Declared.ScopeURIs, err = scopeURIs(ctx, change.Client, change.Declared.ScopeURIs); err == nil || change.Planning() {
		return nil
	}
	return &lifecycle.ArgumentError{Argument: "initial_scope_uris", Err: err}
}

func deriveEnclosure(ctx context.Context, reading *lifecycle.Reading[enclosureModel]) error {
	live, known := reading.Live, reading.Known
	live.Host = orNull(known.Host)
	if request := requestOf(known); request.renames() && live.Name.ValueString() == request.value && mapper.Known(known.Name) {
		live.Name = known.Name
	}
	if mapper.Known(known.ScopeURIs) {
		uris, err := scopeURIs(ctx, reading.Client, known.ScopeURIs)
		if _, unmatched := errors.AsType[*client.LookupError](err); err != nil && !unmatched {
			return fmt.Errorf("reading its scopes: %w", err)
		}
		if uris.Equal(live.ScopeURIs) {
			live.ScopeURIs = known.ScopeURIs
		}
	}
	return deriveBays(ctx, reading)
}
