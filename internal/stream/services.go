package stream

import (
	"net/url"
	"slices"
	"strings"
)

// formatShownBy returns the format that an address needs, or "" if the address does not show what service it is.
func formatShownBy(address string) Format {
	if isMailto(address) {
		return FormatText
	}
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return ""
	case isDiscordWebhook(u):
		return FormatDiscord
	case isNtfyTopic(u):
		return FormatNtfy
	default:
		return ""
	}
}

// Medium names the format for people, for whom a mail is not a kind of text.
func (s Settings) Medium() string {
	if s.IsMail() {
		return "mail"
	}
	return string(s.Format)
}

// MayCheckSignature reports whether the receiver could be a program that has a use for the signing secret.
func (s Settings) MayCheckSignature() bool {
	return s.IsWebhook() && s.Format != FormatNtfy && s.Format != FormatDiscord
}

func pathSegments(u *url.URL) []string {
	return strings.Split(strings.Trim(u.Path, "/"), "/")
}

// isDiscordWebhook is false for the same address with /slack added, which takes Slack's format.
func isDiscordWebhook(u *url.URL) bool {
	host := "." + strings.ToLower(u.Hostname())
	segments := pathSegments(u)
	webhooks := slices.Index(segments, "webhooks")
	endsInIDAndToken := webhooks >= 0 && len(segments) == webhooks+3
	return endsInIDAndToken && (strings.HasSuffix(host, ".discord.com") || strings.HasSuffix(host, ".discordapp.com"))
}

// isNtfyTopic is false for an address with a template, with which ntfy reads JSON in a shape of the user's choice.
func isNtfyTopic(u *url.URL) bool {
	if query := u.Query(); query.Has("template") || query.Has("tpl") {
		return false
	}
	segments := pathSegments(u)
	onOwnHost := len(segments) == 1 && strings.HasPrefix(strings.ToLower(u.Hostname()), "ntfy.")
	return onOwnHost || (len(segments) == 2 && segments[0] == "ntfy")
}

const maxTopicChars = 64

// endsInTopic reports whether the last part of an address is a valid name for an ntfy topic.
func endsInTopic(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	segments := pathSegments(u)
	topic := strings.ToLower(segments[len(segments)-1])
	others := strings.Trim(topic, "abcdefghijklmnopqrstuvwxyz0123456789-_")
	return topic != "" && len(topic) <= maxTopicChars && others == ""
}
