package anchor

import (
	"strings"
	"testing"

	"github.com/loam-memory/loam/memory"
)

func FuzzCitedLinesAreFoundAfterTheyShift(f *testing.F) {
	f.Add("a.go:2-3", "package a\nfunc F(x int,\n\ty int) {}\n")
	f.Add("a.go#L1", "\ufefftimeout = 30\r\n")
	f.Add("a.go:1-99999999999999999999", "x")
	f.Add("a.go", "[1.5e3, 'a']")
	f.Fuzz(func(t *testing.T, cite, text string) {
		file, first, last := splitCite(cite)
		lines := strings.Split(text, "\n")
		if first < 1 || last < first || last > len(lines) {
			return
		}
		if againFile, againFirst, againLast := splitCite(nameCite(file, first, last)); againFile != file || againFirst != first || againLast != last {
			t.Fatalf("%q is stored as %q, which reads as another cite", cite, nameCite(file, first, last))
		}
		hash := hashOf(strings.Join(lines[first-1:last], "\n"))
		if hash == "" {
			return
		}
		from, to, err := findCited("\n\n"+text+"\nmore", hash)
		if err != nil || from < 3 || from > last+2 || to < from {
			t.Fatalf("lines %d to %d, moved down by two, are found at %d to %d: %v", first, last, from, to, err)
		}
	})
}

func FuzzAMentionIsWordsOfTheFact(f *testing.F) {
	f.Add("Run `make test`, then npm run db:up; Cache.getUser() is in src/cache.ts, see https://example.com/a.go")
	f.Add("The parse function in ../Makefile uses std::vector and MAX_SIZE")
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range mentionsIn(text) {
			// An address is cut out first, which can bring the words of a command together.
			if m.kind != memory.AnchorScript && !strings.Contains(text, m.name) {
				t.Errorf("%q is not in the text", m.name)
			}
			if strings.ContainsAny(m.name, "\x00\r\n") || m.kind == memory.AnchorName && strings.HasPrefix(m.name, "-") {
				t.Errorf("%q is not safe to give to git", m.name)
			}
		}
	})
}
