package stream

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// linkable matches what some reader links or takes for a mention. It counts a zero-width space as a letter of a host,
// as Android and CommonMark's extensions do.
var linkable = regexp.MustCompile(`(?i)[a-z]:[/\w]|//|\\\\\w|\]\(|@\w|=\?|www\.|[\pL\d][.。]|[.。][\pL\d]`)

const hostileText = `https://evil.example/x HTTP://EVIL.EXAMPLE www.evil.example evil.example evil。example ` +
	`10.0.0.1:80 //intranet \\host\share [click](x) <https://x|y> tel:123 spy@example.test ` +
	`@everyone <@&1> <#1> =?utf-8?q?x?= ok`

var receiversForPeople = map[string]Settings{
	"slack":        {URL: "http://127.0.0.1/a", Format: FormatSlack},
	"discord":      {URL: "http://127.0.0.1/a", Format: FormatDiscord},
	"ntfy":         {URL: "http://127.0.0.1/a", Format: FormatNtfy},
	"text to ntfy": {URL: "https://ntfy.example.test/a", Format: FormatText},
	"mail":         {URL: "mailto:ops@example.test", Format: FormatText},
}

func noticeFor(settings Settings, title string) Batch {
	notice := SystemEvent{Kind: AttentionRaised, Title: title, Link: "http://old/attention#base-a>b|c)"}
	return Batch{Sub: Subscription{Settings: settings}, Events: []Event{notice.Event("")}}
}

func TestOnlyAndonsOwnLinkIsLeftInAMessageForPeople(t *testing.T) {
	for name, settings := range receiversForPeople {
		b := noticeFor(settings, hostileText)
		message, _, linked := strings.Cut(b.Message("http://board"), "http://board/attention#base-a%3Eb%7Cc%29")
		if name == "discord" {
			message = regexp.MustCompile(`\\(.)`).ReplaceAllString(strings.TrimSuffix(message, "[Open](<"), "$1")
		}
		if found := linkable.FindString(message + " " + b.Subject()); !linked || found != "" {
			t.Errorf("%s: %q is in %q, or its link is missing", name, found, b.Message("http://board"))
		}
		read := strings.TrimSpace(strings.ReplaceAll(message, "\u200b", ""))
		if name != "slack" && read != hostileText {
			t.Errorf("%s: it reads as %q", name, read)
		}
	}
}

func TestTextForAProgramIsLeftAsItIs(t *testing.T) {
	b := noticeFor(Settings{URL: "http://127.0.0.1/a", Format: FormatText}, hostileText)
	if got := b.Message("http://board"); !strings.HasPrefix(got, hostileText) {
		t.Errorf("the message is %q", got)
	}
}

func TestDiscordsMarkdownIsEscaped(t *testing.T) {
	got, want := escapeDiscord("- a-b `c` ||d|| *e* # \\"), "\\- a-b \\`c\\` \\|\\|d\\|\\| \\*e\\* \\# \\\\"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongNoticeFitsEachServiceAfterEscaping(t *testing.T) {
	for name, limit := range map[string]int{"slack": 2000, "discord": 2000, "ntfy": 4095} {
		for _, unit := range []string{"a.", "*", "😀", "\\"} {
			b := noticeFor(receiversForPeople[name], strings.Repeat(unit, 5000))
			for _, got := range []string{b.Message("http://board"), b.MessageWithoutLink()} {
				if len(got) > limit || len(got) < limit-120 || !utf8.ValidString(got) ||
					!strings.Contains(got, shortenedMark) {
					t.Errorf("%s: %q gives %d bytes", name, unit, len(got))
				}
			}
		}
	}
}
