package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/memory"
)

func (a *app) show() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show ID",
		Short:             "Show one memory in full",
		Example:           "  loam show 7hq2m4x9c1ab",
		ValidArgsFunction: a.completeID,
	}
	return a.command(cmd, 1, 1, a.withEngine(func(args []string) error {
		m, err := a.engine.Get(a.ctx, a.caller(), args[0])
		if err != nil {
			return err
		}
		return a.print(map[string]memory.Memory{"memory": m}, func() { a.out.whole(m) })
	}))
}

func (p *printer) whole(m memory.Memory) {
	const width = len("derived_from  ")
	field := func(name, value string) {
		if value != "" {
			p.printf("%s%s\n", p.paint(dim, fmt.Sprintf("%-*s", width, name)), p.hang(value, width))
		}
	}
	yes := map[bool]string{true: "yes"}
	p.printf("%s\n\n", inert(m.Text))
	field("id", m.ID)
	field("scope", m.Scope)
	field("kind", string(m.Kind))
	field("key", m.Key)
	field("status", string(m.Status))
	field("contested by", strings.Join(disputes(m, ""), "\n"))
	field("private", yes[m.Private])
	field("pinned", yes[m.Pinned])
	field("importance", fmt.Sprint(m.Importance))
	field("tags", strings.Join(m.Tags, ", "))
	field("at", moment(m.At))
	field("until", moment(m.Until))
	field("recorded", moment(m.RecordedAt))
	field("retired", moment(m.RetiredAt))
	field("expires", moment(m.ExpiresAt))
	field("written by", who(memory.Actor{User: m.User, Agent: m.Agent}))
	field("session", m.Session)
	field("speaker", m.Speaker)
	field("ref", m.Ref)
	field("hits", fmt.Sprint(m.Hits))
	field("salience", fmt.Sprint(m.Salience))
	for _, l := range m.Links {
		field(string(l.Type), l.To)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Metadata)) {
		field("metadata", name+" = "+m.Metadata[name])
	}
}
