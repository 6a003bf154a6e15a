package main

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/loam-memory/loam/memory"
)

func TestMain(m *testing.M) {
	runSubprocessRole()
	os.Exit(m.Run())
}

func TestNoFaultLosesData(t *testing.T) {
	short := plan{seed: 1, kills: 24, cuts: 20, flips: 20, soak: time.Second, clients: 1}
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			seen, err := short.try(s)
			if errors.Is(err, errors.ErrUnsupported) {
				t.Skip(err)
			}
			if t.Log(seen); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestALedgerTakesAllOfAnOpOrNone(t *testing.T) {
	const old, next = "w0n000001x", "w0n000002x"
	before := entry{ID: "a", Text: old, Status: memory.Active, Importance: 3, Changes: 1}
	retired := entry{ID: "a", Text: old, Status: memory.Superseded, Importance: 3, Changes: 2}
	made := entry{ID: "b", Text: next, Status: memory.Active, Importance: 3, Changes: 1, Links: []string{old}}
	for _, c := range []struct {
		stored contents
		intact bool
	}{
		{contents{old: before}, true}, {contents{old: retired, next: made}, true},
		{contents{}, false}, {contents{old: retired}, false}, {contents{old: before, next: made}, false},
	} {
		l := newLedger(0, 1)
		l.contents, l.pending = contents{old: before}, &op{Kind: "supersede", Texts: []string{next}, about: []string{old}}
		if err := l.settle(c.stored); (err == nil) != c.intact {
			t.Errorf("%v: got %v", c.stored, err)
		}
	}
}

func TestARiseIsNotFlatButASpikeIs(t *testing.T) {
	_, _, rise := gauge{more: 5}.judge([]float64{1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23})
	_, _, spike := gauge{more: 5}.judge([]float64{1, 9, 9, 9, 9, 9, 9, 9, 9, 99, 9, 9})
	if rise || !spike {
		t.Errorf("got %t and %t", rise, spike)
	}
}
