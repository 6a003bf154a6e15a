package web

import (
	"slices"
	"strings"
	"testing"
)

func TestDiffFindsAChangeAnywhereInALongText(t *testing.T) {
	for _, filler := range []string{strings.Repeat("many words ", 500), strings.Repeat("many words ", 40_000), strings.Repeat("很多字。", 20_000)} {
		for _, ends := range [][2]string{{"", filler}, {filler, filler}, {filler, ""}} {
			var removed, added string
			inSight := 0
			for _, s := range diff(ends[0]+" old "+ends[1], ends[0]+" new "+ends[1]) {
				removed += s.Removed
				added += s.Added
				inSight += len(s.Same)
			}
			if removed != "old" || added != "new" || inSight > 320 {
				t.Errorf("between %d and %d bytes: got %.20q to %.20q, with %d in sight", len(ends[0]), len(ends[1]), removed, added, inSight)
			}
		}
	}
}

func TestOnlyIDsAndWebAddressesAreLinks(t *testing.T) {
	for text, want := range map[string][]string{
		"see 7hq2m4x9c1ab (https://example.com/a?b=1).": {"/m/7hq2m4x9c1ab", "https://example.com/a?b=1"},
		"https://example.com/Go_(game), then":           {"https://example.com/Go_(game)"},
		"javascript:alert(1) //example.com":             nil,
		"restatements in commit 06ef8c6a1b2c":           nil,
	} {
		var whole string
		var got []string
		for _, p := range links(text) {
			whole += p.Text
			if p.Address != "" {
				got = append(got, p.Address)
			}
		}
		if whole != text || !slices.Equal(got, want) {
			t.Errorf("%q became %q, with the links %q", text, whole, got)
		}
	}
}
