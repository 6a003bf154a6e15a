package memory_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/loam-memory/loam/memory"
)

func ExampleMemory_Owner() {
	for _, m := range []memory.Memory{
		{Text: "We deploy on Tuesdays", User: "ana"},
		{Text: "Ana prefers tabs", User: "ana", Private: true},
		{Text: "Halfway through the migration", User: "ana", Session: "s1", Kind: memory.Working},
	} {
		fmt.Printf("%+v\n", m.Owner())
	}
	// Output:
	// {User: Session:}
	// {User:ana Session:}
	// {User:ana Session:s1}
}

func ExampleMemory_SalienceAt() {
	now := time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	m := memory.Memory{Status: memory.Active, Importance: 3, At: now}
	fmt.Println("new:", m.SalienceAt(now))
	m.Hits = 3
	fmt.Println("used:", m.SalienceAt(now))
	fmt.Println("90 days on:", m.SalienceAt(now.AddDate(0, 0, 90)))
	// Output:
	// new: 0.4
	// used: 0.6
	// 90 days on: 0.55
}

func ExampleErrorf() {
	err := memory.Errorf(memory.ErrNotFound, "there is no memory %s", "7hq2m4x9c1ab")
	fmt.Println(err)
	fmt.Println(errors.Is(err, memory.ErrNotFound))
	// Output:
	// there is no memory 7hq2m4x9c1ab
	// true
}

func ExampleBus() {
	var bus memory.Bus // an engine publishes to the one in its options
	sub := bus.Subscribe(1)
	bus.Publish(memory.Event{Name: memory.EventWritten})
	bus.Publish(memory.Event{Name: memory.EventUsed}) // the buffer is full, and the bus does not wait
	sub.Close()

	for e := range sub.C {
		fmt.Println(e.Name)
	}
	fmt.Println("dropped:", sub.Dropped())
	// Output:
	// memory.written
	// dropped: 1
}
