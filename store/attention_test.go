package store

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// attention lists what needs a person, and checks that the count on every page agrees.
func (b board) attention() []health.Item {
	b.t.Helper()
	items := must(b.Attention(b.t.Context(), AttentionLimits{Items: 1000, Cards: 1000}))(b.t)
	if overview := must(b.Overview(b.t.Context()))(b.t); overview.AttentionItems != len(items) {
		b.t.Fatalf("the overview counts %d, but %d things are listed", overview.AttentionItems, len(items))
	}
	return items
}

// wantRaised checks the types of all the notices that have been raised, and returns them.
func (b board) wantRaised(want ...health.Type) []stream.SystemEvent {
	b.t.Helper()
	var got []health.Type
	var notices []stream.SystemEvent
	raised := EventFilter{Kinds: []string{string(stream.AttentionRaised)}}
	for _, e := range must(b.Events.List(b.t.Context(), raised, 0, 1000))(b.t) {
		var n stream.SystemEvent
		if err := json.Unmarshal(e.Payload, &n); err != nil {
			b.t.Fatal(err)
		}
		got = append(got, health.Type(n.Type))
		notices = append(notices, n)
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("%d notices were raised, the first %v; want %v", len(got), got[:min(len(got), 10)], want)
	}
	return notices
}

// deliverWithClass creates a subscription with two events, and answers every call with one class of reply.
func (b board) deliverWithClass(name string, class stream.Class) {
	b.t.Helper()
	ctx := b.t.Context()
	settings := stream.DefaultSettings()
	settings.Streams = []string{name}
	settings.URL = "http://127.0.0.1/hook"
	settings.OnFailingEvent = stream.SkipOnFailure
	sub := must(b.Subscriptions.Create(ctx, "admin", name, settings, stream.StartNow))(b.t)
	must(b.Events.Append(ctx, "admin", name, []stream.Draft{{Kind: "a"}, {Kind: "b"}}))(b.t)
	for {
		batch := must(b.Subscriptions.Next(ctx, sub.ID))(b.t)
		if len(batch.Events) == 0 {
			return
		}
		id := batch.Events[0].ID
		call := stream.Call{At: now(), FirstID: id, LastID: id, Events: 1, Class: class, Error: "no thanks"}
		must(b.Subscriptions.Record(ctx, batch, call))(b.t)
		time.Sleep(time.Minute)
	}
}

func TestEachThingThatNeedsAPersonIsRaisedOnceAndListedWorstFirst(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ctx := t.Context()
		must(b.Watchdogs.Create(ctx, stream.Watchdog{
			Name: "shipping", Stream: "orders", After: "paid", Expect: []string{"sent"}, Key: "n", Within: time.Minute,
		}))(t)
		for _, order := range []string{`{"n":1}`, `{"n":2}`} {
			paid := stream.Draft{Kind: "paid", Payload: json.RawMessage(order)}
			must(b.Events.Append(ctx, "admin", "orders", []stream.Draft{paid}))(t)
			time.Sleep(time.Hour)
			must(b.Watchdogs.Expire(ctx))(t)
		}
		b.deliverWithClass("picky", stream.ClassFailingEvent)
		review := b.create(draft("look", ""))
		b.apply(review, func(c *task.Change) error {
			c.Task.Status = task.Review
			return nil
		})
		triage := b.create(task.Draft{Settings: task.Settings{Title: "decide"}, Status: task.Triage})
		_, cause := b.createIncident(2, "no route")
		b.deliverWithClass("gone", stream.ClassGone)
		for _, run := range b.wantClaims(b.createMany(2, draft("card", "agent"))...) {
			b.finish(run, 78, "bad key")
		}

		notices := b.wantRaised(health.Watchdog, health.DeadLetters, health.Review, health.Triage,
			health.Cause, health.Subscription, health.Profile)
		want := []string{
			"profile-agent", "subscription-gone", "cause-" + string(cause), "triage-" + string(triage),
			"review-" + string(review), "dead_letters-picky", "watchdog-shipping",
		}
		var got []string
		for _, item := range b.attention() {
			got = append(got, item.Anchor())
			if !slices.ContainsFunc(notices, func(n stream.SystemEvent) bool {
				return n.Key == item.Key && n.Title != "" && n.Link == "http://andon.test/attention#"+item.Anchor()
			}) {
				t.Errorf("no notice leads to %s", item.Anchor())
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("listed are %v, want %v", got, want)
		}
		if evidence := notices[6].Evidence; !strings.Contains(evidence, "exit 78: bad key") {
			t.Errorf("the halt's evidence is %q", evidence)
		}
		if problems := health.Diagnose(must(b.Snapshot(ctx))(t)).Problems; len(problems) != len(want) {
			t.Errorf("the problems are %v", problems)
		}
	})
}

func TestFailuresComeBeforeQuestionsAndCountTheirDescendants(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		for _, id := range b.createMany(3, draft("asks", "")) {
			b.apply(id, task.Block("Which region?", task.NeedsInput))
		}
		small, _ := b.createIncident(1, "no key")
		large, _ := b.createIncident(2, "no route")
		b.create(draft("grandchild", "", b.create(draft("child", "", large...)), small[0]))
		var got [][2]int
		for _, item := range b.attention() {
			got = append(got, [2]int{item.Count, item.Dependents})
		}
		if want := [][2]int{{2, 2}, {1, 1}, {1, 0}, {1, 0}, {1, 0}}; !slices.Equal(got, want) {
			t.Errorf("the cards, and those behind them, are %v; want %v", got, want)
		}
	})
}

func TestAHaltOfTheDefaultAssigneeListsUnassignedCards(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		id := b.create(draft("nobody's", ""))
		b.finish(b.wantClaims(b.create(draft("card", "agent")))[0], 78, "bad key")
		policy := *b.Policy()
		policy.DefaultAssignee = "agent"
		b.SetPolicy(&policy)
		b.wantWait(id, task.WaitProfileHalted)
		if item := b.onlyItem(); item.Count != 2 || len(item.Cards) != 2 {
			t.Errorf("%d cards wait, and %v are listed", item.Count, item.Cards)
		}
	})
}
