package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
)

func newBackupCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Copy the whole store to a new file, while others go on writing",
		Long: `Copy the whole store, every tenant, to a new file, while others go on writing.
Given a folder, it makes a dated file there; given nothing, in $LOAM_HOME/backups.
The copy is checked; if it is damaged, its name ends in .damaged and the status is 1.

The copy is a store: use it with --store. To put it back, stop all that uses the
store, delete its -wal and -shm files, and copy the backup over it.`,
		Example:           "  loam backup ~/backups/loam.db",
		Args:              argCount(0, 1),
		ValidArgsFunction: completeFiles,
		RunE: g.withSettings(func(ctx context.Context, args []string) error {
			return runBackup(ctx, g.term, g.settings, args)
		}),
	}
}

func runBackup(ctx context.Context, term *terminal, s *settings, args []string) (err error) {
	if s.flagGiven("server") && s.Server != "" {
		return usagef("a server cannot be backed up from here; run 'loam backup' where its store is, or use 'loam export --server'")
	}
	if err := requireStore(s, "back up"); err != nil {
		return err
	}
	path, err := backupPath(s, args)
	if err != nil {
		return err
	}
	noteServerIgnored(term, s)
	conn, err := connectToStore(ctx, term, s, embedOnDemand)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.close(ctx, term)) }()
	if err := conn.local.Backup(ctx, path); err != nil {
		return err
	}
	return term.print(map[string]string{"path": path}, func() { term.out.printf("Backed up to %s.\n", sanitise(path)) })
}

// backupPath returns the file that was named, or a dated file in the folder that was named or in the default one.
func backupPath(s *settings, args []string) (string, error) {
	path := s.backupDir()
	if len(args) > 0 {
		path = args[0]
	} else if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	if isDir(path) {
		return filepath.Join(path, time.Now().UTC().Format("loam-20060102-150405.db")), nil
	}
	return path, nil
}
