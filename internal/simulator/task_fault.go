package simulator

import (
	"cmp"
	"slices"
)

// TaskFault changes how matching tasks end. A task that the appliance refuses
// for a reason of its own is not matched.
type TaskFault struct {
	// Name (such as TaskCreate), ResourceName and Category (such as
	// "server-profiles") select tasks. One that is empty selects all.
	Name, ResourceName, Category string
	// Skip lets that many matches pass first. Times limits how many are then
	// hit; zero is no limit.
	Skip, Times int

	// State is the final taskState, known or not. Empty means Completed.
	State string
	// Code and Message fill the entry in taskErrors. Both have defaults.
	Code, Message string
	// NoErrors leaves taskErrors empty, and NoResourceURI leaves
	// associatedResource.resourceUri null.
	NoErrors, NoResourceURI bool
	// ApplyEffect lands the effect although the task fails, so that a create
	// leaves its resource. Completed and Warning always land it.
	ApplyEffect bool
	// Hold keeps the task running until the fault is removed. Until it ends,
	// its taskState is HeldState, by default Running.
	Hold      bool
	HeldState string
}

type activeTaskFault struct {
	TaskFault
	matches int
	removed bool
}

// InjectTask applies a fault to the tasks that start from now on. Calling
// remove also releases those that it holds.
func (s *Simulator) InjectTask(fault TaskFault) (remove func()) {
	s.lock()
	defer s.mu.Unlock()
	active := &activeTaskFault{TaskFault: fault}
	s.taskFaults = append(s.taskFaults, active)
	return func() {
		s.lock()
		defer s.mu.Unlock()
		active.removed = true
		s.taskFaults = slices.DeleteFunc(s.taskFaults, func(f *activeTaskFault) bool { return f == active })
	}
}

// taskFaultFor returns the first fault that hits, or one with no effect.
func (s *Simulator) taskFaultFor(work job) *activeTaskFault {
	for _, f := range s.taskFaults {
		if selects(f.Name, work.name) && selects(f.ResourceName, work.resource.name()) &&
			selects(f.Category, categoryOf(work.resource.uri())) {
			f.matches++
			if hits(f.matches, f.Skip, f.Times) {
				return f
			}
		}
	}
	return &activeTaskFault{}
}

func selects(want, got string) bool { return want == "" || want == got }

func (f *activeTaskFault) holds() bool { return f.Hold && !f.removed }

func (f *activeTaskFault) taskError(state string) *apiError {
	if state == "Completed" || f.NoErrors {
		return nil
	}
	return invalid(cmp.Or(f.Code, injectedCode), "%s", cmp.Or(f.Message, "The task met an injected fault.")).advise(injectedAdvice)
}
