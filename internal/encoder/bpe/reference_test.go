package bpe

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// bench/encoder/token_ids.py writes the reference's ids, and says how to run this test.
func TestRealTokenizerGivesTheReferenceIDs(t *testing.T) {
	dir, idsPath := os.Getenv("LOAM_TEST_BPE"), os.Getenv("LOAM_TEST_BPE_IDS")
	if dir == "" || idsPath == "" {
		t.Skip("set LOAM_TEST_BPE to a model's folder, and LOAM_TEST_BPE_IDS to the output of bench/encoder/token_ids.py")
	}
	data, err := os.ReadFile(idsPath)
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Text string
		IDs  []int32
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%s has no cases: %v", idsPath, err)
	}
	cacheDir := t.TempDir()
	mustLoad(t, dir, cacheDir)
	tok := mustLoad(t, dir, cacheDir)
	for _, c := range cases {
		if got := tok.Encode(c.Text, math.MaxInt); !slices.Equal(got, c.IDs) {
			t.Errorf("%+.200q is\n%v, want\n%v", c.Text, got, c.IDs)
		}
	}
}

func mustLoad(t testing.TB, dir, cacheDir string) *Tokenizer {
	t.Helper()
	tok, err := Load(dir, cacheDir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := tok.Close(); err != nil {
			t.Error(err)
		}
	})
	return tok
}
