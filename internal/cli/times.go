package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
)

// A direction says whether a length of time, such as 7d, is counted back or forward from now.
type direction int

const (
	past   direction = -1
	future direction = 1
)

// parseTime reads a date, a phrase such as "yesterday", or a length such as 36h, 7d or 2w.
// A phrase means the days of now's time zone. A written date is in UTC unless it has an offset.
func parseTime(s string, now time.Time, dir direction) (time.Time, error) {
	s = strings.TrimSpace(s)
	switch {
	case s == "now":
		return now, nil
	case s == "never" && dir == future:
		return time.Time{}, nil
	}
	if length, err := time.ParseDuration(s); err == nil && length > 0 {
		return now.Add(time.Duration(dir) * length), nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7, "y": 365} {
		if number, ok := strings.CutSuffix(s, unit); ok {
			if n, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.UTC().AddDate(0, 0, int(dir)*int(n)*days), nil
			}
		}
	}
	t, err := dates.Parse(s, "")
	if err == nil && dates.IsPlainDate(t) && !strings.Contains(s, ":") {
		return startOfWrittenDay(t, now), nil
	}
	if err == nil {
		return t, nil
	}
	if errors.Is(err, dates.ErrAmbiguous) {
		return t, errors.New("that can be read in more than one way; write YYYY-MM-DD, and an offset in place of a zone's name")
	}
	phrase, isPhrase := parsePhrase(s, now)
	switch {
	case !isPhrase:
		return t, err
	case phrase.Relative:
		return dates.StartOfDay(phrase.From, now.Location()), nil
	}
	return startOfWrittenDay(phrase.From, now), nil
}

// parseMoment is parseTime for asking how things stood. There, "yesterday" means as that day ended, and
// "today" means now.
func parseMoment(s string, now time.Time) (time.Time, error) {
	phrase, isPhrase := parsePhrase(strings.TrimSpace(s), now)
	if !isPhrase || !phrase.Relative {
		return parseTime(s, now, past)
	}
	start := dates.StartOfDay(phrase.From, now.Location())
	end := dates.StartOfDay(phrase.To, now.Location())
	if !now.Before(start) && now.Before(end) {
		return now, nil
	}
	return end.Add(-time.Microsecond), nil
}

// parsePhrase returns the days that s speaks of, if the phrase is the whole of s.
func parsePhrase(s string, now time.Time) (_ dates.Mention, isPhrase bool) {
	phrases := dates.Mentions(s, dates.WallClock(now, now.Location()))
	if len(phrases) != 1 || phrases[0].End-phrases[0].Start != len(s) {
		return dates.Mention{}, false
	}
	return phrases[0], true
}

// startOfWrittenDay returns when a date with no time of day begins. That is midnight UTC, except in the
// hours when the day has begun for the user but not in UTC, or the reverse. Otherwise a fact that is
// dated today could have to wait, and one that is dated tomorrow could hold already.
func startOfWrittenDay(day, now time.Time) time.Time {
	local := dates.StartOfDay(day, now.Location())
	if local.After(now) != day.After(now) {
		return local
	}
	return day
}

// parseLength reads a length such as 30d, or "never", which is negative.
func parseLength(s string) (time.Duration, error) {
	if s == "never" {
		return -1, nil
	}
	now := time.Now().UTC()
	then, err := parseTime(s, now, past)
	if err != nil || !then.Before(now) || !strings.ContainsAny(s[len(s)-1:], "shdwy") {
		return 0, fmt.Errorf("%q is no length of time; write one such as 30d, or never", s)
	}
	return now.Sub(then), nil
}

// parseAge is parseTime for a retention rule. It refuses a length such as "6m". That is six minutes,
// so a user who meant months would lose nearly everything.
func parseAge(value string, now time.Time) (time.Time, error) {
	if number, ok := strings.CutSuffix(value, "m"); ok {
		if _, err := strconv.Atoi(number); err == nil {
			return now, fmt.Errorf("%s could be minutes or months; use hours, days, weeks or years, as in 180d", value)
		}
	}
	return parseTime(value, now, past)
}
