package hook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core/hookstate"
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

func hash(parts ...any) string { return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, parts...))) }

// hold keeps what was said, with any files that were changed for it, until the next Stop stores it.
func (h *Hook) hold(n *hookstate.Notes, speaker, text string, at time.Time, files ...string) {
	const most = 200 // a prompt that is interrupted has no Stop of its own, and a store can be down
	text = masked(storable(text))
	if text != "" {
		message := hookstate.Message{To: h.Destination, Scope: h.CaptureScope, Speaker: speaker, Text: text, At: at, Files: files}
		n.Waiting = append(n.Waiting[max(0, len(n.Waiting)-most):], message)
	}
}

// askedElsewhere reports whether the last prompt was for another store, tenant or user.
func (h *Hook) askedElsewhere() bool { return h.Notes.Heard && h.Notes.AskedAt != h.Destination }

// notePrompt holds the prompt until its reply comes, or notes that it is withheld.
func (h *Hook) notePrompt(n *hookstate.Notes) {
	if !h.Capture || h.askedElsewhere() {
		n.Incomplete = true
	}
	n.Heard = true
	n.Withheld = !h.Capture
	n.Replied = ""
	n.AskedAt = h.Destination
	n.AskedIn = h.CaptureScope
	if !h.Capture {
		return
	}
	// Hooks that are registered twice hear each prompt twice.
	if len(n.Waiting) > 0 {
		last := n.Waiting[len(n.Waiting)-1]
		if last.To == h.Destination && last.Speaker == "user" && last.Text == masked(storable(h.Prompt)) {
			return
		}
	}
	h.hold(n, "user", h.Prompt, time.Now())
}

// captureExchange stores the prompts and the reply. Where the transcript has them, they get its
// ids, so that importing it later adds nothing twice.
func (h *Hook) captureExchange(ctx context.Context, n *hookstate.Notes) (bool, error) {
	transcript := h.transcriptTail()
	recent := recentMessages(transcript, h.transcriptFormat())
	if h.Reply == "" {
		h.Reply = lastUnused(n, recent, func(r importer.Row) bool { return r.Speaker == "assistant" }).Text
	}
	if !h.Capture {
		n.Waiting = nil
		n.Incomplete = true
		return false, nil
	}
	if !n.Withheld && !h.askedElsewhere() && n.Replied != hash(h.Reply) {
		if !n.Heard {
			row := lastUnused(n, recent, func(r importer.Row) bool { return r.Speaker == "user" && !r.IsRemark() })
			h.hold(n, "user", row.Text, row.At)
		}
		h.holdRemarks(n, recent)
		h.hold(n, "assistant", h.Reply, time.Now(), h.filesChanged(transcript, n)...)
		n.Replied = hash(h.Reply)
	}
	return h.storeWaiting(ctx, n, recent)
}

// lastUnused returns the latest row that matches, of those whose ids have not been given out.
func lastUnused(n *hookstate.Notes, recent []importer.Row, match func(importer.Row) bool) importer.Row {
	for _, row := range slices.Backward(recent) {
		if match(row) && !slices.Contains(n.Refs, row.Ref) {
			return row
		}
	}
	return importer.Row{}
}

// storeWaiting stores the messages that wait for this destination, under the ids that they have in recent.
func (h *Hook) storeWaiting(ctx context.Context, n *hookstate.Notes, recent []importer.Row) (bool, error) {
	var drafts []loam.Draft
	for i := range n.Waiting {
		s := &n.Waiting[i]
		if s.To != h.Destination { // it waits until its own tenant, user and store are back
			continue
		}
		if s.Ref == "" {
			row := lastUnused(n, recent, func(r importer.Row) bool {
				return r.Speaker == s.Speaker && masked(storable(r.Text)) == s.Text
			})
			s.Ref = cmp.Or(row.Ref, hash(s.Speaker, s.At.UnixNano()))
			n.Refs = append(n.Refs[max(0, len(n.Refs)-2*mostRecent):], s.Ref)
		}
		drafts = append(drafts, loam.Draft{
			Scope: s.Scope, Kind: memory.Episode, Private: true, Speaker: s.Speaker, Text: s.Text, At: s.At, Ref: s.Ref,
			Learn: h.Learn, Metadata: filesMetadata(s.Files),
		})
	}
	if len(drafts) == 0 {
		return false, nil
	}
	_ = h.Notes.Save() // in case the write outlasts the hook; the next save reports a failure
	_, err := h.Engine.RememberAll(ctx, h.Caller, drafts)
	if err == nil || errors.Is(err, memory.ErrInvalid) { // otherwise they wait for the next Stop
		n.Waiting = slices.DeleteFunc(n.Waiting, func(m hookstate.Message) bool { return m.To == h.Destination })
	}
	return err == nil, err
}

const mostRecent = 40

// transcriptTail returns the end of the transcript, which may lag or be missing.
func (e Event) transcriptTail() []byte {
	const tail = 4 << 20
	info, err := os.Stat(e.Transcript)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(e.Transcript)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-tail), tail)) // what was read is still of use
	return data
}

// transcriptFormat is empty if Loam does not read the client's transcripts. Notes from release 1 name no client.
func (e Event) transcriptFormat() importer.Format {
	return adapters[cmp.Or(e.Client, ClaudeCode)].transcripts
}

// recentMessages returns the last prompts of a transcript, and its last reply.
func recentMessages(transcript []byte, format importer.Format) []importer.Row {
	if format == "" {
		return nil
	}
	var rows []importer.Row
	for row, err := range importer.Read(bytes.NewReader(transcript), importer.Options{Format: format}) {
		if err == nil && !strings.HasPrefix(row.Ref, importer.QueuedRefPrefix) { // a queued message is heard when it is sent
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
	return kept[max(0, len(kept)-mostRecent):]
}

// captureSummary stores the client's summary of the conversation, if every turn could be stored here.
func (h *Hook) captureSummary(ctx context.Context) (bool, error) {
	summary := masked(storable(h.Summary))
	if !h.Capture || h.Notes.Incomplete || h.askedElsewhere() || summary == "" {
		return false, nil
	}
	draft := loam.Draft{Scope: h.CaptureScope, Kind: memory.Summary, Private: true, Text: summary, Ref: hash(summary)}
	_, err := h.Engine.Remember(ctx, h.Caller, draft)
	return err == nil, err
}
