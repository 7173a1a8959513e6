package acctest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/simulator"
)

// providerDirectory builds the provider, unless another package's tests have.
var providerDirectory = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", err
	}
	root := strings.TrimSpace(string(module))
	directory := filepath.Join(root, ".tools", "acctest", "provider")
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-C", root, "-ldflags=-s", "-o", directory, ".")
	// On one file system Go renames the binary into place, so no other package sees half of it.
	build.Env = append(os.Environ(), "GOTMPDIR="+filepath.Dir(directory))
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return directory, nil
})

const providerSource = "hewlettpackard/oneview"

// CLI is the real Terraform, in a folder of its own. It serves what Terraform's
// test library cannot: for_each, signals, logs and generated configuration.
// It runs the provider's binary for [CLI.Command], or if Environment has more than TF_VAR_ variables.
type CLI struct {
	Directory string
	// Environment is added to each command's.
	Environment []string

	env *Env
	// installed is true once the CLI's configuration says where a binary is.
	installed bool
}

// CLI prepares a folder with the configuration. Nothing is destroyed afterwards.
func (e *Env) CLI(t testing.TB, config string) *CLI {
	t.Helper()
	c := &CLI{Directory: t.TempDir(), env: e}
	c.Write("terraformrc", "provider_installation {}\n")
	c.Configure(config)
	return c
}

func (c *CLI) built() string {
	c.env.t.Helper()
	directory, err := providerDirectory()
	if err != nil {
		c.env.t.Fatalf("building the provider: %v", err)
	}
	return directory
}

// UseBinary has every command run the provider's binary.
func (c *CLI) UseBinary() { c.UseProvider(c.built()) }

// UseProvider chooses the folder that holds the provider's binary.
func (c *CLI) UseProvider(directory string) {
	c.Write("terraformrc", Block("provider_installation",
		Block("dev_overrides", fmt.Sprintf("%q = %q", providerSource, directory))))
	c.installed = true
}

// UseMirror offers the provider to "terraform init", in place of the development
// override. The mirror is the only source, so no registry is asked.
func (c *CLI) UseMirror() {
	c.env.t.Helper()
	mirror := filepath.Join(c.Directory, ".mirror")
	host := cmp.Or(os.Getenv("TF_ACC_PROVIDER_HOST"), "registry.terraform.io")
	release := filepath.Join(mirror, host, "hewlettpackard", "oneview", "12.1.0", runtime.GOOS+"_"+runtime.GOARCH)
	if err := os.CopyFS(release, os.DirFS(c.built())); err != nil {
		c.env.t.Fatalf("%v", err)
	}
	c.Write("terraformrc", Block("provider_installation", Block("filesystem_mirror", fmt.Sprintf("path = %q", mirror))))
	c.installed = true
}

// UseVariables gives the commands the appliance in ONEVIEW_OV_*.
func (c *CLI) UseVariables() {
	c.Environment = append(c.Environment, "ONEVIEW_OV_ENDPOINT="+c.env.Sim.URL(), "ONEVIEW_OV_USER="+simulator.Username,
		"ONEVIEW_OV_PASSWORD="+simulator.Password, "ONEVIEW_OV_CA_CERTIFICATE="+string(c.env.Sim.CertificatePEM()))
}

// Configure replaces the configuration, and adds a provider block if it has none.
func (c *CLI) Configure(config string) {
	c.Write("main.tf", c.env.WithProvider(config))
	c.Write("versions.tf", Block("terraform",
		Block("required_providers", `oneview = { source = "hewlettpackard/oneview" }`)))
}

// Write writes a file in the folder.
func (c *CLI) Write(name, content string) {
	c.env.t.Helper()
	if err := os.WriteFile(filepath.Join(c.Directory, name), []byte(content), 0o600); err != nil {
		c.env.t.Fatalf("%v", err)
	}
}

// Read reads a file in the folder.
func (c *CLI) Read(name string) string {
	c.env.t.Helper()
	content, err := os.ReadFile(filepath.Join(c.Directory, name))
	if err != nil {
		c.env.t.Fatalf("%v", err)
	}
	return string(content)
}

// TerraformPath names the CLI that the tests run.
func TerraformPath() string { return cmp.Or(os.Getenv("TF_ACC_TERRAFORM_PATH"), "terraform") }

// Command returns a command of Terraform's that has not been started.
func (c *CLI) Command(args ...string) *exec.Cmd { return c.Program(TerraformPath(), args...) }

var callersSetting = regexp.MustCompile(`^(TF|TG|TERRAGRUNT|ONEVIEW)_`)

// Program is [CLI.Command] for any program. It sees none of the caller's
// settings for Terraform, for Terragrunt or for an appliance.
func (c *CLI) Program(name string, args ...string) *exec.Cmd {
	if !c.installed {
		c.UseBinary()
	}
	return c.command(name, args...)
}

func (c *CLI) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	inherited := slices.DeleteFunc(os.Environ(), callersSetting.MatchString)
	command.Dir = c.Directory
	own := []string{
		"CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_CLI_CONFIG_FILE=" + filepath.Join(c.Directory, "terraformrc"),
		// Making keys for each start of the provider is a third of a small command.
		"TF_DISABLE_PLUGIN_TLS=1",
	}
	command.Env = slices.Concat(inherited, own, c.Environment)
	if c.env.consents.Load() {
		command.Env = append(command.Env, lifecycle.EnvAllowDestroy+"=*")
	}
	return command
}

// Result is what a plan, apply or destroy reported.
type Result struct {
	Diagnostics
	// Actions has the planned action of each resource that changes or is imported.
	Actions map[string]string
	// Output is all that was printed.
	Output string
}

// Run runs a subcommand that has a -json flag.
func (c *CLI) Run(subcommand string, args ...string) Result {
	c.env.t.Helper()
	output, err := c.output(append([]string{subcommand, "-json"}, args...)...)
	result := Result{Actions: map[string]string{}, Output: string(output)}
	for line := range bytes.Lines(output) {
		var message struct {
			Type       string
			Diagnostic struct{ Severity, Summary, Detail string }
			Change     struct {
				Resource struct{ Addr string }
				Action   string
			}
		}
		_ = json.Unmarshal(line, &message) // Other lines stay in Output.
		switch d := message.Diagnostic; {
		// The data source of a check block is read in every apply, and that is no change.
		case message.Type == "planned_change" && message.Change.Action != "read":
			result.Actions[message.Change.Resource.Addr] = message.Change.Action
		case d.Severity == "error":
			result.add(tfprotov6.DiagnosticSeverityError, d.Summary, d.Detail)
		case d.Severity == "warning" && !strings.Contains(d.Summary, "development overrides"):
			result.add(tfprotov6.DiagnosticSeverityWarning, d.Summary, d.Detail)
		}
	}
	c.env.skipIfNotLent(result.Errors())
	if err != nil && result.Errors() == "" || strings.Contains(result.Output, lifecycle.PanicSummary) {
		c.env.t.Fatalf("terraform %s: %v\n%s", subcommand, err, output)
	}
	return result
}

func (r *Result) add(severity tfprotov6.DiagnosticSeverity, summary, detail string) {
	r.Diagnostics = append(r.Diagnostics, &tfprotov6.Diagnostic{Severity: severity, Summary: summary, Detail: detail})
}

// Apply is "terraform apply -auto-approve".
func (c *CLI) Apply(args ...string) Diagnostics {
	c.env.t.Helper()
	return c.Run("apply", append([]string{"-auto-approve"}, args...)...).Diagnostics
}

// Destroy fails the test unless "terraform destroy" succeeds.
func (c *CLI) Destroy(args ...string) {
	c.env.t.Helper()
	c.env.ExpectSuccess(c.Apply(append([]string{"-destroy"}, args...)...))
}

// ExpectNoChanges fails the test unless the plan is empty.
func (c *CLI) ExpectNoChanges(args ...string) {
	c.env.t.Helper()
	if plan := c.Run("plan", args...); plan.Errors() != "" || len(plan.Actions) > 0 {
		c.env.t.Fatalf("the plan is not empty:\n%s", c.Text(append([]string{"plan", "-no-color"}, args...)...))
	}
}

// Text runs any command, and returns what it printed.
func (c *CLI) Text(args ...string) string {
	output, _ := c.output(args...)
	c.env.skipIfNotLent("")
	return string(output)
}

// Output returns the value of an output.
func (c *CLI) Output(name string) string { return c.Text("output", "-raw", name) }
