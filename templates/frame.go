package templates

import (
	"fmt"

	"andon/internal/health"
	"andon/store"
)

// Frame is what every page shows around its content.
type Frame struct {
	URL string // where the page fetches itself from when something changes
	store.Overview
	Capacity int
	Outages  []health.Problem
	Flash    string // the result of the action that led here
}

func (f Frame) title(page string) string {
	if f.AttentionItems > 0 {
		return fmt.Sprintf("(%d) %s · Andon", f.AttentionItems, page)
	}
	return page + " · Andon"
}

func (f Frame) lamp() string {
	if f.AttentionItems > 0 {
		return "stopped.svg"
	}
	return "clear.svg"
}

// Section is an entry of the navigation. Its key follows g.
type Section struct{ name, path, key string }

// The sections.
var (
	BoardSection         = Section{"Board", "/", "b"}
	AttentionSection     = Section{"Attention", "/attention", "a"}
	RunsSection          = Section{"Runs", "/runs", "r"}
	SubscriptionsSection = Section{"Subscriptions", "/subscriptions", "s"}
	EventsSection        = Section{"Events", "/events", "e"}
	ProfilesSection      = Section{"Profiles", "/profiles", "p"}
)

var sections = []Section{BoardSection, AttentionSection, RunsSection, SubscriptionsSection, EventsSection, ProfilesSection}

// badge counts what needs a person in a section.
func (f Frame) badge(s Section) int {
	return map[Section]int{AttentionSection: f.AttentionItems, SubscriptionsSection: f.HaltedSubscriptions, ProfilesSection: f.HaltedProfiles}[s]
}

// htmxConfig keeps open sections open through an update.
const htmxConfig = `{"morphIgnore":["data-htmx-powered","open"],"history":false,"includeIndicatorCSS":false}`
