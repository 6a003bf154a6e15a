package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// wanted lists the files to download, in order. The config comes first, since it may show that the model cannot be run.
var wanted = []string{
	configFile, "tokenizer_config.json", "vocab.txt", "tokenizer.json", "modules.json", "1_Pooling/config.json",
	"sentence_bert_config.json", "config_sentence_transformers.json", weightsFile,
}

var digest = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// A repo is one model on the Hub.
type repo struct {
	name, commit string
	base         *url.URL
	token        string
	http         *http.Client
	pause        time.Duration       // before the first retry
	waiting      func(time.Duration) // may be nil
}

func newRepo(name string, opts Options) (*repo, error) {
	base, err := url.Parse(cmp.Or(opts.Endpoint, "https://huggingface.co"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "the model hub's address is not valid; HF_ENDPOINT has the form https://host")
	}
	token := strings.TrimSpace(opts.Token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, memory.Errorf(memory.ErrInvalid,
			"the token has a space or another character that no token has; check HF_TOKEN, or the saved token")
	}
	redirect := func(next *http.Request, via []*http.Request) error {
		// Left to itself, net/http would pass the token to a subdomain or another port.
		if next.URL.Scheme != base.Scheme || next.URL.Host != base.Host {
			next.Header.Del("Authorization")
		}
		// An LFS file is described by the redirect, and not by the storage it leads to.
		if len(via) == 10 || next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
			return http.ErrUseLastResponse
		}
		return nil
	}
	client := &http.Client{Transport: opts.Transport, CheckRedirect: redirect}
	return &repo{name: name, base: base, token: token, http: client, pause: cmp.Or(opts.pause, time.Second/2), waiting: opts.Waiting}, nil
}

// files finds the latest commit, sets r.commit to it, and describes the files to download from it.
func (r *repo) files(ctx context.Context) ([]file, error) {
	var info struct {
		SHA      string
		Siblings []struct{ RFilename string }
	}
	err := r.retry(ctx, func() error {
		return r.request(ctx, http.MethodGet, "api/models/"+r.name+"/revision/main", 0, func(_ *http.Response, body io.Reader) error {
			data, err := io.ReadAll(io.LimitReader(body, 32<<20))
			if err == nil && (json.Unmarshal(data, &info) != nil || !digest.MatchString(info.SHA)) {
				return r.notHub()
			}
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	r.commit = info.SHA
	has := func(name string) bool { return slices.Contains(info.Siblings, struct{ RFilename string }{name}) }
	switch {
	case !has(configFile):
		return nil, r.lacks(configFile)
	case !has(weightsFile):
		return nil, r.lacks(weightsFile)
	case !has("vocab.txt") && !has("tokenizer.json"):
		return nil, r.lacks("vocab.txt or tokenizer.json")
	}
	var files []file
	for _, name := range wanted {
		if has(name) && (name != "tokenizer.json" || !has("vocab.txt")) {
			f, err := r.describe(ctx, name)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
	}
	return files, nil
}

// describe returns a file's size and checksum. It reads them from the file's headers,
// because mirrors leave checksums out of the model's listing.
func (r *repo) describe(ctx context.Context, name string) (file, error) {
	f := file{name: name, path: r.name + "/resolve/" + r.commit + "/" + name}
	err := r.retry(ctx, func() error {
		return r.request(ctx, http.MethodHead, f.path, 0, func(resp *http.Response, _ io.Reader) (err error) {
			h := resp.Header
			f.sum = strings.Trim(strings.TrimPrefix(cmp.Or(h.Get("X-Linked-Etag"), h.Get("Etag")), "W/"), `"`)
			f.size, err = strconv.ParseInt(cmp.Or(h.Get("X-Linked-Size"), h.Get("Content-Length")), 10, 64)
			if err != nil || f.size < 0 || !digest.MatchString(f.sum) {
				return memory.Errorf(memory.ErrUnavailable,
					"%s gives no size and checksum for %s; check HF_ENDPOINT and any proxy", r.base.Host, name)
			}
			return nil
		})
	})
	return f, err
}

func (r *repo) lacks(what string) error {
	return memory.Errorf(memory.ErrInvalid, "%s has no %s; choose a BERT model that has", r.name, what)
}

func (r *repo) notHub() error {
	return memory.Errorf(memory.ErrUnavailable, "%s does not answer as a model hub does; check HF_ENDPOINT and any proxy", r.base.Host)
}
