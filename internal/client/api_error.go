package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-oneview/internal/jsondoc"
)

// maxErrorTexts is how many causes and pieces of advice are read from one error.
const maxErrorTexts = 64

// APIError is a request that the appliance refused, or a task that failed.
type APIError struct {
	Status  int // zero for a task
	Code    string
	Message string
	Details string
	Advice  []string

	TaskURI   string
	TaskState string

	// Nested holds the causes, and a task's errors after its first.
	Nested []APIError

	kinds []error
	// says searches the unmasked message. It is a function so that no printing can show that.
	says func(name string) bool
}

func (e *APIError) Error() string {
	source := []string{e.Code}
	if e.Status != 0 {
		source = append(source, fmt.Sprintf("HTTP %d", e.Status))
	}
	if e.TaskURI != "" {
		source = append(source, "task "+e.TaskURI)
	}
	paragraphs := e.paragraphs(e.Message)
	if text := joinFilled(source, ", "); text != "" {
		paragraphs = append(paragraphs, "OneView: "+text)
	}
	return joinFilled(paragraphs, "\n\n")
}

func (e *APIError) paragraphs(heading string) []string {
	lines := []string{heading}
	if e.Details != e.Message {
		lines = append(lines, e.Details)
	}
	paragraphs := []string{joinFilled(append(lines, e.Advice...), "\n")}
	for _, nested := range e.Nested {
		heading := nested.Message
		if nested.Code != "" {
			heading = strings.TrimSpace(heading + " (" + nested.Code + ")")
		}
		paragraphs = append(paragraphs, nested.paragraphs(heading)...)
	}
	return paragraphs
}

func joinFilled(texts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

// HasCode reports whether the code, or a nested one, starts with prefix.
func (e *APIError) HasCode(prefix string) bool {
	return e.holds(func(e *APIError) bool { return strings.HasPrefix(e.Code, prefix) })
}

// holds reports whether test is true of e or of any error nested in it.
func (e *APIError) holds(test func(*APIError) bool) bool {
	return e != nil && (test(e) || slices.ContainsFunc(e.Nested, func(nested APIError) bool { return nested.holds(test) }))
}

// refusal reads a reply whose status is not a success. A body that is not
// JSON is never shown: it could hold a secret in a spelling that is not known.
func (c *Client) refusal(call call, r *reply) *APIError {
	refusal := c.readError(r.object(), call.name)
	refusal.Status = r.status
	if r.status/100 == 3 {
		refusal.Message = c.readable(fmt.Sprintf(
			"%s was redirected to %q. Redirects are not followed: set ov_endpoint to the appliance's own address.",
			call, r.header.Get("Location")))
	} else if !r.isOwnError() {
		refusal.Message = joinFilled([]string{refusal.Message, c.Redact(fmt.Sprintf(
			"%s was answered with %q but no OneView error code. A proxy may have answered, or the appliance may be starting.",
			call, cmp.Or(http.StatusText(r.status), "an unknown status")))}, "\n")
	}
	return &refusal
}

// readError decides an error's kinds, and only then masks its text. name is that
// of the object written, if known.
func (c *Client) readError(body jsondoc.Object, name string) APIError {
	left := maxErrorTexts
	return c.readNested(body, name, &left)
}

func (c *Client) readNested(body jsondoc.Object, name string, left *int) APIError {
	message := clipped(body.String("message"))
	e := APIError{
		Code:    c.readable(body.String("errorCode")),
		Message: c.readable(body.String("message")),
		Details: c.readable(body.String("details")),
		kinds:   kindsOf(body, name),
		says: func(name string) bool {
			return strings.Contains(message, name) && wholeWords(name).MatchString(message)
		},
	}
	for _, advice := range append(body.Strings("recommendedActions"), body.String("recommendedActions")) {
		*left--
		if *left < 0 {
			break
		}
		if text := c.readable(advice); text != "" {
			e.Advice = append(e.Advice, text)
		}
	}
	for _, nested := range body.Objects("nestedErrors") {
		if *left <= 0 {
			break
		}
		e.Nested = append(e.Nested, c.readNested(nested, name, left))
	}
	return e
}

// readable makes the appliance's text fit to show. It is masked twice, since
// tidying can both break a secret up and bring one to light.
func (c *Client) readable(text string) string {
	text = c.Redact(strings.Map(printable, NameLinks(c.Redact(clipped(text)))))
	if len(text) > MaxMessageBytes {
		text = strings.ToValidUTF8(text[:MaxMessageBytes], "") + "..."
	}
	return strings.TrimSpace(text)
}

// clipped bounds the work on a text. It leaves more than is shown, so that a
// secret which starts in that is still whole.
func clipped(text string) string { return text[:min(len(text), 4*MaxMessageBytes)] }

func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

var flatObject = regexp.MustCompile(`\{\s*"(?:[^"\\]|\\.)*"(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}`)

// NameLinks replaces each {"name":"x","uri":"/rest/y"} in a message by its name.
func NameLinks(text string) string {
	return replaceLinks(text, func(l link) string { return cmp.Or(l.Name, l.URI) })
}

type link struct{ Name, URI string }

func replaceLinks(text string, replace func(link) string) string {
	return flatObject.ReplaceAllStringFunc(text, func(object string) string {
		var l link
		if json.Unmarshal([]byte(object), &l) != nil || l.URI == "" {
			return object
		}
		return replace(l)
	})
}
