package templates

import "andon/internal/stream"

const hookExample = `hooks:
  forge: {verify: github, secret_env: FORGE_HOOK_SECRET}
triggers:
  new-issues:
    streams: [forge]
    kinds: [issues/opened]
    card: {title: "Fix: {event.issue.title}", triage: true}`

// hookIndicator is never red, because any stranger can cause a refusal.
func hookIndicator(h stream.HookStatus) indicator {
	switch {
	case h.IsRefusing():
		return indicator{amber, "▲", "Refused"}
	case h.Received == 0:
		return indicator{grey, "○", "Unused"}
	default:
		return indicator{green, "●", "Active"}
	}
}
