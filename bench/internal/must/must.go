// Package must stops a benchmark on an error. It panics rather than exits, so that deferred clean-ups run.
package must

import (
	"encoding/json"
	"os"
)

// Do panics if err is not nil.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}

// Get returns v, or panics if err is not nil.
func Get[T any](v T, err error) T {
	Do(err)
	return v
}

// ReadLines returns the values in a file of JSON Lines.
func ReadLines[T any](path string) []T {
	file := Get(os.Open(path))
	defer file.Close()
	var all []T
	for lines := json.NewDecoder(file); lines.More(); {
		var line T
		Do(lines.Decode(&line))
		all = append(all, line)
	}
	return all
}
