package validity

import (
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/memory"
)

// Describe says how m's dates limit it, in days of a time zone: "not until 2030-06-01", "until 2030-06-01"
// or "ended 2025-12-20". It returns "" for a memory that has begun and has no end.
func Describe(m *memory.Memory, now time.Time, zone *time.Location) string {
	start := dates.FormatDay(m.At, zone)
	end := dates.FormatDay(m.Until, zone)
	switch {
	case Waits(m, now) && m.Until.IsZero():
		return "not until " + start
	case Waits(m, now):
		return "only from " + start + " until " + end
	case m.Until.IsZero():
		return ""
	case HasEnded(m, now):
		return "ended " + end
	}
	return "until " + end
}

// Outside returns "waiting" or "ended" for a current memory that is outside its dates, and otherwise "".
func Outside(m *memory.Memory, now time.Time) string {
	switch {
	case !m.Status.Current():
		return ""
	case Waits(m, now):
		return "waiting"
	case HasEnded(m, now):
		return "ended"
	}
	return ""
}
