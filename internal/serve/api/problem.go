package api

import (
	"errors"
	"net/http"

	"github.com/loam-memory/loam/memory"
)

// A Problem is an error as RFC 9457 has it, with its kind.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Kind   string `json:"kind,omitempty" enum:"invalid,identity_required,forbidden,not_found,conflict,immutable,too_large,unavailable,closed"`
}

// kinds is the one place where kinds of error meet HTTP. The first of a status is
// what that status means alone.
var kinds = []struct {
	err    error
	name   string
	status int
}{
	{memory.ErrInvalid, "invalid", http.StatusBadRequest},
	{memory.ErrInvalid, "invalid", http.StatusMethodNotAllowed},
	{memory.ErrInvalid, "invalid", http.StatusUnsupportedMediaType},
	{memory.ErrIdentityRequired, "identity_required", http.StatusUnauthorized},
	{memory.ErrForbidden, "forbidden", http.StatusForbidden},
	{memory.ErrNotFound, "not_found", http.StatusNotFound},
	{memory.ErrConflict, "conflict", http.StatusConflict},
	{memory.ErrImmutable, "immutable", http.StatusConflict},
	{memory.ErrTooLarge, "too_large", http.StatusRequestEntityTooLarge},
	{memory.ErrUnavailable, "unavailable", http.StatusServiceUnavailable},
	{memory.ErrUnavailable, "unavailable", http.StatusTooManyRequests},
	{memory.ErrClosed, "closed", http.StatusServiceUnavailable},
}

// NewProblem returns a problem of the kind that a status means.
func NewProblem(status int, detail string) *Problem {
	p := &Problem{Title: http.StatusText(status), Status: status, Detail: Abridge(detail)}
	for _, k := range kinds {
		if k.status == status {
			p.Kind = k.name
			break
		}
	}
	return p
}

// ProblemOf returns err as a problem. One of no known kind is not described.
func ProblemOf(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	for _, k := range kinds {
		if errors.Is(err, k.err) {
			return &Problem{Title: http.StatusText(k.status), Status: k.status, Detail: Abridge(err.Error()), Kind: k.name}
		}
	}
	return NewProblem(http.StatusInternalServerError, "the server failed; its log says why")
}

func (p *Problem) Error() string { return p.Detail }

// Unwrap returns the problem's kind of error, or nil.
func (p *Problem) Unwrap() error {
	for _, k := range kinds {
		if k.name == p.Kind {
			return k.err
		}
	}
	return nil
}

// GetStatus is for the HTTP framework.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is for the HTTP framework.
func (*Problem) ContentType(string) string { return "application/problem+json" }
