// Package coverage tells whether a set of Markdown pages already says a fact, or
// contradicts it. It knows the grammar of English only, and when in doubt calls a fact new.
package coverage

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/internal/search/text"
)

// A Verdict says how a fact relates to the docs.
type Verdict int

// The verdicts.
const (
	New      Verdict = iota // the fact adds something to the docs
	Covered                 // the docs already say it
	Conflict                // the docs give another value, or say the opposite
)

// A Finding is the result of [Docs.Check].
type Finding struct {
	Verdict Verdict
	// Nearest is the passage that decided the verdict or, for a new fact, the closest passage. It is
	// zero if no passage is at all close.
	Nearest Passage
	// Fits says that there is strong evidence that the fact belongs in the section that contains Nearest.
	Fits bool
}

// Options configure [Read].
type Options struct {
	// Embedder compares by meaning. If it is nil, texts are compared by words.
	Embedder embedding.Embedder
	// CacheFile keeps the vectors of these docs for the next Read, if it is set and can be written.
	CacheFile string
	// Progress, if set, is told how many of the passages to be embedded are done.
	Progress func(done, total int)
}

// Docs are pages made ready to check facts against. They are safe for concurrent use.
type Docs struct {
	entries  []entry
	index    index
	model    *model // nil to compare by words
	embedded int
}

// Read splits the files, which are keyed by path, into passages and embeds them. A passage that the
// model refuses is compared by words. After any other error, the cache keeps the vectors made so
// far.
func Read(ctx context.Context, files map[string][]byte, opts Options) (_ *Docs, err error) {
	d := &Docs{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.entries = append(d.entries, split(path, files[path])...)
	}
	d.index = newIndex(d.entries)
	if opts.Embedder != nil {
		if d.model, d.embedded, err = loadModel(ctx, d.entries, opts); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Embedded returns how many distinct passages Read had to embed.
func (d *Docs) Embedded() int { return d.embedded }

// maxJudgedBytes bounds the facts and passages that are judged, since judging compares every word
// of one with every word of the other.
const maxJudgedBytes = 2048

// Check judges a fact. It is covered if each of its sentences is, and a conflict if one is.
func (d *Docs) Check(ctx context.Context, fact string) (Finding, error) {
	if len(fact) > maxJudgedBytes {
		return Finding{}, nil
	}
	var all []Finding
	var antecedent statement
	for it := sentences.FromString(collapseSpace([]byte(fact))); it.Next(); {
		sentence := strings.TrimSpace(it.Value())
		s := parse(sentence)
		if !anaphors[s.at(0)] {
			antecedent = nil
		}
		f, err := d.checkSentence(ctx, sentence, s, antecedent)
		if err != nil || f.Verdict == Conflict {
			return f, err
		}
		all = append(all, f)
		antecedent = slices.Concat(antecedent, s.contentWords())
	}
	if len(all) == 0 {
		return Finding{}, nil
	}
	best := all[max(0, slices.IndexFunc(all, func(f Finding) bool { return f.Fits }))]
	if slices.ContainsFunc(all, func(f Finding) bool { return f.Verdict == New }) {
		best.Verdict = New
	}
	fitting := slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return !f.Fits })
	best.Fits = 2*len(fitting) >= len(all)
	return best, nil
}

// Same reports whether the fact a is covered by the fact b.
func (d *Docs) Same(ctx context.Context, a, b string) (bool, error) {
	identical := collapseSpace([]byte(a)) == collapseSpace([]byte(b))
	if max(len(a), len(b)) > maxJudgedBytes {
		return identical, nil
	}
	other := &Docs{}
	for it := sentences.FromString(collapseSpace([]byte(b))); it.Next(); {
		other.entries = append(other.entries, entry{Passage: Passage{Text: strings.TrimSpace(it.Value())}, follows: it.Start() > 0})
	}
	other.index = newIndex(other.entries)
	// Most pairs share no word, and are settled without the model.
	if !slices.ContainsFunc(parse(a).contentWords(), func(w word) bool { return other.index[w.term] != nil }) {
		return identical, nil
	}
	f, err := other.Check(ctx, a)
	if err != nil || f.Verdict != New || d.model == nil || !text.Alike(a, b) {
		return f.Verdict == Covered, err
	}
	if other.model, err = d.model.over(ctx, other.entries); err != nil {
		return false, err
	}
	f, err = other.Check(ctx, a)
	return f.Verdict == Covered, err
}

// checkSentence judges one sentence of a fact. A passage that covers the sentence wins over one
// that conflicts with it, since the latter is then probably about something else. If the sentence
// refers back to an antecedent, only passages that share a word with the antecedent can decide.
func (d *Docs) checkSentence(ctx context.Context, sentence string, fact, antecedent statement) (_ Finding, err error) {
	if err := ctx.Err(); err != nil {
		return Finding{}, err
	}
	closeness := make([]float32, len(d.entries))
	if d.model != nil {
		reads, err := d.model.reads(ctx, sentence)
		if err != nil {
			return Finding{}, err
		}
		if !reads {
			byWords := &Docs{entries: d.entries, index: d.index}
			return byWords.checkSentence(ctx, sentence, fact, antecedent)
		}
		if closeness, err = d.model.closeness(ctx, sentence, len(d.entries)); err != nil {
			return Finding{}, err
		}
	}
	overlap := d.index.overlap(fact, d.entries)
	var found Finding
	candidates := slices.Concat(top(closeness, related), top(overlap, 0.2))
	for n, i := range candidates {
		e := d.entries[i]
		if slices.Contains(candidates[:n], i) {
			continue
		}
		subject := parse(e.subject)
		around := subject
		if e.follows {
			around = slices.Concat(subject, parse(d.entries[i-1].Text))
		}
		verdict := New
		passage := parse(e.Text)
		if len(antecedent) == 0 || len(antecedent.contentWords(passage, around)) < len(antecedent.contentWords()) {
			if verdict, err = d.judge(ctx, fact, passage, subject, closeness[i]); err != nil {
				return Finding{}, err
			}
			if e.Text == sentence {
				verdict = Covered
			}
		}
		isFar := d.model != nil && closeness[i] < alike
		if verdict == Conflict && (isFar || !isAboutTheSame(fact, passage, subject)) {
			verdict = New
		}
		fits := verdict != New || d.belongsBeside(fact, passage, subject, overlap[i], closeness[i])
		if verdict == Covered {
			return Finding{Covered, e.Passage, true}, nil
		}
		if n == 0 || found.Verdict == New && (verdict == Conflict || fits && !found.Fits) {
			found = Finding{verdict, e.Passage, fits}
		}
	}
	if found.Verdict == Conflict {
		return found, nil
	}
	return d.checkPairs(ctx, fact, candidates, found)
}

// checkPairs judges the fact against each candidate joined with a neighbouring sentence. It returns
// otherwise if no pair decides. Two sentences are joined only if the second refers back to the
// first, or the fact has several clauses. Without that rule, words from two unrelated sentences
// could add up to something that neither says.
func (d *Docs) checkPairs(ctx context.Context, fact statement, candidates []int, otherwise Finding) (Finding, error) {
	compound := slices.ContainsFunc(fact, func(w word) bool { return w.isContent && w.part > 0 })
	for _, i := range candidates {
		for j := i; j <= i+1 && j < len(d.entries); j++ {
			e := d.entries[j]
			if !e.follows {
				continue
			}
			refersBack := anaphors[parse(e.Text).at(0)]
			if !compound && !refersBack {
				continue
			}
			passage, subject := parse(d.entries[j-1].Text+" "+e.Text), parse(e.subject)
			verdict, err := d.judge(ctx, fact, passage, subject, 0)
			conflicts := verdict == Conflict && refersBack && isAboutTheSame(fact, passage, subject)
			if err != nil || verdict == Covered || conflicts {
				pair := d.entries[j-1].Passage
				pair.Text += " " + e.Text
				return Finding{verdict, pair, true}, err
			}
		}
	}
	return otherwise, nil
}

// top returns the indexes of the few highest scores that are at least least, best first.
func top(scores []float32, least float32) (best []int) {
	const few = 8
	for i, score := range scores {
		if score >= least && (len(best) < few || score > scores[best[few-1]]) {
			best = append(best, i)
			slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
			best = best[:min(few, len(best))]
		}
	}
	return best
}
