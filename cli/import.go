package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

// maxRemarkExamples is how many examples are printed for each remark of an import report.
const maxRemarkExamples = 8

func (a *app) importCommand() *cobra.Command {
	return newParentCommand("import", "Import a board from another program",
		newCommand("hermes FILE", "Add the cards of a Hermes Kanban board, and pause this board", a.runImportHermes))
}

func (a *app) runImportHermes(ctx context.Context, args []string) error {
	file, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	request := wire.Import{Source: "hermes", File: file}
	report, err := client.PostSlow[wire.Imported](ctx, a.client, "/data/import", request)
	if err != nil {
		return err
	}
	return a.printResult(report, func() { a.printImportReport(report) })
}

func (a *app) printImportReport(report wire.Imported) {
	if report.Tasks == 0 {
		a.printLine("There are no new cards, so nothing was changed.")
	} else {
		a.printLine("Imported %s, with %s, %s, %s, %s and %s.",
			text.Count(report.Tasks, "card"),
			text.Count(report.Links, "link"),
			text.Count(report.Comments, "comment"),
			text.Count(report.Runs, "run"),
			text.Count(report.Events, "event"),
			text.Count(report.Attachments, "attachment"))
	}
	if n := report.AlreadyImported; n > 0 {
		a.printLine("%s had been imported before, and %s not touched.",
			text.Count(n, "card"), text.Plural(n, "was", "were"))
	}
	a.printRemarks("Left out", report.LeftOut)
	a.printRemarks("Changed", report.Changed)
	if report.Paused {
		a.printLine("\nThe board is paused. Stop Hermes's dispatcher, check the cards, then run `andon resume`.")
	}
	if len(report.MissingProfiles) > 0 {
		a.warn("config.yaml has no profile for %s, so their cards cannot start: "+
			"add them and run `andon reload` before you resume", strings.Join(report.MissingProfiles, ", "))
	}
}

func (a *app) printRemarks(title string, remarks []wire.Remark) {
	if len(remarks) == 0 {
		return
	}
	a.printLine("\n%s:", title)
	for _, remark := range remarks {
		a.printLine("  %s: %s", text.Capitalize(remark.What), text.Number(remark.Count))
		shown := remark.Examples[:min(len(remark.Examples), maxRemarkExamples)]
		for _, example := range shown {
			a.printLine("    %s", text.SingleLine(example))
		}
		if more := remark.Count - len(shown); more > 0 && len(shown) > 0 {
			a.printLine("    and %s more", text.Number(more))
		}
	}
}
