package describe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/loam-memory/loam"
)

// A Signal is one reason for a result's rank.
type Signal struct {
	// Name is its key in [loam.Result.Signals], and Label is what a person is shown.
	Name, Label string
	Meaning     string
}

var signals = []Signal{
	{"words", "words", "It contains the query's words"},
	{"meaning", "meaning", "It is close in meaning to the query"},
	{"superseded", "earlier wording", "An earlier version of it matches the query better than this one does"},
	{"neighbours", "neighbours", "The turns around it match the query"},
	{"session", "session", "Its conversation as a whole matches the query"},
	{"speaker", "speaker", "The query names its speaker"},
	{"date", "date", "It is from the days that the query names, or mentions them"},
	{"when", "when", "The query asks when, and it mentions a time"},
	{"fact", "fact", "Facts and summaries are raised, so that chat does not bury them"},
	{"paired", "paired", "It was moved next to a fact that it may replace or contradict, or that may replace it"},
	{"rerank", "rerank", "A second model judged that it answers the query"},
	{"salience", "salience", "It is important, often used or new"},
	{"contested", "contested", "It is disputed, so it ranks lower"},
	{"period", "outside its dates", "It has ended or has not begun, so it ranks lower"},
	{"learned", "learned", "It was learned from chat, so it ranks below what somebody chose to store"},
	{"stale", "stale", "What it names in the code is gone, has moved or has changed, so it ranks lower"},
}

func signalNamed(name string) Signal {
	if i := slices.IndexFunc(signals, func(s Signal) bool { return s.Name == name }); i >= 0 {
		return signals[i]
	}
	return Signal{Name: name, Label: name} // from a server of a later release
}

// A Share is one signal's part in a score.
type Share struct {
	Signal
	// Fraction is of all that the result earned, so the positive ones add up to 1.
	// A penalty is negative: it is how much of that was taken away.
	Fraction float64
}

// IsPenalty reports whether the signal lowered the score.
func (s Share) IsPenalty() bool { return s.Fraction < 0 }

// String returns "words 91%", or for a penalty, "contested -28%".
func (s Share) String() string { return fmt.Sprintf("%s %.0f%%", s.Label, 100*s.Fraction) }

// Shares explains a result's score: what raised it, strongest first, and then its penalties.
// It leaves out a signal that would show as 0%.
func Shares(r loam.Result) []Share {
	names := slices.Sorted(maps.Keys(r.Signals))
	var earned float64
	for _, name := range names {
		earned += max(r.Signals[name], 0)
	}
	var shares []Share
	for _, name := range names {
		if part := r.Signals[name]; earned > 0 && max(part, -part) > 0.005*earned {
			shares = append(shares, Share{signalNamed(name), part / earned})
		}
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Fraction, a.Fraction) })
	return shares
}

// Legend returns the signals that explain some results, each once.
func Legend(results []loam.Result) []Signal {
	shown := map[string]bool{}
	for _, r := range results {
		for _, share := range Shares(r) {
			shown[share.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(signals), func(s Signal) bool { return !shown[s.Name] })
}
