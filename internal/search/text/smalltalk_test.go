package text_test

import (
	"testing"

	"github.com/loam-memory/loam/internal/search/text"
)

func TestSmallTalkIsToldFromWhatSaysSomething(t *testing.T) {
	for _, s := range []string{
		"continue", "Stop.", "thanks, bye", "Bye!", "OK, that’s great, thank you very much", "yes please", "no", "👍",
		"Hi, how are you?", "looks good to me", "You're welcome! Let me know if there is anything else.",
	} {
		if !text.IsSmallTalk(s) {
			t.Errorf("%q is small talk", s)
		}
	}
	for _, s := range []string{
		"Who am I?", "Where do I work?", "how do I stop it?", "stop the server", "thanks, now deploy", "I'm vegan",
		"continue the migration", "8080", "明天部署", "ok but what's next",
	} {
		if text.IsSmallTalk(s) {
			t.Errorf("%q is not small talk", s)
		}
	}
}
