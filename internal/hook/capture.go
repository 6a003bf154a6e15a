package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/memory"
)

// storable returns what was said without what Loam or the client added, and within the limit on a text.
func storable(s string) string {
	s = importer.Spoken(strings.ReplaceAll(s, "\x00", ""))
	if most := memory.MaxTextBytes / 2; len(s) > most { // masks can lengthen it
		s = strings.ToValidUTF8(s[:most], "") + " […cut…]"
	}
	return s
}

func masked(s string) string {
	s, _ = redact.Text(s)
	return s
}

func (h *Hook) notePrompt(n *notes) {
	const mostWaiting = 10 // a prompt that is interrupted has no Stop of its own
	if prompt := storable(h.Prompt); h.Capture && prompt != "" {
		n.Prompts = append(n.Prompts[max(0, len(n.Prompts)-mostWaiting):], said{masked(prompt), time.Now()})
	}
}

// captureExchange stores the prompts and the reply. Where the transcript has them, they get its
// ids, so that importing it later adds nothing twice.
func (h *Hook) captureExchange(ctx context.Context, n *notes) (bool, error) {
	recent := h.transcriptTail()
	if h.Reply == "" && len(recent) > 0 && recent[len(recent)-1].Speaker == "assistant" {
		h.Reply = recent[len(recent)-1].Text
	}
	if !h.Capture {
		n.Prompts = nil
		return false, nil
	}
	last := func(match func(importer.Row) bool) (row importer.Row) {
		for _, r := range recent {
			if match(r) {
				row = r
			}
		}
		return row
	}
	prompts := n.Prompts
	if row := last(func(r importer.Row) bool { return r.Speaker == "user" }); len(prompts) == 0 && row.Text != "" {
		prompts = []said{{masked(storable(row.Text)), row.At}}
	}
	var drafts []loam.Draft
	add := func(speaker string, s said, occasion any) {
		row := last(func(r importer.Row) bool { return r.Speaker == speaker && masked(storable(r.Text)) == s.Text })
		if s.Text != "" {
			ref := cmp.Or(row.Ref, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, s.Text, occasion))))
			drafts = append(drafts, loam.Draft{Scope: h.Scope, Kind: memory.Episode, Private: true, Speaker: speaker, Text: s.Text, At: s.At, Ref: ref})
		}
	}
	for _, prompt := range prompts {
		add("user", prompt, prompt.At.UnixMicro())
	}
	add("assistant", said{Text: masked(storable(h.Reply))}, "")
	if len(drafts) == 0 {
		return false, nil
	}
	_, err := h.Engine.RememberAll(ctx, h.Caller, drafts)
	if err == nil || errors.Is(err, memory.ErrInvalid) { // otherwise they wait for the next Stop
		n.Prompts = nil
	}
	return err == nil, err
}

// transcriptTail returns the last messages of the transcript, which may lag or be missing.
func (h *Hook) transcriptTail() (rows []importer.Row) {
	const tail, most = 4 << 20, 40
	info, err := os.Stat(h.Transcript)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(h.Transcript)
	if err != nil {
		return nil
	}
	defer f.Close()
	for row, err := range importer.Transcript(io.NewSectionReader(f, max(0, info.Size()-tail), tail)) {
		if err == nil {
			rows = append(rows, row)
		}
	}
	// A long turn has many messages from the assistant, and only its last is wanted.
	var kept []importer.Row
	for i, row := range rows {
		if row.Speaker == "user" || i == len(rows)-1 {
			kept = append(kept, row)
		}
	}
	return kept[max(0, len(kept)-most):]
}

func (h *Hook) captureSummary(ctx context.Context) (bool, error) {
	summary := masked(storable(h.Summary))
	if !h.Capture || summary == "" {
		return false, nil
	}
	ref := fmt.Sprintf("%.8x", sha256.Sum256([]byte(summary)))
	_, err := h.Engine.Remember(ctx, h.Caller, loam.Draft{Scope: h.Scope, Kind: memory.Summary, Private: true, Text: summary, Ref: ref})
	return err == nil, err
}

var idLike = regexp.MustCompile(`\b[0-9a-z]{12}\b`)

// markCited counts each memory that the reply cites as used.
func (h *Hook) markCited(ctx context.Context, n notes) error {
	const most = 30
	ids := slices.DeleteFunc(idLike.FindAllString(storable(h.Reply), -1), func(id string) bool {
		return !slices.Contains(n.Shown, id) && strings.ContainsAny(id, "ilou") // a word: Loam makes no id with these
	})
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range ids[:min(len(ids), most)] {
		if _, err := h.Engine.MarkUsed(ctx, h.Caller, id); err != nil && !errors.Is(err, memory.ErrNotFound) && !errors.Is(err, memory.ErrForbidden) {
			return err
		}
	}
	return nil
}
