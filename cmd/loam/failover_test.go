//go:build slow

package main

import (
	"testing"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
)

func TestNothingIsLostOrDoubledInAFailover(t *testing.T) {
	primary := pgtest.Start(t)
	both, failOver := primary.WithStandby(t)
	underLoad(t, []*node{serve(t, both), serve(t, both)}, failOver)
}
