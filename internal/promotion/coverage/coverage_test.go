package coverage

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/memory"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, page string, opts Options) *Docs {
	t.Helper()
	d, err := Read(t.Context(), map[string][]byte{"a.md": []byte(page)}, opts)
	check(t, err)
	return d
}

// toy embeds a bag of words, in which a lorry is a truck. It refuses poison, and fails on an outage.
type toy string

var errOutage = errors.New("outage")

func (id toy) Model() embedding.Model { return embedding.Model{ID: string(id)} }

func (toy) Embed(_ context.Context, _ embedding.Purpose, texts []string) (vectors [][]float32, _ error) {
	for _, s := range texts {
		v := make([]float32, 384)
		for w := range strings.FieldsSeq(strings.NewReplacer("lorry", "truck", ".", "").Replace(strings.ToLower(s))) {
			switch w {
			case "poison":
				return nil, memory.ErrInvalid
			case "outage":
				return nil, errOutage
			}
			v[crc32.ChecksumIEEE([]byte(w))%384]++
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}

const sample = "\ufeff" + `---
title: x
---
Intro.

# One *a*

First is
wrapped. Second has ` + "`code`" + ` <!-- hidden -->
and [a link](x).

~~~
# no heading
~~~

Two
---
- Item &amp; more
  - Nested

<!-- gone
too --> Kept.

| Name | Port |
|---|---|
| api | 80 |

##

`

func TestSplittingKeepsLines(t *testing.T) {
	for _, page := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		if diff := cmp.Diff([]Section{{"", 0, 4}, {"One a", 6, 14}, {"Two", 16, 26}, {"", 28, 28}}, Sections([]byte(page))); diff != "" {
			t.Error(diff)
		}
		var got []Passage
		for _, e := range split("p", []byte(page)) {
			got = append(got, e.Passage)
		}
		if diff := cmp.Diff([]Passage{
			{"p", 4, "", "Intro."}, {"p", 8, "One a", "First is wrapped."}, {"p", 9, "One a", "Second has code and a link."},
			{"p", 18, "Two", "Item & more"}, {"p", 19, "Two", "Nested"}, {"p", 22, "Two", "Kept."}, {"p", 26, "Two", "api | 80"},
		}, got); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzAnyPageAndFact(f *testing.F) {
	f.Add(sample, "Intro. It isn't 80.")
	f.Add("", "")
	f.Fuzz(func(t *testing.T, page, fact string) {
		end, lines := -1, strings.Count(page, "\n")+1
		for _, s := range Sections([]byte(page)) {
			if s.Line <= end || s.End < s.Line || s.End > lines {
				t.Errorf("%+v is out of place", s)
			}
			end = s.End
		}
		d := read(t, page, Options{})
		for _, e := range d.entries {
			if e.Line < 1 || e.Line > lines || utf8.ValidString(page) && !utf8.ValidString(e.Text) {
				t.Errorf("bad passage %+v", e.Passage)
			}
		}
		found, err := d.Check(t.Context(), fact)
		if check(t, err); found.Verdict != New && found.Nearest.Text == "" {
			t.Errorf("%+v names no passage", found)
		}
	})
}

func FuzzCacheFile(f *testing.F) {
	opts := Options{Embedder: toy("a"), CacheFile: filepath.Join(f.TempDir(), "cache")}
	const page = "The truck is red."
	read(f, page, opts)
	sound, err := os.ReadFile(opts.CacheFile)
	check(f, err)
	f.Add(uint16(len(cacheMagic)+16), []byte{1, 0})
	f.Add(uint16(len(cacheMagic)+18), []byte{0xff})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		data := bytes.Clone(sound[:len(sound)-crc32.Size])
		copy(data[int(at)%len(data):], patch)
		check(t, os.WriteFile(opts.CacheFile, binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), 0o600))
		if found, err := read(t, page, opts).Check(t.Context(), page); err != nil || found.Verdict != Covered {
			t.Errorf("got %+v, %v", found, err)
		}
	})
}

func TestCheckByWords(t *testing.T) {
	d := read(t, `# Mailer
Listens on port 2525.

# Other
The scheduler polls the queue. It sleeps for 5 seconds between polls.

The proxy calls the ledger.

Blue has 3 replicas and green has 6 replicas.

Lint before packaging.

You may squash fixups.

The agent encrypts snapshots.

Never commit lock files.

构建服务器每天重启。
`, Options{})
	for fact, want := range map[string]Verdict{
		"The mailer listens on port 2525.":                     Covered,
		"The mailer listens on port 25.":                       Conflict,
		"The scheduler sleeps five seconds between polls.":     Covered,
		"The scheduler sleeps 9 seconds between polls.":        Conflict,
		"The ledger is called by the proxy.":                   Covered,
		"The ledger calls the proxy.":                          Conflict,
		"The proxy calls the ledger. Lint before packaging.":   Covered,
		"The proxy calls the ledger. Tabs are preferred.":      New,
		"Tabs are preferred. Commit lock files.":               Conflict,
		"The proxy calls the ledger. It listens on port 2525.": New,
		"Green has 6 replicas.":                                Covered,
		"Green has 3 replicas.":                                Conflict,
		"Fixups must be squashed.":                             Conflict,
		"Snapshots are decrypted by the agent.":                Conflict,
		"Package before linting.":                              Conflict,
		"Don’t commit lock files.":                             Covered,
		"The proxy calls the ledger through a tunnel.":         New,
		"构建服务器每天重启。":                                           Covered,
		"":                                                     New,
	} {
		if f, err := d.Check(t.Context(), fact); err != nil || f.Verdict != want {
			t.Errorf("%q: got %+v, %v; want %d", fact, f, err, want)
		}
	}
	for fact, want := range map[string]Finding{
		"The mailer's port is firewalled.": {New, Passage{"a.md", 2, "Mailer", "Listens on port 2525."}, false},
		"Tabs are preferred.":              {},
	} {
		if f, _ := d.Check(t.Context(), fact); f != want {
			t.Errorf("%q: got %+v, want %+v", fact, f, want)
		}
	}
}

func TestModelMatchesSynonymsButNotAdditions(t *testing.T) {
	const said = "The depot washes each truck on arrival."
	for _, c := range []struct {
		fact string
		opts Options
		want bool
	}{
		{"Each lorry the depot washes on arrival.", Options{Embedder: toy("a")}, true},
		{"Each lorry the depot washes on arrival.", Options{}, false},
		{"The depot washes each truck twice on arrival.", Options{Embedder: toy("a")}, false},
		{"The depot washes each truck.", Options{}, true},
	} {
		if got, err := read(t, "", c.opts).Same(t.Context(), c.fact, said); got != c.want || err != nil {
			t.Errorf("%q: got %v, %v", c.fact, got, err)
		}
	}
}

func TestRefusalFallsBackToWordsAndOtherErrorsDoNot(t *testing.T) {
	opts := Options{Embedder: toy("a")}
	d := read(t, "Sheds are locked. Sheds hold poison.", opts)
	if f, err := d.Check(t.Context(), "Poison is held in sheds."); f.Verdict != Covered || err != nil {
		t.Errorf("got %+v, %v", f, err)
	}
	if _, err := Read(t.Context(), map[string][]byte{"a": []byte("An outage.")}, opts); !errors.Is(err, errOutage) {
		t.Errorf("got %v", err)
	}
}

func TestCacheEmbedsOnlyWhatChanged(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sub", "vectors")
	embeds := func(id toy, page string, want int) os.FileInfo {
		t.Helper()
		if got := read(t, page, Options{Embedder: id, CacheFile: file}).Embedded(); got != want {
			t.Errorf("embedded %d, want %d", got, want)
		}
		info, err := os.Stat(file)
		check(t, err)
		return info
	}
	if !os.SameFile(embeds("a", "Red. Blue. Poison.", 3), embeds("a", "Blue. Red. Poison.", 0)) {
		t.Error("the file was rewritten")
	}
	embeds("a", "Red.", 0)
	embeds("a", "Red. Blue.", 1)
	embeds("b", "Red. Blue.", 2)
	data, err := os.ReadFile(file)
	check(t, err)
	data[len(data)/2]++
	for _, damaged := range [][]byte{data, data[:100], nil} {
		check(t, os.WriteFile(file, damaged, 0o600))
		embeds("b", "Red. Blue.", 2)
	}
}

func pages(n int) map[string][]byte {
	files := map[string][]byte{}
	for p := range n {
		page := fmt.Appendf(nil, "# Service %d\n", p)
		for s := range 30 {
			page = fmt.Appendf(page, "The worker w%d retries each failed job %d times before it pages the team on call.\n%s", p, s, "\n"[:s%3/2])
		}
		files[fmt.Sprint(p)] = page
	}
	return files
}

func TestCancelledReadKeepsItsProgress(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	left := 0
	opts := Options{toy("a"), filepath.Join(t.TempDir(), "vectors"), func(done, total int) { left = total - done; cancel() }}
	if _, err := Read(ctx, pages(10), opts); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	opts.Progress = nil
	d, err := Read(t.Context(), pages(10), opts)
	if check(t, err); d.Embedded() != left || left >= 300 {
		t.Errorf("embedded %d, with %d of 300 left", d.Embedded(), left)
	}
}

func BenchmarkThousandPages(b *testing.B) {
	files, opts := pages(1000), Options{Embedder: toy("a"), CacheFile: filepath.Join(b.TempDir(), "vectors")}
	d, err := Read(b.Context(), files, opts)
	check(b, err)
	b.Run("ReadAgain", func(b *testing.B) {
		for b.Loop() {
			_, err := Read(b.Context(), files, opts)
			check(b, err)
		}
	})
	b.Run("Check", func(b *testing.B) {
		for b.Loop() {
			_, err := d.Check(b.Context(), "A failed job is logged by the worker, and retried.")
			check(b, err)
		}
	})
}

func TestWhatIsTooLongToJudgeIsNewUnlessIdentical(t *testing.T) {
	var long strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&long, "w%d ", i)
	}
	d := read(t, "# "+long.String()+"\n"+long.String()+"\n"+strings.Repeat("- Short.\n", 2000), Options{})
	found, err := d.Check(t.Context(), long.String())
	same, _ := d.Same(t.Context(), long.String(), long.String()+" ")
	longer, _ := d.Same(t.Context(), long.String(), long.String()+"more")
	if err != nil || found.Verdict != New || !same || longer || len(d.entries) != 2000 {
		t.Errorf("got %v, %v, %t, %t, and %d passages", found.Verdict, err, same, longer, len(d.entries))
	}
}
