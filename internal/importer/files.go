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
	"slices"
	"strings"
)

// maxUnpackedBytes is the most that an archive may hold, with the archives in it.
const maxUnpackedBytes = 16 << 30

// maxFolderDepth bounds the folders in an archive, since walking them takes quadratic time.
const maxFolderDepth = 100

// A File is one file to import.
type File struct {
	Name   string
	Format Format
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

	unpacked uint64
	cleanups []func()
}

// Folder finds the files under dir. A format that is given selects among them.
func (s *Source) Folder(dir string, format Format) error {
	return cmp.Or(s.walk(os.DirFS(dir), filepath.ToSlash(dir), 0), s.choose(format))
}

// File takes in, whose size is -1 if it is unknown, and closes it with the source.
// A zip archive is taken as a folder. On any other file, a format that is given is forced.
func (s *Source) File(name string, in io.ReadCloser, size int64, format Format) error {
	s.cleanups = append(s.cleanups, func() { in.Close() })
	buffered := bufio.NewReader(in)
	if magic, _ := buffered.Peek(4); string(magic) == "PK\x03\x04" {
		var r io.Reader = buffered
		if f, ok := in.(*os.File); ok && size >= 0 {
			r = f
		}
		return cmp.Or(s.unzip(r, filepath.ToSlash(name), 0), s.choose(format))
	}
	found, r := Recognise(buffered, name)
	s.Files = []File{{filepath.ToSlash(name), cmp.Or(format, found), size, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}}
	return nil
}

// Close releases the source's files.
func (s *Source) Close() {
	for _, cleanup := range s.cleanups {
		cleanup()
	}
}

// walk recognises the files of fsys, which lies within depth others.
func (s *Source) walk(fsys fs.FS, root string, depth int) error {
	return fs.WalkDir(fsys, ".", func(at string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, ext := path.Join(root, at), strings.ToLower(path.Ext(at))
		hidden := at != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || entry.Name() == "__MACOSX")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		case !entry.Type().IsRegular() || !slices.Contains([]string{".json", ".jsonl", ".md", ".markdown", ".zip"}, ext) || ext == ".zip" && depth > 1:
			s.Skipped = append(s.Skipped, name)
			return nil
		}
		f, err := fsys.Open(at)
		if err != nil {
			return err
		}
		if ext == ".zip" {
			s.cleanups = append(s.cleanups, func() { f.Close() })
			if err := s.unzip(f, name, depth+1); err != nil {
				return fmt.Errorf("%s: %w", at, err)
			}
			return nil
		}
		defer f.Close()
		info, err := f.Stat()
		if err != nil {
			return err
		}
		// An archive that was not named may be a part of a split export, or anything else.
		if format, _ := Recognise(f, name); format == Rows || depth > 0 && !format.IsChat() {
			s.Skipped = append(s.Skipped, name)
		} else {
			s.Files = append(s.Files, File{name, format, info.Size(), func() (io.ReadCloser, error) { return fsys.Open(at) }})
		}
		return nil
	})
}

var errArchiveTooLarge = fmt.Errorf("the archive unpacks to over the limit of %d GiB; unpack it yourself, and import the folder", maxUnpackedBytes>>30)

func (s *Source) unzip(r io.Reader, name string, depth int) (err error) {
	f, ok := r.(*os.File)
	if !ok { // an archive is read from its end
		if f, err = os.CreateTemp("", "loam-import-"); err != nil {
			return err
		}
		_ = os.Remove(f.Name()) // where an open file can be removed, a kill then leaves no copy
		s.cleanups = append(s.cleanups, func() { f.Close(); os.Remove(f.Name()) })
		if n, err := io.Copy(f, io.LimitReader(r, maxUnpackedBytes+1)); err != nil || n > maxUnpackedBytes {
			return cmp.Or(err, errArchiveTooLarge)
		}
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
		if s.unpacked += min(file.UncompressedSize64, maxUnpackedBytes+1); s.unpacked > maxUnpackedBytes {
			return errArchiveTooLarge
		}
		if strings.Count(file.Name, "/")+strings.Count(file.Name, `\`) > maxFolderDepth {
			return fmt.Errorf("the archive has folders nested over the limit of %d levels; unpack it yourself", maxFolderDepth)
		}
	}
	return s.walk(archive, name, depth)
}

// choose keeps the files of the given format. With none given, conversations
// exclude the rest: a page beside them is as private as they are, and must not
// become shared facts.
func (s *Source) choose(format Format) error {
	chats := slices.ContainsFunc(s.Files, func(f File) bool { return f.Format.IsChat() })
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool {
		skip := format != "" && f.Format != format || format == "" && chats && !f.Format.IsChat()
		if skip {
			s.Skipped = append(s.Skipped, f.Name)
		}
		return skip
	})
	if len(s.Files) == 0 {
		return fmt.Errorf("it holds no %s; name a file of JSON or CSV rows itself, and save a workbook as CSV", cmp.Or(format, "Markdown, conversations or other tool's export"))
	}
	return nil
}
