package agent

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"andon/internal/task"
)

// geminiNoKeyExit is the exit code when Gemini has no API key. It prints no event in that case.
const geminiNoKeyExit = 41

// geminiAPIError starts the message of any error that ends Gemini's work with the model.
const geminiAPIError = "[API Error: "

func readGeminiExit(report *Report, code int) {
	switch {
	case code == geminiNoKeyExit:
		report.Outcome = task.Unauthorized
		report.Error = cmp.Or(report.Error,
			"Gemini CLI could not sign in: set GEMINI_API_KEY for the server, or in the profile's env")
	case report.Outcome == "" && report.Error != "":
		report.Outcome = outcomeOfStatus(geminiStatus(code, report.Error))
	}
}

// geminiStatus returns the provider's HTTP status, which Gemini exits with, modulo 256.
func geminiStatus(code int, message string) int {
	// Gemini's own codes are 0, 1, and from 41 up. Those between are left of a status above 513, such as 529.
	if code > 1 && code < geminiNoKeyExit && strings.HasPrefix(message, geminiAPIError) {
		return 512 + code
	}
	return 256 + code
}

// geminiMessages covers the errors that have no status, or whose status is 400 although the account is at fault.
var geminiMessages = messageRules{
	startingWith(jsonUpToMessage+`(?:API key not valid|API key expired)`, task.Unauthorized),
	startingWith(jsonUpToMessage+`User location is not supported`, task.Unauthorized),
	// These are how Node.js reports a connection that fails or times out, and one that is cut.
	startingWith(`(?:exception TypeError: )?fetch failed|terminated\]`, task.RateLimited),
	startingWith(`Incomplete JSON segment at the end`, task.RateLimited),
}

var geminiRetry = regexp.MustCompile(`Suggested retry after ([\d.]+s)`)

func readGeminiFailure(r *Reader, message string) {
	r.onFailure(cmp.Or(message, r.lastNotice), geminiMessages.outcomeOf(strings.TrimPrefix(message, geminiAPIError)))
	if m := geminiRetry.FindStringSubmatch(message); m != nil {
		wait, _ := time.ParseDuration(m[1]) // If this fails, the profile's backoff applies.
		r.report.ResetAt = time.Now().Add(wait)
	}
}
