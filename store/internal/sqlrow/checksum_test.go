package sqlrow

import (
	"slices"
	"testing"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

// firstFormatChecksum is what the first release stores for sampleRow.
const firstFormatChecksum = int64(-1218655113)

func sampleRow(t *testing.T) []any {
	row, err := new(Codec).Encode(&store.Record{Digest: 7, Memory: memory.Memory{
		ID: "7hq2m4x9c1ab", Scope: "repo/api", Kind: memory.Fact, Status: memory.Active, Text: "Orders are in MySQL",
		Private: true, User: "ana", Importance: 3, At: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC), Tags: []string{"db"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return row
}

func TestARecordKeepsItsChecksumOfTheFirstFormat(t *testing.T) {
	if got := sampleRow(t)[Count-1]; got != firstFormatChecksum {
		t.Errorf("got %v, want %d", got, firstFormatChecksum)
	}
}

func TestALaterColumnCountsInTheChecksumOnlyIfItIsSet(t *testing.T) {
	var codec Codec
	original := sampleRow(t)[:originalColumns]
	with := func(later ...any) []any { return slices.Concat(original, later) }

	if !codec.SoundRecord(with(nil, "", int64(0), false, firstFormatChecksum)...) {
		t.Error("empty columns changed the checksum of an existing row")
	}
	seen := map[int64]bool{firstFormatChecksum: true}
	for _, later := range [][]any{{"a", nil}, {nil, "a"}, {"b", nil}, {true, nil}, {int64(2), nil}} {
		sum := codec.recordChecksum(with(later...))
		if seen[sum] {
			t.Errorf("the checksum does not cover %v", later)
		}
		seen[sum] = true
	}
}
