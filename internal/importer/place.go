package importer

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Place is what a page's location says about its facts.
type Place struct {
	// Folder is the part of a project that the page's instructions apply to, or "" for all of it.
	Folder string
	// InVault says that the page is a note in an Obsidian vault.
	InVault bool
	// Included says that instructions brought the page in with @, and Private that those were private.
	Included, Private bool
}

var (
	instructionsName = regexp.MustCompile(`(?i)(?:\A|/)(?:(?:claude|agents?|gemini|copilot-instructions)(?:\.local|\.override)?\.md|` +
		`\.cursorrules|[^/]*\.mdc|\.(?:claude|cursor)/rules/.*)\z`)
	// settingsFolder is the end of a path that only says which tool reads a file.
	settingsFolder = regexp.MustCompile(`(?:\A|/)\.(?:claude|cursor|github|codex|gemini)(?:/.*)?\z`)
	genericName    = regexp.MustCompile(`(?i)\A(?:[a-z]?|readme|index|memory|notes?|facts|untitled(?: \d+)?)\z`)
	slug           = regexp.MustCompile(`\A(?:[a-z\d_.-]+|[A-Z\d_.-]+)\z`)
	opensWithTitle = regexp.MustCompile(`\A\s*(?:<[^\n]*\s+|\[?!\[[^\n]*\s+)*(?:# +([^\n]+)|([^\n]+)\n=+\n)`)
	notionID       = regexp.MustCompile(` [0-9a-f]{32}\z`)
	localSuffix    = regexp.MustCompile(`(?i)\.local\z`)
)

// isInstructions reports whether a file is one that a coding assistant reads as its instructions.
func isInstructions(name string) bool { return instructionsName.MatchString(name) }

// IsPrivateName reports whether a page is one person's own, as CLAUDE.local.md is.
func IsPrivateName(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".local.md") }

// placeAt returns the place of a page, given its path from the top of its project.
func placeAt(fromTop string) Place {
	folder := settingsFolder.ReplaceAllString(path.Dir(fromTop), "")
	if !isInstructions(fromTop) || folder == "." {
		return Place{}
	}
	return Place{Folder: folder}
}

// placeOnDisk returns the place of a file. Outside a repository, fromTop is taken for its path in the project.
func placeOnDisk(name, fromTop string) Place {
	full, err := filepath.Abs(name)
	if err != nil {
		return placeAt(fromTop)
	}
	if top := folderWith(".git", full); top != "" {
		fromTop = strings.TrimPrefix(filepath.ToSlash(full[len(top):]), "/")
	}
	place := placeAt(fromTop)
	place.InVault = folderWith(".obsidian", full) != ""
	return place
}

// folderWith returns the nearest folder above file that has an entry of the given name, or "".
func folderWith(entry, file string) string {
	for dir := filepath.Dir(file); dir != file; file, dir = dir, filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, entry)); err == nil {
			return dir
		}
	}
	return ""
}

// takePlace starts each fact with the folder and the files that it applies to.
func (p *page) takePlace(place Place, globs []string) {
	if place.Folder != "" {
		p.condition += "In " + place.Folder + ": "
	}
	isEverything := slices.ContainsFunc(globs, func(glob string) bool { return glob == "*" || glob == "**" || glob == "**/*" })
	if len(globs) > 0 && !isEverything {
		p.condition += "For " + strings.Join(globs, ", ") + ": "
	}
}

// takeName uses the file's name as the page's title, and as its date, unless the page has its own.
func (p *page) takeName(place Place) {
	name := strings.TrimSuffix(path.Base(p.name), path.Ext(p.name))
	name = notionID.ReplaceAllString(localSuffix.ReplaceAllString(name, ""), "")
	day := strings.NewReplacer("_", "-", ".", "-").Replace(name[:min(len(name), len(time.DateOnly))])
	if at, err := time.Parse(time.DateOnly, day); err == nil && p.template.At.IsZero() {
		p.template.At = at
	}
	if p.headings[0] != "" || !isPageName(p.name) || place.Included || isInstructions(p.name) || genericName.MatchString(name) {
		return
	}
	if found := opensWithTitle.FindSubmatch(p.source); found != nil {
		title := strings.ToLower(string(found[1]) + string(found[2]))
		if strings.Contains(title, strings.ToLower(name)) || p.isDecision || slug.MatchString(name) && !place.InVault {
			return
		}
	}
	p.headings[0] = name
}
