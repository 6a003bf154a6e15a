package api

import (
	"maps"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/core"
)

func FuzzAFilterMeansTheSameAfterItIsSentOn(f *testing.F) {
	f.Add("team=a=b", "env=", "2026-03-04")
	f.Add("k=1", "k=2", "9999-12-31T23:00:00-08:00")
	f.Add("=", "k", "5 Mar 2024 10:00")
	f.Fuzz(func(t *testing.T, first, second, after string) {
		var metadata, received map[string]string
		if AddMetadata(&metadata, first) == nil && AddMetadata(&metadata, second) == nil {
			for _, entry := range FormatMetadata(metadata) {
				if err := AddMetadata(&received, entry); err != nil || entry != first && entry != second {
					t.Fatalf("sent %q: %v", entry, err)
				}
			}
			if !maps.Equal(received, metadata) {
				t.Fatalf("%q arrives as %q", metadata, received)
			}
		}

		filter, err := Filter{After: after}.Parse(core.Home{})
		if err != nil {
			return
		}
		if again, err := FilterOf(filter).Parse(core.Home{}); err != nil || !again.After.Equal(filter.After) {
			t.Fatalf("%v arrives as %v, %v", filter.After, again.After, err)
		}
	})
}

func FuzzAZoneKeepsItsOffsetAfterItIsSentOn(f *testing.F) {
	for _, header := range []string{"America/Los_Angeles, -08:00", "Nowhere,+05:45", "../UTC", "-00:30"} {
		f.Add(header)
	}
	now := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, header string) {
		zone, err := ParseZone(header)
		if err != nil || zone == nil {
			return
		}
		again, err := ParseZone(FormatZone(zone, now))
		if err != nil || now.In(again).Format(time.DateTime) != now.In(zone).Format(time.DateTime) {
			t.Fatalf("%v arrives as %v, %v", zone, again, err)
		}
	})
}
