package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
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

// Codes vary by kind and release, so refusals are known by their wording too.
var (
	aboutVersion   = regexp.MustCompile(`(?i)api[ _-]?version`)
	aboutDuplicate = regexp.MustCompile(`(?i)duplicate|already[ _]?exist|not[ _]?unique|must be unique|name.*(in[ _]?use|already used|taken)`)
	aboutPower     = regexp.MustCompile(`(?i)powered on\b`)
	eTagCode       = regexp.MustCompile(`(^|_)(?i:etag)|E[Tt]ag|PRECONDITION_FAILED`)
	eTagMismatch   = regexp.MustCompile(`(?i)\betag\b.*(not match|mismatch|stale|out of date)|stale etag`)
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
	if errors.Is(err, context.DeadlineExceeded) {
		return mark(errors.New(err.Error()), context.DeadlineExceeded)
	}
	return errors.New(err.Error())
}

func is[T error](err error) bool {
	var target T
	return errors.As(err, &target)
}

// classify gives the refusal of a call its meaning.
func classify(call call, r *reply, refusal *APIError) error {
	switch {
	case call.changes && !r.declined():
		return uncertain(refusal)
	case (r.status == http.StatusNotFound || r.status == http.StatusGone) && r.isOwnError():
		return mark(refusal, ErrNotFound)
	case r.status == http.StatusPreconditionFailed && (!call.changes || refusal.mentions(aboutVersion)):
		return fmt.Errorf("OneView does not accept API version %d; check ov_apiversion: %w", call.version, refusal)
	case r.status == http.StatusPreconditionFailed, refusal.isAboutETag():
		return mark(refusal, ErrStale)
	case r.status == http.StatusConflict && !IsPoweredOn(refusal) && !refusal.mentions(aboutDuplicate):
		return mark(refusal, ErrBusy)
	}
	return refusal
}

// IsPoweredOn reports that a change was refused because the server is running.
func IsPoweredOn(err error) bool {
	refusal, ok := errors.AsType[*APIError](err)
	return ok && (refusal.HasCode("ServerNotOff") ||
		refusal.holds(func(e *APIError) bool { return aboutPower.MatchString(e.Message) }))
}

func (e *APIError) mentions(wording *regexp.Regexp) bool {
	return e.holds(func(e *APIError) bool { return wording.MatchString(e.Code + "\n" + e.Message + "\n" + e.Details) })
}

func (e *APIError) isAboutETag() bool {
	return e.mentions(eTagMismatch) || e.holds(func(e *APIError) bool {
		return eTagCode.MatchString(e.Code) && !strings.Contains(strings.ToUpper(e.Code), "MISSING")
	})
}
