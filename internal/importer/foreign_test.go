package importer

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var fixtures = []string{
	"memory.jsonl", "mem0.json", "engram.json", "rig.json", "chatgpt.json", "claude.json", "transcript.jsonl", "instructions.md",
	"codex.jsonl", "gemini.jsonl", "copilot.jsonl",
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// recognised is the format of a file, and then its transcript.
func recognised(file, name string) []string {
	format, r := Recognise(strings.NewReader(file), name)
	return append([]string{string(format)}, transcript(r, Options{Format: format, Name: name})...)
}

func TestEachFormatIsRecognisedByContent(t *testing.T) {
	for _, name := range fixtures {
		file, want := fixture(t, name), fixture(t, name+".rows")
		for _, saved := range []string{file, bom + strings.ReplaceAll(file, "\n", "\r\n")} {
			if diff := cmp.Diff(want, lines(recognised(saved, "-")...)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	}
}

func TestRowsAndUnknownShapesAreNotTakenForAnotherFormat(t *testing.T) {
	for _, file := range []string{
		"Dear diary\nit rained\n", "# Notes\ntext,key\na,b\n", "# Notes\n{\"text\":\"a\"}\n", `{"name":"app","version":"1"}`,
		`{"memories":[{"content":"a"}]}`, `{"text":"a","metadata":{"memory":"b","hash":"c"}}`, `{"type":"note","sessionId":"s","content":"a"}`,
	} {
		if got := recognised(file, "-")[0]; got != "rows" {
			t.Errorf("%q is taken for %s", file, got)
		}
	}
}

func TestATranscriptMayBeCutAtEitherEnd(t *testing.T) {
	const said = `{"type":"user","message":{"content":"Hello"}}`
	var got []string
	for row, err := range Read(strings.NewReader(lines(said[15:], said, said[:20], said)+said[:40]), Options{Format: ClaudeCode}) {
		if err != nil {
			row.Text = err.Error()
		}
		got = append(got, row.Text)
	}
	if diff := cmp.Diff([]string{"Hello", "line 3: not valid JSON; mend or remove it", "Hello"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnIndexOfMemoryFilesAddsOnlyItsOwnFacts(t *testing.T) {
	got := append(recognised("- [Role](role.md) — who I am\n- Use pnpm\n", "memory/MEMORY.md"),
		recognised("---\nname: Role\ndescription: a: b: c\ntype: user\ndate: 2026-03-01\n---\nI run the platform team.\n", "role.md")...)
	want := []string{
		"markdown", `2 {"text":"Use pnpm","ref":"memory/MEMORY.md:2"}`,
		"markdown", `7 {"text":"Role: I run the platform team.","private":true,"tags":["user"],"at":"2026-03-01T00:00:00Z","ref":"role.md:7"}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAListPastedWithNoBreakSpacesKeepsItsLabel(t *testing.T) {
	want := []string{"markdown", `5 {"text":"Rules: Never: push","ref":"a.md:5"}`}
	if diff := cmp.Diff(want, recognised("#\u00a0Rules\n\nNever:\n\n-\u00a0push\n", "a.md")); diff != "" {
		t.Error(diff)
	}
}

// zipped takes names and contents in turn.
func zipped(t testing.TB, files ...string) string {
	t.Helper()
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for ; len(files) > 0; files = files[2:] {
		f, err := w.Create(files[0])
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(f, files[1])
	}
	w.Close()
	return b.String()
}

func TestAnExportYieldsOnlyItsConversations(t *testing.T) {
	chats := fixture(t, "chatgpt.json")
	export := zipped(t, "conversations-000.json", chats, "diary.md", "- private", "part2.zip", zipped(t, "conversations-001.json", chats), "user.json", `{"id":"u"}`)
	var s Source
	defer s.Close()
	if err := s.File("-", io.NopCloser(strings.NewReader(export)), -1, ""); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range s.Files {
		r, err := f.Open()
		if err != nil {
			t.Fatal(err)
		}
		if rows := transcript(r, Options{Format: f.Format}); len(rows) != 2 {
			t.Errorf("%s gave %q", f.Name, rows)
		}
		got = append(got, f.Name)
	}
	if diff := cmp.Diff([]string{"-/conversations-000.json", "-/part2.zip/conversations-001.json"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnArchiveThatUnpacksPastTheLimitIsRefused(t *testing.T) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range []string{"a.json", "b.json"} {
		if _, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 9 << 30}); err != nil {
			t.Fatal(err)
		}
	}
	w.Close()
	var s Source
	defer s.Close()
	if err := s.File("-", io.NopCloser(&b), -1, ""); !errors.Is(err, errArchiveTooLarge) {
		t.Errorf("got %v", err)
	}
}
