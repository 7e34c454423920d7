package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) waitCommand() *cobra.Command {
	var timeout time.Duration
	run := func(ctx context.Context, ids []string) error {
		waiter := &cardWaiter{client: a.client, ids: ids, cards: make([]wire.Task, len(ids))}
		waitErr := waiter.wait(ctx, timeout)

		// The cards are printed even if the wait failed, except for any that could not be fetched.
		fetched := slices.DeleteFunc(waiter.cards, func(card wire.Task) bool { return card.ID == "" })
		printErr := a.printResult(fetched, func() {
			for _, card := range fetched {
				a.printLine("%s", formatCardStatus(card))
			}
		})
		return errors.Join(waitErr, printErr)
	}
	cmd := newCommand("wait ID...", "Wait until cards are done, or one needs a person", run)
	cmd.Flags().Func("timeout", "give up after this `time`: 90, 30m, 2h", parseInto(&timeout, parseDuration))
	return cmd
}

// cardWaiter follows the cards that `andon wait` was given.
type cardWaiter struct {
	client *client.Client
	ids    []string
	// cards holds the latest known state of each card, in the order of ids.
	cards []wire.Task
}

// errAllDone reports success. It is an error because only an error stops [client.Client.Follow].
var errAllDone = errors.New("all done")

// wait returns nil when all of the cards are done. A timeout of 0 means no timeout.
func (w *cardWaiter) wait(ctx context.Context, timeout time.Duration) error {
	err := w.follow(ctx, timeout)
	if errors.Is(err, context.DeadlineExceeded) {
		err = cmp.Or(w.refresh(ctx, ""), err) // The progress of steps has not been kept up to date.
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

// follow checks the cards now, and again after each event that may have changed one, until it has an error to return.
func (w *cardWaiter) follow(ctx context.Context, timeout time.Duration) error {
	// The timeout does not apply to the first check, so cards that are already done never time out.
	if err := w.refresh(ctx, ""); err != nil {
		return err
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	return w.client.Follow(ctx, url.Values{}, client.Follower{
		// A card may have changed before the event stream was connected.
		Connected: func() error { return w.refresh(ctx, "") },
		Event: func(event wire.Event) error {
			// A halted profile and a stuck run have no event on the board stream, but each raises attention.
			if event.Stream != stream.Board && event.Kind != string(stream.AttentionRaised) {
				return nil
			}
			if err := w.refresh(ctx, task.ID(wire.OrZero(event.TaskID))); err != nil {
				return err
			}
			return w.followStep(ctx, event)
		},
	})
}

// followStep refreshes a card if one of its steps has just stopped, for which the card has no event of its own.
// It looks at the step first, because fetching a card of many steps after each of them would be slow.
func (w *cardWaiter) followStep(ctx context.Context, event wire.Event) error {
	var detail task.Detail
	_ = json.Unmarshal(event.Payload, &detail) // A payload of another shape is about no step.
	isAwaited := slices.ContainsFunc(w.cards, func(card wire.Task) bool { return card.ID == detail.PartOf })
	if !isAwaited || detail.Status == task.Running || detail.Status == task.Done || detail.Status == task.Todo {
		return nil
	}
	step, err := client.Get[wire.Show](ctx, w.client, taskPath(wire.OrZero(event.TaskID)))
	if err == nil && needsPersonError(step.Task) != nil {
		return w.refresh(ctx, detail.PartOf)
	}
	return err
}

// refresh fetches the card that has changed, or every card if changed is empty, and then checks them all.
func (w *cardWaiter) refresh(ctx context.Context, changed task.ID) error {
	for i, id := range w.ids {
		if changed != "" && changed != task.ParseID(id) {
			continue
		}
		details, err := client.Get[wire.Show](ctx, w.client, taskPath(id))
		if err != nil {
			return err
		}
		w.cards[i] = details.Task
		if err := stepError(details); err != nil {
			return err
		}
	}
	return w.check()
}

// check returns nil if the wait should continue, and [errAllDone] if all of the cards are done.
// Any other error says why a card will not finish by itself.
func (w *cardWaiter) check() error {
	allDone := true
	for _, card := range w.cards {
		if card.CompletedAt != nil {
			continue
		}
		if err := needsPersonError(card); err != nil {
			return err
		}
		allDone = false
	}
	if allDone {
		return errAllDone
	}
	return nil
}

// stepError says why one of the steps that a card waits for will not finish by itself, if that is so.
func stepError(details wire.Show) error {
	if wire.OrZero(details.Task.Waiting).Reason != task.WaitSteps {
		return nil
	}
	for _, step := range details.Steps {
		if err := needsPersonError(step.Task); err != nil && step.CompletedAt == nil {
			return fmt.Errorf("in the step %s of %s: %w", *step.Step, details.Task.ID, err)
		}
	}
	return nil
}

// needsPersonError says why an unfinished card will not finish by itself. It returns nil if the card still can.
func needsPersonError(card wire.Task) error {
	switch {
	case card.Status == task.Archived:
		return fmt.Errorf("%s was archived unfinished", card.ID)
	case card.Stuck != nil:
		return fmt.Errorf("%s needs a person: its run is stuck: %s", card.ID, *card.Stuck)
	case card.Status.NeedsPerson():
		state := card.Status.Phrase()
		if note := text.SingleLine(cardNote(card)); note != "" {
			state += ": " + note
		}
		return fmt.Errorf("%s needs a person: it is %s", card.ID, state)
	case card.Waiting != nil && card.Waiting.NeedsPerson:
		return fmt.Errorf("%s needs a person: %s", card.ID, card.Waiting.Detail)
	default:
		return nil
	}
}
