package erasure

import (
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/storeext"
	"github.com/loam-memory/loam/store"
)

// Rewrite builds the store's files anew, if it is a store that can. That removes the traces
// which a scrub does not reach, since another program left them. It leaves damaged files as they
// are, for a check to report: a rewrite would drop the rows that it cannot reach.
func Rewrite(c *core.Call) error {
	rewriter, ok := c.Store.(storeext.Rewriter)
	if !ok {
		return nil
	}
	if verifier, ok := c.Store.(store.Verifier); ok {
		if damage, err := verifier.Verify(c.Ctx); err != nil || len(damage) > 0 {
			return err
		}
	}
	return rewriter.Rewrite(c.Ctx, logProgress(c, "rewriting the store's file"))
}

// scrubFiles scrubs the store's own files, and says so if that takes a rewrite.
func scrubFiles(c *core.Call) error {
	scrubber, ok := c.Store.(store.Scrubber)
	if !ok {
		return nil
	}
	if err := upgradeFiles(c, logProgress(c, "rewriting the store's file once, so that later erasures are quick")); err != nil {
		return err
	}
	return scrubber.Scrub(c.Ctx)
}

func upgradeFiles(c *core.Call, progress func(percent int)) error {
	if rewriter, ok := c.Store.(storeext.Rewriter); ok {
		return rewriter.RewriteIfOld(c.Ctx, progress)
	}
	return nil
}

// logProgress warns, since every writer waits for a rewrite.
func logProgress(c *core.Call, message string) func(percent int) {
	return func(percent int) { c.Logger.Warn(message, "percent", percent) }
}
