// Package llm calls services that speak OpenAI's API, such as Ollama, LiteLLM and llama.cpp.
//
// An error of kind [memory.ErrInvalid] from a call says that the input itself was refused.
// A refused key is [memory.ErrForbidden], and any other failure [memory.ErrUnavailable].
// Errors are safe to log: they hold no key, no input, and of the URL only its host.
package llm

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/loam-memory/loam/memory"
)

// Options configure a client. The zero value works with a service that has one model and no keys.
type Options struct {
	Model  string
	APIKey string
	// Timeout bounds each attempt; the default is a minute. Bound a whole call with its context.
	Timeout time.Duration
	// HTTPClient defaults to [http.DefaultClient]. Redirects are never followed.
	HTTPClient *http.Client
}

// A Client calls one model of one service. It is safe for concurrent use.
type Client struct {
	base *url.URL
	opts Options
	http http.Client
	hold hold

	// wantsCompletionLimit is set once the service has asked for max_completion_tokens in place of max_tokens.
	wantsCompletionLimit atomic.Bool
	// refusesJSONMode is set once the service has refused a response_format, and answered without one.
	refusesJSONMode atomic.Bool
}

// New returns a client of the service at a URL such as "https://api.openai.com/v1". The
// URL may end in /embeddings or /chat/completions, and a bare host means its /v1. New
// makes no request.
func New(address string, opts Options) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, memory.Errorf(memory.ErrInvalid, "the model service's address is not valid; the form is https://host/v1")
	}
	base.Path = cmp.Or(strings.TrimRight(base.Path, "/"), "/v1")
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/embeddings"), "/chat/completions")
	opts.APIKey = strings.TrimSpace(opts.APIKey)
	if strings.ContainsFunc(opts.APIKey, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, memory.Errorf(memory.ErrInvalid, "the API key has a line break or another control character")
	}
	if opts.Timeout < 0 {
		return nil, memory.Errorf(memory.ErrInvalid, "the time-out is negative; leave it zero for the default")
	}
	opts.Timeout = cmp.Or(opts.Timeout, time.Minute)
	c := &Client{base: base, opts: opts, http: *cmp.Or(opts.HTTPClient, http.DefaultClient)}
	c.hold.host = base.Host
	// A redirect would turn a POST into a GET, or take the key and the text elsewhere.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// Service returns the host and base path of the service. They are the same however its URL was written.
func (c *Client) Service() string { return strings.ToLower(c.base.Host) + c.base.Path }

// Host returns the host of the service, which is the only part of its URL that is safe to show.
func (c *Client) Host() string { return c.base.Host }

func (c *Client) unavailable(format string, args ...any) error {
	return c.errorf(memory.ErrUnavailable, format, args...)
}

func (c *Client) errorf(kind error, format string, args ...any) error {
	return memory.Errorf(kind, "the model service at %s "+format, append([]any{c.base.Host}, args...)...)
}
