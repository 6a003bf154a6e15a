package signin

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-memory/loam/internal/serve/api"
)

// Config is the sign_in section of the config file.
type Config struct {
	// Issuer is the identity provider's address, exactly as its tokens give it.
	Issuer string `yaml:"issuer"`
	// URL is where people reach this server. Tokens are meant for it, or for its /mcp.
	URL string `yaml:"url"`
	// Audience is one more name for this server, for an issuer that does not put the URL in its tokens.
	Audience string `yaml:"audience"`
	// OAuthScopes are what clients are told to ask the issuer for. They grant nothing here: the rules do.
	OAuthScopes []string `yaml:"oauth_scopes"`
	// ClientID is the web page's client at the issuer. Without it, the page takes only keys.
	ClientID string `yaml:"client_id"`
	// ClientSecret is empty for a public client.
	ClientSecret string `yaml:"client_secret"`
	// UserClaim names the claim that becomes the user. The default is sub.
	UserClaim string `yaml:"user_claim"`
	// Rules say who may do what. The first that matches is used.
	Rules []Rule `yaml:"rules"`
}

// oauthScope is the grammar of RFC 6749, section 3.3.
var oauthScope = regexp.MustCompile(`^[!#-\[\]-~]+$`)

func (c Config) check() error {
	if _, err := parseAddress("issuer", c.Issuer); err != nil {
		return err
	}
	server, err := parseAddress("url", c.URL)
	if err != nil {
		return err
	}
	switch {
	case server.Path != "":
		return fmt.Errorf("url has the path %s; give only the scheme, host and port", server.Path)
	case slices.Contains(c.audiences(), c.ClientID):
		return errors.New("client_id is also this server's audience, so an ID token would pass as an access token; " +
			"give the web page a client of its own")
	case c.ClientSecret != "" && c.ClientID == "":
		return errors.New("there is a client_secret, but no client_id")
	case len(c.Rules) == 0:
		return errors.New("there are no rules, so everyone would be refused")
	}
	for _, scope := range c.OAuthScopes {
		if !oauthScope.MatchString(scope) {
			return fmt.Errorf("oauth_scopes has %q; give one scope in each item, with no spaces or quotes", scope)
		}
	}
	for i, rule := range c.Rules {
		if err := rule.check(); err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	return nil
}

// parseAddress parses the setting name, whose value is an address that tokens or signing keys travel to or from.
func parseAddress(name, address string) (*url.URL, error) {
	if address == "" {
		return nil, fmt.Errorf("%s is missing", name)
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.User != nil || strings.ContainsAny(address, `?#"`) {
		return nil, fmt.Errorf("%s must be an address such as https://example.com, with no password, query or fragment", name)
	}
	if u.Scheme != "https" && (u.Scheme != "http" || !api.IsLoopback(u.Host)) {
		return nil, fmt.Errorf("%s is %s; it must use https, except on loopback", name, address)
	}
	return u, nil
}

// audiences returns the names by which a token may be meant for this server.
func (c Config) audiences() []string {
	names := []string{c.URL, c.URL + "/", c.URL + "/mcp"}
	if c.Audience != "" {
		names = append(names, c.Audience)
	}
	return names
}
