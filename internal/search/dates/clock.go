package dates

import (
	"fmt"
	"strings"
	"time"
)

// startsClock reports whether the next number begins 14:30, 3 PM or T143000.
func (v *value) startsClock() bool {
	ahead := v.scanner
	ahead.advance()
	return ahead.tok.is(':') || meridiem(&ahead) != 0 || v.afterT()
}

func (v *value) afterT() bool { return v.at(v.tok.start-1)|' ' == 't' && isDigit(v.at(v.tok.start-2)) }

func (v *value) readClock() bool {
	var h, m, s int
	t, ok := v.tok, true
	v.advance()
	switch t.len() {
	case 6:
		h = t.n / 1e4
		m = t.n / 100 % 100
		s = t.n % 100
	case 4:
		h, m = t.n/100, t.n%100
	case 1, 2:
		h = t.n
		if v.skipMark(":") {
			m, ok = v.number(2, 2)
		}
		if ok && v.skipMark(":") {
			s, ok = v.number(2, 2)
		}
	default:
		return false
	}
	hasSeconds := t.len() == 6 || v.end-t.start > len("14:30")
	if hasSeconds && isDigit(v.at(v.end+1)) && v.skipMark(".,") {
		v.clock = fraction(v.source(v.tok))
		ok = ok && v.skip(digits)
	}
	if half := meridiem(&v.scanner); half != 0 {
		ok = ok && h <= 12
		h %= 12
		if half == 'p' {
			h += 12
		}
	}
	v.clock += time.Duration(h*3600+m*60+s) * time.Second
	v.hasClock = true
	return ok && m < 60 && s <= 60 && v.clock <= oneDay
}

// meridiem reads AM, pm or p.m., and returns 'a', 'p' or 0.
func meridiem(s *scanner) byte {
	ahead := *s
	half := ahead.at(ahead.tok.start) | ' '
	if ahead.skipWord("am") || ahead.skipWord("pm") ||
		(ahead.skipWord("a") || ahead.skipWord("p")) && ahead.skipMark(".") && ahead.skipWord("m") {
		*s = ahead
		return half
	}
	return 0
}

// startsOffset reports whether the next token begins a UTC offset. The dash in "14:30-05:00" does,
// and those in "14:30 05-03-2024" do not.
func (v *value) startsOffset() bool {
	dated := len(v.numbers) >= 3 || v.month != 0 && len(v.numbers) == 2
	return v.hasClock && (v.tok.is('+') || v.tok.is('−') ||
		v.tok.is('-') && isDigit(v.at(v.tok.end)) && (dated || v.at(v.tok.start-1) == ' '))
}

func (v *value) readOffset() bool {
	sign := time.Minute
	if !v.tok.is('+') {
		sign = -sign
	}
	v.advance()
	var m int
	h, ok := v.number(4, 4)
	if ok {
		h, m = h/100, h%100
	} else if h, ok = v.number(1, 2); ok && v.skipMark(":") {
		m, ok = v.number(2, 2)
	}
	ok = ok && v.offset == 0 && h <= 14 && m < 60
	v.offset, v.hasOffset = sign*time.Duration(h*60+m), true
	return ok
}

// readZone reads the abbreviation of a time zone. It is ignored if an offset came before it.
func (v *value) readZone() error {
	name := v.source(v.tok)
	v.advance()
	hours, known := zoneHours(strings.ToUpper(name))
	switch {
	case !known && (name != strings.ToUpper(name) || !strings.HasSuffix(name, "T")):
		return errNotDate
	case v.hasOffset:
	case known:
		v.offset, v.hasOffset = time.Duration(hours)*time.Hour, true
	default:
		return fmt.Errorf("%w: %s does not name one time zone; write an offset such as +02:00", ErrAmbiguous, name)
	}
	return nil
}

// zoneHours returns the UTC offset of a zone's abbreviation. It leaves out those with several
// common meanings, such as CST, IST and BST.
func zoneHours(name string) (int, bool) {
	switch name {
	case "Z", "UT", "UTC", "GMT", "WET":
		return 0, true
	case "CET", "WEST":
		return 1, true
	case "CEST", "EET":
		return 2, true
	case "EEST":
		return 3, true
	case "HKT", "SGT":
		return 8, true
	case "JST", "KST":
		return 9, true
	case "AEST":
		return 10, true
	case "AEDT":
		return 11, true
	case "NZST":
		return 12, true
	case "NZDT":
		return 13, true
	case "EDT":
		return -4, true
	case "EST":
		return -5, true
	case "MDT":
		return -6, true
	case "MST", "PDT":
		return -7, true
	case "PST":
		return -8, true
	}
	return 0, false
}
