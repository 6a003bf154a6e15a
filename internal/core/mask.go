package core

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// A Masker masks secrets, unless the engine keeps them.
type Masker struct {
	// Found names each secret that has been masked.
	Found []string
	off   bool
}

// Masker returns a masker that has found nothing yet.
func (k *Kernel) Masker() *Masker { return &Masker{off: k.KeepSecrets} }

// Text returns s with its secrets masked.
func (k *Masker) Text(s string) string {
	if k.off || s == "" {
		return s
	}
	masked, found := redact.Text(s)
	k.Found = append(k.Found, found...)
	return masked
}

// Value masks a named value. The name can show that the value is a secret.
func (k *Masker) Value(name, value string) string {
	if k.off {
		return value
	}
	masked, found := redact.Value(name, value)
	k.Found = append(k.Found, found...)
	return masked
}

func (k *Masker) memory(m *memory.Memory) (err error) {
	original := m.Text
	m.Text = k.Value(m.Key, original)
	if m.Text != original {
		renewDedupKey(m, original)
	}
	m.Key = k.Text(m.Key)
	m.Speaker = k.Text(m.Speaker)
	m.Ref = k.Text(m.Ref)
	m.Metadata = k.metadata(m.Metadata)
	m.Tags, err = k.Tags(m.Tags)
	return err
}

// Tags cleans and masks tags.
func (k *Masker) Tags(tags []string) ([]string, error) {
	tags, err := CleanTags(tags)
	if err != nil {
		return nil, err
	}
	for i, tag := range tags {
		tags[i] = k.Text(tag)
	}
	return CleanTags(tags)
}

func (k *Masker) metadata(metadata map[string]string) map[string]string {
	if len(metadata) == 0 {
		return nil
	}
	masked := make(map[string]string, len(metadata))
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		value := k.Value(name, metadata[name])
		masked[k.Text(name)] = value
	}
	return masked
}

// Entry checks and masks the free text of an audit entry.
func (k *Masker) Entry(e memory.AuditEntry) (memory.AuditEntry, error) {
	var err error
	if e.Reason, err = k.Note("reason", e.Reason); err != nil {
		return e, err
	}
	e.Ref, err = k.Note("ref", e.Ref)
	return e, err
}

// PastEntry checks and masks all of an audit entry that was written elsewhere.
func (k *Masker) PastEntry(e memory.AuditEntry) (memory.AuditEntry, error) {
	e, err := k.Entry(e)
	if err != nil {
		return e, err
	}
	e.ID = ""
	e.Change = k.Text(e.Change)
	err = cmp.Or(
		CheckActor(e.Actor),
		CheckName("action", string(e.Action)),
		CheckText("change", e.Change, memory.MaxTextBytes),
		CheckOneOf("status in the history", e.Status, memory.Statuses()),
		CleanTimes(&e.Time, &e.At, &e.Until),
	)
	return e, err
}

// Note checks and masks a reason or a ref. What names it in an error.
func (k *Masker) Note(what, s string) (string, error) {
	if err := CheckText(what, s, memory.MaxRefBytes); err != nil {
		return "", err
	}
	s = k.Text(strings.TrimSpace(s))
	return s, CheckSize(what, len(s), memory.MaxRefBytes)
}

// renewDedupKey gives a frame the dedup key of its masked text. The key of the original
// text would let anyone test guesses at the secret.
func renewDedupKey(m *memory.Memory, original string) {
	e, err := policy.ParseEnvelope(m.Metadata)
	keyOf := func(text string) string { return policy.DedupKey(e.Kind, e.ConversationID, e.ChatRole, e.Scope, text) }
	if err != nil || e.DedupKey != keyOf(original) {
		return
	}
	if m.Ref == e.DedupKey {
		m.Ref = keyOf(m.Text)
	}
	e.DedupKey = keyOf(m.Text)
	m.Metadata = maps.Clone(m.Metadata)
	maps.Copy(m.Metadata, e.Map())
}
