package importer

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/loam-memory/loam/memory"
)

// checkRows holds what is read of a file to the contract of [Read].
func checkRows(t *testing.T, file []byte, format Format) {
	previous, count, over := 1, 0, false
	for row, err := range Read(bytes.NewReader(file), Options{Format: format, Name: "a"}) {
		if count++; over || count > len(file)+1 {
			t.Fatal("the sequence does not end")
		}
		line := row.Line
		switch bad, isRow := errors.AsType[*RowError](err); {
		case isRow:
			line = bad.Line
		case errors.Is(err, memory.ErrInvalid):
			line, over = previous, true
		case err != nil:
			t.Fatalf("unexpected kind of error: %v", err)
		case !utf8.ValidString(row.Text) || row.Text == "" && !json.Valid(row.State) && format != Engram && format != Rig:
			t.Fatalf("bad row %+v", row)
		case format.IsChat() && (!row.Private || row.Kind != memory.Episode):
			t.Fatalf("a turn is not a private episode: %+v", row)
		case row.Text != "":
			var encoded bytes.Buffer
			err := row.Encode(&encoded)
			data := encoded.Bytes()
			for again, err2 := range Read(bytes.NewReader(data), Options{}) {
				if err != nil || err2 != nil || again.Text != row.Text || !again.At.Equal(row.At) || again.Private != row.Private {
					t.Fatalf("%s reads back as %+v, %v, %v", data, again, err, err2)
				}
			}
		}
		if line < previous || line > 1+bytes.Count(file, []byte("\n"))+bytes.Count(file, []byte("\r")) {
			t.Fatalf("line %d after line %d", line, previous)
		}
		previous = line
	}
}

func FuzzRead(f *testing.F) {
	add := func(file string) Format {
		format, _ := Recognise(strings.NewReader(file), "-")
		f.Add([]byte(file), uint8(slices.Index(Formats(), format)))
		return format
	}
	unseeded := slices.DeleteFunc(Formats(), func(f Format) bool { return f == OpenCode }) // Read does not take a database
	for _, file := range []string{
		`{"text":"a\u00e9\ud83d\ude80","tags":["x",1],"metadata":{"a":[1]},"at":"5 Mar 2024"}{"state":{}}` + "\n{\"text\":\"cut\n",
		"{\"memories\": [\n  {\n    \"text\": \"a\",\n    \"links\": [{\"to\":\"b\"}]\n  },\n  null\n], \"next\": 1}",
		"sep=;\r\nTitle\r\nText;Tags;Pinned\r\n\"a\"\"\r\nb\";x|y;yes\r\ncaf\xe9;\"\r\n",
		"\xff\xfet\x00e\x00x\x00t\x00\n\x00\x3d\xd8\x80\xde",
		"---\ntitle: 'a'\ndate: 2026-03-01\n---\n# A\nB:\n- c\n\n      d\n\n| e | f |\n|---|---|\n| g |\n\n<p>h</p>\n",
	} {
		add(file)
	}
	for _, name := range fixtures {
		format := add(fixture(f, name))
		unseeded = slices.DeleteFunc(unseeded, func(other Format) bool { return other == format || other == Rows })
	}
	if len(unseeded) > 0 {
		f.Fatalf("there is no seed for %v", unseeded)
	}
	f.Fuzz(func(t *testing.T, file []byte, n uint8) {
		forced := Formats()[int(n)%len(Formats())]
		checkRows(t, file, forced)
		found, r := Recognise(bytes.NewReader(file), "-")
		if rest, err := io.ReadAll(r); err != nil || !bytes.Equal(rest, file) {
			t.Fatalf("recognising the file left %q, %v", rest, err)
		}
		if found != forced {
			checkRows(t, file, found)
		}
	})
}

func FuzzRecordAgreesWithEncodingCSV(f *testing.F) {
	f.Add("a,\"b \"\"c\"\"\nd\",,e\nf")
	f.Fuzz(func(t *testing.T, s string) {
		want, err := csv.NewReader(strings.NewReader(s)).Read()
		if err != nil || s[0] == '\n' || strings.Contains(s, "\r") {
			return
		}
		r := record{delimiter: ','}
		err = r.split([]byte(s), true)
		if err != nil || !slices.EqualFunc(r.names(), want, func(got []byte, want string) bool { return string(got) == strings.TrimSpace(want) }) {
			t.Errorf("got %q, %v; want %q", r.names(), err, want)
		}
	})
}

// FuzzArchive reads an archive as it is, and one that holds it under a name.
func FuzzArchive(f *testing.F) {
	const chat = `[{"uuid": "a", "chat_messages": [{"sender": "human", "text": "Hi"}]}]`
	f.Add(zipped(f, "a/conversations.json", chat, "b.md", "- private"), "part.zip")
	f.Add(zipped(f, "../a.md", "- a", "/b//c.md", "- b", "d/", ""), "./.zip")
	f.Add(chat, "a\\b.JSON")
	f.Fuzz(func(t *testing.T, content, name string) {
		if len(name) > 1000 {
			return
		}
		for _, archive := range []string{"PK\x03\x04" + strings.TrimPrefix(content, "PK\x03\x04"), zipped(t, name, content)} {
			var s Source
			defer s.Close()
			if s.File("top", io.NopCloser(strings.NewReader(archive)), int64(len(archive)), "") != nil {
				continue
			}
			for _, file := range s.Files {
				if !strings.HasPrefix(file.Name, "top/") || file.Format.IsChat() != s.Files[0].Format.IsChat() || file.Format == Rows {
					t.Fatalf("took %s as %s", file.Name, file.Format)
				}
				r, err := file.Open()
				if err != nil {
					t.Fatal(err)
				}
				data, _ := io.ReadAll(r) // it may fail its checksum
				if int64(len(data)) > file.Size {
					t.Fatalf("%s has %d bytes, and declares %d", file.Name, len(data), file.Size)
				}
				checkRows(t, data, file.Format)
			}
		}
	})
}

// Quadratic work on any of these would take minutes, or gigabytes.
func TestRepetitiveFilesAreReadOrRefused(t *testing.T) {
	fill := func(unit string) string { return strings.Repeat(unit, 1<<18/len(unit)) }
	for _, c := range []struct {
		format     Format
		file, last string
	}{
		{Rows, fill(`{"a":x`) + "\n" + `{"text":"b"}`, "2 b"},
		{Rows, "text,key\n" + fill("a\",\"b\n"), "a quote is not closed"},
		{Markdown, fill("<script>") + "</script>b", `"b"`},
		{Markdown, "---\ntitle: " + fill("[") + "\n---\nb", `"b"`},
		{Markdown, "b\n" + fill("```\n```\n"), `"b\n\n`},
		{Markdown, "# " + fill("a") + "\n" + fill("- b\n"), "over the limit of 64 MiB"},
		{Markdown, fill("a") + "|b\n-|-\n" + fill("c|d\n"), "over the limit of 64 MiB"},
		{MCPMemory, `{"name":"` + fill("a") + `","observations":[` + fill(`"b",`) + `"c"]}`, "over the limit of 64 MiB"},
		{ClaudeCode, `{"type":"user","message":{"content":"` + fill("<bash-input><ide_a></ide_a>") + `b"}}`, `\u003cbash-input\u003eb"`},
	} {
		if got := transcript(strings.NewReader(c.file), Options{Format: c.format}); !strings.Contains(got[len(got)-1], c.last) {
			t.Errorf("%.30q ends with %.200q, want %q", c.file, got[len(got)-1], c.last)
		}
	}
	var s Source
	defer s.Close()
	if err := s.File("-", io.NopCloser(strings.NewReader(zipped(t, strings.Repeat("a/", 30_000)+"b.md", "c"))), -1, ""); err == nil {
		t.Error("an archive of 30,000 nested folders was taken")
	}
}
