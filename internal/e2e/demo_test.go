package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/config"
	"andon/internal/wire"
)

// demo starts `andon demo` with a temporary folder of its own, and returns once the night is staged.
func demo(t *testing.T) *server {
	t.Helper()
	t.Parallel()
	s := newServer(t, t.TempDir(), "")
	t.Cleanup(s.cleanUp)
	s.env = append(s.env, "TMPDIR="+s.dir)
	homes := must(filepath.Glob(s.launch("demo").path("andon-demo-*")))(t)
	if len(homes) != 1 {
		t.Fatalf("the demo has the folders %v", homes)
	}
	s.home = config.Home(homes[0])
	s.env = append(s.env, "ANDON_HOME="+homes[0])
	return s
}

func (s *server) titled(title string) string {
	s.t.Helper()
	for _, card := range andonJSON[[]wire.Task](s, "list") {
		if card.Title == title {
			return string(card.ID)
		}
	}
	s.t.Fatalf("no card is called %q", title)
	return ""
}

// itemOf selects the thing on /attention that links to a card.
func itemOf(id string) string {
	return fmt.Sprintf(`article:has(a[href="/tasks/%s"])`, id)
}

func TestTheDemoGoesFromRedToClearAndLeavesNothingBehind(t *testing.T) {
	s := demo(t)
	b := s.browse(t)
	index := s.titled("Rebuild the search index")
	long := strings.Repeat("W", 60)
	wide := s.card(long, "true", "--tenant", long, "--max-retries", "1")
	s.andon("edit", wide, "--title", strings.Repeat(long, 8))
	b.see("#column-blocked #card-"+wide, "there is no profile")
	views := []view{
		{"/", "#pick-blocked"}, {"/attention", ""}, {"/tasks/" + index, "#more summary"}, {"/tasks/" + wide, ""}, {"/tasks/new", ""},
		{"/runs", ""}, {"/runs/1", ""}, {"/subscriptions", ""}, {"/subscriptions/billing-sync", "#more summary"},
		{"/subscriptions/deploy-feed/edit", "#form summary"}, {"/events?stream=orders", ".payload summary"}, {"/profiles", ""},
		{"/tasks/" + s.titled("Round totals to the cent"), ""},
	}

	b.step(s, "every page fits a phone", func(*testing.T) {
		for _, v := range views {
			b.visit(v).fitsAPhone()
		}
	})
	b.step(s, "axe-core finds nothing", func(t *testing.T) {
		axe := axeSource(t)
		for _, v := range append(views, view{"/?search=nothing+has+this", "[data-keys]"}) {
			b.visit(v).passesAxe(axe)
		}
		b.expect("404")
		b.do(chromedp.Navigate(b.url+"/nowhere")).see("h1", "Not found").passesAxe(axe)
		b.expect("401") // of an update that was already on its way
		b.open("/profiles").click(`[action="/logout"] button`).see("h1", "Sign in").passesAxe(axe)
		b.do(chromedp.Navigate(strings.TrimSpace(s.andon("open")))).at("/")
	})
	b.step(s, "each action on attention", func(t *testing.T) {
		s.andon("archive", wide)
		triageTheDemo(s, b)
	})

	s.card("shell", "echo > ~/started; sleep 600")
	s.line("started")
	check(t, os.Remove(s.path("started")))
	if len(s.processes()) < 2 {
		t.Fatal("no worker runs, so this proves nothing")
	}
	b.do(chromedp.Navigate("about:blank"))
	s.signal(syscall.SIGINT)
	if files, left := must(os.ReadDir(s.dir))(t), s.processes(); len(files) > 0 || len(left) > 0 {
		t.Errorf("the demo left %v and %q", files, left)
	}
}

func triageTheDemo(s *server, b *browser) {
	b.open("/attention").see("h1", "11 things need you").until("document.title", "(11)").until(element("link[rel=icon]")+".href", "stopped.svg")
	b.see("main article", "Halted", "deployer", "the deploy token has expired").isRed("main article")
	// An item that goes moves those below it, so each press waits for the last to show.
	press := func(item, evidence, news string) {
		b.t.Helper()
		b.see(item, evidence).click(item+" button.primary").see("#notice", news).gone(item)
	}
	press("#profile-deployer", "2 cards are waiting", "The profile deployer is resumed")
	press("#subscription-deploy-feed", "WorkerBuildFailedError", "Resumed deploy-feed")
	press("#watchdog-shipping", "order 1044", "Dismissed")
	press(`#misses article:has([href$="#dead-letters"])`, "no rate for ISK", "Sending 1 dead letter")

	question := s.titled("Add rate limits to the API")
	b.fill(itemOf(question)+" [name=reason]", "by user")
	press(itemOf(question), "by user or by address?", "Unblocked")
	loop := s.titled("Renew the staging certificate")
	b.fill(itemOf(loop)+" [name=note]", "It has access now")
	press(itemOf(loop), "no access to the DNS zone", "Promoted")
	for title, evidence := range map[string]string{
		"Mirror the package archive": "timed out", "Render the sales charts": "could not start", "Fix the flaky login test": "without completing",
	} {
		press(itemOf(s.titled(title)), evidence, "Unblocked “"+title)
	}
	press(itemOf(s.titled("Round totals to the cent")), "2 files", "Approved")
	incident := itemOf(s.titled("Export invoices"))
	b.see(incident, "3 cards failed the same way", "2 more cards wait behind", "Retry one, then the rest")
	press(incident, "connection refused", "Trying one card. If it gets done, 2 more will follow.")

	b.see("main", "Nothing needs you").is("document.title", "Attention · Andon").until(element("link[rel=icon]")+".href", "clear.svg")
	b.open("/").see("#column-done", "Limited as you said", "by user", "Renewed for 90 days", "Deploy the docs site", "Deploy the status page",
		"Up to date", "6 charts rendered", "waits for the cookie", "documents indexed", "invoices exported", "prices refreshed").gone(".stopped")
	b.open("/subscriptions").see("#subscription-deploy-feed", "Active", "Delivered").gone(".stopped")
}
