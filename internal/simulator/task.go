package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// The names of tasks.
const (
	TaskCreate   = "Create"
	TaskUpdate   = "Update"
	TaskDelete   = "Delete"
	TaskPowerOn  = "Power on"
	TaskPowerOff = "Power off"
	TaskReset    = "Reset"
)

// job is the work of a task. Only name, resource and apply are required.
type job struct {
	name     string
	resource object
	// alsoLocks lists other resources that are busy while the task runs.
	alsoLocks []string
	// check runs first. Its refusal fails the task at once, with nothing done.
	check func() error
	// begin shows that work is under way, and undo takes that back if the
	// effect does not land.
	begin func(taskURI string)
	undo  func()
	// apply is the effect. It changes nothing if it fails.
	apply func() error
	// markFailed follows an effect that landed although its task failed.
	markFailed func()
}

type task struct {
	job
	uri     string
	started time.Time
	refused error
	fault   *activeTaskFault

	cancelled bool
}

func (s *Simulator) serveTasks() {
	s.serveReadOnly(TasksPath)
	s.handle(http.MethodPatch, TasksPath+"/{id}", s.cancelTask)
}

// start begins a task, and answers with the 202 that names it.
func (s *Simulator) start(c *call, work job) (reply, error) {
	t := &task{job: work, uri: newURI(TasksPath), started: time.Now(), fault: &activeTaskFault{}}
	if t.check != nil {
		t.refused = t.check()
	}
	if t.refused == nil {
		t.fault = s.taskFaultFor(work)
	}
	doc := s.put(t.uri, s.newTaskDocument(t, c.session.user))
	if t.refused == nil && t.begin != nil {
		t.begin(t.uri)
	}
	s.running, c.task = append(s.running, t), t.uri
	return s.accepted(c, doc), nil
}

func (s *Simulator) newTaskDocument(t *task, owner string) object {
	resourceURI := t.resource.uri()
	if t.fault.NoResourceURI || (t.refused != nil && t.name == TaskCreate) {
		resourceURI = ""
	}
	return object{
		"type": "TaskResourceV3", "name": t.name, "owner": owner, "taskType": "User", "userInitiated": true,
		"taskState": cmp.Or(t.fault.HeldState, "Running"), "stateReason": nil, "taskStatus": nil,
		"taskErrors": []any{}, "taskOutput": []any{}, "data": nil, "hidden": false, "isCancellable": t.isCancellable(),
		"percentComplete": 0, "computedPercentComplete": 0, "completedSteps": 0, "totalSteps": 1,
		"expectedDuration": int(s.options.TaskTime.Seconds()), "parentTaskUri": nil, "associatedTaskUri": nil,
		"progressUpdates": []object{{"id": 1, "timestamp": timestamp(), "statusUpdate": t.summary()}},
		"associatedResource": object{
			"resourceUri": orNull(resourceURI), "resourceName": t.resource["name"],
			"resourceCategory": categoryOf(t.resource.uri()), "associationType": "MANAGED_BY",
		},
	}
}

func (t *task) summary() string { return fmt.Sprintf("%s %s.", t.name, t.resource.name()) }

func (s *Simulator) accepted(c *call, doc object) reply {
	answer := reply{status: http.StatusAccepted, header: http.Header{}}
	switch s.switches.TaskReply {
	case TaskInLocation:
		answer.header.Set("Location", doc.uri())
	case TaskInAbsoluteLocation:
		answer.header.Set("Location", "https://"+c.host+doc.uri())
	case TaskInHeader:
		answer.header.Set("X-Task-URI", doc.uri())
	case TaskInBody:
		answer.body = doc
	default:
		answer.header.Set("Location", doc.uri())
		answer.body = doc
	}
	return answer
}

// checkIdle refuses a write to a resource that a task is working on.
func (s *Simulator) checkIdle(uri string) error {
	for _, t := range s.running {
		if uri != "" && (t.resource.uri() == uri || slices.Contains(t.alsoLocks, uri)) {
			return refusal(http.StatusConflict, "RESOURCE_BUSY", "%s is busy with another operation.", mention(s.docs[uri])).
				detail("The task %s is still running.", t.uri).
				advise("Wait for the task to end and try again.")
		}
	}
	return nil
}

// advanceTasks ends the tasks that are due, oldest first.
func (s *Simulator) advanceTasks() {
	var unfinished []*task
	for _, t := range s.running {
		elapsed := time.Since(t.started)
		switch {
		case t.refused != nil:
			s.endTask(t, "Error", asAPIError(t.refused))
		case t.cancelled:
			runIfSet(t.undo)
			s.endTask(t, "Cancelled", nil)
		case t.fault.holds():
			unfinished = append(unfinished, t)
		case elapsed < s.options.TaskTime:
			percent := int(100 * elapsed / s.options.TaskTime)
			s.docs[t.uri].set(object{"percentComplete": percent, "computedPercentComplete": percent})
			unfinished = append(unfinished, t)
		default:
			s.finish(t)
		}
	}
	s.running = unfinished
}

func (s *Simulator) finish(t *task) {
	state := cmp.Or(t.fault.State, "Completed")
	succeeds := state == "Completed" || state == "Warning"
	if !succeeds && !t.fault.ApplyEffect {
		runIfSet(t.undo)
	} else if err := t.apply(); err != nil {
		runIfSet(t.undo)
		s.endTask(t, "Error", asAPIError(err))
		return
	} else if !succeeds {
		runIfSet(t.markFailed)
	}
	s.labelData(t.resource.uri())
	s.endTask(t, state, t.fault.taskError(state))
}

func runIfSet(step func()) {
	if step != nil {
		step()
	}
}

// endTask records the outcome. A failed task also reads 100 percent.
func (s *Simulator) endTask(t *task, state string, problem *apiError) {
	taskErrors := []object{}
	if problem != nil {
		taskErrors = append(taskErrors, problem.body())
	}
	s.change(t.uri, object{
		"taskState": state, "stateReason": state, "taskErrors": taskErrors, "isCancellable": false,
		"taskStatus":      cmp.Or(t.fault.Message, state+": "+t.summary()),
		"percentComplete": 100, "computedPercentComplete": 100, "completedSteps": 1,
	})
}
