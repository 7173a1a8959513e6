package hardware

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/oneview"
)

func enclosureWriteImpact(ctx context.Context, change *enclosureChange) (impact.Impact, error) {
	harm := firmwareImpact(change)
	if change.Undecided("op", "path", "value") {
		return append(harm, unknownReset(change)...), nil
	}
	r, ok := newRequest(change)
	match := bayPower.FindStringSubmatch(r.path)
	if !ok || match == nil {
		return harm, nil
	}
	uri, err := enclosureToReset(ctx, change)
	if err != nil {
		return nil, err
	}
	b, isDevice := resetOf(change, r, uri)
	switch {
	case isDevice && uri == "":
		return append(harm, unknownReset(change)...), nil
	case isDevice:
		_, harm, err = b.assess(ctx, change.Read)
		return harm, err
	case match[1] != "interconnectBays":
		if change.Planning() {
			change.Warn("a bay is reset", fmt.Sprintf("This apply sends %s to %s, which interrupts the management of the enclosure.", r.value, r.path))
		}
		return harm, nil
	case uri == "":
		return append(harm, impact.Item{Kind: impact.CutOff, What: "any blade that is on", Why: "an interconnect is reset", Asked: true}), nil
	}
	return interconnectResetImpact(ctx, change, uri, match[2])
}

// enclosureToReset returns "" for an enclosure that the appliance does not have yet.
func enclosureToReset(ctx context.Context, change *enclosureChange) (string, error) {
	planned := change.Declared.access()
	if change.URI != "" || planned.host != "" || planned.name == "" {
		return change.URI, nil
	}
	found, err := change.Client.FindShared(ctx, Enclosures, planned.name)
	if _, unmatched := errors.AsType[*client.LookupError](err); unmatched {
		return "", nil
	}
	return found.String("uri"), err
}

// unknownReset is the stop that power_off allows, where the plan cannot see the bay.
func unknownReset(change *enclosureChange) impact.Impact {
	if change.Consent.Power() == impact.Never {
		return nil
	}
	return impact.Impact{{Kind: impact.Stop, What: "a blade that is not known until the apply", Why: "the request may reset its bay"}}
}

// firmwareImpact is that of adding a c7000 with firmware for its interconnects.
func firmwareImpact(change *enclosureChange) impact.Impact {
	plan := change.Plan
	adds := change.Creating() && !plan.Host.IsNull()
	target := attrs.Canonical(plan.UpdateFirmwareOn.ValueString(), firmwareTargets...)
	if !adds || plan.FirmwareURI.IsNull() || target != "SharedInfrastructureOnly" {
		return nil
	}
	return impact.Impact{{Kind: impact.CutOff, What: "any blade that is on", Why: "the interconnects get new firmware", Asked: true}}
}

// interconnectResetImpact lists the enclosure's running blades, and those of other
// enclosures whose connections end at the module.
func interconnectResetImpact(ctx context.Context, change *enclosureChange, uri, number string) (harm impact.Impact, _ error) {
	enclosure, err := change.Read(ctx, uri)
	if err != nil {
		return nil, err
	}
	module := ""
	for _, bay := range enclosure.Objects("interconnectBays") {
		if strconv.FormatInt(bay.Int("bayNumber"), 10) == number {
			module = bay.String("interconnectUri")
		}
	}
	endsThere := func(c oneview.Connection) bool { return module != "" && c.InterconnectURI == module }
	servers, err := serversWhere(ctx, change.Client, oneview.Server.Running)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		profile, err := oneview.Read[oneview.Profile](ctx, change.Read, server.ProfileURI)
		if err != nil {
			return nil, err
		}
		if server.EnclosureURI == uri || slices.ContainsFunc(profile.Connections, endsThere) {
			why := "it loses its links through interconnect bay " + number + " while that module restarts"
			harm = append(harm, impact.Item{Kind: impact.CutOff, What: fmt.Sprintf("%q is on", server.Label()), Why: why, Asked: true})
		}
	}
	return harm, nil
}

func enclosureDestroyImpact(ctx context.Context, change *enclosureChange) (impact.Impact, error) {
	if isFrame(change) || change.Prior.access().host == "" {
		return nil, nil
	}
	return removalImpact(ctx, change.Client, func(server oneview.Server) bool { return server.EnclosureURI == change.URI })
}
