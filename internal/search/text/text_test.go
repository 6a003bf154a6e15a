package text_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/loam-memory/loam/internal/search/text"
)

func TestTerms(t *testing.T) {
	marks := map[text.Class]string{text.Stop: "-", text.Compound: "+", text.Fragment: "~"}
	for input, want := range map[string]string{
		"The servers were running.":  "-the server -were run",
		"Ana's team didn’t go, went": "ana team -didn't go go",
		"getUserById":                "get user -by id +getuserbyid",
		"__get_user_by_id__":         "get user -by id +getuserbyid",
		"parseHTTPHeader URLs APIs":  "pars http header +parsehttphead url api",
		"src/a-b.go:41":              "src -a b go +ab.go 41",
		"v1.2 250ms 3-4":             "v 1 2 +v1.2 250 ms +250ms 3 4 +3-4",
		"1,000 1,2 9fceb02d0a":       "1000 1 2 9fceb02d0a",
		"C, C++ and C#.":             "c c++ -and c#",
		"Café STRAẞE Łódź ｆｕｌｌ":      "cafe strass lodz full",
		"部署api":                      "~部 部署 ~署 api",
		"猫 ケーキ":                      "猫 ケー ーキ",
		"ship🚀👍🏽 ❤️":                 "ship 🚀 👍 ❤",
		"हिन्दी so\u00adft":          "हिन्दी soft",
		"l’équipe dell'anno qu'il":   "-l' equip -dell' anno -qu' il",
		"İZMİR'DE Iğdır'ın ığdır":    "izmir igdir igdir",
		"o'clock O'Dea ma'am":        "o'clock o'dea ma'am",
		"\xff*(\x00":                 "",
	} {
		var got []string
		for _, term := range text.Terms(input) {
			got = append(got, marks[term.Class]+term.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Terms(%q) = %q, want %q", input, strings.Join(got, " "), want)
		}
	}
}

func TestPassage(t *testing.T) {
	const story = "One is first. Two follows. The rollback is here. Four follows. Five is last."
	for _, c := range []struct {
		text    string
		longest int
		want    string
	}{
		{story, 100, story},
		{story, 62, "… Two follows. The rollback is here. Four follows. …"},
		{story, 30, "… The rollback is here. …"},
		{story, 20, "… rollback is …"},
		{story, 12, "… roll …"},
		{story, 2, ""},
		{"\n\nNo match. None at all.", 16, "No match. …"},
	} {
		got := text.Passage(c.text, map[string]float32{"rollback": 1}, func(s string) bool { return len(s) <= c.longest })
		if got != c.want {
			t.Errorf("in %d bytes: got %q, want %q", c.longest, got, c.want)
		}
	}
}

func TestDiff(t *testing.T) {
	got := text.Diff("Orders are in a MySQL 8 database.", "Most orders are in a PostgreSQL 16 database.")
	want := []text.Edit{{Removed: "Orders", Added: "Most orders"}, {Same: " are in a ", Removed: "MySQL 8", Added: "PostgreSQL 16"}, {Same: " database."}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDiffKeepsBothTexts(f *testing.F) {
	f.Add("a b c d", "x b y d e")
	f.Add("", "明天 部署")
	f.Fuzz(func(t *testing.T, before, after string) {
		var a, b strings.Builder
		for _, e := range text.Diff(before, after) {
			a.WriteString(e.Same + e.Removed)
			b.WriteString(e.Same + e.Added)
		}
		if a.String() != before || b.String() != after {
			t.Errorf("got %q and %q", &a, &b)
		}
	})
}

func FuzzTermsAndPassage(f *testing.F) {
	for _, seed := range []string{"a_-b", "l'_a", "d'a-1'de", "والـ", "ங்கள்", "x's.y", "1,000,0", "部署ーC#", "İ\u0301\u0301", "\u0301", strings.Repeat("é", 70)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, term := range text.Terms(s) {
			if term.Text == "" || term.Text[0] < ' ' || len(term.Text) > 64 || !utf8.ValidString(term.Text) {
				t.Errorf("bad term %q", term.Text)
			}
		}
		text.ReadQuery(s, nil)
		if twice := text.Terms(s + " " + s); !slices.Equal(twice, slices.Repeat(text.Terms(s), 2)) {
			t.Errorf("the terms depend on their surroundings: %v", twice)
		}
		p := text.Passage(s, text.Weights(s[len(s)/2:]), func(p string) bool { return len(p) <= 16 })
		if len(p) > 16 || utf8.ValidString(s) && !utf8.ValidString(p) || !strings.Contains(s, strings.TrimSpace(strings.Trim(p, "…"))) {
			t.Errorf("bad passage %q", p)
		}
	})
}
