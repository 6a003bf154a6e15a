package signin

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/loam-memory/loam/memory"
)

// CallbackPath is where the issuer sends a browser back to.
const CallbackPath = "/sign-in/callback"

// HasPageClient reports whether the web page can sign in through the issuer.
func (i *Issuer) HasPageClient() bool { return i.config.ClientID != "" }

// AuthorizationURL returns where a browser goes to sign in. It comes back with the state, and a code for [Issuer.Redeem].
func (i *Issuer) AuthorizationURL(ctx context.Context, state, verifier string) (string, error) {
	client, err := i.pageClient(ctx)
	if err != nil {
		return "", err
	}
	return client.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier), i.resource()), nil
}

// Redeem exchanges a code for an access token, which it does not check. The page has no use for the ID token:
// it sends the access token as any client would, so a person has the same rights everywhere.
func (i *Issuer) Redeem(ctx context.Context, code, verifier string) (accessToken string, _ error) {
	client, err := i.pageClient(ctx)
	if err != nil {
		return "", err
	}
	ctx = oidc.ClientContext(ctx, &http.Client{Timeout: issuerTimeout})
	token, err := client.Exchange(ctx, code, oauth2.VerifierOption(verifier), i.resource())
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode != "" {
		return "", Refusal(refusal.ErrorCode, refusal.ErrorDescription)
	}
	if err != nil {
		return "", issuerDown(err)
	}
	return token.AccessToken, nil
}

// Refusal returns the error for an OAuth error code and its description, which may be empty.
func Refusal(code, description string) error {
	if description != "" {
		code += " (" + description + ")"
	}
	return memory.Errorf(memory.ErrIdentityRequired, "the identity provider did not sign you in: %s", code)
}

func (i *Issuer) pageClient(ctx context.Context) (*oauth2.Config, error) {
	found, err := i.discovery.provider(ctx)
	if err != nil {
		return nil, err
	}
	client := &oauth2.Config{
		ClientID: i.config.ClientID, ClientSecret: i.config.ClientSecret,
		Endpoint: found.endpoint, RedirectURL: i.config.URL + CallbackPath, Scopes: i.config.OAuthScopes,
	}
	if !slices.Contains(client.Scopes, oidc.ScopeOpenID) {
		client.Scopes = append([]string{oidc.ScopeOpenID}, client.Scopes...)
	}
	if client.ClientSecret == "" {
		client.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return client, nil
}

// resource asks for a token that is meant for this server (RFC 8707).
func (i *Issuer) resource() oauth2.AuthCodeOption {
	return oauth2.SetAuthURLParam("resource", i.config.URL)
}
