package core

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"terraform-provider-oneview/internal/simulator/rest"
)

// TaskRefresh is the name of the task that refreshes hardware.
const TaskRefresh = "Refresh"

// The names of tasks.
const (
	TaskCreate   = "Create"
	TaskUpdate   = "Update"
	TaskDelete   = "Delete"
	TaskPowerOn  = "Power on"
	TaskPowerOff = "Power off"
	TaskReset    = "Reset"
)

// Job is the work of a task. Only name, resource and apply are required.
type Job struct {
	Name     string
	Resource Object
	// AlsoLocks lists other resources that are busy while the task runs.
	AlsoLocks []string
	// Check runs first. Its refusal fails the task at once, with nothing done.
	Check func() error
	// Begin shows that work is under way, and undo takes that back if the
	// effect does not land.
	Begin func(taskURI string)
	Undo  func()
	// Apply is the effect. It changes nothing if it fails.
	Apply func() error
	// MarkFailed follows an effect that landed although its task failed.
	MarkFailed func()
}

type task struct {
	Job
	uri     string
	started time.Time
	refused error
	fault   *activeTaskFault

	cancelled bool
}

func (s *Engine) serveTasks() {
	s.ServeReadOnly(rest.TasksPath)
	s.Handle(http.MethodPatch, rest.TasksPath+"/{id}", s.cancelTask)
}

// Start begins a task, and answers with the 202 that names it.
func (s *Engine) Start(c *Call, work Job) (Reply, error) {
	t := &task{Job: work, uri: NewURI(rest.TasksPath), started: time.Now(), fault: &activeTaskFault{}}
	if t.Check != nil {
		t.refused = t.Check()
	}
	if t.refused == nil {
		t.fault = s.taskFaultFor(work)
	}
	doc := s.Put(t.uri, s.newTaskDocument(t, c.Session.User))
	if t.refused == nil && t.Begin != nil {
		t.Begin(t.uri)
	}
	s.running, c.Task = append(s.running, t), t.uri
	return s.accepted(c, doc), nil
}

func (s *Engine) newTaskDocument(t *task, owner string) Object {
	resourceURI := t.Resource.URI()
	refusedCreate := t.refused != nil && t.Name == TaskCreate
	if t.fault.NoResourceURI || refusedCreate {
		resourceURI = ""
	}
	return Object{
		"type": "TaskResourceV3", "name": t.Name, "owner": owner, "taskType": "User", "userInitiated": true,
		"taskState": cmp.Or(t.fault.HeldState, "Running"), "stateReason": nil, "taskStatus": nil,
		"taskErrors": []any{}, "taskOutput": []any{}, "data": nil, "hidden": false, "isCancellable": s.isCancellable(t),
		"percentComplete": 0, "computedPercentComplete": 0, "completedSteps": 0, "totalSteps": 1,
		"expectedDuration": int(s.Options.TaskTime.Seconds()), "parentTaskUri": nil, "associatedTaskUri": nil,
		"progressUpdates": []Object{{"id": 1, "timestamp": Timestamp(), "statusUpdate": t.summary()}},
		"associatedResource": Object{
			"resourceUri": OrNull(resourceURI), "resourceName": t.Resource["name"],
			"resourceCategory": CategoryOf(t.Resource.URI()), "associationType": "MANAGED_BY",
		},
	}
}

func (t *task) summary() string { return fmt.Sprintf("%s %s.", t.Name, t.Resource.Name()) }

func (s *Engine) accepted(c *Call, doc Object) Reply {
	answer := Reply{Status: http.StatusAccepted, header: http.Header{}}
	switch s.Switches.TaskReply {
	case TaskInLocation:
		answer.header.Set("Location", doc.URI())
	case TaskInAbsoluteLocation:
		answer.header.Set("Location", "https://"+c.host+doc.URI())
	case TaskInHeader:
		answer.header.Set("X-Task-URI", doc.URI())
	case TaskInBody:
		answer.Body = doc
	default:
		answer.header.Set("Location", doc.URI())
		answer.Body = doc
	}
	return answer
}

// CheckIdle refuses a write to a resource that a task is working on.
func (s *Engine) CheckIdle(uri string) error {
	for _, t := range s.running {
		locks := t.Resource.URI() == uri || slices.Contains(t.AlsoLocks, uri)
		if uri != "" && locks {
			return Refusal(http.StatusConflict, "RESOURCE_BUSY", "%s is busy with another operation.", Mention(s.Docs[uri])).
				Detail("The task %s is still running.", t.uri).
				Advise("Wait for the task to end and try again.")
		}
	}
	return nil
}

// advanceTasks ends the tasks that are due, oldest first.
func (s *Engine) advanceTasks() {
	var unfinished []*task
	for _, t := range s.running {
		elapsed := time.Since(t.started)
		switch {
		case t.refused != nil:
			s.endTask(t, "Error", asAPIError(t.refused))
		case t.cancelled:
			runIfSet(t.Undo)
			s.endTask(t, "Cancelled", nil)
		case t.fault.holds():
			unfinished = append(unfinished, t)
		case elapsed < s.Options.TaskTime:
			percent := int(100 * elapsed / s.Options.TaskTime)
			s.Docs[t.uri].Set(Object{"percentComplete": percent, "computedPercentComplete": percent})
			unfinished = append(unfinished, t)
		default:
			s.finish(t)
		}
	}
	s.running = unfinished
}

func (s *Engine) finish(t *task) {
	state := cmp.Or(t.fault.State, "Completed")
	succeeds := state == "Completed" || state == "Warning"
	if !succeeds && !t.fault.ApplyEffect {
		runIfSet(t.Undo)
	} else {
		if err := t.Apply(); err != nil {
			runIfSet(t.Undo)
			s.endTask(t, "Error", asAPIError(err))
			return
		}
		if !succeeds {
			runIfSet(t.MarkFailed)
		}
	}
	for _, notify := range s.AfterTask {
		notify(t.Resource.URI())
	}
	s.endTask(t, state, t.fault.taskError(state))
}

func runIfSet(step func()) {
	if step != nil {
		step()
	}
}

// endTask records the outcome. A failed task also reads 100 percent.
func (s *Engine) endTask(t *task, state string, problem *apiError) {
	taskErrors := []Object{}
	if problem != nil {
		taskErrors = append(taskErrors, problem.body())
	}
	s.Change(t.uri, Object{
		"taskState": state, "stateReason": state, "taskErrors": taskErrors, "isCancellable": false,
		"taskStatus":      cmp.Or(t.fault.Message, state+": "+t.summary()),
		"percentComplete": 100, "computedPercentComplete": 100, "completedSteps": 1,
	})
}

// cancelTask serves a PATCH with no body. Like any task, the cancelled one ends
// when the simulator is next asked for something.
func (s *Engine) cancelTask(c *Call) (Reply, error) {
	if len(c.Body) > 0 {
		return Reply{}, Invalid("INVALID_PATCH", "The request to cancel a task has no body.")
	}
	if !c.Doc.Flag("isCancellable") {
		return Reply{}, Invalid("TASK_NOT_CANCELLABLE", "The task %s cannot be cancelled.", c.URI)
	}
	i := slices.IndexFunc(s.running, func(t *task) bool { return t.uri == c.URI })
	if i < 0 { // It was loaded or edited, and has no work behind it.
		i = len(s.running)
		s.running = append(s.running, &task{
			Job: Job{Name: c.Doc.Name()}, uri: c.URI, fault: &activeTaskFault{},
		})
	}
	s.running[i].cancelled = true
	s.Change(c.URI, Object{"taskState": "Cancelling", "isCancellable": false})
	return ReplyOK(c.Doc)
}

func (s *Engine) isCancellable(t *task) bool {
	k := s.Kinds[CollectionOf(t.Resource.URI())]
	return t.refused == nil && k != nil && k.Cancellable
}
