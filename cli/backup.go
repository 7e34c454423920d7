package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) backupCommand() *cobra.Command {
	return newCommand("backup FILE", "Copy the database to a new file while the server is running", a.runBackup)
}

func (a *app) runBackup(ctx context.Context, args []string) error {
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	backup, err := client.PostSlow[wire.Backup](ctx, a.client, "/data/backup", wire.Backup{File: path})
	if err != nil {
		return err
	}
	return a.printResult(backup, func() { a.printLine("Wrote %s (%s)", backup.File, text.Bytes(backup.Size)) })
}
