package stream

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"andon/internal/fault"
)

// This file says what a subscription to notices is, for `andon notify`, the API and the settings page.

// noticeMaxAttempts keeps a long outage of the service from halting the subscription that would report the halt.
// With the default backoff, this many attempts take at least 33 days.
const noticeMaxAttempts = 2000

// SelectsNotices reports whether the filter selects notices, with or without their all-clears, and nothing else.
func (f Filter) SelectsNotices() bool {
	isOther := func(kind string) bool { return !slices.Contains(noticeKinds(true), kind) }
	return f.HasStream(System) && slices.Contains(f.Kinds, string(AttentionRaised)) &&
		!slices.ContainsFunc(f.Kinds, isOther)
}

// SelectsAllClears reports whether the filter selects the events that say that a notice's trouble is over.
func (f Filter) SelectsAllClears() bool {
	return f.Matches(System, string(AttentionCleared))
}

func noticeKinds(allClear bool) []string {
	if allClear {
		return []string{string(AttentionRaised), string(AttentionCleared)}
	}
	return []string{string(AttentionRaised)}
}

// NoticeRequest asks for notices to be sent to an address.
type NoticeRequest struct {
	URL string
	// Format may be empty, for the one that the address shows, or else Slack's.
	Format Format
	// AllClear may be nil, for all-clears in every format but JSON, whose reader may take each event for new trouble.
	AllClear *bool
	// Headers may be nil, which keeps those that a subscription has.
	Headers map[string]string
}

// Find returns the subscription that already sends notices to the address, or else the zero value and a name for one.
func (r NoticeRequest) Find(all []Subscription) (existing Subscription, name string) {
	for _, sub := range all {
		if sub.sendsTo(cleanAddress(r.URL)) && sub.SelectsNotices() {
			return sub, sub.Name
		}
	}
	name = "notify"
	for n := 2; slices.ContainsFunc(all, func(sub Subscription) bool { return sub.Name == name }); n++ {
		name = fmt.Sprint("notify-", n)
	}
	return Subscription{}, name
}

// sendsTo reports whether an address is the receiver's, even if it is spelled in another way that the receiver ignores.
func (s Settings) sendsTo(address string) bool {
	switch {
	case s.IsMail():
		return strings.EqualFold(s.Recipient(), Settings{URL: address}.Recipient()) && isMailto(address)
	case s.Format == FormatNtfy:
		return strings.TrimRight(s.URL, "/") == strings.TrimRight(address, "/")
	default:
		return s.URL != "" && s.URL == address
	}
}

// Notify creates a subscription to notices, or applies the request to the one that [NoticeRequest.Find] has found,
// so that no message is sent twice. The caller generates the secret and the marker, because they are random.
func Notify(r NoticeRequest, name, secret, marker string) Action {
	return func(c *Change) error {
		r.URL = cleanAddress(r.URL)
		r.Format = Format(strings.ToLower(strings.TrimSpace(string(r.Format))))
		switch {
		case r.URL == "":
			return fault.Field("url", "url must not be empty: give a webhook, an ntfy topic or a mail address")
		case isMailto(r.URL) && r.Format == FormatJSON:
			return errMailFormat
		case c.Sub.ID != 0:
			return r.update(c)
		}
		settings := DefaultSettings()
		settings.URL = r.URL
		settings.Format = cmp.Or(r.Format, formatShownBy(r.URL), FormatSlack)
		settings.Filter = Filter{Streams: []string{System}, Kinds: noticeKinds(r.wantsAllClears(settings.Format))}
		settings.Headers = r.Headers
		settings.MaxAttempts = noticeMaxAttempts
		settings.OnFailingEvent = SkipOnFailure // A notice that the service refuses must not hold back the later ones.
		return Subscribe(name, settings, StartNow, secret, marker)(c)
	}
}

func (r NoticeRequest) wantsAllClears(format Format) bool {
	if r.AllClear != nil {
		return *r.AllClear
	}
	return format != FormatJSON
}

// update keeps an earlier choice about all-clears, unless the messages now go to a program, or no longer do.
func (r NoticeRequest) update(c *Change) error {
	old := c.Sub.Format
	format := cmp.Or(r.Format, formatShownBy(r.URL), FormatSlack)
	if r.Format == "" && (old == FormatNtfy || old == FormatDiscord) {
		format = old // Such a service reads no other format, even if its address does not show what it is.
	}
	edit := func(s *Settings) error {
		s.Format = format
		s.Headers = r.Headers
		return nil
	}
	if err := Edit(edit, false)(c); err != nil {
		return err
	}
	decides := r.AllClear != nil || (old == FormatJSON) != (format == FormatJSON)
	if allClear := r.wantsAllClears(format); decides && allClear != c.Sub.SelectsAllClears() {
		// Unlike an edit of the kinds, this may happen while events wait, because it loses no notice.
		c.setFilter(Filter{Streams: c.Sub.Streams, Kinds: noticeKinds(allClear)})
	}
	return nil
}

// News is what a message means for its reader.
type News int

// The kinds of news.
const (
	OtherNews News = iota
	BadNews        // Something needs a person.
	GoodNews       // Every event is an all-clear.
)

// News says what the batch means for its reader.
func (b Batch) News() News {
	if b.Outdated {
		return OtherNews
	}
	news := GoodNews
	for _, e := range b.Events {
		switch {
		case e.Stream == System && e.Kind == string(AttentionRaised):
			return BadNews
		case !e.IsAllClear():
			news = OtherNews
		}
	}
	return news
}
