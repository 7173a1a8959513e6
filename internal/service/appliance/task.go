package appliance

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Tasks are history, and far too many to search by name.
var tasks = client.Kind{Noun: "task", Collection: "/rest/tasks", Addressed: true}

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

func task() *lifecycle.Definition[taskModel] {
	return &lifecycle.Definition[taskModel]{
		Name: "task", Kind: tasks, Unlisted: true, ID: client.LastPart, Derive: readTask,
		Complete: completeCancel, Review: reviewCancel, Send: sendCancel, Apply: explainCancel,
		NameIn: func(m *taskModel) types.String { return m.URI },
		Adopts: taskURI,
		Compare: func(config, prior *taskModel) []string {
			if taskURI(config) == taskURI(prior) {
				return nil
			}
			return []string{"uri"}
		},
		Schema: schema.Schema{
			MarkdownDescription: "Cancels a task that is running on the appliance, and waits for it to end. " +
				"A create adopts the task and cancels it, unless `cancel` is false; an import does not. A destroy only lets it go. " +
				"The appliance removes old tasks, so take the resource out of the configuration once it has done its work.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"uri":     attrs.Required(attrs.URI("URI of the task. Changing it cancels the task at the new URI.", tasks.Collection)),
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

// taskURI is "" while the URI is unknown.
func taskURI(m *taskModel) string {
	uri, _ := tasks.URI(m.URI.ValueString())
	return uri
}

func readTask(_ context.Context, reading *lifecycle.Reading[taskModel]) error {
	doc, live := reading.Doc, reading.Live
	live.User, live.Done = live.Owner, types.BoolValue(client.TaskEnded(doc))
	live.Timeout, live.WaitTime = types.Int64Value(0), types.Int64Value(0)
	if created, err := time.Parse(time.RFC3339, doc.String("created")); err == nil {
		live.Created = types.Int64Value(created.Unix())
	}
	if wanted := reading.Known.Cancel; mapper.Known(wanted) {
		live.Cancel = types.BoolValue(wanted.ValueBool() && !stillRuns(doc))
	}
	var problems [4]error
	live.Resources, problems[0] = taskResourceColumns.ReadOneAt(doc, "associatedResource")
	live.Data, problems[1] = taskDataColumns.ReadOneAt(doc, "data")
	live.Progress, problems[2] = taskProgressColumns.ReadAt(doc, "progressUpdates")
	live.Errors, problems[3] = taskErrorColumns.ReadAt(doc, "taskErrors")
	return errors.Join(problems[:]...)
}

// stillRuns is false of a reply that lacks the state.
func stillRuns(doc jsondoc.Object) bool {
	return doc.String("taskState") != "" && !client.TaskEnded(doc)
}
