package server

import (
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// A demand is what a route needs, as far as that is known before its body is read.
type demand struct {
	// role is the least that may call the route, and verb is what the refusal says may not be done.
	// The engine checks the role too; checking here spares reading a body that will be refused.
	role memory.Role
	verb string
	// large routes always take a place for a large request: they commit in steps, and so cannot
	// be stopped and run again, or they go through a whole tenant.
	large bool
	// uncapped routes are never refused for how many memories they cover, since the caller cannot ask for fewer.
	uncapped bool
	// maxItems, if set, replaces the usual limit on a list. An erasure lists every memory that was approved.
	maxItems int
}

// demands is by route. One that is not here is for any role, and is capped.
var demands = map[string]demand{
	"POST /v1/memories":                {role: memory.Writer, verb: "remember"},
	"POST /v1/memories/batch":          {role: memory.Writer, verb: "remember"},
	"POST /v1/used":                    {role: memory.Writer, verb: "mark used"},
	"POST /v1/set":                     {role: memory.Writer, verb: "change a memory"},
	"POST /v1/memories/{id}/supersede": {role: memory.Writer, verb: "supersede"},
	"POST /v1/memories/{id}/fork":      {role: memory.Writer, verb: "fork"},
	"POST /v1/merge":                   {role: memory.Writer, verb: "merge"},
	"POST /v1/retract":                 {role: memory.Writer, verb: "retract"},
	"POST /v1/memories/{id}/contest":   {role: memory.Writer, verb: "contest"},
	"POST /v1/memories/{id}/resolve":   {role: memory.Writer, verb: "resolve"},
	"POST /v1/memories/{id}/restore":   {role: memory.Writer, verb: "restore"},
	"POST /v1/conversations/turns":     {role: memory.Writer, verb: "add a turn"},
	"POST /v1/conversations/restore":   {role: memory.Writer, verb: "restore a snapshot"},
	"POST /v1/conversations/take-back": {role: memory.Writer, verb: "take back a message", uncapped: true},
	"POST /v1/conversations/clear":     {role: memory.Writer, verb: "clear a conversation", uncapped: true},
	"POST /v1/erase":                   {role: memory.Writer, verb: "erase", uncapped: true, maxItems: api.MaxValues},
	importRoute:                        {role: memory.Writer, verb: "import", large: true},
	"GET /v1/export":                   {uncapped: true},
	"POST /v1/retain":                  {role: memory.Admin, verb: "apply retention", large: true, uncapped: true},
	"POST /v1/lint":                    {role: memory.Admin, verb: "lint", large: true},
	"POST /v1/upkeep":                  {role: memory.Admin, verb: "run upkeep", large: true, uncapped: true},
	"GET /v1/audit":                    {role: memory.Admin, verb: "read the audit log", large: true},
	"GET /v1/check":                    {role: memory.Admin, verb: "check", large: true, uncapped: true},
	"POST /v1/repair":                  {role: memory.Admin, verb: "repair", large: true, uncapped: true},
}

func (d demand) checkRole(role memory.Role) error {
	if d.role == "" || role == d.role || role == memory.Admin {
		return nil
	}
	return memory.Errorf(memory.ErrForbidden, "a %s may not %s; that takes the role %s", role, d.verb, d.role)
}
