package e2e

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// driver is what a [browser] needs to open pages, read them, click and type, in either Chromium or Firefox.
type driver interface {
	navigate(url string) error
	// evaluate returns the value of a JavaScript expression, which must be a string.
	evaluate(expression string) (string, error)
	clickAt(x, y float64) error
	typeKeys(keys string) error
}

// chromium drives the tab of a chromedp context.
type chromium struct{ ctx context.Context }

func (c chromium) do(steps ...chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, waitTimeout)
	defer cancel()
	return chromedp.Do(ctx, steps...)
}

func (c chromium) navigate(url string) error  { return c.do(chromedp.Navigate(url)) }
func (c chromium) clickAt(x, y float64) error { return c.do(chromedp.MouseClickXY(x, y)) }

func (c chromium) typeKeys(keys string) error {
	for i, line := range strings.Split(keys, "\r") {
		if i > 0 {
			if err := c.pressEnter(); err != nil {
				return err
			}
		}
		if err := c.do(chromedp.KeyEvent(line)); err != nil {
			return err
		}
	}
	return nil
}

// pressEnter sends the key and its character as one event, as a keyboard does. chromedp sends the character apart,
// which would break a line even where the page has handled the key.
func (c chromium) pressEnter() error {
	const keyCode = 13
	ctx, cancel := context.WithTimeout(c.ctx, waitTimeout)
	defer cancel()
	event := input.DispatchKeyEventParams{
		Type: "keyDown", Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: keyCode,
	}
	if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, event); err != nil {
		return err
	}
	event.Type, event.Text = "keyUp", ""
	_, err := chromedp.Call(ctx, input.DispatchKeyEvent, event)
	return err
}

func (c chromium) evaluate(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(c.ctx, waitTimeout)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression))
}
