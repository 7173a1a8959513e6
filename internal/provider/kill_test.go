//go:build unix

package provider_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// killDuringTask kills an apply, and its provider, when it first polls a task.
func killDuringTask(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
	t.Helper()
	polled := make(chan struct{})
	notify := sync.OnceFunc(func() { close(polled) })
	defer env.Sim.Inject(simulator.Fault{Path: "/rest/tasks/", Before: func(simulator.Request) { notify() }})()
	killWhen(t, env, cli, polled)
}

func killWhen(t *testing.T, env *acctest.Env, cli *acctest.CLI, due <-chan struct{}) {
	t.Helper()
	env.LosesLogins = true
	var output bytes.Buffer
	apply := cli.Command("apply", "-auto-approve")
	apply.Stdout, apply.Stderr, apply.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setpgid: true}
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- apply.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("the apply ended before it could be killed: %v\n%s", err, &output)
	case <-due:
	}
	if err := syscall.Kill(-apply.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	<-ended
}

func TestServerThatAKilledRunStoppedComesBackFirst(t *testing.T) {
	t.Parallel()
	// With one host, the change is made and only the label calls for an apply.
	for _, hosts := range []int{1, 3} {
		t.Run(fmt.Sprint(hosts, " hosts"), func(t *testing.T) {
			t.Parallel()
			config := func(mode string) string {
				return acctest.Block(`resource "oneview_server_profile" "it"`, fmt.Sprint("count = ", hosts),
					`name = "web-${count.index}"`, `hardware_name = "Frame1, bay ${count.index + 1}"`, `stop_group = "web"`,
					`power_state = "on"`, `power_off = "graceful"`, acctest.Block("boot_mode", fmt.Sprintf("mode = %q", mode)))
			}
			env := acctest.New(t, simulator.Options{Frames: 1, BootTime: 100 * time.Millisecond})
			cli := env.CLI(t, config("UEFI"))
			env.ExpectSuccess(cli.Apply())
			cli.Configure(config("UEFIOptimized"))

			due, killed := make(chan struct{}), make(chan struct{})
			env.Sim.Inject(simulator.Fault{
				Method: "PUT", Path: simulator.HardwarePath, Times: 1,
				Match:  func(r simulator.Request) bool { return bytes.Contains(r.Body, []byte(`"On"`)) },
				Before: func(simulator.Request) { close(due); <-killed }, Status: 503,
			})
			killWhen(t, env, cli, due)
			close(killed)
			if stops := env.Sim.Activity().Stops; len(stops) != 1 || !stops[0].LeftOff {
				t.Fatalf("the killed run made the stops %v", stops)
			}

			env.ExpectWarning(cli.Apply(), "last stop was not finished")
			outages := env.Sim.Outages()
			for i, outage := range outages {
				if outage.Until.IsZero() || (i > 0 && outage.From.Before(outages[i-1].Until)) || len(outages) != hosts {
					t.Fatalf("the outages were %v", outages)
				}
			}
			cli.ExpectNoChanges()
		})
	}
}

var printedImport = regexp.MustCompile(`(?s)import \{.*?\}`)

func TestAccKilledCreateIsAdopted(t *testing.T) {
	t.Parallel()
	profile := fmt.Sprintf("hardware_name = %q\npower_state = \"on\"", simulator.BladeName(1, 1)) +
		acctest.Block("local_storage", acctest.BootMirror, acctest.JBOD(1, "data", 2, "")) + iloSettingsBlock(iloAccount("ops", "ops-Secret-1"))
	withData := acctest.Want{"state": "Normal", "localStorage.sasLogicalJBODs.0.name": "data", "localStorage.controllers.0.logicalDrives.0.name": "boot"}
	for name, c := range map[string]struct {
		typeName, collection, body string
		running                    bool
		want                       acctest.Want
	}{
		"profile whose task has ended":  {"oneview_server_profile", simulator.ProfilesPath, profile, false, withData},
		"profile whose task runs":       {"oneview_server_profile", simulator.ProfilesPath, profile, true, withData},
		"network without its bandwidth": {ethernetResource, simulator.EthernetNetworksPath, "vlan_id = 10" + bandwidthBlock, false, acctest.Want{"vlanId": "10"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t)
			cli := env.CLI(t, acctest.Block(fmt.Sprintf(`resource %q "it"`, c.typeName), `name = "web"`, c.body))
			release := env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskCreate, Hold: true, Times: 1})
			killDuringTask(t, env, cli)
			if !c.running {
				release()
			}
			// The task goes on for as long as nobody waits for it.
			env.Sim.Inject(simulator.Fault{Path: "/rest/tasks/", Before: func(simulator.Request) { release() }})

			refused := cli.Apply()
			left := env.Sim.URI(c.collection, "web")
			env.ExpectError(refused, "adopt it with", "import {", left)
			cli.Write("import.tf", strings.Replace(printedImport.FindString(refused.Errors()), "<name of this resource>", "it", 1))
			env.ExpectSuccess(cli.Apply())
			release()
			cli.ExpectNoChanges()
			env.ExpectNames(c.collection, "web")
			env.Expect(env.Get(left), c.want)
		})
	}
}
