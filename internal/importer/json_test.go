package importer

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// lines joins its arguments into a file.
func lines(l ...string) string { return strings.Join(l, "\n") + "\n" }

func TestJSONIsReadInAnyLayout(t *testing.T) {
	check(t,
		gives(lines(`{"text":"a"}`, ``, `  {"text":"b",},`), "1 a", "3 b"),
		gives(`[{"text":"a"},{"text":"b"}][{"text":"c"}]`, "1 a", "1 b", "1 c"),
		gives(lines(`[`, `  {`, `    "text": "a"`, `  },`, `  // b`, `  {"text": "b"},`, `]`), "2 a", "6 b"),
		gives(lines(`{`, `"text": "a"`, `}`, `{`, `"text": "b"`, `}`), "1 a", "4 b"),
		gives(lines("```json", `[`, `  {`, `    "text": "a"`, `  }`, `]`, "```"), "3 a"),
		gives(lines(`# exported`, bom+`{"text":"a"}`, "\x1e"+`{"text":"b"}`)+"\x1a", "2 a", "3 b"),
	)
}

func TestJSONRowsAreFoundInsideAWrapper(t *testing.T) {
	check(t,
		gives(lines(`{`, ` "memories": [`, `  {"text":"a"}`, ` ],`, ` "next": "x"`, `}`, `{"text":"b"}`), "3 a", "7 b"),
		gives(`{"note":"v1","memories":[{"text":"a"}],"count":1}`, "ignored note", "1 a", "ignored count"),
		gives(`{"results":[{"text":"a","score":1.5}],"omitted":0}`, "1 a"),
		gives(`{"items":[{"text":"inner"}],"text":"outer"}`, "ignored items", "1 outer"),
		gives(`{"memories":[{"text":oops},{"text":"b"}]}`, "line 1: not valid JSON…", "1 b"),
	)
}

func TestABrokenJSONRowCostsOnlyItself(t *testing.T) {
	check(t,
		gives(lines(`{"text":"a"}{"text":"b"}`, `{"text": oops}`, `{"text":"c"}`),
			"1 a", "1 b", "line 2: not valid JSON: expected a value at byte 10 of the row; complete or remove it", "3 c"),
		gives(lines(`t":"cut"}`, `{"text":"a"}`), "line 1: not a JSON object…", "2 a"),
		gives(lines(`{"text":"a"}`, `oops`, `[1, 2]`, `{'text': 'b'}`, `{"text":"c"}`),
			"1 a", "line 2: not a JSON object…", "line 3: not a JSON object…", "line 4: not valid JSON…", "5 c"),
		gives(`[null,{"text":"a"},"b",{"text":"c"}]`, "line 1: not a JSON object…", "1 a", "line 1: not a JSON object…", "1 c"),
		gives(`{"text":"cut{"text":"b"}`, "line 1: not valid JSON…", "1 b"),
		gives(`{"text":"a" "replies":[{"text":"x"},{"text":"y"}],"metadata":{"text":"z"}}{"text":"b"}`, "line 1: not valid JSON…", "1 b"),
		gives(`{"text":"a"}`+"\n\x00\x00\x00"+`{"text":"b"}`, "1 a", "line 2: not a JSON object…", "2 b"),
		gives(lines(`[`, `  {`, `    "text": "a" oops,`, `    "links": [`, `      {`, `      }`, `    ]`, `  }, {`, `    "text": "b"`, `  }`, `]`),
			"line 2: not valid JSON…", "8 b"),
		gives(lines(`[`, `  {"text": "a`, `  },`, `  {"text": "b"}`, `]`), "line 2: not valid JSON: the line ends inside a string…", "4 b"),
		gives("[\n"+`{"text":"a"},`, "2 a", "line 2: the file ends before its list does; it may be cut short"),
		gives(`[{"text":"a"},{"text":"b`, "1 a", "line 1: the row is cut short; complete or remove it"),
		gives(lines(`{"a":`+strings.Repeat("[", 200), `{"text":"b"}`), "line 1: JSON nested over the limit of 100 levels", "2 b"),
	)
}

func TestASyntaxErrorSaysWhatWasExpected(t *testing.T) {
	for row, want := range map[string]string{
		`{"text" "a"}`:             "a colon at byte 9",
		`{"text":"a" "key":"b"}`:   "a comma or } at byte 13",
		`{"text":"a",key:"b"}`:     "a name in double quotes at byte 13",
		`{"tags":["a" "b"]}`:       "a comma or ] at byte 14",
		`{"tags":["a",],"text":x}`: "a value at byte 23",
	} {
		check(t, gives(row, "line 1: not valid JSON: expected "+want+" of the row; complete or remove it"))
	}
	check(t, gives("{\"text\":\"a\tb\"}", `line 1: not valid JSON: a string holds a control character; write it as \u0009`))
}

func TestTrailingCommasAreAllowedAtAnyDepth(t *testing.T) {
	check(t,
		gives(`{"text":"a\",}","tags":["x,]", ],"metadata":{"k":"v",},}`, `1 {"text":"a\",}","tags":["x,]"],"metadata":{"k":"v"}}`),
		gives(`{"memories":[{"text":"a",},] , "count":[1,],}{"memories":[{"text":"b"}],}`, "1 a", "ignored count", "1 b"),
	)
}

func TestARowCutAnywhereSparesTheRowsAfterIt(t *testing.T) {
	const flat = `{"text":"cut \"é\" \u00e9","tags":["x","y"],"metadata":{"n":1.5},"links":[{"to":"z"}],"pinned":true}`
	pretty, err := json.MarshalIndent(json.RawMessage(flat), "  ", "  ")
	if err != nil {
		t.Fatal(err)
	}
	for _, layout := range []struct{ before, row, after string }{
		{`{"text":"a"}` + "\n", flat, "\n" + lines(`{"text":"b"}`, `{"text":"c"}`)},
		{"[\n" + `  {"text":"a"},` + "\n  ", flat, "\n" + lines(`  {"text":"b"},`, `  {"text":"c"}`, `]`)},
		{"[\n" + `  {"text":"a"},` + "\n  ", string(pretty), "\n" + lines(`  {`, `    "text": "b"`, `  },`, `  {`, `    "text": "c"`, `  }`, `]`)},
	} {
		for n := 1; n < len(layout.row); n++ {
			file := layout.before + layout.row[:n] + layout.after
			var got []string
			for row, err := range Read(strings.NewReader(file), Options{}) {
				if err != nil {
					row.Text = "error"
				}
				got = append(got, row.Text)
			}
			if !slices.Equal(got, []string{"a", "error", "b", "c"}) {
				t.Errorf("%s\ngave %q", file, got)
			}
		}
	}
}

func TestDamagedUnicodeInJSONIsRefusedNotReplaced(t *testing.T) {
	check(t,
		gives(lines("{\"text\":\"caf\xe9\"}", `{"text":"b"}`), "line 1: not valid UTF-8; save the file as UTF-8", "2 b"),
		gives(lines(`{"text":"\ud83d!"}`, `{"text":"\ud83d\ude80"}`), "line 1: not valid Unicode…", "2 🚀"),
		gives(`{"text":"C:\Users"}`, `line 1: not valid JSON: a string holds a bad escape; write a backslash as \\`),
	)
}

func FuzzScannerAgreesWithEncodingJSON(f *testing.F) {
	f.Add(`["a\n\u00e9\ud83d\ude80", -1.5e3, {"b": [true, null]}]`)
	f.Fuzz(func(t *testing.T, s string) {
		var want []any
		if json.Unmarshal([]byte(s), &want) != nil || want == nil || !utf8.ValidString(s) || strings.Contains(s, "\r") {
			return
		}
		if _, err := scanJSON([]byte(s)); errors.Is(err, errSurrogate) || errors.Is(err, errTooDeep) {
			return
		}
		items, ok := membersOf([]byte(s), "[")
		if !ok || len(items) != len(want) {
			t.Fatalf("%q: got %d items, %v; want %d", s, len(items), ok, len(want))
		}
		for i, item := range items {
			if text, ok := want[i].(string); ok && string(unquote(item.value)) != text {
				t.Errorf("%s: got %q, want %q", item.value, unquote(item.value), text)
			}
		}
	})
}
