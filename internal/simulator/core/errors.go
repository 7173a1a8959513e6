package core

import (
	"errors"
	"fmt"
	"net/http"
)

// apiError is a refusal, given either as a reply or as an error of a task.
type apiError struct {
	status  int
	code    string
	message string
	details string
	advice  string
}

func (e *apiError) Error() string { return e.code + ": " + e.message }

func Refusal(status int, code, format string, args ...any) *apiError {
	return &apiError{
		status:  status,
		code:    code,
		message: fmt.Sprintf(format, args...),
		advice:  "Verify parameters and try again.",
	}
}

func Invalid(code, format string, args ...any) *apiError {
	return Refusal(http.StatusBadRequest, code, format, args...)
}

func (e *apiError) Advise(advice string) *apiError {
	e.advice = advice
	return e
}

func (e *apiError) Detail(format string, args ...any) *apiError {
	e.details = fmt.Sprintf(format, args...)
	return e
}

func (e *apiError) body() Object {
	return Object{
		"errorCode": e.code, "message": e.message, "details": e.details,
		"recommendedActions": []string{e.advice}, "nestedErrors": []any{},
		"errorSource": nil, "data": Object{},
	}
}

func asAPIError(err error) *apiError {
	if refused, ok := errors.AsType[*apiError](err); ok {
		return refused
	}
	return Refusal(http.StatusInternalServerError, "INTERNAL_ERROR", "%v", err)
}

// Mention names a resource inside a message, as a JSON link.
func Mention(doc Object) string {
	return fmt.Sprintf(`{"name":%s, "uri":%s}`, Encode(doc.Name()), Encode(doc.URI()))
}

// FirstError runs steps in order, until one fails.
func FirstError(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
