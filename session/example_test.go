package session_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/loam-memory/loam/session"
)

// A spec with no memory needs no binding. Package binding has an example with one.
func Example() {
	spec, err := session.Load(strings.NewReader(`instructions: "You plan meals in {session:city}."`))
	if err != nil {
		log.Panic(err)
	}
	ctx, agent := context.Background(), new(session.Agent)
	defer agent.Close(ctx)
	if _, err := session.Apply(ctx, agent, spec, nil); err != nil {
		log.Panic(err)
	}
	if err := agent.State().Set("session:city", "Lisbon"); err != nil {
		log.Panic(err)
	}

	messages, err := agent.Begin(ctx, "What is for dinner?")
	if err != nil {
		log.Panic(err)
	}
	for _, m := range messages {
		fmt.Printf("[%s] %s\n", m.Role, m.Content)
	}
	// Output:
	// [system] You plan meals in Lisbon.
	// [user] What is for dinner?
}

func ExampleLoad() {
	_, err := session.Load(strings.NewReader(`
memory:
  scope: app/food
  conversation: {budget: -1}
  slots:
    - {key: diet, to: diet}
`))
	fmt.Println(err)
	// Output:
	// line 4: memory.conversation.budget: cannot be negative
	// line 6: memory.slots[0].to: "diet" is no name of state; write user:, app:, session: or turn: and then a word
}
