package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type taskModel struct {
	lifecycle.Base
	TaskID types.String `tfsdk:"task_id" ov:"-"`
	Filter types.String `tfsdk:"filter"  ov:"-"`
	Cancel types.Bool   `tfsdk:"cancel"  ov:"-"`

	Owner         types.String `tfsdk:"owner"               ov:"owner"`
	TaskType      types.String `tfsdk:"task_type"           ov:"taskType"`
	UserInitiated types.Bool   `tfsdk:"user_initiated"      ov:"userInitiated"`
	Hidden        types.Bool   `tfsdk:"hidden"              ov:"hidden"`
	Parent        types.String `tfsdk:"parent_task_uri"     ov:"parentTaskUri"`
	Associated    types.String `tfsdk:"associated_task_uri" ov:"associatedTaskUri,volatile"`

	TaskState        types.String `tfsdk:"task_state"                ov:"taskState,volatile"`
	StateReason      types.String `tfsdk:"state_reason"              ov:"stateReason,volatile"`
	TaskStatus       types.String `tfsdk:"task_status"               ov:"taskStatus,volatile"`
	Cancellable      types.Bool   `tfsdk:"is_cancellable"            ov:"isCancellable,volatile"`
	Percent          types.Int64  `tfsdk:"percent_complete"          ov:"percentComplete,volatile"`
	ComputedPercent  types.Int64  `tfsdk:"computed_percent_complete" ov:"computedPercentComplete,volatile"`
	CompletedSteps   types.Int64  `tfsdk:"completed_steps"           ov:"completedSteps,volatile"`
	TotalSteps       types.Int64  `tfsdk:"total_steps"               ov:"totalSteps,volatile"`
	ExpectedDuration types.Int64  `tfsdk:"expected_duration"         ov:"expectedDuration,volatile"`

	Created   types.Int64  `tfsdk:"created"              ov:"-"` // a number, as in legacy state
	User      types.String `tfsdk:"user"                 ov:"-"`
	Done      types.Bool   `tfsdk:"task_is_done"         ov:"-,volatile"`
	Timeout   types.Int64  `tfsdk:"timeout"              ov:"-"`
	WaitTime  types.Int64  `tfsdk:"wait_time"            ov:"-"`
	Resources types.List   `tfsdk:"associated_resources" ov:"-,volatile"`
	Data      types.List   `tfsdk:"data"                 ov:"-,volatile"`
	Progress  types.List   `tfsdk:"progress_updates"     ov:"-,volatile"`
	Errors    types.List   `tfsdk:"task_errors"          ov:"-,volatile"`
}

var (
	taskResourceColumns = attrs.Table{
		{Name: "resource_uri", Path: "resourceUri", Description: "URI of the object."},
		{Name: "resource_name", Path: "resourceName", Description: "Name of the object."},
		{Name: "resource_category", Path: "resourceCategory", Description: "OneView's category of the object."},
		{Name: "association_type", Path: "associationType", Description: "How the task relates to the object."},
	}
	taskDataColumns     = attrs.Table{{Name: "task_category", Path: "task-category", Description: "Category of the task."}}
	taskProgressColumns = attrs.Table{
		{Name: "id", Path: "id", Description: "Number of the entry.", Holds: attrs.Number},
		{Name: "time_stamp", Path: "timestamp", Description: "When it was made."},
		{Name: "status_update", Path: "statusUpdate", Description: "What the task was doing."},
	}
	taskErrorColumns = attrs.Table{
		{Name: "error_code", Path: "errorCode", Description: "OneView's code for the problem."},
		{Name: "message", Path: "message", Description: "What went wrong."},
		{Name: "details", Path: "details", Description: "More about it."},
		{Name: "error_source", Path: "errorSource", Description: "What it came from."},
	}
)

func task() lifecycle.Resource[*taskModel] {
	return lifecycle.Resource[*taskModel]{
		Name: "task", Kind: oneview.Tasks,
		Identity: lifecycle.Identity[*taskModel]{
			ID: client.LastPart, Name: func(m *taskModel) types.String { return m.URI }, Unlisted: true,
		},
		Compare: compareTasks, Build: lifecycle.Build[*taskModel]{Review: reviewCancel},
		Store: lifecycle.Store[*taskModel]{
			Adopt:  func(_ context.Context, in taskInput) (string, error) { return adoptAt(oneview.Tasks, in.Plan.URI) },
			Record: warnIfTooLate,
		},
		Orders: cancelOrder, Read: readTask,
		Remedies: []lifecycle.Remedy[*taskModel]{{For: lifecycle.ErrGone, Try: explainMissingTask}},
		Schema: schema.Schema{
			MarkdownDescription: "Cancels a task that is running on the appliance, and waits for it to end. " +
				"A create adopts the task and cancels it, unless `cancel` is false; an import does not. A destroy only lets it go. " +
				"The appliance removes old tasks, so take the resource out of the configuration once it has done its work.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"uri":     attrs.Required(attrs.URI("URI of the task. Changing it cancels the task at the new URI.", oneview.Tasks.Collection)),
				"task_id": attrs.Uncomputed(attrs.String("Any text. Changing it cancels the task, unless `cancel` is false.")),
				"cancel": attrs.Bool("Whether the task is to be cancelled. `true` cancels it if it is running, after an import too, and `false` only follows it. " +
					"Unset, it is cancelled by a create."),

				"name":                attrs.ReadOnlyString("What the task does, such as `Create` or `Power off`."),
				"created":             attrs.ReadOnlyInt("When the task was created, in seconds since 1970."),
				"owner":               attrs.ReadOnlyString("User who started the task."),
				"user":                attrs.ReadOnlyString("The same as `owner`."),
				"task_type":           attrs.ReadOnlyString("Who the task is for: `User`, `Appliance` or `Background`."),
				"user_initiated":      attrs.ReadOnlyBool("Whether a user started the task."),
				"hidden":              attrs.ReadOnlyBool("Whether OneView leaves the task out of Activity."),
				"parent_task_uri":     attrs.ReadOnlyString("URI of the task that this one is a part of."),
				"associated_task_uri": attrs.ReadOnlyString("URI of a related task."),

				"task_state":                attrs.ReadOnlyString("State of the task, such as `Running`, `Completed`, `Error` or `Cancelled`."),
				"task_is_done":              attrs.ReadOnlyBool("Whether the task has ended, in success or not."),
				"state_reason":              attrs.ReadOnlyString("Why the task is in that state."),
				"task_status":               attrs.ReadOnlyString("OneView's latest word on the task."),
				"is_cancellable":            attrs.ReadOnlyBool("Whether the task can be cancelled now."),
				"percent_complete":          attrs.ReadOnlyInt("Progress that the task reports, in percent."),
				"computed_percent_complete": attrs.ReadOnlyInt("Progress that OneView works out, in percent."),
				"completed_steps":           attrs.ReadOnlyInt("Number of steps that are done."),
				"total_steps":               attrs.ReadOnlyInt("Number of steps in all."),
				"expected_duration":         attrs.ReadOnlyInt("How long the task should take, in seconds."),
				"timeout":                   attrs.ReadOnlyInt("Always 0, as in the legacy provider."),
				"wait_time":                 attrs.ReadOnlyInt("Always 0, as in the legacy provider."),

				"associated_resources": taskResourceColumns.Attribute("The object that the task works on."),
				"data":                 taskDataColumns.Attribute("Further data of the task."),
				"progress_updates":     taskProgressColumns.Attribute("What the task has reported, in order."),
				"task_errors":          taskErrorColumns.Attribute("The task's errors and warnings."),
			}),
		},
	}
}

func compareTasks(config, prior *taskModel) (*taskModel, []string) {
	if oneview.Tasks.MemberURI(config.URI.ValueString()) == oneview.Tasks.MemberURI(prior.URI.ValueString()) {
		return config, nil
	}
	return config, []string{"uri"}
}

func readTask(_ context.Context, in lifecycle.Reading[*taskModel], live *taskModel) (*taskModel, error) {
	doc := in.Doc
	live.User, live.Done = live.Owner, types.BoolValue(client.TaskEnded(doc))
	live.Timeout, live.WaitTime = types.Int64Value(0), types.Int64Value(0)
	if created, err := time.Parse(time.RFC3339, doc.String("created")); err == nil {
		live.Created = types.Int64Value(created.Unix())
	}
	if wanted := in.Known.Cancel; mapper.Known(wanted) {
		live.Cancel = types.BoolValue(wanted.ValueBool() && !stillRuns(doc))
	}
	var problems [4]error
	live.Resources, problems[0] = taskResourceColumns.ReadOneAt(doc, "associatedResource")
	live.Data, problems[1] = taskDataColumns.ReadOneAt(doc, "data")
	live.Progress, problems[2] = taskProgressColumns.ReadAt(doc, "progressUpdates")
	live.Errors, problems[3] = taskErrorColumns.ReadAt(doc, "taskErrors")
	return live, errors.Join(problems[:]...)
}

// stillRuns is false of a reply that lacks the state.
func stillRuns(doc jsondoc.Object) bool {
	return doc.String("taskState") != "" && !client.TaskEnded(doc)
}

type taskInput = lifecycle.Input[*taskModel]

func cancels(in taskInput) bool {
	if !in.Declared.Cancel.IsNull() {
		return in.Declared.Cancel.ValueBool()
	}
	return in.Prior == nil || in.Plan.TaskID.ValueString() != in.Prior.TaskID.ValueString()
}

func describeTask(doc jsondoc.Object) string {
	return fmt.Sprintf("%q of %q", doc.String("name"), doc.Object("associatedResource").String("resourceName"))
}

func reviewCancel(_ context.Context, in taskInput, _ lifecycle.Request, _ *diag.Diagnostics) error {
	switch doc := in.Before; {
	case !cancels(in) || !stillRuns(doc) || client.TaskCancelled(doc):
	case doc["isCancellable"] == false:
		return &lifecycle.ArgumentError{Argument: "uri", Err: fmt.Errorf(
			"OneView does not allow the task %s to be cancelled now. Wait for it to end, or set cancel = false", describeTask(doc))}
	default:
		in.Warn("the apply cancels it",
			"The task "+describeTask(doc)+" is running. What it has done so far may not be undone.")
	}
	return nil
}

func cancelOrder(_ context.Context, in taskInput, _ lifecycle.Request) ([]lifecycle.Order, error) {
	if !cancels(in) || client.TaskEnded(in.Before) {
		return nil, nil
	}
	send := func(ctx context.Context, uri string) (lifecycle.Notes, error) {
		_, err := in.Client.CancelTask(ctx, uri, in.Before)
		return nil, err
	}
	return []lifecycle.Order{{Name: "cancel", Arguments: []string{"cancel", "task_id"}, Send: send}}, nil
}

func warnIfTooLate(_ context.Context, in taskInput, doc jsondoc.Object) (lifecycle.Notes, error) {
	if cancels(in) && client.TaskEnded(doc) && !client.TaskCancelled(doc) {
		in.Warn("it ended before it could be cancelled",
			fmt.Sprintf("The task %s ended in state %s.", describeTask(doc), doc.String("taskState")))
	}
	return in.Notes, nil
}

func explainMissingTask(context.Context, taskInput, lifecycle.Failure) error {
	return &lifecycle.ArgumentError{Argument: "uri", Err: errors.New(
		"the appliance has no such task. It removes old tasks: if this one has done its work, take the resource out of the configuration")}
}

func taskDataSource() func() datasource.DataSource {
	d := task()
	d.Identity.ID = func(doc jsondoc.Object) string { return doc.String("uri") }
	d.Identity.Name = func(m *taskModel) types.String { return cmp.Or(m.TaskID, m.Filter) }
	return lookup.OneBy(d, findTask, lookup.Differences{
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
		matching, err = c.ListAll(ctx, oneview.Tasks.Collection, url.Values{"filter": {filter}})
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: "filter", Err: err}
		}
	}
	matching = slices.DeleteFunc(matching, func(doc jsondoc.Object) bool { return doc.String("uri") == "" })
	newestFirst(matching)
	switch i := slices.IndexFunc(matching, func(doc jsondoc.Object) bool { return doc.Bool("isCancellable") }); {
	case i >= 0:
		return matching[i], nil
	case id != "":
		return findBy(ctx, c, oneview.Tasks, argument{"task_id", config.TaskID})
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
	slices.SortStableFunc(docs, func(a, b jsondoc.Object) int {
		return cmp.Compare(b.String("created"), a.String("created"))
	})
}
