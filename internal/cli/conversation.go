package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

func newConversationCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conversation COMMAND",
		Short: "Keep a conversation inside a token budget, without losing a turn",
		Long: `Keep a conversation inside a token budget, without losing a turn.

--session names the conversation. Its turns are private to you, and can be recalled
after they have left the window.`,
		Example: `  export LOAM_SESSION=trip
  loam conversation add "We land in Lisbon on 3 May" "Noted. Shall I find a hotel?"
  loam conversation context --query "when do we arrive?" --budget 2000 --json`,
		RunE: g.needsSubcommand("say what to do, such as add or context"),
	}
	cmd.AddCommand(
		newAddTurnCommand(g),
		newContextCommand(g),
		conversationSubcommand(g, runTokens, &cobra.Command{
			Use:   "tokens",
			Short: "Estimate the size of the context",
		}),
		conversationSubcommand(g, runHealth, &cobra.Command{
			Use:   "health",
			Short: "See how the summary is doing",
		}),
		conversationSubcommand(g, runSnapshot, &cobra.Command{
			Use:   "snapshot",
			Short: "Print the whole conversation, as JSON",
		}),
		conversationSubcommand(g, runRestoreSnapshot, &cobra.Command{
			Use:               "restore FILE",
			Short:             "Make the conversation what a snapshot says; - reads standard input",
			Args:              argCount(1, 1),
			ValidArgsFunction: completeFiles,
		}),
		conversationSubcommand(g, runTakeBack, &cobra.Command{
			Use:   "take-back",
			Short: "Remove the last message, and print it",
		}),
		conversationSubcommand(g, runClear, &cobra.Command{
			Use:   "clear",
			Short: "Erase the conversation's turns and summaries, for good",
		}),
	)
	return cmd
}

// A conversationRun is the run function of a subcommand that works on the session's conversation.
type conversationRun func(ctx context.Context, term *terminal, conn *connection, chats conversations, args []string) error

// conversationSubcommand gives cmd the flags of a window, and makes it call work with the conversations open.
func conversationSubcommand(g *globals, work conversationRun, cmd *cobra.Command) *cobra.Command {
	var window conversation.Window
	choiceFlag(cmd, "strategy", conversation.Strategies(), "the `name` of a strategy: rolling_summary (the default), truncation or none",
		func(s conversation.Strategy) { window.Strategy = s })
	intFlag(cmd, &window.Budget, "budget", math.MaxInt32, "the most `tokens` of context (default 4000)")
	intFlag(cmd, &window.Recent, "recent", math.MaxInt32, "the `number` of turns that rolling_summary keeps word for word (default 4)")
	cmd.Flags().BoolVar(&window.Learn, "learn", false, "learn from what the user says, and put their profile in the context")

	cmd.RunE = g.inWorkspace(func(ctx context.Context, conn *connection, args []string) error {
		if conn.caller.Session == "" {
			return memory.Errorf(memory.ErrIdentityRequired, "a conversation needs a session; name one with --session or LOAM_SESSION")
		}
		window.Scope = conn.workspace.Scope
		chats, err := conn.engine.OpenConversations(window)
		if err != nil {
			return err
		}
		defer chats.Close()
		if err := work(ctx, g.term, conn, chats, args); err != nil {
			return err
		}
		// Finish the summary before the process exits. The turns are stored even if that fails.
		status, err := chats.Flush(ctx, conn.caller)
		if err == nil && status.Health != conversation.Healthy && cmd.Name() == "add" {
			g.term.notef("the summary is %s behind; every turn is stored", describe.Number(status.Backlog, "turn", "turns"))
		}
		return nil
	})
	return cmd
}

type addTurnOptions struct{ id string }

func newAddTurnCommand(g *globals) *cobra.Command {
	var opts addTurnOptions
	cmd := &cobra.Command{
		Use:   "add (USER_TEXT [REPLY] | -)",
		Short: "Add a turn",
		Long: `Add a turn: what the user said, and the reply. With - alone, standard input holds
the turn as JSON, which can have speakers and tool calls:

  {"id": "t1", "messages": [{"role": "user", "speaker": "Ana", "content": "…"}]}`,
		Args: argCount(1, 2),
	}
	cmd.Flags().StringVar(&opts.id, "id", "", "the turn's id; sent twice, it is stored once")
	return conversationSubcommand(g, opts.run, cmd)
}

func (opts *addTurnOptions) run(ctx context.Context, term *terminal, conn *connection, chats conversations, args []string) error {
	turn, err := readTurn(term, args)
	if err != nil {
		return err
	}
	turn.ID = cmp.Or(opts.id, turn.ID)
	added, err := chats.Add(ctx, conn.caller, turn)
	if err != nil {
		return err
	}
	noteMasked(term, added.Masked)
	if len(added.IDs) > 0 {
		pinScope(ctx, term, &conn.workspace)
	}
	return term.print(added, func() {
		switch {
		case added.Duplicate:
			term.out.printf("That turn was added before.\n")
		case len(added.IDs) == 0:
			term.out.printf("Nothing was stored: the strategy is none.\n")
		default:
			term.out.printf("Added %s to %s.\n", describe.Number(len(turn.Messages), "message", "messages"), sanitise(conn.caller.Session))
		}
	})
}

// readTurn returns the turn in the arguments, or if they are "-", on standard input.
func readTurn(term *terminal, args []string) (chat.Turn, error) {
	if len(args) == 2 {
		return chat.Exchange(args[0], args[1]), nil
	}
	if args[0] == "-" {
		var turn chat.Turn
		err := term.readJSON("-", &turn)
		return turn, err
	}
	turn := chat.Exchange(args[0], "")
	turn.Messages = turn.Messages[:1] // there is no reply
	return turn, nil
}

type contextOptions struct{ query string }

func newContextCommand(g *globals) *cobra.Command {
	var opts contextOptions
	cmd := &cobra.Command{
		Use:   "context",
		Short: "Print the messages to send to the model",
	}
	cmd.Flags().StringVar(&opts.query, "query", "", "also recall the facts and earlier turns that bear on this `text`")
	return conversationSubcommand(g, opts.run, cmd)
}

func (opts *contextOptions) run(ctx context.Context, term *terminal, conn *connection, chats conversations, _ []string) error {
	if _, err := chats.Flush(ctx, conn.caller); err != nil { // the summary may have fallen behind
		return err
	}
	conn.catchUpToRead(ctx, conn.workspace.Scope, false)
	prompt, err := chats.Context(ctx, conn.caller, opts.query)
	if err != nil {
		return err
	}
	return term.print(prompt, func() {
		printMessages(term.out, prompt.Messages...)
		term.notef("%s, %s", describe.Number(prompt.Tokens, "token", "tokens"), prompt.Health)
	})
}

func runTokens(ctx context.Context, term *terminal, conn *connection, chats conversations, _ []string) error {
	if _, err := chats.Flush(ctx, conn.caller); err != nil { // the summary may have fallen behind
		return err
	}
	n, err := chats.Tokens(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.print(api.TokensResponse{Tokens: n}, func() { term.out.printf("%d\n", n) })
}

func runHealth(ctx context.Context, term *terminal, conn *connection, chats conversations, _ []string) error {
	status, err := chats.Health(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.print(status, func() {
		term.out.printf("%s: %s, %d waiting to be summarised, %d left out of the summary\n",
			status.Health, describe.Number(status.Turns, "turn", "turns"), status.Backlog, status.Dropped)
	})
}

func runSnapshot(ctx context.Context, term *terminal, conn *connection, chats conversations, _ []string) error {
	snapshot, err := chats.Snapshot(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.printJSON(snapshot)
}

func runRestoreSnapshot(ctx context.Context, term *terminal, conn *connection, chats conversations, args []string) error {
	var snapshot conversation.Snapshot
	if err := term.readJSON(args[0], &snapshot); err != nil {
		return err
	}
	if err := chats.Restore(ctx, conn.caller, snapshot); err != nil {
		return err
	}
	pinScope(ctx, term, &conn.workspace)
	turns := len(snapshot.Turns)
	return term.print(map[string]int{"turns": turns}, func() { term.out.printf("Restored %s.\n", describe.Number(turns, "turn", "turns")) })
}

func runTakeBack(ctx context.Context, term *terminal, conn *connection, chats conversations, _ []string) error {
	message, err := chats.TakeBack(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.print(api.TakeBackResponse{Message: message}, func() { printMessages(term.out, message) })
}

func runClear(ctx context.Context, term *terminal, conn *connection, chats conversations, _ []string) error {
	n, err := chats.Clear(ctx, conn.caller)
	if err != nil {
		return err
	}
	return term.print(api.ClearResponse{Erased: n}, func() { term.out.printf("Erased %s.\n", describe.Number(n, "memory", "memories")) })
}

func printMessages(p *printer, messages ...chat.Message) {
	const roleWidth = len("assistant:")
	for _, m := range messages {
		lines := []string{m.Content}
		for _, call := range m.ToolCalls {
			lines = append(lines, call.Function.Name+"("+call.Function.Arguments+")")
		}
		role := p.paint(cyan, fmt.Sprintf("%-*s", roleWidth, m.Role+":"))
		content := sanitise(strings.TrimSpace(strings.Join(lines, "\n")))
		p.printf("%s %s\n", role, indentLaterLines(content, roleWidth+1))
	}
}
