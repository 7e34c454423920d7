package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/serve"
	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/text"
)

const serveStartedFormat = `Andon is running, with its data in %s

Open the board (this link works once, for 10 minutes):
  %s

Try a first card:
  %s create "Say hello" --assignee shell --body 'echo hello'
`

// startedJSON is what serve and demo print with --json when the server is ready.
type startedJSON struct {
	Home      config.Home `json:"home"`
	URL       string      `json:"url"`
	SignInURL string      `json:"sign_in_url"`
}

// stoppedJSON is what `andon serve --json` prints when it exits.
type stoppedJSON struct {
	WorkersRunning int `json:"workers_running"`
}

// serveCommand has the flags and the messages of `andon serve`. The server itself is in package [serve].
func (a *app) serveCommand() *cobra.Command {
	var options serve.Options
	run := func(ctx context.Context, _ []string) error {
		home, err := config.FindHome(a.home)
		if err != nil {
			return err
		}
		options.Home = home
		options.Started = func(url, signInURL string) {
			started := startedJSON{Home: home, URL: url, SignInURL: signInURL}
			a.printServerStatus(started, serveStartedFormat, home, signInURL, a.commandPrefix(home))
		}
		options.Stopped = a.printServerStopped
		return serve.Run(ctx, options)
	}
	cmd := newCommand("serve", "Run the dashboard, the API and the dispatcher", run)
	cmd.Flags().StringVar(&options.Address, "addr", "127.0.0.1:7420",
		"the `address` to listen on; port 0 picks a free one")
	cmd.Flags().Func("failure-limit", "the `number` of attempts for cards that set none; overrides config.yaml",
		parseInto(&options.FailureLimit, parseFailureLimit))
	return cmd
}

func parseFailureLimit(s string) (int, error) {
	attempts, err := parseInt[int](s)
	if err != nil {
		return 0, err
	}
	if err := task.CheckFailureLimit("it", attempts); err != nil {
		return 0, err
	}
	return attempts, nil
}

func (a *app) printServerStopped(workers int) {
	format := "Andon has stopped, and left %s running."
	if workers > 0 {
		format += " The next `andon serve` takes over from here."
	}
	a.printServerStatus(stoppedJSON{workers}, format, text.Count(workers, "worker"))
}

// printServerStatus prints status as one line of JSON if --json is set, and the formatted message otherwise.
// It ignores write errors, because a server must keep running even if nobody reads its output.
func (a *app) printServerStatus(status any, format string, args ...any) {
	if a.json {
		_ = a.printJSONLine(status)
		return
	}
	a.printLine(format, args...)
}

// programName returns what this user types to run andon, for messages that suggest a command.
func programName() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ."
	}
	return os.Args[0]
}

// commandPrefix returns the start of a shell command that uses the same data folder as this process.
func (a *app) commandPrefix(home config.Home) string {
	if a.home == "" {
		return programName()
	}
	return programName() + " --home " + text.QuoteForShell(string(home))
}
