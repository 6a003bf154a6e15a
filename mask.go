package loam

import (
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// A masker masks secrets, unless the engine keeps them, and notes what it found.
type masker struct {
	off   bool
	found []string
}

func (e *Engine) masker() *masker { return &masker{off: e.opts.KeepSecrets} }

func (k *masker) mask(texts ...*string) {
	for _, s := range texts {
		if !k.off && *s != "" {
			masked, found := redact.Text(*s)
			*s, k.found = masked, append(k.found, found...)
		}
	}
}

// value masks what goes by a name, which can itself show that it is a secret.
func (k *masker) value(name, value string) string {
	if k.off {
		return value
	}
	value, found := redact.Value(name, value)
	k.found = append(k.found, found...)
	return value
}

func (k *masker) tags(tags []string) ([]string, error) {
	tags, err := cleanTags(tags)
	if err != nil {
		return nil, err
	}
	for i := range tags {
		k.mask(&tags[i])
	}
	return cleanTags(tags)
}

func (k *masker) metadata(metadata map[string]string) map[string]string {
	if len(metadata) == 0 {
		return nil
	}
	masked := make(map[string]string, len(metadata))
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		value := k.value(name, metadata[name])
		k.mask(&name)
		masked[name] = value
	}
	return masked
}

func (k *masker) entry(e memory.AuditEntry) (_ memory.AuditEntry, err error) {
	if e.Reason, err = k.note("reason", e.Reason); err == nil {
		e.Ref, err = k.note("ref", e.Ref)
	}
	return e, err
}

// note checks and masks free text that goes into an audit entry.
func (k *masker) note(what, s string) (string, error) {
	if err := checkText(what, s, memory.MaxRefBytes); err != nil {
		return "", err
	}
	s = strings.TrimSpace(s)
	k.mask(&s)
	return s, checkSize(what, len(s), memory.MaxRefBytes)
}

// rekey gives a frame the dedup key of its masked text. That of what was said would let
// anyone test guesses at the secret.
func rekey(m *memory.Memory, said string) {
	e, err := policy.ParseEnvelope(m.Metadata)
	key := func(text string) string { return policy.DedupKey(e.Kind, e.ConversationID, e.ChatRole, e.Scope, text) }
	if err != nil || e.DedupKey != key(said) {
		return
	}
	if m.Ref == e.DedupKey {
		m.Ref = key(m.Text)
	}
	e.DedupKey, m.Metadata = key(m.Text), maps.Clone(m.Metadata)
	maps.Copy(m.Metadata, e.Map())
}
