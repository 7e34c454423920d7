package agent

import (
	"net/http"

	"andon/internal/task"
)

// outcomeOfStatus returns the outcome for a provider's HTTP status, or "" if the failure counts against the run.
func outcomeOfStatus(status int) task.Outcome {
	switch status {
	case http.StatusTooManyRequests:
		return task.RateLimited
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		return task.Unauthorized
	default:
		return ""
	}
}
