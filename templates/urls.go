package templates

import (
	"fmt"
	"net/url"

	"andon/internal/health"
	"andon/internal/task"
)

// TaskURL returns the path of a card's page.
func TaskURL(id task.ID) string {
	return "/tasks/" + string(id)
}

// SubscriptionURL returns the path of a subscription's page.
func SubscriptionURL(name string) string {
	return "/subscriptions/" + name
}

// actionURL returns the path of an action on a card.
func actionURL[V ~string](id task.ID, verb V) string {
	return TaskURL(id) + "/" + string(verb)
}

// RunURL returns the path of a run's page.
func RunURL(id task.RunID) string {
	return fmt.Sprint("/runs/", id)
}

// incidentURL returns the address of a stopped card's item on the attention page.
func incidentURL(t task.Task) string {
	return "/attention#" + health.IncidentAnchor(t)
}

// stepsURL returns the address of the board with all of a card's steps, and nothing else.
func stepsURL(card task.ID) string {
	return "/?part_of=" + string(card) + "&archived=50"
}

// scheduleLink returns the path of a schedule's page. The name may come from an address, so it is escaped.
func scheduleLink(name string) string {
	return "/schedules/" + url.PathEscape(name)
}
