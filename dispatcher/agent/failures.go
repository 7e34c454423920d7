package agent

import (
	"net/http"
	"regexp"

	"andon/internal/task"
)

// A failure that is the provider's is not charged to the card. A limit or an outage is [task.RateLimited], which holds
// the profile, and a refused account is [task.Unauthorized], which halts it. Any other failure has no outcome here.

// statusCancelled is Google's status for a request that it has dropped.
const statusCancelled = 499

// outcomeOfStatus returns the outcome for a provider's HTTP status, or "" if the failure counts against the run.
func outcomeOfStatus(status int) task.Outcome {
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		return task.Unauthorized
	case http.StatusTooManyRequests, http.StatusRequestTimeout, statusCancelled:
		return task.RateLimited
	}
	if status >= http.StatusInternalServerError {
		return task.RateLimited
	}
	return ""
}

// messageRules give an outcome to the failures that an agent tells apart only by their messages.
// The first rule that matches decides.
type messageRules []messageRule

type messageRule struct {
	pattern *regexp.Regexp
	outcome task.Outcome
}

// startingWith returns a rule for the messages that start with a pattern. The rest of a message proves nothing,
// because a provider that refuses a request may quote what the card, a tool or the model had put in it.
func startingWith(pattern string, outcome task.Outcome) messageRule {
	return messageRule{regexp.MustCompile(`^(?:` + pattern + `)`), outcome}
}

func (rules messageRules) outcomeOf(message string) task.Outcome {
	for _, rule := range rules {
		if rule.pattern.MatchString(message) {
			return rule.outcome
		}
	}
	return ""
}

// jsonUpToMessage matches the start of a provider's JSON error, which some versions of an agent pass on whole.
// It also matches an error whose message is such JSON in turn.
const jsonUpToMessage = `(?:\{(?s:.*?)"message\\*": ?\\*")*`
