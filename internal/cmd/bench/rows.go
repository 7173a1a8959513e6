//go:build unix

package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	latency  = 50 * time.Millisecond
	taskTime = 3 * time.Second
	// tasksOf100 is what 100 tasks take at Terraform's default parallelism of 10.
	tasksOf100 = 10 * taskTime
)

// A row is one kind of work.
type row struct {
	name, target string
	measure      func(context.Context, subject) ([]line, error)
	ratio        func(l, first line) string
}

var rows = []row{
	{"plan", "60 requests, 200 MiB, 3x the legacy provider's speed", work{
		title: "Plan of 500", onAppliance: 500, configured: 500, command: []string{"plan", "-detailed-exitcode"},
	}.measure, wallTimeOverFirst},
	{"apply", "1.5x the tasks", work{
		title: "Apply of 100", configured: 100, taskTime: taskTime, command: []string{"apply", "-auto-approve"}, afterwards: 100,
	}.measure, wallTimeOverTasks},
	{"destroy", "1.5x the tasks", work{
		title: "Destroy of 100", onAppliance: 100, configured: 100, taskTime: taskTime, command: []string{"destroy", "-auto-approve"}, afterwards: -100,
	}.measure, wallTimeOverTasks},
	{"one", "8 requests", work{
		title: "Plan of 1 among 2,000", onAppliance: 2000, configured: 1, command: []string{"plan", "-detailed-exitcode"},
	}.measure, wallTimeOverFirst},
	{"scale", "12x the CPU and memory for 10x the profiles", measureScale, usageOverFirst},
}

func wallTimeOverFirst(l, first line) string {
	return fmt.Sprintf("%.1fx the time", l.wall.Seconds()/first.wall.Seconds())
}

func wallTimeOverTasks(l, _ line) string {
	return fmt.Sprintf("%.2fx the tasks", l.wall.Seconds()/tasksOf100.Seconds())
}

func usageOverFirst(l, first line) string {
	return fmt.Sprintf("%.1fx CPU, %.1fx memory", l.CPU.Seconds()/first.CPU.Seconds(), float64(l.PeakBytes)/float64(first.PeakBytes))
}

// work is one Terraform command.
type work struct {
	title string
	// onAppliance profiles exist beforehand. Those that are configured are in state.
	onAppliance, configured int
	// afterwards is by how many the command must change the number of profiles.
	afterwards int
	taskTime   time.Duration
	command    []string
}

func (w work) measure(ctx context.Context, s subject) ([]line, error) {
	a, err := newAppliance(max(w.onAppliance, w.configured), w.taskTime)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	cli, err := newWorkspace(s, a)
	if err != nil {
		return nil, err
	}
	defer cli.remove()
	if w.onAppliance > 0 {
		err = cli.seed(ctx, a, w.onAppliance, w.configured)
	} else {
		err = cli.configure(w.configured)
	}
	if err != nil {
		return nil, err
	}
	// The legacy provider's parallel reads can swap two profiles, so its plan need not be empty.
	command := slices.DeleteFunc(slices.Clone(w.command), func(flag string) bool { return flag == "-detailed-exitcode" && !s.ours })
	l, err := a.measure(w.title, func() (usage, error) { return cli.run(ctx, command...) })
	if got, want := a.profiles(), w.onAppliance+w.afterwards; err == nil && got != want {
		err = fmt.Errorf("the appliance has %d profiles, want %d", got, want)
	}
	return []line{l}, err
}
