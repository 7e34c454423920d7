package delivery

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"andon/internal/stream"
	"andon/internal/wire"
)

// message is a batch in the format of its subscription. A command gets only the body.
type message struct {
	url    string
	header http.Header
	body   []byte
}

func encode(b stream.Batch, serverURL string) message {
	switch b.Sub.Format {
	case stream.FormatText:
		return textMessage(b.Sub.URL, b.Message(serverURL))
	case stream.FormatSlack:
		return jsonMessage(b.Sub.URL, wire.SlackMessage{Text: strings.TrimSuffix(b.Message(serverURL), "\n")})
	case stream.FormatDiscord:
		return discordMessage(b, serverURL)
	case stream.FormatNtfy:
		return ntfyMessage(b, serverURL)
	default:
		events := wire.ConvertAll(b.Events, wire.FromEvent)
		return jsonMessage(b.Sub.URL, wire.Delivery{Subscription: b.Sub.Name, Events: events})
	}
}

func textMessage(address, text string) message {
	return message{url: address, header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}}, body: []byte(text)}
}

func jsonMessage[T any](address string, value T) message {
	var body bytes.Buffer
	// Encoding cannot fail, because each payload was validated when it was appended.
	_ = wire.NewEncoder(&body).Encode(value)
	return message{url: address, header: http.Header{"Content-Type": {"application/json"}}, body: body.Bytes()}
}

// ntfyMessage posts text to the topic's own address, which works wherever the server is mounted.
// No header holds any of an event's text.
func ntfyMessage(b stream.Batch, serverURL string) message {
	text := strings.TrimSuffix(b.Message(serverURL), "\n")
	if len(b.Events) == 1 {
		text = b.MessageWithoutLink()
	}
	// ntfy has no topic at an address that ends in a slash.
	m := textMessage(editURL(b.Sub.URL, func(u *url.URL) { u.Path = strings.TrimRight(u.Path, "/") }), text)
	title, priority, icon := "Andon", "default", ""
	switch b.News() {
	case stream.BadNews:
		title, priority, icon = "Andon needs you", "high", "red_circle"
	case stream.GoodNews:
		title, priority, icon = "Andon: all clear", "low", "green_circle"
	}
	m.header.Set("Title", title)
	m.header.Set("Priority", priority)
	m.header.Set("Tags", icon)
	m.header.Set("Click", b.Events[0].Link(serverURL))
	return m
}

// discordBody is the body of a call to a Discord webhook.
type discordBody struct {
	Content string `json:"content"`
	// AllowedMentions lists the kinds of mention that notify anyone. Without it, Discord allows some.
	AllowedMentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`
}

// The flags of a Discord message.
const (
	suppressEmbeds        = 1 << 2
	suppressNotifications = 1 << 12
)

func discordMessage(b stream.Batch, serverURL string) message {
	body := discordBody{Content: strings.TrimSuffix(b.Message(serverURL), "\n"), Flags: suppressEmbeds}
	if b.News() == stream.GoodNews {
		body.Flags |= suppressNotifications
	}
	// Without wait, Discord answers before it has saved the message, and reports no failure to save it.
	address := editURL(b.Sub.URL, func(u *url.URL) {
		query := u.Query()
		query.Set("wait", "true")
		u.RawQuery = query.Encode()
	})
	return jsonMessage(address, body)
}

// editURL returns an address that cannot be parsed as it is, for the request to refuse.
func editURL(address string, edit func(*url.URL)) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	edit(u)
	return u.String()
}

// requestedPause returns how long a chat service wants no call, where it says so without a Retry-After header.
func requestedPause(sub stream.Subscription, header http.Header, reply stream.Reply) time.Duration {
	limited := reply.Code == http.StatusTooManyRequests
	var seconds float64 // It stays zero if the service's number is missing or invalid.
	switch {
	case sub.Format == stream.FormatNtfy && limited:
		return sub.Rate().Interval
	case sub.Format == stream.FormatDiscord && limited:
		var body struct {
			RetryAfter float64 `json:"retry_after"`
		}
		_ = json.Unmarshal(reply.Body, &body)
		seconds = body.RetryAfter
	case sub.Format == stream.FormatDiscord && header.Get("X-RateLimit-Remaining") == "0":
		seconds, _ = strconv.ParseFloat(header.Get("X-RateLimit-Reset-After"), 64)
	}
	if seconds > 0 {
		return time.Duration(min(seconds, stream.MaxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
