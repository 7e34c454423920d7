package cli

import (
	"net/url"
	"strings"
)

func taskPath(id string) string {
	return "/tasks/" + escapeSegment(id)
}

func subscriptionPath(name string) string {
	return "/subscriptions/" + escapeSegment(name)
}

func watchdogPath(name string) string {
	return "/watchdogs/" + escapeSegment(name)
}

func tokenPath(name string) string {
	return "/tokens/" + escapeSegment(name)
}

// escapeSegment turns an argument into exactly one segment of a URL path. An argument that is empty or all dots gets
// a space added, because the server would otherwise clean it out of the path and route the request elsewhere.
func escapeSegment(s string) string {
	if strings.Trim(s, ".") == "" {
		s += " "
	}
	return url.PathEscape(s)
}
