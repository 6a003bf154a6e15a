package pagediff

import (
	"slices"
	"strings"
	"testing"
)

func FuzzNoOldLineIsContinuedTwice(f *testing.F) {
	f.Add("Db: Port: 80\nDb: we use one pool\nrun the tests first", "Store: we use one pool\nDb: Port: 81\nrun all the tests first")
	f.Add("a b c\na b c\n\n日本語です", "a b c d\n日本語でした\na b c")
	f.Fuzz(func(t *testing.T, oldPage, newPage string) {
		before, after := strings.Split(oldPage, "\n"), strings.Split(newPage, "\n")
		same := make([]int, len(after))
		for i, line := range after {
			same[i] = slices.Index(before, line)
			if slices.Contains(same[:i], same[i]) {
				same[i] = None
			}
		}
		matches := Compare(before, after, same)
		continued := map[int]bool{}
		for i, m := range matches {
			if same[i] != None && m != (Match{Old: same[i]}) {
				t.Fatalf("line %d repeats %d, and is matched as %+v", i, same[i], m)
			}
			if m.Old == None {
				continue
			}
			if continued[m.Old] {
				t.Fatalf("%q is continued twice", before[m.Old])
			}
			continued[m.Old] = true
		}
		if again := Compare(before, after, same); len(matches) != len(after) || !slices.Equal(again, matches) {
			t.Fatalf("got %v, and then %v", matches, again)
		}
	})
}
