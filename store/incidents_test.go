package store

import (
	"slices"
	"strings"
	"testing"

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
		b.apply(ids[0], task.Complete(task.Handoff{}))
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
				if trial := b.onlyItem().Trial; trial != (task.Trial{Card: ids[1]}) {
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
