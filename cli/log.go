package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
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
	var tail int64
	printOrFollow := func(ctx context.Context, args []string) error {
		run, err := a.findRun(ctx, args[0], attempt)
		if err != nil {
			return err
		}
		if follow {
			return ignoreInterrupt(a.followLog(ctx, run, tail))
		}
		return ignoreInterrupt(a.printLog(ctx, run, tail))
	}
	cmd := newCommand("log ID", "Print the output of a card's latest run", printOrFollow)
	cmd.Flags().IntVar(&attempt, "run", 0, "print the run with this attempt `number`, counted from 1")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the run ends")
	cmd.Flags().Func("tail", "start at most this many `bytes` before the end", parseInto(&tail, parseByteCount))
	return cmd
}

func parseByteCount(s string) (int64, error) {
	n, err := parseInt[int64](s)
	if err == nil && n < 1 {
		return 0, errors.New("it must be at least 1 byte")
	}
	return n, err
}

// readLog reads a run's log from an offset. The first read, at offset zero, starts at the tail if one is given.
func (a *app) readLog(ctx context.Context, run wire.Run, offset, tail int64) (client.LogPart, error) {
	if offset == 0 {
		return a.client.LogTail(ctx, run.ID, tail)
	}
	return a.client.Log(ctx, run.ID, offset)
}

func (a *app) printLog(ctx context.Context, run wire.Run, tail int64) error {
	part, err := a.readLog(ctx, run, 0, tail)
	if err != nil {
		return err
	}
	return a.printLogText(run, part.Text)
}

// followLog prints a run's output as it arrives, until the run is closed.
func (a *app) followLog(ctx context.Context, run wire.Run, tail int64) error {
	var offset int64
	var partialLine string
	return wait.Until(ctx, logPollInterval, func() (bool, error) {
		part, err := a.readLog(ctx, run, offset, tail)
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
