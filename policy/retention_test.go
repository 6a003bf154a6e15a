package policy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/loam-memory/loam/policy"
)

var cut = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestEachRuleDecidesOrDefers(t *testing.T) {
	type c = policy.Candidate
	before, summary := cut.Add(-time.Nanosecond), &policy.Envelope{Kind: policy.CompactionSummary, Scope: "a"}
	for _, test := range []struct {
		rule            policy.Rule
		want            policy.Verdict
		decides, defers []c
	}{
		{policy.KeepSummaries(), policy.Keep, []c{{Kind: "summary"}, {Envelope: summary}}, []c{{Kind: "fact"}}},
		{policy.KeepKind(policy.DemotedMessage), policy.Keep, []c{{Kind: "episode", Envelope: &policy.Envelope{Kind: policy.DemotedMessage}}}, []c{{Envelope: summary}}},
		{policy.KeepScope("a", policy.Exact), policy.Keep, []c{{Scope: " a/"}, {Envelope: summary}}, []c{{Scope: "a/b"}, {Scope: "b", Envelope: summary}}},
		{policy.KeepScope("a", policy.Subtree), policy.Keep, []c{{Scope: "a"}, {Scope: "a/b"}}, []c{{Scope: "ab"}, {Scope: "/"}}},
		{policy.DropOutsideScope("a", policy.Exact), policy.Drop, []c{{Scope: "a/b"}, {Scope: "/"}}, []c{{Scope: "a"}}},
		{policy.DropOutsideScope("a", policy.Subtree), policy.Drop, []c{{Scope: "ab"}}, []c{{Scope: "a/b"}}},
		{policy.DropOutsideScope(" ", policy.Exact), policy.Drop, nil, []c{{Scope: "a"}}},
		{policy.KeepFromSeq(0), policy.Keep, []c{{Seq: new(int64(0))}}, []c{{Seq: new(int64(-1))}}},
		{policy.DropWrittenBefore(cut), policy.Drop, []c{{Written: before}}, []c{{Written: cut}, {Accessed: before}}},
		{policy.DropAccessedBefore(cut), policy.Drop, []c{{Accessed: before}}, []c{{Accessed: cut}, {Written: before}}},
		{policy.KeepLabel("legal"), policy.Keep, []c{{Labels: []string{"x", "Legal"}}}, []c{{Labels: []string{"illegal"}}}},
		{policy.DropLabel("tmp"), policy.Drop, []c{{Labels: []string{"tmp"}}}, nil},
	} {
		retention := policy.Retention{Rules: []policy.Rule{test.rule}}
		for want, candidates := range map[policy.Verdict][]c{test.want: test.decides, policy.Defer: append(test.defers, c{})} {
			for _, candidate := range candidates {
				if got := retention.Decide(candidate).Verdict; got != want {
					t.Errorf("%s on %+v: got %v, want %v", test.rule.Name, candidate, got, want)
				}
			}
		}
	}
}

func ExampleRetention() {
	retention := policy.Retention{
		Rules:   []policy.Rule{policy.KeepSummaries(), policy.DropOutsideScope("team", policy.Exact), policy.DropWrittenBefore(cut)},
		Default: policy.Drop,
	}
	old := cut.AddDate(-1, 0, 0)
	for _, c := range []policy.Candidate{
		{Scope: "team", Kind: "summary", Written: old},
		{Scope: "other", Kind: "fact", Written: old},
		{Scope: "team", Kind: "fact", Written: old},
		{Scope: "team", Kind: "fact"},
	} {
		decided := retention.Decide(c)
		fmt.Printf("%s (%s)\n", decided.Verdict, decided.Name)
	}
	// Output:
	// keep (keep summaries)
	// drop (drop outside scope team)
	// drop (drop written before 2026-01-01T00:00:00Z)
	// drop (default)
}

func TestAnUnknownVerdictCanBePrinted(t *testing.T) {
	if got := policy.Verdict(7).String(); got != "Verdict(7)" {
		t.Errorf("got %q", got)
	}
}
