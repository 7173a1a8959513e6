package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// moves is what a plan does to the places of profiles.
type moves struct {
	// arrivals has the name of the profile that each server gets, and departures the URIs of the profiles that leave one.
	arrivals, departures sync.Map
}

// reviewServer reports a server that another profile has, or is to get.
func reviewServer(ctx context.Context, in input, req lifecycle.Request) error {
	planned := lifecycle.Shared[moves](in.Run)
	uri, name := req.Doc.String("serverHardwareUri"), strings.TrimSpace(in.Plan.Name.ValueString())
	if uri == in.Before.String("serverHardwareUri") {
		return nil
	}
	planned.departures.Store(in.URI, true)
	server, err := oneview.Read[oneview.Server](ctx, in.Read, uri)
	if err != nil || server.URI == "" || name == "" {
		return err
	}
	if other, _ := planned.arrivals.LoadOrStore(uri, name); other != name {
		err := fmt.Errorf("this plan also gives %q to the profile %q, and a server takes only one", server.Label(), other)
		return &lifecycle.ArgumentError{Argument: "hardware_name", Err: err}
	}
	_, leaves := planned.departures.Load(server.ProfileURI)
	if server.ProfileURI == "" || leaves || in.Replacing() || in.Run.Destroys(server.ProfileURI) {
		return nil
	}
	holder, _ := in.Read(ctx, server.ProfileURI) // Its URI will do for a name.
	const text = "%q has the profile %q (%s). Unless this apply first moves or destroys that, OneView refuses."
	in.Warn("its server has another profile", fmt.Sprintf(text, server.Label(), holder.String("name"), server.ProfileURI))
	return nil
}

// checkVirtualMACs refuses what OneView would, which in a replacement is only after the delete.
func checkVirtualMACs(ctx context.Context, in input, doc jsondoc.Object) error {
	if !in.Creating() || doc.String("macType") != "Virtual" {
		return nil
	}
	hardwareType, err := oneview.Read[struct {
		Platform     string   `ov:"platform"`
		Capabilities []string `ov:"capabilities"`
	}](ctx, in.Client.GetShared, doc.String("serverHardwareTypeUri"))
	if hardwareType.Platform != "RackServer" || slices.Contains(hardwareType.Capabilities, "VirtualMAC") {
		return err
	}
	return &lifecycle.ArgumentError{Argument: "mac_type", Err: errors.New("this rack server has no virtual MAC addresses")}
}

// warnOfUnknownValues looks for what is new in a document, and is not on the appliance.
// It only warns, so a read that fails leaves the judgement to the apply.
func warnOfUnknownValues(ctx context.Context, c lifecycle.Change, doc jsondoc.Object) {
	for _, connection := range connectionsOf(doc) {
		uri := connection.String("networkUri")
		if !strings.HasPrefix(uri, "/rest/") || uri == withID(connectionsOf(c.Before), connection).String("networkUri") {
			continue
		}
		if _, err := c.Client.GetShared(ctx, uri); errors.Is(err, client.ErrNotFound) {
			c.Warn("the network "+uri+" does not exist", "OneView will refuse the connection. "+
				"Take the URI from the network's resource or data source.")
		}
	}
	if problems := biosProblems(ctx, c, doc); len(problems) > 0 {
		c.Warn("its hardware type lacks a BIOS setting or value", lifecycle.Bullets(problems)+
			"\n\nThese are sent all the same, and OneView may refuse or ignore them.")
	}
}

// biosOffer is a setting that a hardware type has.
type biosOffer struct {
	ID      string `ov:"id"`
	Type    string `ov:"type"`
	Least   *int64 `ov:"lowerBound"`
	Most    *int64 `ov:"upperBound"`
	Options []struct {
		ID string `ov:"id"`
	} `ov:"options"`
}

func biosProblems(ctx context.Context, c lifecycle.Change, doc jsondoc.Object) (problems []string) {
	old := c.Before.Object("bios").Objects("overriddenSettings")
	fresh := slices.DeleteFunc(doc.Object("bios").Objects("overriddenSettings"), func(setting jsondoc.Object) bool {
		return setting.String("id") == "" || slices.ContainsFunc(old, setting.Equal)
	})
	if len(fresh) == 0 {
		return nil
	}
	hardwareType, _ := oneview.Read[struct {
		Offers []biosOffer `ov:"biosSettings"`
	}](ctx, c.Client.GetShared, doc.String("serverHardwareTypeUri"))
	var ids []string
	for _, offer := range hardwareType.Offers {
		ids = append(ids, offer.ID)
	}
	for _, setting := range fresh {
		id, value := setting.String("id"), setting.String("value")
		switch i := slices.Index(ids, id); {
		case len(ids) == 0:
		case i < 0:
			problems = append(problems, fmt.Sprintf("It has no setting %q.%s", id, suggestion(id, ids)))
		case value != "":
			problems = append(problems, hardwareType.Offers[i].problemsWith(value)...)
		}
	}
	return problems
}

func suggestion(typed string, names []string) string {
	if similar := client.Similar(typed, names); len(similar) > 0 {
		return fmt.Sprintf(" Similar: %q.", similar)
	}
	return ""
}

func (o biosOffer) problemsWith(value string) []string {
	var options []string
	for _, option := range o.Options {
		options = append(options, option.ID)
	}
	if o.Type == "Option" && len(options) > 0 && !slices.Contains(options, value) {
		return []string{fmt.Sprintf("%s has no value %q. It takes %s.", o.ID, value, strings.Join(options, ", "))}
	}
	if o.Type != "Number" || o.Least == nil || o.Most == nil {
		return nil
	}
	if number, err := strconv.ParseInt(value, 10, 64); err != nil || number < *o.Least || number > *o.Most {
		return []string{fmt.Sprintf("%s takes a number from %d to %d, and not %q.", o.ID, *o.Least, *o.Most, value)}
	}
	return nil
}

// validateSchedule refuses what is no time at all, and warns of a form that no source shows.
func validateSchedule(schedule types.String, diags *diag.Diagnostics) {
	const toTheMinute, summary = "2006-01-02T15:04", "Malformed firmware_schedule_date_time"
	text := strings.TrimSpace(schedule.ValueString())
	if _, err := time.Parse(time.RFC3339, text); err == nil || text == "" || !mapper.Known(schedule) {
		return
	}
	detail := fmt.Sprintf("%q is not in RFC 3339 form, such as 2030-01-31T02:00:00Z.", text)
	if _, err := time.Parse(toTheMinute, text[:min(len(text), len(toTheMinute))]); err != nil {
		diags.AddAttributeError(path.Root("firmware"), summary, detail)
		return
	}
	diags.AddAttributeWarning(path.Root("firmware"), summary, detail+" OneView may refuse it, or take another time zone.")
}
