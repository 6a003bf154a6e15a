package dates

import (
	"errors"
	"strings"
	"testing"
	"time"
)

var spellings = map[string][]string{
	"2024-03-05T00:00:00Z": {
		"2024-03-05", " 2024-03-05\t", "2024/03/05", "2024.3.5", "20240305", "2024年3月5日",
		"5 March 2024", "5th of March, 2024", "MARCH 5 2024", "Mar. 5, 2024", "05-Mar-24", "05MAR2024",
		"2024-Mar-05", "Tuesday, 5 March 2024", "Tue 2024-03-05", "5 Mar '24", "2024-03-05 UTC",
		"2024-03-05 12:00 AM", "2024-03-04 24:00",
	},
	"2024-03-05T15:04:00Z": {
		"2024-03-05T15:04:00Z", "2024-03-05t15:04:00z", "2024-03-05 15:04:00", "2024-03-05T15:04", "2024-03-05 15:04Z",
		"2024-03-05T16:04:00+01:00", "2024-03-05 10:04-0500", "2024-03-05 17:04:00+02", "2024-03-05 20:34 +05:30",
		"2024-03-05 15:04 UTC", "2024-03-05 17:04 GMT+2", "2024-03-05 10:04 EST", "2024-03-05 23:04:00 +0800 CST",
		"2024-03-05T16:04:00+01:00[Europe/Paris]", "20240305T150400Z", "20240305150400", "202403051504",
		"Mar 5th, 2024 3:04 PM", "March 5, 2024 at 3:04\u202fp.m.", "3:04pm on 5 March, 2024", "15:04 05-Mar-2024",
		"Tue, 05 Mar 2024 15:04:00 GMT", "Tue, 05 Mar 2024 07:04:00 -0800", "Tue Mar  5 15:04:00 UTC 2024",
		"Tue Mar 5 10:04:00 2024 -0500", "Tue Mar 05 10:04:00 -0500 2024",
		"Tue Mar 05 2024 16:04:00 GMT+0100 (Central European Standard Time)",
		"1709651040", "1709651040.0", "1709651040000", "1709651040000000", "1709651040000000000",
	},
	"2024-03-05T15:04:05.25Z": {"2024-03-05 15:04:05.250", "2024-03-05 15:04:05,25", "1709651045.25", "1709651045250"},
	"2024-03-05T12:00:00Z":    {"5 Mar 2024 12 PM"},
	"2024-03-25T00:00:00Z":    {"25/03/2024", "3/25/2024", "25.03.2024", "3/25/24", "25-03-2024"},
	"2024-03-03T00:00:00Z":    {"03/03/2024"},
	"1999-12-31T00:00:00Z":    {"31-Dec-99"},
}

func TestParseReadsCommonSpellings(t *testing.T) {
	for want, inputs := range spellings {
		for _, s := range inputs {
			got, err := Parse(s, "")
			if err != nil || got.Format(time.RFC3339Nano) != want || got.Location() != time.UTC {
				t.Errorf("Parse(%q) = %v, %v; want %s", s, got, err, want)
			}
		}
	}
}

func TestParseFollowsTheOrderGiven(t *testing.T) {
	for _, c := range []struct {
		s     string
		order Order
		want  string
	}{
		{"03/05/2024", DayFirst, "2024-05-03"},
		{"03/05/2024", MonthFirst, "2024-03-05"},
		{"3.5.24 14:30", DayFirst, "2024-05-03"},
		{"2024/03/05", DayFirst, "2024-03-05"},
		{"5 March 2024", MonthFirst, "2024-03-05"},
	} {
		if got, err := Parse(c.s, c.order); err != nil || got.Format(time.DateOnly) != c.want {
			t.Errorf("Parse(%q, %s) = %v, %v; want %s", c.s, c.order, got, err, c.want)
		}
	}
	_, err := Parse("25/03/2024", MonthFirst)
	if want := `"25/03/2024" is not a date in the order mdy; write YYYY-MM-DD`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestParseDoesNotGuess(t *testing.T) {
	for s, want := range map[string]string{
		"03/05/2024":           `"03/05/2024" is ambiguous: 3 May 2024 or 5 March 2024; write YYYY-MM-DD or set the order of day and month`,
		"1.2.24 09:00":         "1 February 2024 or 2 January 2024",
		"24-03-05":             "24 March 2005 or 5 March 2024",
		"2024-03-05 15:04 CST": "CST does not name one time zone; write an offset",
		"2024-03-05 15:04 IST": "IST does not name one time zone",
		"45356":                "spreadsheet's serial number",
		"45356.625":            "spreadsheet's serial number",
	} {
		if _, err := Parse(s, ""); !errors.Is(err, ErrAmbiguous) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): got %v, want an ambiguity with %q", s, err, want)
		}
	}
}

func TestParseRefusesWhatIsNotADate(t *testing.T) {
	for _, s := range []string{
		"", ".", "soon", "2024", "March 2024", "5 March", "15:04", "2023-02-29", "2024-13-01", "31/31/2024", "0000-00-00",
		"2024-03-05 25:00", "2024-03-05 15:60", "2024-03-05 15:04 PM", "2024-03-05 15:4", "2024-03-05 15:04 +25:00",
		"2024-03-05 or so", "2024-03-05 2024-03-06", "5 March April 2024", "1.2.3", "1/2/345", "05032024", "123",
		"9999-12-31T23:00:00-05:00", "2024-03-05 10:00 EST+1",
	} {
		if got, err := Parse(s, ""); err == nil || errors.Is(err, ErrAmbiguous) {
			t.Errorf("Parse(%q) = %v, %v; want a plain refusal", s, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, inputs := range spellings {
		for _, s := range inputs {
			f.Add(s)
		}
	}
	f.Fuzz(func(t *testing.T, s string) {
		got, err := Parse(s, "")
		if err != nil {
			return
		}
		if again, err := Parse(got.Format(time.RFC3339Nano), ""); err != nil || !again.Equal(got) {
			t.Errorf("%q gave %v, which reads back as %v, %v", s, got, again, err)
		}
		for _, order := range []Order{DayFirst, MonthFirst} {
			if other, err := Parse(s, order); err == nil && !other.Equal(got) {
				t.Errorf("%q gave %v, but is %v in the order %s", s, got, other, order)
			}
		}
	})
}
