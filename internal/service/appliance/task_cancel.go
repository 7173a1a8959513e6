package appliance

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

type taskChange = lifecycle.Change[taskModel]

func cancels(change *taskChange) bool {
	if !change.Declared.Cancel.IsNull() {
		return change.Declared.Cancel.ValueBool()
	}
	return change.Prior == nil || change.Plan.TaskID.ValueString() != change.Prior.TaskID.ValueString()
}

func describeTask(doc jsondoc.Object) string {
	return fmt.Sprintf("%q of %q", doc.String("name"), doc.Object("associatedResource").String("resourceName"))
}

func reviewCancel(_ context.Context, change *taskChange, _ *diag.Diagnostics) error {
	switch doc := change.Before; {
	case !cancels(change) || !stillRuns(doc) || client.TaskCancelled(doc):
	case doc["isCancellable"] == false:
		return &lifecycle.ArgumentError{Argument: "uri", Err: fmt.Errorf("OneView does not allow the task %s to be cancelled now. Wait for it to end, or set cancel = false", describeTask(doc))}
	default:
		change.Warn("the apply cancels it", "The task "+describeTask(doc)+" is running. What it has done so far may not be undone.")
	}
	return nil
}

// completeCancel makes the document differ, so that it is sent.
func completeCancel(_ context.Context, change *taskChange) error {
	if cancels(change) && !client.TaskEnded(change.Before) {
		change.Doc["taskState"] = "Cancelled"
	}
	return nil
}

func sendCancel(ctx context.Context, change *taskChange) error {
	last, err := change.Client.CancelTask(ctx, change.URI, change.Before)
	if err == nil {
		change.Before = last
	}
	return err
}

// explainCancel tells of a task that is gone, or that ended by itself.
func explainCancel(ctx context.Context, change *taskChange, write lifecycle.Step) error {
	if _, err := change.Client.Get(ctx, change.URI); errors.Is(err, client.ErrNotFound) {
		return &lifecycle.ArgumentError{Argument: "uri", Err: errors.New("the appliance has no such task. It removes old tasks: if this one has done its work, take the resource out of the configuration")}
	}
	err := write(ctx)
	if doc := change.Before; err == nil && cancels(change) && client.TaskEnded(doc) && !client.TaskCancelled(doc) {
		change.Warn("it ended before it could be cancelled", fmt.Sprintf("The task %s ended in state %s.", describeTask(doc), doc.String("taskState")))
	}
	return err
}
