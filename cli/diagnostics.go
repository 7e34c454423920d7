package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/health"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) diagnosticsCommand() *cobra.Command {
	cmd := newCommand("diagnostics", "List what is wrong, and how to fix it", a.runDiagnostics)
	cmd.Aliases = []string{"diag"}
	return cmd
}

func (a *app) runDiagnostics(ctx context.Context, _ []string) error {
	diagnostics, err := client.Get[wire.Diagnostics](ctx, a.client, "/diagnostics")
	if err != nil {
		return err
	}
	return a.printResult(diagnostics, func() { a.printDiagnostics(diagnostics) })
}

func (a *app) printDiagnostics(d wire.Diagnostics) {
	summary := "Healthy"
	if !d.Healthy {
		summary = text.Count(len(d.Problems), "problem")
	}
	a.printLine("%s. %d of %s busy.", summary, d.Dispatcher.Running, text.Count(d.Dispatcher.MaxInProgress, "worker"))
	if d.Dispatcher.Paused {
		a.printLine("The board is paused: `andon resume` lets cards start again.")
	}
	for _, problem := range d.Problems {
		a.printLine("")
		a.printTable([][]string{{string(problem.Severity), string(problem.Kind), problem.Subject}})
		a.printLine("  %s\n  fix: %s", problem.Detail, problem.Fix)
	}
	if d.Partial {
		a.printLine("\nThere may be more: only the first %d of each kind are listed. "+
			"`andon attention` and `andon list` have them all.", health.MaxProblemsPerKind)
	}
}
