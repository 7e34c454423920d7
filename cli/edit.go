package cli

import (
	"context"
	"maps"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/cardspec"
	"andon/internal/wire"
)

func (a *app) editCommand() *cobra.Command {
	patch := wire.TaskPatch{}
	version := wire.TaskPatch{}
	run := func(ctx context.Context, args []string) error {
		if len(patch) == 0 {
			return errNothingToEdit
		}
		maps.Copy(patch, version)
		request := client.Request{Method: http.MethodPatch, Path: taskPath(args[0]), Body: patch}
		return a.changeCard(ctx, "Edited", request)
	}
	cmd := newCommand("edit ID", "Change a card's settings; the value none clears a setting", run)
	addSettingFlag(cmd, cardspec.Title, patch)
	addSettingFlags(cmd, patch)
	addVersionFlag(cmd, version)
	return cmd
}
