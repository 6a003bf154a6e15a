package setup

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// A shell is a language in which a hook's command is written.
type shell int

const (
	posix shell = iota
	powerShell
)

const (
	posixPiece     = `'[^']*'|"[^"]*"|\\.`
	posixWord      = `(?:` + posixPiece + `|[^\s'"\\])+`
	powerShellWord = `'(?:[^']|'')*'`
)

// The groups of both commands are the variables that a person has added, the program, and the flags.
var (
	posixCommand = regexp.MustCompile(
		`^(?:LOAM_HOME=` + posixWord + ` +)?((?:\w+=` + posixWord + ` +)*)(` + posixWord + `) +hook( .*)?$`)
	powerShellCommand = regexp.MustCompile(
		`^(?:\$env:LOAM_HOME=` + powerShellWord + `; +)?((?:\$env:\w+=` + powerShellWord + `; +)*)& +(` + powerShellWord + `) +hook( .*)?$`)
)

var (
	quotedPiece  = regexp.MustCompile(posixPiece)
	needsNoQuote = regexp.MustCompile(`^[\w/.:@+-]+$`)
	// PowerShell takes the typographic single quotes for quotes too.
	powerShellQuote = regexp.MustCompile(`['‘’‚‛]`)
	doubledQuote    = regexp.MustCompile(`['‘’‚‛](['‘’‚‛])`)
)

// systemShell returns the shell that clients use on this system.
func systemShell() shell {
	if runtime.GOOS == "windows" {
		return powerShell
	}
	return posix
}

// Quote returns a path as one argument for this system's shell.
func Quote(path string) string {
	if needsNoQuote.MatchString(filepath.ToSlash(path)) {
		return filepath.ToSlash(path)
	}
	return systemShell().quote(path)
}

func (s shell) quote(path string) string {
	path = filepath.ToSlash(path)
	switch {
	case s == powerShell:
		return "'" + powerShellQuote.ReplaceAllString(path, "$0$0") + "'"
	case needsNoQuote.MatchString(path):
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func (s shell) unquote(word string) string {
	if s == powerShell {
		return doubledQuote.ReplaceAllString(word[1:len(word)-1], "$1")
	}
	return quotedPiece.ReplaceAllStringFunc(word, func(piece string) string {
		if piece[0] == '\\' {
			return piece[1:]
		}
		return piece[1 : len(piece)-1]
	})
}

// A commandLine is a shell command that runs a program's subcommand 'hook'.
type commandLine struct {
	shell            shell
	program          string
	variables, flags string // as they are written, less LOAM_HOME
}

func parseCommandLine(text string) (commandLine, bool) {
	if parts := powerShellCommand.FindStringSubmatch(text); parts != nil {
		return commandLine{powerShell, powerShell.unquote(parts[2]), parts[1], parts[3]}, true
	}
	if parts := posixCommand.FindStringSubmatch(text); parts != nil {
		return commandLine{posix, posix.unquote(parts[2]), parts[1], parts[3]}, true
	}
	return commandLine{}, false
}

// launching returns the text of a command that runs l with c's variables and flags, and the shell that it is written for.
// A command with no variable and no quote is the same in every shell, and counts as POSIX.
func (c commandLine) launching(l Launch) (string, shell) {
	s := l.shell
	switch {
	case c.variables != "": // a person wrote them for this shell
		s = c.shell
	case l.Home == "" && needsNoQuote.MatchString(filepath.ToSlash(l.Command)):
		s = posix
	}
	var home string
	if s == powerShell {
		if l.Home != "" {
			home = "$env:LOAM_HOME=" + s.quote(l.Home) + "; "
		}
		return home + c.variables + "& " + s.quote(l.Command) + " hook" + c.flags, s
	}
	if l.Home != "" {
		home = "LOAM_HOME=" + s.quote(l.Home) + " "
	}
	return home + c.variables + s.quote(l.Command) + " hook" + c.flags, s
}
