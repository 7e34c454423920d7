package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) wait() *cobra.Command {
	var timeout time.Duration
	cmd := verb("wait ID...", "Wait until cards are done, or one needs a person", func(ctx context.Context, ids []string) error {
		w := &waiter{client: a.client, ids: ids, cards: make([]wire.Task, len(ids))}
		err := w.wait(ctx, timeout)
		seen := slices.DeleteFunc(w.cards, func(c wire.Task) bool { return c.ID == "" })
		return errors.Join(err, a.print(seen, func() {
			for _, card := range seen {
				a.say("%s", landing(card))
			}
		}))
	})
	cmd.Flags().Func("timeout", "give up after this `time`: 90, 30m, 2h", parsed(&timeout, duration))
	return cmd
}

// waiter holds the latest state of the cards that `andon wait` was given.
type waiter struct {
	client *client.Client
	ids    []string
	cards  []wire.Task
}

var errAllDone = errors.New("all done")

func (w *waiter) wait(ctx context.Context, timeout time.Duration) error {
	// The first look has no time limit, so that cards which are done never time out.
	err := w.look(ctx, "")
	if err == nil {
		if timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
		err = w.client.Follow(ctx, url.Values{}, client.Follower{
			Connected: func() error { return w.look(ctx, "") },
			Event: func(e wire.Event) error {
				if e.Stream != stream.Board && e.Kind != string(task.ProfileHalted) {
					return nil
				}
				return w.look(ctx, task.ID(wire.OrZero(e.TaskID)))
			},
		})
	}
	switch {
	case errors.Is(err, errAllDone):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("timed out: not every card was done within %s", text.ExactDuration(timeout))
	default:
		return err
	}
}

// look reads one card again, or all of them. It returns nil only if there is more to wait for.
func (w *waiter) look(ctx context.Context, only task.ID) error {
	for i, id := range w.ids {
		if only == "" || only == task.ParseID(id) {
			s, err := client.Get[wire.Show](ctx, w.client, taskPath(id))
			if err != nil {
				return err
			}
			w.cards[i] = s.Task
		}
	}
	result := errAllDone
	for _, card := range w.cards {
		switch {
		case card.CompletedAt != nil:
		case card.Status == task.Archived:
			return fmt.Errorf("%s was archived unfinished", card.ID)
		case card.Status.NeedsPerson():
			return fmt.Errorf("%s needs a person: it is %s", card.ID, strings.TrimSuffix(card.Status.Phrase()+": "+text.Line(cardNote(card)), ": "))
		case card.Waiting != nil && card.Waiting.Reason == task.WaitProfileHalted:
			return fmt.Errorf("%s needs a person: %s", card.ID, card.Waiting.Detail)
		default:
			result = nil
		}
	}
	return result
}
