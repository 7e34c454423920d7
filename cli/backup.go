package cli

import (
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) backupCommand() *cobra.Command {
	return newCommand("backup [FILE]",
		"Copy the database to a new file while the server is running, or retry the daily backup", a.runBackup)
}

func (a *app) runBackup(ctx context.Context, args []string) error {
	var request wire.Backup
	done := "Today's backup is"
	if len(args) > 0 {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		request.File = path
		done = "Wrote"
	}
	backup, err := client.PostSlow[wire.Backup](ctx, a.client, "/data/backup", request)
	if err != nil {
		return err
	}
	return a.printResult(backup, func() {
		a.printLine("%s %s (%s)", done, backup.File, text.Bytes(backup.Size))
		if len(backup.Backups) > 0 {
			a.printLine("%s", wire.DescribeBackups(backup.Backups, time.Now()))
		}
	})
}
