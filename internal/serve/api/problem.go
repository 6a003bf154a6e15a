package api

import (
	"errors"
	"net/http"

	"github.com/loam-memory/loam/memory"
)

// A Problem is an error in the format of RFC 9457, with a field for its kind.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Kind   string `json:"kind,omitempty" enum:"invalid,identity_required,forbidden,not_found,conflict,immutable,too_large,unavailable,closed"`
}

// kinds maps kinds of error to HTTP statuses, and back. Where a kind or a status has
// several rows, the first is used.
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

// ProblemOf returns err as a problem. The message of an error of no known kind is withheld.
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

// GetStatus tells the HTTP framework which status to send.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType tells the HTTP framework which media type to send.
func (*Problem) ContentType(string) string { return "application/problem+json" }
