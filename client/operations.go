package client

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"reflect"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/promotion/lint"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

func callForMemory(ctx context.Context, c *Client, caller memory.Caller, r request) (memory.Memory, error) {
	answer, err := call[api.MemoryResponse](ctx, c, caller, r)
	return answer.Memory, err
}

func callForMemories(ctx context.Context, c *Client, caller memory.Caller, r request) ([]memory.Memory, error) {
	answer, err := call[api.MemoriesResponse](ctx, c, caller, r)
	return answer.Memories, err
}

// memoryPath returns the path of a memory, or of an operation on it. A blank or dotted id
// is padded, so that it stays one segment and the server refuses it as an id.
func memoryPath(id, suffix string) string {
	if id == "" || id == "." || id == ".." {
		id += " "
	}
	return "memories/" + url.PathEscape(id) + suffix
}

// Remember is [loam.Engine.Remember].
func (c *Client) Remember(ctx context.Context, caller memory.Caller, d loam.Draft) (loam.Remembered, error) {
	return call[loam.Remembered](ctx, c, caller, request{path: "memories", query: url.Values{"related": {"false"}}, body: d})
}

// RememberAll is [loam.Engine.RememberAll].
func (c *Client) RememberAll(ctx context.Context, caller memory.Caller, drafts []loam.Draft) ([]loam.Remembered, error) {
	answer, err := call[api.BatchResponse](ctx, c, caller, request{path: "memories/batch", body: api.BatchRequest{Memories: drafts}})
	return answer.Results, err
}

// Related is [loam.Engine.Related].
func (c *Client) Related(ctx context.Context, caller memory.Caller, m memory.Memory) ([]memory.Memory, error) {
	body := api.RelatedRequest{Text: m.Text, Key: m.Key, Scope: m.Scope, ID: m.ID}
	return callForMemories(ctx, c, caller, request{path: "related", body: body})
}

// Recall is [loam.Engine.Recall].
func (c *Client) Recall(ctx context.Context, caller memory.Caller, q loam.Query) (loam.Recalled, error) {
	body := api.RecallRequest{
		Query:   q.Text,
		Filter:  api.FilterOf(q.Filter),
		Limit:   q.Limit,
		Budget:  q.Budget,
		Explain: q.Explain,
		Strict:  q.Strict,
		Rerank:  q.Rerank,
	}
	return call[loam.Recalled](ctx, c, caller, request{path: "recall", body: body})
}

// List is [loam.Engine.List].
func (c *Client) List(ctx context.Context, caller memory.Caller, l loam.Listing) (loam.Page, error) {
	if err := core.CheckMetadataFilter(l.Metadata); err != nil { // a URL would change its meaning
		return loam.Page{}, err
	}
	query := parameters(api.FilterOf(l.Filter), map[string]any{"limit": l.Limit, "cursor": l.Cursor})
	query["metadata"] = api.FormatMetadata(l.Metadata)
	return call[loam.Page](ctx, c, caller, request{path: "memories", query: query})
}

// Get is [loam.Engine.Get].
func (c *Client) Get(ctx context.Context, caller memory.Caller, id string) (memory.Memory, error) {
	return callForMemory(ctx, c, caller, request{path: memoryPath(id, "")})
}

// Lookup is [loam.Engine.Lookup].
func (c *Client) Lookup(ctx context.Context, caller memory.Caller, scope string, keys ...string) ([]memory.Memory, error) {
	return callForMemories(ctx, c, caller, request{path: "lookup", body: api.LookupRequest{Keys: keys, Scope: scope}})
}

// History is [loam.Engine.History].
func (c *Client) History(ctx context.Context, caller memory.Caller, id string) (loam.History, error) {
	return call[loam.History](ctx, c, caller, request{path: memoryPath(id, "/history")})
}

// Brief is [loam.Engine.Brief].
func (c *Client) Brief(ctx context.Context, caller memory.Caller, q loam.BriefQuery) (loam.Briefing, error) {
	query := parameters(api.Filter{Scope: q.Scope}, map[string]any{"chat_scope": q.ChatScope, "budget": q.Budget})
	return call[loam.Briefing](ctx, c, caller, request{path: "brief", query: query})
}

// Changes is [loam.Engine.Changes].
func (c *Client) Changes(ctx context.Context, caller memory.Caller, q loam.ChangeQuery) (loam.ChangeLog, error) {
	query := parameters(api.Filter{Scope: q.Scope, Subtree: q.Subtree}, map[string]any{"since": api.FormatTime(q.Since), "limit": q.Limit})
	return call[loam.ChangeLog](ctx, c, caller, request{path: "changes", query: query})
}

// MarkUsed is [loam.Engine.MarkUsed].
func (c *Client) MarkUsed(ctx context.Context, caller memory.Caller, ids ...string) ([]memory.Memory, error) {
	return callForMemories(ctx, c, caller, request{path: "used", body: api.UsedRequest{IDs: ids}})
}

// Set is [loam.Engine.Set].
func (c *Client) Set(ctx context.Context, caller memory.Caller, ch loam.Changes, ids ...string) ([]memory.Memory, error) {
	ch.Tags = notNull(ch.Tags)
	return callForMemories(ctx, c, caller, request{path: "set", body: api.SetRequest{IDs: ids, Changes: ch}})
}

// notNull makes an empty list of tags encode as [], which removes all tags. As null, it would leave them unchanged.
func notNull(tags *[]string) *[]string {
	if tags != nil && *tags == nil {
		return &[]string{}
	}
	return tags
}

// Supersede is [loam.Engine.Supersede].
func (c *Client) Supersede(ctx context.Context, caller memory.Caller, id string, next loam.Revision) (loam.Remembered, error) {
	next.Tags = notNull(next.Tags)
	return call[loam.Remembered](ctx, c, caller, request{path: memoryPath(id, "/supersede"), body: next})
}

// SupersedeBy is [loam.Engine.SupersedeBy].
func (c *Client) SupersedeBy(ctx context.Context, caller memory.Caller, id, by, reason string) (memory.Memory, error) {
	body := api.SupersedeByRequest{By: by, Reason: reason}
	return callForMemory(ctx, c, caller, request{path: memoryPath(id, "/supersede-by"), body: body})
}

// Profile is [loam.Engine.Profile].
func (c *Client) Profile(ctx context.Context, caller memory.Caller, q loam.ProfileQuery) (loam.Profile, error) {
	query := parameters(api.Filter{Scope: q.Scope}, map[string]any{"budget": q.Budget})
	return call[loam.Profile](ctx, c, caller, request{path: "profile", query: query})
}

// Review is [loam.Engine.Review].
func (c *Client) Review(ctx context.Context, caller memory.Caller, q loam.ReviewQuery) (loam.Review, error) {
	query := parameters(api.Filter{Scope: q.Scope, Subtree: q.Subtree}, map[string]any{"limit": q.Limit})
	return call[loam.Review](ctx, c, caller, request{path: "review", query: query})
}

// Accept is [loam.Engine.Accept].
func (c *Client) Accept(ctx context.Context, caller memory.Caller, items []string, reason string) (loam.Review, error) {
	return call[loam.Review](ctx, c, caller, request{path: "review/accept", body: api.SettleRequest{Items: items, Reason: reason}})
}

// Dismiss is [loam.Engine.Dismiss].
func (c *Client) Dismiss(ctx context.Context, caller memory.Caller, items []string, reason string) (loam.Review, error) {
	return call[loam.Review](ctx, c, caller, request{path: "review/dismiss", body: api.SettleRequest{Items: items, Reason: reason}})
}

// Fork is [loam.Engine.Fork].
func (c *Client) Fork(ctx context.Context, caller memory.Caller, id string, variant loam.Revision) (loam.Remembered, error) {
	variant.Tags = notNull(variant.Tags)
	return call[loam.Remembered](ctx, c, caller, request{path: memoryPath(id, "/fork"), body: variant})
}

// Merge is [loam.Engine.Merge].
func (c *Client) Merge(ctx context.Context, caller memory.Caller, ids []string, merged loam.Revision) (loam.Remembered, error) {
	merged.Tags = notNull(merged.Tags)
	return call[loam.Remembered](ctx, c, caller, request{path: "merge", body: api.MergeRequest{IDs: ids, Revision: merged}})
}

// Retract is [loam.Engine.Retract].
func (c *Client) Retract(ctx context.Context, caller memory.Caller, ids []string, reason string) ([]memory.Memory, error) {
	return callForMemories(ctx, c, caller, request{path: "retract", body: api.RetractRequest{IDs: ids, Reason: reason}})
}

// Contest is [loam.Engine.Contest].
func (c *Client) Contest(ctx context.Context, caller memory.Caller, id, by, reason string) (memory.Memory, error) {
	return callForMemory(ctx, c, caller, request{path: memoryPath(id, "/contest"), body: api.ContestRequest{By: by, Reason: reason}})
}

// Resolve is [loam.Engine.Resolve].
func (c *Client) Resolve(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	return callForMemory(ctx, c, caller, request{path: memoryPath(id, "/resolve"), body: api.ReasonRequest{Reason: reason}})
}

// Restore is [loam.Engine.Restore].
func (c *Client) Restore(ctx context.Context, caller memory.Caller, id, reason string) (memory.Memory, error) {
	return callForMemory(ctx, c, caller, request{path: memoryPath(id, "/restore"), body: api.ReasonRequest{Reason: reason}})
}

// Import is [loam.Engine.Import], for a file of at most 32 MiB.
func (c *Client) Import(ctx context.Context, caller memory.Caller, r io.Reader, opts loam.ImportOptions) (loam.Imported, error) {
	file, err := io.ReadAll(io.LimitReader(r, api.MaxBodyBytes+1))
	if err != nil {
		return loam.Imported{}, err
	}
	if len(file) == 0 { // a server refuses a request with no body
		file = []byte("\n")
	}
	query := parameters(nil, map[string]any{
		"scope":            opts.Scope,
		"private_unscoped": opts.PrivateUnscoped,
		"private":          opts.Private,
		"date_order":       opts.DateOrder,
		"learn":            opts.Learn,
		"dry_run":          opts.DryRun,
		"sections":         opts.Sections,
		"prune":            opts.Prune,
	})
	if opts.DryRun { // an older server would ignore the option, and store the file
		probe := request{path: "import", query: parameters(nil, map[string]any{"dry_run": true}), body: []byte("\n")}
		answer, err := call[loam.Imported](ctx, c, caller, probe)
		if err != nil {
			return loam.Imported{}, err
		}
		if !answer.DryRun {
			return loam.Imported{}, memory.Errorf(memory.ErrInvalid, "the server is too old for a dry run of an import; upgrade it")
		}
	}
	return call[loam.Imported](ctx, c, caller, request{path: "import", query: query, body: file})
}

// Export is [loam.Engine.Export].
func (c *Client) Export(ctx context.Context, caller memory.Caller, w io.Writer, sel loam.Selection) error {
	body, err := c.send(ctx, caller, request{path: "export", query: parameters(sel, nil)})
	if err != nil {
		return err
	}
	defer body.Close()
	if _, err := io.Copy(w, body); err != nil {
		return fmt.Errorf("the export is not whole: %w; if the store is damaged, 'loam doctor' says so", err)
	}
	return nil
}

// Erase is [loam.Engine.Erase].
func (c *Client) Erase(ctx context.Context, caller memory.Caller, er loam.Erasure) (loam.Erased, error) {
	return call[loam.Erased](ctx, c, caller, request{path: "erase", body: er})
}

// Retain is [loam.Engine.Retain] with the server's own rules, so opts must have none.
func (c *Client) Retain(ctx context.Context, caller memory.Caller, opts loam.RetainOptions) (loam.Retained, error) {
	if len(opts.Policy.Rules) > 0 || opts.Policy.Default != 0 {
		return loam.Retained{}, memory.Errorf(memory.ErrInvalid,
			"a server applies the retention rules of its own config file, and takes no others")
	}
	return call[loam.Retained](ctx, c, caller, request{path: "retain", body: api.DryRunRequest{DryRun: opts.DryRun}})
}

// Upkeep is [loam.Engine.Upkeep], which reports no progress through a server.
func (c *Client) Upkeep(ctx context.Context, caller memory.Caller, _ loam.UpkeepOptions) (loam.Upkept, error) {
	return call[loam.Upkept](ctx, c, caller, request{path: "upkeep", body: struct{}{}})
}

// Stats is [loam.Engine.Stats].
func (c *Client) Stats(ctx context.Context, caller memory.Caller) (loam.Stats, error) {
	return call[loam.Stats](ctx, c, caller, request{path: "stats"})
}

// Audit is [loam.Engine.Audit].
func (c *Client) Audit(ctx context.Context, caller memory.Caller) ([]memory.AuditEntry, error) {
	answer, err := call[api.AuditResponse](ctx, c, caller, request{path: "audit"})
	return answer.Audit, err
}

// Check is [loam.Engine.Check].
func (c *Client) Check(ctx context.Context, caller memory.Caller) (loam.Checkup, error) {
	return call[loam.Checkup](ctx, c, caller, request{path: "check"})
}

// Repair is [loam.Engine.Repair].
func (c *Client) Repair(ctx context.Context, caller memory.Caller) error {
	_, err := call[struct{}](ctx, c, caller, request{path: "repair", body: struct{}{}})
	return err
}

// Lint is [github.com/loam-memory/loam/promote.Lint] with the server's own options, so opts may set only DryRun.
// The options and the report are promote.Options and promote.Report.
func (c *Client) Lint(ctx context.Context, caller memory.Caller, opts lint.Options) (lint.Report, error) {
	if !reflect.DeepEqual(opts, lint.Options{DryRun: opts.DryRun}) {
		return lint.Report{}, memory.Errorf(memory.ErrInvalid, "a server lints by its own config file, and takes no option but a dry run")
	}
	return call[lint.Report](ctx, c, caller, request{path: "lint", body: api.DryRunRequest{DryRun: opts.DryRun}})
}
