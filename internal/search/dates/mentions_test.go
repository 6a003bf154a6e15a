package dates

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var wednesday = time.Date(2023, 8, 16, 10, 30, 0, 0, time.UTC)

// describe gives each mention as its words, its first and last day, and its flags.
func describe(text string, now time.Time) string {
	var all []string
	for _, m := range Mentions(text, now) {
		s := fmt.Sprintf("%s: %s", text[m.Start:m.End], m.From.Format(time.DateOnly))
		if final := m.To.Add(-oneDay); !final.Equal(m.From) {
			s += ".." + final.Format(time.DateOnly)
		}
		if m.Relative {
			s += " relative"
		}
		if m.Yearless {
			s += " yearless"
		}
		all = append(all, s)
	}
	return strings.Join(all, "; ")
}

func checkMentions(t *testing.T, now time.Time, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := describe(text, now); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

var absoluteDates = map[string]string{
	"cut on 2023-05-07.":          "2023-05-07: 2023-05-07",
	"at 2023-05-07T10:00:00Z":     "2023-05-07: 2023-05-07",
	"在2023/5/7部署":                 "2023/5/7: 2023-05-07",
	"what shipped on 7 May 2023":  "7 May 2023: 2023-05-07",
	"on 7 may, 2023 we left":      "7 may, 2023: 2023-05-07",
	"May 7, 2023":                 "May 7, 2023: 2023-05-07",
	"May 7,2023":                  "May 7,2023: 2023-05-07",
	"Sept. 3rd 2021":              "Sept. 3rd 2021: 2021-09-03",
	"07-May-2023":                 "07-May-2023: 2023-05-07",
	"on Sunday, May 7, 2023":      "May 7, 2023: 2023-05-07",
	"May 7-9, 2023":               "May 7-9, 2023: 2023-05-07..2023-05-09",
	"7–9 May 2023":                "7–9 May 2023: 2023-05-07..2023-05-09",
	"May 2023":                    "May 2023: 2023-05-01..2023-05-31",
	"June of 2021":                "June of 2021: 2021-06-01..2021-06-30",
	"in 2021 we moved":            "2021: 2021-01-01..2021-12-31",
	"before 2019":                 "2019: 2019-01-01..2019-12-31",
	"summer 2022":                 "summer 2022: 2022-06-01..2022-08-31",
	"the winter of 2021":          "winter of 2021: 2021-12-01..2022-02-28",
	"first week of May 2023":      "first week of May 2023: 2023-05-01..2023-05-07",
	"the last week of May 2023":   "last week of May 2023: 2023-05-25..2023-05-31",
	"2nd weekend in May 2023":     "2nd weekend in May 2023: 2023-05-13..2023-05-14",
	"early May 2023":              "early May 2023: 2023-05-01..2023-05-10",
	"mid-February 2023":           "mid-February 2023: 2023-02-11..2023-02-20",
	"late May 2023":               "late May 2023: 2023-05-21..2023-05-31",
	"the end of 2022":             "end of 2022: 2022-09-01..2022-12-31",
	"it will start in May 2024":   "May 2024: 2024-05-01..2024-05-31",
	"from 1 May 2022 to May 2023": "1 May 2022: 2022-05-01; May 2023: 2023-05-01..2023-05-31",
}

func TestMentionsFindsAbsoluteDates(t *testing.T) { checkMentions(t, wednesday, absoluteDates) }

func TestMentionsPlacesYearlessDatesNearNow(t *testing.T) {
	checkMentions(t, wednesday, map[string]string{
		"the 7th of May":          "7th of May: 2023-05-07 yearless",
		"the twenty-first of May": "twenty-first of May: 2023-05-21 yearless",
		"January 5":               "January 5: 2024-01-05 yearless",
		"on 29 February":          "29 February: 2024-02-29 yearless",
		"in May we left":          "May: 2023-05-01..2023-05-31 yearless",
		"what happened in may?":   "may: 2023-05-01..2023-05-31 yearless",
		"since August":            "August: 2023-08-01..2023-08-31 yearless",
		"the September release":   "September: 2022-09-01..2022-09-30 yearless",
		"early September":         "early September: 2023-09-01..2023-09-10 yearless",
	})
}

var relativeDates = map[string]string{
	"Today, then “tomorrow”":   "Today: 2023-08-16 relative; tomorrow: 2023-08-17 relative",
	"this morning":             "this morning: 2023-08-16 relative",
	"yesterday's deploy":       "yesterday: 2023-08-15 relative",
	"last night":               "last night: 2023-08-15 relative",
	"the day before yesterday": "day before yesterday: 2023-08-14 relative",
	"last week":                "last week: 2023-08-07..2023-08-13 relative",
	"this week":                "this week: 2023-08-14..2023-08-20 relative",
	"in the past week":         "past week: 2023-08-09..2023-08-16 relative",
	"the last 3 days":          "last 3 days: 2023-08-13..2023-08-16 relative",
	"the next two weeks":       "next two weeks: 2023-08-16..2023-08-30 relative",
	"last weekend":             "last weekend: 2023-08-12..2023-08-13 relative",
	"this past weekend":        "this past weekend: 2023-08-12..2023-08-13 relative",
	"over the weekend":         "weekend: 2023-08-12..2023-08-13 relative",
	"this weekend":             "this weekend: 2023-08-19..2023-08-20 relative",
	"next month":               "next month: 2023-09-01..2023-09-30 relative",
	"late last year":           "late last year: 2022-09-01..2022-12-31 relative",
	"May last year":            "May last year: 2022-05-01..2022-05-31 relative",
	"last May":                 "last May: 2023-05-01..2023-05-31 relative",
	"last summer":              "last summer: 2022-06-01..2022-08-31 relative",
	"this summer":              "this summer: 2023-06-01..2023-08-31 relative",
	"last Fri":                 "last Fri: 2023-08-11 relative",
	"last Wednesday":           "last Wednesday: 2023-08-09 relative",
	"next Friday":              "next Friday: 2023-08-18 relative",
	"we shipped on Friday":     "Friday: 2023-08-11 relative",
	"we'll ship on Friday":     "Friday: 2023-08-18 relative",
	"I will. I did on Friday":  "Friday: 2023-08-11 relative",
	"finish by Friday":         "Friday: 2023-08-18 relative",
	"on Tuesday last week":     "Tuesday last week: 2023-08-08 relative",
	"I met June 3 days ago":    "3 days ago: 2023-08-13 relative",
	"twenty-one days ago":      "twenty-one days ago: 2023-07-26 relative",
	"12 hours ago":             "12 hours ago: 2023-08-15 relative",
	"a week ago":               "a week ago: 2023-08-06..2023-08-12 relative",
	"two months ago":           "two months ago: 2023-06-01..2023-06-30 relative",
	"a few days ago":           "a few days ago: 2023-08-11..2023-08-14 relative",
	"a couple of years ago":    "a couple of years ago: 2020-01-01..2021-12-31 relative",
}

func TestMentionsCountsRelativeDatesFromNow(t *testing.T) { checkMentions(t, wednesday, relativeDates) }

func TestMentionsCrossesTheEndsOfMonthsAndYears(t *testing.T) {
	checkMentions(t, time.Date(2024, 1, 31, 23, 0, 0, 0, time.UTC), map[string]string{
		"next month":  "next month: 2024-02-01..2024-02-29 relative",
		"this winter": "this winter: 2023-12-01..2024-02-29 relative",
		"last winter": "last winter: 2022-12-01..2023-02-28 relative",
		"next winter": "next winter: 2024-12-01..2025-02-28 relative",
		"December 24": "December 24: 2023-12-24 yearless",
	})
}

func TestMentionsCountsInUTCDays(t *testing.T) {
	tokyo := time.Date(2023, 5, 8, 7, 0, 0, 0, time.FixedZone("", 9*3600))
	checkMentions(t, tokyo, map[string]string{"today": "today: 2023-05-07 relative"})
}

const prose = "The team agreed that a retry in the payment worker may hide real faults, so this change logs each of the 3 attempts and then gives up on the order."

func TestMentionsPassesOverLookalikesWithoutAllocating(t *testing.T) {
	for _, text := range []string{
		"", prose, "May I march on?", "logging in may fail", "step 7 may fail", "clients in 2 MAY retry", "this may help",
		"April told June", "a gift from June", "in April's car", "I asked June first", "I told Jan 3 times", "an august body",
		"port 2023", "on 2023", "in 2000 ms", "in 2048 bytes", "raised by 2000", "v2023-05-07", "2023-13-07", "in 2023.5",
		"CVE-2023-1234", "my last year at school", "the last week of term", "the next day",
		"the last night", "1.5 years ago", "10,000 years ago", "half a year ago", "on Fridays", "this sat there",
		"get_today_count", "todayé", "Spring Boot", "don't fall", "\xff\xfe 明天",
	} {
		if got := describe(text, wednesday); got != "" {
			t.Errorf("%q: found %s", text, got)
		}
		if n := testing.AllocsPerRun(1, func() { Mentions(text, wednesday) }); n != 0 {
			t.Errorf("%q: %v allocations", text, n)
		}
	}
}

func FuzzMentions(f *testing.F) {
	for _, cases := range []map[string]string{absoluteDates, relativeDates} {
		for text := range cases {
			f.Add(text, uint16(19585))
		}
	}
	f.Fuzz(func(t *testing.T, text string, epochDay uint16) {
		end := 0
		for _, m := range Mentions(text, time.Unix(int64(epochDay)*86400+3600, 0)) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) {
				t.Errorf("%q: %+v is out of place", text, m)
			}
			if !m.From.Before(m.To) || m.From.Unix()%86400 != 0 || m.To.Unix()%86400 != 0 {
				t.Errorf("%q: %+v is not whole days", text, m)
			}
			end = m.End
		}
	})
}

func BenchmarkMentions(b *testing.B) {
	for name, text := range map[string]string{"none": prose, "one": prose + " Last Friday."} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Mentions(text, wednesday)
			}
		})
	}
}
