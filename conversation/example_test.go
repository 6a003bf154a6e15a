package conversation_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/inmem"
)

func Example() {
	ctx, engine := context.Background(), loam.New(inmem.New(), loam.Options{})
	defer engine.Close()
	chats, err := conversation.New(engine, conversation.Options{
		Window:     conversation.Window{Scope: "travel", Budget: 2000, Recent: 1},
		Summariser: conversation.Extractive{},
	})
	if err != nil {
		log.Println(err)
		return
	}
	defer chats.Close()

	ana := memory.Caller{Tenant: "acme", User: "ana", Session: "trip"}
	_, _ = chats.Add(ctx, ana, chat.Exchange("We land in Lisbon on 3 May.", "Noted."))
	_, _ = chats.Add(ctx, ana, chat.Exchange("Find a hotel.", "How many nights?"))
	_, _ = chats.Flush(ctx, ana) // only so that the summary is ready at once

	c, _ := chats.Context(ctx, ana, "")
	for _, m := range c.Messages {
		fmt.Printf("[%s] %s\n", m.Role, m.Content)
	}
	// Output:
	// [system] Summary of the conversation so far:
	// user: We land in Lisbon on 3 May.
	// assistant: Noted.
	// [user] Find a hotel.
	// [assistant] How many nights?
}
