package cli

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// imported is [loam.Imported] summed over files. In a dry run, Scopes counts the rows found.
type imported struct {
	loam.Imported
	// Formats counts the rows read in each format.
	Formats map[importer.Format]int `json:"formats"`
	// Skipped names the files in folders and archives that were not read.
	Skipped  []string        `json:"skipped,omitempty"`
	DryRun   bool            `json:"dry_run,omitempty"`
	Samples  []memory.Memory `json:"samples,omitempty"`
	Rejected []rejection     `json:"rejected"`
}

type rejection struct {
	File string `json:"file"`
	loam.Rejection
}

func (t *imported) add(r loam.Imported, originOf func(line int) origin) {
	t.Created, t.Duplicates, t.Masked = t.Created+r.Created, t.Duplicates+r.Duplicates, t.Masked+r.Masked
	t.MoreRejected += r.MoreRejected
	t.ignore(r.Ignored...)
	for scope, n := range r.Scopes {
		t.Scopes[scope] += n
	}
	for _, bad := range r.Rejected {
		t.reject(originOf(bad.Line), bad.Reason)
	}
}

func (t *imported) ignore(fields ...string) {
	t.Ignored = slices.Compact(slices.Sorted(slices.Values(append(t.Ignored, fields...))))
}

func (t *imported) reject(at origin, reason string) {
	t.Rejected = append(t.Rejected, rejection{at.file.Name, loam.Rejection{Line: at.line, Reason: reason}})
}

// preview counts rows, and keeps the first few of each format, with no secrets to show.
func (run *importRun) preview(rows iter.Seq2[origin, importer.Row]) {
	const samples = 3
	for from, row := range rows {
		if row.State != nil {
			continue
		}
		if row.Scope = policy.NormalizeScope(row.Scope); row.Scope == "" {
			// With no scope here, a server chooses by the key.
			row.Scope, row.Private = cmp.Or(run.opts.Scope, policy.RootScope), row.Private || run.opts.PrivateUnscoped || run.opts.Scope == ""
		}
		row.Kind, row.Private = cmp.Or(row.Kind, memory.Fact), row.Private || run.opts.Private
		if run.total.Scopes[row.Scope]++; run.total.Formats[from.file.Format] <= samples {
			row.Text, _ = redact.Text(row.Text)
			row.Metadata = nil
			run.total.Samples = append(run.total.Samples, row.Memory)
		}
	}
}

const mostRejections = 20

func (run *importRun) report() {
	t := &run.total
	for i, bad := range t.Rejected {
		if i == mostRejections {
			run.notef("and %d more, which --json lists", len(t.Rejected)-i)
			break
		}
		run.notef("%s: line %d: %s", bad.File, bad.Line, bad.Reason)
	}
	if t.MoreRejected > 0 {
		run.notef("and %d more, which the server did not list", t.MoreRejected)
	}
	if len(t.Skipped) > 0 {
		run.notef("skipped %s: %s", count(len(t.Skipped), "other file", "other files"), firstFew(t.Skipped))
	}
	if len(t.Ignored) > 0 {
		run.notef("ignored what a memory has no field for: %s", strings.Join(t.Ignored, ", "))
	}
	if t.Masked > 0 {
		run.notef("masked %s before storing", count(t.Masked, "secret", "secrets"))
	}
	if maps.DeleteFunc(run.hushed, func(_ string, off bool) bool { return !off }); len(run.hushed) > 0 {
		run.notef("left out what was said where git's loam.capture is off: %s", firstFew(slices.Sorted(maps.Keys(run.hushed))))
	}
	if len(run.partial) > 0 {
		run.notef(`%s: this is one page of a longer list; import the pages that its "next" leads to as well`,
			firstFew(slices.Compact(run.partial)))
	}
	if run.madePrivate > 0 {
		run.notef(`took %s for chat messages or one person's own, which are private; to share a row, give it "private": false`,
			count(run.madePrivate, "row", "rows"))
	}
	if len(run.owners) > 0 {
		run.notef("rows with a user id are private to that user (%s); read them with --user", firstFew(slices.Sorted(maps.Keys(run.owners))))
	}
	scopes := slices.Sorted(maps.Keys(t.Scopes))
	if len(run.errs) > 0 && len(scopes)+t.Created+t.Duplicates+len(t.Rejected) == 0 {
		return // nothing was read, and the error says why
	}
	if t.DryRun {
		run.printPreview(scopes)
	} else {
		var where string
		if len(scopes) > 5 {
			where = fmt.Sprintf(" into %d scopes", len(scopes))
		} else if len(scopes) > 0 {
			where = " into " + inert(strings.Join(scopes, ", "))
		}
		run.out.printf("Imported %s%s; %s, %d rejected.\n", count(t.Created, "memory", "memories"), where, count(t.Duplicates, "duplicate", "duplicates"),
			len(t.Rejected)+t.MoreRejected)
	}
	for _, format := range importer.Formats() {
		scope := chatScopes + string(format)
		if t.Scopes[scope] == 0 || t.Formats[format] == 0 {
			continue
		}
		what := "These chats"
		if format == importer.ClaudeCode {
			what = "Transcripts whose folder is gone, or is no repository,"
		}
		run.out.printf("%s are private, and kept apart from your work. Search them with: loam recall --scope %s QUERY\n", what, scope)
	}
}

func (run *importRun) printPreview(scopes []string) {
	t := &run.total
	for _, format := range slices.Sorted(maps.Keys(t.Formats)) {
		run.out.printf("Found %s in the %s format.\n", count(t.Formats[format], "row", "rows"), format)
	}
	for _, scope := range scopes {
		run.out.printf("%8d  for %s\n", t.Scopes[scope], inert(scope))
	}
	for _, m := range t.Samples {
		label := string(m.Kind)
		if m.Private {
			label = "private " + label
		}
		if !m.At.IsZero() {
			label += m.At.Format(", 2006-01-02")
		}
		run.out.printf("  (%s) %s\n", inert(label), clip(strings.TrimPrefix(m.Speaker+": "+m.Text, ": "), 100))
	}
	run.out.printf("Nothing was stored, and duplicates were not looked for.\n")
}

func firstFew(names []string) string {
	const few = 3
	if len(names) > few {
		return strings.Join(names[:few], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
