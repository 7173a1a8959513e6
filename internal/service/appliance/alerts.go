package appliance

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
)

const alertsCollection = "/rest/alerts"

var (
	alertStates = []string{"Active", "Locked", "Cleared"}
	openStates  = alertStates[:2]

	alertColumns = attrs.Table{
		{Name: "uri", Path: "uri", Description: "URI of the alert."},
		{Name: "description", Path: "description", Description: "What is wrong."},
		{Name: "corrective_action", Path: "correctiveAction", Description: "What OneView advises."},
		{Name: "severity", Path: "severity", Description: "How grave it is."},
		{Name: "urgency", Path: "urgency", Description: "How soon it needs attention."},
		{Name: "alert_state", Path: "alertState", Description: "Whether it is active, locked or cleared."},
		{Name: "alert_type_id", Path: "alertTypeID", Description: "OneView's name for this kind of alert."},
		{Name: "health_category", Path: "healthCategory", Description: "Part of the object that it concerns, such as `Power`."},
		{Name: "resource_uri", Path: "associatedResource.resourceUri", Description: "URI of the object that it is about."},
		{Name: "resource_name", Path: "associatedResource.resourceName", Description: "Name of that object."},
		{
			Name: "resource_category", Path: "associatedResource.resourceCategory",
			Description: "OneView's category of that object.",
		},
		{Name: "assigned_to_user", Path: "assignedToUser", Description: "User who is to deal with it."},
		{Name: "created", Path: "created", Description: "When it was raised."},
	}
)

type alertsModel struct {
	States             types.Set    `tfsdk:"alert_states"`
	Severities         types.Set    `tfsdk:"severities"`
	ResourceURIs       types.Set    `tfsdk:"resource_uris"`
	ResourceCategories types.Set    `tfsdk:"resource_categories"`
	HealthCategories   types.Set    `tfsdk:"health_categories"`
	DescriptionRegex   types.String `tfsdk:"description_regex"`
	CreatedAfter       types.String `tfsdk:"created_after"`

	URIs    types.List `tfsdk:"uris"`
	Members types.List `tfsdk:"members"`
}

func alertsDataSource() func() datasource.DataSource {
	member := map[string]schema.Attribute{}
	for _, c := range alertColumns {
		member[c.Name] = schema.StringAttribute{Computed: true, MarkdownDescription: c.Description}
	}
	// No objects is a fair answer of a for expression. No severities is a check that cannot fail.
	resources := anyOf(attrs.URI("Keeps those about these objects. `[]` keeps none."))
	resources.Validators = resources.Validators[:len(resources.Validators)-1]
	return lookup.NewQuery(lookup.Query[alertsModel]{
		Name: "alerts", Read: readAlerts,
		Schema: schema.Schema{
			MarkdownDescription: "Lists the appliance's alerts, for a `check` block or a condition. An alert must pass every filter that is set. " +
				"So that a gap in a reply cannot hide an alert, one that lacks its state, severity or time passes the filter on that.",
			Attributes: map[string]schema.Attribute{
				"alert_states":        anyOf(attrs.Enum("Keeps those in these states. Default: `Active` and `Locked`.", alertStates...)),
				"severities":          anyOf(attrs.Enum("Keeps those of these severities.", "Critical", "Warning", "OK", "Disabled", "Unknown")),
				"resource_uris":       resources,
				"resource_categories": anyOf(attrs.String("Keeps those about objects of these categories, such as `server-hardware`.")),
				"health_categories":   anyOf(attrs.String("Keeps those about these parts, such as `Power`, `Memory` or `Storage`.")),
				"description_regex": schema.StringAttribute{Optional: true, MarkdownDescription: "Keeps those whose description this " +
					"[regular expression](https://github.com/google/re2/wiki/Syntax) matches anywhere."},
				"created_after": schema.StringAttribute{Optional: true, MarkdownDescription: "Keeps those raised after this time, such as `2025-05-01T12:00:00Z`."},

				"uris": schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "URIs of the alerts, newest first."},
				"members": schema.ListNestedAttribute{
					Computed: true, MarkdownDescription: "The alerts, in the same order.",
					NestedObject: schema.NestedAttributeObject{Attributes: member},
				},
			},
		},
	})
}

// anyOf is a filter that takes one or more values.
func anyOf(element resourceschema.StringAttribute) schema.SetAttribute {
	return schema.SetAttribute{
		Optional: true, ElementType: types.StringType, MarkdownDescription: element.MarkdownDescription,
		Validators: append(attrs.SetOf(element).Validators, setvalidator.SizeAtLeast(1)),
	}
}

func readAlerts(ctx context.Context, call lifecycle.Call, m *alertsModel) error {
	states := openStates
	if !m.States.IsNull() {
		states = mapper.Strings(m.States)
	}
	tests, err := m.tests(states)
	if err != nil {
		return err
	}
	alerts, err := listAlerts(ctx, call.Client, states)
	if err != nil {
		return fmt.Errorf("listing the alerts: %w", err)
	}
	byURI := func(i int) string { return alerts[i].String("uri") }
	// A value of the wrong type must not pass for one that the filters reject.
	if _, err := alertColumns.Read(alerts, byURI); err != nil {
		return err
	}
	alerts = slices.DeleteFunc(alerts, func(alert jsondoc.Object) bool {
		return slices.ContainsFunc(tests, func(passes alertTest) bool { return !passes(alert) })
	})
	newestFirst(alerts)
	uris := make([]string, len(alerts))
	for i := range alerts {
		uris[i] = byURI(i)
	}
	m.URIs = mapper.StringList(uris)
	m.Members, err = alertColumns.Read(alerts, byURI)
	return err
}

// listAlerts asks for each state, since cleared alerts far outnumber the others.
// The appliance may ignore that, so the result can hold more.
func listAlerts(ctx context.Context, c *client.Client, states []string) (alerts []jsondoc.Object, _ error) {
	queries := map[string]url.Values{}
	for _, typed := range states {
		state := attrs.Canonical(typed, alertStates...)
		if !slices.Contains(alertStates, state) {
			// OneView documents no way to escape a value in a filter.
			return c.ListAll(ctx, alertsCollection, nil)
		}
		queries[state] = url.Values{"filter": {`"alertState='` + state + `'"`}}
	}
	seen := map[string]bool{}
	for _, state := range slices.Sorted(maps.Keys(queries)) {
		listed, err := c.ListAll(ctx, alertsCollection, queries[state])
		if err != nil {
			return nil, err
		}
		for _, alert := range listed {
			if uri := alert.String("uri"); !seen[uri] {
				alerts, seen[uri] = append(alerts, alert), uri != ""
			}
		}
	}
	return alerts, nil
}

type alertTest func(alert jsondoc.Object) bool

func (m *alertsModel) tests(states []string) ([]alertTest, error) {
	description, err := regexp.Compile(m.DescriptionRegex.ValueString())
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: "description_regex", Err: fmt.Errorf(
			"description_regex is not valid: %w", err)}
	}
	tests := []alertTest{
		isAnyOf("alertState", append(slices.Clone(states), "")),
		func(alert jsondoc.Object) bool { return description.MatchString(alert.String("description")) },
	}
	if !m.Severities.IsNull() {
		tests = append(tests, isAnyOf("severity", append(mapper.Strings(m.Severities), "")))
	}
	for path, wanted := range map[string]types.Set{
		"associatedResource.resourceUri": m.ResourceURIs, "associatedResource.resourceCategory": m.ResourceCategories,
		"healthCategory": m.HealthCategories,
	} {
		if !wanted.IsNull() {
			tests = append(tests, isAnyOf(path, mapper.Strings(wanted)))
		}
	}
	if m.CreatedAfter.IsNull() {
		return tests, nil
	}
	after, err := time.Parse(time.RFC3339, strings.ToUpper(strings.TrimSpace(m.CreatedAfter.ValueString())))
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: "created_after", Err: fmt.Errorf(
			"created_after = %s is not a time such as \"2025-05-01T12:00:00Z\"", m.CreatedAfter)}
	}
	return append(tests, func(alert jsondoc.Object) bool {
		created, err := time.Parse(time.RFC3339, alert.String("created"))
		return err != nil || created.After(after)
	}), nil
}

// isAnyOf ignores letter case, outer spaces and a URI's trailing slash.
func isAnyOf(path string, wanted []string) alertTest {
	textAt := lookup.TextAt(path)
	return func(alert jsondoc.Object) bool {
		text, _ := textAt(alert)
		return slices.ContainsFunc(wanted, func(typed string) bool {
			return strings.EqualFold(strings.TrimRight(strings.TrimSpace(typed), "/"), text)
		})
	}
}
