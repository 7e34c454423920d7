package agent

import (
	"cmp"
	"regexp"
	"time"

	"andon/internal/task"
)

// geminiNoKeyExit is the exit code when Gemini has no API key. It prints no event in that case.
const geminiNoKeyExit = 41

func readGeminiExit(report *Report, code int) {
	if code == geminiNoKeyExit {
		report.Outcome = task.Unauthorized
		report.Error = cmp.Or(report.Error,
			"Gemini CLI could not sign in: set GEMINI_API_KEY for the server, or in the profile's env")
	} else if report.Outcome == "" {
		// Gemini exits with the provider's HTTP status, modulo 256.
		report.Outcome = outcomeOfStatus(256 + code)
	}
}

var (
	// geminiBadKey is needed because the provider rejects a bad key with 400, and not with 401.
	geminiBadKey = regexp.MustCompile(`API_KEY_INVALID|API key not valid|API key expired`)
	geminiRetry  = regexp.MustCompile(`Suggested retry after ([\d.]+s)`)
)

func readGeminiFailure(r *Reader, message string) {
	r.onFailure(message, "")
	if geminiBadKey.MatchString(message) {
		r.report.Outcome = task.Unauthorized
	}
	if m := geminiRetry.FindStringSubmatch(message); m != nil {
		wait, _ := time.ParseDuration(m[1]) // If this fails, the profile's backoff applies.
		r.report.ResetAt = time.Now().Add(wait)
	}
}
