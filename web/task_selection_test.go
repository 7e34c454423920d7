package web

import (
	"testing"

	"andon/internal/task"
)

func TestTickedCardsDoNotCountAsChangedByEachOther(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("A chain", "a", "b a", "c b", "d c")
	card := idOf(page)
	a, b, c, d := f.stepID(page, "a"), f.stepID(page, "b"), f.stepID(page, "c"), f.stepID(page, "d")
	f.runSteps("it broke")

	f.send("POST /tasks", "verb=complete&"+f.tick(b, c, d, a)).want(200, "Completed 4 of 4 cards")
	if status := f.cardStatus(card); status != task.Done {
		t.Errorf("the card is %s", status)
	}
	f.send("POST /tasks", "verb=reopen&"+f.tick(a, b, c, d)).want(200, "Reopened 4 of 4 cards")
	f.claimRun()
	f.send("POST /tasks", "verb=archive&"+f.tick(a, card)).want(200, "Archived 2 of 2 cards")
}

func TestATickedCardThatSomeoneElseHasChangedIsStillRefused(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("A chain", "a", "b a", "c b")
	a, b, c := f.stepID(page, "a"), f.stepID(page, "b"), f.stepID(page, "c")
	ticked := f.tick(a, b, c)
	f.apply(b, task.AddComment("This one must run"))

	f.send("POST /tasks", "verb=complete&"+ticked).want(200, "Completed 2 of 3 cards", "changed since you ticked it")
	if status := f.cardStatus(b); status != task.Ready {
		t.Errorf("b is %s", status)
	}
}

func TestReopeningAStepAsksWhileAnotherRuns(t *testing.T) {
	const warning = "This stops any later step that is running."
	f := newStepsFixture(t)
	page := f.createWithSteps("A chain", "a", "b a")
	f.runSteps("")
	pages := []string{"GET /tasks/" + f.stepID(page, "a"), "GET /?part_of=" + idOf(page)}
	for _, page := range pages {
		f.send(page, "").want(200).wantNone(warning)
	}
	f.claimRun()
	for _, page := range pages {
		f.send(page, "").want(200, warning)
	}
}
