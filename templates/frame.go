package templates

import (
	"fmt"

	"andon/internal/health"
	"andon/internal/task"
	"andon/store"
)

// Frame is what every page shows around its content.
type Frame struct {
	URL string // URL is the address from which the page reloads itself when something changes.
	store.Overview
	Capacity int // Capacity is the number of workers that may run at once.
	Policy   *task.Policy
	Outages  []health.Problem
	Flash    Flash
}

// Flash is the result of the action that redirected to a page.
type Flash struct {
	Message string
	Card    task.ID // Card is the card that the message links to, if any.
}

// title returns the title of the browser's tab, which starts with the number of things that need a person.
func (f Frame) title(page string) string {
	if f.AttentionItems > 0 {
		return fmt.Sprintf("(%d) %s · Andon", f.AttentionItems, page)
	}
	return page + " · Andon"
}

// icon returns the file name of the page's icon, which is red while anything needs a person.
func (f Frame) icon() string {
	if f.AttentionItems > 0 {
		return "stopped.svg"
	}
	return "clear.svg"
}

// Section is an entry of the navigation bar.
type Section struct {
	name string
	path string
	key  string // Pressing g and then key opens the section.
}

// These are the sections of the navigation bar.
var (
	BoardSection         = Section{"Board", "/", "b"}
	AttentionSection     = Section{"Attention", "/attention", "a"}
	RunsSection          = Section{"Runs", "/runs", "r"}
	SchedulesSection     = Section{"Schedules", "/schedules", "c"}
	SubscriptionsSection = Section{"Subscriptions", "/subscriptions", "s"}
	EventsSection        = Section{"Events", "/events", "e"}
	ProfilesSection      = Section{"Profiles", "/profiles", "p"}
)

// settingsSection is not in the navigation bar, because only operators have it.
var settingsSection = Section{name: "Settings", path: "/settings"}

var sections = []Section{
	BoardSection, AttentionSection, RunsSection, SchedulesSection, SubscriptionsSection, EventsSection, ProfilesSection,
}

// badgeCount returns the number of things in a section that need a person.
func (f Frame) badgeCount(s Section) int {
	switch s {
	case AttentionSection:
		return f.AttentionItems
	case SubscriptionsSection:
		return f.HaltedSubscriptions
	case ProfilesSection:
		return f.HaltedProfiles
	default:
		return 0
	}
}

// htmxConfig has an update leave alone the attributes that only the browser sets, so that an open <details> stays open.
const htmxConfig = `{"morphIgnore":["data-htmx-powered","data-settling","data-chosen","data-held-open","open"],` +
	`"history":false,"includeIndicatorCSS":false}`
