package index_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/internal/search/meaning"
	"github.com/loam-memory/loam/internal/search/rank"
	"github.com/loam-memory/loam/internal/search/vector"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

var team = map[string]string{"team": "ops"}

// records returns some that fill every table.
func records() []*store.Record {
	return []*store.Record{
		{Memory: memory.Memory{Seq: 1, Kind: memory.Episode, Status: memory.Active, At: noon, Session: "s", Speaker: "Cy", Text: "deploy yesterday?"}},
		{Memory: memory.Memory{Seq: 2, Kind: memory.Episode, Status: memory.Active, At: noon, Session: "s", Text: "deploy, deploy"}},
		{
			Memory: memory.Memory{Seq: 3, Kind: memory.Fact, Status: memory.Archived, At: noon, Agent: "a", Tags: []string{"ops"}, Text: "cache", Metadata: team},
			Audit:  []memory.AuditEntry{{Time: noon, Status: memory.Archived}},
		},
	}
}

func soundFile() []byte {
	x := index.New()
	x.Extend(records()...)
	x.Vectors.Add(1, vector.Encode([][]float32{{1, 2}}), nil)
	x.Position.Seq = 3
	return x.File()
}

// use does to a file that is taken all that an engine would. Its answers may be wrong.
func use(file []byte) error {
	x, err := index.FromFile(file)
	if err != nil {
		return err
	}
	meant := meaning.Query{Space: meaning.Space{Source: vector.Source{Name: "m"}, Dims: 2, Spread: 0.1}, Vector: vector.NewQuery([]float32{1, 2})}
	for range 2 {
		views := []index.View{{Index: x, Len: len(x.Docs)}}
		for _, f := range []index.Filter{{Now: noon}, {Tags: []string{"ops"}, Metadata: index.Fingerprints(team), KnownAt: noon}} {
			matches := rank.Match(rank.Query{Text: "when did Cy deploy ops cach yesterday", Now: noon, Meaning: meant, Among: f}, views)
			matches.Clear(matches.Top(f, 10, 0))
			matches.Release()
		}
		for doc, d := range x.Docs {
			x.Totals.Status[d.Status]++
			for range x.Became(doc, index.Archived) {
			}
		}
		x.Extend(records()...)
		x.File()
	}
	return nil
}

func TestNoFlippedBitUnderAValidChecksumPanics(t *testing.T) {
	sound := soundFile()
	if err := use(sound); err != nil {
		t.Fatal(err)
	}
	for bit := range 8 * len(sound) {
		file := bytes.Clone(sound)
		file[bit/8] ^= 1 << (bit % 8)
		_ = use(file)
	}
}

func FuzzFile(f *testing.F) {
	f.Add(soundFile())
	f.Add(index.New().File())
	f.Fuzz(func(_ *testing.T, file []byte) { _ = use(file) })
}
