package stream

import (
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Settings is what a person chooses about a subscription, and may edit.
type Settings struct {
	Filter
	// URL is the address of a webhook, or a mailto: address. Exactly one of URL and Receiver is set.
	URL string
	// Receiver is the name of a command in config.yaml.
	Receiver       string
	OnFailingEvent OnFailure
	// BatchSize is the most events that one call may carry.
	BatchSize int
	Format    Format
	// ReadyURL is an optional URL that answers a GET with 2xx when the receiver is ready for events.
	ReadyURL string
	// ResumeOn is an optional kind of event that resumes the subscription if it is halted.
	ResumeOn string
	// UnavailableErrors lists the error names that mean that the receiver is unavailable, not that the event is bad.
	UnavailableErrors []string
	// Headers are added to each call to a webhook. Their values are secret.
	Headers map[string]string
	// MaxAttempts is the number of failed attempts after which the subscription halts.
	MaxAttempts int
	// BackoffBase is the delay after the first failure. It doubles after each further one, up to BackoffCap.
	BackoffBase time.Duration
	BackoffCap  time.Duration
	// Timeout limits one call.
	Timeout time.Duration
}

// OnFailure says what happens when the receiver keeps rejecting an event.
type OnFailure string

// The ways to handle a failing event.
const (
	HaltOnFailure OnFailure = "halt" // The subscription halts, and the event waits.
	SkipOnFailure OnFailure = "skip" // The event becomes a dead letter, and delivery continues.
)

// OnFailureChoices lists every way to handle a failing event.
var OnFailureChoices = []OnFailure{HaltOnFailure, SkipOnFailure}

// DefaultSettings returns the defaults. They are valid once they have streams, and a URL or a receiver.
func DefaultSettings() Settings {
	return Settings{
		OnFailingEvent: HaltOnFailure,
		BatchSize:      1,
		Format:         FormatJSON,
		// These errors come from a receiver whose code is being built, is missing or failed to build.
		UnavailableErrors: []string{"WorkerBuildInProgressError", "RepoNotSeededError", "WorkerBuildFailedError"},
		MaxAttempts:       15,
		BackoffBase:       time.Second,
		BackoffCap:        30 * time.Minute,
		Timeout:           20 * time.Second,
	}
}

// Target names the receiver for display. It gives only the host of a URL, because the rest may contain a secret.
func (s Settings) Target() string {
	if s.Receiver != "" {
		return "command " + s.Receiver
	}
	if s.IsMail() {
		return "mail to " + MailDomain(s.URL)
	}
	return Host(s.URL)
}

// IsWebhook reports whether the receiver is called over HTTP, which is the only kind of call that is signed.
func (s Settings) IsWebhook() bool {
	return s.URL != "" && !s.IsMail()
}

// clean returns the settings as they are stored, or an error that names the first invalid one.
func (s Settings) clean() (Settings, error) {
	s.URL = cleanAddress(s.URL)
	s.Receiver = strings.ToLower(strings.TrimSpace(s.Receiver))
	s.ReadyURL = strings.TrimSpace(s.ReadyURL)
	s.ResumeOn = strings.TrimSpace(s.ResumeOn)

	// checkTarget needs the cleaned headers, but an error in them is reported only after the settings before them.
	headers, headersErr := cleanHeaders(s.Headers)
	s.Headers = headers

	var err error
	s.Filter, err = s.Clean()
	if err != nil {
		return Settings{}, err
	}
	if err := s.checkTarget(); err != nil {
		return Settings{}, err
	}
	if err := checkURL("ready_url", s.ReadyURL); err != nil {
		return Settings{}, err
	}
	s.OnFailingEvent, err = limit.OneOf("on_failing_event", string(s.OnFailingEvent), OnFailureChoices)
	if err != nil {
		return Settings{}, err
	}
	s.Format, err = s.cleanFormat()
	if err != nil {
		return Settings{}, err
	}
	if s.ResumeOn != "" {
		if err := checkKind("resume_on", s.ResumeOn); err != nil {
			return Settings{}, err
		}
	}
	s.UnavailableErrors, err = cleanList("unavailable_errors", s.UnavailableErrors, cleanErrorName)
	if err != nil {
		return Settings{}, err
	}
	if headersErr != nil {
		return Settings{}, headersErr
	}
	if err := s.checkNumbers(); err != nil {
		return Settings{}, err
	}
	return s, nil
}

func (s Settings) checkTarget() error {
	switch {
	case s.URL == "" && s.Receiver == "":
		return fault.Field("url", "a subscription needs a url, or a receiver from config.yaml")
	case s.URL != "" && s.Receiver != "":
		return fault.Field("receiver", "a subscription has a url or a receiver, not both")
	case s.Receiver != "" && len(s.Headers) > 0:
		return fault.Field("headers", "headers go only to a url: give a receiver its secrets in config.yaml")
	case s.IsMail() && len(s.Headers) > 0:
		return fault.Field("headers", "headers go only to a webhook, and not to a mailto: address")
	case s.IsMail():
		return checkMailto(s.URL)
	default:
		return checkURL("url", s.URL)
	}
}

func cleanErrorName(field, name string) (string, error) {
	if err := limit.Note.Require(field, name); err != nil {
		return "", err
	}
	if err := limit.CheckLine(field, name); err != nil {
		return "", err
	}
	return name, nil
}

func (s Settings) checkNumbers() error {
	if err := checkRange("batch_size", int64(s.BatchSize), limit.MaxBatch); err != nil {
		return err
	}
	if err := checkRange("max_attempts", int64(s.MaxAttempts), 1_000_000); err != nil {
		return err
	}
	if err := checkRange("backoff_base_ms", s.BackoffBase.Milliseconds(), millisPerDay); err != nil {
		return err
	}
	if err := checkRange("backoff_cap_ms", s.BackoffCap.Milliseconds(), millisPerDay); err != nil {
		return err
	}
	if err := checkRange("timeout_ms", s.Timeout.Milliseconds(), millisPerDay); err != nil {
		return err
	}
	if s.BackoffCap < s.BackoffBase {
		return fault.Field("backoff_cap_ms",
			"backoff_cap_ms must not be below backoff_base_ms, which is %d", s.BackoffBase.Milliseconds())
	}
	return nil
}
