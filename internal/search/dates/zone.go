package dates

import (
	"cmp"
	"time"
)

// In returns t as someone in a time zone should see it. A nil zone is UTC.
//
// A date that was written with no time of day is stored as midnight UTC. It is left in UTC, since
// it would otherwise read as the day before to everyone west of Greenwich.
func In(t time.Time, zone *time.Location) time.Time {
	if IsPlainDate(t) {
		return t.UTC()
	}
	return t.In(cmp.Or(zone, time.UTC))
}

// IsPlainDate reports whether t is exactly midnight UTC.
func IsPlainDate(t time.Time) bool { return t.Truncate(oneDay).Equal(t) }

// FormatDay returns the day of [In] as YYYY-MM-DD.
func FormatDay(t time.Time, zone *time.Location) string { return In(t, zone).Format(time.DateOnly) }

// WallClock returns the UTC time that reads as a clock in the zone does at t. Given that as
// the present, [Mentions] counts from the zone's own today. A nil zone is UTC.
func WallClock(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(cmp.Or(zone, time.UTC)).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// StartOfDay returns the moment at which a plain date begins in a zone.
func StartOfDay(day time.Time, zone *time.Location) time.Time {
	y, m, d := day.UTC().Date()
	start := time.Date(y, m, d, 0, 0, 0, 0, zone)
	if start.Day() != d { // the clocks skip that midnight, so the day begins when they change
		_, start = start.ZoneBounds()
	}
	return start
}
