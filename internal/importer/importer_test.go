package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/loam-memory/loam/memory"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// transcript reads r, and gives a line for each thing reported. A row is its
// line number and its JSON, or just its text if it has nothing else.
func transcript(r io.Reader, opts Options) (lines []string) {
	opts.Ignored = func(field string) { lines = append(lines, "ignored "+field) }
	for row, err := range Read(r, opts) {
		data, _ := json.Marshal(row)
		plain, _ := json.Marshal(memory.Memory{Text: row.Text})
		switch _, bad := errors.AsType[*RowError](err); {
		case bad:
			lines = append(lines, err.Error())
		case errors.Is(err, memory.ErrInvalid):
			lines = append(lines, "invalid: "+err.Error())
		case err != nil:
			lines = append(lines, "failed: "+err.Error())
		case bytes.Equal(data, plain):
			lines = append(lines, fmt.Sprint(row.Line, " ", row.Text))
		default:
			lines = append(lines, fmt.Sprint(row.Line, " ", string(data)))
		}
	}
	return lines
}

// A fileCase is a file and its transcript. A line that ends in … is a prefix.
type fileCase struct {
	file string
	want []string
}

func gives(file string, want ...string) fileCase { return fileCase{file, want} }

func check(t *testing.T, cases ...fileCase) {
	t.Helper()
	for _, c := range cases {
		got := transcript(strings.NewReader(c.file), Options{})
		for i := range min(len(got), len(c.want)) {
			if prefix, ok := strings.CutSuffix(c.want[i], "…"); ok && strings.HasPrefix(got[i], prefix) {
				got[i] = c.want[i]
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%.200q (-want +got):\n%s", c.file, diff)
		}
	}
}

func TestAnEmptyFileHasNoRows(t *testing.T) {
	check(t, gives(""), gives(" \r\n\n"), gives(bom), gives("\xff\xfe"), gives("[ ]"), gives(`{"memories":[]}`), gives("text,tags\n"))
}

func TestAnUnrecognisedFileIsRefusedWhole(t *testing.T) {
	check(t,
		gives("\x7fELF\x02\x01\x01\x00\x00\x00", "invalid: the file is binary…"),
		gives("PK\x03\x04\x14\x00", "invalid: the file is a workbook or archive; save the sheet as CSV, or unpack it"),
		gives("\x1f\x8b\x08\x00", "invalid: the file is compressed…"),
		gives("Dear diary\nit rained\n", "invalid: the file is not JSON Lines, a JSON array, or CSV…"),
	)
}

func TestARowOverTheLimitCostsOnlyItself(t *testing.T) {
	huge := strings.Repeat("x", maxRowBytes)
	const refusal = "the row is over the limit of 16 MiB…"
	check(t,
		gives(`{"text":"`+huge+"\"}\n"+`{"text":"b"}`, "line 1: "+refusal, "2 b"),
		gives(`[{"text":"`+huge+`"},{"text":"b"}]`, "line 1: "+refusal, "1 b"),
		gives("text\n"+huge+"x\nb\n", "line 2: "+refusal, "3 b"),
	)
}

func TestRowsSurviveTheEdgesOfTheBuffer(t *testing.T) {
	const n = 20_000
	for name, file := range map[string]string{
		"lines":   strings.Repeat(`{"text":"é\ud83d\ude80\"","importance":3}`+"\r\n", n),
		"wrapper": `{"memories":[` + strings.Repeat(`{"text":"é🚀\"","importance":3},`+"\r\n", n) + "]}",
		"csv":     "text,importance\r\n" + strings.Repeat(`"é🚀""",3`+"\r\n", n),
	} {
		rows, previous := 0, 0
		for row, err := range Read(iotest.HalfReader(strings.NewReader(file)), Options{}) {
			if err != nil || row.Text != `é🚀"` || row.Importance != 3 || rows > 0 && row.Line != previous+1 {
				t.Fatalf("%s: after line %d: %+v, %v", name, previous, row, err)
			}
			rows, previous = rows+1, row.Line
		}
		if rows != n {
			t.Errorf("%s: got %d rows, want %d", name, rows, n)
		}
	}
}

func TestReadStopsReadingWhenTheCallerDoes(t *testing.T) {
	r := strings.NewReader(strings.Repeat(`{"text":"a"}`+"\n", 100_000))
	for _, err := range Read(r, Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if read := int(r.Size()) - r.Len(); read > 2*chunkBytes {
		t.Errorf("read %d bytes for one row", read)
	}
}

func TestAFailingReaderIsNotTheFilesFault(t *testing.T) {
	for file, want := range map[string][]string{
		"":                            {"failed: reading stopped at line 1: disk on fire"},
		`{"text":"a"}` + "\n" + `{"t`: {"1 a", "failed: reading stopped at line 2: disk on fire"},
		"text\na\nhalf a r":           {"2 a", "failed: reading stopped at line 3: disk on fire"},
	} {
		r := io.MultiReader(strings.NewReader(file), iotest.ErrReader(errors.New("disk on fire")))
		if diff := cmp.Diff(want, transcript(r, Options{})); diff != "" {
			t.Errorf("%q (-want +got):\n%s", file, diff)
		}
	}
}

func drawRow(t *rapid.T) Row {
	str := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", " a, b ", "NULL", "-", `["x"]`, "\r\n", "<\u2028>"}))
	when := rapid.Custom(func(t *rapid.T) time.Time {
		if rapid.Bool().Draw(t, "unset") {
			return time.Time{}
		}
		return time.UnixMicro(rapid.Int64Range(-5e15, 2e17).Draw(t, "micros")).UTC()
	})
	r := Row{Memory: memory.Memory{
		Text:       str.Filter(func(s string) bool { return s != "" }).Draw(t, "text"),
		Kind:       rapid.SampledFrom(append(memory.Kinds(), "")).Draw(t, "kind"),
		Status:     rapid.SampledFrom(append(memory.Statuses(), "")).Draw(t, "status"),
		Private:    rapid.Bool().Draw(t, "private"),
		Pinned:     rapid.Bool().Draw(t, "pinned"),
		Importance: rapid.IntRange(0, 5).Draw(t, "importance"),
		Tags:       rapid.SliceOf(str).Draw(t, "tags"),
		Metadata:   rapid.MapOf(str, str).Draw(t, "metadata"),
	}}
	for _, p := range []*string{&r.ID, &r.Scope, &r.Key, &r.Agent, &r.User, &r.Session, &r.Speaker, &r.Ref} {
		*p = str.Draw(t, "string")
	}
	for _, p := range []*time.Time{&r.At, &r.Until, &r.RecordedAt, &r.RetiredAt, &r.ExpiresAt} {
		*p = when.Draw(t, "time")
	}
	for range rapid.IntRange(0, 2).Draw(t, "entries") {
		actor := memory.Actor{User: str.Draw(t, "user")}
		r.Links = append(r.Links, memory.Link{Type: memory.Supersedes, To: str.Draw(t, "to")})
		r.Uses = append(r.Uses, memory.Use{Actor: actor, Time: when.Draw(t, "used")})
		r.History = append(r.History, memory.AuditEntry{Action: memory.ActionSet, Actor: actor, Time: when.Draw(t, "set"), Reason: str.Draw(t, "reason")})
	}
	if rapid.Bool().Draw(t, "is state") {
		r.Text = ""
		r.State, _ = json.Marshal(rapid.MapOf(str, str).Draw(t, "state"))
	}
	return r
}

func TestMarshalledRowsReadBackEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Custom(drawRow), 1, 3).Draw(t, "rows")
		var file bytes.Buffer
		enc := json.NewEncoder(&file)
		enc.SetIndent("", rapid.SampledFrom([]string{"", "  "}).Draw(t, "indent"))
		for _, row := range want {
			if err := enc.Encode(row); err != nil {
				t.Fatal(err)
			}
		}
		var got []Row
		for row, err := range Read(&file, Options{Ignored: func(f string) { t.Errorf("ignored %s", f) }}) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, row)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(Row{}, "Line")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func BenchmarkRead100kLines(b *testing.B) {
	const line = `{"scope":"repo/acme/api","kind":"episode","session":"session-12","speaker":"Ada","ref":"msg-4711","at":"2024-03-05T14:30:00Z",` +
		`"text":"We moved the orders table to PostgreSQL last week, and the \"nightly\" report now takes four minutes, not forty."}` + "\n"
	file := strings.Repeat(line, 100_000)
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		for _, err := range Read(strings.NewReader(file), Options{}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
