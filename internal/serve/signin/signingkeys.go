package signin

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"
)

// keysLifetime is how long a node goes on trusting a signing key that the issuer has withdrawn.
const keysLifetime = 5 * time.Minute

// algorithms are those with a public key. The issuer's metadata lists only the ones for its ID tokens.
var algorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
}

// signingKeys are an issuer's public keys. The library's key set fetches them when it meets a new one,
// but has no reason of its own to drop an old one, so it is replaced from time to time.
type signingKeys struct {
	newSet  func() *oidc.RemoteKeySet
	current atomic.Pointer[oidc.RemoteKeySet]
	renewal *rate.Limiter
}

func newSigningKeys(client *http.Client, address string) *signingKeys {
	k := &signingKeys{renewal: rate.NewLimiter(rate.Every(keysLifetime), 1)}
	k.newSet = func() *oidc.RemoteKeySet {
		return oidc.NewRemoteKeySet(oidc.ClientContext(context.Background(), client), address)
	}
	k.current.Store(k.newSet())
	return k
}

// verifySignature returns a token's payload. While the issuer is down, it uses the keys that it last saw.
func (k *signingKeys) verifySignature(ctx context.Context, token string) ([]byte, error) {
	if k.renewal.Allow() {
		fresh := k.newSet()
		payload, err := fresh.VerifySignature(context.WithoutCancel(ctx), token) // a client that leaves must not put the renewal off
		if !isFetchFailure(err) {
			k.current.Store(fresh)
			return payload, err
		}
	}
	return k.current.Load().VerifySignature(ctx, token)
}

// isFetchFailure tells a key set's failure to fetch keys, which has a cause, from a wrong signature, which has none.
func isFetchFailure(err error) bool { return errors.Unwrap(err) != nil }

// A signatureCheck is the key set for one token. It keeps its error, which the verifier passes on only as text.
type signatureCheck struct {
	keys *signingKeys
	err  error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, token string) (payload []byte, _ error) {
	payload, c.err = c.keys.verifySignature(ctx, token)
	return payload, c.err
}

// verify checks a token's signature, issuer and times. The audience is left to the caller, which has several names.
func (p *provider) verify(ctx context.Context, raw string) (*oidc.IDToken, error) {
	signature := &signatureCheck{keys: p.keys}
	verifier := oidc.NewVerifier(p.Issuer, signature, &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: algorithms})
	token, err := verifier.Verify(ctx, raw)
	var expired *oidc.TokenExpiredError
	switch {
	case isFetchFailure(signature.err):
		return nil, issuerDown(signature.err)
	case signature.err != nil:
		return nil, invalidToken(errors.New("none of the issuer's keys signed it"))
	case errors.As(err, &expired):
		return nil, ErrExpired
	case err != nil:
		return nil, invalidToken(err)
	}
	return token, nil
}
