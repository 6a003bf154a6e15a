package dates

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Mention is a date that a text speaks of.
type Mention struct {
	Span
	// Start and End are the byte offsets of the words.
	Start, End int
	// Relative says that the words count from now, as "yesterday" does.
	Relative bool
	// Yearless says that the words give no year. The span is then the occurrence
	// nearest to now or, for a bare month, the latest that has begun.
	Yearless bool
}

// Mentions returns the dates that English text speaks of, in order and without
// overlap. It would rather miss a date than take a name, verb or amount for one.
// When there is none it returns nil and does not allocate.
//
// Weeks begin on Monday, and seasons are the northern ones, in whole months.
func Mentions(text string, now time.Time) []Mention {
	var found []Mention
	f := finder{scanner: newScanner(text), now: now.UTC()}
	for f.tok.class != eof {
		switch t := f.tok; {
		case t.class >= digits && !f.joined(t.start):
			saved := f.scanner
			if m, ok := f.phrase(); ok {
				m.Start, m.End = t.start, f.end
				found = append(found, m)
				f.prev, f.prev2 = token{}, token{}
				continue
			}
			f.scanner = saved
		case t.class == future:
			f.inFuture = true
		case t.is('.') || t.is('?') || t.is('!') || t.is('\n'):
			f.inFuture = false
		}
		f.prev, f.prev2 = f.tok, f.prev
		f.advance()
	}
	return found
}

// A finder holds the grammar of mentions. Each rule starts at the next token,
// and may leave the scanner anywhere if it fails.
type finder struct {
	scanner
	now         time.Time
	prev, prev2 token // the two tokens before the phrase
	inFuture    bool  // the sentence so far is about the future
}

func (f *finder) today() time.Time { return f.now.Truncate(oneDay) }

func (f *finder) phrase() (m Mention, ok bool) {
	switch f.tok.class {
	case digits, ordinal, ordinalWord, count, vague:
		m, ok = f.fromNumber()
	case month:
		m, ok = f.fromMonth()
	case season:
		m, ok = f.namedPeriod(false)
	case part, edge:
		m, ok = f.partOf()
	case shift:
		m, ok = f.fromShift()
	case weekday:
		m, ok = f.onWeekday()
	case unit:
		m, ok = f.fromUnit()
	case nearDay:
		n, _ := f.take(nearDay)
		m, ok = relative(period(f.today(), day, n))
	}
	return m, ok && (!f.joined(f.end) || f.at(f.end) == 'T' && isDigit(f.at(f.end+1)))
}

func (f *finder) fromNumber() (Mention, bool) {
	if f.tok.class == digits && f.tok.len() == 4 {
		if c := f.at(f.tok.end); (c == '-' || c == '/') && isDigit(f.at(f.tok.end+1)) {
			return f.iso()
		}
		return f.bareYear()
	}
	first := f.tok
	n, ok := f.amount()
	switch {
	case !ok:
		return Mention{}, false
	case n.class == ordinal || n.class == ordinalWord:
		if f.tok.class == unit {
			return f.weekOf(n.n)
		}
	case n.class != digits || f.tok.class == unit:
		return f.ago(n)
	}
	return f.dayThenMonth(n.n, first.class == digits || first.class == ordinal)
}

// amount reads a number in digits or words, and returns it as one token.
func (f *finder) amount() (token, bool) {
	t := f.tok
	if t.class < digits || t.class > vague || t.class == digits && t.len() > 3 {
		return t, false
	}
	f.advance()
	switch {
	case t.class == count && t.n == 1 && f.tok.class == vague: // a few
		t = f.tok
		f.advance()
	case t.class == count && t.n >= 20: // twenty-one
		f.skipMark("-")
		u := f.tok
		if f.skipIf((u.class == count || u.class == ordinalWord) && u.n < 10) {
			t.class, t.n = u.class, t.n+u.n
		}
	}
	if t.class == vague {
		f.skip(of)
	}
	return t, true
}

// joined reports whether offset i is inside a word, identifier or number.
func (f *finder) joined(i int) bool {
	before, after := f.at(i-1), f.at(i)
	switch {
	case before == ' ' || after == ' ':
		return false
	case isDigit(after) && isDigit(f.at(i-2)) && strings.IndexByte(".,:/", before) >= 0,
		isDigit(before) && isDigit(f.at(i+1)) && strings.IndexByte(".:", after) >= 0:
		return true
	}
	l, _ := utf8.DecodeLastRuneInString(f.text[:i])
	r, _ := utf8.DecodeRuneInString(f.text[i:])
	return inWord(l) && inWord(r)
}

// inWord reports whether r can be part of a word. Only Latin letters count, since some other
// scripts put no space around a date.
func inWord(r rune) bool { return r == '_' || '0' <= r && r <= '9' || unicode.Is(unicode.Latin, r) }
