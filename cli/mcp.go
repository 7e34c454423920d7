package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/tools"
)

func (a *app) mcpCommand() *cobra.Command {
	return newCommand("mcp", "Serve the worker's tools over MCP, on stdin and stdout", a.runMCP)
}

func (a *app) runMCP(ctx context.Context, _ []string) error {
	err := tools.Serve(ctx, *a.client, version())
	return ignoreInterrupt(err)
}
