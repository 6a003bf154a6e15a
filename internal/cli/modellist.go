package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
)

func newModelListCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show the models to choose from, and those that are here",
		Long: `Show the models to choose from, and any others that have been pulled. SPEED is the
paragraphs that one core embeds in a second. ENGLISH and OTHER are how often a question
in other words finds its note in the top five, in English and in other languages.`,
		RunE: g.withSettings(func(_ context.Context, _ []string) error {
			noteServerHasOwnModel(g.term, g.settings)
			list := listModels(g.settings)
			return g.term.print(list, func() { printModels(g.term.out, list) })
		}),
	}
}

type modelList struct {
	Models []listedModel `json:"models"`
}

type listedModel struct {
	modelChoice
	Default    bool `json:"default"`
	Downloaded bool `json:"downloaded"`
	InUse      bool `json:"in_use"`
}

func listModels(s *settings) modelList {
	var names []string
	for _, choice := range modelChoices {
		names = append(names, choice.Model)
	}
	inUse := []string{s.embedderName(), s.pulledModel(rerankerRole)}
	for _, name := range slices.Concat(s.downloadedModels(), inUse) {
		if isLocalModel(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var list modelList
	for _, name := range names {
		_, err := os.Stat(s.modelDir(name))
		list.Models = append(list.Models, listedModel{
			modelChoice: choiceOf(name),
			Default:     name == defaultModel,
			Downloaded:  err == nil,
			InUse:       slices.Contains(inUse, name),
		})
	}
	return list
}

func printModels(p *printer, list modelList) {
	rows := [][]string{{"MODEL", "LANGUAGES", "SIZE", "SPEED", "ENGLISH", "OTHER", "STATUS"}}
	for _, m := range list.Models {
		rows = append(rows, []string{
			cmp.Or(m.Name, m.Model), cmp.Or(m.Languages, "-"), figure("%d MB", m.DownloadMB), figure("%d/s", m.TextsPerSecond),
			figure("%.2f", m.EnglishRecall), figure("%.2f", m.OtherRecall), m.status(),
		})
	}
	p.table(rows)
	p.printf("\n")
	for _, choice := range modelChoices {
		p.printf("%s is %s\n", choice.Name, choice.Model)
	}
	p.printf("To use one, run 'loam model pull MODEL'. The default is %s.\n", choiceOf(defaultModel).Name)
}

func (m listedModel) status() string {
	switch {
	case m.InUse && m.Downloaded:
		return "in use"
	case m.InUse:
		return "in use, but missing"
	case m.Downloaded:
		return "downloaded"
	}
	return "-"
}

// figure formats a number, or returns a dash for one that is not known.
func figure[N int | float64](format string, n N) string {
	if n == 0 {
		return "-"
	}
	return fmt.Sprintf(format, n)
}

func noteServerHasOwnModel(term *terminal, s *settings) {
	if s.Server != "" {
		term.notef("the server embeds with its own model; these are for a store on this machine")
	}
}
