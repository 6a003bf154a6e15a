package cli

import (
	"cmp"
	"context"

	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/memory"
)

// newIssuer returns the identity provider of the config's sign_in section, or nil if there is no such section.
func (s *settings) newIssuer() (*signin.Issuer, error) {
	if s.SignIn == nil {
		return nil, nil
	}
	cfg := *s.SignIn
	cfg.ClientSecret = cmp.Or(env("sign_in_client_secret"), cfg.ClientSecret)
	issuer, err := signin.New(cfg, s.Tenant)
	if err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "%s: sign_in: %w", s.configFile(), err)
	}
	return issuer, nil
}

// A checkedSignIn is the sign_in section, and how its issuer answered.
type checkedSignIn struct {
	Issuer   string   `json:"issuer"`
	Rules    int      `json:"rules"`
	Warnings []string `json:"warnings,omitempty"`
	Problem  string   `json:"problem,omitempty"`
}

// checkSignIn returns nil if there is no sign_in section.
func checkSignIn(ctx context.Context, s *settings) *checkedSignIn {
	if s.SignIn == nil {
		return nil
	}
	checked := &checkedSignIn{Issuer: withoutCredentials(s.SignIn.Issuer), Rules: len(s.SignIn.Rules)}
	issuer, err := s.newIssuer()
	if err == nil {
		checked.Warnings, err = issuer.Probe(ctx)
	}
	if err != nil {
		checked.Problem = err.Error()
	}
	return checked
}

func printSignIn(p *printer, c *checkedSignIn) {
	if c == nil {
		return
	}
	p.printf("%s %s, with %s\n", p.paint(bold, "sign-in:"), sanitise(c.Issuer), describe.Number(c.Rules, "rule", "rules"))
	if c.Problem != "" {
		p.printf("  %s %s\n", p.paint(red, "problem:"), sanitise(c.Problem))
		return
	}
	p.printf("  it answers, and publishes its signing keys\n")
	for _, warning := range c.Warnings {
		p.printf("  %s %s\n", p.paint(yellow, "warning:"), warning)
	}
}
