package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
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
