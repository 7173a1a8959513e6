// Command ovsim runs a simulated HPE OneView appliance until it is interrupted.
// "ovsim snapshot" copies a real one into a file that it can serve, and
// "ovsim rehearse" applies a configuration to such a copy.
//
// A running ovsim prints the shell commands that point the provider at it on
// standard output, and everything else on standard error.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	if len(args) > 0 && args[0] == "rehearse" {
		return rehearse(ctx, args[1:], stdout, stderr)
	}
	command, err := parseCommand(args, stdout, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "ovsim: %v\nRun ovsim -help for the flags.\n", err)
		return exitUsage
	}
	if err := command(ctx); err != nil {
		fmt.Fprintf(stderr, "ovsim: %v\n", err)
		return exitFailure
	}
	return 0
}

func parseCommand(args []string, stdout, stderr io.Writer) (func(context.Context) error, error) {
	if len(args) > 0 && args[0] == "snapshot" {
		path, err := parseSnapshotFlags(args[1:], stderr)
		return func(ctx context.Context) error { return saveSnapshot(ctx, path, stdout, stderr) }, err
	}
	settings, err := parseFlags(args, stderr)
	return func(ctx context.Context) error { return serve(ctx, settings, stdout, stderr) }, err
}
