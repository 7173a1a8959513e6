//go:build unix

package provider_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// Terraform would inherit the ignoring of SIGHUP from a test that runs under nohup, but no handler.
func init() {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
}

// signalApply starts an apply in a process group of its own, and signals that group
// when due is closed. The first function waits for Terraform, and the second for its provider.
func signalApply(t *testing.T, cli *acctest.CLI, due <-chan struct{}, signal syscall.Signal) (awaitTerraform, awaitProvider func()) {
	t.Helper()
	// Every process of the apply inherits this pipe, so it ends with the last of them.
	alive, inherited, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = alive.Close() })
	var output bytes.Buffer
	apply := cli.Command("apply", "-auto-approve")
	apply.Stdout, apply.Stderr, apply.ExtraFiles = &output, &output, []*os.File{inherited}
	apply.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	_ = inherited.Close()
	ended := make(chan error, 1)
	go func() { ended <- apply.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("the apply ended before its signal: %v\n%s", err, &output)
	case <-due:
	}
	if err := syscall.Kill(-apply.Process.Pid, signal); err != nil {
		t.Fatal(err)
	}
	return sync.OnceFunc(func() { <-ended }), func() { _, _ = io.Copy(io.Discard, alive) }
}

func TestSIGTERMKeepsWhatWasCreated(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	cli := env.CLI(t, acctest.Block(`resource "oneview_server_profile" "it"`, "count = 3", `name = "web-${count.index}"`, acctest.Blade))
	defer env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskCreate, Hold: true})()
	var mu sync.Mutex
	polled, due := map[string]bool{}, make(chan struct{})
	notify := sync.OnceFunc(func() { close(due) })
	env.Sim.Inject(simulator.Fault{Path: simulator.TasksPath + "/", Before: func(r simulator.Request) {
		mu.Lock()
		defer mu.Unlock()
		if polled[r.Path] = true; len(polled) == 3 {
			notify()
		}
	}})
	awaitTerraform, _ := signalApply(t, cli, due, syscall.SIGTERM)
	awaitTerraform()

	env.ExpectNames(simulator.ProfilesPath, "web-0", "web-1", "web-2")
	state := cli.Read("terraform.tfstate")
	for _, profile := range env.List(simulator.ProfilesPath) {
		if !strings.Contains(state, profile.String("uri")) {
			t.Errorf("%s is on the appliance, and not in state", profile.String("name"))
		}
	}
}

func TestStoppedServerIsStartedAfterASignal(t *testing.T) {
	t.Parallel()
	config := func(mode string) string {
		return acctest.Block(`resource "oneview_server_profile" "it"`, `name = "web"`, `power_state = "on"`, `power_off = "graceful"`,
			fmt.Sprintf("hardware_name = %q", simulator.BladeName(1, 1)), acctest.Block("boot_mode", fmt.Sprintf("mode = %q", mode)))
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t)
			cli := env.CLI(t, config("UEFI"))
			env.ExpectSuccess(cli.Apply())
			cli.Configure(config("UEFIOptimized"))
			power := func() string { return env.Doc(simulator.HardwarePath, simulator.BladeName(1, 1)).String("powerState") }

			// The first update is refused, and the second is held with the server off.
			due, held := make(chan struct{}), make(chan func(), 1)
			env.Sim.Inject(simulator.Fault{Method: "PUT", Path: simulator.ProfilesPath, Skip: 1, Times: 1, Before: func(simulator.Request) {
				held <- env.Sim.InjectTask(simulator.TaskFault{Category: "server-profiles", Hold: true})
				env.Sim.Inject(simulator.Fault{Path: simulator.TasksPath + "/", Times: 1, Before: func(simulator.Request) { close(due) }})
			}})
			awaitTerraform, awaitProvider := signalApply(t, cli, due, signal)
			if signal == syscall.SIGHUP {
				awaitTerraform()
			}
			if got := power(); got != "Off" {
				t.Errorf("the server is %s during its change", got)
			}
			release := <-held
			release()
			awaitTerraform()
			awaitProvider()
			if got := power(); got != "On" {
				t.Errorf("the server was left %s", got)
			}
		})
	}
}
