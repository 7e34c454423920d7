package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/task"
)

func TestAResponderFollowsANoticeThroughGiteaUnblocksItsCardAndGetsTheAllClear(t *testing.T) {
	s, _ := startServerWithGitea(t, fastConfig)
	phone := startNtfy(t)
	s.andon("notify", phone.topicURL("alerts"), "--format", "ntfy")
	id := s.createCard("shell", "cat "+s.path("schema.json"), "--max-retries", "1")
	notice := phone.waitForMessages("alerts", 1)[0]
	wantContains(t, asRead(notice.Message), "schema.json: No such file")

	b := s.openBrowser(t)
	b.signOut()
	b.do(chromedp.EmulateViewport(390, 800))
	b.signInThroughGitea(notice.Click, "maya")
	b.waitForText("#user summary", "sso:maya")
	b.waitForText("main", "schema.json: No such file")
	b.waitForAbsent("#settings-link")

	s.writeFile("schema.json", "{}")
	b.typeInto("main [name=reason]", "The schema is back\r")
	b.waitForText("#notice", "Unblocked")
	show := s.waitForCard(id, task.Done, task.Crashed, task.Completed)
	if note := show.Comments[0]; note.Author != "sso:maya" || note.Body != "The schema is back" {
		t.Errorf("the card has the comment %s", toJSON(note))
	}

	messages := phone.waitForMessages("alerts", 2)
	wantContains(t, asRead(messages[1].Message), "Cleared by sso:maya (unblocked)")
	if len(messages) != 2 || messages[1].Priority >= notice.Priority {
		t.Errorf("the phone has %+v", messages)
	}
}
