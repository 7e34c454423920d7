package store

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
)

// failAll fails every run with the same output, until no card can start.
func (b board) failAll(output string) {
	b.t.Helper()
	for claims := b.claim(); len(claims) > 0; claims = b.claim() {
		for _, claim := range claims {
			b.finish(claim.Run, 1, output)
		}
	}
}

// createIncident creates n cards that gave up for one cause.
func (b board) createIncident(n int, output string) ([]task.ID, task.Cause) {
	b.t.Helper()
	d := draft("card", "shell")
	d.MaxRetries = 1
	ids := b.createMany(n, d)
	b.failAll(output)
	return ids, b.get(ids[0]).Block.Cause
}

func (b board) retry(cause task.Cause, retry task.Retry) Retried {
	b.t.Helper()
	return must(b.Tasks.Retry(b.t.Context(), cause, "admin", retry))(b.t)
}

func (b board) onlyItem() health.Item {
	b.t.Helper()
	items := b.attention()
	if len(items) != 1 {
		b.t.Fatalf("%d things need a person: %+v", len(items), items)
	}
	return items[0]
}

func TestATrialThatGetsDoneReleasesTheRestOfItsCauseOnly(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(3, "no route")
		others, _ := b.createIncident(1, "no key")
		got := b.retry(cause, task.Retry{Note: "fixed"})
		if got != (Retried{Cards: 3, Trial: ids[0]}) {
			t.Fatalf("the retry gives %+v", got)
		}
		if _, err := b.Tasks.Retry(t.Context(), cause, "admin", task.Retry{}); fault.CodeOf(err) != fault.Conflict {
			t.Errorf("a second trial gives %v", err)
		}
		b.finish(b.wantClaims(ids[0])[0], 0, "")
		b.wantClaims(ids[1:]...)
		for _, id := range ids {
			notes := must(b.Tasks.History(t.Context(), id))(t).Comments
			if len(notes) != 1 || notes[0].Body != "fixed" {
				t.Errorf("%s has the comments %v", id, notes)
			}
		}
		b.wantStatus(others[0], task.Blocked)
		if _, err := b.Tasks.Retry(t.Context(), cause, "admin", task.Retry{}); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("retrying what is over gives %v", err)
		}
	})
}

func TestATrialThatFailsReleasesNothingAndSaysSoOnce(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(3, "no route")
		b.retry(cause, task.Retry{})
		b.finish(b.wantClaims(ids[0])[0], 1, "no route")
		b.wantClaims()
		item := b.onlyItem()
		if item.Count != 3 || !strings.Contains(item.Detail(), "released nothing, as its attempt crashed") {
			t.Errorf("the incident is %+v", item)
		}
		b.wantRaised(health.Cause, health.Cause)
	})
}

func TestAPersonsActionEndsATrialQuietly(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(3, "no route")
		b.retry(cause, task.Retry{})
		b.apply(ids[0], task.Complete(task.Handoff{}, false))
		b.wantClaims()
		if detail := b.onlyItem().Detail(); !strings.Contains(detail, "admin chose to complete it") {
			t.Errorf("the incident says %q", detail)
		}
		b.wantRaised(health.Cause)
		b.retry(cause, task.Retry{})
		b.wantClaims(ids[1])
	})
}

func TestATrialEndsWithItsIncident(t *testing.T) {
	for name, code := range map[string]int{"it gets done": 0, "it fails": 1} {
		t.Run(name, func(t *testing.T) {
			withFakeClock(t, func(t *testing.T, b board) {
				ids, cause := b.createIncident(4, "no route")
				b.retry(cause, task.Retry{})
				overtaken := b.wantClaims(ids[0])[0]
				b.retry(cause, task.Retry{All: true})
				b.failAll("no route")

				b.retry(cause, task.Retry{})
				b.finish(overtaken, code, "no route")
				b.wantClaims(ids[1])
				if trial := b.onlyItem().Trial.Trial; trial != (task.Trial{Card: ids[1]}) {
					t.Errorf("the later trial is %+v", trial)
				}
				b.wantRaised(health.Cause, health.Cause)
			})
		})
	}
}

func TestTwoHundredCardsWithOneCauseRaiseOneNoticeEachTimeTheyStop(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(200, "no route")
		item := b.onlyItem()
		listsAll := slices.EqualFunc(item.Cards, ids, func(r task.Ref, id task.ID) bool { return r.ID == id })
		if item.Count != 200 || item.Key != string(cause) || !listsAll {
			t.Errorf("the incident is %q, with %d cards", item.Title, len(item.Cards))
		}
		b.wantRaised(health.Cause)

		for range 2 {
			b.retry(cause, task.Retry{All: true})
			b.failAll("no route")
		}
		b.wantStatus(ids[199], task.Triage)
		b.wantRaised(health.Cause, health.Cause, health.Triage)
	})
}

func TestATrialReleasesOnlyTheCardsThatItStartedWith(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(2, "no route")
		b.retry(cause, task.Retry{})
		trial := b.wantClaims(ids[0])[0]
		late, _ := b.createIncident(1, "no route")
		if detail := b.onlyItem().Detail(); !strings.Contains(detail, "except 1 card that stopped since") {
			t.Errorf("the incident says %q", detail)
		}

		b.finish(trial, 0, "")
		b.wantClaims(ids[1])
		if item := b.onlyItem(); item.Card.ID != late[0] || item.Trial.Card != "" {
			t.Errorf("what is left is %+v", item)
		}
		b.wantRaised(health.Cause, health.Cause)
	})
}

func TestARetryLeavesOutTheCardsThatStoppedAfterItsPageWasShown(t *testing.T) {
	for _, all := range []bool{false, true} {
		withFakeClock(t, func(t *testing.T, b board) {
			_, cause := b.createIncident(2, "no route")
			shown := b.onlyItem().LastJoinedAt
			time.Sleep(time.Millisecond)
			late, _ := b.createIncident(1, "no route")
			if got := b.retry(cause, task.Retry{Note: "fixed", All: all, Until: shown}); got.Cards != 2 {
				t.Errorf("the retry gives %+v", got)
			}
			b.finish(b.claim()[0].Run, 0, "")
			b.wantStatus(late[0], task.Blocked)
			if notes := must(b.Tasks.History(t.Context(), late[0]))(t).Comments; len(notes) > 0 {
				t.Errorf("the late card has the comments %v", notes)
			}
		})
	}
}

func TestATrialThatReachesReviewHasPassed(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(3, "no route")
		b.retry(cause, task.Retry{})
		run := b.wantClaims(ids[0])[0]
		must(b.Runs.Apply(t.Context(), run, task.ByWorker(task.RequestReview(task.Handoff{Summary: "look"}))))(t)
		b.finish(run, 0, "")
		b.wantStatus(ids[0], task.Review)
		b.wantClaims(ids[1:]...)
	})
}

func TestATrialBehindAHaltedProfileSaysSoAndOffersTheResume(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		d := draft("card", "agent")
		d.MaxRetries = 1
		ids := b.createMany(5, d)
		b.failAll("no route")
		const obstacle = "agent is halted, as 5 cards in a row failed the same way"
		if got := b.retry(b.get(ids[0]).Block.Cause, task.Retry{}); got.Obstacle != obstacle {
			t.Errorf("the retry gives %+v", got)
		}
		item := b.attention()[1]
		if !strings.Contains(item.Detail(), "it cannot start: "+obstacle) || item.Fix != "andon profiles resume agent" {
			t.Errorf("the incident says %q, and its fix is %q", item.Detail(), item.Fix)
		}
		must(b.Profiles.Apply(t.Context(), "agent", "admin", task.Resume))(t)
		if item := b.onlyItem(); item.Trial.Stuck() || !item.Trial.InProgress() {
			t.Errorf("after the resume the trial is %+v", item.Trial)
		}
	})
}

func TestEachQuestionIsAnItemOfItsOwnAndIsShownWhole(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		background := strings.Repeat("The customer wrote again. ", 200)
		questions := map[task.ID]string{
			b.create(draft("first", "shell")):  background + "Refund order 10482211 in full?",
			b.create(draft("second", "shell")): background + "Refund order 10497730 in full?",
		}
		for _, claim := range b.claim() {
			ask := task.ReportBlock(questions[claim.Task.ID], task.NeedsInput)
			must(b.Runs.Apply(t.Context(), claim.Run, task.ByWorker(ask)))(t)
			b.finish(claim.Run, 0, "")
		}
		b.wantRaised(health.Cause, health.Cause)
		items := b.attention()
		for _, item := range items {
			if item.Count != 1 || item.Detail() != questions[item.Card.ID] {
				t.Errorf("an item has %d cards, and says %q", item.Count, item.Detail())
			}
		}
		if got := b.retry(task.Cause(items[0].Key), task.Retry{Note: "Yes"}); got != (Retried{Cards: 1}) {
			t.Errorf("the answer gives %+v", got)
		}
		b.finish(b.wantClaims(items[0].Card.ID)[0], 0, "")
		if left := b.onlyItem().Card; left.ID != items[1].Card.ID || !left.Block.NeedsAnswer() {
			t.Errorf("the other question is %+v", left.Block)
		}
	})
}

func TestCardsThatLoopForOneCauseAreOneItemWithOneAction(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(3, "no route")
		for range 2 {
			b.retry(cause, task.Retry{All: true})
			b.failAll("no route")
		}
		item := b.onlyItem()
		if item.Type != health.Triage || item.Count != 3 || item.Key != string(cause) {
			t.Fatalf("the item is %+v", item)
		}

		blocked, _ := b.createIncident(1, "no route")
		_, err := b.Tasks.PromoteLoop(t.Context(), cause, "admin", task.Promote(""), time.Time{})
		if fault.FieldOf(err) != "note" {
			t.Errorf("promoting without a note gives %v", err)
		}
		must(b.Tasks.PromoteLoop(t.Context(), cause, "admin", task.Promote("a new route"), item.LastJoinedAt))(t)
		b.wantClaims(ids...)
		b.wantStatus(blocked[0], task.Blocked)
	})
}

func TestCardsThatWereCreatedBlockedCrowdOutNothing(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		gate := draft("gate", "shell")
		gate.Status = task.Blocked
		b.createMany(5, gate)
		b.wantRaised(health.Cause)
		b.apply(b.create(draft("by hand", "")), task.Block("Wait for legal", ""))
		b.wantRaised(health.Cause, health.Cause)

		time.Sleep(time.Second)
		failed, _ := b.createIncident(1, "no route")
		question := b.create(draft("question", ""))
		b.apply(question, task.Block("Which one?", task.NeedsInput))
		var listed []task.ID
		for _, item := range must(b.Attention(t.Context(), AttentionLimits{Items: 2}))(t) {
			listed = append(listed, item.Card.ID)
		}
		if len(listed) != 4 || listed[2] != failed[0] || listed[3] != question {
			t.Errorf("the items are about %v", listed)
		}
	})
}

func TestATrialThatWaitsForAParentSaysSo(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(3, "no route")
		must(b.Tasks.Link(t.Context(), "admin", Link{Parent: b.create(draft("parent", "")), Child: ids[0]}))(t)
		obstacle := b.retry(cause, task.Retry{}).Obstacle
		item := b.onlyItem()
		if !strings.Contains(obstacle, "parent") || !strings.HasSuffix(item.Detail(), "it cannot start: "+obstacle) {
			t.Errorf("the obstacle is %q, and the incident says %q", obstacle, item.Detail())
		}
	})
}

func TestSkippingItemsChangesNoneThatFollow(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		if err := b.SetServerProblem(t.Context(), health.Backups, "no room"); err != nil {
			t.Fatal(err)
		}
		b.createIncident(2, "no route")
		for _, kind := range []task.BlockKind{"", "", task.NeedsInput} {
			b.apply(b.create(draft("by hand", "")), task.Block("Wait", kind))
		}
		all := must(b.Attention(t.Context(), AttentionLimits{Items: 9, Cards: 9}))(t)
		for skip := range all {
			got := must(b.Attention(t.Context(), AttentionLimits{Items: 9, Cards: 9, Skip: skip}))(t)
			if !reflect.DeepEqual(got[skip:], all[skip:]) {
				t.Errorf("after skipping %d, the items are %+v", skip, got[skip:])
			}
		}
	})
}
