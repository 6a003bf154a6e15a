package api

import (
	"testing"
	"time"
)

func TestAZoneIsSentByNameAndOffset(t *testing.T) {
	winter := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	for zone, want := range map[*time.Location]string{
		nil:                                   "",
		loadZone("America/Los_Angeles"):       "America/Los_Angeles, -08:00",
		time.FixedZone("office", 19800):       "+05:30",
		time.FixedZone("Europe/Paris", -3600): "-01:00",
	} {
		if got := FormatZone(zone, winter); got != want {
			t.Errorf("FormatZone(%v) = %q, want %q", zone, got, want)
		}
	}
}

func TestTheFirstKnownZoneCounts(t *testing.T) {
	summer := time.Date(2026, 7, 5, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]string{
		"America/Los_Angeles, -08:00": "05:00",
		"Mars/Olympus, -08:00":        "04:00",
		"+05:30":                      "17:30",
		"Mars/Olympus":                "error",
		"Local":                       "error",
		"+99:00":                      "error",
	} {
		got := "error"
		if zone, err := ParseZone(value); err == nil {
			got = summer.In(zone).Format("15:04")
		}
		if got != want {
			t.Errorf("noon UTC in %q is %s, want %s", value, got, want)
		}
	}
}
