package team_test

import (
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

var (
	ana = memory.Caller{Tenant: "acme", User: "ana", Role: memory.Writer}
	bo  = memory.Caller{Tenant: "acme", User: "bo", Agent: "bot", Role: memory.Writer}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func entry(action memory.Action, user string, status memory.Status, ref string) memory.AuditEntry {
	return memory.AuditEntry{Action: action, Actor: memory.Actor{User: user}, Time: time.Now().Add(time.Second), Status: status, Ref: ref}
}

func newCopy(user string, private bool) replica.Copy {
	now := time.Now()
	return replica.Copy{
		Memory: memory.Memory{
			ID: memory.NewID(), Scope: "api", Kind: memory.Fact, Text: "new", User: user, Private: private, At: now, RecordedAt: now,
		},
		Audit: []memory.AuditEntry{entry(memory.ActionRemember, user, memory.Active, "")},
	}
}

func sharedCopies(t *testing.T, engine *loam.Engine) []replica.Copy {
	return must(team.Pull(t.Context(), core.Of(engine), ana, team.PullRequest{Shard: &team.SyncShard{Scope: "api"}})).Copies
}

func TestADoctoredCopyChangesNothing(t *testing.T) {
	type copies = []replica.Copy
	with := func(c replica.Copy, e memory.AuditEntry) copies {
		c.Audit = append(c.Audit, e)
		return copies{c}
	}
	cases := map[string]struct {
		doctor  func(current, retracted replica.Copy) copies
		refusal string
	}{
		"another's new memory": {func(_, _ replica.Copy) copies { return copies{newCopy("ana", false)} }, `name of "ana"`},
		"another's entry": {func(c, _ replica.Copy) copies {
			return with(c, entry(memory.ActionRetract, "ana", memory.Retracted, ""))
		}, `name of "ana"`},
		"another's use": {func(c, _ replica.Copy) copies {
			c.Uses = []memory.Use{{Actor: memory.Actor{User: "ana"}, Time: time.Now()}}
			return copies{c}
		}, `name of "ana"`},
		"fields with no entry": {func(_, r replica.Copy) copies {
			r.Status = memory.Active
			r.Pinned = true
			r.User = ""
			r.Audit[0].Actor.User = ""
			r.Audit[1].Status = memory.Active
			return copies{r}
		}, ""},
		"another text": {func(c, _ replica.Copy) copies {
			c.Text = "doctored"
			return copies{c}
		}, "another text"},
		"an ending that revives": {func(c, r replica.Copy) copies {
			return with(r, entry(memory.ActionSupersede, "bo", memory.Active, c.ID))
		}, "cannot become"},
		"an entry before the first": {func(c, _ replica.Copy) copies {
			e := entry(memory.ActionSet, "bo", memory.Retracted, "")
			e.Time = c.RecordedAt.Add(-time.Hour)
			return with(c, e)
		}, "no later than"},
		"an entry far in the future": {func(c, _ replica.Copy) copies {
			e := entry(memory.ActionRetract, "bo", memory.Retracted, "")
			e.Time = e.Time.AddDate(5, 0, 0)
			return with(c, e)
		}, "ahead of the server"},
		"a private successor": {func(c, _ replica.Copy) copies {
			next := newCopy("bo", true)
			next.Links = []memory.Link{{Type: memory.Supersedes, To: c.ID}}
			return append(with(c, entry(memory.ActionSupersede, "bo", memory.Superseded, next.ID)), next)
		}, "only by a shared one"},
		"a successor that is yet to come": {func(c, _ replica.Copy) copies {
			return with(c, entry(memory.ActionSupersede, "bo", memory.Superseded, memory.NewID()))
		}, "only by a shared one"},
		"a promotion": {func(c, _ replica.Copy) copies {
			return with(c, entry(memory.ActionPromote, "bo", memory.Active, ""))
		}, "role admin"},
		"an erasure": {func(c, _ replica.Copy) copies {
			return copies{{Memory: memory.Memory{ID: c.ID}, Erased: true}}
		}, "may erase only"},
	}
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			engine := loam.New(inmem.New(), loam.Options{EmbedOnDemand: true})
			defer engine.Close()
			must(engine.Remember(t.Context(), ana, loam.Draft{Scope: "api", Text: "The port is 80"}))
			wrong := must(engine.Remember(t.Context(), ana, loam.Draft{Scope: "api", Text: "The sky is green"}))
			must(engine.Retract(t.Context(), ana, []string{wrong.Memory.ID}, ""))
			before := sharedCopies(t, engine)
			held := sharedCopies(t, engine)

			got := must(team.Push(t.Context(), core.Of(engine), bo, team.PushRequest{Copies: test.doctor(held[0], held[1])}))
			if test.refusal != "" && (len(got.Refused) != 1 || !strings.Contains(got.Refused[0].Reason, test.refusal)) {
				t.Errorf("got the refusals %+v, want %q", got.Refused, test.refusal)
			}
			if after := sharedCopies(t, engine); !reflect.DeepEqual(after, before) {
				t.Errorf("got %+v, want %+v", after, before)
			}
		})
	}
}

func TestAPushIsMaskedSignedAndKeptToWhatTheKeyMayWrite(t *testing.T) {
	engine := loam.New(inmem.New(), loam.Options{EmbedOnDemand: true})
	defer engine.Close()
	offered := newCopy("bo", false)
	offered.Text = "Connect to postgres://app:hunter2secret@db/app"
	for _, agent := range []string{"one", "two"} {
		offered.Uses = append(offered.Uses, memory.Use{Actor: memory.Actor{User: "bo", Agent: agent, Session: "s"}, Time: time.Now()})
	}
	request := team.PushRequest{Copies: []replica.Copy{offered}}

	privateOnly, confined := bo, bo
	privateOnly.PrivateOnly = true
	confined.Within = "web"
	for _, caller := range []memory.Caller{privateOnly, confined} {
		if got := must(team.Push(t.Context(), core.Of(engine), caller, request)); len(got.Refused) != 1 || len(got.Changed) != 0 {
			t.Errorf("%+v got %+v", caller, got)
		}
	}
	must(team.Push(t.Context(), core.Of(engine), bo, request))
	got := sharedCopies(t, engine)[0]
	if strings.Contains(got.Text, "hunter2") || got.Agent != "bot" || len(got.Uses) != 1 || got.Uses[0].Actor.Agent != "bot" {
		t.Errorf("got %+v", got)
	}
}
