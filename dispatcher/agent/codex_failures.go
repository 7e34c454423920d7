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

// A failure event has no field for the status or the kind, so these match its message.
var (
	codexStatus   = regexp.MustCompile(`^(?:unexpected status|exceeded retry limit, last status:) (\d{3})\b`)
	codexTryAgain = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w\w,( \d{4}) )?(\d+:\d\d [AP]M)`)
)

var codexMessages = messageRules{
	// Codex words a reply that a content filter has stopped as if the connection were lost.
	startingWith(`stream disconnected before completion: Incomplete response`, ""),

	startingWith(`You.ve hit your usage limit|rate limit exceeded`, task.RateLimited),
	startingWith(`Selected model is at capacity|(?:Flex|Policy-restricted) capacity`, task.RateLimited),
	startingWith(`We.re currently experiencing high demand`, task.RateLimited), // This is its wording of a 500.
	startingWith(`stream disconnected before completion|Error while reading the server response`, task.RateLimited),
	startingWith(`Connection failed|request timed out`, task.RateLimited),

	// "Quota exceeded" means that the account has no credit, which waiting does not fix.
	startingWith(`Quota exceeded|Your workspace is out of credits|You hit your spend cap`, task.Unauthorized),
	startingWith(jsonUpToMessage+`Billing hard limit has been reached`, task.Unauthorized),
	startingWith(`To use Codex with your ChatGPT plan`, task.Unauthorized),
	startingWith(`Missing environment variable|Your access token could not be refreshed`, task.Unauthorized),
}

func codexOutcome(message string) task.Outcome {
	status := codexStatus.FindStringSubmatch(message)
	if status == nil {
		return codexMessages.outcomeOf(message)
	}
	code, _ := strconv.Atoi(status[1]) // The pattern allows only digits.
	return outcomeOfStatus(code)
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
