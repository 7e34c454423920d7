package templates

import (
	"net/netip"
	"net/url"

	"andon/internal/stream"
	"andon/internal/text"
)

// NoticesView is the section of the settings page that says where notices go. Only operators see it.
type NoticesView struct {
	Subscriptions []stream.Status
	HasMailServer bool
	// ServerURL starts the link in each message.
	ServerURL string
}

// linksStayLocal reports whether the link in a message leads nowhere on another device.
func (v NoticesView) linksStayLocal() bool {
	u, err := url.Parse(v.ServerURL)
	if err != nil {
		return false
	}
	address, _ := netip.ParseAddr(u.Hostname()) // A name gives the zero address, which is not on loopback.
	return address.IsLoopback() || u.Hostname() == "localhost"
}

// noticeIndicator is green only once a notice has arrived, and none has been given up.
func noticeIndicator(s stream.Status) indicator {
	switch {
	case s.State() != stream.Active:
		return subscriptionIndicator(s)
	case s.DeadLetters > 0:
		return indicator{red, "■", "Refused"}
	case s.DeliveredAt.IsZero():
		return indicator{grey, "○", "Ready"}
	default:
		return indicator{green, "✓", "Works"}
	}
}

// noticeDestination gives only the host of a webhook, because the rest of its address is a secret.
func noticeDestination(s stream.Status) string {
	switch {
	case s.IsMail():
		return s.Recipient()
	case s.NeedsAddress():
		return "No address"
	default:
		return s.Target()
	}
}

func confirmRemoveNotices(s stream.Status) string {
	question := "Stop sending notices to " + noticeDestination(s) + ", and remove " + s.Name + "?"
	if unsent := s.Lag + s.DeadLetters; unsent > 0 {
		question += " It has yet to deliver " + text.Count(unsent, "message") + "."
	}
	return question
}
