package api

import (
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/core"
)

// AddMetadata adds an entry that is written as KEY=VALUE, as in a URL or on the command line.
// The key ends at the first "=".
func AddMetadata(into *map[string]string, entry string) error {
	key, value, found := strings.Cut(entry, "=")
	if !found || key == "" {
		return core.Invalid("write metadata as KEY=VALUE")
	}
	if earlier, given := (*into)[key]; given && earlier != value {
		return core.Invalid("the metadata key %.40q is given two values, and can have only one", key)
	}
	if *into == nil {
		*into = map[string]string{}
	}
	(*into)[key] = value
	return nil
}

// FormatMetadata returns the entries of a filter as [AddMetadata] takes them.
func FormatMetadata(metadata map[string]string) []string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		entries = append(entries, key+"="+metadata[key])
	}
	return entries
}
