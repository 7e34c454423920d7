package store

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// onIssues is a trigger whose cards have the "title" of each event on the stream "forge".
func onIssues() task.Trigger {
	return task.Trigger{Streams: []string{"forge"}, Card: draft("{event.title}", "shell")}
}

// loadTriggers reloads the board with these triggers, and with some more profiles.
func (b board) loadTriggers(triggers map[string]task.Trigger, profiles ...string) {
	b.t.Helper()
	policy := testPolicy()
	policy.Triggers = maps.Clone(triggers)
	for _, name := range profiles {
		policy.Profiles[name] = policy.Profiles["shell"]
	}
	b.SetPolicy(policy)
	if err := b.Triggers.Load(b.t.Context()); err != nil {
		b.t.Fatal(err)
	}
}

func (b board) loadIssues(trigger task.Trigger, profiles ...string) {
	b.t.Helper()
	b.loadTriggers(map[string]task.Trigger{"issues": trigger}, profiles...)
}

// openIssues appends an event for each title.
func (b board) openIssues(streamName string, titles ...string) []int64 {
	b.t.Helper()
	var drafts []stream.Draft
	for _, title := range titles {
		drafts = append(drafts, stream.Draft{Kind: "opened", Payload: json.RawMessage(`{"title": "` + title + `"}`)})
	}
	return must(b.Events.Append(b.t.Context(), "admin", streamName, drafts))(b.t)
}

// fire runs the triggers, and returns all the cards of the trigger "issues", oldest first.
func (b board) fire() []task.Card {
	b.t.Helper()
	must(b.Triggers.Fire(b.t.Context()))(b.t)
	return must(b.Tasks.List(b.t.Context(), TaskFilter{Trigger: "issues", Archived: true}, 0, 1000))(b.t)
}

func (b board) wantFired(titles ...string) []task.Card {
	b.t.Helper()
	cards := b.fire()
	if !slices.EqualFunc(cards, titles, func(c task.Card, title string) bool { return c.Title == title }) {
		b.t.Fatalf("the trigger has %d cards, want %q: %+v", len(cards), titles, cards)
	}
	return cards
}

func (b board) issuesTrigger() stream.Status {
	b.t.Helper()
	return must(b.Subscriptions.Get(b.t.Context(), "issues"))(b.t)
}

func (b board) actOnIssues(action stream.Action) {
	b.t.Helper()
	must(b.Subscriptions.Apply(b.t.Context(), "issues", "admin", action))(b.t)
}

func TestATriggerStartsFromNowAndCreatesOneCardForEachMatch(t *testing.T) {
	b := newBoard(t)
	b.openIssues("forge", "old")
	trigger := onIssues()
	trigger.Where = task.Where{"title": {"old", "one", "two"}}
	trigger.Card = withSteps(trigger.Card, "fetch", "fix fetch")
	b.loadIssues(trigger)
	b.openIssues("other", "one")
	ids := b.openIssues("forge", "one")
	b.openIssues("forge", slices.Repeat([]string{"no"}, 2*eventsPerFiring)...)
	b.openIssues("forge", "two", "no")

	card := b.wantFired("one", "two")[0]
	origin := task.Origin{Trigger: "issues", EventID: ids[0], TriggerDepth: 1}
	if card.Origin != origin || card.CreatedBy != "trigger:issues" || card.Steps.Total != 2 {
		t.Errorf("the card is %+v", card.Task)
	}
	if s := b.issuesTrigger(); s.Lag != 0 || s.UnfinishedCards != 2 || s.DeliveredAt.IsZero() {
		t.Errorf("the trigger is %+v", s)
	}
	b.loadIssues(trigger)
	b.wantFired("one", "two")
}

func TestAReplayCreatesNoSecondCard(t *testing.T) {
	b := newBoard(t)
	b.openIssues("forge", "old")
	b.loadIssues(onIssues())
	b.openIssues("forge", "kept", "removed")
	removed := b.wantFired("kept", "removed")[1].ID
	b.apply(removed, task.Archive)
	must(b.Tasks.Remove(t.Context(), "admin", Target{Card: removed}))(t)

	b.loadTriggers(nil)
	b.loadIssues(onIssues())
	b.actOnIssues(stream.Seek(0))
	b.wantFired("kept", "old")
}

func TestACardAndItsCursorAreStoredTogetherOrNotAtAll(t *testing.T) {
	b := newBoard(t)
	b.loadIssues(onIssues())
	b.openIssues("forge", "one")
	exec := func(statement string) { must(b.writer.conn.ExecContext(t.Context(), statement))(t) }
	exec(`CREATE TEMP TRIGGER fail BEFORE INSERT ON firings BEGIN SELECT raise(ABORT, 'made to fail'); END`)
	if _, err := b.Triggers.Fire(t.Context()); err == nil || b.issuesTrigger().Lag != 1 {
		t.Fatalf("a write that fails after the card gives %v, and leaves %+v", err, b.issuesTrigger())
	}
	exec(`DROP TRIGGER fail`)
	b.wantFired("one")
}

func TestARefusedCardHaltsItsTriggerAndLosesNoEvent(t *testing.T) {
	b := newBoard(t)
	broken := onIssues()
	broken.Card.Branch = "no such..branch"
	b.loadIssues(broken)
	b.openIssues("forge", "one", "two")
	b.wantFired()
	if s := b.issuesTrigger(); s.Halt != stream.HaltCardRefused || !strings.Contains(s.LastError, "branch") {
		t.Fatalf("the trigger is %+v", s.Progress)
	}

	b.actOnIssues(stream.Resume(true))
	redrive := func() { must(b.Subscriptions.Redrive(t.Context(), "issues", DeadLetterSelection{All: true}))(t) }
	redrive()
	b.wantFired()
	b.loadIssues(onIssues())
	b.actOnIssues(stream.Resume(false))
	b.wantFired("two")
	redrive()
	b.wantFired("two", "one")
	if s := b.issuesTrigger(); s.DeadLetters != 0 || s.LastError != "" {
		t.Errorf("the trigger is %+v", s)
	}
}

func TestAReloadKeepsWaitingEventsAndCreatesNothingForHistory(t *testing.T) {
	b := newBoard(t)
	b.loadIssues(onIssues())
	b.openIssues("other", "history")
	b.actOnIssues(stream.Pause)
	b.openIssues("forge", "waiting")
	b.wantFired()

	wider := onIssues()
	wider.Streams = []string{"forge", "other"}
	wider.Card.Title = "New: {event.title}"
	b.loadIssues(wider)
	b.wantFired()
	b.actOnIssues(stream.Resume(false))
	b.openIssues("other", "later")
	b.wantFired("New: waiting", "New: later")

	b.loadTriggers(nil)
	b.openIssues("forge", "while it was gone")
	if subs := must(b.Subscriptions.List(t.Context()))(t); len(subs) != 0 {
		t.Errorf("a removed trigger has left %+v", subs)
	}
	b.loadIssues(wider)
	b.wantFired("New: waiting", "New: later")
}

func TestOnlyConfigChangesATrigger(t *testing.T) {
	b := newBoard(t)
	b.loadIssues(onIssues())
	_, edit := b.Subscriptions.Apply(t.Context(), "issues", "admin",
		stream.Edit(func(*stream.Settings) error { return nil }, false))
	for _, err := range []error{edit, b.Subscriptions.Remove(t.Context(), "issues", "admin", nil)} {
		if fault.CodeOf(err) != fault.Conflict || !strings.Contains(err.Error(), "it is in config.yaml") {
			t.Errorf("got %v", err)
		}
	}

	settings := stream.DefaultSettings()
	settings.Streams, settings.URL = []string{"orders"}, "http://127.0.0.1:1/"
	must(b.Subscriptions.Create(t.Context(), "admin", "billing", settings, stream.StartNow))(t)
	clash := testPolicy()
	clash.Triggers = map[string]task.Trigger{"issues": onIssues(), "billing": onIssues()}
	err := b.Triggers.CheckNames(t.Context(), clash)
	if err == nil || !strings.Contains(err.Error(), "triggers.billing") {
		t.Errorf("a trigger with the name of a subscription gives %v", err)
	}
}

func TestAFullTriggerWaitsForACardToFinish(t *testing.T) {
	b := newBoard(t)
	b.skipSyncs()
	b.loadIssues(onIssues())
	b.openIssues("forge", slices.Repeat([]string{"flood"}, stream.MaxUnfinishedCards+2)...)
	cards := b.fire()
	anyFull := must(b.Triggers.Fire(t.Context()))(t)
	if s := b.issuesTrigger(); len(cards) != stream.MaxUnfinishedCards || !anyFull || !s.IsFull() || s.Lag != 2 {
		t.Fatalf("it has %d cards, and is %+v", len(cards), s)
	}
	b.finish(b.claim()[0].Run, 0, "")
	if n := len(b.fire()); n != stream.MaxUnfinishedCards+1 {
		t.Errorf("after one card is done, it has %d", n)
	}
}

func TestTriggersThatFeedEachOtherHalt(t *testing.T) {
	after := func(title, next string) task.Trigger {
		return task.Trigger{
			Streams: []string{stream.Board}, Kinds: []string{"created"},
			Where: task.Where{"title": {title}}, Card: draft(next, "shell"),
		}
	}
	onNotices := task.Trigger{
		Streams: []string{stream.System}, Kinds: []string{string(stream.AttentionRaised)}, Card: draft("Look", "shell"),
	}
	onNotices.Card.Status = task.Triage
	for name, triggers := range map[string]map[string]task.Trigger{
		"itself":          {"issues": after("ping", "ping")},
		"each other":      {"other": after("ping", "pong"), "issues": after("pong", "ping")},
		"through notices": {"issues": onNotices},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBoard(t)
			b.loadTriggers(triggers)
			first := draft("ping", "shell")
			first.Status = task.Triage
			b.create(first)
			b.fire()
			b.actOnIssues(stream.Resume(false)) // Nothing has changed, so it must halt again.
			b.fire()

			cards := must(b.Tasks.List(t.Context(), TaskFilter{}, 0, 1000))(t)
			item := must(b.Attention(t.Context(), AttentionLimits{Items: 10}))(t)[0]
			isHalted := item.Title == "The trigger issues is halted" && item.Noun() == "trigger"
			if len(cards) != 1+stream.MaxTriggerDepth || !isHalted || item.Count != 1 {
				t.Errorf("there are %d cards, and the first item is %q: %s", len(cards), item.Title, item.Detail())
			}
		})
	}
}

func TestATriggerIsHaltedWhileItNamesNoProfile(t *testing.T) {
	b := newBoard(t)
	trigger := onIssues()
	trigger.Card = withSteps(draft("{event.title}", "coder"), "check")
	trigger.Card.Steps[0].Assignee = "tester"
	wantHalt := func(evidence string) {
		t.Helper()
		items := must(b.Attention(t.Context(), AttentionLimits{Items: 10}))(t)
		if len(items) != 1 || !items[0].NeedsReload() || !strings.Contains(items[0].Evidence, evidence) {
			t.Fatalf("the attention list is %+v", items)
		}
	}
	b.loadIssues(trigger)
	wantHalt("no profile coder or tester in")
	b.openIssues("forge", "one")
	b.loadIssues(trigger, "coder")
	wantHalt("no profile tester in")
	if _, err := b.Subscriptions.Apply(t.Context(), "issues", "admin", stream.Resume(true)); err == nil {
		t.Error("it was resumed without its profile")
	}
	b.wantFired()

	b.loadIssues(trigger, "coder", "tester")
	b.wantFired("one")
	b.wantSystemEvents(string(stream.DeliveryHalted), string(stream.AttentionRaised),
		string(stream.DeliveryResumed), string(stream.AttentionCleared))
}

func TestAnAtMostOnceCardForAnEventFromBeforeARestoreIsBlocked(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		trigger := onIssues()
		trigger.Card.AtMostOnce = true
		b.loadIssues(trigger)
		b.openIssues("forge", "before")
		markRestored := func(t *tx) error { return (&restorer{tx: t}).blockAtMostOnce() }
		if err := update(t.Context(), b.Store, markRestored); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		b.openIssues("forge", "after")
		cards := b.wantFired("before", "after")
		b.wantStatus(cards[0].ID, task.Blocked)
		b.wantStatus(cards[1].ID, task.Ready)
	})
}

func TestPruningKeepsTheEventOfAnUnfinishedCard(t *testing.T) {
	b := newBoard(t)
	b.loadIssues(onIssues())
	ids := b.openIssues("forge", "finished", "unfinished")
	b.apply(b.wantFired("finished", "unfinished")[0].ID, task.Archive)
	ids = append(ids, b.openIssues("forge", "waiting")...)

	needs := must(b.Tasks.Needs(t.Context()))(t)
	defer needs.Close()
	must(b.Events.Prune(t.Context(), needs, Cleanup{Before: time.Now().Add(time.Hour)}))(t)
	left := must(b.Events.List(t.Context(), EventFilter{Stream: "forge"}, 0, 10))(t)
	if !slices.EqualFunc(left, ids[1:], func(e stream.Event, id int64) bool { return e.ID == id }) {
		t.Errorf("of %v, these are left: %v", ids, left)
	}
}

func TestATriggerThatLeavesConfigKeepsTheEventsThatWait(t *testing.T) {
	b := newBoard(t)
	b.loadIssues(onIssues())
	b.actOnIssues(stream.Pause)
	b.openIssues("forge", "First")
	b.loadTriggers(nil)
	items := must(b.Attention(t.Context(), AttentionLimits{Items: 10}))(t)
	if len(items) != 1 || items[0].Count != 1 || b.issuesTrigger().Halt != stream.HaltNotInConfig {
		t.Fatalf("the red rows are %+v", items)
	}

	b.loadIssues(onIssues())
	b.actOnIssues(stream.Resume(false))
	if cards := b.fire(); len(cards) != 1 {
		t.Fatalf("once it is back, it has created %d cards", len(cards))
	}

	b.openIssues("forge", "Second")
	b.loadTriggers(nil)
	must(0, b.Subscriptions.Remove(t.Context(), "issues", "admin", nil))(t)
	if items := must(b.Attention(t.Context(), AttentionLimits{Items: 10}))(t); slices.ContainsFunc(items,
		func(item health.Item) bool { return item.Type == health.Subscription }) {
		t.Errorf("after its removal, the red rows are %+v", items)
	}
}
