package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/cli/folder"
	"andon/cli/serve"
	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := newCommand("doctor [PROFILE]", "Check what a card will need, without spending anything", a.runDoctor)
	cmd.Example = "  andon doctor\n  andon doctor coder"
	return cmd
}

func (a *app) runDoctor(ctx context.Context, args []string) error {
	var profile string
	if len(args) > 0 {
		profile = strings.ToLower(args[0])
	}
	checkup, err := a.requestCheckup(ctx, profile)
	if err != nil {
		return err
	}
	if err := a.printResult(checkup, func() { a.printCheckup(checkup) }); err != nil {
		return err
	}
	if !checkup.OK {
		return fmt.Errorf("found %s", describeFindings(checkup.Findings))
	}
	return nil
}

// requestCheckup asks the server, because a card gets the server's environment. If the data folder has no server
// running, it checks in this process.
func (a *app) requestCheckup(ctx context.Context, profile string) (wire.Checkup, error) {
	if strings.TrimSpace(os.Getenv("ANDON_URL")) != "" {
		return a.askServerToCheck(ctx, profile)
	}
	home, err := config.FindHome(a.home)
	if err != nil {
		return wire.Checkup{}, err
	}
	// The folder's last address cannot tell: a server may still be starting, or another board may listen there now.
	running, err := folder.InUse(home)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return wire.Checkup{}, err
	}
	if running {
		return a.askServerToCheck(ctx, profile)
	}
	found, err := serve.CheckupWithoutServer(ctx, home, profile)
	return wire.FromCheckup(found, false), err
}

func (a *app) askServerToCheck(ctx context.Context, profile string) (wire.Checkup, error) {
	return client.PostSlow[wire.Checkup](ctx, a.client, "/doctor", wire.CheckupRequest{Profile: profile})
}

func (a *app) printCheckup(checkup wire.Checkup) {
	if !checkup.ByServer {
		a.printLine("No server is running, so this was checked in your own environment. The server's may differ.\n")
	}
	width := 0
	for _, f := range checkup.Findings {
		width = max(width, len(f.Subject))
	}
	for i, f := range checkup.Findings {
		if i == 0 {
			a.printLine("Server")
		} else if name := wire.OrZero(f.Profile); name != wire.OrZero(checkup.Findings[i-1].Profile) {
			a.printLine("\nProfile %s", name)
		}
		a.printFinding(f, width)
	}
	if checkup.OK {
		a.printLine("\n%s.", describeFindings(checkup.Findings))
	}
}

func (a *app) printFinding(f wire.CheckResult, subjectWidth int) {
	const statusWidth = len(health.FoundProblem)
	status := text.SingleLine(string(f.Status))
	padding := strings.Repeat(" ", max(0, statusWidth-len(status)))
	fmt.Fprintf(a.out, "  %s%s  ", a.colourState(status), padding)
	a.printLine("%-*s  %s", subjectWidth, f.Subject, text.SingleLine(f.Summary))

	indent := strings.Repeat(" ", statusWidth+subjectWidth+6)
	for line := range strings.Lines(wire.OrZero(f.Detail)) {
		a.printLine("%s| %s", indent, strings.TrimSuffix(line, "\n"))
	}
	if f.Fix != nil {
		a.printLine("%sfix: %s", indent, text.SingleLine(*f.Fix))
	}
}

func describeFindings(findings []wire.CheckResult) string {
	statusOnly := func(f wire.CheckResult) health.Finding { return health.Finding{Status: f.Status} }
	return health.Checkup{Findings: wire.ConvertAll(findings, statusOnly)}.Describe()
}
