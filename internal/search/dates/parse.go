// Package dates reads dates: a whole value as people and spreadsheets write it
// ([Parse]), and the dates that running text speaks of ([Mentions]).
package dates

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Order says how to read a date such as 03/05/2024. The zero Order is unknown.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// ErrAmbiguous is wrapped by the error for a value that has several readings.
var ErrAmbiguous = errors.New("ambiguous")

var (
	errNotDate   = errors.New("not a date; write YYYY-MM-DD or 2024-03-05T14:30:00Z")
	errNoSuchDay = errors.New("not a day in the calendar; write YYYY-MM-DD")
)

// Parse reads s as one date, with or without a time, and returns it in UTC. A
// value without a zone is in UTC, and a two-digit year is from 1969 to 2068.
//
// Parse does not guess. It needs order for a value such as 03/05/2024, and once
// given an order it refuses a value that only fits the other. Errors quote s.
func Parse(s string, order Order) (time.Time, error) {
	t, err := parse(strings.TrimSpace(s), order)
	t = t.UTC()
	if err == nil && (t.Year() < 1 || t.Year() > 9999) {
		err = errNoSuchDay
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is %w", s, err)
	}
	return t, nil
}

func parse(s string, order Order) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t, nil
	}
	if whole, frac, _ := strings.Cut(s, "."); allDigits(whole) && allDigits(frac) {
		switch len(whole) {
		case 5:
			return time.Time{}, fmt.Errorf("%w: it looks like a spreadsheet's serial number, "+
				"whose first day differs between programs; format the column as YYYY-MM-DD", ErrAmbiguous)
		case 9, 10:
			return epoch(whole, frac)
		case 13, 16, 19:
			return epoch(whole[:10], whole[10:]+frac)
		case 12, 14:
			s = s[:8] + "T" + s[8:]
		}
	}
	v := value{scanner: newScanner(s)}
	if err := v.read(); err != nil {
		return time.Time{}, err
	}
	t, err := v.day(order)
	return t.Add(v.clock - v.offset), err
}

func allDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

func epoch(seconds, frac string) (time.Time, error) {
	n, err := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(n, 0).Add(fraction(frac)), err
}

// fraction converts the digits after a second's decimal point.
func fraction(digits string) time.Duration {
	n, _ := strconv.Atoi((digits + "000000000")[:9])
	return time.Duration(n)
}

// A value collects the parts of a date, in whatever order they come.
type value struct {
	scanner
	numbers             []token
	month               int // if given by name
	clock, offset       time.Duration
	hasClock, hasOffset bool
}

func (v *value) read() error {
	for v.tok.class != eof {
		t, ok := v.tok, true
		switch {
		case t.class == digits && v.startsClock():
			ok = !v.hasClock && v.readClock()
		case t.class == digits && t.len() == 8:
			v.numbers = append(v.numbers, // YYYYMMDD
				token{end: 4, n: t.n / 1e4, class: digits},
				token{end: 2, n: t.n / 100 % 100, class: digits},
				token{end: 2, n: t.n % 100, class: digits})
			v.advance()
		case t.class == digits || t.class == ordinal:
			v.numbers = append(v.numbers, t)
			v.advance()
		case t.class == month:
			ok = v.month == 0
			v.month = t.n
			v.advance()
		case v.startsOffset():
			ok = v.readOffset()
		case v.hasOffset && (t.is('(') || t.is('[')): // the zone's name, after its offset
			return nil
		case v.skipMark(",./-–'年月日"), v.skip(weekday), v.skip(of), v.skip(the),
			v.skipWord("T"), v.skipWord("at"), v.skipWord("on"):
		case t.class == other && t.len() <= 5 && (v.hasClock || len(v.numbers) >= 2):
			if err := v.readZone(); err != nil {
				return err
			}
		default:
			ok = false
		}
		if !ok {
			return errNotDate
		}
	}
	return nil
}

// day returns midnight of the day that the numbers and month name.
func (v *value) day(order Order) (time.Time, error) {
	n := v.numbers
	isYear := func(t token) bool { return t.class == digits && t.len() == 4 }
	var y token
	m := v.month
	var d int
	switch {
	case v.month != 0 && len(n) == 2 && isYear(n[0]):
		y, d = n[0], dayOrMonth(n[1])
	case v.month != 0 && len(n) == 2:
		y, d = n[1], dayOrMonth(n[0])
	case v.month != 0 || len(n) != 3:
		return time.Time{}, errNotDate
	case isYear(n[0]):
		y = n[0]
		m, d = dayOrMonth(n[1]), dayOrMonth(n[2])
	default:
		return v.numericDay(order)
	}
	if t, ok := date(fullYear(y), m, d); ok && fullYear(y) > 0 {
		return t, nil
	}
	return time.Time{}, errNoSuchDay
}

// numericDay reads three numbers that do not begin with a whole year.
func (v *value) numericDay(order Order) (time.Time, error) {
	a, b := dayOrMonth(v.numbers[0]), dayOrMonth(v.numbers[1])
	y := fullYear(v.numbers[2])
	dmy, okDMY := date(y, b, a)
	mdy, okMDY := date(y, a, b)
	switch {
	case y == 0 || !okDMY && !okMDY:
		return time.Time{}, errNoSuchDay
	case order == DayFirst && okDMY:
		return dmy, nil
	case order == MonthFirst && okMDY:
		return mdy, nil
	case order != "":
		return time.Time{}, fmt.Errorf("not a date in the order %s; write YYYY-MM-DD", order)
	case !okDMY:
		dmy = mdy
	case !okMDY:
		mdy = dmy
	}
	// 24-03-05 may also be an ISO date without its century.
	if first := v.numbers[0]; dmy.Equal(mdy) && first.len() == 2 && v.at(first.end) == '-' {
		if ymd, ok := date(fullYear(first), b, dayOrMonth(v.numbers[2])); ok {
			mdy = ymd
		}
	}
	if !dmy.Equal(mdy) {
		const layout = "2 January 2006"
		return time.Time{}, fmt.Errorf("%w: %s or %s; write YYYY-MM-DD or set the order of day and month",
			ErrAmbiguous, dmy.Format(layout), mdy.Format(layout))
	}
	return dmy, nil
}

// dayOrMonth returns t as a day or month, or 0 if it is too long for one.
func dayOrMonth(t token) int {
	if t.class == digits && t.len() > 2 {
		return 0
	}
	return t.n
}

// fullYear returns t as a year, or 0 if it is not one.
func fullYear(t token) int {
	switch {
	case t.class != digits:
	case t.len() == 4:
		return t.n
	case t.len() == 2 && t.n >= 69:
		return 1900 + t.n
	case t.len() == 2:
		return 2000 + t.n
	}
	return 0
}
