package chat_test

import (
	"encoding/json"
	"fmt"

	"github.com/loam-memory/loam/chat"
)

func Example() {
	turn := chat.Exchange("Which database has the orders?", "PostgreSQL 16.")
	for _, m := range turn.Messages {
		fmt.Printf("%s: %s\n", m.Role, m.Content)
	}
	// Output:
	// user: Which database has the orders?
	// assistant: PostgreSQL 16.
}

func ExampleMessage_UnmarshalJSON() {
	const fromOpenAI = `[
		{"role": "user", "name": "Ana", "content": [{"type": "text", "text": "Is it raining?"}]},
		{"role": "assistant", "content": null, "tool_calls": [{"id": "c1", "function": {"name": "weather", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "c1", "content": "dry"}
	]`
	var turn chat.Turn
	if err := json.Unmarshal([]byte(fromOpenAI), &turn.Messages); err != nil {
		fmt.Println(err)
		return
	}
	question, call, result := turn.Messages[0], turn.Messages[1].ToolCalls[0], turn.Messages[2]
	fmt.Printf("%s: %s\n", question.Speaker, question.Content)
	fmt.Printf("%s: %s\n", call.Function.Name, result.Content)
	// Output:
	// Ana: Is it raining?
	// weather: dry
}
