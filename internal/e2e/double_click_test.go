package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

// countSubmitsJS counts the forms that a tab submits, from page to page.
const countSubmitsJS = `addEventListener("submit", () => sessionStorage.submits++, { capture: true })`

// nextButtonJS sets window.next to a visible button of a kind that has not been pressed, and fills in its form.
// It returns the button's kind, which is its label and its address without ids, or "" if there is no such button.
const nextButtonJS = `((pressed, values) => {
	for (const notice of document.querySelectorAll(".notice")) notice.remove();
	for (const menu of document.querySelectorAll(".menu")) menu.open = true;
	const kindOf = (button) => (button.innerText.trim() + " @" +
		(button.form?.getAttribute("action") ?? button.getAttribute("href") ?? ""))
		.replace(/t_\w+|[0-9a-f]{12}/g, "").replace(/ ?\d+/g, "");
	const button = [...document.querySelectorAll("main :is(button, a.button)")]
		.find((button) => button.checkVisibility() && !pressed.includes(kindOf(button)));
	if (!button) return "";

	for (const menu of document.querySelectorAll(".menu")) menu.open = menu.contains(button);
	for (const field of button.form?.querySelectorAll("input, textarea.note") ?? []) {
		if (field.type === "file") {
			const files = new DataTransfer();
			files.items.add(new File(["text"], "notes.txt"));
			field.files = files.files;
		} else if (field.name in values && (!field.value || field.name === "title")) {
			field.value = field.min || values[field.name];
		}
	}
	window.next = button;
	sessionStorage.submits = 0;
	return kindOf(button);
})(%s, %s)`

// buttonWalk double-clicks one button of each kind that it finds.
type buttonWalk struct {
	*browser
	s *server
	// pressed has the kind of every button that has been pressed.
	pressed []string
}

func startButtonWalk(t *testing.T, configuration string) *buttonWalk {
	s := startServer(t, configuration)
	b := s.openBrowser(t)
	b.runOnEveryPage(countSubmitsJS)
	return &buttonWalk{browser: b, s: s, pressed: []string{}}
}

// walk presses the buttons of a page. Before each press it calls stage, which must open the page.
func (w *buttonWalk) walk(stage func()) {
	w.t.Helper()
	for {
		stage()
		w.answerConfirms(true)
		kind := w.eval(fmt.Sprintf(nextButtonJS, toJSON(w.pressed), toJSON(w.fieldValues())))
		if kind == "" {
			return
		}
		w.pressed = append(w.pressed, kind)
		w.pressTwice(kind)
	}
}

// walkPage is like walk, for a page that has enough rows for all of its presses.
func (w *buttonWalk) walkPage(path string) {
	w.t.Helper()
	w.walk(func() {
		w.s.waitForDeliveries()
		w.open(path)
	})
}

// waitForDeliveries waits until no subscription has anything to send, so that none moves a row by itself.
func (s *server) waitForDeliveries() {
	s.t.Helper()
	isBusy := func(sub wire.Subscription) bool {
		path := "/subscriptions/" + sub.Name + "/dead-letters"
		letters := must(client.List[wire.DeadLetter](s.t.Context(), s.api, path, nil))(s.t)
		isRedriving := slices.ContainsFunc(letters, func(l wire.DeadLetter) bool { return l.Redriving })
		return isRedriving || (sub.State == stream.Active && sub.Lag > 0)
	}
	eventually(s.t, "the subscriptions are idle", func() bool {
		return !slices.ContainsFunc(andonJSON[[]wire.Subscription](s, "subscription", "list"), isBusy)
	})
}

// fieldValues returns what is typed into the fields of each name.
func (w *buttonWalk) fieldValues() map[string]string {
	return map[string]string{
		"note": "A note", "reason": "A reason", "body": "A comment", "title": "A title",
		"name": "added", "streams": "unused", "url": w.url, "after": "0",
	}
}

func (w *buttonWalk) pressTwice(kind string) {
	w.t.Helper()
	link := w.eval(`next.href ?? ""`)
	submits := w.eval("next.type") == "submit"
	leadsTo := w.eval(`next.form?.method === "get" ? next.form.action : ""`)
	pauses := []time.Duration{100 * time.Millisecond, 250 * time.Millisecond, 400 * time.Millisecond}
	w.doubleClick("next", pauses[len(w.pressed)%len(pauses)])

	want := "0"
	switch {
	case leadsTo != "":
		want = "1"
		w.waitForExpr("location.origin + location.pathname", leadsTo)
	case submits:
		want = "1"
		w.waitForExpr(`document.querySelector("#notice .notice, #form .secret, #form [role=status]") !== null`, true)
		w.waitForAbsent("#notice .stopped")
	case link != "":
		w.waitForExpr("location.href", link)
	}
	if got := w.eval("sessionStorage.submits"); got != want {
		w.t.Errorf("a double click on %s submitted %s forms, want %s", kind, got, want)
	}
}

// wantPressed checks that the walk has met the buttons that it was staged for.
func (w *buttonWalk) wantPressed(labels ...string) {
	w.t.Helper()
	for _, label := range labels {
		if !slices.ContainsFunc(w.pressed, func(kind string) bool { return strings.HasPrefix(kind, label+" @") }) {
			w.t.Errorf("%q is not among the buttons that were pressed: %q", label, w.pressed)
		}
	}
}

// addRefusedSubscription adds a subscription whose receiver refuses two events, until the subscription has halted
// or has skipped both. From then on, the receiver accepts everything.
func (s *server) addRefusedSubscription(name string, action stream.OnFailure) {
	s.t.Helper()
	var fixed atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !fixed.Load() {
			http.Error(w, "not like that", http.StatusUnprocessableEntity)
		}
	}))
	s.t.Cleanup(receiver.Close)
	s.andon("subscription", "add", name, "--streams", name, "--url", receiver.URL,
		"--max-attempts", "4", "--backoff-base-ms", "1", "--on-failing-event", string(action))
	s.andon("emit", name, "paid")
	s.andon("emit", name, "paid")
	eventually(s.t, name+" needs a person", func() bool {
		sub := andonJSON[wire.Subscription](s, "subscription", "show", name)
		return sub.State == stream.Halted || sub.DeadLetters == 2
	})
	fixed.Store(true)
}

func TestADoubleClickOnAnyButtonOfAttentionActsOnce(t *testing.T) {
	configuration := fastConfigWith("failure_limit: 1") + "  billed: {command: [sh, -c, exit 78]}\n"
	w := startButtonWalk(t, configuration)
	s := w.s
	// Each button has a twin in a row below, which slides into its place.
	for n := range 3 {
		name := fmt.Sprint("n", n)
		s.waitForCard(s.createCard("agent", "andon worker request-review --summary Look"),
			task.Review, task.ReviewRequested)
		s.createBlocked("Stopped", "by hand")
		s.createBlockedByWorker("Asks", "Which one?", "--kind", "needs_input")
		s.createUnassigned("Undecided", "--triage")
		for range 2 {
			s.createBlockedByWorker("Lacks access", "no access to "+name)
		}
		parent := s.createUnassigned("Abandoned")
		s.createUnassigned("Left waiting", "--parent", parent)
		s.andon("archive", parent)
		s.addRefusedSubscription("halts-"+name, stream.HaltOnFailure)
		s.addRefusedSubscription("skips-"+name, stream.SkipOnFailure)
		s.andon("watchdog", "add", name, "--stream", name, "--after", "paid", "--expect", "sent", "--within", "0.001")
		s.andon("emit", name, "paid")
	}
	for range 2 {
		s.createLooping("Loops", "no access at all")
	}
	s.createCard("billed", "")
	s.waitForProfile("billed", task.Halted)
	s.writeConfig("kanban: [")
	s.wantRefused("config.yaml", "reload")
	s.writeConfig(configuration)

	w.walk(func() {
		s.andon("pause", "--wait") // A card that ran again would come back, and move the rows.
		s.waitForDeliveries()
		w.open("/attention")
	})
	w.wantPressed("Resume", "Retry one, then the rest", "Retry all", "Unblock", "Reply and unblock", "Unlink", "Reopen",
		"Promote", "Promote all", "Archive", "Request changes", "Approve", "Inspect", "Redrive", "Dismiss",
		"Reload config.yaml")
}

// createRemovable creates an archived card with a comment and an attachment. It returns the path of the card's page,
// followed by part and the id of the item in that list, unless part is empty.
func (s *server) createRemovable(part string) string {
	id := s.createUnassigned("To remove")
	s.writeFile("notes.txt", "text")
	file := andonJSON[wire.Attachment](s, "attach", id, "notes.txt")
	s.andon("archive", id, "--note", "A comment")
	numbers := map[string]any{
		"":              "",
		"/attachments/": file.ID,
		"/comments/":    andonJSON[[]wire.Comment](s, "comments", id)[0].ID,
	}
	return fmt.Sprintf("/tasks/%s%s%v", id, part, numbers[part])
}

func TestADoubleClickOnAnyButtonOfACardActsOnce(t *testing.T) {
	w := startButtonWalk(t, fastConfig)
	s := w.s
	w.walk(func() {
		id := s.createUnassigned("Blocked", "--initial-status", "blocked",
			"--parent", s.createUnassigned("Parent"), "--parent", s.createUnassigned("Parent"))
		w.open("/tasks/" + id)
	})
	w.walk(func() {
		id := s.createUnassigned("Ticked", "--initial-status", "blocked")
		w.open("/?search=ticked")
		w.click("#pick-" + id)
	})
	running := s.createCard("shell", shellWaitFor("never"))
	w.walk(func() {
		s.andon("archive", running)
		s.andon("reopen", running)
		eventually(t, "the card runs", func() bool { return s.showCard(running).Task.Status == task.Running })
		w.open("/tasks/" + running)
	})
	s.andon("archive", running)
	w.walkPage("/tasks/" + running)
	w.walkPage(s.createRemovable(""))
	for _, part := range []string{"/comments/", "/attachments/", ""} {
		w.walk(func() { w.open(s.createRemovable(part) + "/remove") })
	}
	for _, list := range []string{"parents", "children"} {
		w.walk(func() { w.open("/tasks/" + s.createUnassigned("To link") + "/add/" + list) })
	}
	w.walkPage("/tasks/new")
	w.walkPage("/tasks/" + s.createUnassigned("To edit") + "/edit")
	w.walkPage("/profiles")
	w.wantPressed("Unblock", "Comment", "Attach", "Complete", "Archive", "Wait for it", "Make it wait", "×",
		"Assign", "Restart", "Block", "Reopen", "New card", "Create card", "Save", "Pause board", "Resume board",
		"Pause", "Resume", "Reload config.yaml", "Remove…", "Remove for good")
}

func TestADoubleClickOnAnyButtonOfASubscriptionActsOnce(t *testing.T) {
	w := startButtonWalk(t, fastConfig)
	s := w.s
	w.allowConsoleErrors("404") // A removed subscription's page may be updated once more before it is left.
	added := 0
	add := func(action stream.OnFailure) string {
		added++
		name := fmt.Sprint("sub", added)
		s.addRefusedSubscription(name, action)
		return "/subscriptions/" + name
	}
	w.walk(func() { w.open(add(stream.SkipOnFailure)) })
	w.walk(func() { w.open(add(stream.HaltOnFailure)) })
	w.walkPage(add(stream.HaltOnFailure) + "/edit")
	w.walk(func() {
		page := add(stream.HaltOnFailure)
		sub := andonJSON[wire.Subscription](s, "subscription", "show", path.Base(page))
		w.open(fmt.Sprint(page, "/seek?after=", sub.Cursor+1))
	})
	w.walkPage("/new-subscription")
	for _, name := range []string{"w1", "w2"} {
		s.andon("watchdog", "add", name, "--stream", "unused", "--after", "paid", "--expect", "sent", "--within", "1d")
		add(stream.HaltOnFailure)
	}
	w.walkPage("/subscriptions")
	w.wantPressed("Send a test", "Rotate", "Seek…", "Remove", "Redrive", "Discard", "Redrive all", "Discard all",
		"Pause", "Resume", "Skip and resume", "Pass over event", "Save", "Subscribe")
}
