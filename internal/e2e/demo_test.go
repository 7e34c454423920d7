package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/config"
)

// startDemo starts `andon demo` with a temporary folder of its own, and returns once the demo's board is ready.
func startDemo(t *testing.T) *server {
	t.Helper()
	t.Parallel()
	s := newServer(t, t.TempDir(), "")
	t.Cleanup(s.cleanUp)
	s.env = append(s.env, "TMPDIR="+s.dir)
	s.launch("demo")
	homes := must(filepath.Glob(s.path("andon-demo-*")))(t)
	if len(homes) != 1 {
		t.Fatalf("the demo has the folders %v", homes)
	}
	s.home = config.Home(homes[0])
	s.env = append(s.env, "ANDON_HOME="+homes[0])
	return s
}

func TestTheDemoCanBeClearedInTheBrowserAndLeavesNothingBehind(t *testing.T) {
	s := startDemo(t)
	b := s.openBrowser(t)
	index := s.cardIDByTitle("Rebuild the search index")
	long := strings.Repeat("W", 60)
	wide := s.createCard(long, "true", "--tenant", long, "--max-retries", "1")
	s.andon("edit", wide, "--title", strings.Repeat(long, 8))
	b.waitForText("#column-blocked #card-"+wide, "there is no profile")
	views := []view{
		{"/", "#pick-blocked"},
		{"/attention", ""},
		{"/tasks/" + index, "#more summary"},
		{"/tasks/" + wide, ""},
		{"/tasks/" + s.cardIDByTitle("Load today's orders"), ""},
		{"/tasks/new", ""},
		{"/runs", ""},
		{"/runs/1", ""},
		{"/subscriptions", ""},
		{"/subscriptions/billing-sync", "#more summary"},
		{"/subscriptions/deploy-feed/edit", "#form summary"},
		{"/events?stream=orders", ".payload summary"},
		{"/profiles", ""},
		{"/tasks/" + s.cardIDByTitle("Round totals to the cent"), ""},
		{"/tasks/" + s.cardIDByTitle("Put tea on sale"), ""},
	}

	b.subtest(s, "every page fits a phone", func(*testing.T) {
		for _, v := range views {
			b.openView(v)
			b.wantFitsSmallScreens()
		}
	})
	b.subtest(s, "axe-core finds nothing", func(t *testing.T) {
		axe := axeSource(t)
		for _, v := range append(views, view{"/?search=nothing+has+this", "[data-keys]"}) {
			b.openView(v)
			b.wantNoAxeViolations(axe)
		}
		b.allowConsoleErrors("404")
		b.do(chromedp.Navigate(b.url + "/nowhere"))
		b.waitForText("h1", "Not found")
		b.wantNoAxeViolations(axe)
		// A live update that is under way during the sign-out gets a 401.
		b.allowConsoleErrors("401")
		b.open("/profiles")
		b.click("#user summary")
		b.click(`[action="/logout"] button`)
		b.waitForText("h1", "Sign in")
		b.wantNoAxeViolations(axe)
		b.do(chromedp.Navigate(strings.TrimSpace(s.andon("open"))))
		b.waitForPage("/")
	})
	b.subtest(s, "each action on attention", func(t *testing.T) {
		s.andon("archive", wide)
		clearDemoAttention(s, b)
	})

	s.createCard("shell", "echo > ~/started; sleep 600")
	s.waitForLine("started")
	noError(t, os.Remove(s.path("started")))
	if len(s.listProcesses()) < 2 {
		t.Fatal("no worker runs, so this proves nothing")
	}
	b.do(chromedp.Navigate("about:blank"))
	s.stopWith(syscall.SIGINT)
	files := must(os.ReadDir(s.dir))(t)
	left := s.listProcesses()
	if len(files) > 0 || len(left) > 0 {
		t.Errorf("the demo left %v and %q", files, left)
	}
}

// clearDemoAttention takes the main action of each item on /attention, and checks that nothing is left stopped.
func clearDemoAttention(s *server, b *browser) {
	b.open("/attention")
	b.waitForText("h1", "13 things need you")
	b.waitForExprContains("document.title", "(13)")
	b.waitForExprContains(elementJS("link[rel=icon]")+".href", "stopped.svg")
	b.waitForText("main article", "Halted", "deployer", "the deploy token has expired")
	b.waitForRed("main article")

	// An item that disappears moves those below it, so each press waits until its item has gone.
	press := func(item, evidence, news string) {
		b.t.Helper()
		b.waitForText(item, evidence)
		b.click(item + " button.primary")
		b.waitForText("#notice", news)
		b.waitForAbsent(item)
	}
	press("#profile-deployer", "2 cards are waiting", "The profile deployer is resumed")
	press("#subscription-deploy-feed", "WorkerBuildFailedError", "Resumed deploy-feed")
	press("#watchdog-shipping", "order 1044", "Dismissed")
	press(`#misses article:has([href$="#dead-letters"])`, "no rate for ISK", "Sending 1 dead letter")

	question := s.cardIDByTitle("Add rate limits to the API")
	b.typeInto(attentionItem(question)+" [name=reason]", "by user")
	press(attentionItem(question), "by user or by address?", "Unblocked")
	loop := s.cardIDByTitle("Renew the staging certificate")
	b.typeInto(attentionItem(loop)+" [name=note]", "It has access now")
	press(attentionItem(loop), "no access to the DNS zone", "Promoted")
	for title, evidence := range map[string]string{
		"Mirror the package archive": "timed out",
		"Render the sales charts":    "could not start",
		"Fix the flaky login test":   "without completing",
	} {
		press(attentionItem(s.cardIDByTitle(title)), evidence, "Unblocked “"+title)
	}
	press(attentionItem(s.cardIDByTitle("prices")), "KeyError: 'currency'", "Unblocked")
	incident := attentionItem(s.cardIDByTitle("Export invoices"))
	b.waitForText(incident, "3 cards failed the same way", "2 more cards wait behind", "Retry one, then the rest")
	press(incident, "connection refused", "Trying one card. If it gets done, 2 more will follow.")

	review := s.cardIDByTitle("Round totals to the cent")
	b.waitForText(attentionItem(review), "2 files")
	b.click(attentionItem(review) + " a.button")
	b.waitForText("#diff", "There is no test for half a cent")
	b.click("#decide-" + review + " button.primary")
	b.waitForText("#standing", "Done")

	b.open("/attention")
	conflict := attentionItem(s.cardIDByTitle("Put tea on sale"))
	b.waitForText(conflict, "conflicts with main in prices.csv")
	b.click(conflict + " a.button")
	b.click(`#conflicts [value=card]`)
	b.click("#conflicts button.primary")
	b.waitForText("#standing", "Done")

	b.open("/attention")
	b.waitForText("main", "Nothing needs you")
	b.waitForExpr("document.title", "Attention · Andon")
	b.waitForExprContains(elementJS("link[rel=icon]")+".href", "clear.svg")
	b.open("/")
	b.waitForText("#column-done",
		"Limited as you said", "by user", "Renewed for 90 days", "Deploy the docs site", "Deploy the status page",
		"Up to date", "6 charts rendered", "waits for the cookie", "documents indexed", "invoices exported",
		"prices refreshed", "Tea now costs 2.50", "Totals are rounded once", "the report is out")
	b.waitForAbsent(".stopped")
	b.open("/subscriptions")
	b.waitForText("#subscription-deploy-feed", "Active", "Delivered")
	b.waitForAbsent(".stopped")
}
