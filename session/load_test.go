package session_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(session.Spec{})); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load(text string) (*session.Spec, error) { return session.Load(strings.NewReader(text)) }

func TestLoadReportsEveryProblemWithItsLine(t *testing.T) {
	_, err := load(`name: x
memroy: {}
instructions: They eat {usr:diet}
effects:
  - name: a
    on: turn
    remember: {text: hi}
tasks:
  - name: t
    memory:
      shared: perhaps
      conversation: {strategy: sliding, budget: lots}
      slots:
        - key: diet
          to: diet
        - {to: "user:a"}
        - {key: b, to: "user:a"}
  - name: t
    tools: today
    effects: [{name: b}]
`)
	equal(t, errors.Is(err, memory.ErrInvalid), true)
	equal(t, err.Error(), `line 2: memroy: unknown field; use name, instructions, memory, effects, tasks
line 3: instructions: "usr:diet" is no name of state; write user:, app:, session: or turn: and then a word (for plain text, put a space after the colon)
line 7: effects[0].remember: has nowhere to write; add a memory section beside these effects
line 11: tasks[0].memory.shared: must be true or false
line 12: tasks[0].memory.conversation.budget: must be a whole number
line 12: tasks[0].memory.conversation.strategy: "sliding" is unknown; use rolling_summary, truncation or none
line 15: tasks[0].memory.slots[0].to: "diet" is no name of state; write user:, app:, session: or turn: and then a word
line 16: tasks[0].memory.slots[1].key: must be a memory's key: one line of at most 512 bytes
line 17: tasks[0].memory.slots[2].to: user:a is filled by another slot
line 18: tasks[1].name: "t" is used twice
line 19: tasks[1].tools: must be a list
line 20: tasks[1].effects[0].on: is missing
line 20: tasks[1].effects[0].remember: is missing; it is what the effect does`)
}

func TestWhatIsNoSpecIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"": "this is 0", "name: a\n---\nname: b": "this is 2", "- a": "must be a mapping", "name: a\nname: b": "line 2",
		"name: [a": "line 1", "memory: *gone": "no anchor", "name: \xff": "not UTF-8", strings.Repeat("#", 1<<20+1): "1 MiB",
		strings.Repeat("[", 1<<16): "32 levels", strings.Repeat("- ", 1<<16): "limit of 10000", "? " + strings.Repeat("k", 65) + " # a\n: [a]": "too long",
		"name: &a " + strings.Repeat("a", 1<<16) + "\ntasks:\n" + strings.Repeat("- name: *a\n", 100):  "aliases",
		"tasks: [&l {tools: [" + strings.Repeat("a,", 2000) + "]}" + strings.Repeat(",*l", 1000) + "]": "aliases",
	} {
		if _, err := load(text); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("for %.20q, got %v, want an error with %q", text, err, want)
		}
	}
}

func TestASpecReadsTheSameHoweverItIsSaved(t *testing.T) {
	const plain = "instructions: |\n  Hi\n  there\nmemory: &m\n  scope: 1.10\n  slots:\n    - key: 007\n      to: user:diet\ntasks:\n  - {name: t, tools: [], memory: *m}\n"
	section := &session.MemorySpec{Scope: "1.10", Slots: []session.Slot{{Key: "007", To: "user:diet"}}}
	want := &session.Spec{Instructions: "Hi\nthere\n", Memory: section, Tasks: []session.TaskSpec{{Name: "t", Tools: []string{}, Memory: section}}}
	for _, text := range []string{
		plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), "# a comment\n---\n" + plain + "...\n",
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)),
		string(must(json.Marshal(want))), string(must(json.MarshalIndent(want, "", "\t"))),
	} {
		equal(t, must(load(text)), want)
	}
}

func TestTheSchemaAgreesWithTheLoader(t *testing.T) {
	var schema jsonschema.Schema
	equal(t, json.Unmarshal([]byte(session.Schema), &schema), nil)
	resolved := must(schema.Resolve(nil))
	for text, valid := range map[string]bool{
		string(must(os.ReadFile("../examples/agent/spec.yaml"))):                                                              true,
		`{$schema: x, memory: {shared: true, conversation: {recent: 2}}, effects: [{name: a, "on": b, remember: {text: c}}]}`: true,
		`{nmae: x}`: false, `{memory: {slots: [{key: a, to: b}]}}`: false, `{memory: {slots: [{to: "app:a"}]}}`: false, `{tasks: [{}]}`: false,
		`{memory: {conversation: {budget: -1}}}`: false, `{memory: {conversation: {strategy: x}}}`: false, `{memory: {}, effects: [{name: a, "on": b}]}`: false,
	} {
		var value any
		equal(t, json.Unmarshal(must(yaml.YAMLToJSON([]byte(text))), &value), nil)
		_, err := load(text)
		if got := resolved.Validate(value); (got == nil) != valid || (err == nil) != valid {
			t.Errorf("for %.60q, the schema says %v, and the loader %v", text, got, err)
		}
	}
}

// A minimal binding has only the two methods.
type minimal struct{ notes []session.Note }

func (*minimal) Install(context.Context, session.Host, *session.Spec) error { return nil }

func (m *minimal) Remember(_ context.Context, n session.Note) error {
	m.notes = append(m.notes, n)
	return nil
}

const noting = `memory: {}
effects:
  - name: city
    on: turn
    remember: {key: "city.{user:name}", text: "In {turn:city}"}
`

func TestApplyNamesWhatTheBindingCannotDo(t *testing.T) {
	_, err := session.Apply(t.Context(), new(session.Agent), must(load(noting)), nil)
	equal(t, err.Error(), "line 1: memory: needs a binding, and none was given\nline 5: effects[0].remember: needs a binding, and none was given")
	_, err = session.Apply(t.Context(), new(session.Agent), must(load("tasks:\n  - name: t\n    memory:\n")), new(minimal))
	equal(t, err.Error(), "line 3: tasks[0].memory: the binding *session_test.minimal has no memory for tasks; it would have to be a TaskBinding")
}

func TestAnEffectIsFilledFromStateOnceThatIsSet(t *testing.T) {
	agent, b := new(session.Agent), new(minimal)
	s := must(session.Apply(t.Context(), agent, must(load(noting)), b))
	equal(t, errors.Join(
		agent.State().Set("user:name", "ana"), agent.End(t.Context(), chat.Turn{ID: "1"}),
		agent.State().Set("turn:city", "{user:name}"), s.Fire(t.Context(), "other", ""), agent.End(t.Context(), chat.Turn{ID: "2"}),
		agent.End(t.Context(), chat.Turn{ID: "3"}), agent.Close(t.Context()),
	), nil)
	equal(t, b.notes, []session.Note{{ID: "city/2", Key: "city.ana", Text: "In {user:name}"}})
	equal(t, errors.Is(s.Fire(t.Context(), "turn", ""), session.ErrSealed), true)
}

func FuzzLoadedSpecsFitTheSchemaAndReadBack(f *testing.F) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(session.Schema), &schema); err != nil {
		f.Fatal(err)
	}
	resolved := must(schema.Resolve(nil))
	f.Add(string(must(os.ReadFile("../examples/agent/spec.yaml"))))
	f.Add(noting)
	f.Add("%YAML 1.2\n---\nname: !!str >-\n  a\nmemory: &m {shared: true, conversation: {recent: 2}}\ntasks:\n- ? name\n  : t\n  memory: *m\n  tools: ['a', ~]\n")
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := load(text)
		if err != nil {
			if problems, _ := errors.AsType[session.Problems](err); len(problems) == 0 {
				t.Fatal(err)
			}
			return
		}
		written := must(json.Marshal(spec))
		var value any
		equal(t, json.Unmarshal(written, &value), nil)
		if err := resolved.Validate(value); err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		again, err := load(string(written))
		if err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		equal(t, string(must(json.Marshal(again))), string(written))
	})
}
