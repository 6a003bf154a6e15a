package policy_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/policy"
)

func frame() (policy.Envelope, map[string]string) {
	envelope := policy.Envelope{Kind: policy.CompactionSummary, ConversationID: "conv-1", ChatRole: "system", DedupKey: "abc"}
	return envelope, map[string]string{
		"schema_version":  "1",
		"kind":            "compaction_summary",
		"conversation_id": "conv-1",
		"chat_role":       "system",
		"dedup_key":       "abc",
	}
}

func TestEnvelopeGoesToAMapAndBack(t *testing.T) {
	envelope, metadata := frame()
	for _, scope := range []string{"", "repo/acme"} {
		if scope != "" {
			envelope.Scope, metadata["scope"] = scope, scope
		}
		if diff := cmp.Diff(metadata, envelope.Map()); diff != "" {
			t.Errorf("Map (-want +got):\n%s", diff)
		}
		if got, err := policy.ParseEnvelope(metadata); err != nil || got != envelope {
			t.Errorf("parsed %+v, %v; want %+v", got, err, envelope)
		}
	}
}

func TestParseEnvelopeIgnoresExtraKeys(t *testing.T) {
	want, metadata := frame()
	metadata["model"] = "small"
	if got, err := policy.ParseEnvelope(metadata); err != nil || got != want {
		t.Errorf("parsed %+v, %v; want %+v", got, err, want)
	}
}

func TestParseEnvelopeNamesTheMissingKey(t *testing.T) {
	for _, key := range []string{"schema_version", "kind", "conversation_id", "chat_role", "dedup_key"} {
		_, metadata := frame()
		delete(metadata, key)
		_, err := policy.ParseEnvelope(metadata)
		missing, ok := errors.AsType[*policy.MissingKeyError](err)
		if !ok || missing.Key != key || err.Error() != "frame envelope has no "+key {
			t.Errorf("without %s: %v", key, err)
		}
	}
}

func TestParseEnvelopeRefusesWhatItDoesNotKnow(t *testing.T) {
	_, otherKind := frame()
	otherKind["kind"] = "tool_call"
	for want, metadata := range map[policy.UnknownValueError]map[string]string{
		{Key: "kind", Value: "tool_call"}:   otherKind,
		{Key: "schema_version", Value: "2"}: {"schema_version": "2"},
	} {
		_, err := policy.ParseEnvelope(metadata)
		if got, ok := errors.AsType[*policy.UnknownValueError](err); !ok || *got != want {
			t.Errorf("got %v, want %v", err, &want)
		}
	}
}
