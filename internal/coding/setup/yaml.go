package setup

import (
	"errors"
	"regexp"

	"github.com/goccy/go-yaml"
)

// A Setting is a top-level key of Loam's config.yaml.
type Setting struct {
	Key, Value string
	// Shown stands for the value in a Change.
	Shown string
}

// Save writes settings to Loam's config file, which only its owner may then read.
func Save(file string, settings []Setting, dryRun bool) Change {
	d := read(file)
	for _, s := range settings {
		d.edit(path{s.Key}, s.Value, "+ "+s.Key+" = "+s.Shown)
	}
	return d.save("", secret, dryRun)
}

// yamlSyntax sets top-level keys whose values fit on one line.
type yamlSyntax struct{}

func (yamlSyntax) decode(text string) (data map[string]any, _ error) {
	if yaml.Unmarshal([]byte(text), &data) != nil {
		return nil, errors.New("it is not valid YAML; mend that")
	}
	return data, nil
}

func (yamlSyntax) put(d *document, at path, value any) (string, error) {
	const (
		doubleQuoted  = `[ \t]+"(?:[^"\\\n]|\\.)*"`
		singleQuoted  = `[ \t]+'(?:[^'\n]|'')*'`
		commentAndEnd = `(?:[ \t]+#.*)?[ \t]*\r?$`
	)
	key := `(?m)^["']?` + at.String() + `["']?[ \t]*:`
	line := regexp.MustCompile(key + `(` + doubleQuoted + `|` + singleQuoted + `|.*?)` + commentAndEnd)
	if found := line.FindStringSubmatchIndex(d.text); found != nil {
		return d.text[:found[2]] + " " + compact(value) + d.text[found[3]:], nil
	}
	return d.withLines(at.String() + ": " + compact(value)), nil
}
