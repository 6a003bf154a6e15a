package core

import (
	"maps"
	"slices"
	"strings"
)

// These limits on a filter by metadata let any such filter fit in a URL.
const (
	mostFilterKeys  = 32
	mostFilterBytes = 16 << 10
)

// CheckMetadataFilter checks the metadata that a recall or list asks for.
func CheckMetadataFilter(metadata map[string]string) error {
	if len(metadata) > mostFilterKeys {
		return Invalid("the filter has %d metadata keys, and the limit is %d", len(metadata), mostFilterKeys)
	}
	if err := checkMetadata(metadata, mostFilterBytes); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key == "" || strings.Contains(key, "=") {
			return Invalid("cannot filter by the metadata key %.40q: it must not be empty, or contain '='", key)
		}
	}
	return nil
}
