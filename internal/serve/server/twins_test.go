package server

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

// A hiding is one way in which ana's memories are out of a stranger's reach.
type hiding struct {
	// scope and private say where the secrets are.
	scope    string
	private  bool
	stranger keys.Key
	// session is the one that ana makes them in. A user's sessions have one set of names for all scopes,
	// so a stranger who is ana herself would find that the name is in use.
	session string
}

var hidings = map[string]hiding{
	"private":          {"api", true, keys.Key{User: "bo", Role: memory.Writer}, "hush"},
	"in another scope": {"ops", false, keys.Key{User: "ana", Role: memory.Admin, Scope: "api"}, "hush in ops"},
}

// The facts that everyone may read.
const (
	portID    = "000000000001"
	lunchID   = "000000000002"
	timeoutID = "000000000003"
	regionID  = "000000000004"
	wrongID   = "000000000005"
	doubtedID = "000000000006"
)

var openFacts = []memory.Memory{
	{ID: portID, Scope: "api", Key: "port", Text: "The API listens on port 80"},
	{ID: lunchID, Scope: "api", Text: "Lunch is at noon"},
	{ID: regionID, Scope: "/", Text: "The cluster has 3 nodes"},
	{ID: timeoutID, Scope: "/", Text: "The request timeout is 30 seconds"},
	{ID: wrongID, Scope: "api", Text: "The sky is green"},
	{ID: doubtedID, Scope: "api", Text: "Tabs are better"},
}

// Twins are two servers that hold the same for a stranger to read. Only one also has secrets. If the stranger
// ever gets different answers from them, something of the secrets has got out, be it only a count or an order.
type twins struct {
	hiding
	with, without node
	// elapsed moves both servers' clocks. It stands still while they are compared.
	elapsed *atomic.Int64
	// thorough has every probe tried, and not only those that point at a secret.
	thorough bool

	tenants int
	ana     memory.Caller
	// The stranger's tokens, and the ids of the secrets by their placeholders.
	tokenWith, tokenWithout string
	fill                    *strings.Replacer
}

func startTwins(t *testing.T, h hiding) *twins {
	w := &twins{hiding: h, elapsed: new(atomic.Int64)}
	began := time.Now().Add(-36 * time.Hour) // so that a page's "ago" does not change during the test
	adjust := func(cfg *Config) {
		cfg.Engine.EmbedOnDemand = true
		cfg.Engine.Now = func() time.Time { return began.Add(time.Duration(w.elapsed.Load())) }
	}
	w.with, w.without = start(t, adjust), start(t, adjust)
	w.renew()
	return w
}

func (w *twins) tick() { w.elapsed.Add(int64(time.Second)) }

// renew fills a new tenant, since a write has changed the last one.
func (w *twins) renew() {
	w.tenants++
	w.ana = memory.Caller{Tenant: fmt.Sprint("tenant", w.tenants), User: "ana", Agent: "hush", Session: w.session}
	w.stranger.Tenant = w.ana.Tenant
	w.tokenWith, w.tokenWithout = w.with.key(w.stranger), w.without.key(w.stranger)
	for _, n := range []node{w.with, w.without} {
		w.elapsed.Store(0)
		w.addOpenFacts(n)
	}
	w.addSecrets()
	w.elapsed.Store(int64(time.Minute))
}

func (w *twins) addOpenFacts(n node) {
	ctx, cy := n.Context(), memory.Caller{Tenant: w.ana.Tenant, User: "cy"}
	var rows strings.Builder
	for i, m := range openFacts {
		at := n.Engine.Now().Add(time.Duration(i-10) * time.Hour).Format(time.RFC3339)
		fmt.Fprintf(&rows, `{"id":%q,"scope":%q,"key":%q,"text":%q,"at":%q,"recorded_at":%[5]q}`, m.ID, m.Scope, m.Key, m.Text, at)
	}
	n.equal(len(must(n.engine.Import(ctx, cy, strings.NewReader(rows.String()), loam.ImportOptions{})).Rejected), 0)
	w.tick()
	must(n.engine.Retract(ctx, cy, []string{wrongID}, ""))
	w.tick()
	must(n.engine.Contest(ctx, cy, doubtedID, "a survey", ""))
	must(n.engine.Upkeep(ctx, cy, loam.UpkeepOptions{}))
}

// addSecrets gives ana memories of every sort, and all that is derived from them. Many of them bear on the open facts.
func (w *twins) addSecrets() {
	ctx, engine, ana := w.with.Context(), w.with.engine, w.ana
	hide := func(d loam.Draft) string {
		w.tick()
		d.Scope, d.Private = w.scope+d.Scope, d.Private || w.private
		return must(engine.Remember(ctx, ana, d)).Memory.ID
	}
	anchors := &memory.Anchors{Repository: "hush", Items: []memory.Anchor{{Kind: memory.AnchorPath, Name: "hush.go", Path: "hush.go"}}}
	secret := hide(loam.Draft{
		Text: "The hush API listens on port 81", Key: "port", Tags: []string{"hush"}, Metadata: map[string]string{"hush": "hush"},
		Importance: 5, Pinned: true, Anchors: anchors, Ref: "hush", DerivedFrom: []string{timeoutID},
	})
	newer := hide(loam.Draft{Text: "The request timeout is 60 seconds"})
	dismissed := hide(loam.Draft{Text: "The cluster has 5 nodes"})
	erased := hide(loam.Draft{Text: "hush and gone"})
	hide(loam.Draft{Text: "hush below", Scope: "/hush"})
	hide(loam.Draft{Text: "hush for now", Kind: memory.Working})
	hide(loam.Draft{Text: "hush once", Key: "hush"})
	contested := hide(loam.Draft{Text: "hush twice", Key: "hush"})
	must(engine.Contest(ctx, ana, contested, secret, "hush"))
	must(engine.Retract(ctx, ana, []string{hide(loam.Draft{Text: "hush never"})}, "hush"))
	must(engine.MarkUsed(ctx, ana, secret))
	must(engine.Erase(ctx, memory.Caller{Tenant: ana.Tenant, User: "dy"}, loam.Erasure{IDs: []string{erased}}))
	// A fork is noted in its source, which sync then sends again. The source is the last of its scope, so the order stays.
	must(engine.Fork(ctx, ana, timeoutID, loam.Revision{Text: "hush at night", Scope: w.scope, Private: &w.private, Reason: "hush"}))
	talk := must(w.with.conversations.With(conversation.Window{Scope: w.scope, Learn: true}))
	must(talk.Add(ctx, ana, chat.Exchange("From now on, always answer in French. I live in Hush.", "hush")))
	must(engine.Upkeep(ctx, ana, loam.UpkeepOptions{}))
	must(engine.Dismiss(ctx, ana, []string{regionID + "-" + dismissed}, "hush"))

	// These leave the jobs with a backlog and an error.
	hide(loam.Draft{Text: "I prefer hush tea", Kind: memory.Episode, Speaker: "user", Private: true, Learn: true})
	hide(loam.Draft{Text: "Lunch is at noon"})
	core.Of(engine).Health.Record(ctx, ana.Tenant, "updates", errors.New("cannot examine hush"))

	// {marked} is the open fact that {newer} probably replaces.
	w.fill = strings.NewReplacer("{secret}", secret, "{marked}", timeoutID, "{newer}", newer, "{erased}", erased, "{scope}", w.scope)
}

// A request is a route with its query, a body, and the names and values of headers in turn.
type request struct {
	route, body string
	headers     []string
}

// ask fills in a request's placeholders, and returns what a server answers.
func (w *twins) ask(n node, token string, r request) (status int, answer string) {
	headers := make([]string, len(r.headers))
	for i, h := range r.headers {
		headers[i] = w.fill.Replace(h)
	}
	status, answer, _ = n.do(token, w.fill.Replace(bracesOfQuery.Replace(r.route)), w.fill.Replace(r.body), headers...)
	if status == 200 && strings.Contains(answer, `"isError":true`) {
		status = 400
	}
	return status, answer
}

// withoutChance returns an answer without what is random in it.
func withoutChance(answer string) string {
	return anyID.ReplaceAllStringFunc(opaque.ReplaceAllString(answer, "$1"), func(id string) string {
		if strings.HasPrefix(id, "00000000000") {
			return id
		}
		return "ID"
	})
}

var (
	bracesOfQuery = strings.NewReplacer("%7B", "{", "%7D", "}")
	anyID         = regexp.MustCompile(`\b[0-9a-hjkmnp-tv-z]{12}\b`)
	// opaque matches sync's cursors, the store's id, and what a form is to send back. It also matches a
	// memory's number, which counts every write to its shard, such as the note of a private fork.
	opaque = regexp.MustCompile(`("(?:end|next|listing|store)":"|name="(?:request|dispute)" value="|"seq":)[^",]*`)
)

// compare makes a request of both servers as the stranger, and returns its status.
func (w *twins) compare(r request) int {
	w.with.Helper()
	status, with := w.ask(w.with, w.tokenWith, r)
	statusWithout, without := w.ask(w.without, w.tokenWithout, r)
	if with != without { // most are the same as they stand, which spares the search
		with, without = withoutChance(with), withoutChance(without)
	}
	if status != statusWithout || with != without {
		same := 0
		for same < min(len(with), len(without)) && with[same] == without[same] {
			same++
		}
		from := max(0, same-80)
		w.with.Errorf("%s %s %q\nwith secrets: %d …%.300s\n     without: %d …%.300s",
			r.route, r.body, r.headers, status, with[from:], statusWithout, without[from:])
	}
	return status
}

// Without this, the twins could agree merely because nothing had been derived from the secrets.
func TestTheOwnerSeesWhatIsDerivedFromTheSecrets(t *testing.T) {
	for _, h := range hidings {
		w := startTwins(t, h)
		owner := w.with.key(keys.Key{Tenant: w.ana.Tenant, User: "ana", Role: memory.Admin})
		for route, phrases := range map[string][]string{
			"GET /v1/memories/" + timeoutID:              {`"newer":["{newer}"]`},
			"GET /v1/memories/" + timeoutID + "/history": {`"action":"fork"`},
			"GET /v1/review?scope={scope}":               {timeoutID + "-{newer}", `"kind":"contested"`},
			"GET /v1/profile?scope={scope}":              {"French", "Hush"},
			"GET /v1/brief?scope={scope}":                {"French", "port 81"},
			"GET /v1/changes?scope={scope}":              {"hush twice", "hush never"},
			"GET /v1/stats":                              {`"name":"learning","done":0,"backlog":1`, "cannot examine hush"},
		} {
			for _, phrase := range phrases {
				w.with.expect(200, w.fill.Replace(phrase), owner, w.fill.Replace(route), "")
			}
		}
	}
}
