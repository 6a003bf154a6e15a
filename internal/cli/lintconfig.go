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
	Preset        string `yaml:"preset"`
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

// readLintOptions reads the config file again, so that a server follows changes to it.
func (s *settings) readLintOptions() (promote.Options, error) {
	c, err := s.rereadConfig()
	if err != nil {
		return promote.Options{}, err
	}
	opts, err := c.Lint.options(s.home)
	if err != nil {
		return opts, memory.Errorf(memory.ErrInvalid, "%s: lint: %w", s.configFile(), err)
	}
	opts.Polish, err = s.polishWithLLM(opts.Polish)
	return opts, err
}

// options checks the section. A relative folder of docs with no repository is taken to be in home.
func (c lintConfig) options(home string) (promote.Options, error) {
	opts := promote.Options{Polish: promote.Polish{URL: c.Polish.URL, Model: c.Polish.Model, APIKey: env("polish_api_key")}}
	opts.Preset = c.Preset
	for i, t := range c.Targets {
		if t.Scope == "" {
			return opts, fmt.Errorf("target %d has no scope", i+1)
		}
		if t.Repository == "" && t.Docs != "" && !filepath.IsAbs(expandHome(t.Docs)) {
			t.Docs = filepath.Join(home, t.Docs)
		}
		opts.Targets = append(opts.Targets, t.target())
	}
	err := cmp.Or(
		parsePositive(&opts.MinImportance, "min_importance", c.MinImportance),
		parsePositive(&opts.MinHits, "min_hits", c.MinHits),
		parsePositive(&opts.MinAgents, "min_agents", c.MinAgents),
		parsePositive(&opts.Polish.Budget, "budget", c.Polish.Budget),
	)
	if err != nil {
		return opts, err
	}
	if c.Since != "" {
		opts.Since, err = parseTime(c.Since, time.Now(), past)
		if err != nil {
			return opts, fmt.Errorf("since: %w", err)
		}
	}
	if c.ArchiveAfter != "" {
		opts.ArchiveAfter, err = parseLength(c.ArchiveAfter)
		if err != nil {
			return opts, fmt.Errorf("archive_after: %w", err)
		}
	}
	return opts, nil
}

// parsePositive parses the value of the setting name, unless it is empty.
func parsePositive(into *int, name, value string) error {
	if value == "" {
		return nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return fmt.Errorf("%s is %q; use a whole number from 1", name, value)
	}
	*into = n
	return nil
}

// target fills in the forge from the repository's address, and the token from the environment.
func (t targetConfig) target() promote.Target {
	if t.Forge == "" && isOnGitHub(t.Repository) {
		t.Forge = "github"
	}
	token := os.Getenv(cmp.Or(t.TokenEnv, "LOAM_FORGE_TOKEN"))
	if token == "" && t.TokenEnv == "" && t.Forge == "github" {
		token = os.Getenv("GITHUB_TOKEN")
	}
	return promote.Target{
		Scope:      t.Scope,
		Repository: t.Repository,
		Docs:       expandHome(t.Docs),
		Base:       t.Base,
		Forge:      t.Forge,
		API:        t.API,
		Token:      strings.TrimSpace(token),
	}
}

func isOnGitHub(repository string) bool {
	u, err := url.Parse(repository)
	return err == nil && u.Host == "github.com" || strings.HasPrefix(repository, "git@github.com:")
}
