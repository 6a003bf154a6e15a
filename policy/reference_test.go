package policy_test

import (
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/policy"
)

func TestReferenceStoreGetsOnlyWhatWasAppended(t *testing.T) {
	var store policy.ReferenceStore[note]
	if a, b := store.Append("first"), store.Append("second"); a != 0 || b != 1 {
		t.Fatalf("ids are %d and %d, want 0 and 1", a, b)
	}
	for id, want := range map[int]note{-1: "", 0: "first", 1: "second", 2: ""} {
		if got, ok := store.Get(id); got != want || ok != (want != "") {
			t.Errorf("Get(%d) = %q, %v; want %q", id, got, ok, want)
		}
	}
}

func TestRetrieveRanksByShareOfQueryWordsThenAge(t *testing.T) {
	var store policy.ReferenceStore[note]
	for _, n := range []note{"port port port", "Staging: port 8080.", "airport", "staging is slow", "οδός café"} {
		store.Append(n)
	}
	for _, c := range []struct {
		query string
		limit int
		want  [][2]float64 // id and score
	}{
		{"staging port", 10, [][2]float64{{1, 1}, {0, 0.5}, {3, 0.5}}},
		{"staging port", 2, [][2]float64{{1, 1}, {0, 0.5}}},
		{"SLOW? slow, why so tardy", 10, [][2]float64{{3, 0.25}}},
		{"ΟΔΌΣ CAFÉ", 10, [][2]float64{{4, 1}}},
		{"banana", 10, nil},
		{" ?! ", 10, nil},
		{"port", 0, nil},
		{"port", -1, nil},
	} {
		var got [][2]float64
		for _, match := range store.Retrieve(c.query, c.limit) {
			got = append(got, [2]float64{float64(match.ID), match.Score})
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("Retrieve(%q, %d) (-want +got):\n%s", c.query, c.limit, diff)
		}
	}
}

func TestReferenceStoreShowsConcurrentWritersTheirOwnItems(t *testing.T) {
	var (
		store   policy.ReferenceStore[note]
		writers sync.WaitGroup
	)
	for i := range 50 {
		writers.Go(func() {
			text := strconv.Itoa(i)
			want := []policy.Match[note]{{ID: store.Append(note(text)), Item: note(text), Score: 1}}
			if diff := cmp.Diff(want, store.Retrieve(text, 10)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
	writers.Wait()
}
