package describe

import (
	"fmt"
	"slices"
	"strings"
)

// Masked completes a sentence that begins with "masked". It is given the kind of each secret in a write.
func Masked(secrets []string) string {
	kinds := slices.Compact(slices.Sorted(slices.Values(secrets)))
	return fmt.Sprintf("%s before storing: %s", Number(len(secrets), "secret", "secrets"), strings.Join(kinds, ", "))
}
