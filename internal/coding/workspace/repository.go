package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-memory/loam/policy"
)

// A repository is what git tells of one, apart from its pinned scope.
type repository struct {
	// id is a digest that is the same for every clone and worktree, and differs between repositories.
	id string
	// host is that of the origin remote. It is empty if there is no remote, or if the remote is a folder.
	host      string
	hasRemote bool
	// firstScope is the name that the first release gave it, which other repositories may share.
	firstScope string
	// usualScope is its name if it has no memories yet, and no other repository has taken that name.
	usualScope string
}

// readRepository describes the repository that dir is in.
func readRepository(ctx context.Context, dir, remote string) (repository, error) {
	// Every worktree of a repository has the same common folder.
	common, err := git(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return repository{}, err
	}
	return describe(filepath.Clean(common), remote), nil
}

// Origin identifies the origin remote of the repository whose top folder is top, or returns "" if it has none.
// It is the same for every clone, whichever protocol and letter case that was made with.
func Origin(ctx context.Context, top string) string {
	remote, _ := git(ctx, top, "config", "--get", "remote.origin.url") // fails if it is not set
	repo, err := readRepository(ctx, top, remote)
	if err != nil || !repo.hasRemote {
		return ""
	}
	return repo.id
}

func describe(commonDir, remote string) repository {
	if filepath.Base(commonDir) == ".git" {
		commonDir = filepath.Dir(commonDir)
	}
	folder := strings.TrimSuffix(filepath.Base(commonDir), ".git")
	name := remoteName(remote)
	r := repository{hasRemote: name != "", firstScope: repoScope(cmp.Or(name, folder))}
	r.usualScope = r.firstScope
	host, path := splitRemote(remote)
	switch {
	case !r.hasRemote:
		r.id = digest(commonDir)
		if slices.Contains([]string{".bare", ".repo", ".gitdir"}, folder) {
			r.usualScope = repoScope(filepath.Base(filepath.Dir(commonDir)))
		}
	case host == "":
		if !filepath.IsAbs(path) {
			path = filepath.Join(commonDir, path)
		}
		r.id = digest(strings.Join(pathSegments(filepath.ToSlash(path)), "/"))
	default:
		r.host, path = canonicalRemote(host, path)
		r.id = digest(r.host + "/" + path)
		r.usualScope = repoScope(path)
	}
	return r
}

// uniqueScope is the repository's name when another has taken the usual one. It is a sibling
// of that name, since a scope below it would read the other's memories.
func (r repository) uniqueScope() string { return r.usualScope + "-" + r.id[:6] }

func repoScope(name string) string { return policy.NormalizeScope("repo/" + name) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// remoteName returns "owner/name" from a remote's URL, and never its host or credentials.
func remoteName(url string) string {
	_, path := splitRemote(url)
	segments := pathSegments(path)
	return strings.Join(segments[max(0, len(segments)-2):], "/")
}

// splitRemote returns a remote's host, without credentials or port, and its path. A folder has no host.
func splitRemote(url string) (host, path string) {
	path = strings.ReplaceAll(strings.TrimSpace(url), `\`, "/")
	if _, rest, ok := strings.Cut(path, "://"); ok {
		host, path, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
		host, _, _ = strings.Cut(host, ":")
		path = "/" + path
	} else if before, rest, ok := strings.Cut(path, ":"); ok && !strings.Contains(before, "/") {
		path = rest
		if isDrive := len(before) == 1; !isDrive {
			host = before[strings.LastIndexByte(before, '@')+1:]
		}
	}
	path, _, _ = strings.Cut(path, "?")
	return host, path
}

// pathSegments returns the parts of a remote's path that say which repository it is.
func pathSegments(path string) []string {
	segments := slices.DeleteFunc(strings.Split(path, "/"), func(s string) bool {
		return slices.Contains([]string{"", ".", "..", "~", ".git", "_git"}, s)
	})
	if last := len(segments) - 1; last >= 0 {
		segments[last] = strings.TrimSuffix(segments[last], ".git")
	}
	return segments
}

// canonicalRemote returns one spelling of the several addresses that a host gives a repository.
func canonicalRemote(host, path string) (string, string) {
	host = strings.ToLower(host)
	for _, prefix := range []string{"www.", "ssh.", "altssh."} {
		host = strings.TrimPrefix(host, prefix)
	}
	// An alias in ssh's config, as people have for a second account: github-work, or github.com-work.
	for _, known := range []string{"github.com", "gitlab.com", "bitbucket.org"} {
		brand, _, _ := strings.Cut(known, ".")
		if strings.HasPrefix(host, known+"-") || !strings.Contains(host, ".") && strings.Contains(host, brand) {
			host = known
		}
	}
	segments := pathSegments(strings.ToLower(path))
	// Azure DevOps starts its SSH paths with v3, and Bitbucket Server its HTTPS paths with scm.
	if len(segments) > 2 && (segments[0] == "v3" || segments[0] == "scm") {
		segments = segments[1:]
	}
	if organisation, ok := strings.CutSuffix(host, ".visualstudio.com"); ok {
		host = "dev.azure.com"
		segments = slices.DeleteFunc(segments, func(s string) bool { return s == "defaultcollection" })
		if organisation != "vs-ssh" {
			segments = slices.Insert(segments, 0, organisation)
		}
	}
	return host, strings.Join(segments, "/")
}
