package cli

import (
	"net/url"
	"strings"
)

func taskPath(id string) string {
	return "/tasks/" + segment(id)
}

func subscriptionPath(name string) string {
	return "/subscriptions/" + segment(name)
}

func watchdogPath(name string) string {
	return "/watchdogs/" + segment(name)
}

func tokenPath(name string) string {
	return "/tokens/" + segment(name)
}

// segment makes what someone typed one part of a path, even if it is empty or all dots.
func segment(s string) string {
	if strings.Trim(s, ".") == "" {
		s += " "
	}
	return url.PathEscape(s)
}
