package power

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	beforeStop = "ov_before_stop"
	afterStart = "ov_after_start"

	// hookGrace is how long a hook gets to clean up after an interrupt.
	hookGrace = 10 * time.Second
	// An error shows this many lines of the bytes that are kept.
	shownLines = 20
	keptBytes  = 16 << 10
	// distinctiveLength is that of a secret which no other value holds by chance.
	distinctiveLength = 8
)

// Hooks are the user's programs, each with its arguments. Either may be empty.
type Hooks struct {
	BeforeStop, AfterStart []string
	// Secrets are the provider's credentials. No variable that holds one reaches a hook.
	Secrets []string
}

func (h Hooks) any() bool { return len(h.BeforeStop)+len(h.AfterStart) > 0 }

// checkAfterStart finds a mistyped program while the server is still in service.
func (h Hooks) checkAfterStart() error {
	if len(h.AfterStart) == 0 {
		return nil
	}
	if _, err := exec.LookPath(h.AfterStart[0]); err != nil {
		return fmt.Errorf("%s could not be run afterwards: %w", afterStart, err)
	}
	return nil
}

// ownPrefixes start the variables of the provider, and of its link to Terraform.
var ownPrefixes = []string{"ONEVIEW_", "PLUGIN_CLIENT_CERT=", "TF_PLUGIN_MAGIC_COOKIE="}

func (h Hooks) withholds(variable string) bool {
	isOwn := func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) }
	_, value, _ := strings.Cut(variable, "=")
	isIn := func(secret string) bool {
		if len(secret) >= distinctiveLength {
			return strings.Contains(value, secret)
		}
		return secret != "" && strings.TrimSpace(value) == secret
	}
	return slices.ContainsFunc(ownPrefixes, isOwn) || slices.ContainsFunc(h.Secrets, isIn)
}

func (t *Turn) runHook(ctx context.Context, name string, hook []string, out *outage) error {
	if len(hook) == 0 {
		return nil
	}
	t.operator.Progress(fmt.Sprintf("Running %s for %q", name, out.name))
	var output tail
	command := exec.CommandContext(ctx, hook[0], hook[1:]...)
	command.Env = append(slices.DeleteFunc(os.Environ(), t.operator.Turns.config.Hooks.withholds),
		"ONEVIEW_PROFILE_NAME="+out.profileName, "ONEVIEW_SERVER_NAME="+out.name, "ONEVIEW_STOP_REASON="+string(out.reason))
	command.Stdout, command.Stderr = &output, &output
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = hookGrace
	err := command.Run()
	text := lastLines(t.operator.Client.Redact(output.String()))
	tflog.Info(ctx, "A hook has ended", map[string]any{"hook": name, "server": out.name, "output": text})
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // It may leave a process behind that holds its output.
		return nil
	case ctx.Err() != nil:
		err = ctx.Err()
	}
	if text == "" {
		return fmt.Errorf("%s failed: %w", name, err)
	}
	return fmt.Errorf("%s failed: %w. Its output ends:\n\n%s", name, err, text)
}

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(chunk []byte) (int, error) {
	t.kept = append(t.kept, chunk...)
	if extra := len(t.kept) - keptBytes; extra > 0 {
		t.kept, t.cut = t.kept[extra:], true
	}
	return len(chunk), nil
}

// String leaves out a word that was cut, since half a secret cannot be masked.
func (t *tail) String() string {
	if t.cut {
		return strings.TrimLeftFunc(string(t.kept), func(r rune) bool { return !unicode.IsSpace(r) })
	}
	return string(t.kept)
}

// lastLines are indented, so that Terraform does not re-wrap them, and have no control characters.
func lastLines(output string) string {
	var shown []string
	for line := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		shown = append(shown, "  "+strings.Map(printable, line))
	}
	return strings.Join(shown[max(0, len(shown)-shownLines):], "\n")
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
