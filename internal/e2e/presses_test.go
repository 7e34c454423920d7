package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"andon/internal/task"
	"andon/internal/wire"
)

// clickAfterUpdateJS clicks the spot where a button is now, in the instant after the update that removes it.
const clickAfterUpdateJS = `((button) => {
	const box = button.getBoundingClientRect(), clientX = box.x + box.width / 2, clientY = box.y + box.height / 2;
	document.addEventListener("htmx:after:swap", function click() {
		if (button.isConnected) return;
		document.removeEventListener("htmx:after:swap", click);
		const event = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX, clientY });
		document.elementFromPoint(clientX, clientY).dispatchEvent(event);
	});
})(%s)`

// watchUpdatesJS counts the swaps of each page, and lists the controls that they have made settle.
const watchUpdatesJS = `window.swaps = 0; window.unsettled = [];
addEventListener("htmx:after:swap", () => {
	swaps++;
	unsettled.push(...[...document.querySelectorAll("[data-settling]")].map((control) => control.outerHTML));
})`

func TestAnUpdateThatChangesNothingLeavesEveryControlReady(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", "andon worker request-review --summary Look")
	s.waitForCard(id, task.Review, task.ReviewRequested)
	b := s.openBrowser(t)
	b.runOnEveryPage(watchUpdatesJS)
	// A page is updated as soon as its event stream connects.
	for _, path := range []string{"/", "/attention", "/runs", "/profiles", "/tasks/" + id} {
		b.open(path)
		b.waitForExpr("swaps > 0", true)
		if unsettled := b.eval("unsettled"); unsettled != "" {
			t.Errorf("on %s, these take no press: %s", path, unsettled)
		}
	}
}

func TestAPressReachesOnlyWhatWasSeen(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	b := s.openBrowser(t)

	b.subtest(s, "a row that slides under the pointer", func(*testing.T) {
		upper, lower := s.createBlocked("Upper", "by hand"), s.createBlocked("Lower", "by hand")
		b.open("/attention")
		button := elementJS(attentionItem(upper) + " [data-release]")
		x, y := b.waitForCentre(button)
		b.runScript(fmt.Sprintf(clickAfterUpdateJS, button))
		s.andon("archive", upper)
		b.waitForText("#notice", "The page changed just as you pressed")
		// The script's click counts too, so the next one must not follow as the second half of a double click.
		b.lastPress = pointerPress{x: x, y: y, at: time.Now()}
		s.waitForCard(lower, task.Blocked)

		b.click(attentionItem(lower) + " [data-release]")
		b.waitForText("#notice", "Unblocked “Lower”")
	})
	b.subtest(s, "a second Enter on a trial", func(*testing.T) {
		const script = `[ "$ANDON_ATTEMPT" = 2 ] || { echo "error: no schema"; exit 3; }; `
		ids := s.createCards(3, "shell", script+shellWaitFor("schema"))
		for _, id := range ids {
			s.waitForCard(id, task.Blocked, task.Crashed)
		}
		b.waitForText("main", "3 cards failed the same way")
		b.typeInto("article [name=note]", "It is back\r")
		b.waitForText("main", "Trying one card.")
		b.waitUntilSettled()
		b.waitForFocus("article [name=note]")
		b.runScript(`addEventListener("submit", () => (window.submitted = true), { capture: true })`)
		b.typeKeys("\r")
		b.waitForExpr("window.submitted", "undefined")

		s.touch("schema")
		b.waitForText("main", "Nothing needs you")
	})
	b.subtest(s, "a question that changes after it was ticked", func(t *testing.T) {
		const script = `andon worker block --kind needs_input --reason "Refund order $ANDON_ATTEMPT?"`
		id := s.createCard("agent", script)
		s.waitForCard(id, task.Blocked, task.RunBlocked)
		b.allowConsoleErrors("409")
		b.open("/")
		b.click("#pick-" + id)
		s.andon("unblock", id, "--reason", "No")
		b.waitForText("#card-"+id, "Refund order 2?")
		b.typeInto("#bulk [name=note]", "Yes, in full")
		b.click("#bulk [value=unblock]")
		b.waitForText("#notice", "Nothing was done to “A card”, as it has changed")
		b.waitForValue("#bulk [name=note]", "Yes, in full")
		s.waitForCard(id, task.Blocked, task.RunBlocked, task.RunBlocked)
		wantNotContains(t, s.andon("show", id), "in full")
	})
	b.subtest(s, "Back gives no tick to another card", func(*testing.T) {
		id := s.createBlocked("Ticked", "by hand")
		b.open("/")
		b.click("#pick-" + id)
		b.click("#card-" + id + " [data-open]")
		b.waitForPage("/tasks/" + id)
		newer := s.createBlocked("Takes its place", "by hand")
		b.goBack()
		b.waitForText("#card-"+newer, "Takes its place")
		b.waitForCount(".card :checked:not(#pick-"+id+")", 0)
	})
	b.subtest(s, "a page that follows an action, with scripts off", func(*testing.T) {
		b.openWithoutScripts("/profiles")
		b.click("#pause-shell button")
		b.waitForText("#notice", "is paused")
		b.waitForExpr("getComputedStyle("+elementJS("#resume-shell button")+").animationName", "settling")
	})
}

func TestCreatingACardAgainAfterALostReplyRunsItOnce(t *testing.T) {
	s := startServer(t, fastConfig)
	var lost atomic.Bool
	proxyURL := s.startProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if r.Method == http.MethodPost && !lost.Swap(true) {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			http.Error(w, "Gateway Timeout", http.StatusGatewayTimeout)
			return
		}
		forward.ServeHTTP(w, r)
	})
	b := s.openBrowser(t)
	b.url = proxyURL
	b.allowConsoleErrors("504")

	b.open("/tasks/new")
	b.selectOption("#field-assignee", "shell")
	b.typeInto("#field-body", "echo paid >> ~/ledger")
	b.typeInto("#field-title", "Pay\r")
	b.waitForText("#notice", "The page is live again. If your last press has had no effect, press again.")
	s.waitForCard(s.cardIDByTitle("Pay"), task.Done, task.Completed)
	b.click("#form button.primary")
	b.waitForText("#notice", "Created “Pay”. Your earlier press did that")

	s.waitForDispatch()
	if cards := andonJSON[[]wire.Task](s, "list", "--search", "Pay"); len(cards) != 1 {
		t.Errorf("there are %d cards", len(cards))
	}
	if ledger := s.readFile("ledger"); ledger != "paid\n" {
		t.Errorf("the ledger is %q", ledger)
	}
}

func TestNothingThatWasTypedOrShownOnceIsLost(t *testing.T) {
	s := startServer(t, fastConfig)
	b := s.openBrowser(t)

	b.subtest(s, "r on a card's page", func(*testing.T) {
		id := s.createBlocked("Stopped", "by hand")
		b.open("/tasks/" + id)
		b.pressShortcuts("r")
		b.waitForFocus("#standing [name=reason]")
		b.typeKeys("use the backup")
		b.waitForValue("#standing [name=reason]", "use the backup")
		s.waitForCard(id, task.Blocked)
	})
	b.subtest(s, "the bulk bar's note", func(t *testing.T) {
		id := s.createCard("shell", shellWaitFor("never"))
		b.open("/?archived=50")
		b.answerConfirms(true)
		b.waitForText(cardIn("running", id), "attempt 1")
		s.andon("pause")
		for _, step := range []struct{ column, verb string }{
			{"running", "reclaim"}, {"ready", "archive"}, {"archived", "reopen"}, {"ready", "assign"},
		} {
			b.click(cardIn(step.column, id) + " [type=checkbox]")
			b.selectOption("#bulk select", "agent")
			b.typeInto("#bulk [name=note]", "why I "+step.verb)
			b.click("#bulk [value=" + step.verb + "]")
			b.waitForValue("#bulk [name=note]", "")
			wantContains(t, s.andon("show", id), "why I "+step.verb)
		}
	})
	b.subtest(s, "a new signing secret", func(*testing.T) {
		s.andon("subscription", "add", "billing", "--streams", "unused", "--url", b.url)
		b.open("/subscriptions/billing")
		// A second rotation outdates the secret of the first.
		secret := ""
		for range 2 {
			b.click("#more summary")
			b.click("#menu-rotate button")
			b.waitForExpr(fmt.Sprintf("%s.innerText !== %q", elementJS("#notices .secret"), secret), true)
			b.waitForCount("#notices .secret", 1)
			secret = b.eval(elementJS("#notices .secret") + ".innerText")
		}

		b.click("#pause-billing button")
		b.waitForText("#notices", "Paused billing", secret)
		b.open("/attention")
		b.waitForText("#notices", secret)

		// Whoever signs in next in this tab may be someone else.
		b.allowConsoleErrors("401")
		b.runScript(`fetch("/logout", {method: "POST"})`)
		b.waitForText(".pulse", "Signed out")
		b.do(chromedp.Navigate(strings.TrimSpace(s.andon("open"))))
		b.waitForPage("/")
		b.waitForAbsent("#notices .secret")
	})
}
