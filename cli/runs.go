package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) runsOf(ctx context.Context, id string) ([]wire.Run, error) {
	return client.List[wire.Run](ctx, a.client, taskPath(id)+"/runs", nil)
}

func (a *app) runs() *cobra.Command {
	return verb("runs ID", "List a card's attempts", func(ctx context.Context, args []string) error {
		runs, err := a.runsOf(ctx, args[0])
		if err != nil {
			return err
		}
		return a.print(runs, func() { a.printRuns(runs) })
	})
}

func (a *app) printRuns(runs []wire.Run) {
	if len(runs) == 0 {
		a.say("No attempts yet.")
		return
	}
	a.table("ATTEMPT\tOUTCOME\tPROFILE\tSTARTED\tTOOK\tDETAIL", wire.List(runs, func(r wire.Run) []string {
		outcome, took := string(task.Running), "-"
		if r.Outcome != nil {
			outcome, took = string(*r.Outcome), text.RoughDuration(time.Duration(*r.DurationMS)*time.Millisecond)
		}
		detail := text.Truncate(wire.OrZero(cmp.Or(r.Error, r.Summary)), 200)
		if r.Diffstat != nil {
			detail += " (" + task.Changes{Commit: wire.OrZero(r.Commit), Files: r.Diffstat.Files, Insertions: r.Diffstat.Insertions, Deletions: r.Diffstat.Deletions}.Describe() + ")"
		}
		if r.ConversationID != nil {
			detail += " (cost " + task.Usage{CostUSD: r.CostUSD}.Cost() + ")"
		}
		if r.GaveUp {
			detail += " (gave up)"
		}
		return []string{strconv.Itoa(r.Attempt), outcome, r.Profile, relative(r.StartedAt), took, detail}
	}))
}

// attemptOf finds a card's attempt by its number, or its latest for 0.
func (a *app) attemptOf(ctx context.Context, id string, attempt int) (wire.Run, error) {
	runs, err := a.runsOf(ctx, id)
	if err != nil {
		return wire.Run{}, err
	}
	for _, run := range slices.Backward(runs) {
		if attempt == 0 || run.Attempt == attempt {
			return run, nil
		}
	}
	if len(runs) == 0 {
		return wire.Run{}, fmt.Errorf("%s has not run yet: `andon show %[1]s` says why", id)
	}
	return wire.Run{}, fmt.Errorf("%s has no attempt %d: it has had %s", id, attempt, text.Count(len(runs), "attempt"))
}

// logJSON is what `andon log --json` prints: once, or with -f for each new part.
type logJSON struct {
	RunID   task.RunID `json:"run_id"`
	Attempt int        `json:"attempt"`
	Log     string     `json:"log"`
}

func (a *app) log() *cobra.Command {
	var attempt int
	var follow bool
	cmd := verb("log ID", "Print the output of a card's latest attempt", func(ctx context.Context, args []string) error {
		run, err := a.attemptOf(ctx, args[0], attempt)
		if err != nil {
			return err
		}
		return untilInterrupted(a.printLog(ctx, run, follow))
	})
	cmd.Flags().IntVar(&attempt, "run", 0, "the attempt with this `number`, counted from 1")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on until the attempt ends")
	return cmd
}

func (a *app) printLog(ctx context.Context, run wire.Run, follow bool) error {
	var held string // a line that has not ended may hold half a character, or half an escape
	for offset := int64(0); ; time.Sleep(200 * time.Millisecond) {
		part, err := a.client.Log(ctx, run.ID, offset)
		if err != nil {
			return err
		}
		more := follow && part.Open
		ready := held + part.Text
		if held = ""; more && part.Text != "" {
			end := strings.LastIndexByte(ready, '\n') + 1
			ready, held = ready[:end], ready[end:]
		}
		if !a.json {
			_, err = fmt.Fprint(a.out, text.Plain(ready))
		} else if ready != "" || !follow {
			err = wire.NewEncoder(a.out).Encode(logJSON{RunID: run.ID, Attempt: run.Attempt, Log: ready})
		}
		if offset = part.Next; err != nil || !more {
			return err
		}
	}
}

func (a *app) context() *cobra.Command {
	var attempt int
	cmd := verb("context ID", "Print what a card's next worker is told", func(ctx context.Context, args []string) error {
		path := taskPath(args[0])
		if attempt != 0 {
			run, err := a.attemptOf(ctx, args[0], attempt)
			if err != nil {
				return err
			}
			path = fmt.Sprint("/runs/", run.ID)
		}
		told, err := client.Get[wire.Context](ctx, a.client, path+"/context")
		if err != nil {
			return err
		}
		return a.print(told, func() { a.say("%s", strings.TrimSuffix(told.Context, "\n")) })
	})
	cmd.Flags().IntVar(&attempt, "run", 0, "what the attempt with this `number` was told instead")
	return cmd
}

type diffJSON struct {
	Diff string `json:"diff"`
}

func (a *app) diff() *cobra.Command {
	var attempt int
	cmd := verb("diff ID", "Print what a card has changed in its worktree", func(ctx context.Context, args []string) error {
		run, err := a.attemptOf(ctx, args[0], attempt)
		if err != nil {
			return err
		}
		diff, err := a.client.Download(ctx, fmt.Sprintf("/runs/%d/diff", run.ID))
		if err != nil {
			return err
		}
		return a.print(diffJSON{string(diff)}, func() { fmt.Fprint(a.out, text.Plain(string(diff))) })
	})
	cmd.Flags().IntVar(&attempt, "run", 0, "as the attempt with this `number` left it")
	return cmd
}
