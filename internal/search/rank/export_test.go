package rank

import "github.com/loam-memory/loam/internal/search/index"

// MatchAll is Match, but reads every posting and every vector.
func MatchAll(q Query, views []index.View) *Matches { return match(q, views, false) }

// Scored returns the number of docs whose scores m holds.
func (m *Matches) Scored() (docs int) {
	for _, s := range m.shards {
		docs += len(s.matched)
	}
	return docs
}

// Measured returns the number of docs whose cosines m has worked out.
func (m *Matches) Measured() (docs int) {
	for _, s := range m.shards {
		docs += len(s.measured)
	}
	return docs
}
