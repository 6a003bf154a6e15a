package main

import (
	"strings"
	"testing"

	"github.com/loam-memory/loam"
)

func TestAServerTakesAFileOverItsLimitAsAStoreWould(t *testing.T) {
	home := t.TempDir()
	server, err := launch(home)
	if err != nil {
		t.Fatal(err)
	}
	defer server.kill()
	episode := `{"kind":"episode","text":"` + strings.Repeat(". ", 450_000) + `"}` + "\n"
	cookies, tokens := `{"key":"auth","text":"cookies"}`+"\n", `{"key":"auth","text":"tokens"}`+"\n"
	write(t, home, "big.jsonl", cookies+tokens+strings.Repeat(episode, 40)+cookies)
	args := []string{"import", "big.jsonl", "--scope", "team", "--server", server.URL}
	equal(t, run[loam.Imported](t, home, args...).Created, 43)
	equal(t, run[loam.Imported](t, home, args...).Duplicates, 43)
}
