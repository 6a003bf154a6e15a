package coverage

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/loam-memory/loam/embedding/local"
)

// Floors, out of 80 pairs: covered or not is right, and the verdict is.
type floors struct{ decision, verdict int }

func TestCalibrationByWords(t *testing.T) {
	t.Run("tune", func(t *testing.T) { calibrate(t, "tune", Options{}, floors{71, 70}) })
	t.Run("held", func(t *testing.T) { calibrate(t, "held", Options{}, floors{74, 73}) })
}

func TestCalibrationWithRealModel(t *testing.T) {
	dir := os.Getenv("LOAM_TEST_MODEL")
	if dir == "" {
		t.Skip("set LOAM_TEST_MODEL to a folder that holds sentence-transformers/all-MiniLM-L6-v2")
	}
	e, err := local.Open(dir, local.Options{})
	check(t, err)
	defer e.Close()
	t.Run("tune", func(t *testing.T) { calibrate(t, "tune", Options{Embedder: e}, floors{73, 72}) })
	t.Run("held", func(t *testing.T) { calibrate(t, "held", Options{Embedder: e}, floors{75, 74}) })
}

// calibrate checks each fact of a part against a page of all that part's passages. The
// pairs are model-written and model-labelled. Rules may be fitted to "tune" only.
func calibrate(t *testing.T, part string, opts Options, least floors) {
	type pair struct{ Fact, Passage, Label, Part string }
	data, err := os.ReadFile("testdata/pairs.jsonl")
	check(t, err)
	var pairs []pair
	var page []byte
	for line := range bytes.Lines(data) {
		var p pair
		if check(t, json.Unmarshal(line, &p)); p.Part == part {
			if pairs = append(pairs, p); !bytes.Contains(page, []byte(p.Passage)) {
				page = append(page, p.Passage+"\n\n"...)
			}
		}
	}
	d := read(t, string(page), opts)
	table := map[string]*[3]int{"paraphrase": {}, "new": {}, "contradiction": {}, "unrelated": {}}
	var got floors
	for _, p := range pairs {
		f, err := d.Check(t.Context(), p.Fact)
		check(t, err)
		table[p.Label][f.Verdict]++
		want := map[string]Verdict{"paraphrase": Covered, "contradiction": Conflict}[p.Label]
		if (f.Verdict == Covered) == (want == Covered) {
			got.decision++
		}
		if f.Verdict == want {
			got.verdict++
		} else if part == "tune" {
			t.Logf("%s judged %d: %s | %s", p.Label, f.Verdict, p.Fact, f.Nearest.Text)
		}
	}
	t.Log("               new covered conflict")
	for _, label := range []string{"paraphrase", "new", "contradiction", "unrelated"} {
		t.Logf("%-14s %3d %7d %8d", label, table[label][New], table[label][Covered], table[label][Conflict])
	}
	lost := table["new"][Covered] + table["contradiction"][Covered]
	t.Logf("of %d: decision right %d, verdict right %d; new or contradicting called covered: %d", len(pairs), got.decision, got.verdict, lost)
	if got.decision < least.decision || got.verdict < least.verdict || lost > 2 {
		t.Errorf("want at least %+v, and at most 2 called covered", least)
	}
}
