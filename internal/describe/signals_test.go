package describe

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/rank"
)

func TestSharesAddUpAndNameThePenalties(t *testing.T) {
	r := loam.Result{Score: 1.4, Signals: map[string]float64{"superseded": 1.8, "salience": 0.2, "contested": -0.6, "when": 0.001}}
	if got, want := fmt.Sprint(Shares(r)), "[earlier wording 90% salience 10% contested -30%]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEverySignalHasALegend(t *testing.T) {
	manual, err := os.ReadFile("../../docs/recall.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## Signals\n")
	section, _, _ = strings.Cut(section, "\n#")
	var names []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` ").FindAllStringSubmatch(section, -1) {
		names = append(names, row[1])
	}
	if len(names) != len(signals) {
		t.Errorf("the manual has %d signals, and the legend has %d", len(names), len(signals))
	}
	for signal := range len(rank.Shares{}) {
		names = append(names, rank.Signal(signal).String())
	}
	for _, name := range names {
		if signalNamed(name).Meaning == "" {
			t.Errorf("%s has no legend", name)
		}
	}
}
