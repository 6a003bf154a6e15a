package setup

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// Some clients run nothing until the user trusts it. That is the user's decision, so this file only reads their records.

// AwaitedTrust says what the user must still approve before the client uses Loam in dir, or returns "".
func (c Client) AwaitedTrust(dir string) string {
	switch c.Name {
	case "codex":
		return c.awaitedByCodex()
	case "gemini":
		return c.awaitedByGemini(dir)
	}
	return ""
}

// HeadlessAdvice says what the user must add before the client offers Loam's tools in a headless run, or returns "".
func (c Client) HeadlessAdvice() string {
	if c.Name != "gemini" {
		return ""
	}
	hasDecided := read(c.file).get(c.entryPath().to("trust")) != nil
	if hasDecided {
		return ""
	}
	return fmt.Sprintf(`a headless 'gemini -p' leaves Loam's tools out unless you add "trust": true to mcpServers.loam in %s; `+
		"that lets all of them run unasked", c.file)
}

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

func (c Client) awaitedByCodex() string {
	config := read(filepath.Join(c.folder, "config.toml"))
	hooks := read(c.hooksFile)
	var skipped []string
	for _, event := range c.hooks.events {
		label := strings.ToLower(wordBoundary.ReplaceAllString(event, "${1}_$2"))
		for _, h := range c.hooks.find(hooks, event) {
			place := fmt.Sprintf(":%s:%d:%d", label, h.at[2], h.at[4])
			hash := codexHash(hooks, h, label)
			if !codexTrusts(config, c.hooksFile+place, hash) && !codexTrusts(config, resolved(c.hooksFile)+place, hash) {
				skipped = append(skipped, event)
			}
		}
	}
	if len(skipped) == 0 {
		return ""
	}
	advice := "start codex, enter /hooks, and trust Loam's"
	if c.Project != "" {
		advice = "start codex here, trust the project, enter /hooks, and trust Loam's"
	}
	return fmt.Sprintf("Codex skips the hooks for %s until you trust them; %s", strings.Join(skipped, ", "), advice)
}

func codexTrusts(config *document, key, hash string) bool {
	state := path{"hooks", "state", key}
	return config.get(state.to("trusted_hash")) == hash && config.get(state.to("enabled")) != false
}

// codexHash returns the hash under which Codex records its trust in a hook: that of the event and the
// handler with its defaults, as JSON with sorted keys. So a hook that has changed is no longer trusted.
func codexHash(d *document, h hook, eventLabel string) string {
	fields := map[string]any{"async": false, "timeout": 600}
	for _, key := range []string{"type", "command", "async", "timeout", "statusMessage", "additionalContextLimit"} {
		if value := d.get(h.at.to(key)); value != nil {
			fields[key] = value
		}
	}
	identity := map[string]any{"event_name": eventLabel, "hooks": []any{fields}}
	ignoresMatcher := eventLabel == "user_prompt_submit" || eventLabel == "stop"
	if matcher := d.get(h.at[:3].to("matcher")); matcher != nil && !ignoresMatcher {
		identity["matcher"] = matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(compact(identity))))
}

func (c Client) awaitedByGemini(dir string) string {
	settings := read(filepath.Join(c.folder, "settings.json"))
	if settings.get(path{"security", "folderTrust", "enabled"}) == false || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return ""
	}
	rules := read(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(c.folder, "trustedFolders.json")))
	var longest string // of the rules that cover dir, the one with the longest path decides
	trusted := false
	for folder, level := range rules.data {
		covered := folder
		if level == "TRUST_PARENT" {
			covered = filepath.Dir(folder)
		}
		if len(folder) > len(longest) && isWithin(dir, covered) {
			longest = folder
			trusted = level == "TRUST_FOLDER" || level == "TRUST_PARENT"
		}
	}
	if trusted {
		return ""
	}
	return fmt.Sprintf("Gemini CLI turns Loam off in a folder that you have not trusted, such as %s; "+
		"start gemini there, and trust the folder when it asks, or with /permissions", dir)
}

func isWithin(dir, outer string) bool {
	dir, outer = resolved(dir), resolved(outer)
	if runtime.GOOS == "darwin" { // Gemini CLI ignores case there; on Windows, filepath.Rel does
		dir, outer = strings.ToLower(dir), strings.ToLower(outer)
	}
	below, err := filepath.Rel(outer, dir)
	return err == nil && filepath.IsLocal(below)
}

// resolved returns a path without symbolic links, or as it is if it does not exist.
func resolved(file string) string {
	if actual, err := filepath.EvalSymlinks(file); err == nil {
		return actual
	}
	return file
}
