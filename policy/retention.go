package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Verdict is what to do with a candidate.
type Verdict int

// The verdicts.
const (
	Defer Verdict = iota // leave it to the next rule, or to the caller
	Keep
	Drop
)

func (v Verdict) String() string {
	switch v {
	case Defer:
		return "defer"
	case Keep:
		return "keep"
	case Drop:
		return "drop"
	}
	return fmt.Sprintf("Verdict(%d)", int(v))
}

// A Candidate describes something that might be dropped. A field left unset is unknown, and a rule
// that needs that field defers.
type Candidate struct {
	// Scope and Kind, such as "fact" or "summary", are in the backend's own terms.
	Scope, Kind string
	// Envelope adds a frame kind, and gives the scope if Scope is unset.
	Envelope *Envelope

	// Seq is its place in a sequence, such as a conversation's.
	Seq *int64
	// Written is when it was stored, and Accessed when it was last used.
	Written, Accessed time.Time
	// Labels are its tags.
	Labels []string
}

func (c Candidate) scope() string {
	return NormalizeScope(cmp.Or(c.Scope, cmp.Or(c.Envelope, &Envelope{}).Scope))
}

func (c Candidate) is(kind string) bool {
	return kind != "" && (c.Kind == kind || c.Envelope != nil && string(c.Envelope.Kind) == kind)
}

// A Rule gives one verdict to the candidates that it applies to, and defers on the rest.
type Rule struct {
	// Name says which rule decided, in reports.
	Name    string
	Verdict Verdict
	// Applies is required.
	Applies func(Candidate) bool
	// Erase asks that what the rule drops be destroyed, not archived.
	Erase bool
}

// Retention is an ordered list of rules. The zero Retention defers on everything.
type Retention struct {
	Rules []Rule
	// Default is the verdict when every rule defers.
	Default Verdict
}

// Decide returns the first rule that does not defer on c, or else one named
// "default" with the default verdict.
func (r Retention) Decide(c Candidate) Rule {
	for _, rule := range r.Rules {
		if rule.Verdict != Defer && rule.Applies(c) {
			return rule
		}
	}
	return Rule{Name: "default", Verdict: r.Default, Applies: func(Candidate) bool { return true }}
}

func rule(v Verdict, what string, applies func(Candidate) bool) Rule {
	return Rule{Name: v.String() + " " + what, Verdict: v, Applies: applies}
}

// KeepSummaries keeps the kind "summary" and frames of the kind [CompactionSummary].
func KeepSummaries() Rule {
	return rule(Keep, "summaries", func(c Candidate) bool { return c.is("summary") || c.is(string(CompactionSummary)) })
}

// KeepKind keeps a kind of memory or of frame.
func KeepKind[K ~string](kind K) Rule {
	return rule(Keep, "kind "+string(kind), func(c Candidate) bool { return c.is(string(kind)) })
}

// Reach says whether a scope rule also covers the scopes below the one named.
type Reach int

// The reaches.
const (
	Exact   Reach = iota // the scope alone
	Subtree              // the scope and those below it
)

func (r Reach) covers(scope, other string) bool {
	return ScopeEqual(scope, other) || r == Subtree && ScopeContains(scope, other)
}

func (r Reach) describe(scope string) string {
	if r == Subtree {
		return "scope " + NormalizeScope(scope) + " and below"
	}
	return "scope " + NormalizeScope(scope)
}

// KeepScope keeps what is in a scope.
func KeepScope(scope string, reach Reach) Rule {
	return rule(Keep, reach.describe(scope), func(c Candidate) bool { return c.scope() != "" && reach.covers(scope, c.scope()) })
}

// DropOutsideScope drops what is in any other scope. Given no scope, it drops nothing.
func DropOutsideScope(scope string, reach Reach) Rule {
	return rule(Drop, "outside "+reach.describe(scope), func(c Candidate) bool {
		return c.scope() != "" && NormalizeScope(scope) != "" && !reach.covers(scope, c.scope())
	})
}

// KeepFromSeq keeps what has the sequence number first or a later one.
func KeepFromSeq(first int64) Rule {
	return rule(Keep, fmt.Sprint("from seq ", first), func(c Candidate) bool { return c.Seq != nil && *c.Seq >= first })
}

// DropWrittenBefore drops what was written before t.
func DropWrittenBefore(t time.Time) Rule {
	return rule(Drop, "written before "+t.UTC().Format(time.RFC3339), func(c Candidate) bool {
		return !c.Written.IsZero() && c.Written.Before(t)
	})
}

// DropAccessedBefore drops what was last accessed before t. It defers on what has
// no access time.
func DropAccessedBefore(t time.Time) Rule {
	return rule(Drop, "accessed before "+t.UTC().Format(time.RFC3339), func(c Candidate) bool {
		return !c.Accessed.IsZero() && c.Accessed.Before(t)
	})
}

// KeepLabel keeps what has a label, in any letter case.
func KeepLabel(label string) Rule { return rule(Keep, "label "+label, hasLabel(label)) }

// DropLabel drops what has a label, in any letter case.
func DropLabel(label string) Rule { return rule(Drop, "label "+label, hasLabel(label)) }

func hasLabel(label string) func(Candidate) bool {
	return func(c Candidate) bool {
		return slices.ContainsFunc(c.Labels, func(l string) bool { return strings.EqualFold(l, label) })
	}
}
