package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/promote"
)

func (s *Server) routes(mux *http.ServeMux) {
	rest := s.newRouter(mux)
	s.readRoutes(rest)
	s.writeRoutes(rest)
	s.revisionRoutes(rest)
	s.reviewRoutes(rest)
	s.profileRoute(rest)
	s.overviewRoutes(rest)
	s.conversationRoutes(rest)
	s.upkeepRoutes(rest)
	s.transferRoutes(rest)
	s.syncRoutes(rest)
	admitNulls(rest.api.OpenAPI())
}

func memoryResponse(m memory.Memory, err error) (api.MemoryResponse, error) {
	return api.MemoryResponse{Memory: m}, err
}

func memoriesResponse(ms []memory.Memory, err error) (api.MemoriesResponse, error) {
	return api.MemoriesResponse{Memories: ms}, err
}

type listInput struct {
	Headers
	api.Filter
	Entries []string `query:"metadata,explode" doc:"All of these, each as KEY=VALUE. The key ends at the first =, and so cannot contain one"`
	Limit   int      `query:"limit"`
	Cursor  string   `query:"cursor" doc:"The next of the page before"`
}

// Resolve reads the repeated parameters again. The framework drops the whole of a list whose
// first value is empty, which would change the filter. An empty kind or status names none.
func (in *listInput) Resolve(ctx huma.Context) []error {
	url := ctx.URL()
	query := url.Query()
	in.Kinds = nonEmpty[memory.Kind](query["kinds"])
	in.Statuses = nonEmpty[memory.Status](query["statuses"])
	in.Tags = query["tags"]
	in.Entries = query["metadata"]
	return nil
}

func nonEmpty[T ~string](values []string) (kept []T) {
	for _, value := range values {
		if value != "" {
			kept = append(kept, T(value))
		}
	}
	return kept
}

func (s *Server) readRoutes(rest *router) {
	handle(rest, route{
		name: "recall", pattern: "POST /v1/recall",
		summary: "Find the memories that answer a query",
	}, func(ctx context.Context, v *visit, in *body[api.RecallRequest]) (loam.Recalled, error) {
		q := in.Body
		f, err := q.Parse(v.home)
		if err != nil {
			return loam.Recalled{}, err
		}
		return s.engine.Recall(ctx, v.caller, loam.Query{
			Text: q.Query, Filter: f, Limit: q.Limit, Budget: q.Budget, Explain: q.Explain, Strict: q.Strict, Rerank: q.Rerank,
		})
	})

	handle(rest, route{
		name: "list", pattern: "GET /v1/memories",
		summary: "List memories, newest first",
	}, func(ctx context.Context, v *visit, in *listInput) (loam.Page, error) {
		for _, entry := range in.Entries {
			if err := api.AddMetadata(&in.Metadata, entry); err != nil {
				return loam.Page{}, err
			}
		}
		f, err := in.Parse(v.home)
		if err != nil {
			return loam.Page{}, err
		}
		return s.engine.List(ctx, v.caller, loam.Listing{Filter: f, Limit: in.Limit, Cursor: in.Cursor})
	})

	handle(rest, route{
		name: "get", pattern: "GET /v1/memories/{id}",
		summary: "Get one memory",
	}, func(ctx context.Context, v *visit, in *byID) (api.MemoryResponse, error) {
		return memoryResponse(s.engine.Get(ctx, v.caller, in.ID))
	})

	handle(rest, route{
		name: "history", pattern: "GET /v1/memories/{id}/history",
		summary: "Get a memory's lineage, changes and uses",
	}, func(ctx context.Context, v *visit, in *byID) (loam.History, error) {
		history, err := s.engine.History(ctx, v.caller, in.ID)
		if errors.Is(err, memory.ErrTooLarge) {
			return history, memory.Errorf(memory.ErrTooLarge,
				"the history is over the limit of %d MiB; get each version by its id in links, or export the scope", meter.MaxBytes>>20)
		}
		return history, err
	})

	handle(rest, route{
		name: "related", pattern: "POST /v1/related",
		summary: "Find current facts that say something close to a text",
	}, func(ctx context.Context, v *visit, in *body[api.RelatedRequest]) (api.MemoriesResponse, error) {
		like := memory.Memory{ID: in.Body.ID, Key: in.Body.Key, Text: in.Body.Text, Scope: v.home.Resolve(in.Body.Scope)}
		return memoriesResponse(s.engine.Related(ctx, v.caller, like))
	})

	handle(rest, route{
		name: "lookup", pattern: "POST /v1/lookup",
		summary: "Get the nearest current memory with each key",
	}, func(ctx context.Context, v *visit, in *body[api.LookupRequest]) (api.MemoriesResponse, error) {
		return memoriesResponse(s.engine.Lookup(ctx, v.caller, v.home.Resolve(in.Body.Scope), in.Body.Keys...))
	})

	handle(rest, route{
		name: "stats", pattern: "GET /v1/stats",
		summary: "Count what the caller may read",
	}, func(ctx context.Context, v *visit, _ *Headers) (loam.Stats, error) {
		return s.engine.Stats(ctx, v.caller)
	})
}

type rememberInput struct {
	Headers
	Related bool `query:"related" default:"true" doc:"Look for related facts"`
	Body    loam.Draft
}

func (s *Server) writeRoutes(rest *router) {
	handle(rest, route{
		name: "remember", pattern: "POST /v1/memories",
		summary: "Store a memory",
		role:    memory.Writer, verb: "remember",
	}, func(ctx context.Context, v *visit, in *rememberInput) (out api.RememberResponse, err error) {
		out.Related = []memory.Memory{}
		if in.Related {
			out.Remembered, out.Related, err = tools.Remember(ctx, s.engine, v.caller, v.placed(in.Body))
		} else {
			out.Remembered, err = s.engine.Remember(ctx, v.caller, v.placed(in.Body))
		}
		return out, err
	})

	handle(rest, route{
		name: "remember-all", pattern: "POST /v1/memories/batch",
		summary: "Store several memories, all or none",
		role:    memory.Writer, verb: "remember",
	}, func(ctx context.Context, v *visit, in *body[api.BatchRequest]) (out api.BatchResponse, err error) {
		for i, d := range in.Body.Memories {
			in.Body.Memories[i] = v.placed(d)
		}
		out.Results, err = s.engine.RememberAll(ctx, v.caller, in.Body.Memories)
		return out, cmp.Or(err, checkBatchAnswer(out.Results))
	})

	handle(rest, route{
		name: "mark-used", pattern: "POST /v1/used",
		summary: "Report that memories were relied on",
		role:    memory.Writer, verb: "mark used",
	}, func(ctx context.Context, v *visit, in *body[api.UsedRequest]) (api.MemoriesResponse, error) {
		return memoriesResponse(s.engine.MarkUsed(ctx, v.caller, in.Body.IDs...))
	})

	handle(rest, route{
		name: "set", pattern: "POST /v1/set",
		summary: "Change memories' importance, pin, tags or expiry",
		role:    memory.Writer, verb: "change a memory",
	}, func(ctx context.Context, v *visit, in *body[api.SetRequest]) (api.MemoriesResponse, error) {
		return memoriesResponse(s.engine.Set(ctx, v.caller, in.Body.Changes, in.Body.IDs...))
	})
}

// checkBatchAnswer refuses to send too much. Each of many short drafts can be the duplicate of one large memory.
func checkBatchAnswer(results []loam.Remembered) error {
	size := 0
	for i := range results {
		size += meter.Size(&results[i].Memory)
		if size > meter.MaxBytes {
			return memory.Errorf(memory.ErrTooLarge,
				"the batch is stored, but its answer is over the limit of %d MiB; send fewer at a time", meter.MaxBytes>>20)
		}
	}
	return nil
}

func (s *Server) revisionRoutes(rest *router) {
	handle(rest, route{
		name: "supersede", pattern: "POST /v1/memories/{id}/supersede",
		summary: "Replace a fact that has changed",
		role:    memory.Writer, verb: "supersede",
	}, func(ctx context.Context, v *visit, in *bodyByID[loam.Revision]) (loam.Remembered, error) {
		return s.engine.Supersede(ctx, v.caller, in.ID, in.Body)
	})

	handle(rest, route{
		name: "supersede-by", pattern: "POST /v1/memories/{id}/supersede-by",
		summary: "Have an existing fact replace another",
		role:    memory.Writer, verb: "supersede",
	}, func(ctx context.Context, v *visit, in *bodyByID[api.SupersedeByRequest]) (api.MemoryResponse, error) {
		return memoryResponse(s.engine.SupersedeBy(ctx, v.caller, in.ID, in.Body.By, in.Body.Reason))
	})

	handle(rest, route{
		name: "fork", pattern: "POST /v1/memories/{id}/fork",
		summary: "Add a conditional variant of a fact",
		role:    memory.Writer, verb: "fork",
	}, func(ctx context.Context, v *visit, in *bodyByID[loam.Revision]) (loam.Remembered, error) {
		return s.engine.Fork(ctx, v.caller, in.ID, in.Body)
	})

	handle(rest, route{
		name: "merge", pattern: "POST /v1/merge",
		summary: "Replace several facts with one",
		role:    memory.Writer, verb: "merge",
	}, func(ctx context.Context, v *visit, in *body[api.MergeRequest]) (loam.Remembered, error) {
		return s.engine.Merge(ctx, v.caller, in.Body.IDs, in.Body.Revision)
	})

	handle(rest, route{
		name: "retract", pattern: "POST /v1/retract",
		summary: "Say that facts were never true",
		role:    memory.Writer, verb: "retract",
	}, func(ctx context.Context, v *visit, in *body[api.RetractRequest]) (api.MemoriesResponse, error) {
		return memoriesResponse(s.engine.Retract(ctx, v.caller, in.Body.IDs, in.Body.Reason))
	})

	handle(rest, route{
		name: "contest", pattern: "POST /v1/memories/{id}/contest",
		summary: "Dispute a fact",
		role:    memory.Writer, verb: "contest",
	}, func(ctx context.Context, v *visit, in *bodyByID[api.ContestRequest]) (api.MemoryResponse, error) {
		return memoryResponse(s.engine.Contest(ctx, v.caller, in.ID, in.Body.By, in.Body.Reason))
	})

	handle(rest, route{
		name: "resolve", pattern: "POST /v1/memories/{id}/resolve",
		summary: "Make a contested fact active again",
		role:    memory.Writer, verb: "resolve",
	}, func(ctx context.Context, v *visit, in *bodyByID[api.ReasonRequest]) (api.MemoryResponse, error) {
		return memoryResponse(s.engine.Resolve(ctx, v.caller, in.ID, in.Body.Reason))
	})

	handle(rest, route{
		name: "restore", pattern: "POST /v1/memories/{id}/restore",
		summary: "Bring back a retracted or archived memory",
		role:    memory.Writer, verb: "restore",
	}, func(ctx context.Context, v *visit, in *bodyByID[api.ReasonRequest]) (api.MemoryResponse, error) {
		return memoryResponse(s.engine.Restore(ctx, v.caller, in.ID, in.Body.Reason))
	})
}

type profileInput struct {
	Headers
	Scope  string `query:"scope"`
	Budget int    `query:"budget" doc:"The most tokens of text; default 1000"`
}

func (s *Server) profileRoute(rest *router) {
	handle(rest, route{
		name: "profile", pattern: "GET /v1/profile",
		summary: "List the user's standing instructions and personal facts",
	}, func(ctx context.Context, v *visit, in *profileInput) (loam.Profile, error) {
		return s.engine.Profile(ctx, v.caller, loam.ProfileQuery{Scope: v.home.Resolve(in.Scope), Budget: in.Budget})
	})
}

type reviewInput struct {
	Headers
	Scope   string `query:"scope"`
	Subtree bool   `query:"subtree"`
	Limit   int    `query:"limit"`
}

func (s *Server) reviewRoutes(rest *router) {
	handle(rest, route{
		name: "review", pattern: "GET /v1/review",
		summary: "List likely updates, likely duplicates and contested facts",
	}, func(ctx context.Context, v *visit, in *reviewInput) (loam.Review, error) {
		return s.engine.Review(ctx, v.caller, loam.ReviewQuery{Scope: v.home.Resolve(in.Scope), Subtree: in.Subtree, Limit: in.Limit})
	})

	handle(rest, route{
		name: "accept", pattern: "POST /v1/review/accept",
		summary: "Do what items of a review propose",
		role:    memory.Writer, verb: "accept",
	}, func(ctx context.Context, v *visit, in *body[api.SettleRequest]) (loam.Review, error) {
		return s.engine.Accept(ctx, v.caller, in.Body.Items, in.Body.Reason)
	})

	handle(rest, route{
		name: "dismiss", pattern: "POST /v1/review/dismiss",
		summary: "Keep the facts of items as they are, for good",
		role:    memory.Writer, verb: "dismiss",
	}, func(ctx context.Context, v *visit, in *body[api.SettleRequest]) (loam.Review, error) {
		return s.engine.Dismiss(ctx, v.caller, in.Body.Items, in.Body.Reason)
	})
}

func (s *Server) upkeepRoutes(rest *router) {
	handle(rest, route{
		name: "erase", pattern: "POST /v1/erase",
		summary: "Destroy memories for good",
		role:    memory.Writer, verb: "erase", uncapped: true,
		maxItems: api.MaxValues, // an erasure lists every memory that was approved
	}, func(ctx context.Context, v *visit, in *body[loam.Erasure]) (loam.Erased, error) {
		return s.engine.Erase(ctx, v.caller, in.Body)
	})

	handle(rest, route{
		name: "retain", pattern: "POST /v1/retain",
		summary: "Apply the server's retention rules now",
		role:    memory.Admin, verb: "apply retention", large: true, uncapped: true,
	}, func(ctx context.Context, v *visit, in *body[api.DryRunRequest]) (loam.Retained, error) {
		rules, err := s.Retention()
		if err != nil {
			return loam.Retained{}, err
		}
		return s.engine.Retain(ctx, v.caller, loam.RetainOptions{Policy: rules, DryRun: in.Body.DryRun})
	})

	handle(rest, route{
		name: "lint", pattern: "POST /v1/lint",
		summary: "Propose well-used facts for the server's docs targets, and archive unused ones",
		role:    memory.Admin, verb: "lint", large: true,
	}, func(ctx context.Context, v *visit, in *body[api.DryRunRequest]) (promote.Report, error) {
		return s.lint(ctx, v.caller, in.Body.DryRun)
	})

	handle(rest, route{
		name: "upkeep", pattern: "POST /v1/upkeep",
		summary: "Work off the background jobs' backlog now",
		role:    memory.Admin, verb: "run upkeep", large: true, uncapped: true,
	}, func(ctx context.Context, v *visit, _ *Headers) (loam.Upkept, error) {
		return s.engine.Upkeep(ctx, v.caller, loam.UpkeepOptions{})
	})

	handle(rest, route{
		name: "audit", pattern: "GET /v1/audit",
		summary: "List erasures, and exports of others' private memories",
		role:    memory.Admin, verb: "read the audit log", large: true,
	}, func(ctx context.Context, v *visit, _ *Headers) (out api.AuditResponse, err error) {
		out.Audit, err = s.engine.Audit(ctx, v.caller)
		return out, err
	})

	handle(rest, route{
		name: "check", pattern: "GET /v1/check",
		summary: "Check that the tenant's memory is sound",
		role:    memory.Admin, verb: "check", large: true, uncapped: true,
	}, func(ctx context.Context, v *visit, _ *Headers) (loam.Checkup, error) {
		return s.engine.Check(ctx, v.caller)
	})

	handle(rest, route{
		name: "repair", pattern: "POST /v1/repair",
		summary: "Finish erasures, drop broken links, and rebuild this node's indexes",
		role:    memory.Admin, verb: "repair", large: true, uncapped: true,
	}, func(ctx context.Context, v *visit, _ *Headers) (struct{}, error) {
		return struct{}{}, s.engine.Repair(ctx, v.caller)
	})
}
