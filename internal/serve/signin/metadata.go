package signin

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// Publish adds to a mux the metadata (RFC 9728) of the resource at a path. The whole server's path is "".
func (i *Issuer) Publish(mux *http.ServeMux, path string) {
	mux.Handle(metadataPath+path, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource:               i.config.URL + path,
		ResourceName:           "Loam",
		AuthorizationServers:   []string{i.config.Issuer},
		ScopesSupported:        i.config.OAuthScopes,
		BearerMethodsSupported: []string{"header"},
	}))
}

// Challenge returns the WWW-Authenticate header that tells a client how to get a token for the resource at a path.
func (i *Issuer) Challenge(path string, sentToken bool) string {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q", i.config.URL+metadataPath+path)
	if len(i.config.OAuthScopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(i.config.OAuthScopes, " "))
	}
	if sentToken {
		challenge += `, error="invalid_token"`
	}
	return challenge
}
