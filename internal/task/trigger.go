package task

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"andon/internal/limit"
	"andon/internal/text"
)

// Trigger is an entry in config.yaml that creates one card for each matching event.
// Package stream has the rules of the subscription that feeds it.
type Trigger struct {
	// Streams and Kinds are the patterns of that subscription.
	Streams, Kinds []string
	Where          Where
	// Card describes the cards that the trigger creates. Only its titles may quote the event.
	Card Draft
}

// Where selects the payloads that have, at each path, one of the values that are listed for it.
// The empty value also matches null and a missing key.
type Where map[PayloadPath][]string

// Matches reports whether a payload meets every condition.
func (w Where) Matches(data json.RawMessage) bool {
	if len(w) == 0 {
		return true
	}
	p := decodePayload(data)
	for path, wanted := range w {
		values := p.valuesAt(path)
		if len(values) == 0 {
			values = []string{""}
		}
		if !slices.ContainsFunc(values, func(value string) bool { return slices.Contains(wanted, value) }) {
			return false
		}
	}
	return true
}

// String describes the conditions, as in `action is "opened" or "closed", and repository.name is "shop"`.
func (w Where) String() string {
	var conditions []string
	for _, path := range slices.Sorted(maps.Keys(w)) {
		var values []string
		for _, value := range w[path] {
			if value == "" {
				values = append(values, "empty")
			} else {
				values = append(values, text.Quote(value))
			}
		}
		conditions = append(conditions, string(path)+" is "+text.JoinOr(values))
	}
	return strings.Join(conditions, ", and ")
}

// eventPlaceholder matches {event.PATH}, and also one that is malformed, so that a mistake is refused and not ignored.
var eventPlaceholder = regexp.MustCompile(`\{event(?:\.([^{}]*)\}?|\})`)

// foreignPlaceholder matches the start of a placeholder as other tools write it.
var foreignPlaceholder = regexp.MustCompile(`\{[{\s]\s*event\.`)

// CheckTriggerTitle returns an error if a title has a malformed {event.PATH}.
func CheckTriggerTitle(field, title string) error {
	if mistake := foreignPlaceholder.FindString(title); mistake != "" {
		return fmt.Errorf("%s: %s starts no placeholder: write one as {event.issue.title}", field, text.Quote(mistake))
	}
	for _, match := range eventPlaceholder.FindAllStringSubmatch(title, -1) {
		if !strings.HasSuffix(match[0], "}") {
			return fmt.Errorf("%s: %s lacks its closing }", field, text.Quote(match[0]))
		}
		if err := PayloadPath(match[1]).Check(field); err != nil {
			return err
		}
	}
	return nil
}

// CheckNoEventText returns an error if a setting other than a title has an {event.PATH}.
// Anyone may have written an event, so its text must never become a command, or choose where or by what one is run.
func CheckNoEventText(field, value string) error {
	value = strings.ReplaceAll(value, "${event}", "") // That is a variable of the script's own.
	if placeholder := eventPlaceholder.FindString(value); placeholder != "" {
		return fmt.Errorf("%s has %s, but an event's text may go only in a title, because anyone may have written it: "+
			"a worker reads the event from the file $ANDON_EVENT_FILE", field, text.Quote(placeholder))
	}
	return nil
}

// maxQuotedChars limits one value in a title, so that a long one leaves room for the rest.
const maxQuotedChars = 200

// CardFor returns the card that the trigger creates for an event. No payload can make that card invalid.
func (t Trigger) CardFor(origin Origin, data json.RawMessage) Draft {
	p := decodePayload(data)
	quoted := map[string]string{} // A thousand steps may quote the same long value.
	quote := func(placeholder string) string {
		if _, known := quoted[placeholder]; !known {
			path := PayloadPath(eventPlaceholder.FindStringSubmatch(placeholder)[1])
			quoted[placeholder] = text.Truncate(plainLine(strings.Join(p.valuesAt(path), ", ")), maxQuotedChars)
		}
		return quoted[placeholder]
	}
	card := t.Card.WithTitles(func(title string) string {
		return text.Truncate(text.SingleLine(eventPlaceholder.ReplaceAllStringFunc(title, quote)), limit.MaxLineChars)
	})
	if card.Title == "" {
		card.Title = fmt.Sprintf("%s, event %d", origin.Trigger, origin.EventID)
	}
	card.Origin = origin
	return card
}

// forgeCommand matches what a forge acts on in a commit's subject or a pull request's title: a reference to an issue,
// which may close it, a mention, and an order to skip its checks.
var forgeCommand = regexp.MustCompile(`(?i)#\d|(^|\W)@\w|\[(skip[ -]\w+|\w+[ -]skip|no ci)\]`)

// lookAlikes read as the characters that they replace, and mean nothing to a forge.
var lookAlikes = strings.NewReplacer("#", "＃", "@", "＠", "[", "(", "]", ")")

// plainLine makes a stranger's text safe for a title. It drops the invisible characters, with which a title could
// read as another or hide words from a person, except [text.Joiners].
func plainLine(s string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && !strings.ContainsRune(text.Joiners, r) {
			return -1
		}
		return r
	}, s)
	line := strings.Trim(text.SingleLine(visible), text.Joiners+" ")
	return forgeCommand.ReplaceAllStringFunc(line, lookAlikes.Replace)
}
