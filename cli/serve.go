package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/demo"
	"andon/cli/serve"
	"andon/internal/config"
	"andon/internal/text"
	"andon/internal/wire"
)

const greeting = `Andon is running, with its data in %s

Open the board (this link works once, for 10 minutes):
  %s

Try a first card:
  %s create "Say hello" --assignee shell --body 'echo hello'
`

const demoGreeting = `
The outages are over, and all that they stopped is waiting for you (this link works once):
  %s

Press Resume, Retry and Unblock until nothing is red. The CLI works too:
  %s --home %s attention

Ctrl-C ends the demo, and removes its folder.`

type startedJSON struct {
	Home      config.Home `json:"home"`
	URL       string      `json:"url"`
	SignInURL string      `json:"sign_in_url"`
}

type stoppedJSON struct {
	WorkersRunning int `json:"workers_running"`
}

func (a *app) serve() *cobra.Command {
	var options serve.Options
	options.Started = func(url, link string) {
		a.announce(startedJSON{options.Home, url, link}, greeting, options.Home, link, a.asTyped(options.Home))
	}
	options.Stopped = func(workers int) {
		goodbye := "Andon has stopped, and left %s running."
		if workers > 0 {
			goodbye += " The next `andon serve` takes over from here."
		}
		a.announce(stoppedJSON{workers}, goodbye, text.Count(workers, "worker"))
	}
	cmd := verb("serve", "Run the dashboard, the API and the dispatcher", func(ctx context.Context, _ []string) (err error) {
		if options.Home, err = config.FindHome(a.home); err != nil {
			return err
		}
		return serve.Run(ctx, options)
	})
	cmd.Flags().StringVar(&options.Address, "addr", "127.0.0.1:7420", "the `address` to listen on; port 0 picks a free one")
	cmd.Flags().Func("failure-limit", "the `number` of attempts for cards that set none; overrules config.yaml", parsed(&options.FailureLimit, attempts))
	return cmd
}

func (a *app) demo() *cobra.Command {
	var address string
	cmd := verb("demo", "Try Andon on a throwaway board on which things have gone wrong", func(ctx context.Context, _ []string) error {
		if !a.json {
			a.say("Staging a bad night, with real scripts and a real receiver…")
		}
		return demo.Run(ctx, address, func(home config.Home, link string) {
			url, _, _ := strings.Cut(link, "/login")
			a.announce(startedJSON{home, url, link}, demoGreeting, link, program(), home)
		})
	})
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:0", "the `address` to listen on")
	return cmd
}

// announce prints a server's news, as one line if it is JSON. A server goes on even if nobody reads it.
func (a *app) announce(news any, format string, args ...any) {
	if a.json {
		_ = wire.NewEncoder(a.out).Encode(news)
	} else {
		a.say(format, args...)
	}
}

// program is how this user types `andon`.
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ."
	}
	return os.Args[0]
}

// asTyped is the start of a command that reaches this server from another terminal.
func (a *app) asTyped(home config.Home) string {
	command := program()
	if a.home != "" {
		command += " --home '" + strings.ReplaceAll(string(home), "'", `'\''`) + "'"
	}
	return command
}
