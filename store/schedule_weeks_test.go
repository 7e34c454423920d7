package store

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

const day = 24 * time.Hour

// nightly is a board whose schedule "job" is due each midnight. The fake clock starts at one.
type nightly struct{ board }

var orderSteps = []task.StepDraft{
	{Name: "extract"},
	{Name: "customers", After: []string{"extract"}},
	{Name: "prices", After: []string{"extract"}},
	{Name: "load", After: []string{"customers", "prices"}},
}

func nightlyPolicy(adjust func(*task.Policy, *task.Schedule)) *task.Policy {
	policy := testPolicy()
	schedule := task.Schedule{
		Cron: "@daily", Zone: time.UTC, AfterFailure: task.SupersedeFailed,
		Card: task.Draft{Settings: task.Settings{Title: "Orders, {date} {time}", Assignee: "shell"}, Steps: orderSteps},
		Next: func(after time.Time) time.Time { return after.Truncate(day).Add(day) },
	}
	policy.FailureLimit.Attempts = 1
	if adjust != nil {
		adjust(policy, &schedule)
	}
	policy.Schedules = map[string]task.Schedule{"job": schedule}
	return policy
}

func withNightly(t *testing.T, adjust func(*task.Policy, *task.Schedule), test func(*testing.T, nightly)) {
	t.Helper()
	withFakeClock(t, func(t *testing.T, b board) {
		b.SetPolicy(nightlyPolicy(adjust))
		n := nightly{b}
		n.tick()
		test(t, n)
	})
}

func (n nightly) tick() time.Time {
	n.t.Helper()
	return must(n.Schedules.Tick(n.t.Context()))(n.t)
}

// nextNight ticks whenever the schedule asks for it, until the next midnight.
func (n nightly) nextNight() {
	n.t.Helper()
	for midnight := time.Now().Truncate(day).Add(day); time.Now().Before(midnight); n.tick() {
		time.Sleep(time.Until(n.tick()))
	}
}

// work runs whatever can run, and returns the titles of those cards. The one that has the given title fails.
func (n nightly) work(failing string) []string {
	n.t.Helper()
	var ran []string
	for claims := n.claim(); len(claims) > 0; claims = n.claim() {
		time.Sleep(time.Minute)
		for _, claim := range claims {
			ran = append(ran, claim.Task.Title)
			if claim.Task.Title == failing {
				n.finish(claim.Run, 1, "KeyError: 'currency'")
			} else {
				n.finish(claim.Run, 0, "")
			}
		}
	}
	return ran
}

func (n nightly) history() task.ScheduleHistory {
	n.t.Helper()
	return must(n.Schedules.History(n.t.Context(), "job", HistoryLimits{Occurrences: 100, Steps: 10}))(n.t)
}

// wantHistory takes the result of each occurrence, or the reason for which it was skipped, oldest first.
func (n nightly) wantHistory(want string) {
	n.t.Helper()
	var got []string
	for _, o := range slices.Backward(n.history().Occurrences) {
		if o.Skip == "" {
			got = append(got, string(o.Result()))
		} else {
			got = append(got, slices.Repeat([]string{string(o.Skip)}, o.Times)...)
		}
	}
	if strings.Join(got, " ") != want {
		n.t.Fatalf("the history is %q, want %q", got, want)
	}
}

// wantTrouble checks the attention list, its count, and how many notices there have ever been.
func (n nightly) wantTrouble(notices int, types ...health.Type) []health.Item {
	n.t.Helper()
	items := must(n.Attention(n.t.Context(), AttentionLimits{Items: 10, Cards: 1}))(n.t)
	var got []health.Type
	for _, item := range items {
		got = append(got, item.Type)
	}
	filter := EventFilter{Kinds: []string{string(stream.AttentionRaised)}}
	raised := must(n.Events.List(n.t.Context(), filter, 0, 100))(n.t)
	counted := must(n.Overview(n.t.Context()))(n.t).AttentionItems
	if !slices.Equal(got, types) || counted != len(types) || len(raised) != notices {
		n.t.Fatalf("the items are %v, counted as %d, after %d notices; want %v after %d",
			got, counted, len(raised), types, notices)
	}
	return items
}

func (n nightly) request(r task.ScheduleRequest) (ScheduleResult, error) {
	return n.Schedules.Apply(n.t.Context(), "job", "admin", r)
}

func (n nightly) do(verb task.ScheduleVerb) {
	n.t.Helper()
	must(n.request(task.ScheduleRequest{Verb: verb}))(n.t)
}

func (n nightly) wantRefused(r task.ScheduleRequest, code fault.Code, reason string) {
	n.t.Helper()
	if _, err := n.request(r); fault.CodeOf(err) != code || !strings.Contains(err.Error(), reason) {
		n.t.Fatalf("%+v gave %v, want %q", r, err, reason)
	}
}

func (n nightly) act(id task.ID, action task.Action) {
	n.t.Helper()
	must(n.Tasks.Apply(n.t.Context(), id, "admin", action))(n.t)
}

func TestFourWeeksOfANightlyPipeline(t *testing.T) {
	withNightly(t, nil, func(t *testing.T, n nightly) {
		nights := func(count int, failing string) {
			for range count {
				n.nextNight()
				n.work(failing)
			}
		}
		nights(3, "")
		card := n.history().Occurrences[0].Card
		if card.Title != "Orders, 2000-01-04 00:00" || !card.ScheduledFor.Equal(time.Now().Truncate(day)) {
			t.Errorf("the card is %q, for %v", card.Title, card.ScheduledFor)
		}
		n.wantTrouble(0)

		// A failure that a person deals with in the morning.
		nights(1, "prices")
		n.wantTrouble(1, health.Cause)
		failed := n.history().Occurrences[0]
		if got := failed.Describe(); got != "prices: exit 1: KeyError: 'currency'" {
			t.Errorf("the night is described as %q", got)
		}
		n.act(failed.Stopped.ID, task.Unblock(""))
		if ran := n.work(""); !slices.Equal(ran, []string{"prices", "load"}) {
			t.Errorf("after the unblock, these ran: %q", ran)
		}
		n.wantTrouble(1)

		// A week of failures that nobody deals with is one row at any time, and one notice.
		nights(1, "prices")
		for range 6 {
			n.wantTrouble(2, health.Cause)
			n.nextNight()
			if item := n.wantTrouble(2, health.Schedule)[0]; item.Evidence != failed.Describe() {
				t.Errorf("the row quotes %q", item.Evidence)
			}
			n.work("prices")
		}
		if item := n.wantTrouble(2, health.Cause)[0]; item.EarlierFailures != 6 {
			t.Errorf("the row knows of %d earlier failures", item.EarlierFailures)
		}
		nights(1, "")
		n.wantTrouble(2)

		n.do(task.ScheduleSkip)
		n.do(task.ScheduleSkip)
		nights(2, "")
		n.do(task.SchedulePause)
		n.SetPolicy(nightlyPolicy(nil))
		nights(7, "")
		n.do(task.ScheduleResume)
		nights(1, "")
		time.Sleep(4 * day) // The server is down.
		n.tick()
		n.work("")
		nights(2, "extract")
		n.wantTrouble(3, health.Cause)

		n.wantHistory("done done done done " + strings.Repeat("superseded ", 7) + "done requested done " +
			strings.Repeat("paused ", 7) + "done missed done superseded blocked")
		if median := n.history().MedianDuration(); median != 3*time.Minute {
			t.Errorf("the median is %v", median)
		}
	})
}

func TestACardThatIsNotSafeToSupersedeMakesItsScheduleSkipAndTurnRed(t *testing.T) {
	// Each case gets the run of prices, while that of customers has failed.
	fail := func(n nightly, run task.Run) { n.finish(run, 1, "KeyError") }
	tests := map[task.SkipReason]struct {
		adjust func(*task.Policy, *task.Schedule)
		prices func(nightly, task.Run)
	}{
		task.SkippedForUnfinished: {nil, func(nightly, task.Run) {}},
		task.SkippedForPerson: {nil, func(n nightly, run task.Run) {
			n.act(run.TaskID, task.Block("Which currency?", task.NeedsInput))
			n.finish(run, 1, "")
		}},
		task.SkippedForAtMostOnce: {func(_ *task.Policy, s *task.Schedule) { s.Card.AtMostOnce = true }, fail},
		task.SkippedForFailed:     {func(_ *task.Policy, s *task.Schedule) { s.AfterFailure = "wait" }, fail},
	}
	for reason, test := range tests {
		t.Run(string(reason), func(t *testing.T) {
			withNightly(t, test.adjust, func(t *testing.T, n nightly) {
				n.nextNight()
				n.finish(n.claim()[0].Run, 0, "")
				claims := n.claim()
				fail(n, claims[0].Run)
				test.prices(n, claims[1].Run)
				card := n.history().LastCard.ID

				n.nextNight()
				n.nextNight()
				history := n.history()
				if latest := history.Occurrences[0]; latest.Skip != reason || latest.Times != 2 {
					t.Errorf("the latest entry is %+v", latest.Occurrence)
				}
				if history.Condition() != task.ScheduleStalled || n.get(card).Status != task.Todo {
					t.Errorf("the schedule is %s, and its card is %s", history.Condition(), n.get(card).Status)
				}
				n.wantRefused(task.ScheduleRequest{Verb: task.ScheduleRun}, fault.Conflict, string(card))
				if holdup, err := n.Tasks.Holdup(t.Context(), card); err != nil || !holdup.Schedule {
					t.Errorf("the card holds up %+v: %v", holdup, err)
				}

				n.act(card, task.Archive)
				n.nextNight()
				if history = n.history(); history.Condition() != task.ScheduleActive || history.LastCard.ID == card {
					t.Errorf("after the archive it is %s, with the card %s", history.Condition(), history.LastCard.ID)
				}
			})
		})
	}
}

func TestAHungCardIsARedRowOnceItIsAnHourOld(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		n := nightly{b}
		b.setSchedule(25 * time.Minute)
		time.Sleep(time.Until(n.tick()))
		n.tick()
		created, run := time.Now(), b.claim()[0].Run
		for range 3 {
			n.wantTrouble(0)
			time.Sleep(time.Until(n.tick()))
			n.tick()
		}
		if age := time.Since(created); age != time.Hour {
			t.Fatalf("the schedule woke after %v", age)
		}
		n.wantTrouble(1, health.Schedule)
		time.Sleep(time.Hour)
		n.tick()
		n.wantTrouble(1, health.Schedule)
		b.finish(run, 0, "")
		n.wantTrouble(1)
	})
}

func TestAScheduleOfAgentsHaltsAfterFiveFailures(t *testing.T) {
	withAgent := func(p *task.Policy, s *task.Schedule) {
		p.Profiles["coder"] = task.Profile{AgentSettings: task.AgentSettings{Agent: "claude"}}
		s.Card = task.Draft{Settings: task.Settings{Title: "Tidy", Assignee: "coder"}}
	}
	withNightly(t, withAgent, func(t *testing.T, n nightly) {
		for range 7 {
			n.nextNight()
			n.work("Tidy")
		}
		n.wantHistory(strings.Repeat("superseded ", 5) + "halted halted")
		item := n.wantTrouble(2, health.Schedule)[0]
		if item.Title != "The schedule job is halted" || !strings.Contains(item.Evidence, "KeyError") {
			t.Errorf("the row is %q: %q", item.Title, item.Evidence)
		}

		must(n.Tasks.Remove(t.Context(), "admin", Target{Card: item.Cards[0].ID}))(t)
		notices := must(n.Events.List(t.Context(), EventFilter{Kinds: []string{"attention/raised"}}, 0, 100))(t)
		for _, e := range notices {
			if strings.Contains(string(e.Payload), "KeyError") && strings.Contains(string(e.Payload), "halted") {
				t.Errorf("a notice still quotes the removed card: %s", e.Payload)
			}
		}

		n.do(task.ScheduleResume)
		n.wantTrouble(2)
		n.nextNight()
		n.work("Tidy")
		n.wantTrouble(3, health.Cause)
	})
}

func TestAScheduleWithAnUnknownProfileIsRedAsSoonAsItIsLoaded(t *testing.T) {
	withNightly(t, nil, func(t *testing.T, n nightly) {
		n.SetPolicy(nightlyPolicy(func(_ *task.Policy, s *task.Schedule) {
			s.Card.Steps = []task.StepDraft{{Name: "a", Settings: task.Settings{Assignee: "shel"}}}
		}))
		if item := n.wantTrouble(0, health.Schedule)[0]; !strings.Contains(item.Detail(), "profile named shel") {
			t.Errorf("the row says %q", item.Detail())
		}
		n.tick()
		n.tick()
		n.wantTrouble(1, health.Schedule)
		n.SetPolicy(nightlyPolicy(nil))
		n.wantTrouble(1)
	})
}

func TestRunningAScheduleByHand(t *testing.T) {
	withNightly(t, nil, func(t *testing.T, n nightly) {
		run := func(due time.Time) task.ScheduleRequest {
			return task.ScheduleRequest{Verb: task.ScheduleRun, For: due}
		}
		n.nextNight()
		first := time.Now()
		n.work("")
		idle := n.history().Seen(task.ScheduleRun)
		n.nextNight()
		second := time.Now()
		n.wantRefused(run(time.Time{}), fault.Conflict, "is unfinished")
		n.work("prices")
		failed := n.history().LastCard.ID

		n.wantRefused(task.ScheduleRequest{Verb: task.ScheduleRun, Seen: idle}, fault.Conflict, "has changed")
		n.wantRefused(run(first), fault.Conflict, "cannot repeat that time")
		n.wantRefused(run(second.Add(day)), fault.Invalid, "still to come")
		n.wantRefused(run(first.Add(time.Hour)), fault.Invalid, "its next time after that is 2000-01-03T00:00:00Z")
		if result := must(n.request(run(second)))(t); result.Superseded != failed {
			t.Errorf("the result is %+v, but %s had failed", result, failed)
		}
		n.work("")

		n.do(task.SchedulePause)
		card := n.get(must(n.request(run(first)))(t).Created)
		if card.Title != "Orders, 2000-01-02 00:00" || card.CreatedBy != "admin" || !card.ScheduledFor.Equal(first) {
			t.Errorf("the card is %q by %s, for %v", card.Title, card.CreatedBy, card.ScheduledFor)
		}
		n.work("")
		n.nextNight()
		n.wantHistory("done superseded done done paused")
		n.wantTrouble(1)
	})
}

func TestSkipReachesOnlyTheTimeThatItsPageShowed(t *testing.T) {
	withNightly(t, nil, func(t *testing.T, n nightly) {
		stale := task.ScheduleRequest{Verb: task.ScheduleSkip, Seen: n.history().Seen(task.ScheduleSkip)}
		time.Sleep(day) // The time has come, though no tick has noticed.
		n.wantRefused(stale, fault.Conflict, "has changed")
		n.tick()
		n.work("")

		n.do(task.ScheduleSkip)
		if next := n.history().NextCardAt(); !next.Equal(time.Now().Truncate(day).Add(2 * day)) {
			t.Errorf("the next card is due at %v", next)
		}
		n.do(task.ScheduleResume)
		n.nextNight()
		n.work("")

		// A skip uses up one time, even if the server is down for it and for the next.
		n.do(task.ScheduleSkip)
		time.Sleep(2 * day)
		n.tick()
		n.work("")
		n.wantHistory("done done requested done")
	})
}

func TestATimeWaitsForACardThatRepeatsAPastOne(t *testing.T) {
	for name, repeat := range map[string]func(nightly, task.OccurrenceDetails){
		"run for its time": func(n nightly, first task.OccurrenceDetails) {
			must(n.request(task.ScheduleRequest{Verb: task.ScheduleRun, For: first.DueAt}))(n.t)
		},
		"reopened": func(n nightly, first task.OccurrenceDetails) { n.act(first.CardID, task.Reopen) },
	} {
		t.Run(name, func(t *testing.T) {
			withNightly(t, nil, func(t *testing.T, n nightly) {
				for range 2 {
					n.nextNight()
					n.work("")
				}
				midnight := time.Now().Truncate(day).Add(day)
				time.Sleep(time.Until(midnight) - time.Minute)
				repeat(n, n.history().Occurrences[1])
				entries := len(n.history().Occurrences)

				n.nextNight()
				if got := len(n.history().Occurrences); got != entries {
					t.Fatalf("the history went from %d entries to %d while the card was unfinished", entries, got)
				}
				n.work("")
				n.tick()
				if latest := n.history().Occurrences[0]; latest.CardID == "" || !latest.DueAt.Equal(midnight) {
					t.Errorf("the latest entry is %+v", latest.Occurrence)
				}
			})
		})
	}
}

func TestAFailingSchedulesSilenceDoesNotSpreadToOtherCards(t *testing.T) {
	withNightly(t, nil, func(t *testing.T, n nightly) {
		for range 2 {
			n.nextNight()
			n.work("prices")
		}
		n.wantTrouble(1, health.Cause)
		for range 2 {
			draft := task.Draft{Settings: task.Settings{Title: "Payroll", Assignee: "shell"}}
			must(n.Tasks.Create(t.Context(), "admin", draft))(t)
			n.work("Payroll")
			n.wantTrouble(2, health.Cause)
		}
	})
}

func TestButtonsOfAnOldPageDoNotRepeatWorkOrTakeBackAnotherSkip(t *testing.T) {
	withNightly(t, nil, func(t *testing.T, n nightly) {
		n.do(task.ScheduleSkip)
		doNotSkip := task.ScheduleRequest{Verb: task.ScheduleResume, Seen: n.history().Seen(task.ScheduleResume)}
		n.nextNight()
		seen := n.history().Seen(task.ScheduleRun)
		repeat := task.ScheduleRequest{Verb: task.ScheduleRun, For: time.Now(), Seen: seen}
		must(n.request(repeat))(t)
		n.work("")
		n.wantRefused(repeat, fault.Conflict, "has changed")

		n.do(task.ScheduleSkip)
		n.wantRefused(doNotSkip, fault.Conflict, "has changed")
		n.do(task.SchedulePause)
		n.do(task.ScheduleResume)
		n.nextNight()
		n.wantHistory("requested done requested")
	})
}
