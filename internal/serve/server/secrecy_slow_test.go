//go:build slow

package server

import "testing"

func TestNoProbeAtAllRevealsASecret(t *testing.T) {
	probeDoors(t, true)
	probePages(t, true)
}
