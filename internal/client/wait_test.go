package client

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestPollInterval(t *testing.T) {
	t.Parallel()
	for elapsed, want := range map[time.Duration]time.Duration{
		0: MinPollInterval, 3 * time.Second: MaxPollInterval / 32, 10 * time.Second: MaxPollInterval / 4,
		30 * time.Second: MaxPollInterval, time.Hour: MaxPollInterval,
	} {
		expectEqual(t, elapsed.String(), pollInterval(elapsed), want)
	}
}

func TestTenMinuteTaskIsPolledEveryFewSeconds(t *testing.T) {
	t.Parallel()
	polls := 0
	for elapsed := time.Duration(0); elapsed < 10*time.Minute; elapsed += pollInterval(elapsed) {
		polls++
		expectEqual(t, "the remainder of the longest interval", MaxPollInterval%pollInterval(elapsed), 0)
	}
	if average := 10 * time.Minute / time.Duration(polls); average < 3*time.Second {
		t.Errorf("there are %d polls, one every %s", polls, average)
	}
}

const waits = 10

func numberedTask(i int, state string) string {
	return fmt.Sprintf(`{"uri":"/rest/tasks/%d","taskState":%q}`, i, state)
}

// waitForAll follows tasks that run until over says otherwise, and returns how
// often their own URIs were read.
func (a *appliance) waitForAll(over func() bool) int {
	var next, reads atomic.Int32
	for i := range waits {
		a.on("GET /rest/tasks/"+strconv.Itoa(i), func(w http.ResponseWriter, _ *http.Request) {
			reads.Add(1)
			fmt.Fprint(w, numberedTask(i, map[bool]string{false: "Running", true: "Completed"}[over()]))
		})
	}
	c := a.client()
	inParallel(waits, func() {
		task := &task{uri: fmt.Sprintf("/rest/tasks/%d", next.Add(1)-1)}
		expectEqual(a.t, "the error", c.follow(a.t.Context(), task), nil)
		expectEqual(a.t, "the state", task.state(), "Completed")
	})
	return int(reads.Load())
}

func TestWaitsShareTheListOfRunningTasks(t *testing.T) {
	t.Parallel()
	const rounds = 5
	a := newAppliance(t)
	over := func() bool { return len(a.got(getTasks)) > rounds }
	a.on(getTasks, func(w http.ResponseWriter, r *http.Request) {
		expectEqual(t, "the filter", r.URL.Query().Get("filter"), `"taskState='Running'"`)
		time.Sleep(2 * MinPollInterval)
		var running []string
		for i := 0; i < waits && !over(); i++ {
			running = append(running, numberedTask(i, "Running"))
		}
		fmt.Fprintf(w, `{"total":%d,"members":[%s]}`, len(running), strings.Join(running, ","))
	})
	// Each task is read at its start and its end. The first may start alone.
	if reads := a.waitForAll(over); reads > 3*waits {
		t.Errorf("the tasks were read %d times", reads)
	}
}

func TestWaitsGiveUpOnAUselessList(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"ignored filter": answer(200, `{"total":9000,"nextPageUri":"/rest/tasks?start=1","members":[`+numberedTask(0, "Error")+`]}`),
		"refused filter": refuse(400, "INVALID_FILTER", "No."),
		"not JSON":       webPage(200),
	}, func(t *testing.T, a *appliance, list http.HandlerFunc) {
		a.on(getTasks, list)
		a.waitForAll(func() bool { return len(a.got(getTasks)) > 0 && len(a.got("GET /rest/tasks/0")) > 5 })
		// A second may have been on its way.
		if lists := len(a.got(getTasks)); lists > 2 {
			t.Errorf("the list was read %d times", lists)
		}
	})
}
