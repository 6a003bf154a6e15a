// Package hub downloads BERT and ModernBERT models from the Hugging Face Hub, or a mirror of it.
package hub

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/loam-memory/loam/memory"
)

// Options configure a pull. The zero value pulls a public model from huggingface.co.
type Options struct {
	// Endpoint is the Hub's address; the default is https://huggingface.co.
	Endpoint string
	// Token opens private and gated models. Only the endpoint's own host is sent it.
	Token string
	// Progress is told how many of the model's bytes are here. The count falls if a
	// file has to start again.
	Progress func(done, total int64)
	// Waiting is told of each pause that the Hub asks for because of its rate limit.
	Waiting func(time.Duration)
	// Check is given the folder once its files are verified, and may add files to it. If
	// it returns an error, nothing is installed and the download is discarded.
	Check func(dir string) error
	// Transport defaults to [http.DefaultTransport], which uses the environment's proxies.
	Transport http.RoundTripper

	pause time.Duration // before the first retry
}

var namePart = regexp.MustCompile(`^\w([\w.-]{0,94}\w)?$`)

// ValidName reports whether name has the form owner/name, and so is safe in a path or a URL.
func ValidName(name string) bool {
	owner, model, _ := strings.Cut(name, "/")
	return namePart.MatchString(owner) && namePart.MatchString(model) && !strings.Contains(name, "..")
}

// Pull makes dir hold the latest commit of the named model. It downloads only what is
// missing or damaged, and resumes an earlier pull. Pulls to one dir take turns.
//
// The model is put together beside dir and renamed into place, so dir is never partly
// written. Whatever dir held is replaced, and it is absent for an instant meanwhile.
func Pull(ctx context.Context, name, dir string, opts Options) error {
	if !ValidName(name) {
		return memory.Errorf(memory.ErrInvalid,
			"%q is not a model's name; the form is owner/name, as in sentence-transformers/all-MiniLM-L6-v2", name)
	}
	if dir == "" {
		return memory.Errorf(memory.ErrInvalid, "no folder is named for %s", name)
	}
	r, err := newRepo(name, opts)
	if err != nil {
		return err
	}
	files, err := r.files(ctx)
	if err != nil {
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	unlock, err := lock(ctx, beside(dir, ".lock"))
	if err != nil {
		return err
	}
	defer unlock()

	p := &pull{repo: r, opts: opts, files: files, dir: dir, work: beside(dir, ".partial")}
	if !p.isCurrent() {
		if err := p.fetch(ctx); err != nil {
			return err
		}
		err = p.install()
	}
	// Windows may refuse while the old model is open; the next pull tries again.
	_ = os.RemoveAll(p.work)
	return err
}

// lock waits for the lock on a file. The system releases it if the process dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	locked, done := make(chan error, 1), make(chan struct{})
	go func() {
		f, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		locked <- err
		if err == nil {
			<-done
			f.Close()
		}
	}()
	select {
	case err := <-locked:
		return func() { close(done) }, err
	case <-ctx.Done():
		close(done)
		return nil, ctx.Err()
	}
}

// A pull downloads and installs one model. Its caller holds the lock on the model's folder.
type pull struct {
	repo  *repo
	opts  Options
	files []file
	dir   string // where the model is installed
	work  string // where its files are downloaded
}

// isCurrent reports whether dir already is the model, with no file left from another commit.
func (p *pull) isCurrent() bool {
	for _, name := range wanted {
		_, err := os.Stat(filepath.Join(p.dir, name))
		if err == nil && !slices.ContainsFunc(p.files, func(f file) bool { return f.name == name }) {
			return false
		}
	}
	damaged := func(f file) bool { return !f.isAt(filepath.Join(p.dir, f.name)) }
	return !slices.ContainsFunc(p.files, damaged) && (p.opts.Check == nil || p.opts.Check(p.dir) == nil)
}

// partial returns the path to which f is downloaded. The path includes f's checksum,
// so a download is never resumed from another version of the file.
func (p *pull) partial(f file) string {
	return filepath.Join(p.work, f.sum+"-"+url.PathEscape(f.name))
}

// fetch puts a verified copy of each file in the work folder.
func (p *pull) fetch(ctx context.Context) error {
	if err := os.MkdirAll(p.work, 0o700); err != nil {
		return err
	}
	var done, total int64
	for _, f := range p.files {
		total += f.size
	}
	progress := func(n int64) {
		if p.opts.Progress != nil {
			p.opts.Progress(done+n, total)
		}
	}
	for _, f := range p.files {
		var err error
		if installed := filepath.Join(p.dir, f.name); f.isAt(installed) {
			err = copyFile(p.partial(f), installed)
		} else {
			err = p.repo.download(ctx, f, p.partial(f), progress)
		}
		if err != nil {
			return err
		}
		if f.name == configFile {
			if err := p.requireBERT(p.partial(f)); err != nil {
				return errors.Join(err, os.RemoveAll(p.work))
			}
		}
		progress(f.size)
		done += f.size
	}
	return nil
}

func (p *pull) requireBERT(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var config struct {
		Type string `json:"model_type"`
	}
	if json.Unmarshal(data, &config) != nil || config.Type != "bert" && config.Type != "modernbert" {
		return memory.Errorf(memory.ErrInvalid,
			`%s has model_type %q, and only "bert" and "modernbert" can be run; choose a BERT model`, p.repo.name, config.Type)
	}
	return nil
}

// install moves the fetched files into a folder, checks it, and puts it in place of dir.
func (p *pull) install() error {
	staged, err := os.MkdirTemp(p.work, "model")
	if err != nil {
		return err
	}
	for _, f := range p.files {
		path := filepath.Join(staged, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.Rename(p.partial(f), path); err != nil {
			return err
		}
	}
	if p.opts.Check != nil {
		if err := p.opts.Check(staged); err != nil {
			return err
		}
	}
	old := staged + ".old"
	if err := os.Rename(p.dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return memory.Errorf(memory.ErrConflict, "cannot replace the model: %w; stop what is using it and pull again", err)
	}
	if err = os.Rename(staged, p.dir); err != nil {
		_ = os.Rename(old, p.dir) // put the old model back, if there was one
	}
	return err
}
