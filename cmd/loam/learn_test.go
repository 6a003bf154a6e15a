package main

import (
	"strings"
	"testing"

	"github.com/loam-memory/loam"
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

func TestTheTurnThatARetractedFactCameFromIsNotInjected(t *testing.T) {
	c := newCoder(t)
	c.exchange("s1", "never regenerate the protobuf stubs by hand, use the script", "OK.")
	const prompt = "regenerate the protobuf stubs"
	equal(t, len(toldLines(c.hook("UserPromptSubmit", "s2", args{"prompt": prompt}))), 1)
	learned := run[loam.Page](t, c.home, "list", "--scope", "repo/shop", "--tag", "learned").Memories[0]
	run[struct{}](t, c.home, "retract", learned.ID)
	equal(t, c.hook("UserPromptSubmit", "s3", args{"prompt": prompt}), "")
}
