// Package appliance has the appliance's own settings, users, labels, tasks and alerts.
package appliance

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{
		lifecycle.NewResource(sshAccess()), lifecycle.NewResource(timeAndLocale()),
		lifecycle.NewResource(v1Destination()), lifecycle.NewResource(v3Destination()), lifecycle.NewResource(snmpUser()),
		lifecycle.NewResource(user()), lifecycle.NewResource(labels()), lifecycle.NewResource(task()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(sshAccess(), lifecycle.Differences{Description: "Reads whether the appliance accepts SSH connections."}),
		lifecycle.NewDataSource(timeAndLocale(), lifecycle.Differences{Description: "Reads the appliance's time and locale settings."}),
		v1DestinationDataSource(), v3DestinationDataSource(), snmpUserDataSource(),
		lifecycle.NewDataSource(user(), lifecycle.Differences{Description: "Looks up a local user.", Drop: []string{"password"}}),
		labelsDataSource(), taskDataSource(), alertsDataSource(), restDataSource(), versionDataSource(),
	}
}

// stamps are the attributes that the legacy provider gave most of these types.
func stamps() attrs.Map {
	return attrs.Join(lifecycle.Metadata("category", "created", "modified", "etag"), attrs.Map{
		"type": attrs.ReadOnlyString("Version of the object's JSON form."),
	})
}

func wireType(name string) func(int) string { return func(int) string { return name } }

func lastPartAsAlias(member jsondoc.Object) []string { return []string{client.LastPart(member)} }

// argument is a data source's argument, with its configured value.
type argument struct {
	name  string
	value types.String
}

// idArgument stands for the URI that ends in its value, which spares a listing.
func idArgument(kind client.Kind, name string, id types.String) argument {
	if id.ValueString() != "" {
		id = types.StringValue(kind.MemberURI(id.ValueString()))
	}
	return argument{name, id}
}

// findBy finds the object that the arguments name. One at least must be set.
func findBy(ctx context.Context, c *client.Client, kind client.Kind, arguments ...argument) (found jsondoc.Object, _ error) {
	var names []string
	for _, a := range arguments {
		if names = append(names, a.name); a.value.IsNull() {
			continue
		}
		doc, err := c.FindShared(ctx, kind, a.value.ValueString())
		if err == nil && found != nil && found.String("uri") != doc.String("uri") {
			err = fmt.Errorf("%s do not name the same %s. Set only one", strings.Join(names, " and "), kind.Noun)
		}
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: a.name, Err: err}
		}
		found = doc
	}
	if found == nil {
		return nil, fmt.Errorf("set %s", strings.Join(names, " or "))
	}
	return found, nil
}

// needs refuses a create that lacks an argument which an imported object may leave out.
func needs[M lifecycle.Model](change *lifecycle.Change[M], name, key string) error {
	if change.Creating() && change.Doc.String(key) == "" && !change.Undecided(name) {
		return &lifecycle.ArgumentError{Argument: name, Err: fmt.Errorf("a create needs %s, which is not set", name)}
	}
	return nil
}
