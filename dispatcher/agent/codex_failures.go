package agent

import (
	"cmp"
	"regexp"
	"strconv"
	"time"

	"andon/internal/task"
)

// codexRetrySettings make Codex give up on a provider that it cannot reach. By default it reconnects for ever.
var codexRetrySettings = []string{"features.unbounded_connection_retries=false"}

func readCodexFailure(r *Reader, message string) {
	r.onFailure(message, codexOutcome(message))
	r.report.ResetAt = codexResetTime(message, time.Now().In(r.zone))
}

// A failure event has no status field, so these match its message. They are anchored to the start where it matters,
// because Codex writes that part, and the provider's text follows it.
var (
	codexStatus     = regexp.MustCompile(`^(?:unexpected status|exceeded retry limit, last status:) (\d{3})\b`)
	codexUsageLimit = regexp.MustCompile(`^You.ve hit your usage limit`)
	// "Quota exceeded" means that the account has no credit, which waiting does not fix.
	codexUnauthorized = regexp.MustCompile(
		`^(?:Quota exceeded|Missing environment variable|Your access token could not be refreshed)`)
	codexTryAgain = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w\w,( \d{4}) )?(\d+:\d\d [AP]M)`)
)

func codexOutcome(message string) task.Outcome {
	status := codexStatus.FindStringSubmatch(message)
	switch {
	case status != nil:
		code, _ := strconv.Atoi(status[1])
		return outcomeOfStatus(code)
	case codexUsageLimit.MatchString(message):
		return task.RateLimited
	case codexUnauthorized.MatchString(message):
		return task.Unauthorized
	default:
		return ""
	}
}

// codexResetTime parses the time at which a usage limit resets, or returns the zero time. Codex writes it in local
// time, and omits the date if it is today. It also omits the seconds, so the result is rounded up.
func codexResetTime(message string, now time.Time) time.Time {
	m := codexTryAgain.FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	date := cmp.Or(m[1]+m[2], now.Format("Jan 2 2006"))
	reset, err := time.ParseInLocation("Jan 2 2006 3:04 PM", date+" "+m[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return reset.Add(time.Minute)
}
