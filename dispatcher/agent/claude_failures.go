package agent

import (
	"cmp"
	"strings"

	"andon/internal/task"
)

// claudeAPIError says, besides its kind, why a call to the provider has failed.
type claudeAPIError struct {
	// Detail is Claude Code's own name for the error, and ProviderType is the provider's.
	Detail       string `json:"api_error"`
	ProviderType string `json:"api_error_type"`
}

// claudeOutcomes has the kinds, details and provider's types of the errors that are not the card's fault.
var claudeOutcomes = map[string]task.Outcome{
	"rate_limit":          task.RateLimited,
	"overloaded":          task.RateLimited,
	"server_error":        task.RateLimited, // This includes a connection that fails or times out.
	"unexpected_response": task.RateLimited,
	"api_error":           task.RateLimited,
	"overloaded_error":    task.RateLimited,
	"rate_limit_error":    task.RateLimited,

	"authentication_failed":   task.Unauthorized,
	"billing_error":           task.Unauthorized,
	"oauth_org_not_allowed":   task.Unauthorized,
	"account_on_hold":         task.Unauthorized,
	"verification_required":   task.Unauthorized,
	"cloud_credential_error":  task.Unauthorized,
	"org_disabled_credential": task.Unauthorized,
}

// claudeOutcome returns the outcome for a message that stands in for the reply of a failed call.
func claudeOutcome(e claudeEvent) task.Outcome {
	return cmp.Or(claudeOutcomes[e.Error], claudeOutcomes[e.Detail], claudeOutcomes[e.ProviderType])
}

// claudeMessages covers the errors whose kind is "unknown".
var claudeMessages = messageRules{
	startingWith(`API Error: 400 `+jsonUpToMessage+
		`(?:You have reached your specified (?:\w+ )?API usage limits|This organization has been disabled)`,
		task.Unauthorized),
	startingWith(`API Error: Stream ended without receiving any events`, task.RateLimited),
}

func readClaudeFailure(r *Reader, e claudeEvent) {
	message := cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype)
	r.onFailure(message, cmp.Or(r.report.Outcome, outcomeOfStatus(e.Status), claudeMessages.outcomeOf(e.Result)))
}
