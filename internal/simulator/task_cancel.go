package simulator

import "slices"

// isCancellable is true of the tasks that take longest: those of profiles.
func (t *task) isCancellable() bool {
	return t.refused == nil && collectionOf(t.resource.uri()) == ProfilesPath
}

// cancelTask serves a PATCH with no body. Like any task, the cancelled one ends
// when the simulator is next asked for something.
func (s *Simulator) cancelTask(c *call) (reply, error) {
	if len(c.Body) > 0 {
		return reply{}, invalid("INVALID_PATCH", "The request to cancel a task has no body.")
	}
	if !c.doc.flag("isCancellable") {
		return reply{}, invalid("TASK_NOT_CANCELLABLE", "The task %s cannot be cancelled.", c.uri)
	}
	i := slices.IndexFunc(s.running, func(t *task) bool { return t.uri == c.uri })
	if i < 0 { // It was loaded or edited, and has no work behind it.
		i, s.running = len(s.running), append(s.running, &task{job: job{name: c.doc.name()}, uri: c.uri, fault: &activeTaskFault{}})
	}
	s.running[i].cancelled = true
	s.change(c.uri, object{"taskState": "Cancelling", "isCancellable": false})
	return replyOK(c.doc)
}
