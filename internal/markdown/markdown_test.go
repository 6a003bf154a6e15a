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
