package cli

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

// demoHistory is a few months of a made-up team's notes and chat. Each line is a demoLine.
//
//go:embed demo.jsonl
var demoHistory string

// A demoLine is something that was written. One with a reason corrects the fact that has its key.
type demoLine struct {
	loam.Draft
	User    string `json:"user"`
	Session string `json:"session"`
}

// as returns the caller of a member of the team, who writes through an agent.
func (d *demo) as(user string) memory.Caller {
	return memory.Caller{Tenant: d.caller.Tenant, User: user, Agent: "coder"}
}

// replayHistory has each line written by its own author, and returns how many there are.
func (d *demo) replayHistory(ctx context.Context) (written int, err error) {
	for text := range strings.Lines(demoHistory) {
		var line demoLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			return written, err
		}
		if err := d.write(ctx, line); err != nil {
			return written, err
		}
		written++
	}
	return written, nil
}

func (d *demo) write(ctx context.Context, line demoLine) error {
	line.Scope = cmp.Or(line.Scope, demoScope)
	author := d.as(line.User)
	if line.Kind == memory.Episode {
		author.Agent = "chat"
		author.Session = line.Session
	}
	if line.Reason == "" {
		_, err := d.engine.Remember(ctx, author, line.Draft)
		return err
	}
	old, err := d.engine.Lookup(ctx, author, line.Scope, line.Key)
	if err != nil {
		return err
	}
	_, err = d.engine.Supersede(ctx, author, old[0].ID, loam.Revision{Text: line.Text, At: line.At, Reason: line.Reason})
	return err
}
