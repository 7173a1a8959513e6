package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/client"
)

// PanicSummary heads the diagnostic of a recovered panic.
const PanicSummary = "Internal error in the OneView provider"

// PanicDetail describes a recovered panic. Call it while the stack unwinds.
func PanicDetail(recovered any) string {
	return fmt.Sprintf("This is a bug in the provider: please report it with the text below.\n\n%v\n\n%s", recovered, debug.Stack())
}

// ArgumentError blames a top-level argument, so that Terraform shows its line.
type ArgumentError struct {
	Argument string
	Err      error
}

func (e *ArgumentError) Error() string { return e.Err.Error() }
func (e *ArgumentError) Unwrap() error { return e.Err }

// Reporter adds diagnostics about one object, without secrets.
type Reporter struct {
	noun, name string
	diags      *diag.Diagnostics
	client     *client.Client
	progress   func(message string)
}

// Subject is the object's kind and name, such as: server profile "db-01".
func (r Reporter) Subject() string { return fmt.Sprintf("%s %q", r.noun, r.name) }

// warning guards the diagnostics, since a change may work on several servers at once.
var warning sync.Mutex

// Warn adds a warning. Its summary names the object, because Terraform folds
// warnings that share one.
func (r Reporter) Warn(summary, detail string) {
	warning.Lock()
	defer warning.Unlock()
	r.diags.AddWarning(sentence(r.Subject())+": "+summary, r.Redact(detail))
}

// Fail reports an error, if there is one.
func (r Reporter) Fail(verb string, err error) {
	if err != nil {
		r.FailAs(fmt.Sprintf("Cannot %s %s", verb, r.Subject()), err)
	}
}

// FailAs reports an error under a summary of its own.
func (r Reporter) FailAs(summary string, err error) {
	detail := paragraphs(r.Redact(err.Error()))
	if errors.Is(err, context.DeadlineExceeded) {
		detail += "\n\nThe time limit ran out. If the appliance needs longer, raise it in the timeouts block."
	}
	if blamed, ok := errors.AsType[*ArgumentError](err); ok {
		r.diags.AddAttributeError(path.Root(blamed.Argument), summary, detail)
		return
	}
	r.diags.AddError(summary, detail)
}

// Progress tells the user of an action what is happening.
func (r Reporter) Progress(message string) {
	if r.progress != nil {
		r.progress(r.Redact(message))
	}
}

// Redact masks the secrets in a text.
func (r Reporter) Redact(text string) string {
	if r.client == nil {
		return text
	}
	return r.client.Redact(text)
}

// paragraphs makes sentences of an error's paragraphs. It leaves lists, code and
// the appliance's references as they are.
func paragraphs(text string) string {
	parts := strings.Split(text, "\n\n")
	for i, part := range parts {
		if strings.HasPrefix(part, " ") || strings.HasPrefix(part, "OneView: ") || part == "" {
			continue
		}
		if parts[i] = sentence(part); !strings.ContainsAny(part[len(part)-1:], ".:?!") && !strings.Contains(part, "\n") {
			parts[i] += "."
		}
	}
	return strings.Join(parts, "\n\n")
}

// sentence starts a text with a capital, unless it starts with an argument.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if strings.ContainsAny(word, "_.") || strings.HasPrefix(text, word+" = ") || text == "" {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Bullets lays lines out as a list that Terraform does not re-wrap.
func Bullets(lines []string) string { return "  - " + strings.Join(lines, "\n  - ") }
