package redact

import (
	"slices"
	"strings"
)

// A commandLine is what has been read so far of a command that may hold a password. Notes
// put commands in the middle of sentences, so any mention of a program starts one. What
// comes before and after the name shows whether a later flag really is that program's.
type commandLine struct {
	program *program // nil if no command is being read
	// end is how far the text is known to belong to the command.
	end int
	// isFlagValue says that the program's name followed a flag, as in "docker run --name mongo".
	isFlagValue bool
	// plainWords counts the lower-case words after the name, other than the values of flags.
	plainWords int
}

// command follows the command line that word is part of, and masks the password that word may introduce.
func (m *masker) command(word span) {
	line := &m.commandLine
	line.readUpTo(m.text, word.start)
	if word.start < line.end {
		// The word is in a quoted argument, which may be a command of its own.
		line = &m.quotedCommandLine
		line.readUpTo(m.text, word.start)
	} else {
		m.quotedCommandLine = commandLine{}
	}

	if m.text[word.start] != '-' {
		line.readWord(m.text, word)
	} else if secret, ok := line.password(m.text, word); ok {
		m.hide(secret, "command password")
	}
}

// readUpTo extends the command to offset, or beyond it to the end of a quoted argument.
// If the command ends first, c is cleared.
func (c *commandLine) readUpTo(s string, offset int) {
	for c.program != nil && c.end < offset {
		if end, ok := quotedArgumentEnd(s, c.end); ok {
			c.end = end
		} else if isCommandEnd(s, c.end) {
			*c = commandLine{}
		} else {
			c.end++
		}
	}
}

// readWord takes in a word that is not a flag.
func (c *commandLine) readWord(s string, word span) {
	named := programAt(s, word)
	if named == nil && c.program == nil {
		return
	}
	text := word.of(s)
	isValue := followsFlag(s, word.start)
	switch {
	case isValue && c.program != nil && !c.program.runsAnother && !c.isFlagValue:
		// In "mysql -u mongo", mongo is a user.
	case named != nil:
		*c = commandLine{program: named, end: word.end, isFlagValue: isValue}
	case isSSHProgram(text):
		*c = commandLine{} // what sshpass runs has its own -p
	case isOneOf(text, "with", "using"):
		c.plainWords = 0 // "log in to mysql as root with -p…"
	case !isValue && lower.all(text) && blank.at(s, word.start-1) && blank.at(s, word.end):
		c.plainWords++
	}
}

// hasBecomeProse reports whether more plain words have followed the program's name than
// its commands usually have, as in "test mysql with go test".
func (c *commandLine) hasBecomeProse() bool {
	if c.program.oneOperand {
		return c.plainWords > 1
	}
	return c.plainWords > 2
}

// password returns the password that word gives, if word is one of the program's flags.
func (c *commandLine) password(s string, word span) (secret span, ok bool) {
	if c.program == nil || !startsArgument(s, word.start) {
		return span{}, false
	}
	flagEnd, ok := c.program.flagEnd(s, word)
	if !ok {
		return span{}, false
	}
	start := blank.skip(s, flagEnd)
	attached := start == flagEnd
	if c.program.attached && !attached {
		return span{}, false
	}
	secret, isQuoted := argumentAt(s, start)
	at := strings.Index(secret.of(s), c.program.after)
	if at < 0 {
		return span{}, false
	}
	secret.start += at + len(c.program.after)

	v := secret.of(s)
	if len(v) < 3 || isPortMapping(v) || !isGivenPassword(v) {
		return span{}, false
	}
	if isQuoted || c.program.after != "" {
		return secret, true
	}
	if c.belongsToAnotherProgram(v, attached) {
		return span{}, false
	}
	// A plain word after the flag may be prose about the flag.
	next := nextWord(upTo(s, secret.end, lookahead), secret.end).of(s)
	inCommand := endsCommand(s, secret.end) || isSSHProgram(next)
	return secret, attached || inCommand || looksChosen(v) || digit.all(v)
}

// belongsToAnotherProgram reports whether a flag with the value v is more likely
// another program's, because this one was only mentioned.
func (c *commandLine) belongsToAnotherProgram(v string, attached bool) bool {
	isPort := digit.all(v) && len(v) <= len("65535")
	// Read as -p, the flag -parallel=4 has the value "arallel=4".
	name, _, hasValue := strings.Cut(v, "=")
	isLongFlag := attached && lower.all(name)
	switch {
	case c.hasBecomeProse():
		return isPort || isLongFlag || lower.all(v)
	case c.isFlagValue:
		return isPort || isLongFlag && hasValue
	}
	return c.plainWords > 0 && isLongFlag && hasValue
}

// flagEnd returns where the flag ends, if word is one of the program's or begins with a one-letter one.
func (p *program) flagEnd(s string, word span) (end int, ok bool) {
	text := word.of(s)
	if slices.Contains([]string{"-print", "-prune", "-perm", "-path"}, text) { // find . -name mysql -print
		return 0, false
	}
	for _, flag := range p.flags {
		if text == flag || len(flag) == 2 && strings.HasPrefix(text, flag) {
			return word.start + len(flag), true
		}
	}
	return 0, false
}

// isPortMapping reports whether v is what Docker takes after -p, such as 3306:3306/tcp.
func isPortMapping(v string) bool {
	ports := strings.TrimSuffix(strings.TrimSuffix(v, "/tcp"), "/udp")
	return ports != v && digit.all(ports) || strings.Contains(ports, ":") && !letter.any(ports)
}

func isSSHProgram(name string) bool { return isOneOf(name, "ssh", "scp", "sftp", "rsync") }
