package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
)

// recallStale stores a fact about a file in the demo's repository, moves the file, and asks for the fact.
func (d *demo) recallStale(ctx context.Context) (*demoAnswer, error) {
	const query = "Where is VAT rounded?"
	engine := anchor.In(anchor.Open(d.repository(), "", func() string { return demoScope }), d.engine)
	if _, err := engine.Remember(ctx, d.caller, loam.Draft{Text: "VAT is rounded in billing/vat.py", Scope: demoScope}); err != nil {
		return nil, err
	}
	if err := os.Rename(filepath.Join(d.repository(), "billing"), filepath.Join(d.repository(), "tax")); err != nil {
		return nil, err
	}
	if err := d.commit(ctx); err != nil {
		return nil, err
	}
	recalled, err := engine.Recall(ctx, d.caller, loam.Query{Text: query, Filter: loam.Filter{Scope: demoScope}, Limit: 1})
	return &demoAnswer{Query: query, Recalled: recalled}, err
}

func printDemoStale(p *printer, answer *demoAnswer) {
	p.printf("\nAn agent notes where some code is. Then a commit renames the folder.\n\n")
	p.printf("%s\n", p.paint(bold, `$ loam recall "`+answer.Query+`"`))
	for _, r := range answer.Results {
		p.memoryParagraph(r.Memory, demoScope, "→ A fact about the code is checked against the code each time that it is used.")
	}
}
