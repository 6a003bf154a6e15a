package rank

import (
	"slices"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/vector"
)

const (
	// voiceSample is about how many of a shard's passages are read to find a voice.
	voiceSample = 256
	// leastVoiceTurns is how many passages it takes to tell a voice from what was said in it.
	leastVoiceTurns = 20
)

// withoutVoices returns a query's vector less what all of a named speaker's turns have in common, and
// less what all other turns have. A question about Ana is close to everything that is said by her or
// to her, which drowns what it asks. Whose turn it is counts as a signal of its own.
func (m *Matches) withoutVoices(q *vector.Query) (_ *vector.Query, aboutSpeaker bool) {
	if !slices.ContainsFunc(m.terms, func(t term) bool { return t.name }) {
		return q, false
	}
	var named, others vector.Direction
	for _, s := range m.shards {
		// The step is odd, so that both of two speakers who take turns are sampled.
		row, step := 0, s.Passages()/voiceSample|1
		for _, g := range s.Segments {
			rows := g.Vectors.Rows
			for ; row < len(rows); row += step {
				switch doc := rows[row].Owner; {
				case s.Docs[doc].Kind != index.Episode:
				case s.speakers.Has(s.Marks[doc].Speaker):
					named.Add(&g.Vectors, row)
				default:
					others.Add(&g.Vectors, row)
				}
			}
			row -= len(rows)
		}
	}
	voices := slices.DeleteFunc([]vector.Direction{named, others}, func(d vector.Direction) bool { return d.Rows < leastVoiceTurns })
	if len(voices) == 0 {
		return q, false
	}
	return q.Without(voices...), true
}
