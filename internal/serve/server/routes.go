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
	rest := s.newAPI(mux)
	s.readRoutes(rest)
	s.writeRoutes(rest)
	s.revisionRoutes(rest)
	s.conversationRoutes(rest)
	s.upkeepRoutes(rest)
	s.transferRoutes(rest)
	admitNulls(rest.OpenAPI())
}

func one(m memory.Memory, err error) (api.MemoryResponse, error) {
	return api.MemoryResponse{Memory: m}, err
}

func several(ms []memory.Memory, err error) (api.MemoriesResponse, error) {
	return api.MemoriesResponse{Memories: ms}, err
}

type listInput struct {
	Headers
	api.Filter
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor" doc:"The next of the page before"`
}

func (s *Server) readRoutes(rest huma.API) {
	handle(rest, "recall", "POST /v1/recall", "Find the memories that answer a query",
		func(ctx context.Context, v *visit, in *body[api.RecallRequest]) (loam.Recalled, error) {
			q := in.Body
			f, err := q.Parse(v.home)
			if err != nil {
				return loam.Recalled{}, err
			}
			return s.engine.Recall(ctx, v.caller, loam.Query{Text: q.Query, Filter: f, Limit: q.Limit, Budget: q.Budget, Explain: q.Explain, Strict: q.Strict, Rerank: q.Rerank})
		})
	handle(rest, "list", "GET /v1/memories", "List memories, newest first",
		func(ctx context.Context, v *visit, in *listInput) (loam.Page, error) {
			f, err := in.Parse(v.home)
			if err != nil {
				return loam.Page{}, err
			}
			return s.engine.List(ctx, v.caller, loam.Listing{Filter: f, Limit: in.Limit, Cursor: in.Cursor})
		})
	handle(rest, "get", "GET /v1/memories/{id}", "Get one memory",
		func(ctx context.Context, v *visit, in *byID) (api.MemoryResponse, error) {
			return one(s.engine.Get(ctx, v.caller, in.ID))
		})
	handle(rest, "history", "GET /v1/memories/{id}/history", "Get a memory's lineage, changes and uses",
		func(ctx context.Context, v *visit, in *byID) (loam.History, error) {
			history, err := s.engine.History(ctx, v.caller, in.ID)
			if errors.Is(err, memory.ErrTooLarge) {
				return history, memory.Errorf(memory.ErrTooLarge,
					"the history is over the limit of %d MiB; get each version by its id in links, or export the scope", meter.MaxBytes>>20)
			}
			return history, err
		})
	handle(rest, "related", "POST /v1/related", "Find current facts that say something close to a text",
		func(ctx context.Context, v *visit, in *body[api.RelatedRequest]) (api.MemoriesResponse, error) {
			l := in.Body
			return several(s.engine.Related(ctx, v.caller, memory.Memory{ID: l.ID, Key: l.Key, Text: l.Text, Scope: v.home.Resolve(l.Scope)}))
		})
	handle(rest, "lookup", "POST /v1/lookup", "Get the nearest current memory with each key",
		func(ctx context.Context, v *visit, in *body[api.LookupRequest]) (api.MemoriesResponse, error) {
			return several(s.engine.Lookup(ctx, v.caller, v.home.Resolve(in.Body.Scope), in.Body.Keys...))
		})
	handle(rest, "stats", "GET /v1/stats", "Count what the caller may read",
		func(ctx context.Context, v *visit, _ *Headers) (loam.Stats, error) {
			return s.engine.Stats(ctx, v.caller)
		})
}

type rememberInput struct {
	Headers
	Related bool `query:"related" default:"true" doc:"Look for related facts"`
	Body    loam.Draft
}

func (s *Server) writeRoutes(rest huma.API) {
	handle(rest, "remember", "POST /v1/memories", "Store a memory",
		func(ctx context.Context, v *visit, in *rememberInput) (out api.RememberResponse, err error) {
			out.Related = []memory.Memory{}
			if in.Related {
				out.Remembered, out.Related, err = tools.Remember(ctx, s.engine, v.caller, v.placed(in.Body))
			} else {
				out.Remembered, err = s.engine.Remember(ctx, v.caller, v.placed(in.Body))
			}
			return out, err
		})
	handle(rest, "remember-all", "POST /v1/memories/batch", "Store several memories, all or none",
		func(ctx context.Context, v *visit, in *body[api.BatchRequest]) (out api.BatchResponse, err error) {
			for i, d := range in.Body.Memories {
				in.Body.Memories[i] = v.placed(d)
			}
			out.Results, err = s.engine.RememberAll(ctx, v.caller, in.Body.Memories)
			return out, cmp.Or(err, checkBatchAnswer(out.Results))
		})
	handle(rest, "mark-used", "POST /v1/used", "Report that memories were relied on",
		func(ctx context.Context, v *visit, in *body[api.UsedRequest]) (api.MemoriesResponse, error) {
			return several(s.engine.MarkUsed(ctx, v.caller, in.Body.IDs...))
		})
	handle(rest, "set", "POST /v1/set", "Change memories' importance, pin, tags or expiry",
		func(ctx context.Context, v *visit, in *body[api.SetRequest]) (api.MemoriesResponse, error) {
			return several(s.engine.Set(ctx, v.caller, in.Body.Changes, in.Body.IDs...))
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

func (s *Server) revisionRoutes(rest huma.API) {
	handle(rest, "supersede", "POST /v1/memories/{id}/supersede", "Replace a fact that has changed",
		func(ctx context.Context, v *visit, in *bodyByID[loam.Revision]) (loam.Remembered, error) {
			return s.engine.Supersede(ctx, v.caller, in.ID, in.Body)
		})
	handle(rest, "fork", "POST /v1/memories/{id}/fork", "Add a conditional variant of a fact",
		func(ctx context.Context, v *visit, in *bodyByID[loam.Revision]) (loam.Remembered, error) {
			return s.engine.Fork(ctx, v.caller, in.ID, in.Body)
		})
	handle(rest, "merge", "POST /v1/merge", "Replace several facts with one",
		func(ctx context.Context, v *visit, in *body[api.MergeRequest]) (loam.Remembered, error) {
			return s.engine.Merge(ctx, v.caller, in.Body.IDs, in.Body.Revision)
		})
	handle(rest, "retract", "POST /v1/retract", "Say that facts were never true",
		func(ctx context.Context, v *visit, in *body[api.RetractRequest]) (api.MemoriesResponse, error) {
			return several(s.engine.Retract(ctx, v.caller, in.Body.IDs, in.Body.Reason))
		})
	handle(rest, "contest", "POST /v1/memories/{id}/contest", "Dispute a fact",
		func(ctx context.Context, v *visit, in *bodyByID[api.ContestRequest]) (api.MemoryResponse, error) {
			return one(s.engine.Contest(ctx, v.caller, in.ID, in.Body.By, in.Body.Reason))
		})
	handle(rest, "resolve", "POST /v1/memories/{id}/resolve", "Make a contested fact active again",
		func(ctx context.Context, v *visit, in *bodyByID[api.ReasonRequest]) (api.MemoryResponse, error) {
			return one(s.engine.Resolve(ctx, v.caller, in.ID, in.Body.Reason))
		})
	handle(rest, "restore", "POST /v1/memories/{id}/restore", "Bring back a retracted or archived memory",
		func(ctx context.Context, v *visit, in *bodyByID[api.ReasonRequest]) (api.MemoryResponse, error) {
			return one(s.engine.Restore(ctx, v.caller, in.ID, in.Body.Reason))
		})
}

func (s *Server) upkeepRoutes(rest huma.API) {
	handle(rest, "erase", "POST /v1/erase", "Destroy memories for good",
		func(ctx context.Context, v *visit, in *body[loam.Erasure]) (loam.Erased, error) {
			return s.engine.Erase(ctx, v.caller, in.Body)
		})
	handle(rest, "retain", "POST /v1/retain", "Apply the server's retention rules now",
		func(ctx context.Context, v *visit, in *body[api.DryRunRequest]) (loam.Retained, error) {
			rules, err := s.Retention()
			if err != nil {
				return loam.Retained{}, err
			}
			return s.engine.Retain(ctx, v.caller, loam.RetainOptions{Policy: rules, DryRun: in.Body.DryRun})
		})
	handle(rest, "lint", "POST /v1/lint", "Propose well-used facts for the server's docs targets, and archive unused ones",
		func(ctx context.Context, v *visit, in *body[api.DryRunRequest]) (promote.Report, error) {
			return s.lint(ctx, v.caller, in.Body.DryRun)
		})
	handle(rest, "upkeep", "POST /v1/upkeep", "Work off the background jobs' backlog now",
		func(ctx context.Context, v *visit, _ *Headers) (loam.Upkept, error) {
			return s.engine.Upkeep(ctx, v.caller, loam.UpkeepOptions{})
		})
	handle(rest, "audit", "GET /v1/audit", "List erasures, and exports of others' private memories",
		func(ctx context.Context, v *visit, _ *Headers) (out api.AuditResponse, err error) {
			out.Audit, err = s.engine.Audit(ctx, v.caller)
			return out, err
		})
	handle(rest, "check", "GET /v1/check", "Check that the tenant's memory is sound",
		func(ctx context.Context, v *visit, _ *Headers) (loam.Checkup, error) {
			return s.engine.Check(ctx, v.caller)
		})
	handle(rest, "repair", "POST /v1/repair", "Finish erasures, drop broken links, and rebuild this node's indexes",
		func(ctx context.Context, v *visit, _ *Headers) (struct{}, error) {
			return struct{}{}, s.engine.Repair(ctx, v.caller)
		})
}
