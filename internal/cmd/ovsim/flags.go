package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/simulator"
)

// The largest inventory is far above what one appliance manages.
const (
	maxFrames = 2000
	maxRacks  = 20000
)

type settings struct {
	listen, envFile, certFile string
	snapshotFile, reportFile  string
	options                   simulator.Options
}

const (
	serveUsage = `Usage: ovsim [flags]
       ovsim snapshot -o FILE
       ovsim rehearse [flags] [-- arguments of terraform plan]

Runs a simulated HPE OneView appliance until it is interrupted, and then
reports what was done to it. "ovsim snapshot" copies a real one for -snapshot.
"ovsim rehearse" tries the configuration in this folder on such a copy.

`
	snapshotUsage = `Usage: ovsim snapshot -o FILE

Reads the appliance that the provider's ONEVIEW_OV_* variables name into a file
without secrets. It changes nothing there. "ovsim -snapshot FILE" serves the file.

`
)

// parse prints the usage to help when it is asked for.
func parse(flags *flag.FlagSet, args []string, usage string, help io.Writer) error {
	flags.SetOutput(io.Discard)
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	return err
}

func parseSnapshotFlags(args []string, help io.Writer) (path string, err error) {
	flags := flag.NewFlagSet("ovsim snapshot", flag.ContinueOnError)
	flags.StringVar(&path, "o", "", "`path` to write the snapshot to")
	err = parse(flags, args, snapshotUsage, help)
	malformed := path == "" || flags.NArg() > 0
	if err == nil && malformed {
		err = errors.New("the form is: ovsim snapshot -o FILE")
	}
	return path, err
}

func parseFlags(args []string, help io.Writer) (settings, error) {
	s := settings{options: simulator.Options{DiscardRequests: true}}
	flags := s.flags()
	if err := parse(flags, args, serveUsage, help); err != nil {
		return s, err
	}
	if flags.NArg() > 0 {
		return s, fmt.Errorf("unknown command %q", flags.Arg(0))
	}
	if err := cmp.Or(validate(s.options), checkSnapshotAlone(flags, s.snapshotFile)); err != nil {
		return s, err
	}
	// To the simulator zero means the default, and a negative number none.
	s.options.Frames = cmp.Or(s.options.Frames, -1)
	s.options.RackServers = cmp.Or(s.options.RackServers, -1)
	return s, nil
}

func (s *settings) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("ovsim", flag.ContinueOnError)
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8443", "`address` to serve HTTPS on; port 0 picks a free one")
	flags.StringVar(&s.envFile, "env-file", "", "`path` to write the export lines to, once listening")
	flags.StringVar(&s.certFile, "cert-file", "", "`path` to write the certificate to, as PEM")
	flags.StringVar(&s.snapshotFile, "snapshot", "", "`path` of a snapshot to serve in place of the inventory")
	flags.StringVar(&s.reportFile, "report", "", "`path` to write the report to as well, on stopping")
	flags.IntVar(&s.options.Frames, "frames", simulator.DefaultFrames,
		"`number` of Synergy frames, each with 12 blades and a drive enclosure")
	flags.IntVar(&s.options.RackServers, "racks", simulator.DefaultRackServers, "`number` of rack servers")
	flags.IntVar(&s.options.APIVersion, "api-version", simulator.DefaultAPIVersion, "newest API `version` to speak")
	flags.DurationVar(&s.options.Latency, "latency", 0, "delay of every reply, such as 50ms")
	flags.DurationVar(&s.options.TaskTime, "task-time", 0, "time that every task takes, such as 3s")
	flags.DurationVar(&s.options.BootTime, "boot-time", 0, "time that a server stays in its self-test, such as 5s")
	addSwitches(flags, &s.options.Switches)
	return flags
}

func addSwitches(flags *flag.FlagSet, sw *simulator.Switches) {
	flags.StringVar((*string)(&sw.TaskReply), "task-reply", "",
		"`form` of a 202: location, absolute-location, header or body (default Location and body)")
	add := func(value *bool, name, usage string) { flags.BoolVar(value, name, false, usage) }
	addOpposite := func(value *bool, name, usage string) {
		flags.BoolFunc(name, usage+" (default true)", func(text string) error {
			on, err := strconv.ParseBool(text)
			*value = !on
			return err
		})
	}
	add(&sw.IgnoreFilters, "ignore-filters", "ignore the filter of every collection")
	add(&sw.FilterTasksByURI, "filter-tasks-by-uri", "obey a task filter on uri")
	add(&sw.RepeatNextPage, "repeat-next-page", "make the last page name itself as the next")
	add(&sw.LoginBanner, "login-banner", "refuse a login that does not acknowledge the banner")
	add(&sw.DefaultDirectory, "default-directory", "send a login with no domain to the directory")
	add(&sw.EchoPasswords, "echo-passwords", "read iLO passwords back")
	add(&sw.RefuseNullPasswords, "refuse-null-passwords", "refuse a null password when iLO settings change")
	add(&sw.RefuseNoILOAddress, "refuse-no-ilo-address", "refuse a profile on a server whose iLO has no address")
	add(&sw.KeepInitialize, "keep-initialize", "leave a controller's initialize true after use")
	add(&sw.NullJBODDriveName, "null-jbod-drive-name", "accept and drop the name of a logical drive on a JBOD")
	add(&sw.AllowJBODIDGaps, "allow-jbod-id-gaps", "let an update leave gaps in JBOD ids")
	add(&sw.JBODsStayInFrame, "jbods-stay-in-frame", "refuse a JBOD on a blade of another frame")
	addOpposite(&sw.WipeDrivesOnLeave, "keep-drives-on-leave", "keep logical drives when their profile leaves")
	add(&sw.ListChosenDrives, "list-chosen-drives", "name the drives that the appliance chose for a logical drive")
	add(&sw.FixedCachePolicies, "fixed-cache-policies", "refuse to change the cache policies of a logical drive")
	add(&sw.RefuseImportWithDrives, "refuse-import-with-drives", "refuse an import that lists logical drives")
	add(&sw.RefuseShortJBODs, "refuse-short-jbods", "refuse a JBOD or an attachment that leaves its drives open")
	add(&sw.ManualStorageUpdates, "manual-storage-updates", "leave local storage out of an update from the template")
	add(&sw.NoStorageInventory, "no-storage-inventory", "give no server a storage inventory")
	add(&sw.IgnoreShutdown, "ignore-shutdown", "make every server ignore a graceful shutdown")
	add(&sw.CompleteIgnoredShutdown, "complete-ignored-shutdown", "complete the task of an ignored shutdown")
	add(&sw.AllowSamePowerState, "allow-same-power-state", "accept a request for the current power state")
	add(&sw.OldPowerRefusal, "old-power-refusal", "refuse a running server in the words of older releases")
	add(&sw.OnlineBIOS, "online-bios", "let BIOS settings change on a running server")
	add(&sw.NullFirmwareActivation, "null-firmware-activation", "read a firmware activation type back as null")
	add(&sw.WholeSections, "whole-sections", "refuse a profile's section without what HPE's clients always send")
	add(&sw.AnyBIOSSetting, "any-bios-setting", "accept BIOS ids that the hardware type does not list")
	add(&sw.BootNeedsManageBoot, "boot-needs-manage-boot", "refuse a bootable connection without manageBoot")
	addOpposite(&sw.RefuseDeleteInUse, "delete-networks-in-use", "delete a network, network set or uplink set in use")
	add(&sw.PoolsStayDiscovered, "pools-stay-discovered", "ignore the managedPools of a storage system")
	add(&sw.NoDomainsAfterStoreServ, "no-domains-after-storeserv", "give a Primera or Alletra that is added no domains")
	add(&sw.KeepDepartedNetworks, "keep-departed-networks", "leave a network in an uplink set when it leaves a tracked set")
}

// checkSnapshotAlone refuses the flags that a snapshot would overrule, and a
// -snapshot that an unset variable has left empty.
func checkSnapshotAlone(flags *flag.FlagSet, snapshotFile string) (err error) {
	flags.Visit(func(f *flag.Flag) {
		switch {
		case f.Name == "snapshot" && snapshotFile == "":
			err = errors.New("-snapshot needs the path of a file")
		case snapshotFile != "" && slices.Contains([]string{"frames", "racks", "api-version"}, f.Name):
			err = fmt.Errorf("-%s cannot be used with -snapshot, which has its own hardware and API version", f.Name)
		}
	})
	return err
}

func validate(options simulator.Options) error {
	switch {
	case options.Frames < 0 || options.Frames > maxFrames:
		return fmt.Errorf("-frames must be from 0 to %d", maxFrames)
	case options.RackServers < 0 || options.RackServers > maxRacks:
		return fmt.Errorf("-racks must be from 0 to %d", maxRacks)
	case options.APIVersion < simulator.MinAPIVersion || options.APIVersion > simulator.MaxAPIVersion:
		return fmt.Errorf("-api-version must be from %d to %d", simulator.MinAPIVersion, simulator.MaxAPIVersion)
	case options.Latency < 0:
		return errors.New("-latency must not be negative")
	case options.TaskTime < 0:
		return errors.New("-task-time must not be negative")
	case options.BootTime < 0:
		return errors.New("-boot-time must not be negative")
	}
	return checkTaskReply(options.Switches)
}

func checkTaskReply(switches simulator.Switches) error {
	taskReplies := []simulator.TaskReply{
		"", simulator.TaskInLocation, simulator.TaskInAbsoluteLocation, simulator.TaskInHeader, simulator.TaskInBody,
	}
	if !slices.Contains(taskReplies, switches.TaskReply) {
		return errors.New("-task-reply must be location, absolute-location, header or body")
	}
	return nil
}
