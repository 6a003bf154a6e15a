package memory

import (
	"errors"
	"fmt"
)

// The kinds of error. Test for them with [errors.Is].
var (
	ErrInvalid          = errors.New("invalid")
	ErrNotFound         = errors.New("not found")
	ErrConflict         = errors.New("conflict")
	ErrImmutable        = errors.New("immutable")
	ErrIdentityRequired = errors.New("identity required")
	ErrForbidden        = errors.New("forbidden")
	ErrTooLarge         = errors.New("too large")
	ErrClosed           = errors.New("closed")
	ErrUnavailable      = errors.New("unavailable")
)

// Errorf is [fmt.Errorf] for an error of the given kind. The kind is wrapped
// but not printed, so the message can read as a sentence.
func Errorf(kind error, format string, args ...any) error {
	return &kindError{kind: kind, err: fmt.Errorf(format, args...)}
}

type kindError struct{ kind, err error }

func (e *kindError) Error() string   { return e.err.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.err} }
