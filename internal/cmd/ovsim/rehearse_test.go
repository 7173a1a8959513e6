package main

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	requirements = "terraform {\nrequired_providers {\noneview = { source = \"hewlettpackard/oneview\" }\n}\n}\n"
	// A new boot mode needs the server off.
	host = `
variable "mode" { default = "UEFIOptimized" }
resource "oneview_server_profile" "db" {
  name          = "db"
  hardware_name = "Frame1, bay 1"
  power_state   = "on"
  power_off     = "graceful"
  boot_mode {
    manage_mode = true
    mode        = var.mode
  }
}
`
)

// stateServer is an HTTP back end.
type stateServer struct {
	mu     sync.Mutex
	state  []byte
	writes int
}

func (s *stateServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method == http.MethodGet {
		_, _ = w.Write(s.state)
		return
	}
	s.writes++
	if r.Method == http.MethodPost {
		s.state, _ = io.ReadAll(r.Body)
	}
}

func (s *stateServer) written() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writes
}

// site is a user's repository, whose root module is in live/, with its appliance and back end.
type site struct {
	env                   *acctest.Env
	cli                   *acctest.CLI
	backend               *stateServer
	backendURL            string
	programs, temp, files string
}

func newSite(t *testing.T) *site {
	env := acctest.New(t, simulator.Options{Frames: 1})
	files, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &site{env: env, cli: env.CLI(t, ""), backend: &stateServer{}, programs: t.TempDir(), files: files}
	server := httptest.NewServer(s.backend)
	t.Cleanup(server.Close)
	s.backendURL = server.URL
	// A test's own folder has too long a name for a provider's socket.
	temp, err := os.MkdirTemp("", "tmp")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	s.temp = temp
	s.cli.UseProvider(s.programs)
	s.cli.Write("terraformrc", installPrograms(t, s.programs))
	s.cli.UseVariables()
	s.cli.Environment = append(s.cli.Environment, "TMPDIR="+temp, "TERRAFORM="+acctest.TerraformPath(),
		"PATH="+s.programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	return s
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	command := s.cli.Program(program, args...)
	command.Dir = filepath.Join(s.files, "live")
	return command
}

func (s *site) terraform(t *testing.T, args ...string) {
	t.Helper()
	expectStatus(t, 0, s.command(acctest.TerraformPath(), args...))
}

func (s *site) rehearse(args ...string) *exec.Cmd {
	return s.command(filepath.Join(s.programs, "ovsim"), append([]string{"rehearse", "-terraform", acctest.TerraformPath()}, args...)...)
}

func with(command *exec.Cmd, variables ...string) *exec.Cmd {
	command.Env = append(command.Env, variables...)
	return command
}

func expectStatus(t *testing.T, want int, command *exec.Cmd) (stdout string) {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	printed, err := command.Output()
	if got := command.ProcessState.ExitCode(); got != want {
		t.Fatalf("%s: exit status %d (%v), want %d:\n%s\n%s", command, got, err, want, printed, &stderr)
	}
	return string(printed)
}

// watch returns a check that nothing real has changed since, and that no copy is left.
func (s *site) watch(t *testing.T) (check func()) {
	writes, stateWrites, files := s.env.Writes(), s.backend.written(), contents(t, s.files)
	sessions := s.env.Sim.OpenSessions()
	return func() {
		t.Helper()
		if got := s.env.Sim.OpenSessions() - sessions; got > 0 {
			t.Errorf("%d sessions were left open", got)
		}
		if got := writes(); len(got) > 0 {
			t.Errorf("the appliance got %q", got)
		}
		if got := s.backend.written() - stateWrites; got > 0 {
			t.Errorf("the back end got %d writes or locks", got)
		}
		if diff := cmp.Diff(files, contents(t, s.files)); diff != "" {
			t.Errorf("the user's files changed:\n%s", diff)
		}
		if left, _ := filepath.Glob(filepath.Join(s.temp, "ovsim*")); len(left) > 0 {
			t.Errorf("%q is left", left)
		}
	}
}

// waitForApply returns once Terraform has locked the copy of the state for an apply.
func (s *site) waitForApply(t *testing.T) {
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		locks, _ := filepath.Glob(filepath.Join(s.temp, "ovsim-*", "root", s.files, "live", ".terraform.tfstate.lock.info"))
		for _, lock := range locks {
			if holder, _ := os.ReadFile(lock); strings.Contains(string(holder), "OperationTypeApply") {
				return
			}
		}
	}
	t.Error("the apply did not start")
}

func contents(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		files[path] = fmt.Sprint(info.Size(), info.ModTime())
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestRehearseReachesNothingReal(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	connection := fmt.Sprintf("ov_endpoint = %q\nov_username = %q\nov_password = %q\nov_sslverify = false",
		s.env.Sim.URL()+"/", simulator.Username, simulator.Password)
	marker := filepath.Join(s.files, "provisioned")
	writeTree(t, s.files, map[string]string{
		"live/main.tf": requirements + acctest.Block("terraform", `backend "local" {}`) +
			acctest.Block(`provider "oneview"`, `alias = "named"`, connection) + `
			variable "mode" { default = "UEFIOptimized" }
			variable "scripts" { default = 0 }
			variable "ready" { default = null }
			module "host" {
			  source    = "../modules/host"
			  providers = { oneview = oneview.named }
			  mode      = var.mode
			  scripts   = var.scripts
			  ready     = var.ready
			}`,
		"live/z_override.tf.json": fmt.Sprintf(
			`{"terraform": {"backend": {"http": {"address": %[1]q, "lock_address": %[1]q, "unlock_address": %[1]q}}}}`, s.backendURL),
		"modules/host/main.tf": requirements + strings.Replace(host, "power_off", "ready_address = var.ready\npower_off", 1) +
			"variable \"scripts\" {}\nvariable \"ready\" {}",
		"modules/host/script.tf.json": fmt.Sprintf(`{"resource": {"terraform_data": {"script": {"count": "${var.scripts}",
			"provisioner": {"local-exec": {"command": "touch '%s'"}}}}}}`, marker),
		"new mode.tfvars": `mode = "UEFI"`,
	})
	s.terraform(t, "init")
	s.terraform(t, "apply", "-auto-approve")

	t.Run("a restart", func(t *testing.T) {
		defer s.watch(t)()
		printed := expectStatus(t, exitHarm, with(s.rehearse("-format", "json"), "ONEVIEW_OV_READ_ONLY=true",
			"TF_CLI_ARGS_plan=-var-file='../new mode.tfvars' -out="+marker, "TF_CLI_ARGS_apply=-state-out="+marker,
			"TF_LOG=info", "TF_LOG_PATH="+marker))
		var got jsonOutcome
		if err := json.Unmarshal([]byte(printed), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]jsonStop{{Server: "Frame1, bay 1", Profile: "db", Cause: "shut down"}}, got.Stopped); diff != "" {
			t.Error(diff)
		}
		expectText(t, printed, `"result": "harmful"`, `"wiped": []`, `"cut_off": []`, `"errors": []`, `"method": "PUT"`)
	})
	t.Run("a restart with hooks and a ready address", func(t *testing.T) {
		defer s.watch(t)()
		var probes atomic.Int64
		ready := httptest.NewUnstartedServer(nil)
		ready.Config.ConnState = func(net.Conn, http.ConnState) { probes.Add(1) }
		ready.Start()
		defer ready.Close()
		hook := fmt.Sprintf(`["touch", %q]`, marker)
		command := s.rehearse("--", "-var", "mode=UEFI", "-var", "ready="+ready.Listener.Addr().String())
		printed := expectStatus(t, exitHarm, with(command, "ONEVIEW_OV_BEFORE_STOP="+hook, "ONEVIEW_OV_AFTER_START="+hook))
		expectText(t, printed, "Frame1, bay 1", "shut down")
		if probes.Load() > 0 || len(s.env.Sim.ILORequests()) > 0 {
			t.Errorf("the address had %d events, and the iLOs got %v", probes.Load(), s.env.Sim.ILORequests())
		}
	})
	t.Run("Ctrl-C", func(t *testing.T) {
		defer s.watch(t)()
		// The provider waits for a server that never stops, so the apply cannot end by itself.
		command := s.rehearse("-ignore-shutdown", "-complete-ignored-shutdown", "--", "-var", "mode=UEFI")
		var stdout strings.Builder
		command.Stdout = &stdout
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		s.waitForApply(t)
		_ = command.Process.Signal(os.Interrupt)
		if _ = command.Wait(); command.ProcessState.ExitCode() != exitFailure {
			t.Errorf("it ended with %s", command.ProcessState)
		}
		expectText(t, stdout.String(), "the rehearsal was interrupted")
	})
	t.Run("an old provider", func(t *testing.T) {
		defer s.watch(t)()
		printed := expectStatus(t, exitFailure, with(s.rehearse("--", "-var", "mode=UEFI"), "OLD_RELEASE=true"))
		expectText(t, printed, "cannot be kept from the real appliance", "failed before its apply")
		if strings.Contains(printed, "No writes") {
			t.Errorf("a failure passes for a clean run:\n%s", printed)
		}
	})
	t.Run("a provisioner", func(t *testing.T) {
		defer s.watch(t)()
		expectText(t, expectStatus(t, exitFailure, s.rehearse("--", "-var=scripts=1")),
			"module.host.terraform_data.script[0] would run a provisioner", "-target")
	})
	t.Run("the copy of another appliance", func(t *testing.T) {
		defer s.watch(t)()
		other := acctest.New(t, simulator.Options{Frames: 1}).Sim
		command := with(s.rehearse(), "ONEVIEW_OV_ENDPOINT="+other.URL(), "ONEVIEW_OV_CA_CERTIFICATE="+string(other.CertificatePEM()))
		expectText(t, expectStatus(t, exitFailure, command), "this rehearsal has a copy of "+other.URL())
	})
}

func TestPipelineExample(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("the example needs jq")
	}
	s := newSite(t)
	script := func(name string, args ...string) *exec.Cmd {
		path, _ := filepath.Abs("../../../examples/pipeline/" + name)
		return s.command(path, args...)
	}
	writeTree(t, s.files, map[string]string{
		"live/main.tf": requirements + host + `resource "oneview_scope" "team" { name = terraform.workspace }`,
	})
	s.terraform(t, "init")
	s.terraform(t, "workspace", "new", "prod")
	s.terraform(t, "apply", "-auto-approve")
	// What has gone from the appliance is made again in the rehearsal, as in the apply.
	s.env.Send(http.MethodDelete, s.env.URI(simulator.ScopesPath, "prod"), nil)

	writes, states := s.env.Writes(), filepath.Join(s.files, "live", "terraform.tfstate.d")
	state := acctest.ReadFile(t, states, "prod", "terraform.tfstate")
	expectText(t, expectStatus(t, exitHarm, script("review.sh", "-var", "mode=UEFI")),
		"**This change does harm: 1 stopped, 0 wiped, 0 cut off.**", `    POST /rest/scopes "prod"`,
		"### Servers stopped (1)\n\n    \"Frame1, bay 1\" with profile \"db\"", "this change stops a running server")
	expectStatus(t, 1, script("apply.sh"))
	if got := writes(); len(got) > 0 || state != acctest.ReadFile(t, states, "prod", "terraform.tfstate") {
		t.Fatalf("before the approval, the state changed or the appliance got %q", got)
	}
	expectStatus(t, 0, with(script("apply.sh"), "HARM_APPROVED=true"))
	if stops := s.env.Sim.Activity().Stops; len(stops) != 1 || stops[0].Profile != "db" {
		t.Errorf("the apply stopped %v", stops)
	}

	expectText(t, expectStatus(t, 0, script("review.sh", "-var", "mode=UEFI")), "This change harms nothing.")

	defer s.watch(t)()
	expectText(t, expectStatus(t, exitFailure, with(s.rehearse(), "TF_WORKSPACE=prdo")), `"prdo"`, "does not exist")
}

func TestRehearseFailsOnAWrongFlag(t *testing.T) {
	for want, args := range map[string][]string{
		"not defined: -frames":   {"-frames", "2"},
		"text, markdown or json": {"-format", "yaml"},
		"needs the path":         {"-snapshot", ""},
		`after "--"`:             {"live"},
		"cannot take -state":     {"--", "-state=terraform.tfstate"},
	} {
		var output strings.Builder
		if status := run(t.Context(), append([]string{"rehearse"}, args...), &output, &output); status != exitFailure {
			t.Errorf("%q: exit status %d", args, status)
		}
		expectText(t, output.String(), want)
	}
}

func TestFailureOutranksHarmAndNamesStayText(t *testing.T) {
	result := outcome{applied: true, activity: simulator.Activity{Wiped: []string{"JBOD\n# <b>"}}, errors: []string{"one\n\ntwo"}}
	if result.status() != exitFailure {
		t.Errorf("exit status %d", result.status())
	}
	expectText(t, result.markdown(), "may be incomplete", "### Errors (1)\n\n    one\n    \n    two\n", "    JBOD\n    # <b>\n")
	for _, activity := range []simulator.Activity{{Wiped: []string{"JBOD"}}, {CutOff: []simulator.CutOff{{}}}} {
		if status := (outcome{applied: true, activity: activity}).status(); status != exitHarm {
			t.Errorf("%+v: exit status %d", activity, status)
		}
	}
}
