package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

// lintConfig is the lint section of the config file. Its numbers are kept as they were typed.
type lintConfig struct {
	Schedule      string `yaml:"schedule"`
	MinImportance string `yaml:"min_importance"`
	MinHits       string `yaml:"min_hits"`
	MinAgents     string `yaml:"min_agents"`
	Since         string `yaml:"since"`
	ArchiveAfter  string `yaml:"archive_after"`
	Polish        struct {
		URL    string `yaml:"url"`
		Model  string `yaml:"model"`
		Budget string `yaml:"budget"`
	} `yaml:"polish"`
	Targets []targetConfig `yaml:"targets"`
}

type targetConfig struct {
	Scope      string `yaml:"scope"`
	Repository string `yaml:"repository"`
	Docs       string `yaml:"docs"`
	Base       string `yaml:"base"`
	Forge      string `yaml:"forge"`
	API        string `yaml:"api"`
	TokenEnv   string `yaml:"token_env"`
}

// lintOptions reads the config file again, so that a server follows changes to it.
func (s *settings) lintOptions() (promote.Options, error) {
	c, err := s.reread()
	if err != nil {
		return promote.Options{}, err
	}
	opts, err := c.Lint.options(s.home)
	if err != nil {
		err = memory.Errorf(memory.ErrInvalid, "%s: lint: %w", s.file(), err)
	}
	return opts, err
}

func (c lintConfig) options(home string) (opts promote.Options, err error) {
	number := func(name, value string) int {
		n, bad := strconv.Atoi(value)
		if value != "" && (bad != nil || n < 1) {
			err = cmp.Or(err, fmt.Errorf("%s is %q; use a whole number from 1", name, value))
		}
		return n
	}
	opts.MinImportance, opts.MinHits, opts.MinAgents = number("min_importance", c.MinImportance), number("min_hits", c.MinHits), number("min_agents", c.MinAgents)
	opts.Polish = promote.Polish{URL: c.Polish.URL, Model: c.Polish.Model, APIKey: env("polish_api_key"), Budget: number("budget", c.Polish.Budget)}
	if c.Since != "" && err == nil {
		if opts.Since, err = parseTime(c.Since, time.Now(), past); err != nil {
			return opts, fmt.Errorf("since: %w", err)
		}
	}
	if c.ArchiveAfter != "" && err == nil {
		if opts.ArchiveAfter, err = parseLength(c.ArchiveAfter); err != nil {
			return opts, fmt.Errorf("archive_after: %w", err)
		}
	}
	for i, t := range c.Targets {
		if t.Scope == "" {
			return opts, fmt.Errorf("target %d has no scope", i+1)
		}
		if t.Repository == "" && t.Docs != "" && !filepath.IsAbs(expandHome(t.Docs)) {
			t.Docs = filepath.Join(home, t.Docs)
		}
		opts.Targets = append(opts.Targets, t.target())
	}
	return opts, err
}

func (t targetConfig) target() promote.Target {
	if u, err := url.Parse(t.Repository); t.Forge == "" && (err == nil && u.Host == "github.com" || strings.HasPrefix(t.Repository, "git@github.com:")) {
		t.Forge = "github"
	}
	token := os.Getenv(cmp.Or(t.TokenEnv, "LOAM_FORGE_TOKEN"))
	if token == "" && t.TokenEnv == "" && t.Forge == "github" {
		token = os.Getenv("GITHUB_TOKEN")
	}
	return promote.Target{Scope: t.Scope, Repository: t.Repository, Docs: expandHome(t.Docs), Base: t.Base, Forge: t.Forge, API: t.API, Token: strings.TrimSpace(token)}
}
