package api

import (
	"os"
	"strings"
	"time"
	_ "time/tzdata" // a server in a bare container has no zone files

	"github.com/loam-memory/loam/memory"
)

const offsetLayout = "-07:00"

// FormatZone returns a time zone as [HeaderTimeZone] takes it, or "" for nil. It gives the zone's name,
// if it has one, and then its present offset, for a server that does not know the name.
func FormatZone(zone *time.Location, now time.Time) string {
	if zone == nil {
		return ""
	}
	offset := now.In(zone).Format(offsetLayout)
	name := zoneName(zone)
	if named := loadZone(name); named == nil || now.In(named).Format(offsetLayout) != offset {
		return offset
	}
	return name + ", " + offset
}

// zoneName returns what may be the IANA name of a zone. Go calls the system's zone "Local", so the
// name of that comes from the file that /etc/localtime links to.
func zoneName(zone *time.Location) string {
	name := zone.String()
	if name == "Local" {
		name, _ = os.Readlink("/etc/localtime") // without it, the offset will do
	}
	if _, inDatabase, isPath := strings.Cut(name, "zoneinfo/"); isPath {
		return inDatabase
	}
	return name
}

// ParseZone reads the value of [HeaderTimeZone]: names or offsets, separated by commas, of which the
// first that is known counts. It returns nil for an empty value.
func ParseZone(value string) (*time.Location, error) {
	const mostChoices = 4
	if value == "" {
		return nil, nil
	}
	for _, choice := range strings.SplitN(value, ",", mostChoices) {
		choice = strings.TrimSpace(choice)
		if t, err := time.Parse(offsetLayout, choice); err == nil {
			_, seconds := t.Zone()
			return time.FixedZone(choice, seconds), nil
		}
		if zone := loadZone(choice); zone != nil {
			return zone, nil
		}
	}
	return nil, memory.Errorf(memory.ErrInvalid,
		"%s is not a time zone; give a name such as America/Los_Angeles, or an offset such as -08:00", HeaderTimeZone)
}

// loadZone returns the zone with an IANA name, or nil.
func loadZone(name string) *time.Location {
	const longestName = 64
	if name == "" || name == "Local" || len(name) > longestName {
		return nil
	}
	zone, _ := time.LoadLocation(name)
	return zone
}
