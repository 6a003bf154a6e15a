package markdown

import (
	"bytes"
	"errors"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
)

func TestPlain(t *testing.T) {
	for s, want := range map[string]string{
		"Run `make test`\nin get_user": "Run `make test` in get_user",
		"1. *a* <b> @ana #4":           `1\. \*a\* \<b\> \@ana \#4`,
		"`<!-- x -->` a\u202eb":        "\\`\\<!-- x --\\>\\` ab",
	} {
		if got := Plain(s); got != want {
			t.Errorf("Plain(%q) = %q, want %q", s, got, want)
		}
	}
}

func FuzzPlainShowsJustItsText(f *testing.F) {
	for _, seed := range []string{"- [x] a `b` _c_ **d** ~~e~~", "1) ![a](b) &amp; <i>", "``a`` \\`b`", "___ a ___", "é_a_ a__b", "---", "[a]: b"} {
		f.Add(seed)
	}
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.DefinitionList))
	code := regexp.MustCompile("</?code>")
	bare := strings.NewReplacer("`", "", " ", "").Replace // a code span loses its marks and padding
	f.Fuzz(func(t *testing.T, s string) {
		line := OneLine(s)
		if OneLine(line) != line || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n\u2028\u0085") {
			t.Fatalf("OneLine(%q) = %q", s, line)
		}
		var page bytes.Buffer
		if err := renderer.Convert([]byte("- "+Plain(s)), &page); err != nil {
			t.Fatal(err)
		}
		shown := strings.TrimSuffix(strings.TrimPrefix(code.ReplaceAllString(page.String(), ""), "<ul>\n<li>"), "</li>\n</ul>\n")
		if strings.Contains(shown, "<") || bare(html.UnescapeString(shown)) != bare(line) {
			t.Errorf("%q is written %q, and shows as %q", s, Plain(s), shown)
		}
	})
}

func TestParseTakesExcessiveMarkupAsText(t *testing.T) {
	for _, page := range []string{
		strings.Repeat("> - ", 10_000), strings.Repeat("*a* [b](c) ", 1000), strings.Repeat("[a]: b\n", 5000),
		strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\na", 1000),
	} {
		markup := 0
		_ = ast.Walk(Parse([]byte(page)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && n.Kind() != ast.KindText {
				markup++
			}
			return ast.WalkContinue, nil
		})
		if markup > 70 {
			t.Errorf("%.20q has %d nodes of markup", page, markup)
		}
	}
}

func FuzzParseAgreesWithGoldmark(f *testing.F) {
	f.Add("# A *b*\n\n> - [x] c [d][e] `f`\n>   1. <g>\n\n[e]: h\n| i | j |\n|---|--:|\n| `k\\|` |\n")
	reference := goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList))
	f.Fuzz(func(t *testing.T, s string) {
		if len(s) > maxInlineBytes || strings.Count(s, "|") > 8 || len(containers.FindAllString(s, maxDepth/2)) == maxDepth/2 {
			return
		}
		var got, want strings.Builder
		if err := errors.Join(reference.Convert([]byte(s), &want), reference.Renderer().Render(&got, []byte(s), Parse([]byte(s)))); err != nil || got.String() != want.String() {
			t.Errorf("got %q, %v; want %q", &got, err, &want)
		}
	})
}

var containers = regexp.MustCompile(`>|[-+*.)](\s|$)`)

func countNodes(root ast.Node, kind ast.NodeKind) (count int) {
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Kind() == kind {
			count++
		}
		return ast.WalkContinue, nil
	})
	return count
}

func TestParseStopsSearchingInABlockOfUnclosedMarkup(t *testing.T) {
	for _, unclosed := range []string{"[a](", "![a](<", "a <!--", "a <?", `a <b c="`} {
		page := strings.Repeat(unclosed, 200) + " `code`\n\n" + strings.Repeat(unclosed, 3) + " `code`"
		if got := countNodes(Parse([]byte(page)), ast.KindCodeSpan); got != 1 {
			t.Errorf("%q: %d code spans were read, want only that of the second block", unclosed, got)
		}
	}
}

func TestParseBoundsTheTreeOfAHugePage(t *testing.T) {
	for _, c := range []struct {
		page string
		kind ast.NodeKind
		most int
	}{
		{strings.Repeat("- a\n", 1<<20), ast.KindListItem, 170_000},
		{"a|b\n-|-\n" + strings.Repeat("c|d\n", 300_000), tables.KindTableCell, 0},
		{strings.Repeat(strings.Repeat("`a` ", 1000)+"\n\n", 300), ast.KindCodeSpan, 250_001},
	} {
		if got := countNodes(Parse([]byte(c.page)), c.kind); got > c.most {
			t.Errorf("%.20q has %d nodes of kind %s", c.page, got, c.kind)
		}
	}
}

func TestEachBlockHoldsOnlyAFewBlocksAtATime(t *testing.T) {
	for _, unit := range []string{"- a\n", "1. a\n\n", "a\n\n", "# a\n", "a\n=\n", "> a\n\n", "a|b\n-|-\n\n", "***\n"} {
		visited, mostHeld := 0, 0
		err := EachBlock([]byte(strings.Repeat(unit, 1000)), func(n ast.Node) {
			held := 0 // goldmark's ChildCount counts a table twice
			for sibling := n.Parent().FirstChild(); sibling != nil; sibling = sibling.NextSibling() {
				held++
			}
			mostHeld = max(mostHeld, held)
			if n.Kind() != ast.KindList {
				visited++
			}
		})
		if err != nil || visited != 1000 || mostHeld > 4 {
			t.Errorf("%q: visited %d blocks and held %d: %v", unit, visited, mostHeld, err)
		}
	}
}

func TestEachBlockRefusesAHugeBlock(t *testing.T) {
	for _, page := range []string{
		"- a\n" + strings.Repeat("  - b\n", 200_000), strings.Repeat("> - a\n", 200_000), strings.Repeat("a\n", 600_000),
		"a|b\n-|-\n" + strings.Repeat("c|d\n", 200_000) + "\nafter\n\nmore\n",
	} {
		if err := EachBlock([]byte(page), func(ast.Node) {}); !errors.Is(err, errBlockTooLarge) {
			t.Errorf("%.20q: got %v", page, err)
		}
	}
}
