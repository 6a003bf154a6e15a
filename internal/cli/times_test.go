package cli

import (
	"testing"
	"time"
)

func TestTimesGoByTheUsersDays(t *testing.T) {
	for _, c := range []struct{ zone, now, input, start, moment string }{
		{"America/Los_Angeles", "03-04 18:30", "today", "03-04 08:00", "03-05 02:30"},
		{"America/Los_Angeles", "03-04 18:30", "yesterday", "03-03 08:00", "03-04 07:59"},
		{"America/Los_Angeles", "03-09 12:00", "yesterday", "03-08 08:00", "03-09 06:59"}, // a day of 23 hours
		{"America/Los_Angeles", "03-04 18:30", "2026-03-04", "03-04 00:00", "03-04 00:00"},
		{"America/Los_Angeles", "03-04 18:30", "2026-03-05", "03-05 08:00", "03-05 08:00"}, // it has begun only in UTC
		{"America/Los_Angeles", "03-04 18:30", "2026-03-05T00:00:00Z", "03-05 00:00", "03-05 00:00"},
		{"Asia/Tokyo", "03-04 08:00", "2026-03-04", "03-03 15:00", "03-03 15:00"}, // it has begun only in Tokyo
		{"America/Havana", "03-08 12:00", "today", "03-08 05:00", "03-08 16:00"},  // a day with no midnight
	} {
		const layout = "01-02 15:04"
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, _ := time.ParseInLocation("2006-"+layout, "2026-"+c.now, zone)
		start, _ := parseTime(c.input, now, past)
		moment, _ := parseMoment(c.input, now)
		if start.UTC().Format(layout) != c.start || moment.UTC().Format(layout) != c.moment {
			t.Errorf("%+v: got %v and %v", c, start.UTC(), moment.UTC())
		}
	}
}
