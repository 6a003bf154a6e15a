package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/keys"
	"github.com/loam-memory/loam/internal/serve/signin"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

var errStoreDown = api.NewProblem(http.StatusServiceUnavailable, "the server cannot reach its store; try again")

// guard admits a request to a data route, and notes on its visit who is calling.
func (s *Server) guard(rt route, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.admit(r); err != nil {
			if errors.Is(err, memory.ErrIdentityRequired) {
				w.Header().Set("WWW-Authenticate", s.challenge(r))
			}
			refuse(w, api.ProblemOf(err))
			return
		}
		ctx := r.Context()
		if rt.uncapped {
			ctx = meter.Uncapped(ctx)
		}
		r = r.WithContext(ctx) // a copy, whose body can be replaced
		if err := s.takeIn(r, rt); err != nil {
			refuse(w, api.ProblemOf(err))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// admit checks a request's origin, key, rate and size, and fills in its visit's caller and home.
func (s *Server) admit(r *http.Request) error {
	v := visitOf(r.Context())
	if fromAnotherSite(r) {
		return memory.Errorf(memory.ErrForbidden, "a page from another origin may not call this server")
	}
	// A header that was meant to keep something private must not be passed over.
	if isBlankOrRepeated(r, api.HeaderUser) {
		return memory.Errorf(memory.ErrInvalid, "%s is blank or repeated", api.HeaderUser)
	}
	shared := r.Header.Get(api.HeaderShared) // unset leaves it to the key, which is not the same as false
	shares, err := strconv.ParseBool(cmp.Or(shared, "false"))
	if err != nil || isBlankOrRepeated(r, api.HeaderShared) {
		return memory.Errorf(memory.ErrInvalid, "%s must be true or false", api.HeaderShared)
	}
	v.caller, err = s.identify(r, v, shares)
	if err != nil {
		if api.ProblemOf(err).Status >= http.StatusInternalServerError { // an unknown caller is told no details
			v.failure = err
			if !errors.Is(err, signin.ErrIssuerDown) {
				return errStoreDown
			}
		}
		return err
	}
	if err := s.throttle(v, 1); err != nil {
		return err
	}
	if r.ContentLength > api.MaxBodyBytes {
		return bodyTooLarge(api.MaxBodyBytes)
	}
	if within := policy.NormalizeScope(r.Header.Get(api.HeaderWithin)); within != "" {
		if v.caller.Within != "" && !policy.ScopeContains(v.caller.Within, within) {
			return memory.Errorf(memory.ErrForbidden, "this key is confined to %s", v.caller.Within)
		}
		v.caller.Within = within
	}
	v.caller.PrivateOnly = v.caller.PrivateOnly || shared != "" && !shares
	if v.caller.Zone, err = api.ParseZone(r.Header.Get(api.HeaderTimeZone)); err != nil {
		return err
	}
	v.caller.Session = r.Header.Get(api.HeaderSession)
	v.caller.RequestID = r.Header.Get(api.HeaderRequestID)
	v.home = core.HomeIn(r.Header.Get(api.HeaderScope), v.caller.Within)
	return nil
}

func isBlankOrRepeated(r *http.Request, header string) bool {
	values, sent := r.Header[header]
	return sent && (len(values) != 1 || values[0] == "")
}

// admitBrowser is admit for the web page, whose key comes from a cookie or a form.
func (s *Server) admitBrowser(_ http.ResponseWriter, r *http.Request, token string) (memory.Caller, error) {
	r = r.Clone(r.Context())
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	// The page's script sets this cookie. A zone that is not known here must not lock the browser out.
	if zone, err := r.Cookie("loam_zone"); err == nil {
		if _, err := api.ParseZone(zone.Value); err == nil {
			r.Header.Set(api.HeaderTimeZone, zone.Value)
		}
	}
	// Another site may link to a page, since it cannot read the answer.
	if r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" {
		r.Header.Del("Sec-Fetch-Site")
	}
	v := visitOf(r.Context())
	if err := s.admit(r); err != nil {
		return v.caller, err
	}
	return v.caller, v.room.enter(r.Context(), v.caller.Tenant)
}

// identify returns the caller that a request's key and headers make.
func (s *Server) identify(r *http.Request, v *visit, shares bool) (memory.Caller, error) {
	tenant, user := r.Header.Get(api.HeaderTenant), r.Header.Get(api.HeaderUser)
	token, sent := bearerToken(r)
	if !sent {
		return memory.Caller{
			Tenant: cmp.Or(tenant, s.Local.Tenant), User: cmp.Or(user, s.Local.User),
			Agent: cmp.Or(r.Header.Get(api.HeaderAgent), s.Local.Agent), Role: memory.Admin,
		}, s.checkKeyless(r)
	}
	key, err := s.keyOf(r.Context(), token)
	if err != nil {
		return memory.Caller{}, err
	}
	v.keyID = key.ID
	return callerOf(key, tenant, user, shares)
}

func bearerToken(r *http.Request) (token string, sent bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// checkKeyless returns an error unless a request may come without a key.
func (s *Server) checkKeyless(r *http.Request) error {
	if s.Issuer != nil {
		return memory.Errorf(memory.ErrIdentityRequired, "this server needs an access token from its identity provider, "+
			"or an API key, as a bearer token; the command line takes either from LOAM_API_KEY")
	}
	locked, err := s.keys.Locked(r.Context())
	switch {
	case err != nil:
		return err
	case locked || !s.loopback:
		return memory.Errorf(memory.ErrIdentityRequired,
			"this server needs an API key, as a bearer token; the command line takes it from LOAM_API_KEY")
	case !api.IsLoopback(r.Host): // a page can point a name of its own at 127.0.0.1
		return memory.Errorf(memory.ErrForbidden, "with no API keys, this server answers only to a loopback address or localhost")
	}
	return nil
}

// callerOf returns the caller that a key allows, given the tenant and user that the request names.
func callerOf(key keys.Key, tenant, user string, shares bool) (memory.Caller, error) {
	c := memory.Caller{Tenant: key.Tenant, User: key.User, Agent: key.Agent, Within: key.Scope, Role: cmp.Or(key.Role, memory.Reader)}
	switch {
	case tenant != "" && tenant != key.Tenant:
		return c, memory.Errorf(memory.ErrForbidden, "this key is for the tenant %s", key.Tenant)
	case user == "" || user == key.User:
	case !key.Service:
		return c, memory.Errorf(memory.ErrForbidden,
			"this key is for %s, and only a service key may name another user", cmp.Or(key.User, "no user"))
	default:
		c.User, c.PrivateOnly = user, !shares
		if c.Role == memory.Admin { // an admin could read other users' private memories
			c.Role = memory.Writer
		}
	}
	return c, nil
}

// fromAnotherSite reports whether a browser sent r for a page that is not this server's.
func fromAnotherSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err != nil || r.Header.Get("Origin") != "" && origin.Host != r.Host
}

// throttle counts some requests against the rate of a visit's key, which may burst to two seconds' worth.
func (s *Server) throttle(v *visit, requests int) error {
	if s.Rate == 0 || v.keyID == "" {
		return nil
	}
	limiter, _ := s.limiters.LoadOrStore(v.keyID, rate.NewLimiter(rate.Limit(s.Rate), int(math.Ceil(2*s.Rate))))
	if limiter.(*rate.Limiter).AllowN(time.Now(), requests) {
		return nil
	}
	v.Header().Set("Retry-After", fmt.Sprint(int(math.Ceil(float64(requests)/s.Rate))))
	detail := fmt.Sprintf("this key is over its limit of %g requests a second", s.Rate)
	if requests > 1 {
		detail += "; each message of a batch counts, so send fewer at once"
	}
	return api.NewProblem(http.StatusTooManyRequests, detail)
}

func refuse(w http.ResponseWriter, p *api.Problem) {
	if errors.Is(p, memory.ErrIdentityRequired) && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", p.ContentType(""))
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // the client has gone
}
