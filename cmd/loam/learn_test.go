package main

import (
	"strings"
	"testing"
)

func TestAnInstructionGivenThroughTheHooksIsInTheNextBriefing(t *testing.T) {
	c := newCoder(t)
	c.env = []string{"LOAM_LEARN=false"}
	c.exchange("s1", "never touch the lock file", "Understood.")
	c.env = nil
	c.exchange("s1", "from now on, write the test first", "I will always write the test first.")
	c.exchange("s1", "thanks, bye", "Bye!")
	equal(t, c.stored("fact"), []string{"From now on, write the test first"})
	equal(t, strings.Contains(c.hook("SessionStart", "s2", args{"source": "startup"}), `"From now on, write the test first"`), true)
}
