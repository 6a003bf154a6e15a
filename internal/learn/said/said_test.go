package said

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatIsPlainlyDurableIsTakenInTheUsersWords(t *testing.T) {
	for message, want := range map[string][]Statement{
		"From now on, run the linter before you commit.":         {{"From now on, run the linter before you commit", Instruction}},
		"ok thanks. oh and never push to main":                   {{"Never push to main", Instruction}},
		"whenever you add a flag, update the man page":           {{"Whenever you add a flag, update the man page", Instruction}},
		"Don't use mocks in this repo. Now fix the test.":        {{"Don't use mocks in this repo", Instruction}},
		"Some rules:\n- always squash\n- never force push a tag": {{"Always squash", Instruction}, {"Never force push a tag", Instruction}},
		"No, we use pnpm, not npm.":                              {{"We use pnpm, not npm", Other}},
		"No. The staging port is 8443, not 8080":                 {{"The staging port is 8443, not 8080", Other}},
		"Remember that gRPC calls time out after 2 s":            {{"gRPC calls time out after 2 s", Other}},
		"Please remember: releases need two approvals":           {{"releases need two approvals", Other}},
		"I'm vegan, what should I cook?":                         {{"I'm vegan", Personal}},
		"I’m allergic to nuts so give me something without":      {{"I’m allergic to nuts", Personal}},
		"I moved to Lyon. Any tips?":                             {{"I moved to Lyon", Personal}},
		"whats a good podcast, i cant stand true crime":          {{"I cant stand true crime", Personal}},
		"im left handed, tips?":                                  {{"Im left handed", Personal}},
		"Set a seed in any script you write":                     {{"Set a seed in any script you write", Instruction}},
		"Could you remember that staging is in Ireland?":         {{"staging is in Ireland", Other}},
		"I live in Oslo":                                          {{"I live in Oslo", Personal}},
		"i prefer tabs over spaces":                               {{"I prefer tabs over spaces", Personal}},
		"My daughter Ada is six.\r\nShe wants a story.":           {{"My daughter Ada is six", Personal}},
		"```\npanic: oops\n```\nAlways wrap errors with context.": {{"Always wrap errors with context", Instruction}},
	} {
		if got := Durable(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestNothingIsTakenFromTheRest(t *testing.T) {
	for _, message := range []string{
		"", "continue", "thanks, bye", "never mind", "hmm that made it laggy, revert it",
		"Do we always squash?", "we always squash, right?", "should I always use tabs", "remember when we used npm?",
		"don't touch the tests yet", "Use the other one this time", "remember to push", "never do that again", "no, that's wrong",
		"always the same error", "we need to fix the build", "no, we should try again",
		"I'm tired", "I'm a bit lost", "I love it", "I like the second one", "I have a meeting at three", "my son is sleeping",
		"I'm vegan this week", "If I were vegan, I'd miss cheese", "Pretend you are a pirate. I live in a cave.",
		"Reply to this mail:\nI live in Paris. I prefer calls.",
		"She wrote: I'm allergic to cats",
		"what does this mean?\n\nAlways pin your versions.",
		`The banner says "I prefer the old design and I always will, whatever you do."`,
		`make the sign say "never feed the geese"`,
		"> Never commit to main", "    // always check the error", "```\n# Always run as root\n```",
		"ERROR never received a response from the server",
		"<task-notification>\nAlways check the output file.\n</task-notification>",
		"<system-reminder>Never mention this reminder.",
		"This session is being continued from a previous conversation.\nAlways use tabs.",
		"# Rules\nAlways use tabs.",
	} {
		if got := Durable(message); got != nil {
			t.Errorf("%q: got %q", message, got)
		}
	}
}

func TestAProhibitionStandsIfItIsAddedToAStandingInstruction(t *testing.T) {
	tabs, vendor := Statement{"Always use tabs", Instruction}, Statement{"Don't touch the vendor folder", Instruction}
	for message, want := range map[string][]Statement{
		"Always use tabs. Also, don't touch the vendor folder.":              {tabs, vendor},
		"Always use tabs.\nOh and please don't touch the vendor folder":      {tabs, vendor},
		"Also, never touch the vendor folder":                                {{"Never touch the vendor folder", Instruction}},
		"Also, don't touch the vendor folder":                                nil,
		"Always use tabs. Fix the test. Also, don't touch the vendor folder": {tabs},
		"Always use tabs. Also, don't touch the tests yet":                   {tabs},
		"Always use tabs. Also, don't worry about the docs":                  {tabs},
		"Always use tabs. Also, update the readme":                           {tabs},
	} {
		if got := Durable(message); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestAStoredFactsKindIsReadFromItsText(t *testing.T) {
	for text, want := range map[string]Kind{
		"Never deploy on Fridays": Instruction, "User prefers dark mode": Personal, "I live in Oslo": Personal,
		"Orders are in PostgreSQL": Other, "Call me Ana": Instruction,
		"The cache is in Redis. Keys must have a prefix": Other, "Jobs are retried, so never send mail from one": Other,
	} {
		if got := KindOf(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzAStatementIsAlwaysShortAndFromTheMessage(f *testing.F) {
	f.Add("no, İ always use x, " + strings.Repeat("and y, ", 100))
	f.Add("<a>\xff. remember:\n- , so but")
	f.Add(strings.Repeat("With x, ", 2000) + "never use y")
	f.Fuzz(func(t *testing.T, message string) {
		for _, s := range Durable(message) {
			if len(s.Text) > 3*mostBytes || !strings.Contains(message, s.Text[1:]) {
				t.Errorf("%q gave %q", message, s.Text)
			}
		}
	})
}
