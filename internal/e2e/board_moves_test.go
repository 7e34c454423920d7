package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"andon/internal/task"
)

func TestTheBoardByMouseAndByKeys(t *testing.T) {
	s := serve(t, quick)
	apples, pears := s.unassigned("Apples", "--tenant", "north", "--body", "from the orchard"), s.unassigned("Pears", "--tenant", "south")
	failed := s.card("shell", "printf 'the le%s is locked' dger; exit 1", "--max-retries", "1")
	s.settled(failed, task.Blocked, task.Crashed)
	b := s.browse(t)
	in := func(column, id string) string { return "#column-" + column + " #card-" + id }

	b.step(s, "search, filters and Back", func(*testing.T) {
		b.fill("#search", "ledger\r").at("/?search=ledger&assignee=&tenant=").count(".card", 1).count("#card-"+failed, 1)
		b.choose("[name=tenant]", "north").at("/?search=ledger&assignee=&tenant=north").see("main", "No card matches")
		b.click("#filters a").at("/").count(".card", 3)
		b.choose("[name=tenant]", "south").at("/?search=&assignee=&tenant=south").count(".card", 1)
		b.click("#card-" + pears + " h3 a").at("/tasks/" + pears)
		s.andon("edit", pears, "--title", "Ripe pears")
		b.run("history.back()").at("/?search=&assignee=&tenant=south").see(".card", "Ripe pears").holds("[name=tenant]", "south")
		b.run("history.back()").at("/").count(".card", 3).holds("[name=tenant]", "")
	})
	b.step(s, "dragging", func(t *testing.T) {
		b.drag(apples, "running").drag(apples, "blocked").see("#move", "Block “Apples”").press("too green\r")
		b.see(in("blocked", apples), "too green").gone("#move[open]")
		b.drag(apples, "ready").see(in("ready", apples), "Apples").see("#notice", "Unblocked “Apples”")

		b.drag(pears, "blocked").focusIsOn("#move [name=note]").press("not for apples").click("#move [data-close]")
		b.drag(apples, "blocked").see("#move", "Apples").holds("#move [name=note]", "").press("too late")
		b.expect("409")
		s.andon("block", apples, "theirs")
		s.andon("unblock", apples)
		b.press("\r").see("#notice", "Nothing was done", "unblocked by admin", "too late").gone("#move[open]")
		s.settled(apples, task.Ready)
	})
	b.step(s, "a bulk action reports each card", func(*testing.T) {
		b.open("/").click("#pick-ready").click("#pick-"+failed).see("#picked", "3 selected")
		b.fill("#bulk [name=note]", "frost\r").click("#bulk [value=block]")
		b.see("#notice", "Blocked 2 of 3 cards", "Apples", "Ripe pears").see(".results > :first-child", "A card", "it is blocked")
		b.see(in("blocked", apples), "frost").see(in("blocked", pears), "frost").click("#bulk [type=reset]").count(".card :checked", 0)
	})
	b.step(s, "only stopping a worker asks first", func(*testing.T) {
		id := s.card("shell", until("never"))
		b.open("/").click(in("running", id)+" [type=checkbox]").answer(false).click("#bulk [value=archive]").until("window.asked", "stops 1 running worker")
		s.fence()
		b.see(in("running", id), "attempt 1").answer(true).click("#bulk [value=archive]").see("#notice", "Archived")
		s.settled(id, task.Archived, task.Reclaimed)
	})
	b.step(s, "keys only", func(t *testing.T) {
		b.open("/").keys("?").see("#keys[open]", "Unblock or resume").press(kb.Escape).gone("#keys[open]")
		b.keys("jj").focusIsOn("#column-blocked .card:nth-child(2)").keys("l").focusIsOn("#column-done .card").keys("hjk")
		b.focusIsOn("#column-blocked .card:first-child").keys("x").see("#picked", "1 selected").keys("x").count(".card :checked", 0)
		b.keys("/").press("orchard\r").at("/?search=orchard&assignee=&tenant=").keys("jr").press("just a cold night" + kb.Escape).focusIsOn("#card-" + apples)
		b.keys("u").see(in("ready", apples), "Apples").focusIsOn("#card-"+apples).press("\r").at("/tasks/"+apples).see(".timeline", "\njust a cold night")

		b.keys("ga").at("/attention").count("article", 2).keys("jju").gone(itemOf(pears)).count("article", 1)
		b.keys("gp").at("/profiles").keys("j").press("\t\t\t").focusIsOn("#pause-agent button").press("\r")
		b.see("#profile-agent", "Paused").focusIsOn("#profile-agent").keys("u").see("#profile-agent", "Active")
		b.keys("gr").at("/runs").keys("/").at("/").focusIsOn("#search").press(kb.Escape)
		b.keys("c").at("/tasks/new").focusIsOn("#field-title").press("Plums\r").at("/").see("#column-ready", "Plums")
	})
}
