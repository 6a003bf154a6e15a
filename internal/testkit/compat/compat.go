// Package compat holds Loam to what earlier versions promised. It is for tests.
//
// Each surface (the Go API, the commands, the tools, the routes) is recorded in a file under
// compat/, from which a set of facts is read. A change is compatible if it loses no fact, and
// adds no requirement to anything that existed before.
package compat

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// Facts is a set of lines such as "loam.Draft: has the field Text string". The part before the
// colon is the place, and the rest is the fact. A fact that starts with "needs" is a requirement on
// users, which may be dropped but not added. Any other is a promise, which may be added but not dropped.
type Facts map[string]bool

// Add adds a fact about a place.
func (f Facts) Add(place, format string, args ...any) {
	f[place+": "+fmt.Sprintf(format, args...)] = true
}

// Bytes returns the facts as a file, which [Lines] reads.
func (f Facts) Bytes() []byte {
	return []byte(strings.Join(slices.Sorted(maps.Keys(f)), "\n") + "\n")
}

// Lines returns the facts in a file that has one on each line.
func Lines(data []byte) (Facts, error) {
	f := Facts{}
	for line := range strings.Lines(string(data)) {
		f[strings.TrimSpace(line)] = true
	}
	return f, nil
}

// Breaks returns the ways in which now fails a program that was written against f.
func (f Facts) Breaks(now Facts) (breaks []string) {
	places := map[string]bool{}
	for line := range f {
		place, fact, _ := strings.Cut(line, ": ")
		places[place] = true
		if !now[line] && !strings.HasPrefix(fact, "needs ") {
			breaks = append(breaks, "gone: "+line)
		}
	}
	for line := range now {
		if place, fact, _ := strings.Cut(line, ": "); !f[line] && places[place] && strings.HasPrefix(fact, "needs ") {
			breaks = append(breaks, "new: "+line)
		}
	}
	slices.Sort(breaks)
	return breaks
}

// Keep fails the test if the surface as it is now breaks the record in file, even while recording.
// After a compatible change it acts as [Generated] does, and fails until the record is updated.
func Keep(t *testing.T, file string, now []byte, read func([]byte) (Facts, error)) {
	t.Helper()
	recorded, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) {
		old, oldErr := read(recorded)
		current, currentErr := read(now)
		if err := errors.Join(err, oldErr, currentErr); err != nil {
			t.Fatal(err)
		}
		if breaks := old.Breaks(current); len(breaks) > 0 {
			t.Fatalf("this breaks what %s promises:\n%s", file, strings.Join(breaks, "\n"))
		}
	}
	Generated(t, file, now)
}

// Generated fails the test unless file holds want. If LOAM_TEST_RECORD is set, it writes the file.
func Generated(t *testing.T, file string, want []byte) {
	t.Helper()
	if os.Getenv("LOAM_TEST_RECORD") != "" {
		if err := os.WriteFile(file, want, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(file); err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Errorf("%s is out of date; run 'make record', and review the change", file)
	}
}
