package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/memory"
)

// mostFactsOfFile is how many facts one edit may bring up.
const mostFactsOfFile = 10

// IsBeforeTool reports whether a tool call is waiting for the hook's answer.
func (e Event) IsBeforeTool() bool { return e.Name == BeforeTool }

// tellOfFile tells of the facts about the file that is to be edited, except those that the agent has been told.
func (h *Hook) tellOfFile(ctx context.Context, n *hookstate.Notes) (string, error) {
	if h.Checkout == nil || !slices.Contains(editTools, h.Tool) {
		return "", nil
	}
	var input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	}
	if err := json.Unmarshal(h.ToolInput, &input); err != nil {
		return "", fmt.Errorf("cannot read the event's tool_input: %w", err)
	}
	path := cmp.Or(input.File, input.Notebook)
	if path == "" {
		return "", nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.Dir, path)
	}
	file, isInside := h.Checkout.Relative(path)
	if !isInside || file == "." {
		return "", nil
	}

	about := loam.Filter{Scope: h.Scope, File: path, Kinds: []memory.Kind{memory.Fact}}
	answer, err := h.Engine.Recall(ctx, h.Caller, loam.Query{Filter: about, Limit: mostFactsOfFile})
	f := &frame{notes: n, zone: h.Caller.Zone}
	heading := "About " + quote(file) + ":\n"
	for _, g := range groupsOf(answer.Results) {
		if g.isAmong(n.Shown) {
			continue
		}
		for i := range g {
			g[i].Text = excerpt(g[i].Text, file, 2*excerptBytes)
		}
		if f.add(heading, mostBytes, g...) {
			heading = ""
		}
	}
	return f.close(), err
}
