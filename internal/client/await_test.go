package client

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

const getTasks = "GET /rest/tasks"

func tasksListed(tasks ...string) http.HandlerFunc {
	return answer(200, `{"members":[`+strings.Join(tasks, ",")+`]}`)
}

func otherTask(id int, state, resource string) string {
	return fmt.Sprintf(`{"uri":"/rest/tasks/%d","taskState":%q,"associatedResource":%s}`, id, state, resource)
}

func TestAwaitIdleIgnoresOtherTasks(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getTasks, refuse(400, "INVALID_FILTER", "No."), tasksListed(
		otherTask(1, "Error", `{"resourceUri":"/rest/things/1"}`),
		otherTask(2, "Interrupted", `{"resourceUri":"/rest/things/1"}`),
		otherTask(3, "Running", `{"resourceUri":"/rest/things/11"}`),
		otherTask(4, "Running", `null`),
	))
	waited, err := a.client().AwaitIdle(t.Context(), thingURI)
	succeed(t, err)
	expectEqual(t, "waited", waited, false)
	expectEqual(t, "the filter that is kept", a.got(getTasks)[1].FormValue("filter"), `"associatedResource.resourceUri='/rest/things/1'"`)
}

func TestAwaitIdleWaitsHoweverTasksEnd(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{"failed": taskIs("Error"), "vanished": noSuchTask}, func(t *testing.T, a *appliance, end http.HandlerFunc) {
		first := taskBody("Running", aboutThing)
		a.on(getTasks, tasksListed(first), tasksListed(first, otherTask(8, "New", `{"resourceUri":"/rest/things/1"}`)))
		a.on(getTask, taskIs("Running"), end)
		a.on("GET /rest/tasks/8", answer(200, otherTask(8, "Completed", "null")))
		waited, err := a.client().AwaitIdle(t.Context(), thingURI)
		succeed(t, err)
		expectEqual(t, "waited", waited, true)
		a.expectCount("GET /rest/tasks/8", 1)
	})
}

func TestAwaitIdleReportsWhatStopsIt(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	ctx, cancel := context.WithCancel(t.Context())
	a.on(getTasks, noSuchTask, tasksListed(`{"taskState":"Running",`+aboutThing+`}`), tasksListed(taskBody("Running", aboutThing)))
	a.on(getTask, stall(cancel))
	c := a.client()
	expectError(t, errorOf(c.AwaitIdle(ctx, "")), nil, "not a OneView URI")
	expectError(t, errorOf(c.AwaitIdle(ctx, thingURI)), nil, "HTTP 404")
	expectError(t, errorOf(c.AwaitIdle(ctx, thingURI)), nil, "uri is null")
	expectError(t, errorOf(c.AwaitIdle(ctx, thingURI)), context.Canceled, taskURI)
}

func TestOnlyAQueuedOrderWaitsForABusyObject(t *testing.T) {
	t.Parallel()
	const putThing = "PUT " + thingURI
	busy, done := refuse(409, "CONFLICT", "The profile is being applied."), answer(200, `{"uri":"/rest/things/1"}`)
	type order struct {
		queueAt     string
		answers     []http.HandlerFunc
		sent, waits int
		meaning     error
	}
	forEach(t, map[string]order{
		"not queued":  {"", []http.HandlerFunc{busy, done}, 1, 0, ErrBusy},
		"busy once":   {thingURI, []http.HandlerFunc{busy, done}, 2, 1, nil},
		"always busy": {thingURI, []http.HandlerFunc{busy}, mostWaits, mostWaits, ErrBusy},
	}, func(t *testing.T, a *appliance, o order) {
		a.on(putThing, o.answers...)
		a.on(getTasks, tasksListed())
		_, err := a.client().Write(t.Context(), Request{Method: http.MethodPut, URI: thingURI, QueueAt: o.queueAt})
		if o.meaning == nil {
			succeed(t, err)
		} else {
			expectError(t, err, o.meaning)
		}
		a.expectCount(putThing, o.sent)
		a.expectCount(getTasks, o.waits)
	})
}

func TestAwaitNamed(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getTasks, tasksListed(
		otherTask(1, "Running", `{"resourceName":"one","resourceCategory":"gadgets"}`),
		otherTask(2, "Running", `{"resourceName":"ones","resourceCategory":"things"}`),
		otherTask(7, "Running", `{"resourceName":"One","resourceCategory":"things","resourceUri":null}`),
	))
	a.on(getTask, taskIs("Completed"))
	waited, err := a.client().AwaitNamed(t.Context(), things, "one")
	succeed(t, err)
	expectEqual(t, "waited", waited, true)
	a.expectCount(getTask, 1)
}
