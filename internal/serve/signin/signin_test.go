package signin

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/time/rate"
)

func configWith(rules ...Rule) Config {
	return Config{Issuer: "https://login.example", URL: "https://loam.example/", ClientID: "page", Rules: rules}
}

func TestTheFirstRuleThatMatchesDecides(t *testing.T) {
	issuer, err := New(configWith(
		Rule{Claims: map[string]string{"email": "Kim@example.com"}, Role: "admin"},
		Rule{Claims: map[string]string{"realm.roles": "dev", "https://a.example/org": "acme"}, Tenant: "acme", Role: "writer"},
		Rule{EmailDomain: "Example.com", Role: "reader", Scope: "/docs/"},
	), "main")
	if err != nil {
		t.Fatal(err)
	}
	for payload, want := range map[string]string{
		`"email": "KIM@example.com", "email_verified": true`:                                     "main admin api ",
		`"email": "kim@example.com", "email_verified": "true", "azp": "cli"`:                     "main admin cli ",
		`"email": "\u212aim@example.com", "email_verified": true`:                                "main reader api docs",
		`"email": "kim@example.com"`:                                                             "",
		`"email": "kim@example.com", "email_verified": "false"`:                                  "",
		`"email": "kim@sub.example.com", "email_verified": true`:                                 "",
		`"realm": {"roles": ["x", "dev"]}, "https://a.example/org": "acme", "client_id": "page"`: "acme writer web ",
		`"realm": {"roles": ["dev"]}`:                                                            "",
		`"realm": {"roles": ["devops"]}, "https://a.example/org": "acme"`:                        "",
		`"sub": "a\nb", "email": "kim@example.com", "email_verified": true`:                      "",
	} {
		var c claims
		if err := json.Unmarshal([]byte(`{"sub": "kim", `+payload+`}`), &c); err != nil {
			t.Fatal(err)
		}
		key, err := issuer.keyOf(c)
		got := strings.Join([]string{key.Tenant, string(key.Role), key.Agent, key.Scope}, " ")
		if want == "" && !errors.Is(err, ErrNotAllowed) || want != "" && (got != want || key.User != "kim") {
			t.Errorf("%s: got %+v and %v, want %q", payload, key, err, want)
		}
	}
}

func TestAMistakeInTheConfigIsNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Config){
		"issuer is missing":        func(c *Config) { c.Issuer = "" },
		"must use https":           func(c *Config) { c.Issuer = "http://login.example" },
		"url must be an address":   func(c *Config) { c.URL = "loam.example" },
		"url has the path /mcp":    func(c *Config) { c.URL += "mcp" },
		"an ID token would pass":   func(c *Config) { c.Audience = "page" },
		"no client_id":             func(c *Config) { c.ClientID, c.ClientSecret = "", "x" },
		"one scope in each item":   func(c *Config) { c.OAuthScopes = []string{"a b"} },
		"there are no rules":       func(c *Config) { c.Rules = nil },
		"rule 1: say whom":         func(c *Config) { c.Rules[0].Everyone = false },
		"it is for everyone":       func(c *Config) { c.Rules[0].EmailDomain = "example.com" },
		`role is ""`:               func(c *Config) { c.Rules[0].Role = "" },
		"no control characters":    func(c *Config) { c.Rules[0].Tenant = "\x01system" },
		"give one whole domain":    func(c *Config) { c.Rules[0] = Rule{EmailDomain: "*.example.com"} },
		"claim group has no value": func(c *Config) { c.Rules[0] = Rule{Claims: map[string]string{"group": ""}, Role: "admin"} },
	} {
		cfg := configWith(Rule{Everyone: true, Role: "reader"})
		spoil(&cfg)
		if _, err := New(cfg, "main"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWithdrawnKeyIsDroppedAtTheNextRenewalThatReachesTheIssuer(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	var publishing atomic.Pointer[oidctest.Server]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if issuer := publishing.Load(); issuer != nil {
			issuer.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer server.Close()
	signing := newSigningKeys(server.Client(), server.URL+"/keys")
	token := oidctest.SignIDToken(private, "old", oidc.EdDSA, "{}")
	afterRenewal := func(issuer *oidctest.Server) error {
		publishing.Store(issuer)
		signing.renewal = rate.NewLimiter(0, 1)
		_, err := signing.verifySignature(t.Context(), token)
		return err
	}

	published := []oidctest.PublicKey{{PublicKey: public, KeyID: "old", Algorithm: oidc.EdDSA}}
	if err := afterRenewal(&oidctest.Server{PublicKeys: published}); err != nil {
		t.Fatal(err)
	}
	if _, err := signing.verifySignature(t.Context(), token); err != nil {
		t.Fatal(err)
	}
	if err := afterRenewal(nil); err != nil {
		t.Errorf("while the issuer is down: %v", err)
	}
	if err := afterRenewal(&oidctest.Server{}); err == nil || isFetchFailure(err) {
		t.Errorf("once the key is withdrawn: %v", err)
	}
}
