//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

const (
	// meteredVariable names the provider that this program stands in for.
	meteredVariable = "BENCH_PROVIDER"
	// usageVariable names the file to which it adds what that provider used.
	usageVariable = "BENCH_USAGE"
)

type usage struct {
	CPU       time.Duration
	PeakBytes int64
	// TerraformCPU is that of the CLI itself, in the same run.
	TerraformCPU time.Duration `json:"-"`
}

func usageOf(process *os.ProcessState) usage {
	used := usage{CPU: process.UserTime() + process.SystemTime()}
	if details, ok := process.SysUsage().(*syscall.Rusage); ok {
		//nolint:unconvert // It has 32 bits on some systems.
		if used.PeakBytes = int64(details.Maxrss); runtime.GOOS != "darwin" {
			used.PeakBytes <<= 10
		}
	}
	return used
}

// meterProvider runs a provider on Terraform's behalf, since only its parent can
// learn what a process used.
func meterProvider() error {
	provider := exec.Command(os.Getenv(meteredVariable))
	provider.Env = append(os.Environ(), meteredVariable+"=")
	provider.Stdin, provider.Stdout, provider.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := provider.Run(); err != nil {
		return err
	}
	file, err := os.OpenFile(os.Getenv(usageVariable), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(usageOf(provider.ProcessState)), file.Close())
}

// totalUsage adds up the processes that Terraform starts, one after another, for a command.
func totalUsage(path string) (total usage, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return usage{}, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var one usage
		if err := decoder.Decode(&one); err != nil {
			return usage{}, err
		}
		total = usage{CPU: total.CPU + one.CPU, PeakBytes: max(total.PeakBytes, one.PeakBytes)}
	}
	return total, nil
}
