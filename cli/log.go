package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wait"
	"andon/internal/wire"
)

// logPollInterval is how often `andon log -f` asks for more output.
const logPollInterval = 200 * time.Millisecond

// logJSON is what `andon log --json` prints. With -f, it prints one for each new part of the log.
type logJSON struct {
	RunID   task.RunID `json:"run_id"`
	Attempt int        `json:"attempt"`
	Log     string     `json:"log"`
}

func (a *app) logCommand() *cobra.Command {
	var attempt int
	var follow bool
	printOrFollow := func(ctx context.Context, args []string) error {
		run, err := a.findRun(ctx, args[0], attempt)
		if err != nil {
			return err
		}
		if follow {
			return ignoreInterrupt(a.followLog(ctx, run))
		}
		return ignoreInterrupt(a.printLog(ctx, run))
	}
	cmd := newCommand("log ID", "Print the output of a card's latest run", printOrFollow)
	cmd.Flags().IntVar(&attempt, "run", 0, "print the run with this attempt `number`, counted from 1")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the run ends")
	return cmd
}

func (a *app) printLog(ctx context.Context, run wire.Run) error {
	part, err := a.client.Log(ctx, run.ID, 0)
	if err != nil {
		return err
	}
	return a.printLogText(run, part.Text)
}

// followLog prints a run's output as it arrives, until the run is closed.
func (a *app) followLog(ctx context.Context, run wire.Run) error {
	var offset int64
	var partialLine string
	return wait.Until(ctx, logPollInterval, func() (bool, error) {
		part, err := a.client.Log(ctx, run.ID, offset)
		if err != nil {
			return false, err
		}
		offset = part.Next

		// An unfinished line may end in the middle of a character or an escape sequence.
		// It is held back for as long as more output keeps arriving.
		output := partialLine + part.Text
		end := len(output)
		if part.Open && part.Text != "" {
			end = strings.LastIndexByte(output, '\n') + 1
		}
		partialLine = output[end:]
		if end > 0 {
			if err := a.printLogText(run, output[:end]); err != nil {
				return false, err
			}
		}
		return !part.Open, nil
	})
}

func (a *app) printLogText(run wire.Run, output string) error {
	if a.json {
		return a.printJSONLine(logJSON{RunID: run.ID, Attempt: run.Attempt, Log: output})
	}
	_, err := fmt.Fprint(a.out, text.Plain(output))
	return err
}
