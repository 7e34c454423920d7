package agent

import (
	"cmp"
	"strings"

	"andon/internal/task"
)

// claudeOutcomes maps the kinds of API error that are not the run's fault to their outcomes.
var claudeOutcomes = map[string]task.Outcome{
	"rate_limit":            task.RateLimited,
	"authentication_failed": task.Unauthorized,
	"billing_error":         task.Unauthorized,
}

func readClaudeFailure(r *Reader, e claudeEvent) {
	message := cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype)
	r.onFailure(message, cmp.Or(r.report.Outcome, outcomeOfStatus(e.Status)))
}
