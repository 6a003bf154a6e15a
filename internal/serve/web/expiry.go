package web

import (
	"cmp"
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

// An expiryField is a form's field for the day of expiry. Shown is the day that it first held, by
// which an untouched field is told from a changed one.
type expiryField struct{ Value, Shown string }

// ExpiryField returns the field for a memory that expires at t, or as it was sent if the form was refused.
func (v *visit) ExpiryField(t time.Time) expiryField {
	if v.changesExpiry() {
		return expiryField{Value: v.Form("expires"), Shown: v.Form("expires_shown")}
	}
	if t.IsZero() {
		return expiryField{}
	}
	day := dates.FormatDay(t, v.Caller.Zone)
	return expiryField{Value: day, Shown: day}
}

func (v *visit) changesExpiry() bool { return v.Form("expires") != v.Form("expires_shown") }

// expiry returns the expiry that the form asks for. If its field is untouched, that is the present one, to the second.
func (v *visit) expiry(present time.Time) (time.Time, error) {
	if !v.changesExpiry() {
		return present, nil
	}
	if v.Form("expires") == "" {
		return time.Time{}, nil
	}
	day, err := time.Parse(time.DateOnly, v.Form("expires"))
	if err != nil {
		return time.Time{}, memory.Errorf(memory.ErrInvalid, "the expiry must be a day, written as YYYY-MM-DD")
	}
	start := dates.StartOfDay(day, cmp.Or(v.Caller.Zone, time.UTC))
	if !start.After(time.Now()) {
		return time.Time{}, memory.Errorf(memory.ErrInvalid, "the expiry must be after today, or the memory would vanish at once")
	}
	return start, nil
}
