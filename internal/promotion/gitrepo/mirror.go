package gitrepo

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	neturl "net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

type remote struct {
	url      string // without credentials
	head     string // the default branch
	settings []setting
	secrets  []string
}

// Mirror creates or refreshes a bare copy, under cacheDir, of the branches at url, which is an
// https, http or ssh URL, or a path. Over HTTP it signs in with token, else with the URL's own
// credentials, else as git is configured to. Credentials never appear in a command's arguments, a
// file or an error.
func Mirror(ctx context.Context, url, cacheDir, token string) (*Repo, error) {
	remote, err := newRemote(url, strings.TrimSpace(token))
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(remote.url))
	dir, err := filepath.Abs(filepath.Join(cacheDir, fmt.Sprintf("%x.git", sum[:10])))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, memory.Errorf(memory.ErrUnavailable,
			"cannot keep a copy of %s: %w; choose a cache folder that is writable", remote.url, err)
	}
	removeStaleLocks(dir)
	r := &Repo{dir: dir, remote: remote}
	if _, err := r.git(ctx, "init", "--bare", "--quiet", "--template="); err != nil {
		return nil, err
	}
	listed, err := r.git(ctx, "ls-remote", "--symref", "--", remote.url, "HEAD")
	if err == nil {
		_, err = r.git(ctx, "fetch", "--quiet", "--prune", "--no-tags", "--update-shallow", "--", remote.url, "+"+heads+"*:"+heads+"*")
	}
	if err != nil {
		return nil, remote.explain(err)
	}
	if rest, ok := strings.CutPrefix(listed, "ref: "+heads); ok {
		remote.head, _, _ = strings.Cut(rest, "\t")
	}
	return r, nil
}

func newRemote(address, token string) (*remote, error) {
	invalid := memory.Errorf(memory.ErrInvalid,
		"the repository's address is not valid; give https://host/owner/name, an ssh address or a path")
	r := &remote{url: address, settings: []setting{
		{"gc.autoDetach", "false"}, {"maintenance.autoDetach", "false"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "120"},
	}}
	host, rest, hasColon := strings.Cut(address, ":")
	switch {
	case address == "" || address[0] == '-' || strings.HasPrefix(rest, ":"):
		return nil, invalid
	case strings.HasPrefix(rest, "//"):
		u, err := neturl.Parse(address)
		if err != nil || u.RawQuery != "" || u.Fragment != "" || u.Scheme != "file" && strings.Contains(u.Path, "@") {
			return nil, invalid // the likely cause is a password that is not escaped
		}
		switch u.Scheme {
		case "http", "https":
			user := u.User
			u.User = nil
			if token != "" {
				user = neturl.UserPassword("x-access-token", token)
			}
			r.url = u.String()
			r.setCredentials(user)
		case "ssh", "file":
			if u.User != nil {
				u.User = neturl.User(u.User.Username())
			}
			r.url = u.String()
		default:
			return nil, invalid
		}
	case !hasColon || strings.ContainsAny(host, `/\`) || filepath.VolumeName(address) != "":
		var err error
		if r.url, err = filepath.Abs(address); err != nil {
			return nil, invalid
		}
	}
	return r, nil
}

func (r *remote) setCredentials(user *neturl.Userinfo) {
	if user == nil {
		return
	}
	password, _ := user.Password()
	basic := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
	r.secrets = []string{basic}
	if password != "" {
		r.secrets = append(r.secrets, password)
	}
	scope := "http." + r.url
	r.settings = append(r.settings,
		setting{scope + ".extraHeader", ""}, // an empty value clears the headers that are configured
		setting{scope + ".extraHeader", "Authorization: Basic " + basic},
		setting{scope + ".followRedirects", "false"}, // git would send the header to the new address
		setting{"credential.helper", ""})
}

// explain says what to do about a failed fetch or push.
func (r *remote) explain(err error) error {
	if _, ok := errors.AsType[*failure](err); !ok {
		return err
	}
	if stderrContains(err, "could not read Username", "Authentication failed", "error: 401", "error: 403", "Permission denied (") {
		return memory.Errorf(memory.ErrForbidden,
			"%s refused access; give a token or key that may read and write it (%s)", r.url, err.Error())
	}
	return fmt.Errorf("%w; check the address %s, and your access to it", err, r.url)
}

// removeStaleLocks deletes the lock files that a killed git left behind, which would block every
// later run.
func removeStaleLocks(dir string) {
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".lock") {
			if info, err := d.Info(); err == nil && time.Since(info.ModTime()) > 10*time.Minute {
				os.Remove(path)
			}
		}
		return nil
	})
}
