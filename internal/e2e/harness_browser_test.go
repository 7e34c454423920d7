package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// browser is a tab of a headless browser. Any error on its console fails the test.
type browser struct {
	t      *testing.T
	driver driver
	// ctx is the tab's chromedp context. Firefox has none.
	ctx context.Context
	url string

	lastPress pointerPress

	mu            sync.Mutex
	allowedErrors []string
}

// browserSlots limits how many browsers run at once, because more would only compete for the processor.
var browserSlots = make(chan struct{}, 2)

func takeBrowserSlot(t *testing.T) {
	browserSlots <- struct{}{}
	t.Cleanup(func() { <-browserSlots })
}

// openBrowser starts Chromium, and signs in with the link that the server printed.
func (s *server) openBrowser(t *testing.T) *browser {
	t.Helper()
	path := requireProgram(t, "install it, for example with `apt-get install chromium`",
		"chromium", "chromium-browser", "google-chrome")
	takeBrowserSlot(t)

	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.WindowSize(1400, 900),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
	)
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox.
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	b := &browser{t: t, driver: chromium{ctx}, ctx: ctx, url: s.url()}

	var watching sync.WaitGroup
	console := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			isError := message.Type == "error" || message.Type == chromedp.ConsoleException
			if isError && !b.isAllowedError(message.Text) {
				t.Errorf("the console says: %s (%s)", message.Text, message.URL)
			}
		}
	})
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
		watching.Wait()
	})

	b.signIn(s.loginLink)
	return b
}

// signIn follows a sign-in link, and waits until the board receives live updates.
func (b *browser) signIn(link string) {
	b.t.Helper()
	noError(b.t, b.driver.navigate(link))
	b.waitForText(".pulse", "Live")
}

// allowConsoleErrors allows console errors that the test causes on purpose, such as a 409.
func (b *browser) allowConsoleErrors(words ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.allowedErrors = append(b.allowedErrors, words...)
}

func (b *browser) isAllowedError(message string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.allowedErrors, func(words string) bool { return strings.Contains(message, words) })
}

// do runs chromedp actions, for steps that have no helper of their own.
func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	noError(b.t, chromium{b.ctx}.do(steps...))
}

// open loads a page, and waits until it receives live updates.
func (b *browser) open(path string) {
	b.t.Helper()
	noError(b.t, b.driver.navigate(b.url+path))
	b.waitForText(".pulse", "Live")
}

// eval returns the value of a JavaScript expression as text. It returns "" if the evaluation fails, as it does during a
// navigation.
func (b *browser) eval(expression string) string {
	value, _ := b.driver.evaluate("String(" + expression + ")")
	return value
}

// elementJS returns a JavaScript expression for the first element that matches a selector.
func elementJS(selector string) string {
	return fmt.Sprintf("document.querySelector(%q)", selector)
}

// subtest runs a subtest that shares the tab and the server. Such subtests build on each other, so one that fails ends
// the whole test.
func (b *browser) subtest(s *server, name string, run func(t *testing.T)) {
	outer := b.t
	passed := outer.Run(name, func(t *testing.T) {
		b.t = t
		s.t = t
		defer func() {
			b.t = outer
			s.t = outer
		}()
		run(t)
	})
	if !passed {
		outer.FailNow()
	}
}

// runScript runs JavaScript once, and fails the test if it throws.
func (b *browser) runScript(script string) {
	b.t.Helper()
	must(b.driver.evaluate(script + "\n;''"))(b.t)
}

// openWithoutScripts loads a page with JavaScript turned off. It stays off for the rest of the test.
func (b *browser) openWithoutScripts(path string) {
	b.t.Helper()
	disabled := emulation.SetScriptExecutionDisabledParams{Value: true}
	must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, disabled))(b.t)
	b.do(chromedp.Navigate(b.url + path))
	b.waitForExpr("typeof htmx", "undefined")
}

// attentionItem returns the selector of the item on /attention that links to a card.
func attentionItem(id string) string {
	return fmt.Sprintf(`article:has(a[href="/tasks/%s"])`, id)
}

// cardIn returns the selector of a card in a column of the board.
func cardIn(column, id string) string {
	return "#column-" + column + " #card-" + id
}
