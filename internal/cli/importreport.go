package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/internal/redact"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// An importTotal is [loam.Imported] summed over files. In a dry run, Scopes counts the rows found.
type importTotal struct {
	loam.Imported
	// Formats counts the rows read in each format.
	Formats map[importer.Format]int `json:"formats"`
	// Skipped names the files in folders and archives that were not read.
	Skipped  []string        `json:"skipped,omitempty"`
	Samples  []memory.Memory `json:"samples,omitempty"`
	Rejected []rejection     `json:"rejected"`
}

type rejection struct {
	File string `json:"file"`
	loam.Rejection
}

func newImportTotal(dryRun bool) importTotal {
	return importTotal{
		Imported: loam.Imported{Scopes: map[string]int{}, DryRun: dryRun},
		Formats:  map[importer.Format]int{},
		Rejected: []rejection{},
	}
}

// add adds the result of one call to the engine. originOf says where a line of that call's input came from.
func (t *importTotal) add(r loam.Imported, originOf func(line int) rowOrigin) {
	t.Created += r.Created
	t.Duplicates += r.Duplicates
	t.Masked += r.Masked
	t.MoreRejected += r.MoreRejected
	t.ignore(r.Ignored...)
	t.Changed += r.Changed
	t.Removed = append(t.Removed, r.Removed...)
	t.Behind = append(t.Behind, r.Behind...)
	if !t.DryRun {
		for scope, n := range r.Scopes {
			t.Scopes[scope] += n
		}
	}
	for _, bad := range r.Rejected {
		t.reject(originOf(bad.Line), bad.Reason)
	}
}

func (t *importTotal) ignore(fields ...string) {
	t.Ignored = append(t.Ignored, fields...)
	slices.Sort(t.Ignored)
	t.Ignored = slices.Compact(t.Ignored)
}

func (t *importTotal) reject(at rowOrigin, reason string) {
	t.Rejected = append(t.Rejected, rejection{at.file.Name, loam.Rejection{Line: at.line, Reason: withFlagHints(reason)}})
}

// rejectionError returns nil if no row was rejected.
func (t *importTotal) rejectionError() error {
	n := len(t.Rejected) + t.MoreRejected
	switch {
	case n == 0:
		return nil
	case t.DryRun:
		return fmt.Errorf("%s would be rejected", describe.Number(n, "row", "rows"))
	case t.Created+t.Duplicates == 0:
		return fmt.Errorf("%s rejected and nothing was stored", describe.Number(n, "row was", "rows were"))
	default:
		return fmt.Errorf("%s rejected; the rest are stored, so mend and import again", describe.Number(n, "row was", "rows were"))
	}
}

// preview counts a row, and keeps the first few of each format as samples, with their secrets masked.
func (run *importRun) preview(format importer.Format, row importer.Row) {
	const samplesPerFormat = 3
	// With no scope here, a server chooses one by the key. The preview shows what it does for a key that is not confined.
	home := core.HomeIn()
	if run.workspace.Scope != "" {
		home = run.workspace.Home
	}
	if row.State != nil {
		return
	}
	row.Scope, row.Private = home.Place(policy.NormalizeScope(row.Scope), row.Private || run.opts.private)
	row.Kind = cmp.Or(row.Kind, memory.Fact)
	run.total.Scopes[row.Scope]++
	if run.total.Formats[format] <= samplesPerFormat {
		row.Text, _ = redact.Text(row.Text)
		row.Metadata = nil
		run.total.Samples = append(run.total.Samples, row.Memory)
	}
}

func (run *importRun) printReport() {
	t := &run.total
	run.noteRejections()
	run.noteWarnings()
	run.noteOtherProjects()
	if len(run.errs) > 0 && len(t.Scopes)+t.Created+t.Duplicates+len(t.Rejected)+len(t.Removed) == 0 {
		return // nothing was read, and the error says why
	}
	if t.DryRun {
		printImportPreview(run.term.out, t)
	} else {
		printImportSummary(run.term.out, t)
	}
	printPageChanges(run.term.out, t)
	printChatScopes(run.term.out, t)
}

// printPageChanges says what became of the lines that were changed in pages, or removed from them.
func printPageChanges(p *printer, t *importTotal) {
	superseded, archived, waiting := "superseded", "archived", "kept for 'loam review', or for --prune unless pinned"
	if t.DryRun {
		superseded, archived, waiting = "would supersede", "would be archived", "would wait in 'loam review'"
	}
	if t.Changed > 0 {
		p.printf("%s %s the earlier wording.\n", describe.Number(t.Changed, "changed line", "changed lines"), superseded)
	}
	printRemoved(p, slices.DeleteFunc(slices.Clone(t.Removed), func(l loam.RemovedLine) bool { return !l.Archived }), archived)
	printRemoved(p, slices.DeleteFunc(slices.Clone(t.Removed), func(l loam.RemovedLine) bool { return l.Archived }), waiting)
}

func printRemoved(p *printer, lines []loam.RemovedLine, outcome string) {
	const maxShown = 20
	if len(lines) == 0 {
		return
	}
	p.printf("%s, %s:\n", describe.Number(len(lines), "removed line", "removed lines"), outcome)
	for _, l := range lines[:min(len(lines), maxShown)] {
		p.printf("  %s  %s  %s\n", l.ID, sanitise(l.Ref), clip(l.Text, 100))
	}
	if len(lines) > maxShown {
		p.printf("  and %d more, which --json lists\n", len(lines)-maxShown)
	}
}

func (run *importRun) noteRejections() {
	const maxShown = 20
	rejected := run.total.Rejected
	for _, bad := range rejected[:min(len(rejected), maxShown)] {
		run.term.notef("%s: line %d: %s", bad.File, bad.Line, bad.Reason)
	}
	if len(rejected) > maxShown {
		run.term.notef("and %d more, which --json lists", len(rejected)-maxShown)
	}
	if run.total.MoreRejected > 0 {
		run.term.notef("and %d more, which the server did not list", run.total.MoreRejected)
	}
}

func (run *importRun) noteWarnings() {
	t, term := &run.total, run.term
	if len(t.Skipped) > 0 {
		term.notef("skipped %s: %s", describe.Number(len(t.Skipped), "other file", "other files"), firstFew(t.Skipped))
	}
	for _, note := range run.notes {
		term.notef("%s", note)
	}
	if len(t.Behind) > 0 {
		term.notef("left out %s: unchanged here, and a newer copy was imported from another clone", firstFew(t.Behind))
	}
	if len(t.Ignored) > 0 {
		term.notef("ignored what a memory has no field for: %s", strings.Join(t.Ignored, ", "))
	}
	if t.Masked > 0 && !t.DryRun {
		term.notef("masked %s before storing", describe.Number(t.Masked, "secret", "secrets"))
	}
	var uncaptured []string
	for _, dir := range slices.Sorted(maps.Keys(run.captureOff)) {
		if run.captureOff[dir] {
			uncaptured = append(uncaptured, dir)
		}
	}
	if len(uncaptured) > 0 {
		term.notef("left out what was said where git's loam.capture is off: %s", firstFew(uncaptured))
	}
	if len(run.partialFiles) > 0 {
		term.notef(`%s: this is one page of a longer list; import the pages that its "next" leads to as well`,
			firstFew(slices.Compact(run.partialFiles)))
	}
	if run.madePrivate > 0 {
		term.notef(`took %s for chat messages or one person's own, which are private; to share a row, give it "private": false`,
			describe.Number(run.madePrivate, "row", "rows"))
	}
	if len(run.otherOwners) > 0 {
		term.notef("rows with a user id are private to that user (%s); read them with --user",
			firstFew(slices.Sorted(maps.Keys(run.otherOwners))))
	}
}

func printImportSummary(p *printer, t *importTotal) {
	scopes := slices.Sorted(maps.Keys(t.Scopes))
	var where string
	if len(scopes) > 5 {
		where = fmt.Sprintf(" into %d scopes", len(scopes))
	} else if len(scopes) > 0 {
		where = " into " + sanitise(strings.Join(scopes, ", "))
	}
	p.printf("Imported %s%s; %s, %d rejected.\n",
		describe.Number(t.Created, "memory", "memories"), where, describe.Number(t.Duplicates, "duplicate", "duplicates"), len(t.Rejected)+t.MoreRejected)
}

func printImportPreview(p *printer, t *importTotal) {
	for _, format := range slices.Sorted(maps.Keys(t.Formats)) {
		p.printf("Found %s in the %s format.\n", describe.Number(t.Formats[format], "row", "rows"), format)
	}
	for _, scope := range slices.Sorted(maps.Keys(t.Scopes)) {
		p.printf("%8d  for %s\n", t.Scopes[scope], sanitise(scope))
	}
	for _, m := range t.Samples {
		label := string(m.Kind)
		if m.Private {
			label = "private " + label
		}
		if !m.At.IsZero() {
			label += ", " + formatDay(m.At)
		}
		p.printf("  (%s) %s\n", sanitise(label), clip(strings.TrimPrefix(m.Speaker+": "+m.Text, ": "), 100))
	}
	p.printf("Nothing was stored. An import would add %s; %s.\n",
		describe.Number(t.Created, "memory", "memories"), describe.Number(t.Duplicates, "duplicate", "duplicates"))
}

// printChatScopes says how to search the chats that went to a scope of their own.
func printChatScopes(p *printer, t *importTotal) {
	for _, format := range importer.Formats() {
		scope := core.ChatScopes + string(format)
		if t.Scopes[scope] == 0 || t.Formats[format] == 0 {
			continue
		}
		what := "These chats"
		if format.IsTranscript() {
			what = "Transcripts whose folder is in no repository"
		}
		p.printf("%s are private, and kept apart from your work. Search them with: loam recall --scope %s QUERY\n", what, scope)
	}
}

func firstFew(names []string) string {
	const few = 3
	if len(names) > few {
		return strings.Join(names[:few], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
