//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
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

var (
	plan    = []string{"plan"}
	apply   = []string{"apply", "-auto-approve"}
	destroy = []string{"destroy", "-auto-approve"}
)

const noChanges = "No changes."

var rows = []row{
	{"plan", "60 requests, 100 MiB, 6x the legacy provider's speed", work{
		title: "Plan of 500", onAppliance: 500, configured: 500, command: plan, says: noChanges,
	}.measure, wallTimeOverFirst},
	{"declared", "0.5x Terraform's CPU", work{
		title: "Plan of 200 declared", onAppliance: 200, configured: 200, command: plan, says: noChanges,
		declared: declared("old"),
	}.measure, cpuOverTerraform},
	{"changed", "1.5x Terraform's CPU", work{
		title: "Plan of 200 declared, all changed", onAppliance: 200, configured: 200, command: plan,
		says: "0 to add, 200 to change, 0 to destroy", declared: declared("old"), edited: declared("new"),
	}.measure, cpuOverTerraform},
	{"apply", "1.2x the tasks", work{
		title: "Apply of 100", configured: 100, taskTime: taskTime, command: apply, afterwards: 100,
	}.measure, wallTimeOverTasks},
	{"destroy", "1.2x the tasks", work{
		title: "Destroy of 100", onAppliance: 100, configured: 100, taskTime: taskTime, command: destroy, afterwards: -100,
	}.measure, wallTimeOverTasks},
	{"one", "9 requests", work{
		title: "Plan of 1 among 2,000", onAppliance: 2000, configured: 1, command: plan, says: noChanges,
	}.measure, wallTimeOverFirst},
	{"scale", "12x the CPU and memory for 10x the profiles", measureScale, usageOverFirst},
}

func cpuOverTerraform(l, _ line) string {
	return fmt.Sprintf("%.2fx Terraform's CPU", l.CPU.Seconds()/l.TerraformCPU.Seconds())
}

func wallTimeOverFirst(l, first line) string {
	return fmt.Sprintf("%.1fx the time", l.wall.Seconds()/first.wall.Seconds())
}

func wallTimeOverTasks(l, _ line) string {
	return fmt.Sprintf("%.2fx the tasks", l.wall.Seconds()/tasksOf100.Seconds())
}

func usageOverFirst(l, first line) string {
	return fmt.Sprintf("%.1fx CPU, %.1fx memory", l.CPU.Seconds()/first.CPU.Seconds(),
		float64(l.PeakBytes)/float64(first.PeakBytes))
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
	// says is what Terraform must print.
	says string
	// declared takes the place of the template, and edited replaces it once the profiles exist.
	declared, edited string
}

func (w work) measure(ctx context.Context, s subject) ([]line, error) {
	if w.declared != "" && !s.ours {
		return nil, nil // Its target is set by Terraform, not by another provider.
	}
	a, err := newAppliance(max(w.onAppliance, w.configured), w.taskTime)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	cli, err := newWorkspace(s, a, cmp.Or(w.declared, fromTemplate))
	if err != nil {
		return nil, err
	}
	defer cli.remove()
	if w.onAppliance > 0 {
		err = cli.seed(ctx, a, w.onAppliance, w.configured)
	}
	cli.arguments = cmp.Or(w.edited, cli.arguments)
	if err = cmp.Or(err, cli.configure(w.configured)); err != nil {
		return nil, err
	}
	if !s.ours {
		w.says = "" // The legacy provider's parallel reads can swap two profiles, so its plan need not be empty.
	}
	l, err := a.measure(w.title, func() (usage, error) { return cli.run(ctx, w.says, w.command...) })
	if got, want := a.profiles(), w.onAppliance+w.afterwards; err == nil && got != want {
		err = fmt.Errorf("the appliance has %d profiles, want %d", got, want)
	}
	return []line{l}, err
}
