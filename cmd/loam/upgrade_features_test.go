//go:build slow

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// everySetting is a config file with all of the first release's settings, but those in memberSettings.
const everySetting = `store: %[1]q
tenant: acme
user: ana
agent: terminal
session: desk
log: error
capture: true
keep_secrets: true
embedder: sentence-transformers/all-MiniLM-L6-v2
summariser: %[2]s
summariser_model: small
summariser_api_key: not-a-secret
retention:
  default: defer
  rules:
    - keep_summaries: true
    - keep_kind: working
    - keep_label: precious
    - {keep_scope: archive, subtree: true}
    - keep_from_seq: 100000
    - {drop_label: scratch, erase: true}
    - drop_label: stale
    - drop_written_before: 3650d
    - drop_accessed_before: 3650d
    - {drop_outside_scope: /, subtree: true}
lint:
  schedule: "0 6 1 1 *"
  min_importance: 5
  min_hits: 2
  min_agents: 2
  since: 2020-01-01
  archive_after: never
  polish: {url: %[2]q, model: small, budget: 20000}
  targets:
    - {scope: repo/shop, repository: %[3]q, docs: docs, base: main}
`

const memberSettings = `server: %[1]s
api_key: %[2]s
embedder: %[3]s
embedder_model: words
embedder_api_key: not-a-secret
embedder_query_prefix: "query: "
embedder_passage_prefix: "passage: "
lint:
  targets:
    - {scope: /, repository: "%[3]s/acme/handbook", forge: gitea, api: %[3]q, token_env: HANDBOOK_TOKEN}
`

// A veteran has used every feature of the first release, in a repository whose scope is repo/shop.
type veteran struct {
	*release
	completions atomic.Int64 // requests to the summariser
	session     string       // Claude Code's
	ids         map[string]string
	keys        map[string]string // by role
}

func TestUpgradeOfSomeoneWhoUsedEverything(t *testing.T) {
	onBothDrivers(t, func(r *release) {
		v := &veteran{release: r, session: "coding", ids: map[string]string{}, keys: map[string]string{}}
		v.install(r.program)
		v.configure()
		v.revise()
		v.importEveryFormat()
		v.converse()
		v.promote()
		v.administer()
		v.hook("UserPromptSubmit", args{"prompt": "Shall we rename the warehouse service?"})
		v.loam("model", "embed")
		export := v.loam("export")
		before := v.readEverything()

		v.install(binary)
		completions := v.completions.Load()
		after := v.readEverything()
		for question, answer := range before {
			if lost := missingFrom(after[question], answer); lost != "" {
				r.Errorf("loam %s: %s", question, lost)
			}
		}
		equal(r.T, strings.Split(v.loam("export"), "\n"), strings.Split(export, "\n"))
		v.loam("upkeep")
		equal(r.T, v.completions.Load(), completions) // an endpoint that was set for summaries gets nothing else
		v.stillRecalls()
		v.clientsStillWork()
		v.conversationGoesOn()
		v.lintRemembers()
		v.importsAddNothing()
		v.keysStillHold()
		v.erasureReachesOldRows()
		equal(r.T, ask[loam.Checkup](r, "doctor").Problems, []loam.Finding{})
	})
}

// install puts a program at the path that the clients' files name.
func (v *veteran) install(program string) {
	v.program = filepath.Join(v.home, "bin", "loam")
	equal(v.T, os.MkdirAll(filepath.Dir(v.program), 0o700), nil)
	v.exec("install", program, v.program)
}

func (v *veteran) configure() {
	summariser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		v.completions.Add(1)
		fmt.Fprint(w, `{"choices": [{"message": {"role": "assistant", "content": "Rooms were booked."}, "finish_reason": "stop"}]}`)
	}))
	v.Cleanup(summariser.Close)
	v.commitDocs()
	v.git("config", "loam.scope", "repo/shop")
	v.exec("git", "clone", "--bare", "repo", "origin.git")

	pull := command(v.home, v.program, "model", "pull")
	for _, name := range []string{"HF_ENDPOINT", "HTTPS_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		pull.Env = append(pull.Env, name+"="+os.Getenv(name))
	}
	v.output(pull)
	write(v.T, v.home, "loam/config.yaml", fmt.Sprintf(everySetting, v.store, summariser.URL, filepath.Join(v.home, "origin.git")))
	v.loam("setup", "claude-code", "cursor", "codex", "gemini", "vscode")
}

// do runs a command in the scope repo/shop, and returns the id of the memory that it gives.
func (v *veteran) do(arguments ...string) string {
	v.Helper()
	return ask[loam.Remembered](v.release, append(arguments, "--scope", "repo/shop")...).Memory.ID
}

func (v *veteran) revise() {
	v.do("remember", "Orders are in MySQL", "--key", "db", "--at", "2025-01-01")
	v.ids["db"] = v.do("remember", "Orders are in PostgreSQL", "--key", "db", "--at", "2026-01-01", "--tag", "ops", "--pin", "--ref", "db.md")
	timeout := v.do("supersede", v.do("remember", "Calls time out in 10 s"), "Calls time out in 30 s", "--reason", "too short")
	v.do("merge", timeout, v.do("fork", timeout, "In tests, calls time out in 1 s"), "--text", "Calls time out in 30 s, or 1 s in tests")
	v.ids["evidence"] = v.do("remember", "Zanzibar flags may stay")
	v.ids["contested"] = v.do("contest", v.do("remember", "Flags go after a month"), "--by", v.ids["evidence"], "--reason", "they differ")
	v.do("resolve", v.do("contest", v.do("remember", "Staging is on port 8080"), "--by", "https://ci.example/812"), "--reason", "an old run")
	v.do("restore", v.do("retract", v.do("remember", "Lunch is at noon")), "--reason", "it is")
	v.do("retract", v.do("remember", "The moon is cheese"), "--reason", "it is not")
	v.do("set", v.do("remember", "Customers get their money back within a fortnight"), "--importance", "2", "--expires", "2999-01-01")
	v.do("remember", "The build broke on Monday", "--kind", "episode", "--speaker", "Zoë")
	v.do("remember", "The week went on fixing the build", "--kind", "summary")
	v.do("remember", "Half way through the refactor", "--kind", "working")
	v.do("remember", "My token is API_TOKEN=fake-0123456789abcdef", "--private")
	v.do("remember", "Bo prefers spaces", "--private", "--user", "bo")
	v.do("used", v.do("remember", "Bo wrote the style guide", "--user", "bo"), "--user", "bo")
}

var importedFiles = strings.Fields("chatgpt.json claude.json engram.json instructions.md mem0.json memory.jsonl rig.json transcript.jsonl")

func (v *veteran) importFile(name string) loam.Imported {
	return ask[loam.Imported](v.release, "import", filepath.Join(firstSource(), "internal/importer/testdata", name), "--scope", "imported")
}

func (v *veteran) importEveryFormat() {
	for _, name := range importedFiles {
		equal(v.T, v.importFile(name).Created > 0, true)
	}
}

func (v *veteran) importsAddNothing() {
	for _, name := range importedFiles {
		if created := v.importFile(name).Created; created > 0 {
			v.Errorf("importing %s again added %d memories", name, created)
		}
	}
}

func (v *veteran) converse() {
	for i := range 7 {
		v.do("conversation", "add", "--session", "trip", "--id", fmt.Sprint("turn", i), fmt.Sprint("Book room ", 100+i), "Booked.")
	}
	v.do("conversation", "take-back", "--session", "trip")
	v.do("conversation", "add", "--session", "cleared", "Hello", "Hello")
	v.do("conversation", "clear", "--session", "cleared")
	v.hook("UserPromptSubmit", args{"prompt": "where are the orders?"})
	v.hook("Stop", args{"last_assistant_message": "In PostgreSQL [" + v.ids["db"] + "]"})
	v.hook("PostCompact", args{"compact_summary": "The orders were found."})
}

func (v *veteran) conversationGoesOn() {
	again := ask[conversation.Added](v.release, "conversation", "add", "--session", "trip", "--id", "turn0", "Book room 100", "Booked.")
	equal(v.T, again.Duplicate, true)
	v.do("conversation", "add", "--session", "trip", "And a taxi.", "Booked.")
	context := ask[conversation.Context](v.release, "conversation", "context", "--session", "trip")
	equal(v.T, []any{context.Summary, context.Messages[len(context.Messages)-2].Content}, []any{"Rooms were booked.", "And a taxi."})
	equal(v.T, ask[conversation.Status](v.release, "conversation", "health", "--session", "trip").Turns, 8)
}

// promote leaves one fact in the docs, one declined, and one waiting on a branch.
func (v *veteran) promote() {
	origin := func(arguments ...string) { v.exec("git", append([]string{"-C", "origin.git"}, arguments...)...) }
	propose := func(name, text string) (branch string) {
		v.ids[name] = v.do("remember", text, "--importance", "5")
		v.do("used", v.ids[name], "--agent", "one")
		v.do("used", v.ids[name], "--agent", "two")
		return ask[promote.Report](v.release, "lint").Proposals[0].Branch
	}
	origin("branch", "--force", "main", propose("promoted", "Releases go out through `argo` at 9"))
	v.loam("lint")
	origin("branch", "-D", propose("declined", "Receipts are kept in `vault` for 7 years"))
	v.loam("lint")
	propose("waiting", "Thumbnails are made by `vips` at 256 pixels")
}

func (v *veteran) lintRemembers() {
	branches := func() string { return v.exec("git", "-C", "origin.git", "for-each-ref") }
	before := branches()
	report := ask[promote.Report](v.release, "lint")
	for _, proposed := range report.Proposed {
		equal(v.T, proposed.ID, v.ids["waiting"])
	}
	equal(v.T, branches(), before)

	v.do("retract", v.ids["promoted"], "--reason", "no longer")
	drift := ask[promote.Report](v.release, "lint").Drift
	equal(v.T, len(drift), 1)
	equal(v.T, drift[0].ID, v.ids["promoted"])
}

func (v *veteran) administer() {
	v.do("remember", "The old office has a kettle", "--tag", "stale")
	v.do("remember", "A doodle", "--tag", "scratch")
	v.loam("retain")
	v.do("erase", v.do("remember", "Forget me"), "--yes")
	v.do("remember", "Cy has left", "--private", "--user", "cy")
	v.loam("erase", "--of-user", "cy", "--yes")
	v.loam("remember", "A closed project", "--scope", "closed")
	v.loam("erase", "--of-scope", "closed", "--yes")
	v.loam("export", "--of-user", "bo")
	for role, flags := range map[string]string{
		"writer": "--user ana", "reader": "--role reader --scope repo/shop", "admin": "--role admin", "service": "--service", "revoked": "",
	} {
		made := ask[struct{ ID, Key string }](v.release, append([]string{"keys", "create"}, strings.Fields(flags)...)...)
		v.keys[role] = made.Key
		if role == "revoked" {
			v.loam("keys", "revoke", made.ID)
		}
	}
}

func (v *veteran) keysStillHold() {
	server, err := launchProgram(v.program, v.home)
	equal(v.T, err, nil)
	defer server.kill()
	allowed := map[string]string{}
	for role, key := range v.keys {
		member := newRelease(v.T, "")
		write(v.T, member.home, "loam/config.yaml", fmt.Sprintf(memberSettings, server.URL, key, member.embedder))
		for _, action := range []string{"list --scope repo/shop", "remember hello --scope repo/shop", "audit"} {
			cmd := command(member.home, binary, strings.Fields(action)...)
			cmd.Env = append(cmd.Env, "LOAM_USER=")
			if cmd.Run() == nil {
				allowed[role] += strings.Fields(action)[0] + " "
			}
		}
	}
	equal(v.T, allowed, map[string]string{
		"reader": "list ", "writer": "list remember ", "service": "list remember ", "admin": "list remember audit ",
	})
}

// hook runs the command that Claude Code's settings hold for an event, and returns its answer.
func (v *veteran) hook(name string, event args) string {
	v.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	equal(v.T, json.Unmarshal([]byte(v.exec("cat", ".claude/settings.json")), &settings), nil)
	equal(v.T, len(settings.Hooks[name]), 1)
	event["hook_event_name"] = name
	event["session_id"] = v.session
	event["cwd"] = filepath.Join(v.home, "repo")
	input, _ := json.Marshal(event)
	cmd := command(v.home, "sh", "-c", settings.Hooks[name][0].Hooks[0].Command)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + v.home, "LOAM_HOOK_TIMEOUT=2m"}
	cmd.Stdin = strings.NewReader(string(input))
	answer := v.output(cmd)
	troubles, _ := os.ReadFile(filepath.Join(v.home, "loam", "hooks.log"))
	equal(v.T, string(troubles), "")
	return answer
}

func (v *veteran) clientsStillWork() {
	// The first release did not note whose prompt it held, so the exchange that spans the upgrade is not stored.
	v.hook("Stop", args{"last_assistant_message": "Keep the warehouse's name."})
	v.hook("UserPromptSubmit", args{"prompt": "And the till?"})
	v.hook("Stop", args{"last_assistant_message": "Rename it."})
	episodes := ask[loam.Page](v.release, "list", "--scope", "repo/shop", "--kind", "episode", "--limit", "2").Memories
	equal(v.T, []string{episodes[1].Text, episodes[0].Text}, []string{"And the till?", "Rename it."})

	for _, v.session = range []string{"with the first release's entries", "after setup has run again"} {
		equal(v.T, strings.Contains(v.hook("SessionStart", args{"source": "startup"}), v.ids["db"]), true)
		var started []string
		for _, agent := range ask[struct {
			Agents []struct{ Client, Store, Problem string }
		}](v.release, "doctor").Agents {
			equal(v.T, agent.Problem, "")
			if agent.Store != "" {
				started = append(started, agent.Client)
			}
		}
		equal(v.T, slices.Sorted(slices.Values(started)), []string{"claude-code", "codex", "cursor", "gemini", "vscode"})
		v.loam("setup", "claude-code", "cursor", "codex", "gemini", "vscode")
	}
}

// readEverything returns the answers to the commands that only read, by their arguments.
func (v *veteran) readEverything() map[string]any {
	const everything = "list --scope / --subtree --all --limit 1000"
	questions := []string{
		everything, everything + " --user bo", "list --scope repo/shop --as-of 2025-06-01", "audit", "keys list", "stats", "retain --dry-run",
		"conversation snapshot --session trip", "conversation context --session trip", "conversation health --session trip",
	}
	for _, m := range ask[loam.Page](v.release, "list", "--scope", "repo/shop", "--all", "--kind", "fact").Memories {
		questions = append(questions, "history "+m.ID)
	}
	answers := map[string]any{}
	for _, question := range questions {
		answers[question] = ask[any](v.release, strings.Fields(question)...)
	}
	return answers
}

// missingFrom describes the first thing in a JSON value that got lacks, or returns "". Objects may have gained fields.
func missingFrom(got, want any) string {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			if lost := missingFrom(fields[name], value); lost != "" {
				return "." + name + lost
			}
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return fmt.Sprintf(" has %d items, and had %d", len(items), len(want))
		}
		for i, value := range want {
			if lost := missingFrom(items[i], value); lost != "" {
				return fmt.Sprintf("[%d]%s", i, lost)
			}
		}
	default:
		if got != want {
			return fmt.Sprintf(" is %.500v, and was %.500v", got, want)
		}
	}
	return ""
}

func (v *veteran) stillRecalls() {
	for query, want := range map[string]string{
		"where are orders?": "Orders are in PostgreSQL",
		"refund policy":     "Customers get their money back within a fortnight", // by meaning alone
	} {
		results := ask[loam.Recalled](v.release, "recall", query, "--scope", "repo/shop", "--kind", "fact").Results
		if len(results) == 0 || results[0].Text != want {
			v.Errorf("%q found %v", query, results)
		}
	}
}

// erasureReachesOldRows needs the migration to have found what each old row refers to.
func (v *veteran) erasureReachesOldRows() {
	equal(v.T, ask[loam.Erased](v.release, "erase", v.ids["evidence"], "--yes").Unlinked, 1)
	equal(v.T, ask[struct{ Memory memory.Memory }](v.release, "show", v.ids["contested"]).Memory.Links, []memory.Link(nil))
	v.loam("erase", "--of-user", "bo", "--yes")
	equal(v.T, strings.Contains(v.loam("export"), `"bo"`), false)
	equal(v.T, filesWith(v.T, v.home, "zanzibar flags"), []string(nil))
	if !isPostgres(v.store) {
		equal(v.T, strings.Contains(v.exec("cat", v.store), "Zanzibar"), false)
	}
	v.loam("erase", "--of-scope", "repo/shop", "--yes")
	equal(v.T, filesWith(v.T, v.home, "rename the warehouse"), []string(nil)) // the prompt that the first release held
}
