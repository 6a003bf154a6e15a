package importer

import (
	"archive/zip"
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// maxUnpackedBytes is the most that an archive may hold, with the archives in it.
const maxUnpackedBytes = 16 << 30

// maxFolderDepth bounds the folders in an archive, since walking them takes quadratic time.
const maxFolderDepth = 100

// maxArchiveDepth is how many archives may lie one inside another, below the path that the user named.
const maxArchiveDepth = 2

// A File is one file to import.
type File struct {
	Name   string
	Format Format
	Place  Place
	// Dir is the folder in which a transcript took place, if that is recorded outside the file.
	Dir string
	// Size is -1 if it is unknown.
	Size int64
	// Open may be called once.
	Open func() (io.ReadCloser, error)
}

// A Source is what one path holds, once [Source.File] or [Source.Folder] is called.
// Its files can be opened until it is closed.
type Source struct {
	Files []File
	// Skipped names the files in a folder or archive that are not to be imported.
	Skipped []string
	// Notes tell of references that were not followed.
	Notes []string

	unpacked uint64
	cleanups []func()
}

// Folder finds the files under dir. A format that is given selects among them.
func (s *Source) Folder(dir string, format Format) error {
	if err := s.walk(os.DirFS(dir), filepath.ToSlash(dir), 0); err != nil {
		return err
	}
	if err := s.choose(format); err != nil {
		return err
	}
	top := path.Clean(filepath.ToSlash(dir)) + "/"
	for i, file := range s.Files {
		if file.Format == Markdown {
			s.Files[i].Place = placeOnDisk(file.Name, strings.TrimPrefix(file.Name, top))
		}
		if file.Format == Gemini && file.Dir == "" { // it may be named above dir
			s.Files[i].Dir = geminiProjectOnDisk(file.Name)
		}
	}
	s.followReferences(filepath.ToSlash(dir))
	return nil
}

// File adds the file that in reads, which is closed when the source is. Its size is -1 if it is unknown.
// A zip archive is searched like a folder. Any other file is read as format, if that is given.
func (s *Source) File(name string, in io.ReadCloser, size int64, format Format) error {
	s.cleanups = append(s.cleanups, func() { in.Close() })
	buffered := bufio.NewReader(in)
	if magic, _ := buffered.Peek(len(zipMagic)); string(magic) == zipMagic {
		var r io.Reader = buffered
		if f, ok := in.(*os.File); ok && size >= 0 {
			r = f
		}
		if err := s.unzip(r, filepath.ToSlash(name), 0); err != nil {
			return err
		}
		return s.choose(format)
	}
	found, r := Recognise(buffered, name)
	open := func() (io.ReadCloser, error) { return io.NopCloser(r), nil }
	s.Files = []File{{Name: filepath.ToSlash(name), Format: cmp.Or(format, found), Size: size, Open: open}}
	if file := &s.Files[0]; file.Format == Gemini && size >= 0 {
		file.Dir = geminiProjectOnDisk(name)
	}
	if file := &s.Files[0]; file.Format == Markdown && size >= 0 && name != "-" {
		fromTop := path.Base(file.Name)
		if filepath.IsLocal(name) {
			fromTop = file.Name
		}
		file.Place = placeOnDisk(name, fromTop)
		s.followReferences(path.Dir(file.Name))
	}
	return nil
}

// Close releases the source's files.
func (s *Source) Close() {
	for _, cleanup := range s.cleanups {
		cleanup()
	}
}

// walk adds the files of fsys, whose name is root. Depth is the number of archives that were found on the way to it.
func (s *Source) walk(fsys fs.FS, root string, depth int) error {
	return fs.WalkDir(fsys, ".", func(at string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := at != "." && isHidden(entry.Name())
		hidden = hidden || isBesideRules(at)
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || entry.IsDir() {
			return nil
		}
		name := path.Join(root, at)
		ext := strings.ToLower(path.Ext(at))
		switch {
		case entry.Type().IsRegular() && ext == ".zip" && depth < maxArchiveDepth:
			return s.addArchive(fsys, at, name, depth+1)
		case entry.Type().IsRegular() && (ext == ".json" || ext == ".jsonl" || isPageName(at)):
			return s.addFile(fsys, at, name, depth)
		}
		s.Skipped = append(s.Skipped, name)
		return nil
	})
}

// isHidden reports whether a search passes over a file or folder of this name.
func isHidden(name string) bool {
	if name == ".cursor" || name == ".claude" || name == ".cursorrules" {
		return false
	}
	return name[0] == '.' || name == "node_modules" || name == "__MACOSX"
}

// isBesideRules reports whether a path is something other than instructions in a coding assistant's folder.
func isBesideRules(at string) bool {
	parent, name := path.Base(path.Dir(at)), path.Base(at)
	return (parent == ".cursor" || parent == ".claude") && name != "rules" && name != "CLAUDE.md"
}

// addArchive adds the files of the archive at a path of fsys.
func (s *Source) addArchive(fsys fs.FS, at, name string, depth int) error {
	f, err := fsys.Open(at)
	if err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, func() { f.Close() })
	if err := s.unzip(f, name, depth); err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	return nil
}

// addFile adds the file at a path of fsys, or skips it if its format is not one to import unasked.
func (s *Source) addFile(fsys fs.FS, at, name string, depth int) error {
	f, err := fsys.Open(at)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	format, _ := Recognise(f, name)
	// An archive that the user did not name may be part of a split export, or anything else.
	// So only conversations are taken from it.
	if format == Rows || depth > 0 && !format.IsChat() {
		s.Skipped = append(s.Skipped, name)
		return nil
	}
	open := func() (io.ReadCloser, error) { return fsys.Open(at) }
	file := File{Name: name, Format: format, Size: info.Size(), Place: placeAt(at), Open: open}
	if format == Gemini {
		file.Dir = geminiProject(fsys, at)
	}
	s.Files = append(s.Files, file)
	return nil
}

var errArchiveTooLarge = fmt.Errorf("the archive unpacks to over the limit of %d GiB; unpack it yourself, and import the folder",
	maxUnpackedBytes>>30)

// asFile returns r if it is a file, and otherwise a temporary copy of it.
func (s *Source) asFile(r io.Reader) (*os.File, error) {
	if f, ok := r.(*os.File); ok {
		return f, nil
	}
	f, err := os.CreateTemp("", "loam-import-")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, doing so now leaves no copy behind if the process is killed.
	_ = os.Remove(f.Name())
	s.cleanups = append(s.cleanups, func() {
		f.Close()
		os.Remove(f.Name())
	})
	n, err := io.Copy(f, io.LimitReader(r, maxUnpackedBytes+1))
	if err != nil {
		return nil, err
	}
	if n > maxUnpackedBytes {
		return nil, errArchiveTooLarge
	}
	return f, nil
}

// unzip adds the files of the archive that r reads.
func (s *Source) unzip(r io.Reader, name string, depth int) error {
	f, err := s.asFile(r) // an archive is read from its end
	if err != nil {
		return err
	}
	info, err := f.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(f, info.Size())
	if err != nil {
		return fmt.Errorf("the archive is damaged or cut short (%w); download it again", err)
	}
	for _, file := range archive.File { // package zip holds each file to the size that it declares
		s.unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1)
		if s.unpacked > maxUnpackedBytes {
			return errArchiveTooLarge
		}
		if strings.Count(file.Name, "/")+strings.Count(file.Name, `\`) > maxFolderDepth {
			return fmt.Errorf("the archive has folders nested over the limit of %d levels; unpack it yourself", maxFolderDepth)
		}
	}
	return s.walk(archive, name, depth)
}

// sessionFolder matches a path in a folder where a coding client keeps the plans and notes of its sessions.
var sessionFolder = regexp.MustCompile(`(?:\A|/)\.(?:copilot/session-state|gemini/tmp)/`)

// choose keeps the files of the given format. With none given, conversations
// exclude the rest: a page beside them is as private as they are, and must not
// become shared facts.
func (s *Source) choose(format Format) error {
	chats := slices.ContainsFunc(s.Files, func(f File) bool { return f.Format.IsChat() || sessionFolder.MatchString(f.Name) })
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool {
		skip := format != "" && f.Format != format || format == "" && chats && !f.Format.IsChat()
		if skip {
			s.Skipped = append(s.Skipped, f.Name)
		}
		return skip
	})
	if len(s.Files) == 0 {
		wanted := cmp.Or(format, "Markdown, conversations or other tool's export")
		return fmt.Errorf("it holds no %s; name a file of JSON or CSV rows itself, and save a workbook as CSV", wanted)
	}
	return nil
}
