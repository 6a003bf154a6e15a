package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// damage truncates a file or flips a bit in it, many times, and yields a description after each.
// Each starts from the intact file. The modification time is kept, as it would be by a failing
// disk. At the end the file is restored.
func (s *site) damage(path string, flips int) iter.Seq[string] {
	return func(yield func(string) bool) {
		intact, info := must(os.ReadFile(path)), must(os.Stat(path))
		put := func(data []byte) {
			check(errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, time.Time{}, info.ModTime())))
		}
		defer put(intact)
		for range 1 + flips/20 {
			size := 1 + s.random.IntN(len(intact)-1)
			put(intact[:size])
			if !yield(fmt.Sprintf("cut to %d bytes of %d", size, len(intact))) {
				return
			}
		}
		for range flips {
			at, bit := s.random.IntN(len(intact)), s.random.IntN(8)
			data := bytes.Clone(intact)
			data[at] ^= 1 << bit
			put(data)
			if !yield(fmt.Sprintf("bit %d of byte %d", bit, at)) {
				return
			}
		}
	}
}

func (s *site) fewFlips() int { return 1 + s.flips/50 }

func damagedIndex(s *site) string {
	for _, l := range s.ledgers {
		l.kinds = []string{"import"}
	}
	s.populate(4)                                            // enough for an index to be worth saving
	return s.damageCache(strings.Repeat("?", 32) + ".index") // the manifest; a segment's name is longer
}

func damagedPackedModel(s *site) string {
	s.populate(10)
	return s.damageCache("*.packed")
}

// damageCache damages a file in the cache, and requires that it is rebuilt and that no answer changes.
func (s *site) damageCache(pattern string) string {
	want, n := s.answers(), 0
	files := must(filepath.Glob(filepath.Join(s.home, "cache", "*", pattern)))
	require(len(files) == 1, "the cache has %d files named %s", len(files), pattern)
	for what := range s.damage(files[0], s.fewFlips()) {
		damaged := must(os.ReadFile(files[0]))
		s.requireAnswers(want, what)
		require(!bytes.Equal(must(os.ReadFile(files[0])), damaged), "%s: the file was not made anew", what)
		s.audit()
		n++
	}
	return fmt.Sprintf("%d damaged files, each made anew with the same answers", n)
}

func damagedWeights(s *site) string {
	const advice = `^model: .*(get|download) (it|the model) again`
	s.populate(10)
	want, n := s.answers(), 0
	weights, packed := filepath.Join(s.model, "model.safetensors"), filepath.Join(s.home, "cache", "models")
	for range s.damage(weights, s.fewFlips()) {
		requireMatch(s.doctor(), advice)
		check(os.RemoveAll(packed))
		requireMatch(s.doctor(), advice)
		_, note, _ := s.loam("recall", "deploy")
		requireMatch(note, "by words alone")
		n++
	}
	check(os.RemoveAll(packed)) // as doctor says to
	s.requireAnswers(want, "once the weights are back")
	s.audit()

	// Doctor must notice useless weights even on a new store, which has no record of the model.
	data := must(os.ReadFile(weights))
	clear(data[len(data)/2:])
	check(os.WriteFile(weights, data, 0o600))
	s.store = filepath.Join(s.home, "new.db")
	requireMatch(s.doctor(), advice)
	return fmt.Sprintf("%d damaged files, each named by doctor with and without a packed copy; so were zeroed weights on a new store", n)
}

func damagedDatabase(s *site) string {
	s.populate(25)
	s.loam("upkeep") // or else a recall would do some of it, and change rows
	s.audit()
	want := dump(s.store)
	var cuts, flips struct{ named, harmless int }
	var unnoticed []string
	for what := range s.damage(s.store, s.flips) {
		tally := &flips
		if strings.HasPrefix(what, "cut") {
			tally = &cuts
		}
		check(os.RemoveAll(filepath.Join(s.home, "cache")))
		if err := runConcurrently(func() {
			s.loam("recall", "deploy retry")
			if complaint := s.doctor(); complaint != "" {
				requireMatch(complaint, `(damaged|newer Loam).*restore.* a backup`)
				tally.named++
			} else if dump(s.store) == want {
				tally.harmless++
			} else {
				unnoticed = append(unnoticed, what)
			}
		}); err != nil {
			check(fmt.Errorf("%s: %w", what, err))
		}
		_ = os.Remove(s.store + "-wal") // these may not exist
		_ = os.Remove(s.store + "-shm")
	}
	seen := fmt.Sprintf("of %d flipped bits, doctor named %d, and %d changed no row; "+
		"of %d truncations, %d and %d; %d changed data unnoticed",
		s.flips, flips.named, flips.harmless, 1+s.flips/20, cuts.named, cuts.harmless, len(unnoticed))
	require(len(unnoticed) == 0, "%s: %q", seen, unnoticed)
	s.mustRun("doctor", "--repair") // the last index may have been built from a damaged vector
	s.audit()
	return seen
}

// dump returns every row of every table, read without Loam.
func dump(path string) string {
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	var all strings.Builder
	for table := range strings.FieldsSeq("sqlite_schema store shards commits memories vectors uses states") {
		rows := must(db.Query("SELECT * FROM " + table))
		dest := make([]any, len(must(rows.Columns())))
		for i := range dest {
			dest[i] = new(any)
		}
		for rows.Next() {
			check(rows.Scan(dest...))
			for _, value := range dest {
				fmt.Fprintf(&all, "%#v ", *value.(*any))
			}
		}
		check(rows.Err())
	}
	return all.String()
}
