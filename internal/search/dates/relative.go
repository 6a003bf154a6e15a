package dates

import "time"

func relative(s Span) (Mention, bool) { return Mention{Span: s, Relative: true}, true }

// ago reads the rest of "3 days ago" or "a few weeks ago".
func (f *finder) ago(n token) (Mention, bool) {
	u, ok := f.take(unit)
	if !ok || !f.skip(ago) || f.prev.class == blocker {
		return Mention{}, false
	}
	least := n.n
	if n.class == vague {
		least = 2
	}
	return relative(Span{f.back(n.n, u).From, f.back(least, u).To})
}

// back returns the time n units ago, as precisely as the unit suggests.
func (f *finder) back(n, u int) Span {
	switch u {
	case minute:
		return days(f.now.Add(-time.Duration(n)*time.Minute).Truncate(oneDay), 1)
	case hour:
		return days(f.now.Add(-time.Duration(n)*time.Hour).Truncate(oneDay), 1)
	case week:
		return days(f.today().AddDate(0, 0, -7*n-3), 7)
	}
	return period(f.today(), u, -n)
}

// fromShift reads what begins with "last", "past", "this" or "next".
func (f *finder) fromShift() (Mention, bool) {
	n, _ := f.take(shift)
	c := choice(n)
	if c == this && f.tok.class == shift { // this past Friday
		n, _ = f.take(shift)
		c = choice(n)
	}
	saved := f.scanner
	if c == last && f.tok.class == unit {
		if m, ok := f.weekOf(-1); ok {
			return m, true
		}
		f.scanner = saved
	}
	if f.prev.class == blocker {
		return Mention{}, false
	}
	if n, ok := f.amount(); ok {
		u, ok := f.take(unit)
		if !ok || c == this || n.class == ordinal || n.class == ordinalWord || f.tok.class == of {
			return Mention{}, false
		}
		return f.rollingPeriod(c, n.n, u)
	}

	t, article := f.tok, f.prev.class == the
	f.advance()
	switch {
	case f.tok.class == of: // the last week of term
	case t.class == unit && t.n >= week && (c == past || article):
		return f.rollingPeriod(c, 1, t.n)
	case article && c != past: // the next Friday, in a story
	case t.class == unit && t.n >= weekend:
		return relative(f.recurring(c, t.n))
	case t.class == weekday && f.isWeekdayName(t):
		return relative(f.weekly(c, t.n))
	case t.class == season || t.class == month && !f.mayBeVerb(t):
		if f.tok.class != digits && f.tok.class != ordinal { // or else a more exact date
			return relative(f.yearly(c, t))
		}
	case t.class == dayPart && c == this:
		return relative(period(f.today(), day, 0))
	case t.class == dayPart && c == last:
		return relative(period(f.today(), day, -1))
	}
	return Mention{}, false
}

// rollingPeriod returns the n units that end today or, for next, that begin today.
func (f *finder) rollingPeriod(c choice, n, u int) (Mention, bool) {
	if c != next {
		n = -n
	}
	s := days(f.today(), 1)
	var far time.Time
	switch u {
	case day:
		far = s.From.AddDate(0, 0, n)
	case week, weekend:
		far = s.From.AddDate(0, 0, 7*n)
	case calendarMonth:
		far = s.From.AddDate(0, n, 0)
	case year:
		far = s.From.AddDate(n, 0, 0)
	default:
		return Mention{}, false
	}
	if n < 0 {
		return relative(Span{far, s.To})
	}
	return relative(Span{s.From, far.Add(oneDay)})
}

// onWeekday reads "Friday last week", or the "Friday" of "on Friday". It does not match the second
// form if an exact date follows, as in "on Friday, 7 May".
func (f *finder) onWeekday() (Mention, bool) {
	name := f.tok
	f.advance()
	if !f.isWeekdayName(name) {
		return Mention{}, false
	}
	saved := f.scanner
	if c, ok := f.take(shift); ok && f.skipWord("week") {
		return relative(days(f.recurring(choice(c), week).From.AddDate(0, 0, name.n), 1))
	}
	f.scanner = saved
	if f.prev.class != cue {
		return Mention{}, false
	}
	f.skipMark(",")
	f.skip(the)
	if f.tok.class >= digits && f.tok.class <= month {
		if m, ok := f.phrase(); ok && !m.Relative {
			return Mention{}, false
		}
	}
	f.scanner = saved
	return relative(f.weekly(f.tense(), name.n))
}

// isWeekdayName reports whether name is surely a weekday. "Sat" and "saturday" are, and "sat" is not.
func (f *finder) isWeekdayName(name token) bool { return name.len() > 3 || f.text[name.start] < 'a' }

// fromUnit reads "day before yesterday", "day after tomorrow" or the end of "over the weekend".
func (f *finder) fromUnit() (Mention, bool) {
	switch u, _ := f.take(unit); {
	case u == day && f.skipWord("before") && f.skipWord("yesterday"):
		return relative(period(f.today(), day, -2))
	case u == day && f.skipWord("after") && f.skipWord("tomorrow"):
		return relative(period(f.today(), day, 2))
	case u == weekend && f.at(f.end-1) == 'd' && f.prev.class == the && f.prev2.class == cue && f.tok.class != of:
		return relative(f.recurring(f.tense(), weekend))
	}
	return Mention{}, false
}

// tense chooses between the past and the coming occurrence, for a date that has no "last" or "next".
func (f *finder) tense() choice {
	if f.inFuture || f.prev.class == cue && f.prev.n == deadline {
		return coming
	}
	return begun
}

func (f *finder) recurring(c choice, u int) Span {
	today := f.today()
	return c.among(today, func(k int) Span { return period(today, u, k) })
}

func (f *finder) weekly(c choice, sinceMonday int) Span {
	today := f.today()
	return c.among(today, func(k int) Span { return days(monday(today).AddDate(0, 0, 7*k+sinceMonday), 1) })
}
