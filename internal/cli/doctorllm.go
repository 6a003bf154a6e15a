package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/loam-memory/loam/chat"
)

// llmProbeTimeout leaves a local service time to load its model.
const llmProbeTimeout = time.Minute

// A checkedLLM is the model of the llm setting, and how it took a question.
type checkedLLM struct {
	Name          string `json:"name"`
	URL           string `json:"url"`
	ApplyVerdicts bool   `json:"apply_verdicts"`
	Problem       string `json:"problem,omitempty"`
}

// checkLLM asks the language model a question that holds no memory. It returns nil if there is no model.
func checkLLM(ctx context.Context, s *settings) *checkedLLM {
	model := s.newLanguageModel()
	if model == nil {
		return nil
	}
	checked := &checkedLLM{Name: model.Name(), URL: withoutCredentials(s.LLM), ApplyVerdicts: s.appliesVerdicts()}
	ctx, cancel := context.WithTimeout(ctx, llmProbeTimeout)
	defer cancel()
	_, err := model.ReplyJSON(ctx, []chat.Message{{Role: chat.User, Content: `Reply with this JSON object alone: {"ok": true}`}})
	switch {
	case err != nil && ctx.Err() != nil:
		checked.Problem = fmt.Sprintf("it did not answer in %s; check that it is running", llmProbeTimeout)
	case err != nil:
		checked.Problem = err.Error()
	}
	return checked
}

func printLLM(p *printer, c *checkedLLM) {
	if c == nil {
		p.printf("No language model is set, and none is needed; 'llm' in config.yaml sets one.\n")
		return
	}
	p.printf("%s %s (%s)\n", p.paint(bold, "language model:"), sanitise(c.Name), sanitise(c.URL))
	switch {
	case c.Problem != "":
		p.printf("  %s %s\n", p.paint(red, "problem:"), sanitise(c.Problem))
	case c.ApplyVerdicts:
		p.printf("  it answers, and its verdicts are applied without review\n")
	default:
		p.printf("  it answers, and its verdicts wait for 'loam review'\n")
	}
}
