package simulator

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

func refusal(status int, code, format string, args ...any) *apiError {
	return &apiError{
		status:  status,
		code:    code,
		message: fmt.Sprintf(format, args...),
		advice:  "Verify parameters and try again.",
	}
}

func invalid(code, format string, args ...any) *apiError {
	return refusal(http.StatusBadRequest, code, format, args...)
}

func (e *apiError) advise(advice string) *apiError {
	e.advice = advice
	return e
}

func (e *apiError) detail(format string, args ...any) *apiError {
	e.details = fmt.Sprintf(format, args...)
	return e
}

func (e *apiError) body() object {
	return object{
		"errorCode": e.code, "message": e.message, "details": e.details,
		"recommendedActions": []string{e.advice}, "nestedErrors": []any{},
		"errorSource": nil, "data": object{},
	}
}

func asAPIError(err error) *apiError {
	if refused, ok := errors.AsType[*apiError](err); ok {
		return refused
	}
	return refusal(http.StatusInternalServerError, "INTERNAL_ERROR", "%v", err)
}

// mention names a resource inside a message, as a JSON link.
func mention(doc object) string {
	return fmt.Sprintf(`{"name":%s, "uri":%s}`, encode(doc.name()), encode(doc.uri()))
}

// firstError runs steps in order, until one fails.
func firstError(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
