package policy

import "fmt"

// FrameKind says how a frame, a piece of conversation, left the context window.
type FrameKind string

// The kinds of frame.
const (
	DemotedMessage    FrameKind = "demoted_message"    // a message moved out whole
	CompactionSummary FrameKind = "compaction_summary" // a summary that replaced messages
)

// An Envelope labels a frame. It travels as the metadata of the frame's text.
type Envelope struct {
	Kind           FrameKind
	ConversationID string
	// ChatRole is who spoke, such as "user" or "assistant".
	ChatRole string
	// DedupKey is the frame's [DedupKey].
	DedupKey string
	// Scope is optional.
	Scope string
}

const schemaVersion = "1"

// Map returns e as new metadata, with the keys schema_version, kind,
// conversation_id, chat_role, dedup_key and, if it is set, scope.
func (e Envelope) Map() map[string]string {
	m := map[string]string{
		"schema_version":  schemaVersion,
		"kind":            string(e.Kind),
		"conversation_id": e.ConversationID,
		"chat_role":       e.ChatRole,
		"dedup_key":       e.DedupKey,
	}
	if e.Scope != "" {
		m["scope"] = e.Scope
	}
	return m
}

// ParseEnvelope is the inverse of [Envelope.Map]. It ignores extra keys. The
// error is a [*MissingKeyError], or an [*UnknownValueError] for a kind or
// schema version that it does not know.
func ParseEnvelope(metadata map[string]string) (Envelope, error) {
	// Another version may have other keys, so report the version before any missing key.
	if version, ok := metadata["schema_version"]; ok && version != schemaVersion {
		return Envelope{}, &UnknownValueError{Key: "schema_version", Value: version}
	}
	for _, key := range []string{"schema_version", "kind", "conversation_id", "chat_role", "dedup_key"} {
		if _, ok := metadata[key]; !ok {
			return Envelope{}, &MissingKeyError{Key: key}
		}
	}
	kind := FrameKind(metadata["kind"])
	if kind != DemotedMessage && kind != CompactionSummary {
		return Envelope{}, &UnknownValueError{Key: "kind", Value: string(kind)}
	}
	return Envelope{
		Kind:           kind,
		ConversationID: metadata["conversation_id"],
		ChatRole:       metadata["chat_role"],
		DedupKey:       metadata["dedup_key"],
		Scope:          metadata["scope"],
	}, nil
}

// A MissingKeyError says that metadata lacks a key that every envelope has.
type MissingKeyError struct{ Key string }

func (e *MissingKeyError) Error() string {
	return fmt.Sprintf("frame envelope has no %s", e.Key)
}

// An UnknownValueError says that an envelope's Key, "kind" or "schema_version",
// has a Value that this package does not know.
type UnknownValueError struct{ Key, Value string }

func (e *UnknownValueError) Error() string {
	return fmt.Sprintf("frame envelope has unknown %s %q; a newer program may have written it", e.Key, e.Value)
}
