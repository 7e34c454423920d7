package demo

import (
	"context"
	"errors"
	"slices"
	"time"

	"andon/cli/client"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/internal/wire"
)

const (
	pollInterval = 50 * time.Millisecond
	pollTimeout  = time.Minute
)

var errScenarioTimeout = errors.New("the demo's scripts did not fail as they should within a minute: " +
	"they need sh, and a temporary folder that programs can run from")

// runScenario fills the board, waits until the outage has stopped everything that it is meant to, and then ends
// the outage, so that whatever the user retries will succeed. It returns a sign-in link.
func runScenario(ctx context.Context, api *client.Client, env *environment) (string, error) {
	if err := setUpEvents(ctx, api, env); err != nil {
		return "", err
	}
	cards := scriptCards
	if env.repository != "" {
		cards = slices.Concat(codingCards, cards)
	}
	idByTitle, err := createCards(ctx, api, env, cards)
	if err != nil {
		return "", err
	}
	for _, card := range cards {
		if !card.needsPerson {
			continue
		}
		if err := waitUntilStopped(ctx, api, card, idByTitle[card.title]); err != nil {
			return "", err
		}
	}
	if err := waitForAttentionItems(ctx, api); err != nil {
		return "", err
	}
	if err := env.endOutage(); err != nil {
		return "", err
	}
	link, err := client.Post[wire.SignInLink](ctx, api, "/sign-in-links", nil)
	if err != nil {
		return "", err
	}
	return link.URL, nil
}

// createCards creates the demo's cards, and returns their ids by title.
func createCards(
	ctx context.Context, api *client.Client, env *environment, cards []demoCard,
) (map[string]string, error) {
	idByTitle := map[string]string{}
	for _, card := range cards {
		created, err := client.Post[wire.Task](ctx, api, "/tasks", card.request(env, idByTitle))
		if err != nil {
			return nil, err
		}
		idByTitle[card.title] = string(created.ID)
	}
	return idByTitle, nil
}

// waitUntilStopped waits until a card, or one of its steps, needs a person.
func waitUntilStopped(ctx context.Context, api *client.Client, card demoCard, id string) error {
	return poll(ctx, func() (bool, error) {
		details, err := client.Get[wire.Show](ctx, api, "/tasks/"+id)
		if err != nil {
			return false, err
		}
		status := details.Task.Status
		if card.unblockUntilTriage && status == task.Blocked {
			request := map[string]string{"reason": "Try again"}
			_, err := client.Post[wire.Task](ctx, api, "/tasks/"+id+"/unblock", request)
			return false, err
		}
		return status.NeedsPerson() || wire.OrZero(details.Task.Progress).Stopped > 0, nil
	})
}

// waitForAttentionItems waits for a halted profile, a halted subscription, a dead letter and a missed deadline.
func waitForAttentionItems(ctx context.Context, api *client.Client) error {
	return poll(ctx, func() (bool, error) {
		items, err := client.List[wire.Item](ctx, api, "/attention", nil)
		if err != nil {
			return false, err
		}
		has := map[health.Type]bool{}
		for _, item := range items {
			has[item.Type] = true
		}
		return has[health.Profile] && has[health.Subscription] && has[health.DeadLetters] && has[health.Watchdog], nil
	})
}

// poll calls cond until it is done or fails, for at most [pollTimeout].
func poll(ctx context.Context, cond func() (done bool, err error)) error {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	err := wait.Until(ctx, pollInterval, cond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errScenarioTimeout
	}
	return err
}
