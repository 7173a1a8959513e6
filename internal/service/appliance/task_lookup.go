package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

func taskDataSource() func() datasource.DataSource {
	d := task()
	d.Lookup, d.Adopts = findTask, nil
	d.ID = func(doc jsondoc.Object) string { return doc.String("uri") }
	d.NameIn = func(m *taskModel) types.String { return cmp.Or(m.TaskID, m.Filter) }
	return lifecycle.NewDataSource(d, lifecycle.Differences{
		Description: "Looks up a task, by `task_id` or `filter`.",
		Drop:        []string{"cancel"},
		Arguments:   []string{"task_id", "filter"},
		Attributes: attrs.Map{
			"id":      attrs.ReadOnlyString("URI of the task."),
			"task_id": attrs.String("ID or URI of the task. Beside `filter`, it counts only if no matching task can be cancelled."),
			"filter": attrs.String("A OneView filter, such as `taskState='Running'`. Of the tasks that match, the result is the newest that can be cancelled, " +
				"or else the newest. Values take single quotes. The appliance applies the filter, and may ignore one that it does not support."),
		},
	})
}

func findTask(ctx context.Context, c *client.Client, config *taskModel) (jsondoc.Object, error) {
	filter, id := strings.TrimSpace(config.Filter.ValueString()), strings.TrimSpace(config.TaskID.ValueString())
	var matching []jsondoc.Object
	if filter != "" {
		var err error
		if matching, err = c.ListAll(ctx, tasks.Collection, url.Values{"filter": {filter}}); err != nil {
			return nil, &lifecycle.ArgumentError{Argument: "filter", Err: err}
		}
	}
	matching = slices.DeleteFunc(matching, func(doc jsondoc.Object) bool { return doc.String("uri") == "" })
	newestFirst(matching)
	switch i := slices.IndexFunc(matching, func(doc jsondoc.Object) bool { return doc.Bool("isCancellable") }); {
	case i >= 0:
		return matching[i], nil
	case id != "":
		return findBy(ctx, c, tasks, argument{"task_id", config.TaskID})
	case len(matching) > 0:
		return matching[0], nil
	case filter != "":
		return nil, &lifecycle.ArgumentError{Argument: "filter", Err: fmt.Errorf("no task matches the filter %s", filter)}
	}
	return nil, errors.New("set task_id or filter")
}

// newestFirst sorts a listing. Among equal times it goes by the appliance's order, which is oldest first.
func newestFirst(docs []jsondoc.Object) {
	slices.Reverse(docs)
	slices.SortStableFunc(docs, func(a, b jsondoc.Object) int { return cmp.Compare(b.String("created"), a.String("created")) })
}
