package cli

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

func (a *app) conversation() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conversation COMMAND",
		Short: "Keep a conversation inside a token budget, without losing a turn",
		Long: `Keep a conversation inside a token budget, without losing a turn.

--session names the conversation. Its turns are private to you, and can be recalled
after they have left the window.`,
		Example: `  export LOAM_SESSION=trip
  loam conversation add "We land in Lisbon on 3 May" "Noted. Shall I find a hotel?"
  loam conversation context --query "when do we arrive?" --budget 2000 --json`,
	}
	cmd.AddCommand(a.addTurn(), a.showContext(), a.countTokens(), a.showHealth(), a.takeSnapshot(), a.restoreSnapshot(), a.takeBack(), a.clear())
	return a.command(cmd, 0, 0, func([]string) error { return usagef("say what to do, such as add or context") })
}

func (s *settings) newSummariser() (conversation.Summariser, error) {
	switch {
	case s.Summariser == "" || s.Summariser == "extractive":
		return conversation.Extractive{}, nil
	case strings.Contains(s.Summariser, "://"):
		return conversation.NewChat(s.Summariser, conversation.ChatOptions{Model: s.SummariserModel, APIKey: s.SummariserAPIKey})
	}
	return nil, usagef("unknown summariser %q; give extractive, or the URL of an OpenAI-compatible API", s.Summariser)
}

// conversing completes a command that works on the session's conversation.
func (a *app) conversing(cmd *cobra.Command, least, most int, work func(c api.Conversations, args []string) error) *cobra.Command {
	var w conversation.Window
	choiceFlag(cmd, "strategy", conversation.Strategies(), "the `name` of a strategy: rolling_summary (the default), truncation or none", func(s conversation.Strategy) { w.Strategy = s })
	intFlag(cmd, &w.Budget, "budget", math.MaxInt32, "the most `tokens` of context (default 4000)")
	intFlag(cmd, &w.Recent, "recent", math.MaxInt32, "the `number` of turns that rolling_summary keeps word for word (default 4)")
	return a.command(cmd, least, most, a.inScope(func(args []string) error {
		if a.settings.Session == "" {
			return memory.Errorf(memory.ErrIdentityRequired, "a conversation needs a session; name one with --session or LOAM_SESSION")
		}
		if w.Scope = a.workspace.Scope; a.local == nil {
			return work(a.engine.(*client.Client).Conversations(w), args)
		}
		summariser, err := a.settings.newSummariser()
		if err != nil {
			return err
		}
		m, err := conversation.New(a.local, conversation.Options{Window: w, Summariser: summariser})
		if err != nil {
			return err
		}
		defer m.Close()
		// The summary is finished before a read, in case it had fallen behind, and before the exit.
		if cmd.Name() == "context" || cmd.Name() == "tokens" {
			if _, err := m.Flush(a.ctx, a.caller()); err != nil {
				return err
			}
		}
		if err := work(m, args); err != nil {
			return err
		}
		if s, err := m.Flush(a.ctx, a.caller()); err == nil && s.Health != conversation.Healthy && cmd.Name() == "add" {
			a.notef("the summary is %s behind; every turn is stored", count(s.Backlog, "turn", "turns"))
		}
		return nil
	}))
}

func (a *app) addTurn() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add (USER_TEXT [REPLY] | -)",
		Short: "Add a turn",
		Long: `Add a turn: what the user said, and the reply. With - alone, standard input holds
the turn as JSON, which can have speakers and tool calls:

  {"id": "t1", "messages": [{"role": "user", "speaker": "Ana", "content": "…"}]}`,
	}
	id := cmd.Flags().String("id", "", "the turn's id; sent twice, it is stored once")
	return a.conversing(cmd, 1, 2, func(c api.Conversations, args []string) error {
		t := chat.Exchange(args[0], args[len(args)-1])
		if t.Messages = t.Messages[:len(args)]; len(args) == 1 && args[0] == "-" {
			t = chat.Turn{}
			if err := a.readJSON("-", &t); err != nil {
				return err
			}
		}
		t.ID = cmp.Or(*id, t.ID)
		added, err := c.Add(a.ctx, a.caller(), t)
		if err != nil {
			return err
		}
		if a.noteMasked(added.Masked); len(added.IDs) > 0 {
			a.wrote()
		}
		return a.print(added, func() {
			switch {
			case added.Duplicate:
				a.out.printf("That turn was added before.\n")
			case len(added.IDs) == 0:
				a.out.printf("Nothing was stored: the strategy is none.\n")
			default:
				a.out.printf("Added %s to %s.\n", count(len(t.Messages), "message", "messages"), inert(a.settings.Session))
			}
		})
	})
}

func (a *app) showContext() *cobra.Command {
	cmd := &cobra.Command{Use: "context", Short: "Print the messages to send to the model"}
	query := cmd.Flags().String("query", "", "also recall the facts and earlier turns that bear on this `text`")
	return a.conversing(cmd, 0, 0, func(c api.Conversations, _ []string) error {
		context, err := c.Context(a.ctx, a.caller(), *query)
		if err != nil {
			return err
		}
		return a.print(context, func() {
			a.out.messages(context.Messages...)
			a.notef("%s, %s", count(context.Tokens, "token", "tokens"), context.Health)
		})
	})
}

func (p *printer) messages(messages ...chat.Message) {
	for _, m := range messages {
		lines := []string{m.Content}
		for _, call := range m.ToolCalls {
			lines = append(lines, call.Function.Name+"("+call.Function.Arguments+")")
		}
		p.printf("%s %s\n", p.paint(cyan, fmt.Sprintf("%-10s", m.Role+":")), strings.ReplaceAll(inert(strings.TrimSpace(strings.Join(lines, "\n"))), "\n", "\n           "))
	}
}

func (a *app) countTokens() *cobra.Command {
	return a.conversing(&cobra.Command{Use: "tokens", Short: "Estimate the size of the context"}, 0, 0, func(c api.Conversations, _ []string) error {
		n, err := c.Tokens(a.ctx, a.caller())
		if err != nil {
			return err
		}
		return a.print(api.TokensResponse{Tokens: n}, func() { a.out.printf("%d\n", n) })
	})
}

func (a *app) showHealth() *cobra.Command {
	return a.conversing(&cobra.Command{Use: "health", Short: "See how the summary is doing"}, 0, 0, func(c api.Conversations, _ []string) error {
		s, err := c.Health(a.ctx, a.caller())
		if err != nil {
			return err
		}
		return a.print(s, func() {
			a.out.printf("%s: %s, %d waiting to be summarised, %d left out of the summary\n", s.Health, count(s.Turns, "turn", "turns"), s.Backlog, s.Dropped)
		})
	})
}

func (a *app) takeSnapshot() *cobra.Command {
	return a.conversing(&cobra.Command{Use: "snapshot", Short: "Print the whole conversation, as JSON"}, 0, 0, func(c api.Conversations, _ []string) error {
		s, err := c.Snapshot(a.ctx, a.caller())
		if a.json = true; err != nil {
			return err
		}
		return a.print(s, nil)
	})
}

func (a *app) restoreSnapshot() *cobra.Command {
	cmd := &cobra.Command{Use: "restore FILE", Short: "Make the conversation what a snapshot says; - reads standard input", ValidArgsFunction: completeFiles}
	return a.conversing(cmd, 1, 1, func(c api.Conversations, args []string) error {
		var s conversation.Snapshot
		if err := a.readJSON(args[0], &s); err != nil {
			return err
		}
		if err := c.Restore(a.ctx, a.caller(), s); err != nil {
			return err
		}
		a.wrote()
		return a.print(map[string]int{"turns": len(s.Turns)}, func() { a.out.printf("Restored %s.\n", count(len(s.Turns), "turn", "turns")) })
	})
}

func (a *app) takeBack() *cobra.Command {
	return a.conversing(&cobra.Command{Use: "take-back", Short: "Remove the last message, and print it"}, 0, 0, func(c api.Conversations, _ []string) error {
		m, err := c.TakeBack(a.ctx, a.caller())
		if err != nil {
			return err
		}
		return a.print(api.TakeBackResponse{Message: m}, func() { a.out.messages(m) })
	})
}

func (a *app) clear() *cobra.Command {
	return a.conversing(&cobra.Command{Use: "clear", Short: "Erase the conversation's turns and summaries, for good"}, 0, 0, func(c api.Conversations, _ []string) error {
		n, err := c.Clear(a.ctx, a.caller())
		if err != nil {
			return err
		}
		return a.print(api.ClearResponse{Erased: n}, func() { a.out.printf("Erased %s.\n", count(n, "memory", "memories")) })
	})
}
