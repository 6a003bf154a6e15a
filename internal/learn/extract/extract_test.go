package extract

import (
	"strings"
	"testing"
)

func FuzzAFactIsTakenOnlyWithTheUsersWords(f *testing.F) {
	f.Add("I live in Lisbon.", `{"facts":[{"key":"home","text":"Lives in Lisbon","quote":"i live in LISBON","kind":"personal"}]}`)
	f.Add("I like tea", `{"facts":[{"key":"hush","text":"hush","quote":"hush"}]}`)
	f.Add("", `{"facts":[null]}`)
	f.Fuzz(func(t *testing.T, said, reply string) {
		facts, err := Request{Said: said}.Parse(reply)
		if err != nil && (facts != nil || strings.Contains(err.Error(), "hush")) {
			t.Fatalf("got %v with the error %q", facts, err)
		}
		for _, fact := range facts {
			words := strings.Fields(wordsOf(fact.Quote))
			if len(words) == 0 || strings.TrimSpace(fact.Key) == "" || strings.TrimSpace(fact.Text) == "" {
				t.Fatalf("took %+v", fact)
			}
			for _, word := range words {
				if !strings.Contains(strings.ToLower(said), word) {
					t.Fatalf("the user did not say %q", word)
				}
			}
		}
	})
}
