package dates

import "strings"

// iso reads 2023-05-07 or 2023/5/7.
func (f *finder) iso() (Mention, bool) {
	y, okY := f.number(4, 4)
	sep := f.source(f.tok)
	f.advance()
	m, okM := f.number(1, 2)
	okSep := f.at(f.end) == sep[0] && isDigit(f.at(f.end+1)) && f.skipMark(sep)
	d, okD := f.number(1, 2)
	t, ok := date(y, m, d)
	return Mention{Span: days(t, 1)}, ok && okY && okM && okSep && okD && plausibleYear(y)
}

// bareYear reads the 2023 of "in 2023".
func (f *finder) bareYear() (Mention, bool) {
	y := f.tok.n
	switch p := f.prev; {
	case p.class == cue && p.n == strongCue, p.class == unit && p.n == year:
	case p.class == cue && p.n != onCue && y%100 != 0 && y <= f.now.Year()+10:
	default:
		return Mention{}, false
	}
	return f.wholeYear()
}

func (f *finder) wholeYear() (Mention, bool) {
	y, ok := f.number(4, 4)
	return Mention{Span: months(y, 1, 12)}, ok && plausibleYear(y) && !f.nextIsUnit() && !f.nextIsPlural()
}

func plausibleYear(y int) bool { return 1900 <= y && y < 2200 }

// nextIsUnit reports whether the next token shows the number before it to be an amount, as in "2000
// ms".
func (f *finder) nextIsUnit() bool {
	return f.tok.class == unit || f.tok.class == quantity || f.tok.is('%')
}

// nextIsPlural reports whether the next word looks like the "rows" of "in 2000 rows".
func (f *finder) nextIsPlural() bool {
	w := f.source(f.tok)
	return f.tok.class == other && len(w) > 3 && w[0] >= 'a' && w[len(w)-1] == 's' &&
		!strings.ContainsRune("isu", rune(w[len(w)-2]))
}

// dayThenMonth reads the rest of "7 May", "7-9 May 2023" or "seventh of May".
func (f *finder) dayThenMonth(first int, inDigits bool) (Mention, bool) {
	final := f.rangeEnd(first)
	sure := f.skip(of)
	if !sure && !inDigits {
		return Mention{}, false
	}
	f.skipMark("-")
	name := f.tok
	if !f.skip(month) {
		return Mention{}, false
	}
	sure = sure || !f.mayBeVerb(name)
	m, ok := f.daysOf(name, first, final)
	return m, ok && (sure || !m.Yearless)
}

// fromMonth reads "May 7", "May 7-9, 2023", "May 2023" or "May".
func (f *finder) fromMonth() (Mention, bool) {
	name, saved := f.tok, f.scanner
	f.advance()
	f.skipFullStop(name)
	article := f.skip(the)
	d := f.tok
	if f.skipIf(d.class == ordinal || d.class == digits && d.len() <= 2 && !article) {
		final := f.rangeEnd(d.n)
		if !f.nextIsUnit() && !f.joined(f.end) {
			return f.daysOf(name, d.n, final)
		}
	}
	f.scanner = saved
	m, ok := f.namedPeriod(f.prev.class == cue && f.prev.n == strongCue)
	if m.Yearless {
		m.Span = f.yearly(begun, name)
	}
	return m, ok
}

// rangeEnd reads the "-9" of "7-9". Without one, the range ends where it began.
func (f *finder) rangeEnd(first int) int {
	saved := f.scanner
	if f.skipMark("-–") {
		t := f.tok
		if f.skipIf((t.class == digits && t.len() <= 2 || t.class == ordinal) && t.n > first) {
			return t.n
		}
	}
	f.scanner = saved
	return first
}

// daysOf returns the days from first to final of the named month. It also reads the year, if one
// comes next.
func (f *finder) daysOf(name token, first, final int) (Mention, bool) {
	in := func(y int) Span {
		from, okFrom := date(y, name.n, first)
		if _, ok := date(y, name.n, final); !ok || !okFrom {
			return Span{}
		}
		return days(from, final-first+1)
	}
	var m Mention
	if y, rel, ok := f.yearSuffix(name); ok {
		m = Mention{Span: in(y), Relative: rel}
	} else {
		m = Mention{Span: nearest.among(f.today(), func(k int) Span { return in(f.now.Year() + k) }), Yearless: true}
	}
	return m, m.Span != Span{}
}

// yearSuffix reads ", 2023", "of 2023" or "last year" if that comes next.
func (f *finder) yearSuffix(name token) (y int, rel, ok bool) {
	saved := f.scanner
	f.skipFullStop(name)
	_ = f.skipMark(",-") || f.skip(of) || f.skipWord("in")
	if c, ok := f.take(shift); ok {
		if u, ok := f.take(unit); ok && u == year {
			return f.recurring(choice(c), year).From.Year(), true, true
		}
	} else if y, ok := f.number(4, 4); ok && plausibleYear(y) && !f.nextIsUnit() && !f.joined(f.end) {
		return y, false, true
	}
	f.scanner = saved
	return 0, false, false
}

// skipFullStop skips the full stop of "Sept. 7".
func (f *finder) skipFullStop(name token) {
	if abbreviated(name) {
		f.skipMark(".")
	}
}

func abbreviated(name token) bool {
	return name.class == month && (name.len() == 3 && name.n != 5 || name.len() == 4 && name.n == 9)
}

// namedPeriod reads a month or season, and its year if given. Without a year, a name that is also
// an ordinary word counts only if cued is set, as it is after "in".
func (f *finder) namedPeriod(cued bool) (Mention, bool) {
	name := f.tok
	if !f.skip(month) && !f.skip(season) {
		return Mention{}, false
	}
	if y, rel, ok := f.yearSuffix(name); ok {
		return Mention{Span: inYear(y, name), Relative: rel}, true
	}
	if ambiguousName(name) && (!cued || f.mayBeVerb(name) || f.tok.is('\'') || f.tok.is('’')) {
		return Mention{}, false
	}
	return Mention{Span: f.yearly(nearest, name), Yearless: true}, true
}

// ambiguousName reports whether name is also a common word or a person's name.
func ambiguousName(name token) bool {
	return name.class == season || abbreviated(name) || 3 <= name.n && name.n <= 8 && name.n != 7
}

// mayBeVerb reports whether name, the token just consumed, may be a verb, as in "step 7 may fail".
func (f *finder) mayBeVerb(name token) bool {
	w := f.source(name)
	return name.class == month && (name.n == 3 || name.n == 5) &&
		(w[0] != 'M' || w[1] != 'a') && f.tok.class != mark && f.tok.class != eof
}

// inYear returns the month or season that begins in year y.
func inYear(y int, name token) Span {
	if name.class == season {
		return months(y, name.n, 3)
	}
	return months(y, name.n, 1)
}

// yearly picks an occurrence of a month or season.
func (f *finder) yearly(c choice, name token) Span {
	if c == this && name.class == season && name.n == 12 {
		c = nearest // winter belongs to two years
	}
	return c.among(f.today(), func(k int) Span { return inYear(f.now.Year()+k, name) })
}

// partOf reads "early May", "mid-2023" or "end of last week".
func (f *finder) partOf() (m Mention, ok bool) {
	which := f.tok.n
	if f.skip(part) {
		_ = f.skipMark("-") || f.skipWord("in")
	} else {
		f.advance()
		if !f.skip(of) {
			return m, false
		}
	}
	switch f.tok.class {
	case digits:
		m, ok = f.wholeYear()
	case shift:
		m, ok = f.fromShift()
	default:
		if next := f.peek(); next.class == ordinal || next.class == digits && next.len() <= 2 {
			return m, false // "late May 7" is that day
		}
		m, ok = f.namedPeriod(true)
	}
	m.Span = m.third(which)
	return m, ok
}

// weekOf reads the rest of "first week of May 2023". The last week is n = -1.
func (f *finder) weekOf(n int) (Mention, bool) {
	u, _ := f.take(unit)
	if u != week && u != weekend || !f.skip(of) && !f.skipWord("in") || f.tok.class != month {
		return Mention{}, false
	}
	m, ok := f.namedPeriod(true)
	end := m.To
	m.Span = days(m.From.AddDate(0, 0, 7*(n-1)), 7)
	if n < 0 {
		m.Span = days(end.AddDate(0, 0, -7), 7)
	}
	if u == weekend {
		m.Span = days(m.From.AddDate(0, 0, 6-int(m.From.Weekday())), 2)
	} else if m.To.After(end) {
		m.To = end
	}
	return m, ok && m.From.Before(end)
}
