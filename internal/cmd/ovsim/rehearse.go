package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/rehearsal"
	"terraform-provider-oneview/internal/simulator"
)

// exitHarm has the number of exitUsage, so to a rehearsal a wrong flag is a failure.
const exitHarm = 2

const rehearseUsage = `Usage: ovsim rehearse [flags] [-- arguments of terraform plan]

Applies a copy of the configuration in this folder, and of its state, to a copy
of the appliance that the provider's ONEVIEW_OV_* variables name. It changes
none of the three, and reports what was written, stopped, wiped and cut off.
The exit status is 0 if nothing is harmed, 2 if something is, and 1 on failure.

`

type rehearseSettings struct {
	snapshotFile, format string
	simulator            simulator.Options
	rehearsal            rehearsal.Options
}

func rehearse(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	settings, err := parseRehearseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "ovsim: %v\nRun ovsim rehearse -help for the flags. Those of the plan go after \"--\".\n", err)
		return exitFailure
	}
	// Each of these would end the process with the copy of the state still on disk.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	result := runRehearsal(ctx, settings, stderr)
	if _, err := io.WriteString(stdout, formats[settings.format](result)); err != nil {
		fmt.Fprintf(stderr, "ovsim: cannot write the report: %v\n", err)
		return exitFailure
	}
	return result.status()
}

func parseRehearseFlags(args []string, stderr io.Writer) (rehearseSettings, error) {
	s := rehearseSettings{
		simulator: simulator.Options{DiscardRequests: true},
		rehearsal: rehearsal.Options{Folder: ".", Environment: os.Environ(), Progress: stderr},
	}
	flags := flag.NewFlagSet("ovsim rehearse", flag.ContinueOnError)
	flags.StringVar(&s.snapshotFile, "snapshot", "", "`path` of a snapshot to use in place of a new one")
	flags.StringVar(&s.format, "format", "text", "`form` of the report: text, markdown or json")
	flags.StringVar(&s.rehearsal.Terraform, "terraform", "terraform", "name or `path` of terraform or tofu")
	const reads = "`types` of other providers' data sources and ephemeral resources to read, with commas between"
	flags.Func("allow-read", reads, func(list string) error {
		types := strings.Fields(strings.ReplaceAll(list, ",", " "))
		s.rehearsal.AllowedReads = append(s.rehearsal.AllowedReads, types...)
		return nil
	})
	addSwitches(flags, &s.simulator.Switches)

	var planArgs []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, planArgs = args[:i], args[i+1:]
	}
	if err := parse(flags, args, rehearseUsage, stderr); err != nil {
		return s, err
	}
	s.format = strings.ToLower(strings.TrimSpace(s.format))
	switch {
	case flags.NArg() > 0:
		return s, errors.New(`run it in the configuration's folder, and put the plan's arguments after "--"`)
	case formats[s.format] == nil:
		return s, errors.New("-format must be text, markdown or json")
	}
	arguments, err := rehearsal.ParseArguments(planArgs, os.Getenv)
	s.rehearsal.Arguments = arguments
	return s, errors.Join(err, checkSnapshotAlone(flags, s.snapshotFile), checkTaskReply(s.simulator.Switches))
}

func runRehearsal(ctx context.Context, settings rehearseSettings, stderr io.Writer) outcome {
	var result outcome
	var sim *simulator.Simulator
	options := settings.rehearsal
	options.Simulator = func(ctx context.Context) (provider.Rehearsal, error) {
		snap, loaded, err := copyAppliance(ctx, settings, stderr)
		if err != nil {
			return provider.Rehearsal{}, err
		}
		if err := loaded.Listen("127.0.0.1:0"); err != nil {
			return provider.Rehearsal{}, err
		}
		sim, result.skipped = loaded, snap.Skipped
		return provider.Rehearsal{
			Endpoint: sim.URL(), Certificate: string(sim.CertificatePEM()),
			Username: simulator.Username, Password: simulator.Password, CopyOf: snap.Endpoint,
		}, nil
	}
	applied, err := rehearsal.Run(ctx, options)
	result.applied, result.errors = applied, messages(err)
	if sim != nil {
		result.activity = sim.Activity()
		sim.Close()
	}
	return result
}

func copyAppliance(
	ctx context.Context, settings rehearseSettings, stderr io.Writer,
) (*snapshot, *simulator.Simulator, error) {
	if settings.snapshotFile != "" {
		return openSnapshot(settings.snapshotFile, settings.simulator, stderr)
	}
	snap, err := snapshotFromEnvironment(ctx, stderr)
	if err != nil {
		return nil, nil, err
	}
	sim, _, err := snap.load(settings.simulator)
	return snap, sim, err
}

// messages takes joined errors apart.
func messages(err error) (texts []string) {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []string{strings.TrimSpace(err.Error())}
	}
	for _, part := range joined.Unwrap() {
		texts = append(texts, messages(part)...)
	}
	return texts
}
