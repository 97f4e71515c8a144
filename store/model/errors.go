// Package model holds Surtido's pure types and rules. It touches no database and no network.
package model

import (
	"errors"
	"fmt"
	"strings"
)

// ErrorKind says what a caller can do about an Error. Each transport maps it in one table.
type ErrorKind string

// The kinds of Error.
const (
	KindInvalid         ErrorKind = "invalid"
	KindNotFound        ErrorKind = "not_found"
	KindConflict        ErrorKind = "conflict"
	KindForbidden       ErrorKind = "forbidden"
	KindUnauthenticated ErrorKind = "unauthenticated"
	KindThrottled       ErrorKind = "throttled"
	KindTooLarge        ErrorKind = "too_large"
	KindUnavailable     ErrorKind = "unavailable"
)

// Error is a refusal that a user may read. Any other error is hidden from users.
type Error struct {
	Kind    ErrorKind      `json:"kind"`
	Key     string         `json:"key"` // in the message catalogues
	Args    map[string]any `json:"args,omitempty"`
	Details []*Error       `json:"details,omitempty"` // one for each offending line or field
}

func (e *Error) Error() string {
	var text strings.Builder
	text.WriteString(e.Key)
	if len(e.Args) > 0 {
		fmt.Fprintf(&text, " %v", e.Args)
	}
	for _, detail := range e.Details {
		text.WriteString("; " + detail.Error())
	}
	return text.String()
}

// With adds details and returns e.
func (e *Error) With(details ...*Error) *Error {
	e.Details = append(e.Details, details...)
	return e
}

// AsError returns the Error in err's chain, or nil.
func AsError(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// IsKind reports whether err is an Error of that kind.
func IsKind(err error, kind ErrorKind) bool {
	refusal := AsError(err)
	return refusal != nil && refusal.Kind == kind
}

// Invalid refuses bad input. Here and below, args are the message's names and values, in turn.
func Invalid(key string, args ...any) *Error { return newError(KindInvalid, key, args) }

// NotFound refuses a thing that doesn't exist or isn't the caller's to see.
func NotFound(key string, args ...any) *Error { return newError(KindNotFound, key, args) }

// Conflict refuses good input that the current state doesn't allow.
func Conflict(key string, args ...any) *Error { return newError(KindConflict, key, args) }

// Forbidden refuses an actor who lacks a permission.
func Forbidden(key string, args ...any) *Error { return newError(KindForbidden, key, args) }

// Unauthenticated refuses a caller with no live session.
func Unauthenticated(key string, args ...any) *Error { return newError(KindUnauthenticated, key, args) }

// Throttled refuses a caller who has failed too often.
func Throttled(key string, args ...any) *Error { return newError(KindThrottled, key, args) }

// TooLarge refuses a body or file past a stated size.
func TooLarge(key string, args ...any) *Error { return newError(KindTooLarge, key, args) }

// Unavailable refuses work that can be sent again shortly.
func Unavailable(key string, args ...any) *Error { return newError(KindUnavailable, key, args) }

func newError(kind ErrorKind, key string, args []any) *Error {
	e := &Error{Kind: kind, Key: key}
	if len(args) > 0 {
		e.Args = make(map[string]any, len(args)/2)
	}
	for i := 0; i+1 < len(args); i += 2 {
		e.Args[fmt.Sprint(args[i])] = args[i+1]
	}
	return e
}
