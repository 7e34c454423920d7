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

func (a *app) importBoard() *cobra.Command {
	hermes := verb("hermes FILE", "Add the cards of a Hermes Kanban board, and pause this one", func(ctx context.Context, args []string) error {
		file, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		report, err := client.PostSlow[wire.Imported](ctx, a.client, "/data/import", wire.Import{Source: "hermes", File: file})
		if err != nil {
			return err
		}
		return a.print(report, func() { a.sayImported(report) })
	})
	return group("import", "Bring over another program's board", hermes)
}

func (a *app) sayImported(r wire.Imported) {
	if r.Tasks == 0 {
		a.say("There are no new cards, so nothing was changed.")
	} else {
		a.say("Imported %s, with %s, %s, %s, %s and %s.", text.Count(r.Tasks, "card"), text.Count(r.Links, "link"),
			text.Count(r.Comments, "comment"), text.Count(r.Runs, "run"), text.Count(r.Events, "event"), text.Count(r.Attachments, "attachment"))
	}
	if n := r.AlreadyImported; n > 0 {
		a.say("%s had been imported before, and %s not touched.", text.Count(n, "card"), text.Plural(n, "was", "were"))
	}
	a.sayRemarks("Left out", r.LeftOut)
	a.sayRemarks("Changed", r.Changed)
	if r.Paused {
		a.say("\nThe board is paused. Stop Hermes's dispatcher, look the cards over, then run `andon resume`.")
	}
	if len(r.MissingProfiles) > 0 {
		a.warn("config.yaml has no profile for %s, so their cards cannot start: add them and run `andon reload` before you resume",
			strings.Join(r.MissingProfiles, ", "))
	}
}

const examplesShown = 8

func (a *app) sayRemarks(title string, remarks []wire.Remark) {
	if len(remarks) > 0 {
		a.say("\n%s:", title)
	}
	for _, r := range remarks {
		a.say("  %s: %s", text.Sentence(r.What), text.Number(r.Count))
		shown := r.Examples[:min(len(r.Examples), examplesShown)]
		for _, example := range shown {
			a.say("    %s", text.Line(example))
		}
		if more := r.Count - len(shown); more > 0 && len(shown) > 0 {
			a.say("    and %s more", text.Number(more))
		}
	}
}
