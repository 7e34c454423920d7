package e2e

import (
	"context"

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
func (c chromium) typeKeys(keys string) error { return c.do(chromedp.KeyEvent(keys)) }

func (c chromium) evaluate(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(c.ctx, waitTimeout)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression))
}
