// Package signin lets people use a server through their OpenID Connect issuer. The server is an OAuth
// resource server: it checks the issuer's access tokens, and issues none. A node keeps only what the issuer publishes.
package signin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/memory"
)

var (
	// ErrIssuerDown is all that a caller is told when the issuer fails. The error that wraps it has the cause.
	ErrIssuerDown = api.NewProblem(http.StatusServiceUnavailable, "the server cannot reach the identity provider; try again")
	// ErrExpired is for a token that was good once.
	ErrExpired = memory.Errorf(memory.ErrIdentityRequired, "the access token has expired; sign in again")
	// ErrNotAllowed is wrapped by the refusal of a person whose token is good.
	ErrNotAllowed = errors.New("the identity provider knows you, but you may not use this server")
)

// unnamedAgent is the agent of a token that names no client.
const unnamedAgent = "api"

// An Issuer is the identity provider that a server trusts, with the rules for its people.
type Issuer struct {
	config    Config
	discovery *discovery
}

// New checks a config, and does not call the issuer. A rule that names no tenant gets defaultTenant.
func New(cfg Config, defaultTenant string) (*Issuer, error) {
	cfg.URL = strings.TrimSuffix(cfg.URL, "/")
	cfg.UserClaim = cmp.Or(cfg.UserClaim, "sub")
	cfg.Rules = slices.Clone(cfg.Rules)
	for i := range cfg.Rules {
		cfg.Rules[i].Tenant = cmp.Or(cfg.Rules[i].Tenant, defaultTenant)
	}
	if err := cfg.check(); err != nil {
		return nil, err
	}
	return &Issuer{config: cfg, discovery: newDiscovery(cfg.Issuer)}, nil
}

// Tenants returns the tenant of each rule.
func (i *Issuer) Tenants() (tenants []string) {
	for _, rule := range i.config.Rules {
		tenants = append(tenants, rule.Tenant)
	}
	return tenants
}

// Check returns what an access token allows, as a key that is not stored. All of a person's tokens give the same ID.
func (i *Issuer) Check(ctx context.Context, accessToken string) (keys.Key, error) {
	c, err := i.verify(ctx, accessToken)
	if err != nil {
		return keys.Key{}, err
	}
	return i.keyOf(c)
}

// verify returns the claims of an access token that the issuer made for this server.
func (i *Issuer) verify(ctx context.Context, accessToken string) (claims, error) {
	if strings.Count(accessToken, ".") != 2 {
		return nil, memory.Errorf(memory.ErrIdentityRequired, "that is neither an API key nor an access token in the form of a JWT")
	}
	found, err := i.discovery.provider(ctx)
	if err != nil {
		return nil, err
	}
	token, err := found.verify(ctx, accessToken)
	if err != nil {
		return nil, err
	}
	c, err := claimsOf(token)
	if err != nil {
		return nil, invalidToken(err)
	}
	isForThisServer := func(audience string) bool { return slices.Contains(i.config.audiences(), audience) }
	isForThePage := i.HasPageClient() && slices.Contains(token.Audience, i.config.ClientID)
	switch {
	case isForThePage || token.AccessTokenHash != "":
		return nil, invalidToken(errors.New("it is an ID token"))
	case !slices.ContainsFunc(token.Audience, isForThisServer):
		return nil, invalidToken(fmt.Errorf("its audience is %q, not %s", token.Audience, cmp.Or(i.config.Audience, i.config.URL)))
	case token.Subject == "":
		return nil, invalidToken(errors.New("it has no subject"))
	case c["cnf"] != nil:
		return nil, invalidToken(errors.New("it is bound to its client's key, and this server takes only bearer tokens"))
	}
	return c, nil
}

// claimsOf keeps numbers as they were written, since a rule compares them as text.
func claimsOf(token *oidc.IDToken) (c claims, _ error) {
	var payload json.RawMessage
	if err := token.Claims(&payload); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber()
	err := decoder.Decode(&c)
	return c, err
}

// keyOf applies the rules to the claims of a good token.
func (i *Issuer) keyOf(c claims) (keys.Key, error) {
	c.settleEmail()
	user := c.text(i.config.UserClaim)
	if user == "" && i.config.UserClaim == emailClaim {
		return keys.Key{}, notAllowed("your token has no verified email address")
	}
	if strings.TrimSpace(user) == "" {
		return keys.Key{}, notAllowed("your token has no text in the claim " + i.config.UserClaim + ", which names the user")
	}
	first := slices.IndexFunc(i.config.Rules, func(r Rule) bool { return r.matches(c) })
	if first < 0 {
		return keys.Key{}, notAllowed("no rule matches " + user)
	}
	agent := cmp.Or(c.text("client_id"), c.text("azp"), unnamedAgent)
	if agent == i.config.ClientID {
		agent = "web"
	}
	key := i.config.Rules[first].key(user, agent)
	if err := key.Validate(); err != nil {
		return keys.Key{}, notAllowed(err.Error())
	}
	subject := sha256.Sum256([]byte(c.text("sub"))) // the ID is logged, and a log names no user
	key.ID = fmt.Sprintf("person-%x", subject[:8])
	return key, nil
}

func invalidToken(cause error) error {
	return memory.Errorf(memory.ErrIdentityRequired, "the access token is refused: %w", cause)
}

func notAllowed(why string) error {
	return memory.Errorf(memory.ErrForbidden, "%w: %s", ErrNotAllowed, why)
}

func issuerDown(cause error) error { return fmt.Errorf("%w: %w", ErrIssuerDown, cause) }
