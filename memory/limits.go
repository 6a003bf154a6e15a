package memory

// Limits on what Loam accepts. Input over a limit is refused with [ErrTooLarge], and never truncated.
const (
	MaxTextBytes     = 1 << 20
	MaxQueryBytes    = 64 << 10
	MaxTags          = 64
	MaxMetadataBytes = 64 << 10 // names and values together
	MaxScopeSegments = 16
	MaxScopeBytes    = 512
	MaxNameBytes     = 512     // a key, tag, tenant, user, agent, session or speaker
	MaxRefBytes      = 8 << 10 // a ref or a reason
	MaxResults       = 1000
)
