package binding_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
	"github.com/loam-memory/loam/store/inmem"
)

// What the model remembers in one session fills a slot in the next.
func Example() {
	spec, err := session.Load(strings.NewReader(`
instructions: "You plan meals. The user's diet: {user:diet}"
memory:
  scope: app/food
  slots:
    - {key: diet, to: "user:diet"}
`))
	if err != nil {
		log.Panic(err)
	}
	ctx, engine := context.Background(), loam.New(inmem.New(), loam.Options{})
	defer engine.Close()

	for _, day := range []string{"monday", "tuesday"} {
		bound, err := binding.Local(engine, binding.Options{Caller: memory.Caller{Tenant: "acme", User: "ana", Session: day}})
		if err != nil {
			log.Panic(err)
		}
		agent := new(session.Agent)
		if _, err := session.Apply(ctx, agent, spec, bound); err != nil {
			log.Panic(err)
		}
		fmt.Println(agent.State().Fill(day + ": {user:diet}"))

		// The model would make this call, given agent.Tools().
		if _, err := agent.Call(ctx, "remember", session.Call{Arguments: []byte(`{"key": "diet", "text": "Vegetarian"}`)}); err != nil {
			log.Panic(err)
		}
		if err := agent.Close(ctx); err != nil {
			log.Panic(err)
		}
	}
	// Output:
	// monday: unknown
	// tuesday: Vegetarian
}
