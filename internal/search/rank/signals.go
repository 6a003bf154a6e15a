package rank

import (
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/search/index"
)

// A Signal is one reason for a memory's rank.
type Signal int

// The signals. The first five are summed, and each of the rest scales the sum.
const (
	Words      Signal = iota // BM25 over the text, key and tags
	Meaning                  // its vector is close to the query's
	Neighbours               // the turns around it match
	Session                  // its conversation as a whole matches
	Fact                     // it is not an episode, and covers the query as well as the episodes do
	Speaker                  // the query names its speaker
	Date                     // it is from, or speaks of, the days in the query
	When                     // the query asks when, and it has a time phrase
	Contested                // it is disputed
	Superseded               // an earlier version of it matched the query
	Salience                 // it is important, used or new
	Period                   // it has ended, or has not begun
	Learned                  // it was learned from chat, and nobody chose to store it
	numSignals
)

func (s Signal) String() string {
	return [...]string{
		"words", "meaning", "neighbours", "session", "fact", "speaker", "date", "when", "contested", "superseded", "salience",
		"period", "learned",
	}[s]
}

// Shares is a score split by signal.
type Shares [numSignals]float32

// Sum returns the score.
func (s *Shares) Sum() (sum float32) {
	for _, share := range s {
		sum += share
	}
	return sum
}

// scale multiplies the score by factor, and credits the difference to a signal.
func (s *Shares) scale(signal Signal, factor float32) {
	if factor != 1 {
		s[signal] += s.Sum() * (factor - 1)
	}
}

// WithSalience applies the signal that needs the memory's stored row.
func (s Shares) WithSalience(salience float64) Shares {
	s.scale(Salience, prior(float32(salience)))
	return s
}

// OutsideDates lowers the score of a fact that has ended, or has not begun.
func (s Shares) OutsideDates() Shares {
	s.scale(Period, outsideDatesFactor)
	return s
}

// ForSuccessor returns what a superseded memory's score gives its current version.
func (s Shares) ForSuccessor(contested bool) Shares {
	successor := Shares{Superseded: Inherited * s.Sum()}
	if contested {
		successor.scale(Contested, contestedFactor)
	}
	return successor
}

// prior returns the factor by which a memory's salience scales its score.
func prior(salience float32) float32 { return 1 + salienceBoost*salience }

// knownPrior returns the prior for importance alone, which is the only part of salience that the
// index holds.
func knownPrior(mark *index.Mark) float32 { return prior(0.1 * float32(mark.Importance)) }

// shares works out every signal but salience for a doc.
func (m *Matches) shares(s *shard, doc int32) Shares {
	d, mark := &s.Docs[doc], &s.Marks[doc]
	sum := s.scoreOf(uint32(doc))
	shares := Shares{Words: sum.own}
	if len(s.cosines) > 0 {
		shares[Meaning] = min(shares[Words], m.closeness.score(s.cosines[doc]))
		shares[Words] -= shares[Meaning]
	}
	if d.Session != 0 {
		shares[Neighbours] = s.neighbourScore(doc)
		shares[Session] = m.sessionScale * s.sessionScore(d.Session)
	}
	if d.Kind != index.Episode {
		shares.scale(Learned, s.learnedFactor(int(doc))) // before the boost, which keeps it ahead of chat
		shares[Fact] = m.factBoost.of(sum)
	}
	if m.dateScore > 0 && (m.within(s, int(doc), 0) || s.mentionsDays[uint32(doc)]) {
		shares[Words] = max(0, shares[Words]-m.dateScore)
		shares[Date] = m.dateScore
	}
	shares.scale(Speaker, s.speakerFactor(mark))
	shares.scale(Date, m.dateFactor(s, uint32(doc)))
	if m.asksWhen && mark.Traits&index.Dated != 0 {
		shares.scale(When, 1+whenBoost)
	}
	if d.Status == index.Contested {
		shares.scale(Contested, contestedFactor)
	}
	return shares
}

// estimate returns a cheap approximation of a doc's score, used to choose the docs that are worth
// scoring in full. In the estimate, a session can at most double a turn's score.
func (m *Matches) estimate(s *shard, p *prospect) float32 {
	d := &s.Docs[p.doc]
	score := p.sum.own
	if d.Session != 0 {
		score += min(score, m.sessionScale*s.sessionScore(d.Session))
	}
	if d.Kind != index.Episode {
		score += m.factBoost.of(p.sum)
	}
	if m.days != nil {
		score *= m.dateFactor(s, p.doc)
	}
	return score * s.speakerFactor(&p.mark) * knownPrior(&p.mark)
}

// mostOfTurn bounds a turn's estimate before the scaling signals.
func (m *Matches) mostOfTurn(s *shard, d *index.Doc, sum score) float32 {
	return sum.own + min(sum.own, m.mostSessionGain, m.sessionScale*s.mostSessionScore(d.Session))
}

// ceiling returns the largest factor by which the scaling signals can multiply the estimate of a doc in a
// group. With it, Top rules out most docs without reading their fields.
func (m *Matches) ceiling(s *shard, group *index.Group) float32 {
	most, mayHaveSpeaker := prior(0.5), true
	if len(s.common) > 0 {
		most, mayHaveSpeaker = knownPrior(&index.Mark{Importance: group.MostImportance}), group.MayHaveSpeaker
	}
	most *= roundingRoom
	if s.speakers != nil && mayHaveSpeaker {
		most *= 1 + speakerBoost
	}
	if m.days != nil {
		most *= 1 + dateBoost
	}
	return most
}

// around returns the two turns before doc and the two after, with -1 for none.
func (s *shard) around(doc int32) [4]int32 {
	near := [4]int32{-1, s.Details[doc].Previous, s.Details[doc].Next, -1}
	if near[1] >= 0 {
		near[0] = s.Details[near[1]].Previous
	}
	if near[2] >= 0 {
		near[3] = s.Details[near[2]].Next
	}
	return near
}

// neighbourScore returns the score that doc gets from the turns around it. It is needed because an
// answer seldom repeats the words of the question.
func (s *shard) neighbourScore(doc int32) (sum float32) {
	near := s.around(doc)
	shares := [4]float32{lendTwoAway, lendNext, lendPrevious, lendTwoAway}
	if near[1] >= 0 && s.Marks[near[1]].Traits&index.Asks != 0 {
		shares[1] = lendReply
	}
	for i, turn := range near {
		if turn >= 0 {
			sum += shares[i] * s.scoreOf(uint32(turn)).own
		}
	}
	return sum
}

func (s *shard) speakerFactor(mark *index.Mark) float32 {
	if s.speakers.Has(mark.Speaker) {
		return 1 + speakerBoost
	}
	return 1
}

// LearnedTag marks the facts that were learned from chat.
const LearnedTag = "learned"

func (s *shard) isLearned(doc int) bool { return s.learned.Possible() && s.learned.Match(doc) }

// learnedFactor lowers a learned fact. It is worded as prompts are, so it would otherwise crowd out
// the facts that somebody chose to store.
func (s *shard) learnedFactor(doc int) float32 {
	if s.isLearned(doc) {
		return learnedShare
	}
	return 1
}

// A factBoost keeps chat from burying facts. Facts are what a reader wants first, but they have no
// neighbours or session to add to their score. A fact that covers as much of the query as any turn
// does gains the most that a turn can score, and one that covers less gains little, unless it is one of
// the [Matches.leadingFacts]. If no turn matches, the boost is zero.
type factBoost struct{ full, perCovered float32 }

// newFactBoost returns the boost for a query, given the highest scores among the turns.
func (m *Matches) newFactBoost(best score) factBoost {
	if best.own == 0 {
		return factBoost{}
	}
	most := best.own * mostContext * prior(0.5)
	if slices.ContainsFunc(m.shards, func(s *shard) bool { return s.speakers != nil }) {
		most *= 1 + speakerBoost
	}
	if m.asksWhen {
		most *= 1 + whenBoost
	}
	return factBoost{full: most, perCovered: 1 / best.covered}
}

func (l factBoost) of(sum score) float32 {
	share := sum.covered * l.perCovered
	if share >= 1 {
		return l.full
	}
	return l.full * share * share * share * share
}

func (m *Matches) dateFactor(s *shard, doc uint32) float32 {
	if m.within(s, int(doc), graceDays) || s.mentionsDays[doc] {
		return 1 + dateBoost
	}
	return 1
}

// within reports whether a doc is from one of the query's days, or from at most grace days after one.
func (m *Matches) within(s *shard, doc int, grace int32) bool {
	utcDay := s.Marks[doc].Day
	return slices.ContainsFunc(m.days, func(d days) bool {
		if !d.mayInclude(utcDay, utcDay, grace) {
			return false
		}
		day := m.localDay(s, doc)
		return d.from <= day && day < d.to+grace
	})
}

// mayInclude reports whether d, with grace days after it, includes one of some UTC days in any time zone.
// No time zone moves a date by more than a day.
func (d days) mayInclude(first, last, grace int32) bool {
	return last >= d.from-1 && first <= d.to+grace
}

// localDay returns the day that a doc is from, in the query's time zone.
func (m *Matches) localDay(s *shard, doc int) int32 {
	if m.zone == nil {
		return s.Marks[doc].Day
	}
	at := dates.In(time.UnixMicro(s.Details[doc].At), m.zone)
	return index.Day(dates.WallClock(at, at.Location()))
}

// matchWithoutWords scores the memories that match the query's dates. If the query is only a name,
// it scores the memories by that speaker.
func (m *Matches) matchWithoutWords(docs int) {
	if m.days == nil && !m.onlyNames || m.unrelated {
		return
	}
	mayMatch := func(firstDay, lastDay int32) bool {
		return m.onlyNames || slices.ContainsFunc(m.days, func(d days) bool { return d.mayInclude(firstDay, lastDay, 0) })
	}
	found := 0
	for _, s := range m.shards {
		s.mentionsDays = m.docsMentioningDays(s)
		s.postings = s.postings[:0]
		for doc := range s.mentionsDays {
			s.postings = append(s.postings, index.Posting{Doc: doc})
		}
		for doc := range s.DocsAround(mayMatch) {
			mark := &s.Marks[doc]
			if (m.within(s, doc, 0) || m.onlyNames && s.speakers.Has(mark.Speaker)) && !s.mentionsDays[uint32(doc)] {
				s.postings = append(s.postings, index.Posting{Doc: uint32(doc)})
			}
		}
		found += len(s.postings)
	}
	weight := dateWeight * idf(docs, found)
	if m.days != nil {
		m.dateScore = weight
	}
	for _, s := range m.shards {
		for _, p := range s.postings {
			s.keep(p.Doc).own += weight
		}
	}
}

// docsMentioningDays returns the docs that mention the query's days. A mention of a much longer
// period does not count: "last year" does not answer a question about one day.
func (m *Matches) docsMentioningDays(s *shard) map[uint32]bool {
	var mentionsDays map[uint32]bool
	for _, d := range m.days {
		for said := range s.Mentions() {
			if said.FromOwnDay && said.From <= d.to && d.from <= said.To {
				shift := m.localDay(s, int(said.Doc)) - s.Marks[said.Doc].Day
				said.From += shift
				said.To += shift
			}
			if said.From < d.to && d.from < said.To && said.To-said.From <= d.to-d.from+graceDays {
				if mentionsDays == nil {
					mentionsDays = map[uint32]bool{}
				}
				mentionsDays[said.Doc] = true
			}
		}
	}
	return mentionsDays
}
