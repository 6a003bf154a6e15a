package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// A file is one of a model's files at one commit.
type file struct {
	name string // within the model
	path string // on the Hub
	size int64
	sum  string // the SHA-256 of an LFS file, and otherwise its git blob id
}

// isAt reports whether path holds exactly f.
func (f file) isAt(path string) bool {
	header := fmt.Sprintf("blob %d\x00", f.size)
	if len(f.sum) == 2*sha1.Size {
		return hashFile(sha1.New(), header, path) == f.sum
	}
	// A repository can have SHA-256 blob ids too.
	return hashFile(sha256.New(), "", path) == f.sum || hashFile(sha256.New(), header, path) == f.sum
}

// hashFile hashes header and then a file. It returns "" if the file cannot be read.
func hashFile(h hash.Hash, header, path string) string {
	in, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer in.Close()
	if _, err := io.Copy(h, io.MultiReader(strings.NewReader(header), in)); err != nil {
		return ""
	}
	return hex.EncodeToString(h.Sum(nil))
}

// download completes and verifies the copy of f at path.
func (r *repo) download(ctx context.Context, f file, path string, progress func(int64)) error {
	_, err := os.Stat(path)
	resumed := err == nil
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	err = r.fill(ctx, f, out, progress)
	if err := errors.Join(err, out.Sync(), out.Close()); err != nil {
		return err
	}
	if f.isAt(path) {
		return nil
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	if resumed { // the damage may have been in the part from before
		return r.download(ctx, f, path, progress)
	}
	return memory.Errorf(memory.ErrUnavailable,
		"%s of %s does not match its checksum, and was discarded; pull again, and check any proxy or mirror", f.name, r.name)
}

// fill appends to out until it has f's size, and reconnects for as long as each connection brings more bytes.
func (r *repo) fill(ctx context.Context, f file, out *os.File, progress func(int64)) error {
	have, err := out.Seek(0, io.SeekEnd)
	receive := func(resp *http.Response, body io.Reader) error {
		if resp.StatusCode != http.StatusPartialContent { // Range was ignored
			if _, err := out.Seek(0, io.SeekStart); err != nil {
				return err
			}
			have = 0
		}
		for have < f.size {
			n, err := io.CopyN(out, body, min(256<<10, f.size-have))
			have += n
			progress(have)
			if errors.Is(err, io.EOF) {
				return temporaryError{memory.Errorf(memory.ErrUnavailable, "%s sent only part of %s; pull again", r.base.Host, f.name)}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for err == nil && have < f.size {
		before := have
		err = r.retry(ctx, func() error {
			err := r.request(ctx, http.MethodGet, f.path, have, receive)
			if _, temporary := errors.AsType[temporaryError](err); temporary && have > before {
				return nil // start again, with a fresh count of attempts
			}
			return err
		})
	}
	return err
}

func copyFile(to, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Sync(), out.Close())
}
