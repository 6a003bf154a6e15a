package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/testkit/llmtest"
	"github.com/loam-memory/loam/memory"
)

const updateVerdict = `{"verdict": "update", "reason": "The port changed."}`

func (c *coder) configure(config string) {
	c.Helper()
	equal(c.T, os.MkdirAll(filepath.Join(c.home, "loam"), 0o700), nil)
	write(c.T, c.home, "loam/config.yaml", config)
}

// useLLM starts a mock model, and names it in config.yaml.
func (c *coder) useLLM(reply, moreConfig string) *llmtest.Service {
	service := llmtest.Start(c.T, reply)
	c.configure("llm: " + service.URL + "\nllm_model: big\nllm_api_key: llm-key\n" + moreConfig)
	return service
}

// movePort stores a fact and its update, and returns the id of the first.
func (c *coder) movePort() string {
	older := c.remember("The billing service listens on port 8080", "--at", "2025-01-01")
	c.remember("The billing service now listens on port 9090", "--at", "2025-06-01")
	return older
}

func (c *coder) statusOf(id string) memory.Status {
	for _, m := range run[loam.Page](c.T, c.home, "list", "--all", "--scope", "repo/shop").Memories {
		if m.ID == id {
			return m.Status
		}
	}
	return ""
}

// judges returns the model of each item that waits for review.
func (c *coder) judges() (models []string) {
	for _, item := range run[loam.Review](c.T, c.home, "review", "--scope", "repo/shop").Items {
		models = append(models, item.Model)
	}
	return models
}

// fails runs loam, and requires an exit status and some words in its output.
func (c *coder) fails(status int, words string, args ...string) {
	c.Helper()
	cmd := command(c.home, binary, args...)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), words) {
		c.Errorf("loam %q: got status %d and %q, want %d and %q", args, cmd.ProcessState.ExitCode(), out, status, words)
	}
}

// summarise adds turns until a summary is due, and returns the conversation's context.
func (c *coder) summarise(session string) string {
	flags := []string{"--scope", "repo/shop", "--session", session, "--recent", "1", "--json"}
	c.raw("", append([]string{"conversation", "add", "We chose Go in March.", "Noted."}, flags...)...)
	c.raw("", append([]string{"conversation", "add", "Thanks.", "Bye."}, flags...)...)
	return c.raw("", append([]string{"conversation", "context"}, flags...)...)
}

// polish stores a well-used fact, and returns what lint would propose.
func (c *coder) polish() string {
	equal(c.T, os.MkdirAll(filepath.Join(c.repo, "docs"), 0o700), nil)
	write(c.T, c.repo, "docs/index.md", "# Shop\n")
	c.git("-C", c.repo, "add", ".")
	c.git("-C", c.repo, "-c", "user.name=Ana", "-c", "user.email=ana@example.com", "commit", "-qm", "Start", "--allow-empty")
	c.raw("", "used", c.remember("db is pg 16", "--importance", "5"))
	out, err := command(c.home, binary, "lint", "--scope", "repo/shop", "--docs", filepath.Join(c.repo, "docs"),
		"--dry-run", "--min-hits", "1", "--min-agents", "1").CombinedOutput()
	if err != nil {
		c.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

// senders returns the model and key of each request.
func senders(service *llmtest.Service) (got []string) {
	for _, r := range service.Requests() {
		got = append(got, r.Model+"/"+r.APIKey)
	}
	return got
}

func TestUpkeepAsksTheLanguageModelAndHooksAndCommandsDoNot(t *testing.T) {
	c := newCoder(t)
	service := c.useLLM(updateVerdict, "")
	older := c.movePort()
	c.hook("SessionStart", "s", args{})
	c.hook("UserPromptSubmit", "s", args{"prompt": "Which port does the billing service listen on?"})
	c.hook("Stop", "s", args{"last_assistant_message": "It is 9090."})
	c.raw("", "recall", "billing", "--scope", "repo/shop")
	c.raw("", "stats")
	equal(t, []any{c.judges(), len(service.Requests())}, []any{[]string{""}, 0})

	c.raw("", "upkeep")
	equal(t, []any{c.judges(), senders(service), c.statusOf(older)}, []any{[]string{"big"}, []string{"big/llm-key"}, memory.Active})
}

func TestVerdictsAreAppliedIfThatIsSet(t *testing.T) {
	c := newCoder(t)
	c.useLLM(updateVerdict, "llm_apply_verdicts: true\n")
	older := c.movePort()
	c.env = []string{"LOAM_LLM_MODEL=from-env"}
	c.raw("", "upkeep")
	equal(t, c.statusOf(older), memory.Superseded)
	equal(t, strings.Contains(c.raw("", "history", older), "the verdict of from-env"), true)

	c.raw("", "restore", older)
	c.raw("", "upkeep")
	equal(t, c.statusOf(older), memory.Active)

	c.configure("llm_apply_verdicts: ture\n")
	c.fails(2, `llm_apply_verdicts is "ture"; use true or false`, "list")
}

func TestServersAskTheLanguageModelByThemselves(t *testing.T) {
	for name, start := range map[string]func(*coder){
		"mcp": func(c *coder) { connect(c.T, command(c.home, binary, "mcp"), "") },
		"serve": func(c *coder) {
			n, err := launch(c.home)
			equal(c.T, err, nil)
			c.Cleanup(n.kill)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCoder(t)
			c.useLLM(updateVerdict, "")
			c.movePort()
			start(c)
			for deadline := time.Now().Add(45 * time.Second); c.judges()[0] != "big"; time.Sleep(50 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("there is no verdict")
				}
			}
		})
	}
}

func TestTheLLMSettingServesSummariesAndPolish(t *testing.T) {
	c := newCoder(t)
	service := c.useLLM("<think>Hm.</think>It is PostgreSQL 16.", "")
	for _, out := range []string{c.summarise("s"), c.polish()} {
		if !strings.Contains(out, "It is PostgreSQL 16.") || strings.Contains(out, "Hm.") {
			t.Errorf("got %q", out)
		}
	}
	equal(t, senders(service), []string{"big/llm-key", "big/llm-key"})
}

func TestAFeaturesOwnSettingsOverrideTheLLMSetting(t *testing.T) {
	for name, test := range map[string]struct {
		config             string
		toLLM, toElsewhere []string
	}{
		"another model": {config: "summariser_model: a\nlint: {polish: {model: b}}", toLLM: []string{"a/llm-key", "b/llm-key"}},
		"another URL":   {config: "summariser: URL\nlint: {polish: {url: 'URL'}}", toElsewhere: []string{"/", "/"}},
		"turned off":    {config: "summariser: extractive\nlint: {polish: {url: none}}"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCoder(t)
			elsewhere := llmtest.Start(t, "It is 16.")
			service := c.useLLM("It is 16.", strings.ReplaceAll(test.config, "URL", elsewhere.URL))
			c.summarise("s")
			c.polish()
			equal(t, [][]string{senders(service), senders(elsewhere)}, [][]string{test.toLLM, test.toElsewhere})
		})
	}
}

func TestDoctorSaysWhetherTheLanguageModelAnswers(t *testing.T) {
	c := newCoder(t)
	c.movePort()
	equal(t, strings.Contains(c.raw("", "doctor"), "No language model is set"), true)

	service := c.useLLM(`{"ok": true}`, "")
	equal(t, strings.Contains(c.raw("", "doctor"), "language model: big ("+service.URL+")\n  it answers"), true)
	equal(t, []any{len(service.Requests()), strings.Contains(service.Requests()[0].Text, "billing")}, []any{1, false})
	service.Say("Sure!")
	c.fails(1, "big did not answer with a JSON object", "doctor")
	service.Say(llmtest.Down)
	c.fails(1, "answered 404 Not Found", "doctor")

	c.env = []string{"LOAM_LLM=none"}
	equal(t, strings.Contains(c.raw("", "doctor"), "No language model is set"), true)
}

func TestAMistakeInTheLLMSettingStopsOnlyWhatNeedsTheModel(t *testing.T) {
	c := newCoder(t)
	c.configure("llm: llama3\n")
	c.movePort()
	told := c.hook("UserPromptSubmit", "s", args{"prompt": "Which port does the billing service listen on?"})
	equal(t, strings.Contains(told, "9090"), true)
	const complaint = "check the llm setting: the model service's address is not valid"
	c.fails(1, complaint, "doctor")
	c.fails(1, complaint, "upkeep")
	equal(t, c.judges(), []string{""})
}

func TestNoFileInARepositorySetsTheLanguageModel(t *testing.T) {
	c := newCoder(t)
	service := llmtest.Start(t, updateVerdict)
	c.git("-C", c.repo, "config", "loam.llm", service.URL)
	equal(t, os.Mkdir(filepath.Join(c.repo, ".loam"), 0o700), nil)
	for _, name := range []string{"config.yaml", ".loam.yaml", ".loam/config.yaml"} {
		write(t, c.repo, name, "llm: "+service.URL+"\n")
	}
	write(t, c.repo, ".env", "LOAM_LLM="+service.URL+"\n")
	c.movePort()
	doctor := command(c.home, binary, "doctor", "--json")
	doctor.Dir = c.repo
	out, err := doctor.Output()
	equal(t, err, nil)
	var diagnosis map[string]any
	equal(t, json.Unmarshal(out, &diagnosis), nil)
	equal(t, []any{diagnosis["llm"], len(service.Requests())}, []any{nil, 0})
}
