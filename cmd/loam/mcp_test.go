package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type args = map[string]any

// connect starts cmd under the SDK's client, which speaks its newest protocol unless
// given a version.
func connect(t *testing.T, cmd *exec.Cmd, version string, roots ...string) *sdk.ClientSession {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test-client", Version: "1"}, nil)
	for _, root := range roots {
		uri := "file://" + strings.ReplaceAll(filepath.ToSlash(root), " ", "%20")
		client.AddRoots(&sdk.Root{URI: uri}) //nolint:staticcheck // clients still send roots
	}
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func textOf(r *sdk.CallToolResult) string { return r.Content[0].(*sdk.TextContent).Text }

// An answer has the fields of any tool's result.
type answer struct {
	loam.Remembered
	loam.Recalled
	Related, Memories []memory.Memory
	Audit             []memory.AuditEntry
	Next              string
}

func call(t *testing.T, session *sdk.ClientSession, tool string, arguments args) (a answer) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		t.Fatal(err)
	}
	var fromText any
	if err := json.Unmarshal([]byte(textOf(result)), &fromText); err != nil || result.IsError {
		t.Fatalf("%s: %s", tool, textOf(result))
	}
	equal(t, result.StructuredContent, fromText)
	if err := json.Unmarshal([]byte(textOf(result)), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func TestToolsAreSmallPlainAndAnnotated(t *testing.T) {
	t.Parallel()
	session := connect(t, command(t.TempDir(), binary, "mcp"), "")
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	readOnly := map[string]bool{}
	for _, tool := range list.Tools {
		readOnly[tool.Name] = tool.Annotations.ReadOnlyHint
		equal(t, tool.InputSchema.(args)["type"], "object")
	}
	equal(t, readOnly, map[string]bool{"recall": true, "inspect": true, "remember": false, "revise": false, "mark_used": false})
	data, _ := json.Marshal(list)
	if len(data) >= 6000 || regexp.MustCompile(`anyOf|oneOf|allOf|"tenant"|"user"|"agent"`).Match(data) {
		t.Errorf("tools/list is %d bytes: %s", len(data), data)
	}
	equal(t, strings.Contains(session.InitializeResult().Instructions, "Recall before"), true)
}

func TestAnAgentRemembersRecallsAndInspects(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	session := connect(t, command(home, binary, "mcp", "--scope", "team"), "")
	old := call(t, session, "remember", args{"text": "We use MySQL for orders"}).Memory.ID
	next := call(t, session, "remember",
		args{"text": "We use Postgres for orders, PGPASSWORD=fake-0123456789abcdef", "tags": []string{"db"}})
	equal(t, []any{next.Outcome, len(next.Masked), next.Related[0].ID}, []any{loam.Created, 1, old})

	long := strings.Repeat("Some filler goes here. ", 2000) + "Orders are archived yearly."
	id := call(t, session, "remember", args{"text": long}).Memory.ID
	found := call(t, session, "recall", args{"query": "archived"}).Results[0]
	equal(t, []any{found.ID, found.Cut, len(found.Text) < 10_000, strings.HasSuffix(found.Text, "yearly."), found.At.IsZero()},
		[]any{id, true, true, true, false})
	equal(t, len(call(t, session, "recall", args{"query": "orders", "tags": []string{"db"}}).Results), 1)
	equal(t, len(call(t, session, "recall", nil).Results), 3)

	equal(t, call(t, session, "mark_used", args{"ids": []string{id}}).Memories[0].Hits, 1)
	whole := call(t, session, "inspect", args{"id": id})
	equal(t, []any{whole.Memory.Text, whole.Audit[0].Actor.User, whole.Audit[0].Actor.Agent}, []any{long, "ana", "test-client"})

	call(t, session, "remember", args{"text": "scratch", "kind": "working"})
	other := connect(t, command(home, binary, "mcp", "--scope", "team"), "")
	for session, want := range map[*sdk.ClientSession]int{session: 1, other: 0} {
		equal(t, len(call(t, session, "recall", args{"query": "scratch"}).Results), want)
	}
}

func TestArgumentsThatAClientQuotesAreReadForWhatTheyMean(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	session := connect(t, command(home, binary, "mcp", "--scope", "team"), "")
	id := call(t, session, "remember", args{"text": "42", "tags": `["a","b"]`, "importance": "4", "private": "True"}).Memory.ID
	call(t, session, "remember", args{"text": "42 again", "tags": "a, c", "importance": ""})
	call(t, session, "mark_used", args{"ids": id})
	m := run[struct{ Memory memory.Memory }](t, home, "show", id).Memory
	equal(t, []any{m.Text, m.Tags, m.Importance, m.Private, m.Hits}, []any{"42", []string{"a", "b"}, 4, true, 1})
	equal(t, len(call(t, session, "recall", args{"query": "42", "limit": "1", "tags": "c"}).Results), 1)
}

func TestAnAgentRevises(t *testing.T) {
	t.Parallel()
	reviseOverMCP(t)
	reviseOverMCP(t, "--server", serve(t, "inmem:").URL)
}

func reviseOverMCP(t *testing.T, flags ...string) {
	session := connect(t, command(t.TempDir(), binary, append(flags, "mcp", "--scope", "team")...), "")
	revise := func(action string, more args, ids ...string) memory.Memory {
		more["action"] = action
		more["ids"] = ids
		more["reason"] = "because"
		return call(t, session, "revise", more).Memory
	}
	oslo := call(t, session, "remember", args{"text": "Lives in Oslo"}).Memory.ID
	between := time.Now().Format(time.RFC3339Nano)
	rome := revise("supersede", args{"text": "Lives in Rome"}, oslo).ID
	for query, want := range map[string]string{"": rome, between: oslo} {
		found := call(t, session, "recall", args{"query": "lives", "as_of": query}).Results
		equal(t, []any{len(found), found[0].ID}, []any{1, want})
	}

	revise("contest", args{"by": "a postcard"}, rome)
	equal(t, call(t, session, "recall", args{"query": "Rome"}).Results[0].Contests, []memory.Contest{{By: "a postcard", Reason: "because"}})
	equal(t, revise("resolve", args{}, rome).Status, memory.Status(""))
	summers := revise("fork", args{"text": "Summers in Bergen"}, rome).ID
	both := revise("merge", args{"text": "Rome, and Bergen in summer"}, rome, summers).ID
	equal(t, revise("retract", args{}, both).Status, memory.Retracted)

	whole := call(t, session, "inspect", args{"id": summers})
	equal(t, []any{len(whole.Memories), len(whole.Audit), whole.Memory.Links},
		[]any{4, 11, []memory.Link{{Type: memory.DerivedFrom, To: rome}}})
}

func TestMisuseIsAToolErrorThatAModelCanActOn(t *testing.T) {
	t.Parallel()
	session := connect(t, command(t.TempDir(), binary, "mcp"), "")
	for want, params := range map[string]*sdk.CallToolParams{
		"the text is blank":                     {Name: "remember"},
		"tags must be of type array of strings": {Name: "remember", Arguments: args{"text": "x", "tags": 7}},
		`unknown field "user"; remember takes`:  {Name: "remember", Arguments: args{"text": "x", "user": "bo"}},
		"the limit is 1 MiB":                    {Name: "remember", Arguments: args{"text": strings.Repeat("x", 5<<20)}},
		"retract takes no text": {Name: "revise",
			Arguments: args{"action": "retract", "ids": []string{"x"}, "reason": "r", "text": "t"}},
		`unknown action "erase"`:            {Name: "revise", Arguments: args{"action": "erase", "ids": []string{"x"}, "reason": "r"}},
		"no memory has the id 000000000000": {Name: "inspect", Arguments: args{"id": "000000000000"}},
	} {
		result, err := session.CallTool(t.Context(), params)
		if err != nil || !result.IsError || !strings.Contains(textOf(result), want) {
			t.Errorf("got %v, %v; want %q", result, err, want)
		}
	}
}

func TestScopeComesFromTheClientsWorkspace(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"", "2025-06-18"} {
		home := t.TempDir()
		if out, err := command(home, "git", "init", "my shop").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		m := call(t, connect(t, command(home, binary, "mcp"), version, filepath.Join(home, "my shop")),
			"remember", args{"text": "x"}).Memory
		pinned, _ := command(home, "git", "-C", "my shop", "config", "loam.scope").Output()
		equal(t, []any{m.Scope, m.Private, string(pinned)}, []any{"repo/my shop", false, "repo/my shop\n"})

		m = call(t, connect(t, command(home, binary, "mcp"), version), "remember", args{"text": "x"}).Memory
		equal(t, []any{m.Scope, m.Private}, []any{"/", true})
	}
}

func TestCallsSentWithoutWaitingAreAllAnsweredBeforeExit(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	input := `{"jsonrpc":"2.0","id":0,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
oops
`
	for i := range 20 {
		input += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call",`+
			`"params":{"name":"remember","arguments":{"text":"note %[1]d","importance":4.0}}}`+"\n", i+1)
	}
	var stderr bytes.Buffer
	cmd := command(home, binary, "mcp", "--log", "debug")
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil || !strings.Contains(stderr.String(), "level=DEBUG") {
		t.Fatalf("%v: %s", err, &stderr)
	}
	for line := range bytes.Lines(out) {
		var reply struct {
			JSONRPC string
			Result  args
			Error   struct{ Code int }
		}
		if json.Unmarshal(line, &reply) != nil || reply.JSONRPC != "2.0" || reply.Result == nil && reply.Error.Code != -32700 {
			t.Errorf("not a JSON-RPC result: %s", line)
		}
	}
	equal(t, []int{bytes.Count(out, []byte("\n")), run[loam.Stats](t, home, "stats").Memories}, []int{22, 20})
}

func TestASpecShapesTheToolsAndOffersItsSlots(t *testing.T) {
	t.Parallel()
	spec, _ := filepath.Abs("../../examples/agent/spec.yaml")
	for _, remote := range []bool{false, true} {
		home := t.TempDir()
		start := func() *sdk.ClientSession {
			cmd := command(home, binary, "mcp", "--spec", spec)
			if remote {
				cmd.Args = append(cmd.Args, "--server", serve(t, filepath.Join(home, "team.db")).URL)
			}
			return connect(t, cmd, "")
		}
		first := start()
		stored := call(t, first, "remember", args{"key": "diet", "text": "vegan"}).Memory
		slots, err := first.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "loam://slots"})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, []any{stored.Scope, stored.Private, slots.Contents[0].Text,
			strings.Contains(start().InitializeResult().Instructions, "diet: vegan")},
			[]any{"examples/concierge", true, `{"user:diet":"vegan"}`, true})
	}
}

func TestTheRecallToolSelectsByDate(t *testing.T) {
	c := newCoder(t)
	for _, day := range []string{"2026-01-05", "2026-02-05", "2026-03-05"} {
		c.remember("Outage of "+day, "--at", day)
	}
	session := connect(t, command(c.home, binary, "mcp", "--scope", "repo/shop"), "")
	found := call(t, session, "recall", args{"after": "2026-02-05", "before": "2026-03-05"}).Results
	equal(t, len(found), 1)
	equal(t, found[0].Text, "Outage of 2026-02-05")
}
