package cli

import (
	"testing"
	"time"
)

func TestParseTime(t *testing.T) {
	now := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		input string
		dir   direction
		want  string
	}{
		{"36h", past, "2026-03-03 00:00:00 UTC"},
		{"2w", future, "2026-03-18 12:00:00 UTC"},
		{"yesterday", past, "2026-03-03 00:00:00 UTC"},
		{"2024-05-07T10:00+02:00", past, "2024-05-07 08:00:00 UTC"},
		{"7 May 2024", past, "2024-05-07 00:00:00 UTC"},
		{"never", future, ""},
		{"never", past, "error"},
		{"03/04/2024", past, "error"},
		{"31 February 2024", past, "error"},
		{"soon after yesterday", past, "error"},
	} {
		parsed, err := parseTime(c.input, now, c.dir)
		got := ""
		if !parsed.IsZero() {
			got = parsed.Format("2006-01-02 15:04:05 MST")
		}
		if err != nil {
			got = "error"
		}
		if got != c.want {
			t.Errorf("parseTime(%q) = %q, %v; want %q", c.input, got, err, c.want)
		}
	}
}

func TestAStoreIsShownWithoutItsPassword(t *testing.T) {
	for store, want := range map[string]string{
		"/data/loam.db":                             "/data/loam.db",
		"postgres://ana:hunter2@db:5432/loam":       "postgres://db:5432/loam",
		"postgres://db/loam?password=hunter2":       "postgres://db/loam",
		"postgres://ana:hunter2@a:1,b:bad%/loam?x=": "postgres://…",
	} {
		if got := withoutCredentials(store); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLayoutCountsColumnsAndDisarmsEscapes(t *testing.T) {
	p := &printer{width: 24}
	for got, want := range map[string]string{
		clip("明天部署服务\n今天", 9):                             "明天部署…",
		clip("exactly ten", 11):                           "exactly ten",
		clip("a\x1b[2Jb\u202e", 20):                       "a\ufffd[2Jb\ufffd",
		p.wrap("one two three four five six\r\nseven", 4): "one two three four\n    five six\n    seven",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
