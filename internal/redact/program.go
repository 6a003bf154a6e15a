package redact

import "strings"

// A program is a command that takes a password after a flag whose name does not say so.
type program struct {
	flags []string
	// attached says that the password must touch its flag: "mysql -p orders" names a database.
	attached bool
	// after, if set, is what precedes the password within the flag's value.
	after string
	// oneOperand says that the program takes at most one argument that is not a flag, such as a database.
	oneOperand bool
	// runsAnother says that its last arguments are another command.
	runsAnother bool
}

// programs holds each program under its name.
var programs = func() map[string]*program {
	byName := map[string]*program{}
	add := func(p program, names string) {
		for name := range strings.FieldsSeq(names) {
			byName[name] = &p
		}
	}
	add(program{flags: []string{"-p"}, attached: true, oneOperand: true}, "mysql mariadb mysqlsh")
	add(program{flags: []string{"-p"}, attached: true}, `mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump
		mysqlbinlog mariadb-dump mariadb-admin 7z 7za 7zz rar unrar`)
	add(program{flags: []string{"-p"}, oneOperand: true}, "mongo mongosh")
	add(program{flags: []string{"-p"}}, "mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell")
	add(program{flags: []string{"-p"}, runsAnother: true}, "sshpass")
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

// programAt returns the program that word names, or nil.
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
