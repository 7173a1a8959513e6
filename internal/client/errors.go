package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// What an error means for the caller. Test for these with [errors.Is].
var (
	// ErrNotFound is OneView's own word that the URI names nothing.
	ErrNotFound = errors.New("the object does not exist")
	// ErrStale says that the object changed since its eTag was read.
	ErrStale = errors.New("the object has changed since it was read")
	// ErrUncertain says that a write may or may not have happened.
	ErrUncertain = errors.New("it is not known whether OneView carried out the request")
	// ErrBusy is a conflict that may pass: it is not about power or a name.
	ErrBusy = errors.New("the object is busy")
)

// markedError adds a meaning to an error without changing its text.
type markedError struct{ err, meaning error }

func (e *markedError) Error() string   { return e.err.Error() }
func (e *markedError) Unwrap() []error { return []error{e.err, e.meaning} }

func mark(err, meaning error) error { return &markedError{err, meaning} }

func uncertain(err error) error { return fmt.Errorf("%w: %w", ErrUncertain, err) }

// inconclusive takes [ErrNotFound] off the error of a request for something
// other than the object in question.
func inconclusive(err error) error {
	if refusal, ok := errors.AsType[*APIError](err); ok && errors.Is(err, ErrNotFound) {
		return refusal
	}
	return err
}

// Aside is for an error about something that the caller's object only refers to:
// that such a thing is gone, stale or busy says nothing of the object. It keeps
// the text, and whether the time ran out.
func Aside(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return mark(errors.New(err.Error()), context.DeadlineExceeded)
	}
	return errors.New(err.Error())
}

// isBadRequest reports a refusal with HTTP 400, which is how a query is turned down.
func isBadRequest(err error) bool {
	refusal, ok := errors.AsType[*APIError](err)
	return ok && refusal.Status == http.StatusBadRequest
}

func is[T error](err error) bool {
	var target T
	return errors.As(err, &target)
}

// classify gives the refusal of a call its meaning.
func classify(call call, r *reply, refusal *APIError) error {
	aboutVersion := !call.changes || refusal.Is(errAboutVersion)
	switch {
	case call.changes && !r.declined():
		return uncertain(refusal)
	case (r.status == http.StatusNotFound || r.status == http.StatusGone) && r.isOwnError():
		return mark(refusal, ErrNotFound)
	case r.status == http.StatusPreconditionFailed && aboutVersion:
		return fmt.Errorf("OneView does not accept API version %d; check ov_apiversion: %w", call.version, refusal)
	case r.status == http.StatusPreconditionFailed, refusal.Is(errAboutETag):
		return mark(refusal, ErrStale)
	case r.status == http.StatusConflict && !refusal.Is(ErrPoweredOn) && !refusal.Is(ErrExists):
		return mark(refusal, ErrBusy)
	}
	return refusal
}

// InDoubt reports whether a write that failed may have been carried out.
func InDoubt(err error) bool { return is[*WaitError](err) || errors.Is(err, ErrUncertain) }

// Why the appliance refused. Test for these with [errors.Is], and never match an
// error's text: it holds the user's names, and has been masked.
var (
	// ErrPoweredOn says that the server must be off for the change.
	ErrPoweredOn = errors.New("the server is powered on")
	// ErrNeedsSecret says that the request lacks a password or the like, or a valid one.
	ErrNeedsSecret = errors.New("the request needs a secret")
	// ErrExists says that the name is taken, or that the hardware has been added before.
	ErrExists = errors.New("the object exists already")

	errAboutETag    = errors.New("the eTag does not match")
	errAboutVersion = errors.New("the API version is not accepted")
)

// Codes vary by kind and release, so refusals are known by their wording too.
var (
	aboutVersion = regexp.MustCompile(`(?i)api[ _-]?version`)
	eTagCode     = regexp.MustCompile(`(^|_)(?i:etag)|E[Tt]ag|PRECONDITION_FAILED`)
	eTagMismatch = regexp.MustCompile(`(?i)\betag\b.*(not match|mismatch|stale|out of date)|stale etag`)
	duplicate    = regexp.MustCompile(`(?i)duplicate|not[ _]?unique|must be unique|` +
		`name.*(in[ _]?use|already used|taken)|` +
		`already[ _]?(been |being )?(exist|added|managed|monitored|present)|added already`)

	serverIsOn = regexp.MustCompile(`(?i)\b(server|server hardware|blade)([ ,]+(_|bay))* ` +
		`is (still |currently )?powered on\b`)
	// notAFact is a sentence that asks for a running server, or is about another one.
	notAFact = regexp.MustCompile(`(?i)\b(unless|until|only (if|when|while)|` +
		`ensure|verify|make sure|check|(an)?other server)\b`)

	ownLoginCode = regexp.MustCompile(`^AUTHN_|^PASSWORD_CHANGE_REQUIRED$`)
	saysLacking  = regexp.MustCompile(`(?i)\b(need|requir|missing|must|empty|blank|null|without|lacks|invalid|incorrect|` +
		`refused|no\b|not (been )?(set|given|provided|specified|supplied|valid))`)

	sentenceEnd = regexp.MustCompile(`[.;!?](\s|$)|\n`)
	quoted      = regexp.MustCompile(`"[^"]*"|\B'[^']*'\B`)
	word        = regexp.MustCompile(`[\pL\d_]+([-./\[\]]+[\pL\d_]+)*`)
	letters     = regexp.MustCompile(`^\pL+$`)
)

// kindsOf judges one error body, as it came. name is that of the object written, if known.
func kindsOf(body jsondoc.Object, name string) (kinds []error) {
	code := body.String("errorCode")
	raw := clipped(body.String("message")) + "\n" + clipped(body.String("details"))
	text := withoutNames(raw, name)
	sentences := sentenceEnd.Split(text, -1)
	staleCode := eTagCode.MatchString(code) && !strings.Contains(strings.ToUpper(code), "MISSING")
	wantsSecret := namesSecret(code) || slices.ContainsFunc(sentences, asksForSecret)
	for kind, holds := range map[error]bool{
		ErrPoweredOn:    strings.HasPrefix(code, "ServerNotOff") || slices.ContainsFunc(sentences, saysServerIsOn),
		ErrNeedsSecret:  wantsSecret && !ownLoginCode.MatchString(code),
		ErrExists:       duplicate.MatchString(code + "\n" + text),
		errAboutETag:    staleCode || eTagMismatch.MatchString(text),
		errAboutVersion: aboutVersion.MatchString(code + "\n" + raw),
	} {
		if holds {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func saysServerIsOn(sentence string) bool {
	at := serverIsOn.FindStringIndex(sentence)
	return at != nil && !notAFact.MatchString(sentence[:at[1]])
}

func asksForSecret(sentence string) bool {
	return saysLacking.MatchString(sentence) && slices.ContainsFunc(strings.Fields(sentence), namesSecret)
}

func namesSecret(text string) bool {
	return jsondoc.IsSecretKey(text) || strings.Contains(strings.ToLower(text), "credential")
}

// withoutNames leaves the appliance's own words. A link to a server becomes
// "server", and any other link, name, URI or quotation becomes "_".
func withoutNames(text, name string) string {
	text = replaceLinks(text, func(l link) string {
		if strings.HasPrefix(l.URI, "/rest/server-hardware/") {
			return "server"
		}
		return "_"
	})
	// In a sentence, a name such as "server" may as well be the appliance's word.
	if name != "" && !isCommonWord(name) {
		text = wholeWords(name).ReplaceAllString(text, "${1}_${2}")
	}
	text = quoted.ReplaceAllStringFunc(text, func(quotation string) string {
		return secretField(quotation[1:len(quotation)-1], name)
	})
	return word.ReplaceAllStringFunc(text, func(word string) string {
		if letters.MatchString(word) {
			return word
		}
		return secretField(word, name)
	})
}

// secretField keeps the last key of a JSON path, if that is a secret's. Anything else is a name.
func secretField(path, name string) string {
	key := path[strings.LastIndex(path, ".")+1:]
	if path != name && letters.MatchString(key) && namesSecret(key) {
		return key
	}
	return "_"
}

// wholeWords matches text where it is not part of a longer name.
func wholeWords(text string) *regexp.Regexp {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(clipped(text), ""))
	return regexp.MustCompile(`(^|[^\pL\d_-])` + literal + `($|[^\pL\d_-])`)
}

// Is reports whether the error, or one nested in it, is of that kind.
func (e *APIError) Is(kind error) bool {
	return e.holds(func(e *APIError) bool { return slices.Contains(e.kinds, kind) })
}

// NeedsSecret makes an error of the provider's own an [ErrNeedsSecret], and keeps its text.
func NeedsSecret(err error) error { return mark(err, ErrNeedsSecret) }

// NamedIn returns the object that a refusal speaks of, by its URI or else its name, or nil.
func NamedIn(err error, objects []jsondoc.Object) (named jsondoc.Object) {
	refusal, _ := errors.AsType[*APIError](err)
	for _, key := range []string{"uri", "name"} {
		for _, object := range objects {
			text := object.String(key)
			says := func(e *APIError) bool { return e.says != nil && e.says(text) }
			// The longest wins, since one name may be part of another.
			if len(text) > len(named.String(key)) && refusal.holds(says) {
				named = object
			}
		}
		if named != nil {
			break
		}
	}
	return named
}
