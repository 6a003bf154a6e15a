package redact

import (
	"slices"
	"strings"
)

// A program is a command that takes a password after a flag whose name does not say so.
type program struct {
	flags []string
	// attached says that the password must touch its flag: "mysql -p orders" names a database.
	attached bool
	// after, if set, is what precedes the password within the flag's value.
	after string
}

// programs holds each program under its name.
var programs = func() map[string]*program {
	byName := map[string]*program{}
	add := func(p program, names string) {
		for name := range strings.FieldsSeq(names) {
			byName[name] = &p
		}
	}
	add(program{flags: []string{"-p"}, attached: true}, `mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump
		mysqlbinlog mysqlsh mariadb mariadb-dump mariadb-admin 7z 7za 7zz rar unrar`)
	add(program{flags: []string{"-p"}}, "sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell")
	add(program{flags: []string{"-P"}}, "sqlcmd bcp osql ipmitool mosquitto_pub mosquitto_sub zip unzip")
	add(program{flags: []string{"-a", "--pass"}}, "redis-cli valkey-cli redis-benchmark")
	add(program{flags: []string{"-w"}}, "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd")
	add(program{flags: []string{"-storepass", "-keypass", "-srcstorepass", "-deststorepass"}}, "keytool jarsigner")
	add(program{flags: []string{"-pass", "-passin", "-passout", "-password"}, after: "pass:"}, "openssl")
	add(program{flags: []string{"-U", "--user"}, after: "%"}, "smbclient rpcclient")
	return byName
}()

// loginProgram is "docker login" and the like.
var loginProgram = &program{flags: []string{"-p"}}

// programAt returns the program that word runs, or nil.
func programAt(s string, word span) *program {
	before, after := s[:word.start], strings.TrimPrefix(s[word.end:], ".exe")
	isOtherPath := strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "bin/") && !strings.HasSuffix(before, "./")
	if !blank.at(after, 0) || isOtherPath {
		return nil
	}
	if word.of(s) == "login" {
		owner := withQualifier(s, word)
		tool := s[owner.start:max(owner.start, word.start-1)]
		if isOneOf(tool, "docker", "podman", "buildah", "skopeo", "nerdctl", "registry", "oc", "az", "cf") {
			return loginProgram
		}
	}
	return programs[word.of(s)]
}

// command follows the command line that word is part of, and masks the password that word may introduce.
func (m *masker) command(word span) {
	s := m.text
	if s[word.start] != '-' {
		if p := programAt(s, word); p != nil {
			m.program, m.commandRead = p, word.end
		} else if isOneOf(word.of(s), "ssh", "scp", "sftp", "rsync") {
			m.program = nil // what sshpass runs has its own -p
		}
		return
	}
	if m.program == nil || !blank.at(s, word.start-1) {
		return
	}
	if hasCommandEnd(s, span{m.commandRead, word.start}) {
		m.program = nil
		return
	}
	m.commandRead = word.start
	if secret, ok := m.program.password(s, word); ok {
		m.hide(secret, "command password")
	}
}

// hasCommandEnd reports whether a command, or the sentence that quotes one, ends within part of s.
func hasCommandEnd(s string, part span) bool {
	for i := part.start; i < part.end; i++ {
		switch s[i] {
		case '|', ';', '&', '`':
			return true
		case '.', ',':
			if blank.at(s, i+1) && !blank.at(s, i-1) {
				return true
			}
		case '\n':
			if !strings.HasSuffix(strings.TrimSuffix(s[:i], "\r"), `\`) {
				return true
			}
		}
	}
	return false
}

// password returns the password that word gives, if word is one of the program's flags.
func (p *program) password(s string, word span) (secret span, ok bool) {
	which := slices.IndexFunc(p.flags, func(flag string) bool {
		return word.of(s) == flag || len(flag) == 2 && strings.HasPrefix(word.of(s), flag)
	})
	if which < 0 || isOneOf(word.of(s), "-print", "-prune", "-perm", "-path") { // find . -name mysql -print
		return span{}, false
	}
	flagEnd := word.start + len(p.flags[which])
	start := blank.skip(s, flagEnd)
	attached := start == flagEnd
	if p.attached && !attached || strings.HasPrefix(s[start:], "-") {
		return span{}, false
	}

	// In a shell, a word may follow the closing quote.
	secret, _ = quoted(upTo(s, start, 2*lookahead), start)
	isQuoted := secret.end > secret.start
	if isQuoted && (blank.at(s, secret.start) || s[secret.start] == '+') {
		return span{}, false // the quote ends a string of code: "mysql -p" + password + " orders"
	}
	if !isQuoted {
		start = skipAny(s, start, "=")
		end := bare.skip(upTo(s, start, 2*lookahead), start)
		secret = span{start, start + len(strings.TrimRight(s[start:end], ".,;)"))}
	}
	at := strings.Index(secret.of(s), p.after)
	if at < 0 {
		return span{}, false
	}
	secret.start += at + len(p.after)

	v := secret.of(s)
	// docker run --name mysql -p3306:3306/tcp
	isPorts := strings.Contains(v, ":") && !letter.any(strings.TrimSuffix(v, "/tcp"))
	if len(v) < 3 || isPorts || !isGivenPassword(v) {
		return span{}, false
	}
	// A plain word after the flag may be prose about the flag.
	next := nextWord(upTo(s, secret.end, lookahead), secret.end).of(s)
	inCommand := endsCommand(s, secret.end) || isOneOf(next, "ssh", "scp", "sftp", "rsync")
	return secret, attached || isQuoted || p.after != "" || inCommand || looksChosen(v) || digit.all(v)
}
