package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

func newShowCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:               "show ID",
		Short:             "Show one memory in full",
		Example:           "  loam show 7hq2m4x9c1ab",
		Args:              argCount(1, 1),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runShow(ctx, g.term, conn, args[0])
		}),
	}
}

func runShow(ctx context.Context, term *terminal, conn *connection, id string) error {
	m, err := conn.engine.Get(ctx, conn.caller, id)
	if err != nil {
		return err
	}
	return term.print(api.MemoryResponse{Memory: m}, func() { printAllFields(term.out, m) })
}

func printAllFields(p *printer, m memory.Memory) {
	const width = len("derived_from  ")
	field := func(name, value string) {
		if value != "" {
			p.printf("%s%s\n", p.paint(dim, fmt.Sprintf("%-*s", width, name)), p.wrap(value, width))
		}
	}
	flag := func(name string, set bool) {
		if set {
			field(name, "yes")
		}
	}
	p.printf("%s\n\n", sanitise(m.Text))
	field("id", m.ID)
	field("scope", m.Scope)
	field("kind", string(m.Kind))
	field("key", m.Key)
	field("status", strings.TrimSuffix(string(m.Status)+", "+describePeriod(m), ", "))
	field("contested by", strings.Join(describeDisputes(m, ""), "\n"))
	field("stale", describeStale(m))
	field("newer", strings.Join(m.Newer, ", "))
	field("conflicts", strings.Join(m.Conflicts, ", "))
	field("duplicates", strings.Join(m.Duplicates, ", "))
	flag("private", m.Private)
	flag("pinned", m.Pinned)
	field("importance", fmt.Sprint(m.Importance))
	field("tags", strings.Join(m.Tags, ", "))
	field("at", formatTime(m.At))
	field("until", formatTime(m.Until))
	field("recorded", formatTime(m.RecordedAt))
	field("retired", formatTime(m.RetiredAt))
	field("expires", formatTime(m.ExpiresAt))
	field("written by", timeline.Actor(memory.Actor{User: m.User, Agent: m.Agent}))
	field("session", m.Session)
	field("speaker", m.Speaker)
	field("ref", m.Ref)
	field("hits", fmt.Sprint(m.Hits))
	field("salience", fmt.Sprint(m.Salience))
	for _, name := range describe.Anchors(m.Anchors) {
		field("anchor", name)
	}
	for _, l := range m.Links {
		field(string(l.Type), l.To)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Metadata)) {
		field("metadata", name+" = "+m.Metadata[name])
	}
}
