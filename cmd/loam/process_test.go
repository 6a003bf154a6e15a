package main

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
)

func TestEightProcessesStartOnAStoreThatDoesNotExist(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	var wg sync.WaitGroup
	for p := range 8 {
		wg.Go(func() {
			for i := range 50 {
				if out, err := command(home, binary, "remember", "--scope", "team", fmt.Sprintf("writer %d, note %d", p, i)).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			}
		})
	}
	wg.Wait()
	if n := run[loam.Stats](t, home, "stats").Memories; n != 400 {
		t.Errorf("got %d memories, want 400", n)
	}
}

func TestAcknowledgedWritesSurviveAKill(t *testing.T) {
	t.Parallel()
	home, random := t.TempDir(), rand.New(rand.NewPCG(9, 9))
	acknowledged := map[string]bool{}
	for round := range 12 {
		cmd := command(home, binary, "mcp", "--scope", "team")
		session := connect(t, cmd, "")
		for i := 0; ; i++ {
			text := fmt.Sprintf("round %d, note %d", round, i)
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "remember", Arguments: args{"text": text, "key": fmt.Sprint("k", i%3)}})
			if err != nil {
				break
			}
			if result.IsError {
				t.Fatal(textOf(result))
			}
			if acknowledged[text] = true; i == 3 {
				time.AfterFunc(time.Duration(random.IntN(8000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
			}
		}
		session.Close()
	}

	for _, m := range run[loam.Page](t, home, "list", "--scope", "team", "--all", "--limit", "1000").Memories {
		delete(acknowledged, m.Text)
	}
	if current := run[loam.Page](t, home, "list", "--scope", "team").Memories; len(acknowledged) > 0 || len(current) != 3 {
		t.Errorf("lost %v; %d memories are current under 3 keys", acknowledged, len(current))
	}
}
