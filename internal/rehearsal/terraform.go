package rehearsal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-oneview/internal/provider"
)

// stopTime is how long an interrupted Terraform has to stop its providers before it is killed.
const stopTime = 10 * time.Second

var (
	// steering variables could add arguments, write logs, or bring the appliance's credentials or hooks.
	steering = regexp.MustCompile(`(?i)^(TF_(CLI_ARGS|LOG|TEMP_LOG|REATTACH)|ONEVIEW_)`)
	// planning variables are those of the provider that change what a plan or an apply does.
	planning = regexp.MustCompile(`(?i)^ONEVIEW_OV_(ALLOW_DESTROY|MAX_SERVERS_STOPPED|API_VERSION)=`)
)

// terraform runs the CLI. In its environment, the last value of a variable counts.
type terraform struct {
	program, folder string
	environment     []string
	// variables are the plan's -var and -var-file.
	variables []string
}

func newTerraform(options Options) (*terraform, error) {
	path, err := exec.LookPath(options.Terraform)
	if err != nil {
		return nil, fmt.Errorf("%w. Name terraform or tofu with -terraform", err)
	}
	path, err = filepath.Abs(path)
	kept := slices.DeleteFunc(slices.Clone(options.Environment), func(variable string) bool {
		return steering.MatchString(variable) && !planning.MatchString(variable)
	})
	return &terraform{program: path, environment: kept, variables: options.Arguments.variables}, err
}

func (t *terraform) getenv(name string) string {
	for _, variable := range slices.Backward(t.environment) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

func (t *terraform) workIn(copied folder) {
	t.folder = copied.path
	t.environment = append(t.environment, "PWD="+copied.path, "TF_DATA_DIR="+copied.data,
		"TF_INPUT=0", "TF_CLI_ARGS=-no-color", "CHECKPOINT_DISABLE=1")
}

// confine points all later commands at the simulator, and at the copy of the state, which is not encrypted.
func (t *terraform) confine(workspace string, simulator provider.Rehearsal) error {
	encoded, err := json.Marshal(simulator)
	t.environment = append(t.environment, "TF_WORKSPACE="+workspace, "TF_ENCRYPTION=",
		provider.EnvRehearsal+"="+string(encoded), provider.EnvEndpoint+"="+simulator.Endpoint)
	return err
}

// output returns what a command printed, also if it failed.
func (t *terraform) output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, t.program, args...)
	command.Dir, command.Env, command.Stderr = t.folder, t.environment, &stderr
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = stopTime
	stdout, err := command.Output()
	if err != nil {
		subcommand, _, _ := strings.Cut(strings.Join(args, " "), " -") // Options may hold secrets.
		printed := bytes.TrimSpace(stderr.Bytes())
		err = fmt.Errorf("%s %s failed: %w\n\n%s", filepath.Base(t.program), subcommand, err, printed)
	}
	return stdout, err
}

// ask runs a command that changes nothing. It needs the variables if the back end or a module's
// source has one, and releases that allow neither refuse them.
func (t *terraform) ask(ctx context.Context, command string, operands ...string) ([]byte, error) {
	words := strings.Fields(command)
	stdout, err := t.output(ctx, slices.Concat(words, operands)...)
	if err == nil || len(t.variables) == 0 {
		return stdout, err
	}
	stdout, again := t.output(ctx, slices.Concat(words, t.variables, operands)...)
	if again != nil && strings.Contains(again.Error(), undefinedFlag) {
		return nil, err
	}
	return stdout, again
}

func (t *terraform) decode(ctx context.Context, value any, command string, operands ...string) error {
	stdout, err := t.ask(ctx, command, operands...)
	if err != nil {
		return err
	}
	if err := json.NewDecoder(bytes.NewReader(jsonIn(stdout))).Decode(value); err != nil {
		return fmt.Errorf("cannot read what %s %s printed: %w", filepath.Base(t.program), command, err)
	}
	return nil
}

var jsonStart = regexp.MustCompile(`(?m)^\{`)

// jsonIn skips the warnings that may come first.
func jsonIn(stdout []byte) []byte {
	start := jsonStart.FindIndex(stdout)
	if start == nil {
		return nil
	}
	return stdout[start[0]:]
}

// change runs a plan or an apply, and joins its errors.
func (t *terraform) change(ctx context.Context, subcommand string, args []string) error {
	stdout, err := t.output(ctx, append([]string{subcommand, "-json"}, args...)...)
	var failures []error
	for line := range bytes.Lines(stdout) {
		var message struct{ Diagnostic diagnostic }
		if json.Unmarshal(line, &message) == nil && message.Diagnostic.Severity == "error" {
			failures = append(failures, message.Diagnostic)
		}
	}
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	return err
}

// diagnostic leaves out the source lines and values that Terraform quotes, which may be secret.
type diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              struct {
		Filename string
		Start    struct{ Line int }
	}
}

func (d diagnostic) Error() string {
	place := d.Address
	if place == "" && d.Range.Filename != "" {
		place = fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line)
	}
	text := strings.TrimSpace(d.Summary + "\n\n" + d.Detail)
	if place == "" {
		return text
	}
	return place + ": " + text
}
