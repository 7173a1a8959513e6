package acctest

import (
	"slices"
	"sync"
)

// Together does n pieces of work at once, all with one provider, as one command
// does for n resources. The work must report by its result, and not to the test.
func (e *Env) Together(n int, work func(i int) Diagnostics) Diagnostics {
	e.t.Helper()
	return e.runShared(func(c *command) {
		results := make([]Diagnostics, n)
		var group sync.WaitGroup
		for i := range n {
			group.Go(func() { results[i] = work(i) })
		}
		group.Wait()
		c.ok(slices.Concat(results...))
	})
}

// runShared is a command whose provider serves every run that the work starts.
func (e *Env) runShared(work func(*command)) Diagnostics {
	e.t.Helper()
	return e.run(func(c *command) {
		e.shared = c.Server
		defer func() { e.shared = nil }()
		work(c)
	})
}
