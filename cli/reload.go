package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) reloadCommand() *cobra.Command {
	return newCommand("reload", "Apply the changes in config.yaml", a.runReload)
}

func (a *app) runReload(ctx context.Context, _ []string) error {
	reloaded, err := client.Post[wire.Reloaded](ctx, a.client, "/dispatcher/reload", nil)
	if err != nil {
		return err
	}
	return a.printResult(reloaded, func() {
		a.printLine("Applied config.yaml. Profiles: %s", strings.Join(reloaded.Profiles, ", "))
	})
}
