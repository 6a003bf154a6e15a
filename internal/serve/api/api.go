// Package api is what the HTTP server and its client agree on: the operations, their
// headers and bodies, and how an error is sent.
package api

// MaxBodyBytes is the limit on a request's body.
const MaxBodyBytes = 32 << 20

// The headers that say who is calling, beside the key.
const (
	HeaderTenant    = "Loam-Tenant"
	HeaderUser      = "Loam-User"
	HeaderAgent     = "Loam-Agent"
	HeaderSession   = "Loam-Session"
	HeaderScope     = "Loam-Scope"
	HeaderWithin    = "Loam-Within"
	HeaderShared    = "Loam-Shared"
	HeaderTimeZone  = "Loam-Time-Zone"
	HeaderRequestID = "Idempotency-Key"
)
