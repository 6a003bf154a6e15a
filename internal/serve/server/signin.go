package server

import (
	"context"
	"net/http"

	"github.com/loam-memory/loam/internal/serve/keys"
)

// keyOf returns what a bearer token allows. It is an API key, or an access token from the issuer.
func (s *Server) keyOf(ctx context.Context, token string) (keys.Key, error) {
	if s.Issuer == nil || keys.IsKey(token) {
		return s.keys.Check(ctx, token)
	}
	return s.Issuer.Check(ctx, token)
}

// challenge returns the WWW-Authenticate header for a request that is refused for want of a good token.
func (s *Server) challenge(r *http.Request) string {
	if s.Issuer == nil {
		return "Bearer"
	}
	resource := ""
	if r.URL.Path == mcpPath { // an MCP client insists on the very address that it called
		resource = mcpPath
	}
	_, sentToken := bearerToken(r)
	return s.Issuer.Challenge(resource, sentToken)
}

// probeIssuer logs what is wrong with the issuer. The server runs regardless, since keys do not need it.
func (s *Server) probeIssuer(ctx context.Context) {
	if _, err := s.Issuer.Probe(ctx); err != nil && ctx.Err() == nil {
		s.log.Warn("nobody can sign in until the identity provider answers; keys still work", "error", err)
	}
}
