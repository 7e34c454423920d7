// Package fault holds the errors that Andon explains to its users.
package fault

import (
	"errors"
	"fmt"
)

// Code says what kind of refusal an error is.
type Code int

// Internal is the code of every error that is not an [Error].
const (
	Internal     Code = iota
	Invalid           // the input is wrong
	TooLarge          // the input is past a limit
	NotFound          // it names nothing
	Conflict          // it is not possible in this state
	Unauthorized      // the caller has no valid token
	Forbidden         // the caller may not do this
	Unavailable       // it may work later
)

// Error is a refusal, with a message that says what happened and what to do.
type Error struct {
	Code    Code
	Field   string // the input at fault, by its JSON name, if there is one
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns a refusal.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Field returns a refusal of one input's value.
func Field(field, format string, args ...any) error {
	return &Error{Code: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the refusal in err's chain.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}

// FieldOf returns the input that err blames, or "".
func FieldOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Field
	}
	return ""
}
