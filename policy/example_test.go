package policy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/loam-memory/loam/policy"
)

func ExampleScopeChain() {
	fmt.Println(policy.ScopeChain(" repo//acme/api/"))
	// Output: [repo/acme/api repo/acme repo /]
}

func ExampleScopeContains() {
	fmt.Println(policy.ScopeContains("repo/acme", "repo/acme/api"))
	fmt.Println(policy.ScopeContains("repo/acme", "repo/acme-labs"))
	// Output:
	// true
	// false
}

func ExampleDedupKey() {
	fmt.Println(policy.DedupKey(policy.DemotedMessage, "conv-1", "user", "", "hello"))
	// Output: 78028f2415a7930cc609ed0591f76161f96db178f1c163151640f645f07db967
}

func ExampleDedupSet() {
	key := policy.DedupKey(policy.DemotedMessage, "conv-1", "user", "", "hello")

	var seen policy.DedupSet
	fmt.Println("new:", seen.Add(key))
	saved, err := json.Marshal(&seen)
	if err != nil {
		log.Fatal(err)
	}

	var loaded policy.DedupSet
	if err := json.Unmarshal(saved, &loaded); err != nil {
		log.Fatal(err)
	}
	fmt.Println("new after a restart:", loaded.Add(key))
	// Output:
	// new: true
	// new after a restart: false
}

func ExampleParseEnvelope() {
	metadata := policy.Envelope{
		Kind:           policy.DemotedMessage,
		ConversationID: "conv-1",
		ChatRole:       "user",
		DedupKey:       policy.DedupKey(policy.DemotedMessage, "conv-1", "user", "", "hello"),
	}.Map()

	envelope, err := policy.ParseEnvelope(metadata)
	fmt.Println(envelope.Kind, envelope.ConversationID, err)

	delete(metadata, "chat_role")
	_, err = policy.ParseEnvelope(metadata)
	if missing, ok := errors.AsType[*policy.MissingKeyError](err); ok {
		fmt.Println("missing", missing.Key)
	}
	// Output:
	// demoted_message conv-1 <nil>
	// missing chat_role
}

type note string

func (n note) Summary() string { return string(n) }

func ExampleReferenceStore() {
	var notes policy.ReferenceStore[note]
	notes.Append("Staging uses port 8080")
	notes.Append("We use MySQL for orders")
	notes.Append("Prod uses port 443")

	for _, match := range notes.Retrieve("prod port", 10) {
		fmt.Println(match.Score, match.Item)
	}
	// Output:
	// 1 Prod uses port 443
	// 0.5 Staging uses port 8080
}
