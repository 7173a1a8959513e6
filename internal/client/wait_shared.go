package client

import (
	"context"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/jsondoc"
)

const (
	// leastWaitsToShare allows for the two requests that it takes to see a task end.
	leastWaitsToShare = 3
	// maxHearsay is how long a wait believes the list without reading its own task.
	maxHearsay = 30 * time.Second
)

// runningTasks is the one selection of many tasks that appliances are known to make.
var runningTasks = target{path: tasksURI, query: spacesEscaped(url.Values{
	"filter": {equals("taskState", "Running")}, "count": {strconv.Itoa(largePage)},
}.Encode())}

// sharedPolls lets one request answer all waits that poll at the same moment.
type sharedPolls struct {
	waits atomic.Int64
	// useless is set once the list has failed, or has ignored its filter.
	useless atomic.Bool
}

// listedAsRunning returns the task as the list of running tasks shows it. Nil
// means that the task must be read, so only its own reply ever ends a wait.
func (w *wait) listedAsRunning(ctx context.Context) jsondoc.Object {
	c := w.client
	if c.polls.useless.Load() || c.polls.waits.Load() < leastWaitsToShare ||
		!ov.T_RUNNING.Equal(w.task.state()) || time.Since(w.lastRead) > maxHearsay {
		return nil
	}
	running, _ := share(ctx, &c.flights, "running tasks", c.listRunning)
	return running[w.task.uri]
}

// listRunning reads only one page, since an ignored filter gives the whole history.
func (c *Client) listRunning(ctx context.Context) (map[string]jsondoc.Object, error) {
	page, err := c.readPage(ctx, runningTasks)
	running := map[string]jsondoc.Object{}
	for _, body := range page.members {
		if ov.T_RUNNING.Equal(body.String("taskState")) {
			running[linkedTask(body.String("uri"))] = body
		}
	}
	if err != nil || len(running) < len(page.members) {
		c.polls.useless.Store(true)
	}
	return running, err
}
