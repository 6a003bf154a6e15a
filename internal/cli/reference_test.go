package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/testkit/compat"
)

func newTestRoot() *cobra.Command {
	return newRootCommand(&globals{term: new(terminal), settings: new(settings)})
}

// commands returns every command, parents first.
func commands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, commands(sub)...)
	}
	return all
}

func TestTheCommandsKeepTheirPromises(t *testing.T) {
	facts := compat.Facts{}
	for _, cmd := range commands(newTestRoot()) {
		place := cmd.CommandPath()
		for n := range 4 {
			if cmd.Args != nil && cmd.Args(cmd, make([]string, n)) == nil {
				facts.Add(place, "takes %s", describe.Number(n, "argument", "arguments"))
			}
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if f.Hidden { // only Loam's own hooks pass it
				return
			}
			var value string
			if f.NoOptDefVal == "" {
				value = " VALUE"
			}
			facts.Add(place, "takes --%s%s", f.Name, value)
			if f.Shorthand != "" {
				facts.Add(place, "takes -%s%s", f.Shorthand, value)
			}
			if f.Annotations[cobra.BashCompOneRequiredFlag] != nil {
				facts.Add(place, "needs --%s", f.Name)
			}
		})
	}
	for name := range new(settings).overridable() {
		facts.Add("environment", "may set LOAM_%s", strings.ToUpper(name))
	}
	addKeys(facts, "", reflect.TypeFor[config]())
	for name := range strings.SplitSeq(ruleNames, ", ") {
		facts.Add("config.yaml", "may have retention.rules.%s", name)
	}
	compat.Keep(t, "../../compat/commands.txt", facts.Bytes(), compat.Lines)
}

func addKeys(facts compat.Facts, prefix string, t reflect.Type) {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return
	}
	for field := range t.Fields() {
		key := prefix + field.Tag.Get("yaml")
		facts.Add("config.yaml", "may have %s", key)
		addKeys(facts, key+".", field.Type)
	}
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Command reference\n\n")
	page.WriteString("`make record` generates this page from `loam --help`. Settings and JSON are in [Command line](cli.md).\n")
	for _, cmd := range commands(newTestRoot()) {
		fmt.Fprintf(&page, "\n## %s\n\n```text\n%s\n\n", cmd.CommandPath(), strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+".")))
		if cmd.HasParent() {
			fmt.Fprintf(&page, "Usage: %s %s\n", cmd.Parent().CommandPath(), cmd.Use)
		} else {
			page.WriteString("Every command takes:\n")
		}
		page.WriteString(cmd.LocalFlags().FlagUsages())
		if cmd.Example != "" {
			fmt.Fprintf(&page, "\nExamples:\n%s\n", cmd.Example)
		}
		page.WriteString("```\n")
	}
	compat.Generated(t, "../../docs/commands.md", []byte(page.String()))
}
