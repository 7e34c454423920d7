package cli

import (
	"context"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) openCommand() *cobra.Command {
	return newCommand("open", "Open the dashboard in a browser, signed in", a.runOpen)
}

func (a *app) runOpen(ctx context.Context, _ []string) error {
	link, err := client.Post[wire.SignInLink](ctx, a.client, "/sign-in-links", nil)
	if err != nil {
		return err
	}
	return a.printResult(link, func() {
		a.printLine("%s", link.URL)
		if term.IsTerminal(int(os.Stdout.Fd())) {
			openBrowser(link.URL)
		}
	})
}

// openBrowser ignores errors, because the link that was printed still works on a machine that has no browser.
func openBrowser(url string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	_ = exec.Command(opener, url).Start()
}
