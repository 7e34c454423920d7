package stream

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Settings is what a person chooses about a subscription.
type Settings struct {
	Filter
	URL               string // a webhook, or else
	Receiver          string // a command from config.yaml
	OnFailingEvent    OnFailure
	BatchSize         int
	Format            Format
	ReadyURL          string
	ResumeOn          string
	UnavailableErrors []string
	Headers           map[string]string
	MaxAttempts       int
	BackoffBase       time.Duration
	BackoffCap        time.Duration
	Timeout           time.Duration
}

// OnFailure says what happens to an event that the receiver keeps refusing.
type OnFailure string

// The choices for a failing event.
const (
	HaltOnFailure OnFailure = "halt"
	SkipOnFailure OnFailure = "skip"
)

// DefaultSettings lacks only streams and a target.
func DefaultSettings() Settings {
	return Settings{
		OnFailingEvent: HaltOnFailure, BatchSize: 1, Format: JSON,
		// A receiver that is building, empty, or broken until its next commit has judged no event.
		UnavailableErrors: []string{"WorkerBuildInProgressError", "RepoNotSeededError", "WorkerBuildFailedError"},
		MaxAttempts:       15, BackoffBase: time.Second, BackoffCap: 30 * time.Minute, Timeout: 20 * time.Second,
	}
}

// Target names the receiver with no secret in it: a URL's path and query may hold one.
func (s Settings) Target() string {
	if s.Receiver != "" {
		return "command " + s.Receiver
	}
	return Host(s.URL)
}

// Host returns a URL's host and port.
func Host(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

// clean returns the settings as they are stored, or refuses them.
func (s Settings) clean() (Settings, error) {
	var filterErr, onFailureErr, formatErr, namesErr, headersErr, resumeErr error
	s.URL, s.ReadyURL, s.ResumeOn = strings.TrimSpace(s.URL), strings.TrimSpace(s.ReadyURL), strings.TrimSpace(s.ResumeOn)
	s.Receiver = strings.ToLower(strings.TrimSpace(s.Receiver))
	s.Filter, filterErr = s.Clean()
	s.OnFailingEvent, onFailureErr = limit.OneOf("on_failing_event", string(s.OnFailingEvent), []OnFailure{HaltOnFailure, SkipOnFailure})
	s.Format, formatErr = limit.OneOf("format", string(s.Format), Formats)
	s.Headers, headersErr = cleanHeaders(s.Headers)
	s.UnavailableErrors, namesErr = cleanList("unavailable_errors", s.UnavailableErrors, func(name string) (string, error) {
		return name, cmp.Or(limit.Note.Require("unavailable_errors", name), limit.CheckLine("unavailable_errors", name))
	})
	if s.ResumeOn != "" {
		resumeErr = checkKind("resume_on", s.ResumeOn)
	}
	return s, cmp.Or(
		filterErr, s.checkTarget(), checkURL("ready_url", s.ReadyURL), onFailureErr, formatErr, resumeErr, namesErr, headersErr,
		between("batch_size", int64(s.BatchSize), limit.Batch),
		between("max_attempts", int64(s.MaxAttempts), 1_000_000),
		between("backoff_base_ms", s.BackoffBase.Milliseconds(), dayMS),
		between("backoff_cap_ms", s.BackoffCap.Milliseconds(), dayMS),
		between("timeout_ms", s.Timeout.Milliseconds(), dayMS),
		s.checkLadder(),
	)
}

const dayMS = 24 * 60 * 60 * 1000

func between(field string, n, most int64) error {
	if n < 1 || n > most {
		return fault.Field(field, "%s must be from 1 to %s", field, text.Number(int(most)))
	}
	return nil
}

// Milliseconds converts a number that a user gave. One that would overflow stays out of every range.
func Milliseconds(n int64) time.Duration {
	return time.Duration(min(max(n, -1), 1<<42)) * time.Millisecond
}

func (s Settings) checkLadder() error {
	if s.BackoffCap < s.BackoffBase {
		return fault.Field("backoff_cap_ms", "backoff_cap_ms must not be below backoff_base_ms, which is %d", s.BackoffBase.Milliseconds())
	}
	return nil
}

func (s Settings) checkTarget() error {
	switch {
	case s.URL == "" && s.Receiver == "":
		return fault.Field("url", "a subscription needs a url, or a receiver from config.yaml")
	case s.URL != "" && s.Receiver != "":
		return fault.Field("receiver", "a subscription has a url or a receiver, not both")
	case s.Receiver != "" && len(s.Headers) > 0:
		return fault.Field("headers", "headers go only to a url: give a receiver its secrets in config.yaml")
	default:
		return checkURL("url", s.URL)
	}
}
