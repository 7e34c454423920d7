package stream

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A viewer gets a URL's host only, and nothing of a receiver's reply: either may hold a secret.

var quotedReply = regexp.MustCompile(`(?s)^((?:HTTP|exit) \d+(?:, and ready_url says no)?): .*`)

// withoutReply keeps the status of a call's error. An error with no reply in it stays whole.
func withoutReply(callError string) string {
	if status := quotedReply.FindStringSubmatch(callError); status != nil {
		return status[1]
	}
	if strings.Contains(callError, "malformed") || strings.Contains(callError, "transport connection broken") { // Go quotes what it could not parse
		return "the reply was not HTTP"
	}
	return callError
}

func hostOnly(address string) string {
	scheme, _, found := strings.Cut(address, "://")
	if !found {
		return ""
	}
	return scheme + "://" + Host(address)
}

// ForViewer is what a viewer sees of a subscription.
func (s Status) ForViewer() Status {
	s.URL, s.ReadyURL, s.Keys = hostOnly(s.URL), hostOnly(s.ReadyURL), Keys{}
	s.LastError, s.LetterError = withoutReply(s.LastError), withoutReply(s.LetterError)
	return s
}

// ForViewer is what a viewer sees of a call.
func (c Call) ForViewer() Call {
	c.Error, c.Excerpt = withoutReply(c.Error), ""
	return c
}

// ForViewer is what a viewer sees of a dead letter.
func (l DeadLetter) ForViewer() DeadLetter {
	l.Error, l.Event = withoutReply(l.Error), l.Event.ForViewer()
	return l
}

// ForViewer is what a viewer sees of an event.
func (e Event) ForViewer() Event {
	var n Notice
	if e.About != "" && json.Unmarshal(e.Payload, &n) == nil {
		n.Error, n.Evidence = withoutReply(n.Error), withoutReply(n.Evidence)
		e.Payload = n.Event(e.Actor).Payload
	}
	return e
}
