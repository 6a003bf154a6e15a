package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAFactKeepsWhatGovernsIt(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"CLAUDE.md", "# Rules\n\n**Never do these**\n\n- Push\n\nShip daily.", "Rules: Never do these: Push|Rules: Ship daily."},
		{"CLAUDE.md", "Things to avoid\n<!-- x -->\n- Push\n* Pull", "Things to avoid: Push|Things to avoid: Pull"},
		{"CLAUDE.md", "The following are forbidden.\n\n- Push", "The following are forbidden. Push"},
		{"CLAUDE.md", "We left Redis because\n- it lost jobs", "We left Redis because it lost jobs"},
		{"CLAUDE.md", "<forbidden>\n- Push\n- Pull\n</forbidden>\n- Test", "forbidden: Push|forbidden: Pull|Test"},
		{"CLAUDE.md", "Always:\n- Test\n\n<forbidden>\n- Push\n</forbidden>", "Always: Test|forbidden: Push"},
		{"CLAUDE.md", "<git>\nAlways:\n- Test\n<never>\n- Push\n</never>\n</git>", "git: Always: Test|git › never: Push"},
		{"CLAUDE.md", "Never:\n- Push\n  <example>to main</example>\n- Pull", "Never: Push|example: Never: to main|Never: Pull"},
		{"CLAUDE.md", "Never:\n<git>\n<do>Push</do>\n<do>Pull</do>\n</git>", "git › do: Never: Push|git › do: Never: Pull"},
		{"CLAUDE.md", "<never>Push</never>\n<always>Test</always>", "never: Push|always: Test"},
		{"CLAUDE.md", "<details>\n<summary><b>Never</b></summary>\n\n- Push\n</details>\n\nTest.", "Never: Push|Test."},
		{"CLAUDE.md", "**Never**\n\nPush.\n\n**Always**\n\nTest.", "Never: Push.|Always: Test."},
		{"CLAUDE.md", "Banned:\n\n|Tool|\n|-|\n|npm|", "Banned: Tool: npm"},
		{"Priya Nair.md", "Knows [[Tom Reed|Tom]] and `[[x]]`. %% hm %%", "Priya Nair: Knows Tom and `[[x]]`."},
		{"a.md", "![[Books.base]]\n\n%% a\n\nb %%\n\n#book\n\n```dataview\nLIST\n```", ""},
		{"a.excalidraw.md", "N4KAkARALgngDg", ""},
		{"a.mdc", "---\ndescription: x\nglobs: *.{ts,tsx},lib/**\n---\nUse zod.", "For *.{ts,tsx}, lib/**: Use zod."},
		{"q.md", "---\n# optional\nstatus: superseded by ADR-9\n---\n# Queue\n## Decision\nRabbitMQ.", ""},
		{"q.md", "# Queue\n## Status\nAccepted\n\nSuperceded by [9](9.md)\n## Decision\nRabbitMQ.", ""},
		{"q.md", "# Queue\n* **Status:** Rejected\n## Decision\nRabbitMQ.", ""},
		{"q.md", "# Queue\n## Status\nProposed\n## Decision\nSQS.", "(proposed, not decided) Queue › Decision: SQS."},
		{"q.md", "# Q\nStatus: accepted\n## Considered Options\n- Kafka\n## Decision Outcome\nSQS.", "Q › Decision Outcome: SQS."},
		{"decisions.md", "## A\nStatus: rejected\n\nKafka.\n## B\nStatus: accepted\n\nSQS.", "decisions › B: SQS."},
		{"q.md", "# Q\n## Decision\n### Option B\nSQS.", "Q › Decision › Option B: SQS."},
		{"CLAUDE.md", "# Rules\nNever:\n## Git\n- Push", "Rules › Never › Git: Push"},
		{"CLAUDE.md", "禁止\uff1a\n- Push", "禁止\uff1a Push"},
		{"facts.md", "# Facts\n\n## /\n\n- Use pnpm *(2026-01-02, private, 7hq2m4x9c1ab)*", ""},
	} {
		var texts []string
		for row, err := range Read(strings.NewReader(c.page), Options{Format: Markdown, Name: c.name}) {
			if err != nil {
				t.Fatal(err)
			}
			texts = append(texts, row.Text)
		}
		if got := strings.Join(texts, "|"); got != c.want {
			t.Errorf("%q gives %q, want %q", c.page, got, c.want)
		}
	}
}

func TestAFolderGivesItsRulesAndWhatTheyReferTo(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"outside.md": "Outside.", "p/.cursorrules": "Be brief.", "p/.cursor/rules/a.mdc": "Use zod.", "p/.cursor/plan.md": "A plan.",
		"p/2025-03-04.md": "---\ntags:\n  - ops\n---\n- Moved", "p/web/CLAUDE.md": "@.ai/a.md\n@../../outside.md",
		"p/web/.ai/a.md": "@../CLAUDE.md\n\nUse vitest.",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var s Source
	defer s.Close()
	if err := s.Folder("p", ""); err != nil {
		t.Fatal(err)
	}
	got := s.Notes
	for _, f := range s.Files {
		r, err := f.Open()
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, transcript(r, Options{Format: f.Format, Name: f.Name, Place: f.Place})...)
		r.Close()
	}
	want := []string{
		`p/web/CLAUDE.md refers to "../../outside.md", which is not a file in the imported folder; import it by itself`,
		`1 {"text":"Use zod.","ref":"p/.cursor/rules/a.mdc:1"}`,
		`1 {"text":"Be brief.","ref":"p/.cursorrules:1"}`,
		`5 {"text":"2025-03-04: Moved","tags":["ops"],"at":"2025-03-04T00:00:00Z","ref":"p/2025-03-04.md:5"}`,
		`3 {"text":"In web: Use vitest.","ref":"p/web/.ai/a.md:3"}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
