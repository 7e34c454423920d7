package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"andon/internal/task"
)

func TestTheBoardByMouseAndByKeys(t *testing.T) {
	s := startServer(t, fastConfig)
	apples, pears := s.createUnassigned("Apples", "--tenant", "north", "--body", "from the orchard"), s.createUnassigned("Pears", "--tenant", "south")
	failed := s.createCard("shell", "printf 'the le%s is locked' dger; exit 1", "--max-retries", "1")
	s.waitForCard(failed, task.Blocked, task.Crashed)
	b := s.openBrowser(t)
	in := func(column, id string) string { return "#column-" + column + " #card-" + id }

	b.subtest(s, "search, filters and Back", func(*testing.T) {
		b.typeInto("#search", "ledger\r").waitForPage("/?search=ledger&assignee=&tenant=").waitForCount(".card", 1).waitForCount("#card-"+failed, 1)
		b.selectOption("[name=tenant]", "north").waitForPage("/?search=ledger&assignee=&tenant=north").waitForText("main", "No card matches")
		b.click("#filters a").waitForPage("/").waitForCount(".card", 3)
		b.selectOption("[name=tenant]", "south").waitForPage("/?search=&assignee=&tenant=south").waitForCount(".card", 1)
		b.click("#card-" + pears + " h3 a").waitForPage("/tasks/" + pears)
		s.andon("edit", pears, "--title", "Ripe pears")
		b.runScript("history.back()").waitForPage("/?search=&assignee=&tenant=south").waitForText(".card", "Ripe pears").waitForValue("[name=tenant]", "south")
		b.runScript("history.back()").waitForPage("/").waitForCount(".card", 3).waitForValue("[name=tenant]", "")
	})
	b.subtest(s, "dragging", func(t *testing.T) {
		b.dragCard(apples, "running").dragCard(apples, "blocked").waitForText("#move", "Block “Apples”").typeKeys("too green\r")
		b.waitForText(in("blocked", apples), "too green").waitForAbsent("#move[open]")
		b.dragCard(apples, "ready").waitForText(in("ready", apples), "Apples").waitForText("#notice", "Unblocked “Apples”")

		b.dragCard(pears, "blocked").waitForFocus("#move [name=note]").typeKeys("not for apples").click("#move [data-close]")
		b.dragCard(apples, "blocked").waitForText("#move", "Apples").waitForValue("#move [name=note]", "").typeKeys("too late")
		b.allowConsoleErrors("409")
		s.andon("block", apples, "theirs")
		s.andon("unblock", apples)
		b.typeKeys("\r").waitForText("#notice", "Nothing was done", "unblocked by admin", "too late").waitForAbsent("#move[open]")
		s.waitForCard(apples, task.Ready)
	})
	b.subtest(s, "a bulk action reports each card", func(*testing.T) {
		b.open("/").click("#pick-ready").click("#pick-"+failed).waitForText("#picked", "3 selected")
		b.typeInto("#bulk [name=note]", "frost\r").click("#bulk [value=block]")
		b.waitForText("#notice", "Blocked 2 of 3 cards", "Apples", "Ripe pears").waitForText(".results > :first-child", "A card", "it is blocked")
		b.waitForText(in("blocked", apples), "frost").waitForText(in("blocked", pears), "frost").click("#bulk [type=reset]").waitForCount(".card :checked", 0)
	})
	b.subtest(s, "only stopping a worker asks first", func(*testing.T) {
		id := s.createCard("shell", shellWaitFor("never"))
		b.open("/").click(in("running", id)+" [type=checkbox]").answerConfirms(false).click("#bulk [value=archive]").waitForExprContains("window.asked", "stops 1 running worker")
		s.waitForDispatch()
		b.waitForText(in("running", id), "attempt 1").answerConfirms(true).click("#bulk [value=archive]").waitForText("#notice", "Archived")
		s.waitForCard(id, task.Archived, task.Reclaimed)
	})
	b.subtest(s, "keys only", func(t *testing.T) {
		b.open("/").pressShortcuts("?").waitForText("#keys[open]", "Unblock or resume").typeKeys(kb.Escape).waitForAbsent("#keys[open]")
		b.pressShortcuts("jj").waitForFocus("#column-blocked .card:nth-child(2)").pressShortcuts("l").waitForFocus("#column-done .card").pressShortcuts("hjk")
		b.waitForFocus("#column-blocked .card:first-child").pressShortcuts("x").waitForText("#picked", "1 selected").pressShortcuts("x").waitForCount(".card :checked", 0)
		b.pressShortcuts("/").typeKeys("orchard\r").waitForPage("/?search=orchard&assignee=&tenant=").pressShortcuts("jr").typeKeys("just a cold night" + kb.Escape).waitForFocus("#card-" + apples)
		b.pressShortcuts("u").waitForText(in("ready", apples), "Apples").waitForFocus("#card-"+apples).typeKeys("\r").waitForPage("/tasks/"+apples).waitForText(".timeline", "\njust a cold night")

		b.pressShortcuts("ga").waitForPage("/attention").waitForCount("article", 2).pressShortcuts("jju").waitForAbsent(attentionItem(pears)).waitForCount("article", 1)
		b.pressShortcuts("gp").waitForPage("/profiles").pressShortcuts("j").typeKeys("\t\t\t").waitForFocus("#pause-agent button").typeKeys("\r")
		b.waitForText("#profile-agent", "Paused").waitForFocus("#profile-agent").pressShortcuts("u").waitForText("#profile-agent", "Active")
		b.pressShortcuts("gr").waitForPage("/runs").pressShortcuts("/").waitForPage("/").waitForFocus("#search").typeKeys(kb.Escape)
		b.pressShortcuts("c").waitForPage("/tasks/new").waitForFocus("#field-title").typeKeys("Plums\r").waitForPage("/").waitForText("#column-ready", "Plums")
	})
}
