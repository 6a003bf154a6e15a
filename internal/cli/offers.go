package cli

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/loam-memory/loam/internal/coding/setup"
	"github.com/loam-memory/loam/internal/describe"
)

// An offer is a command that is worth running after setup.
type offer struct {
	Purpose string `json:"purpose"`
	Command string `json:"command"`
	args    []string
}

func findOffers(s *settings, clients []setup.Client) []offer {
	if s.Server != "" { // it has its own model, and gets conversations only from the repositories that opt in
		return nil
	}
	var offers []offer
	if s.Embedder == "" && s.embedderName() == "none" {
		offers = append(offers, offer{
			Purpose: "download a model (" + defaultModelSize() + ") to recall by meaning",
			Command: "loam model pull",
			args:    []string{"model", "pull"},
		})
	}
	for _, c := range clients {
		n, found := c.PastConversations()
		if !found {
			continue
		}
		conversations := "past conversations"
		if n > 0 {
			conversations = describe.Number(n, "past conversation", "past conversations")
		}
		offers = append(offers, offer{
			Purpose: "import " + conversations + " with " + c.Title + " as private memories",
			Command: "loam import " + setup.Quote(c.Transcripts),
			args:    []string{"import", c.Transcripts},
		})
	}
	return offers
}

// makeOffers runs the offers that the user accepts at a terminal. It only prints the commands of the others.
func makeOffers(ctx context.Context, term *terminal, offers []offer, dryRun bool) error {
	mayAsk := !dryRun && !term.json && isTerminal(term.stdin) && term.err.isTerminal
	for _, o := range offers {
		if !mayAsk || !term.confirm(ctx, "Also "+o.Purpose+"?") {
			term.notef("to %s, run: %s", o.Purpose, o.Command)
			continue
		}
		if err := o.run(term); err != nil {
			return fmt.Errorf("the clients are set up, but '%s' failed (%w); run it again later", o.Command, err)
		}
	}
	return ctx.Err()
}

// run starts a new process, which reads the settings that setup has just saved.
func (o offer) run(term *terminal) error {
	self, err := setup.Self()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, o.args...)
	cmd.Stdout = term.out.w
	cmd.Stderr = term.err.w
	return cmd.Run()
}
