package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-oneview/internal/jsondoc"
)

const aboutThing = `"associatedResource":{"resourceUri":"/rest/things/1","resourceName":"one"}`

var (
	accepted   = answer(202, "", "Location", taskURI)
	noSuchTask = refuse(404, "RESOURCE_NOT_FOUND", "No such task.")
)

func taskBody(state string, fields ...string) string {
	return "{" + strings.Join(append(fields, fmt.Sprintf(`"uri":%q,"taskState":%q`, taskURI, state)), ",") + "}"
}

func taskIs(state string, fields ...string) http.HandlerFunc {
	return answer(200, taskBody(state, fields...))
}

// createWith creates a thing whose task gives these answers.
func (a *appliance) createWith(ctx context.Context, polls ...http.HandlerFunc) (Result, error) {
	a.on(postThing, accepted)
	a.on(getTask, polls...)
	return a.client().Write(ctx, createThing)
}

func TestWriteSendsWhatItIsGiven(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on("PATCH "+thingURI, aThing)
	a.on(putThing, aThing)
	c := a.client()
	succeed(t, errorOf(c.Write(t.Context(), Request{
		Method: http.MethodPatch, URI: thingURI + "?a=1", Query: url.Values{"force": {"x y&z"}},
		Body: jsondoc.Array{Replace("/on", false)}, ETag: "15/42",
	})))
	sent := a.got("PATCH " + thingURI)[0]
	expectEqual(t, "the query", sent.URL.RawQuery, "a=1&force=x%20y%26z")
	expectEqual(t, "the body", sent.body, `[{"op":"replace","path":"/on","value":false}]`)
	expectEqual(t, "If-Match", sent.Header.Get("If-Match"), "15/42")

	succeed(t, errorOf(c.Write(t.Context(), updateThing)))
	expectEqual(t, "the length of no body", a.got(putThing)[0].ContentLength, 0)
}

func TestUnsafeWriteIsNeverSent(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	c := a.client()
	for _, method := range []string{http.MethodDelete, http.MethodPut, http.MethodPatch, "delete"} {
		for _, uri := range []string{
			"", "/", "/rest", "/rest/things", "/rest/things/", "/rest/things?filter=a/b", "/rest/things/?force=true",
			"/rest/things//powerState", "/rest/things/1/..", "/rest/things/#1", "/rest/id-pools/ipv4/subnets", a.URL + thingURI,
		} {
			expectError(t, errorOf(c.Write(t.Context(), Request{Method: method, URI: uri})), nil, uri)
		}
	}
	expectError(t, errorOf(c.Write(t.Context(), Request{URI: thingURI})), nil, "not a write")
	expectError(t, errorOf(c.Write(t.Context(), Request{Method: http.MethodPut, URI: thingURI, ETag: "a\nb"})), nil, "eTag")
	a.expectCount(getVersion, 0)
}

func TestFormsOfAReply(t *testing.T) {
	t.Parallel()
	type test struct {
		answer         http.HandlerFunc
		resource, task string
	}
	elsewhere := newAppliance(t)
	forEach(t, map[string]test{
		"Location":           {accepted, thingURI, taskURI},
		"absolute Location":  {answer(202, "", "Location", elsewhere.URL+taskURI), thingURI, taskURI},
		"X-Task-URI first":   {answer(202, "", "X-Task-URI", taskURI, "Location", "/rest/tasks/8"), thingURI, taskURI},
		"task as the body":   {answer(202, taskBody("New")), thingURI, taskURI},
		"task in a 200":      {taskIs("Running"), thingURI, taskURI},
		"task with no state": {answer(202, `{"uri":"/rest/tasks/7"}`), thingURI, taskURI},
		"header, body lost":  {cutOff(202, "Location", taskURI), thingURI, taskURI},
		"202 with no task":   {answer(202, `{"uri":"/rest/things/1"}`), thingURI, ""},
		"object":             {aThing, thingURI, ""},
		"object in Location": {answer(201, "", "Location", elsewhere.URL+thingURI), thingURI, ""},
		"collection as URI":  {answer(200, `{"uri":"/rest/things"}`), "", ""},
		"nothing":            {answer(204, ""), "", ""},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(postThing, test.answer)
		a.on(getTask, taskIs("Completed", aboutThing))
		result, err := a.client().Write(t.Context(), createThing)
		succeed(t, err)
		expectEqual(t, "the resource", result.ResourceURI, test.resource)
		expectEqual(t, "the task", result.TaskURI, test.task)
	})
}

func TestUnfinishedTaskIsWaitedFor(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"running at 100%": taskIs("Running", `"percentComplete":100`),
		"suspended":       taskIs("Suspended"),
		"new state":       taskIs("Pondering"),
		"null":            answer(200, `null`),
		"wrong types":     answer(200, `{"taskState":1,"associatedResource":[],"progressUpdates":[null],"percentComplete":"x"}`),
		"dropped":         hangUp,
		"500":             refuse(500, "INTERNAL", "Broken."),
		"proxy's 404":     webPage(404),
		"web page":        webPage(200),
	}, func(t *testing.T, a *appliance, poll http.HandlerFunc) {
		polls := make([]http.HandlerFunc, 2*maxRefusedPolls+3)
		for i := range polls {
			polls[i] = poll
		}
		result, err := a.createWith(t.Context(), append(polls, taskIs("Completed", aboutThing))...)
		succeed(t, err)
		expectEqual(t, "the resource", result.ResourceURI, thingURI)
	})
}

func TestInterruptedTaskGetsTimeAndThenFails(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]string{"interrupted": "Interrupted", "unknown": "Unknown"}, func(t *testing.T, a *appliance, state string) {
		succeed(t, errorOf(a.createWith(t.Context(), taskIs(state), taskIs("Running"), taskIs(state), taskIs("Completed"))))
		result, err := a.createWith(t.Context(), taskIs(state, aboutThing))
		expectError(t, err, nil, "ended in state "+state, taskURI)
		expectEqual(t, "the resource", result.ResourceURI, thingURI)
	})
}

func TestFailedTask(t *testing.T) {
	t.Parallel()
	type test struct {
		end     http.HandlerFunc
		meaning error
		want    string
	}
	forEach(t, map[string]test{
		"every error": {
			end:  taskIs("Error", `"taskErrors":[{"errorCode":"A","message":"First."},{"errorCode":"B","message":"Second.","recommendedActions":["Retry."]}]`),
			want: "First.\n\nSecond. (B)\nRetry.\n\nOneView: A, task /rest/tasks/7",
		},
		"status only":   {end: taskIs("Terminated", `"taskStatus":"Out of time."`), want: "state Terminated. Out of time.\n\nOneView: task /rest/tasks/7"},
		"hollow errors": {end: taskIs("Killed", `"taskErrors":[null,7]`, `"associatedResource":null`), want: "state Killed."},
		"cancelled":     {end: taskIs("Cancelled"), want: "state Cancelled."},
		"not found":     {end: taskIs("Error", `"taskErrors":[{"errorCode":"RESOURCE_NOT_FOUND"}]`), want: "RESOURCE_NOT_FOUND"},
		"stale":         {end: taskIs("Error", `"taskErrors":[{"errorCode":"CRM_ETAG_CHECK_FAILED"}]`), meaning: ErrStale},
	}, func(t *testing.T, a *appliance, test test) {
		result, err := a.createWith(t.Context(), taskIs("Running", aboutThing), test.end)
		expectError(t, err, test.meaning, test.want)
		expectEqual(t, "being an APIError", is[*APIError](err), true)
		expectEqual(t, "the resource", result.ResourceURI, thingURI)
	})
}

func TestPowerRefusalAmongTaskErrors(t *testing.T) {
	t.Parallel()
	_, err := newAppliance(t).createWith(t.Context(), taskIs("Error", `"taskErrors":[{"errorCode":"A"},{"errorCode":"ServerNotOffWithCause"}]`))
	expectEqual(t, "powered on", errors.Is(err, ErrPoweredOn), true)
}

func TestWarningIsSuccess(t *testing.T) {
	t.Parallel()
	for want, end := range map[string]http.HandlerFunc{
		"Slow fan.\n\nOneView: FAN, task /rest/tasks/7":                   taskIs("Warning", `"taskErrors":[{"errorCode":"FAN","message":"Slow fan."}]`),
		"The task ended in state Warning.\n\nOneView: task /rest/tasks/7": taskIs("Warning"),
	} {
		result, err := newAppliance(t).createWith(t.Context(), end)
		succeed(t, err)
		expectEqual(t, "the warnings", strings.Join(result.Warnings, "|"), want)
	}
}

func TestInterruptedWaitKeepsWhatItKnew(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	result, err := newAppliance(t).createWith(ctx, taskIs("Running", aboutThing, `"percentComplete":40`), noSuchTask, stall(cancel))
	expectError(t, err, context.Canceled, "task /rest/tasks/7 (last seen Running at 40%)", "No such task.", "carries on at the appliance")
	expectEqual(t, "being a WaitError", is[*WaitError](err), true)
	expectEqual(t, "the resource", result.ResourceURI, thingURI)
	expectEqual(t, "the task", result.TaskURI, taskURI)
}

func TestTimedOutWaitSaysSo(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	err := newAppliance(t).client().follow(ctx, &task{uri: taskURI})
	expectError(t, err, context.DeadlineExceeded, "timed out waiting for task /rest/tasks/7 (never read).")
}

func TestTaskThatCannotBeRead(t *testing.T) {
	t.Parallel()
	for want, poll := range map[string]http.HandlerFunc{
		"no longer knows the task": noSuchTask,
		"INSUFFICIENT_PRIVILEGES":  refuse(401, "INSUFFICIENT_PRIVILEGES", "No."),
	} {
		_, err := newAppliance(t).createWith(t.Context(), poll)
		expectError(t, err, ErrUncertain, want)
		wait, ok := errors.AsType[*WaitError](err)
		expectEqual(t, "being a WaitError with the task", ok && wait.TaskURI == taskURI, true)
	}
}

func TestTaskThatIsSlowToAppear(t *testing.T) {
	t.Parallel()
	succeed(t, errorOf(newAppliance(t).createWith(t.Context(), noSuchTask, noSuchTask, expired, taskIs("Completed"))))
}

func TestProgressIsLoggedWhenItChanges(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	running := taskIs("Running", `"percentComplete":40`, `"progressUpdates":[{"statusUpdate":"Apply BIOS"}]`)
	succeed(t, errorOf(newAppliance(t).createWith(tflogtest.RootLogger(t.Context(), &log), running, running, taskIs("Completed"))))
	expectEqual(t, "the lines of progress", strings.Count(log.String(), "OneView task progress"), 2)
	expectEqual(t, "the lines about the step", strings.Count(log.String(), "Apply BIOS"), 1)
}

func TestListenerHearsOfEachStateAndStepOnce(t *testing.T) {
	t.Parallel()
	var heard []string
	ctx := WithProgress(t.Context(), func(message string) { heard = append(heard, message) })
	const bios = `"progressUpdates":[{"statusUpdate":"Apply BIOS"}]`
	succeed(t, errorOf(newAppliance(t).createWith(ctx,
		taskIs("Running", `"percentComplete":1`), taskIs("Running", `"percentComplete":9`),
		taskIs("Running", `"percentComplete":10`, bios), taskIs("Running", `"percentComplete":20`, bios),
		taskIs("Running", `"percentComplete":60`, bios), taskIs("Completed"))))
	expectEqual(t, "the lines", len(heard), 3)
}

func TestLockTakesTurns(t *testing.T) {
	t.Parallel()
	c := newAppliance(t).client()
	count := 0
	inParallel(50, func() {
		unlock, err := c.Lock(t.Context(), thingURI)
		if err != nil {
			t.Error(err)
			return
		}
		defer unlock()
		count++
		unlock()
	})
	expectEqual(t, "the count", count, 50)

	succeed(t, errorOf(c.Lock(t.Context(), thingURI)))
	succeed(t, errorOf(c.Lock(t.Context(), "/rest/things/2")))
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	expectError(t, errorOf(c.Lock(ctx, thingURI)), context.DeadlineExceeded, thingURI)
}
