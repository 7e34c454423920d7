// Package fault defines the errors that Andon shows to its users. Any other error is internal.
package fault

import (
	"errors"
	"fmt"
)

// Code classifies an error.
type Code int

// The codes of errors.
const (
	Internal     Code = iota // The error is not an [Error].
	Invalid                  // The input is wrong.
	TooLarge                 // The input exceeds a size limit.
	NotFound                 // The input names something that does not exist.
	Conflict                 // The current state does not allow the action.
	Unauthorized             // The caller has no valid token.
	Forbidden                // The caller is not permitted to do this.
	Unavailable              // The same request may work later.
)

// Error is an error for a user. Its message says what happened and what to do about it.
type Error struct {
	Code Code
	// Field is the JSON name of the input that is at fault, or empty.
	Field   string
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns an [Error] with the given code and a formatted message.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Field returns an [Invalid] error about the value of one input.
func Field(field, format string, args ...any) error {
	return &Error{Code: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the [Error] in err's chain, or [Internal] if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}

// FieldOf returns the name of the input that err is about, or "".
func FieldOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Field
	}
	return ""
}
