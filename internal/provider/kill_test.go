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

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// killDuringTask kills an apply, and its provider, when it first polls a task.
func killDuringTask(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
	t.Helper()
	env.LosesLogins = true
	polled := make(chan struct{})
	notify := sync.OnceFunc(func() { close(polled) })
	defer env.Sim.Inject(simulator.Fault{Path: "/rest/tasks/", Before: func(simulator.Request) { notify() }})()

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
	case <-polled:
	}
	if err := syscall.Kill(-apply.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	<-ended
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
