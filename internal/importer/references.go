package importer

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// reference matches @path, and also code spans, so that what is in them is passed over.
var reference = regexp.MustCompile("`[^`]*`" + `|(?:\A|[\s(*])@((?:\\ |[^\s()*,;#])*[\w])`)

// references returns the paths that a page brings in with @.
func references(r io.Reader) []string {
	text, _ := decode(io.LimitReader(r, maxRowBytes))
	source, _ := io.ReadAll(text) // an error is reported when the page itself is read
	var targets []string
	var code fence
	for line := range bytes.Lines(withoutHidden(source)) {
		if code.holds(line) || !bytes.ContainsRune(line, '@') {
			continue
		}
		for _, found := range reference.FindAllSubmatch(line, -1) {
			if len(found[1]) > 0 {
				targets = append(targets, strings.ReplaceAll(string(found[1]), `\ `, " "))
			}
		}
	}
	return targets
}

// followReferences adds the pages that the source's instructions bring in with @, if they are inside dir.
func (s *Source) followReferences(dir string) {
	if !slices.ContainsFunc(s.Files, func(f File) bool { return isInstructions(f.Name) }) {
		return
	}
	root, err := os.OpenRoot(dir) // a link cannot lead out of it
	if err != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("did not follow @ references: %v", err))
		return
	}
	s.cleanups = append(s.cleanups, func() { root.Close() })
	known := map[string]bool{}
	for _, file := range s.Files {
		known[path.Clean(file.Name)] = true
	}
	for i := 0; i < len(s.Files); i++ { // the list grows
		from := s.Files[i]
		if from.Format != Markdown || !isInstructions(from.Name) && !from.Place.Included {
			continue
		}
		at := strings.TrimPrefix(path.Clean(from.Name), strings.TrimSuffix(path.Clean(dir), "/")+"/")
		f, err := os.Open(from.Name)
		if err != nil {
			continue // it is reported when the page is read
		}
		targets := references(f)
		f.Close()
		for _, target := range targets {
			targetAt := path.Join(path.Dir(at), target)
			if path.IsAbs(target) || strings.HasPrefix(target, "~") {
				targetAt = "../" + target
			}
			if name := path.Join(dir, targetAt); !known[name] {
				known[name] = true
				s.include(root.FS(), targetAt, name, from, target)
			}
		}
	}
}

// include adds the page at a path of fsys, which the file from refers to as target. Code and data are not followed.
func (s *Source) include(fsys fs.FS, at, name string, from File, target string) {
	if !isPageName(at) && path.Ext(at) != ".txt" {
		return
	}
	info, err := fs.Stat(fsys, at)
	if err != nil || !info.Mode().IsRegular() {
		s.Notes = append(s.Notes, fmt.Sprintf("%s refers to %q, which is not a file in the imported folder; import it by itself",
			from.Name, target))
		return
	}
	place := from.Place
	place.Included = true
	place.Private = place.Private || IsPrivateName(from.Name)
	open := func() (io.ReadCloser, error) { return fsys.Open(at) }
	s.Files = append(s.Files, File{Name: name, Format: Markdown, Size: info.Size(), Place: place, Open: open})
	s.Skipped = slices.DeleteFunc(s.Skipped, func(skipped string) bool { return skipped == name })
}
