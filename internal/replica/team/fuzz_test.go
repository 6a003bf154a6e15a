package team_test

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/internal/replica/team"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store/inmem"
)

const (
	sharedID  = "aaaaaaaaaaaa"
	privateID = "bbbbbbbbbbbb"
)

var admin = memory.Caller{Tenant: "acme", User: "ana"}

// serverWithTwoFacts returns an engine in which ana has a shared fact and a private one.
func serverWithTwoFacts(t *testing.T) *loam.Engine {
	now := func() time.Time { return time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC) }
	engine := loam.New(inmem.New(), loam.Options{EmbedOnDemand: true, Now: now})
	t.Cleanup(func() { engine.Close() })
	const common = `"scope":"api","key":"port","user":"ana","recorded_at":"2026-03-01T00:00:00Z"}`
	rows := `{"id":"` + sharedID + `","text":"The port is 80",` + common + `{"id":"` + privateID + `","text":"hush","private":true,` + common
	must(engine.Import(t.Context(), admin, strings.NewReader(rows), loam.ImportOptions{}))
	return engine
}

func FuzzNoPushHarmsTheServer(f *testing.F) {
	const (
		when   = `"2026-03-04T00:00:00Z"`
		stored = `{"id":"aaaaaaaaaaaa","scope":"api","kind":"fact","key":"port","text":"The port is 80",`
		added  = `{"id":"cccccccccccc","scope":"api","kind":"fact","key":"port","text":"The port is 81","status":"active","importance":3,` +
			`"at":` + when + `,"recorded_at":` + when + `,"links":[{"type":"supersedes","to":"aaaaaaaaaaaa"}],` +
			`"audit":[{"action":"remember","status":"active","time":` + when + `}]}`
	)
	for _, copies := range []string{
		added,
		added + "," + stored + `"audit":[{"action":"supersede","status":"superseded","ref":"cccccccccccc","time":` + when + `}]}`,
		stored + `"audit":[{"action":"contest","status":"contested","ref":"bbbbbbbbbbbb","time":` + when + `}],` +
			`"links":[{"type":"contested_by","to":"bbbbbbbbbbbb"}],"uses":[{"actor":{"user":"bo"},"time":` + when + `}]}`,
		stored + `"audit":[{"action":"set","status":"active","change":"importance 3 to 5","time":` + when + `}]}`,
		`{"id":"bbbbbbbbbbbb","erased":true},{"id":"aaaaaaaaaaaa","erased":true}`,
	} {
		f.Add([]byte(`{"shard":{"scope":"api"},"copies":[` + copies + `]}`))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var request team.PushRequest
		if json.Unmarshal(body, &request) != nil {
			return
		}
		ctx, engine := t.Context(), serverWithTwoFacts(t)
		private := must(engine.History(ctx, ana, privateID))
		if _, err := team.Push(ctx, core.Of(engine), bo, request); err != nil {
			t.Fatalf("a bad copy must be refused alone, and the push failed: %v", err)
		}

		if now := must(engine.History(ctx, ana, privateID)); !reflect.DeepEqual(now, private) {
			t.Errorf("ana's private fact became %+v", now)
		}
		for _, c := range sharedCopies(t, engine) {
			isAsWritten := c.Text == "The port is 80" && c.User == "ana" && !c.Erased
			if c.ID == sharedID && !isAsWritten || c.ID != sharedID && c.User != "bo" {
				t.Errorf("the server holds %+v", c)
			}
		}
		if checkup := must(engine.Check(ctx, admin)); len(checkup.Problems) > 0 {
			t.Errorf("the store is unsound: %+v", checkup.Problems)
		}
		if err := engine.Export(ctx, admin, io.Discard, loam.Selection{}); err != nil {
			t.Errorf("the store cannot be exported: %v", err)
		}
	})
}

func FuzzACursorIsRefusedOrReadsBack(f *testing.F) {
	f.Add("")
	f.Add("BAYCAAAA")
	f.Fuzz(func(t *testing.T, text string) {
		var cursor, again replica.Cursor
		if cursor.UnmarshalText([]byte(text)) != nil {
			return
		}
		if err := again.UnmarshalText(must(cursor.MarshalText())); err != nil || again != cursor {
			t.Fatalf("%+v reads back as %+v, %v", cursor, again, err)
		}
		// No shard has been where a made-up cursor says, so it must not make a pull skip anything.
		request := team.PullRequest{Shard: &team.SyncShard{Scope: "api"}, After: text}
		answer := must(team.Pull(t.Context(), core.Of(serverWithTwoFacts(t)), bo, request))
		if len(answer.Copies) != 1 || answer.Copies[0].ID != sharedID {
			t.Fatalf("after %+v, got %+v", cursor, answer)
		}
	})
}
