// Command agent is a small tool-calling agent whose memory comes from spec.yaml. It works
// with any OpenAI-compatible endpoint; a key goes in OPENAI_API_KEY.
//
//	go run ./examples/agent -url http://localhost:11434/v1 -model llama3.2
//
// Each line that you type is a turn. One that starts with /dinner or /trip goes to that task.
package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
	_ "github.com/loam-memory/loam/store/sqlite"
)

//go:embed spec.yaml
var specText string

func main() {
	m := model{key: os.Getenv("OPENAI_API_KEY")}
	flag.StringVar(&m.url, "url", "https://api.openai.com/v1", "the endpoint")
	flag.StringVar(&m.name, "model", "gpt-4o-mini", "the model")
	store := flag.String("store", "agent.db", "the store")
	user := flag.String("user", "me", "who is talking")
	flag.Parse()
	if err := run(context.Background(), m, *store, *user, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, m model, store, user string, in io.Reader, out io.Writer) (err error) {
	spec, err := session.Load(strings.NewReader(specText))
	if err != nil {
		return err
	}
	engine, err := loam.Open(ctx, store, loam.Options{})
	if err != nil {
		return err
	}
	defer engine.Close()
	caller := memory.Caller{Tenant: "default", User: user, Agent: spec.Name, Session: memory.NewID()}
	bound, err := binding.Local(engine, binding.Options{Caller: caller})
	if err != nil {
		return err
	}

	agent := new(session.Agent)
	defer func() { err = errors.Join(err, agent.Close(ctx)) }() // Close waits for background writes, and returns any that failed
	today := session.Tool{
		Name:        "today",
		Description: "Get today's date",
		Schema:      []byte(`{"type":"object"}`),
		Call: func(context.Context, session.Call) (any, error) {
			return time.Now().Format("Monday 2 January 2006"), nil
		},
	}
	if err := agent.AddTool(today); err != nil {
		return err
	}
	applied, err := session.Apply(ctx, agent, spec, bound)
	if err != nil {
		return err
	}

	lines := bufio.NewScanner(in)
	for lines.Scan() {
		var who participant = agent
		input := lines.Text()
		if command, ok := strings.CutPrefix(input, "/"); ok {
			name, _, _ := strings.Cut(command, " ")
			if who, err = applied.StartTask(ctx, name); err != nil {
				fmt.Fprintln(out, err)
				continue
			}
		}
		reply, err := m.turn(ctx, who, input)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, reply)
	}
	return lines.Err()
}
