package cli

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"
)

func newRootCommand(g *globals) *cobra.Command {
	root := &cobra.Command{
		Use:   "loam",
		Short: "Memory for AI agents that stays true",
		Long: `Loam is memory for AI agents that stays true.

Memories belong to a scope, by default the git repository that you are in.
Outside a repository they are private to you.`,
		Example: `  loam demo
  loam setup
  loam remember "We deploy on Tuesdays, after the standup"
  loam recall "when do we deploy?"
  loam review`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("loam {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	addSettingFlags(root.PersistentFlags())
	root.PersistentFlags().BoolVar(&g.term.json, "json", false, "print the result as JSON")
	_ = root.RegisterFlagCompletionFunc("scope", completeScope(g))

	cobra.EnableCommandSorting = false
	addGroup(root, "Start here",
		newSetupCommand(g),
		newRememberCommand(g),
		newRecallCommand(g),
		newReviewCommand(g),
	)
	addGroup(root, "Memories",
		newListCommand(g),
		newBriefCommand(g),
		newProfileCommand(g),
		newShowCommand(g),
		newUsedCommand(g),
		newSetCommand(g),
	)
	addGroup(root, "Corrections",
		newSupersedeCommand(g),
		newForkCommand(g),
		newMergeCommand(g),
		newRetractCommand(g),
		newContestCommand(g),
		newResolveCommand(g),
		newRestoreCommand(g),
		newVerifyCommand(g),
		newHistoryCommand(g),
		newChangesCommand(g),
	)
	addGroup(root, "Teams and agents",
		newSyncCommand(g),
		newMCPCommand(g),
		newHookCommand(g),
		newConversationCommand(g),
		newServeCommand(g),
		newKeysCommand(g),
	)
	addGroup(root, "The store",
		newImportCommand(g),
		newExportCommand(g),
		newModelCommand(g),
		newLintCommand(g),
		newRetainCommand(g),
		newUpkeepCommand(g),
		newEraseCommand(g),
		newBackupCommand(g),
		newDoctorCommand(g),
		newAuditCommand(g),
		newStatsCommand(g),
		newEvalCommand(g),
	)
	root.AddCommand(newDemoCommand(g), newVersionCommand(g))
	setDefaults(root.Commands())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// setDefaults makes commands take no arguments and complete no file names, unless they say otherwise.
// Their help lists flags in the order in which they were declared.
func setDefaults(commands []*cobra.Command) {
	for _, cmd := range commands {
		if cmd.Args == nil {
			cmd.Args = argCount(0, 0)
		}
		if cmd.ValidArgsFunction == nil {
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
		cmd.Flags().SortFlags = false
		setDefaults(cmd.Commands())
	}
}

const unlimited = math.MaxInt

// argCount checks how many arguments a command was given.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		form := cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; the form is: %s", form)
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; the form is: %s", args[most], form)
		}
		return nil
	}
}

// explainFlagError replaces the parser's complaint about a text that starts with a dash.
func explainFlagError(_ *cobra.Command, err error) error {
	message := err.Error()
	if strings.HasPrefix(message, "unknown shorthand flag") || strings.HasPrefix(message, "bad flag syntax") {
		return errors.New("an argument starts with a dash but is no flag; put -- before a text that does")
	}
	return err
}
