package e2e

import (
	"strings"
	"testing"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
)

// ordersSchedule logs each step that runs. Its step prices fails while the file outage exists.
func ordersSchedule(cron string) string {
	return fastConfig + `schedules:
  orders-etl:
    cron: "` + cron + `"
    timezone: Asia/Tokyo
    card:
      title: Orders ETL, {date}
      assignee: shell
      steps:
        extract: {body: 'echo extract >> ~/ran; echo "$ANDON_SCHEDULED_FOR" > orders.csv'}
        customers: {body: 'echo customers >> ~/ran', after: [extract]}
        prices:
          after: [extract]
          max_retries: 1
          body: |
            echo prices >> ~/ran
            if [ -e ~/outage ]; then echo "KeyError: '<b>currency</b>'" >&2; exit 1; fi
        load: {body: 'echo load >> ~/ran; echo "Loaded $(cat orders.csv)"', after: [customers, prices]}
`
}

func (s *server) scheduleHistory(name string) []wire.Occurrence {
	return andonJSON[struct{ History []wire.Occurrence }](s, "schedules", "show", name).History
}

func TestAFailedStepIsUnblockedFromItsSchedulesPage(t *testing.T) {
	s := startServer(t, ordersSchedule("0 3 29 2 *"))
	s.touch("outage")
	b := s.openBrowser(t)
	const latest = "#occurrences tbody tr"

	b.subtest(s, "the page says why it failed", func(*testing.T) {
		b.open("/schedules")
		b.click("#schedule-orders-etl a[data-open]")
		b.waitForText("main", "At 03:00, on day 29 of the month, only February, Asia/Tokyo", "No history yet")
		b.click("#run-schedule-orders-etl button")
		b.waitForText(latest, "Blocked", "prices: exit 1: KeyError: '<b>currency</b>'")
		b.waitForText(".heading", "Failed last time")
		b.waitForRed(latest)
		b.waitForCount("#grid a.green", 2)
		b.waitForCount("#grid a.red", 1)
	})

	b.subtest(s, "its pages fit and are accessible", func(t *testing.T) {
		axe := axeSource(t)
		for _, path := range []string{"/schedules", "/attention", "/schedules/orders-etl"} {
			b.open(path)
			b.wantFitsSmallScreens()
			b.wantNoAxeViolations(axe)
		}
	})

	b.subtest(s, "only the failed step and those after it run again", func(t *testing.T) {
		b.open("/schedules/orders-etl")
		s.runShell("rm outage ran")
		b.pressShortcuts("ju")
		b.waitForText(latest, "Done", "Loaded 20", "+09:00")
		b.waitForText(".heading", "Active")
		b.waitForText("#grid a.amber", "2")
		if ran := s.readFile("ran"); strings.Join(strings.Fields(ran), " ") != "prices load" {
			t.Errorf("these steps ran: %q", ran)
		}
	})

	b.subtest(s, "it is skipped and paused", func(*testing.T) {
		b.click("#skip-schedule-orders-etl button")
		b.waitForText(".heading", "skips", "Do not skip")
		b.click("#resume-schedule-orders-etl button")
		b.waitForText(".heading", "Skip next")
		b.click("#pause-schedule-orders-etl button")
		b.waitForText(".heading", "Paused", "paused by admin", "Resume")
	})
}

func TestASchedulesPauseAndSkipOutlastAKill(t *testing.T) {
	s := startServer(t, ordersSchedule("0 3 29 2 *"))
	wantContains(t, s.andon("schedules", "pause", "orders-etl"), "orders-etl is paused")
	s.kill()
	s.start()
	s.wantRefused("no next time to skip", "schedules", "skip", "orders-etl")
	wantContains(t, s.andon("schedules", "resume", "ORDERS-ETL"), "orders-etl is active; its next card is due")

	skipped := andonJSON[wire.Schedule](s, "schedules", "skip", "orders-etl")
	s.kill()
	s.start()
	shown := andonJSON[wire.Schedule](s, "schedules", "show", "orders-etl")
	if wire.OrZero(shown.SkipAt) != *skipped.SkipAt || wire.OrZero(shown.NextAt) <= *skipped.SkipAt {
		t.Errorf("it was to skip %v, and is now %+v", *skipped.SkipAt, shown)
	}
}

func TestAFailedCardDoesNotStopItsSchedule(t *testing.T) {
	s := startServer(t, fastConfig)
	s.touch("outage")
	s.writeConfig(ordersSchedule("@every 1s"))
	s.andon("reload")
	count := func(result task.OccurrenceResult) (n int) {
		for _, o := range s.scheduleHistory("orders-etl") {
			if o.Result == result {
				n++
			}
		}
		return n
	}
	eventually(t, "two cards are superseded", func() bool { return count(task.ResultSuperseded) >= 2 })
	if items := andonJSON[[]wire.Item](s, "attention"); len(items) != 1 {
		t.Errorf("the red rows are %+v", items)
	}
	s.runShell("rm outage")
	eventually(t, "a card is done", func() bool { return count(task.OccurrenceResult(task.Done)) > 0 })
	if items := andonJSON[[]wire.Item](s, "attention"); len(items) != 0 {
		t.Errorf("the red rows are %+v", items)
	}
	if notices := strings.Count(s.andon("events", "--stream", "system"), "attention/raised"); notices != 1 {
		t.Errorf("there were %d notices", notices)
	}
}

func TestAPastTimeIsRepeatedInItsSchedulesZone(t *testing.T) {
	s := startServer(t, ordersSchedule("0 3 29 2 *"))
	s.wantRefused("there is no schedule", "schedules", "run", "orders")
	s.wantRefused("--for must be a time", "schedules", "run", "orders-etl", "--for", "")
	s.wantRefused("its next time after that is 2024-02-29T03:00:00+09:00",
		"schedules", "run", "orders-etl", "--for", "2024-02-29")

	card := andonJSON[wire.Task](s, "schedules", "run", "orders-etl", "--for", "2024-02-29 03:00")
	due := time.Date(2024, 2, 28, 18, 0, 0, 0, time.UTC)
	if card.Title != "Orders ETL, 2024-02-29" || !wire.OrZero(card.ScheduledFor).Time().Equal(due) {
		t.Errorf("the card is %q, for %v", card.Title, card.ScheduledFor)
	}
	s.andon("wait", string(card.ID))
	wantContains(t, s.andon("schedules", "show", "orders-etl"), "Loaded 2024-02-29T03:00:00+09:00")
	if cards := andonJSON[[]wire.Task](s, "list", "--schedule", "orders-etl"); len(cards) != 1 {
		t.Errorf("the schedule has %d cards", len(cards))
	}
}
