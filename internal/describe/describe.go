// Package describe words what the command line and the web page both show, so that they agree.
package describe

import "fmt"

// Number returns n with its noun, as in "1 memory" or "2 memories".
func Number(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
