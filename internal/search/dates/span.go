package dates

import "time"

// A Span is the whole UTC days from From up to, but not including, To.
type Span struct{ From, To time.Time }

const oneDay = 24 * time.Hour

// date returns midnight of a day, and whether the calendar has that day.
func date(y, m, d int) (time.Time, bool) {
	t := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	return t, 1 <= m && m <= 12 && t.Day() == d
}

func days(from time.Time, n int) Span { return Span{from, from.AddDate(0, 0, n)} }

func months(y, m, n int) Span {
	from, _ := date(y, m, 1)
	return Span{from, from.AddDate(0, n, 0)}
}

// monday returns the start of t's week.
func monday(t time.Time) time.Time { return t.AddDate(0, 0, -(int(t.Weekday())+6)%7) }

// period returns the day, weekend, week, month or year (as u says) that is k after today's.
func period(today time.Time, u, k int) Span {
	switch u {
	case weekend:
		return days(monday(today).AddDate(0, 0, 7*k+5), 2)
	case week:
		return days(monday(today).AddDate(0, 0, 7*k), 7)
	case calendarMonth:
		return months(today.Year(), int(today.Month())+k, 1)
	case year:
		return months(today.Year()+k, 1, 12)
	}
	return days(today.AddDate(0, 0, k), 1)
}

// third returns the first (0), middle or last third of s, in whole months if s
// has three. A span too short to divide is returned whole.
func (s Span) third(i int) Span {
	var m, d int
	switch n := int(s.To.Sub(s.From) / oneDay); {
	case n < 3:
		return s
	case n < 28:
		d = n / 3
	case n < 89:
		d = max(10, n/3)
	default:
		m = (n + 2) / 90
	}
	if i < 2 {
		s.To = s.From.AddDate(0, (i+1)*m, (i+1)*d)
	}
	s.From = s.From.AddDate(0, i*m, i*d)
	return s
}

// A choice picks one occurrence of something that recurs.
type choice int

const (
	last    choice = iota // the latest that has ended
	past                  // the same as last, but "past week" means the seven days up to today
	this                  // the one of this week or year
	next                  // the first that has not begun
	begun                 // the latest that has begun
	coming                // the first that has not ended
	nearest               // the one closest to today
)

// among returns the occurrence that c chooses. nth(k) must return the occurrence k cycles after the
// current cycle, or the zero Span if that cycle has none, as most years have no 29 February.
func (c choice) among(today time.Time, nth func(k int) Span) Span {
	var before, during, after Span
	const reach = 8 // the longest wait for a leap day
	for k := 0; k >= -reach && before == (Span{}); k-- {
		if s := nth(k); !s.To.After(today) {
			before = s
		} else if !s.From.After(today) {
			during = s
		}
	}
	for k := 0; k <= reach && !after.From.After(today); k++ {
		after = nth(k)
	}
	switch {
	case c == this:
		return nth(0)
	case c == last || c == past:
		return before
	case c == next:
		return after
	case during != Span{}:
		return during
	case c == begun || c == nearest && today.Sub(before.To) < after.From.Sub(today):
		return before
	}
	return after
}
