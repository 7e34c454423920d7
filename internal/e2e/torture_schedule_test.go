package e2e

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// tortureSchedule is due every second. Each of its steps logs the time that it ran for.
const tortureSchedule = `
schedules:
  tick:
    cron: "@every 1s"
    timezone: UTC
    card:
      title: Tick
      assignee: shell
      steps:
        first: {body: &log 'echo "$ANDON_SCHEDULED_FOR $ANDON_STEP" >> ~/ticks'}
        second: {body: *log, after: first}
`

// verifySchedule checks that each due time has exactly one card or a reason for having none, and that the steps of
// each card that is done ran once, in order. The schedule must be paused, and the board idle.
func (tt *torture) verifySchedule() (cards, skipped int) {
	ctx := context.Background()
	history := must(client.List[wire.Occurrence](ctx, tt.api, "/schedules/tick/history", nil))(tt.t)
	slices.Reverse(history)
	ran := map[string][]string{}
	for line := range strings.Lines(tt.readFile("ticks")) {
		due, step, _ := strings.Cut(strings.TrimSpace(line), " ")
		ran[due] = append(ran[due], step)
	}

	next, wasMissed := history[0].ScheduledFor, false
	for _, o := range history {
		reason := wire.OrZero(o.SkipReason)
		if reason == task.SkippedWhilePaused {
			break
		}
		if o.ScheduledFor < next || (o.ScheduledFor > next && !wasMissed) {
			tt.t.Errorf("the schedule's history has %d where %d was due", o.ScheduledFor, next)
		}
		next, wasMissed = o.ScheduledFor+wire.Unix(o.Times), reason == task.SkippedWhileDown

		due := o.ScheduledFor.Time().UTC().Format(time.RFC3339)
		if steps := fmt.Sprint(ran[due]); o.Result == "done" && steps != "[first second]" {
			tt.t.Errorf("the card for %s is done, and the steps %s ran for that time", due, steps)
		}
		if o.TaskID == nil {
			skipped += o.Times
		} else {
			cards++
			delete(ran, due)
		}
	}
	if len(ran) > 0 {
		tt.t.Errorf("steps ran for times that have no card: %v", ran)
	}
	filter := url.Values{"schedule": {"tick"}, "archived": {"true"}}
	if listed := must(client.List[wire.Task](ctx, tt.api, "/tasks", filter))(tt.t); len(listed) != cards {
		tt.t.Errorf("the schedule's history has %d cards, and the board has %d", cards, len(listed))
	}
	return cards, skipped
}
