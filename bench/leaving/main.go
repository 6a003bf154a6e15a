// Command leaving measures erasure in an app with many users, on SQLite: of one message, of a
// conversation, and of a user. Each should cost the same however many other users there are.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	_ "github.com/loam-memory/loam/store/sqlite" // registers paths
)

const (
	scope       = "app"
	messages    = 100 // of each user
	repetitions = 10  // of each job, for a different user each time
)

// An app is a store of users' conversations.
type app struct {
	engine *loam.Engine
	chats  *conversation.Memory
}

// A job erases something of one user's, and returns how many memories went.
type job struct {
	name  string
	want  int
	erase func(a app, ctx context.Context, user memory.Caller) (int, error)
}

var jobs = []job{
	{"Erasing one message", 1, app.eraseMessage},
	{"Clearing a conversation", messages, app.clear},
	{"Erasing a user", messages, app.eraseUser},
}

func main() {
	sizes := flag.String("users", "1000,10000", "the `numbers` of users, each at least 30")
	flag.Parse()
	fmt.Println("| Users | Job | p50 | Beside the first size |\n|---|---|---|---|")
	var first []time.Duration
	for size := range strings.SplitSeq(*sizes, ",") {
		users, err := strconv.Atoi(size)
		if err != nil || users < len(jobs)*repetitions {
			log.Fatalf("%q is not a number of users that is at least %d", size, len(jobs)*repetitions)
		}
		medians, err := measure(context.Background(), users)
		if err != nil {
			log.Fatal(err)
		}
		if first == nil {
			first = medians
		}
		for i, median := range medians {
			fmt.Printf("| %d | %s | %.1f ms | %.1f× |\n", users, jobs[i].name, median.Seconds()*1000, float64(median)/float64(first[i]))
		}
	}
}

func userNumbered(n int) memory.Caller {
	return memory.Caller{Tenant: "bench", User: fmt.Sprint("user", n), Session: "chat", Role: memory.Writer}
}

// measure returns the median time of each job, in a new store.
func measure(ctx context.Context, users int) (medians []time.Duration, _ error) {
	dir, err := os.MkdirTemp("", "loam-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var a app
	if a.engine, err = loam.Open(ctx, filepath.Join(dir, "loam.db"), loam.Options{EmbedOnDemand: true}); err != nil {
		return nil, err
	}
	defer a.engine.Close()
	if a.chats, err = conversation.New(a.engine, conversation.Options{Window: conversation.Window{Scope: scope}}); err != nil {
		return nil, err
	}
	defer a.chats.Close()
	for n := range users {
		if err := a.converse(ctx, userNumbered(n)); err != nil {
			return nil, err
		}
	}
	for i, j := range jobs {
		var times []time.Duration
		for n := range repetitions {
			start := time.Now()
			erased, err := j.erase(a, ctx, userNumbered(n*(users/repetitions)+i))
			times = append(times, time.Since(start))
			if err != nil {
				return nil, err
			}
			if erased != j.want {
				return nil, fmt.Errorf("%s took %d memories, not %d", j.name, erased, j.want)
			}
		}
		slices.Sort(times)
		medians = append(medians, times[len(times)/2])
	}
	return medians, nil
}

func (a app) converse(ctx context.Context, user memory.Caller) error {
	var turn chat.Turn
	for n := range messages / 2 {
		question := fmt.Sprintf("Where is order %d of %s, and when will it arrive?", n, user.User)
		turn.Messages = append(turn.Messages, chat.Exchange(question, "On its way.").Messages...)
	}
	_, err := a.chats.Add(ctx, user, turn)
	return err
}

// eraseMessage is timed together with finding the message.
func (a app) eraseMessage(ctx context.Context, user memory.Caller) (int, error) {
	page, err := a.engine.List(ctx, user, loam.Listing{Filter: loam.Filter{Scope: scope}, Limit: 1})
	if err != nil {
		return 0, err
	}
	done, err := a.engine.Erase(ctx, user, loam.Erasure{IDs: []string{page.Memories[0].ID}})
	return done.Erased, err
}

func (a app) clear(ctx context.Context, user memory.Caller) (int, error) {
	return a.chats.Clear(ctx, user)
}

func (a app) eraseUser(ctx context.Context, user memory.Caller) (int, error) {
	admin := memory.Caller{Tenant: user.Tenant, User: "admin", Role: memory.Admin}
	done, err := a.engine.Erase(ctx, admin, loam.Erasure{Selection: loam.Selection{User: user.User}})
	return done.Erased, err
}
