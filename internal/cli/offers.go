package cli

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/loam-memory/loam/internal/coding/setup"
)

// An offer is a command that is worth running after setup.
type offer struct {
	Purpose string `json:"purpose"`
	Command string `json:"command"`
	args    []string
}

func (a *app) offers(clients []setup.Client) (offers []offer) {
	s := &a.settings
	if s.Server == "" && s.Embedder == "" && s.embedderName() == "none" {
		offers = append(offers, offer{"download a model (90 MB) to recall by meaning", "loam model pull", []string{"model", "pull"}})
	}
	for _, c := range clients {
		if c.Transcripts == "" || s.Server != "" { // a team's server gets only what each repository agrees to send
			continue
		}
		if found, _ := fs.Glob(os.DirFS(c.Transcripts), "*/*.jsonl"); len(found) > 0 {
			purpose := "import " + count(len(found), "past conversation", "past conversations") + " as private memories"
			offers = append(offers, offer{purpose, "loam import " + setup.Quote(c.Transcripts), []string{"import", c.Transcripts}})
		}
	}
	return offers
}

// makeOffers asks on a terminal, and elsewhere only names the commands.
func (a *app) makeOffers(offers []offer, dryRun bool) error {
	for _, o := range offers {
		if dryRun || a.json || !isTerminal(a.stdin) || !a.err.terminal || !a.agrees("Also "+o.Purpose+"?") {
			a.notef("to %s, run: %s", o.Purpose, o.Command)
			continue
		}
		self, err := setup.Self()
		if err == nil {
			cmd := exec.Command(self, o.args...) // it reads the settings that were just saved
			cmd.Stdout, cmd.Stderr = a.out.w, a.err.w
			err = cmd.Run()
		}
		if err != nil {
			return fmt.Errorf("the clients are set up, but '%s' failed (%w); run it again later", o.Command, err)
		}
	}
	return a.ctx.Err()
}
