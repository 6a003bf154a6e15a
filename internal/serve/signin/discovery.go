package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

// issuerTimeout limits each request to the issuer.
const issuerTimeout = 5 * time.Second

// A discovery reads an issuer's metadata when it is first needed, so a server can start while its issuer is down.
type discovery struct {
	issuer  string
	client  *http.Client
	reading singleflight.Group
	found   atomic.Pointer[provider]
}

func newDiscovery(issuer string) *discovery {
	paced := pacedTransport{rate.NewLimiter(2, 10)}
	return &discovery{issuer: issuer, client: &http.Client{Transport: paced, Timeout: issuerTimeout}}
}

// A pacedTransport spaces requests out. Any token with a bad signature causes one, and must not flood the issuer.
type pacedTransport struct{ limiter *rate.Limiter }

func (t pacedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.limiter.Wait(r.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}

// A provider is what an issuer publishes about itself.
type provider struct {
	Issuer            string   `json:"issuer"`
	KeysURL           string   `json:"jwks_uri"`
	RegistrationURL   string   `json:"registration_endpoint"`
	TakesClientIDURLs bool     `json:"client_id_metadata_document_supported"`
	PKCEMethods       []string `json:"code_challenge_methods_supported"`

	endpoint oauth2.Endpoint
	keys     *signingKeys
}

func (d *discovery) provider(ctx context.Context) (*provider, error) {
	if found := d.found.Load(); found != nil {
		return found, nil
	}
	_, err, _ := d.reading.Do("", func() (any, error) {
		found, err := d.read(context.WithoutCancel(ctx)) // other requests wait for this one
		if err == nil {
			d.found.CompareAndSwap(nil, found)
		}
		return nil, err
	})
	if err != nil {
		return nil, issuerDown(err)
	}
	return d.found.Load(), nil
}

func (d *discovery) read(ctx context.Context) (*provider, error) {
	published, err := oidc.NewProvider(oidc.ClientContext(ctx, d.client), d.issuer)
	if err != nil {
		return nil, fmt.Errorf("cannot read the issuer's metadata: %w", err)
	}
	found := &provider{endpoint: published.Endpoint()}
	if err := published.Claims(found); err != nil {
		return nil, fmt.Errorf("cannot read the issuer's metadata: %w", err)
	}
	found.keys = newSigningKeys(d.client, found.KeysURL)
	return found, nil
}

// Probe reads the issuer's metadata and signing keys. It returns an error if nobody could sign
// in, and otherwise a warning for each thing that may stop some clients.
func (i *Issuer) Probe(ctx context.Context) (warnings []string, _ error) {
	found, err := i.discovery.read(ctx)
	if err != nil {
		return nil, err
	}
	if err := i.discovery.probeKeys(ctx, found.KeysURL); err != nil {
		return nil, fmt.Errorf("cannot read the issuer's signing keys: %w", err)
	}
	if !slices.Contains(found.PKCEMethods, "S256") {
		warnings = append(warnings, "the issuer does not list PKCE with S256, which MCP clients require")
	}
	if found.RegistrationURL == "" && !found.TakesClientIDURLs {
		warnings = append(warnings, "the issuer does not let clients register themselves, so give each MCP client a client id")
	}
	if !i.HasPageClient() {
		warnings = append(warnings, "there is no client_id, so the web page takes only keys")
	}
	return warnings, nil
}

func (d *discovery) probeKeys(ctx context.Context, address string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	resp, err := d.client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", address, resp.Status)
	}
	var set struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(resp.Body).Decode(&set); err != nil {
		return err
	}
	if len(set.Keys) == 0 {
		return errors.New("it publishes none")
	}
	return nil
}
