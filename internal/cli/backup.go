package cli

import (
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
)

func (a *app) backup() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Copy the whole store to a new file, while others go on writing",
		Long: `Copy the whole store, every tenant, to a new file, while others go on writing.
Given a folder, it makes a dated file there; given nothing, in $LOAM_HOME/backups.
The copy is checked; if it is damaged, its name ends in .damaged and the status is 1.

The copy is a store: use it with --store. To put it back, stop all that uses the
store, delete its -wal and -shm files, and copy the backup over it.`,
		Example:           "  loam backup ~/backups/loam.db",
		ValidArgsFunction: completeFiles,
	}
	return a.command(cmd, 0, 1, func(args []string) error {
		if cmd.Flags().Changed("server") && a.settings.Server != "" {
			return usagef("a server cannot be backed up from here; run 'loam backup' where its store is, or use 'loam export --server'")
		}
		if err := a.needStore("back up"); err != nil {
			return err
		}
		if len(args) == 0 {
			args = []string{a.backupDir()}
			if err := os.MkdirAll(args[0], 0o700); err != nil {
				return err
			}
		}
		path := args[0]
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, time.Now().UTC().Format("loam-20060102-150405.db"))
		}
		a.noteLocal()
		engine, err := a.openStore()
		if err == nil {
			err = engine.Backup(a.ctx, path)
		}
		if err != nil {
			return err
		}
		return a.print(map[string]string{"path": path}, func() { a.out.printf("Backed up to %s.\n", inert(path)) })
	})
}

func (a *app) backupDir() string { return filepath.Join(a.settings.home, "backups") }
