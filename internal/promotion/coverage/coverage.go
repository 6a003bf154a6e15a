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

// A Verdict is how a fact stands to the docs.
type Verdict int

// The verdicts.
const (
	New      Verdict = iota // it adds something
	Covered                 // they say it already
	Conflict                // they give another value, or the opposite sense
)

// A Finding is the result of [Docs.Check].
type Finding struct {
	Verdict Verdict
	// Nearest is the passage that decided, or for a new fact the closest. It is zero if
	// none is at all close.
	Nearest Passage
	// Fits says that the section of Nearest is a good home for the fact.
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

// Read splits the files, given by path, into passages and embeds them. One that the model
// refuses is compared by words. After any other error, the cache keeps what was done.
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

// longest bounds, in bytes, the facts and passages that are judged, since that compares
// every word with every other.
const longest = 2048

// Check judges a fact. It is covered if each of its sentences is, and a conflict if one is.
func (d *Docs) Check(ctx context.Context, fact string) (Finding, error) {
	if len(fact) > longest {
		return Finding{}, nil
	}
	var all []Finding
	var antecedent statement
	for it := sentences.FromString(squeeze([]byte(fact))); it.Next(); {
		sentence := strings.TrimSpace(it.Value())
		s := parse(sentence)
		if !pointers[s.at(0)] {
			antecedent = nil
		}
		f, err := d.checkSentence(ctx, sentence, s, antecedent)
		if err != nil || f.Verdict == Conflict {
			return f, err
		}
		all, antecedent = append(all, f), slices.Concat(antecedent, s.matter())
	}
	if len(all) == 0 {
		return Finding{}, nil
	}
	best := all[max(0, slices.IndexFunc(all, func(f Finding) bool { return f.Fits }))]
	if slices.ContainsFunc(all, func(f Finding) bool { return f.Verdict == New }) {
		best.Verdict = New
	}
	return best, nil
}

// Same reports whether the fact a is covered by the fact b.
func (d *Docs) Same(ctx context.Context, a, b string) (bool, error) {
	identical := squeeze([]byte(a)) == squeeze([]byte(b))
	if max(len(a), len(b)) > longest {
		return identical, nil
	}
	other := &Docs{}
	for it := sentences.FromString(squeeze([]byte(b))); it.Next(); {
		other.entries = append(other.entries, entry{Passage: Passage{Text: strings.TrimSpace(it.Value())}, follows: it.Start() > 0})
	}
	other.index = newIndex(other.entries)
	// Most pairs share no word, and are settled without the model.
	if !slices.ContainsFunc(parse(a).matter(), func(w word) bool { return other.index[w.term] != nil }) {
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

// checkSentence lets a passage that covers the sentence outweigh one that conflicts, which
// is then likely to be about something else. If the sentence points back to an antecedent,
// only passages that share a word with that can decide.
func (d *Docs) checkSentence(ctx context.Context, sentence string, fact, antecedent statement) (_ Finding, err error) {
	if err := ctx.Err(); err != nil {
		return Finding{}, err
	}
	closeness := make([]float32, len(d.entries))
	if d.model != nil {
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
		if passage := parse(e.Text); len(antecedent) == 0 || len(antecedent.matter(passage, around)) < len(antecedent.matter()) {
			if verdict, err = d.judge(ctx, fact, passage, subject, closeness[i]); err != nil {
				return Finding{}, err
			}
			if e.Text == sentence {
				verdict = Covered
			}
		}
		fits := verdict != New || closeness[i] >= alike || text.Alike(sentence, e.Heading+" "+e.Text)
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

// checkPairs tries the candidates with their neighbours, and returns otherwise if no two
// decide. Two sentences go together only if the second points back or the fact has
// several parts: else the words of any two could make up what neither says.
func (d *Docs) checkPairs(ctx context.Context, fact statement, candidates []int, otherwise Finding) (Finding, error) {
	compound := slices.ContainsFunc(fact, func(w word) bool { return w.matters && w.part > 0 })
	for _, i := range candidates {
		for j := i; j <= i+1 && j < len(d.entries); j++ {
			e := d.entries[j]
			if !e.follows {
				continue
			}
			points := pointers[parse(e.Text).at(0)]
			if !compound && !points {
				continue
			}
			verdict, err := d.judge(ctx, fact, parse(d.entries[j-1].Text+" "+e.Text), parse(e.subject), 0)
			if err != nil || verdict == Covered || verdict == Conflict && points {
				pair := d.entries[j-1].Passage
				pair.Text += " " + e.Text
				return Finding{verdict, pair, true}, err
			}
		}
	}
	return otherwise, nil
}

// top returns the places of the few highest scores that reach least, best first.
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
