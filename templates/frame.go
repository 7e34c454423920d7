package templates

import (
	"fmt"

	"andon/store"
)

// Frame is what every page shows around its content.
type Frame struct {
	URL string // where the page fetches itself from when something changes
	store.Tally
	Capacity int
	Flash    string // the result of the action that led here
}

func (f Frame) title(page string) string {
	if f.NeedYou > 0 {
		return fmt.Sprintf("(%d) %s · Andon", f.NeedYou, page)
	}
	return page + " · Andon"
}

func (f Frame) lamp() string {
	if f.NeedYou > 0 {
		return "stopped.svg"
	}
	return "clear.svg"
}

// Section is an entry of the navigation.
type Section struct{ name, path string }

// The sections.
var (
	BoardSection         = Section{"Board", "/"}
	RunsSection          = Section{"Runs", "/runs"}
	SubscriptionsSection = Section{"Subscriptions", "/subscriptions"}
	EventsSection        = Section{"Events", "/events"}
)

// htmxConfig keeps open sections open through an update.
const htmxConfig = `{"morphIgnore":["data-htmx-powered","open"],"history":false,"includeIndicatorCSS":false}`
