//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"terraform-provider-oneview/internal/acctest/fleet"
	"terraform-provider-oneview/internal/provider"
)

// inProcessVariable makes this program the provider, and its own Terraform. The
// real one is too slow for thousands of instances.
const inProcessVariable = "BENCH_IN_PROCESS"

// inProcessPlan is what that process reads from its standard input.
type inProcessPlan struct {
	Appliance fleet.Appliance
	URIs      []string
}

func measureScale(ctx context.Context, s subject) (lines []line, _ error) {
	if !s.ours {
		return nil, nil
	}
	for _, size := range []int{500, 5000} {
		l, err := measureInProcess(ctx, size)
		if err != nil {
			return nil, err
		}
		lines = append(lines, l)
	}
	return lines, nil
}

func measureInProcess(ctx context.Context, size int) (line, error) {
	a, err := newAppliance(size, 0)
	if err != nil {
		return line{}, err
	}
	defer a.Close()
	uris, err := a.seeder.Profiles(size)
	if err != nil {
		return line{}, err
	}
	plan := inProcessPlan{fleet.Appliance{Endpoint: a.URL, CertificatePEM: string(a.certificatePEM())}, uris}
	return a.measure(fmt.Sprintf("Plan of %d in process", size), func() (usage, error) { return plan.run(ctx) })
}

// run goes through meterProvider, because Linux starts a process's peak memory
// at that of its parent, and this one holds the simulator.
func (p inProcessPlan) run(ctx context.Context) (usage, error) {
	self, err := os.Executable()
	if err != nil {
		return usage{}, err
	}
	used, err := os.CreateTemp("", "oneview-bench")
	if err != nil {
		return usage{}, err
	}
	defer func() { _, _ = used.Close(), os.Remove(used.Name()) }()
	input, _ := json.Marshal(p) // Strings always encode.
	command := exec.CommandContext(ctx, self)
	command.Env = append(environment(), inProcessVariable+"=1", meteredVariable+"="+self, usageVariable+"="+used.Name())
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	if err := command.Run(); err != nil {
		return usage{}, err
	}
	return totalUsage(used.Name())
}

func planInProcess() error {
	var plan inProcessPlan
	if err := json.NewDecoder(os.Stdin).Decode(&plan); err != nil {
		return err
	}
	provider.Tune()
	outcome, err := fleet.Plan(context.Background(), plan.Appliance, plan.URIs)
	if err == nil && outcome != (fleet.Outcome{}) {
		err = fmt.Errorf("the plan is not empty: %+v", outcome)
	}
	return err
}
