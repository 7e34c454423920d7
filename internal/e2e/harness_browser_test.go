package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// browser is a tab of headless Chromium. Any error on its console fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
	url string

	mu            sync.Mutex
	allowedErrors []string
}

// Chromium is heavy, and several at once would only starve each other.
var browserSlots = make(chan struct{}, 2)

// openBrowser opens the link that the server printed, and waits for the live board.
func (s *server) openBrowser(t *testing.T) *browser {
	t.Helper()
	path := requireProgram(t, "install it, for example with `apt-get install chromium`", "chromium", "chromium-browser", "google-chrome")
	browserSlots <- struct{}{}
	t.Cleanup(func() { <-browserSlots })

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root with its sandbox
	}
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	b := &browser{t: t, ctx: ctx, url: s.url()}

	var watching sync.WaitGroup
	console := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if (message.Type == "error" || message.Type == chromedp.ConsoleException) && !b.isAllowedError(message.Text) {
				t.Errorf("the console says: %s (%s)", message.Text, message.URL)
			}
		}
	})
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
		watching.Wait()
	})

	b.do(chromedp.Navigate(s.loginLink))
	return b.waitForText(".pulse", "Live")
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

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) *browser {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, waitTimeout)
	defer cancel()
	noError(b.t, chromedp.Do(ctx, steps...))
	return b
}

func (b *browser) open(path string) *browser {
	b.t.Helper()
	return b.do(chromedp.Navigate(b.url+path)).waitForText(".pulse", "Live")
}

// eval evaluates an expression as text. While a page is being replaced it gives "".
func (b *browser) eval(expression string) string {
	ctx, cancel := context.WithTimeout(b.ctx, waitTimeout)
	defer cancel()
	value, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
	return value
}

// waitForExprContains waits for an expression to have all of the parts.
func (b *browser) waitForExprContains(expression string, parts ...string) *browser {
	b.t.Helper()
	var got string
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		if got = b.eval(expression); !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got, part) }) {
			return b
		}
	}
	b.t.Fatalf("%s is %q, want %q in it. The page says:\n%s", expression, got, parts, b.eval("document.body.innerText"))
	return nil
}

func elementJS(selector string) string {
	return fmt.Sprintf("document.querySelector(%q)", selector)
}

// waitForText waits until an element shows all of the parts.
func (b *browser) waitForText(selector string, parts ...string) *browser {
	b.t.Helper()
	return b.waitForExprContains(elementJS(selector)+"?.innerText", parts...)
}

func (b *browser) waitForAbsent(selector string) *browser {
	b.t.Helper()
	return b.waitForExprContains(elementJS(selector)+" === null", "true")
}

// click presses the mouse on an element, once it is there and nothing covers it.
func (b *browser) click(selector string) *browser {
	b.t.Helper()
	var x, y float64
	eventually(b.t, selector+" can be clicked", func() bool {
		_, err := fmt.Sscan(b.eval(`(e => {
			e.scrollIntoView({block: "center"});
			const r = e.getClientRects()[0], x = r.x + r.width / 2, y = r.y + r.height / 2;
			return e.contains(document.elementFromPoint(x, y)) ? x + " " + y : "";
		})(`+elementJS(selector)+`)`), &x, &y)
		return err == nil
	})
	return b.do(chromedp.MouseClickXY(x, y))
}

func (b *browser) typeKeys(keys string) *browser {
	b.t.Helper()
	return b.do(chromedp.KeyEvent(keys))
}

func (b *browser) typeInto(selector, keys string) *browser {
	b.t.Helper()
	return b.click(selector).typeKeys(keys)
}
