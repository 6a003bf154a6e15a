package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/loam-memory/loam/internal/cachefile"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/internal/encoder/hub"
)

type pruneOptions struct {
	keepVectors bool
	dryRun      bool
	yes         bool
}

func newModelPruneCommand(g *globals) *cobra.Command {
	var opts pruneOptions
	cmd := &cobra.Command{
		Use:   "prune [MODEL...]",
		Short: "Remove the downloaded models that are not in use, and their vectors",
		Long: `Remove the downloaded models that are not in use, their packed copies in the cache, and
their vectors in this tenant of the store, after a preview and a confirmation. No memory
is changed. A folder of your own is never removed, nor are any other model's vectors.

Name models to remove only those, or to remove the vectors of one whose files are gone.
If another machine uses one of them on the same store, pass --keep-vectors.`,
		Example: "  loam model prune --dry-run\n  loam model prune small --yes",
		Args:    argCount(0, unlimited),
		RunE: g.withSettings(func(ctx context.Context, args []string) error {
			return runModelPrune(ctx, g.term, g.settings, opts, args)
		}),
	}
	cmd.Flags().BoolVar(&opts.keepVectors, "keep-vectors", false, "remove only files, and leave the store as it is")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show what would go, and stop")
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	return cmd
}

type pruneResult struct {
	Models []prunedModel `json:"models"`
	Bytes  int64         `json:"bytes"`
	DryRun bool          `json:"dry_run"`
}

type prunedModel struct {
	Model       string `json:"model"`
	FileBytes   int64  `json:"file_bytes"`
	Vectors     int    `json:"vectors"`
	VectorBytes int64  `json:"vector_bytes"`

	caches []string
	stored core.StoredModel
}

// A pruning is one run of the command.
type pruning struct {
	settings *settings
	call     *core.Call // nil if the store is left alone
	// keptIDs are the models whose vectors stay. The same weights have the same id under any name.
	keptIDs []string
}

func runModelPrune(ctx context.Context, term *terminal, s *settings, opts pruneOptions, args []string) error {
	names, err := modelsToPrune(s, args)
	if err != nil {
		return err
	}
	p := &pruning{settings: s}
	if len(names) == 0 || opts.keepVectors || storeIsMissing(s) {
		return p.run(ctx, term, opts, names)
	}
	noteServerIgnored(term, s)
	conn, err := connectToStore(ctx, term, s, embedOnDemand)
	if err != nil {
		return err
	}
	p.call, err = core.Of(conn.local.Engine).BeginAsTenantAdmin(ctx, conn.caller, "prune models")
	if err == nil {
		if err = p.findKeptIDs(conn.localModel()); err == nil {
			err = p.run(ctx, term, opts, names)
		}
		p.call.End()
	}
	return errors.Join(err, conn.engine.Close())
}

// keptModels lists the models in use. One that was pulled last is kept even while a setting overrides it.
func keptModels(s *settings) []string {
	names := []string{s.embedderName(), s.pulledModel(embedderRole), s.pulledModel(rerankerRole)}
	return slices.DeleteFunc(names, func(name string) bool { return !isLocalModel(name) })
}

// isKept also recognises a downloaded model that is in use by its path, or through a link.
func isKept(s *settings, name string) bool {
	folder, _ := os.Stat(s.modelDir(name))
	return slices.ContainsFunc(keptModels(s), func(kept string) bool {
		keptFolder, _ := os.Stat(s.modelDir(kept))
		return kept == name || os.SameFile(folder, keptFolder)
	})
}

func modelsToPrune(s *settings, args []string) ([]string, error) {
	if s.home == "" {
		return nil, errNoModelHome
	}
	if len(args) == 0 {
		return slices.DeleteFunc(s.downloadedModels(), func(name string) bool { return isKept(s, name) }), nil
	}
	var names []string
	for _, arg := range args {
		name := choiceOf(arg).Model
		if !hub.ValidName(name) {
			return nil, usagef("%q is not the name of a model that Loam downloads; see 'loam model list'", arg)
		}
		if isKept(s, name) {
			return nil, fmt.Errorf("%s is in use; pull another model first", name)
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (p *pruning) findKeptIDs(inUse *lazyModel) error {
	if inUse != nil {
		model, err := inUse.open()
		if err != nil {
			return fmt.Errorf("nothing was removed, since the model in use does not work: %w", err)
		}
		p.keptIDs = append(p.keptIDs, model.Model().ID)
	}
	for _, name := range keptModels(p.settings) {
		stored, err := p.call.StoredModel(name)
		if err != nil {
			return err
		}
		p.keptIDs = append(p.keptIDs, stored.ID)
	}
	return nil
}

func (p *pruning) run(ctx context.Context, term *terminal, opts pruneOptions, names []string) error {
	result := pruneResult{Models: []prunedModel{}, DryRun: opts.dryRun}
	for _, name := range names {
		m, err := p.plan(name)
		if err != nil {
			return err
		}
		if m.FileBytes > 0 || m.stored.ID != "" {
			result.Models = append(result.Models, m)
			result.Bytes += m.FileBytes + m.VectorBytes
		}
	}
	if len(result.Models) == 0 {
		return term.print(result, func() { term.out.printf("There is nothing to remove.\n") })
	}
	if opts.dryRun {
		return term.print(result, func() { previewPruning(term.out, result, "Would free") })
	}
	if !opts.yes {
		previewPruning(term.err, result, "This will free")
		if !isTerminal(term.stdin) {
			return usagef("nothing was removed; there is no terminal to ask at, so add --yes")
		}
		if !term.confirm(ctx, "Remove?") {
			return errors.New("nothing was removed")
		}
	}
	for _, m := range result.Models {
		if err := p.remove(ctx, m); err != nil {
			return fmt.Errorf("cannot remove %s: %w", m.Model, err)
		}
	}
	return term.print(result, func() { printPruning(term.out, result, "Freed") })
}

// plan finds what there is to remove of one model.
func (p *pruning) plan(name string) (m prunedModel, err error) {
	m.Model = name
	if dir := p.settings.modelDir(name); hub.IsPulled(dir) {
		if m.caches, err = cachefile.MadeFrom(p.settings.localModelOptions().CacheDir, dir); err != nil {
			return m, err
		}
		m.FileBytes = sizeOnDisk(dir) + sizeOnDisk(m.caches...)
	}
	if p.call == nil {
		return m, nil
	}
	stored, err := p.call.StoredModel(name)
	if err == nil && !slices.Contains(p.keptIDs, stored.ID) {
		m.stored = stored
		m.Vectors = stored.Vectors
		m.VectorBytes = stored.Bytes
	}
	return m, err
}

// remove deletes the model's folder last, so that a prune that fails part of the way finds it again.
func (p *pruning) remove(ctx context.Context, m prunedModel) error {
	if isKept(p.settings, m.Model) {
		return errors.New("it has just been pulled again")
	}
	if p.call != nil {
		if err := p.call.PruneModel(m.stored); err != nil {
			return err
		}
	}
	for _, path := range m.caches {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return hub.Remove(ctx, p.settings.modelDir(m.Model))
}

// sizeOnDisk adds up the files at or under some paths. It leaves out any that it cannot read.
func sizeOnDisk(paths ...string) (size int64) {
	for _, path := range paths {
		_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().IsRegular() {
				size += info.Size()
			}
			return nil
		})
	}
	return size
}

func previewPruning(p *printer, result pruneResult, verb string) {
	printPruning(p, result, verb)
	if slices.ContainsFunc(result.Models, func(m prunedModel) bool { return m.Vectors > 0 }) {
		p.printf("Anyone who still uses such a model on this store would have to embed the memories again.\n")
		p.printf("To leave the store as it is, add --keep-vectors.\n")
	}
}

func printPruning(p *printer, result pruneResult, verb string) {
	size := func(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
	p.printf("%s %s:\n", verb, size(result.Bytes))
	for _, m := range result.Models {
		p.printf("  %s: %s of files", m.Model, size(m.FileBytes))
		if m.Vectors > 0 {
			p.printf(", and the vectors of %s (%s)", describe.Number(m.Vectors, "memory", "memories"), size(m.VectorBytes))
		}
		p.printf("\n")
	}
}
