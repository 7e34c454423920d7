package hermes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"andon/internal/limit"
	"andon/internal/text"
)

// cardNotes collects what has to be reported or preserved while one card's values are fitted to Andon's limits.
type cardNotes struct {
	report    *Report
	cardID    string
	kept      map[string]string // kept holds, by column, the original values that go into the `kept` event.
	fullTexts []File            // fullTexts holds the originals of truncated texts, which become attachments.
}

// cardRow is a row of a card or of its history. Its methods read a column as a value that Andon accepts, and
// report any change that this takes. The report therefore lists changes in the order of those calls.
type cardRow struct {
	row
	*cardNotes
	prefix string // prefix tells the row's columns from the card's own in the report, such as "run-2-".
}

func (r cardRow) reportChange(what, column string) {
	r.report.Changed.Add(what, r.cardID+" "+r.prefix+column)
}

// keepOriginal reports a change, and preserves the original value, which would otherwise be lost.
func (r cardRow) keepOriginal(what, column string) {
	r.reportChange(what, column)
	if r.kept == nil {
		r.kept = map[string]string{}
	}
	r.kept[r.prefix+column] = r.raw(column)
}

func (r cardRow) reportUnusable(column string) {
	r.keepOriginal("values that Andon cannot use", column)
}

func (r cardRow) utf8(column string) string {
	s := r.raw(column)
	if !utf8.ValidString(s) {
		r.reportChange("texts that were not UTF-8, and have � for the bad bytes", column)
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

// text reads a text of at most size bytes.
func (r cardRow) text(column string, size limit.Size) string {
	s := r.utf8(column)
	if len(s) > int(size) {
		r.attachFullText(column, s)
	}
	return truncateBytes(s, size)
}

// line reads a short text of one line, such as a title.
func (r cardRow) line(column string) string {
	s := strings.TrimSpace(r.utf8(column))
	if limit.CheckLine(column, s) != nil {
		r.attachFullText(column, s)
	}
	return text.Truncate(s, limit.MaxLineChars)
}

func (r cardRow) attachFullText(column, content string) {
	r.reportChange("texts that were cut to Andon's limit", column)
	file := File{text: content}
	file.Filename = "whole-" + sanitizeName(r.prefix+column) + ".txt"
	file.UploadedBy = defaultActor
	r.fullTexts = append(r.fullTexts, file)
}

// truncateBytes shortens s to at most size bytes of valid UTF-8, including a final ellipsis.
func truncateBytes(s string, size limit.Size) string {
	if len(s) <= int(size) {
		return s
	}
	return strings.ToValidUTF8(s[:int(size)-len("…")], "") + "…"
}

// number reads a 32-bit integer. Text that is no number gives 0, and one out of range gives the nearest limit.
func (r cardRow) number(column string) int {
	n, err := strconv.ParseInt(cmp.Or(r.raw(column), "0"), 10, 32)
	if err != nil {
		r.reportUnusable(column)
	}
	return int(n)
}

func (r cardRow) time(column string) time.Time {
	s := r.raw(column)
	if s == "" || s == "0" {
		return time.Time{}
	}
	t, ok := parseTime(s)
	if !ok {
		r.reportUnusable(column)
	}
	return t
}

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

// name reads a name, and sanitizes one that Andon would refuse.
// Dropping a profile's name instead would hand the card to the default assignee.
func (r cardRow) name(column string) string {
	word := r.word(column)
	if _, err := limit.CleanName(column, word); err == nil || word == "" {
		return word
	}
	r.keepOriginal("names that were respelled", column)
	return sanitizeName(word)
}

func sanitizeName(word string) string {
	word = notInName.ReplaceAllString(word, "-")
	return cmp.Or(strings.Trim(word[:min(len(word), 64)], ".-"), "unnamed")
}

// object reads a JSON object, or nil for an empty value. Anything else is wrapped in an object, as its text.
func (r cardRow) object(column string, size limit.Size) json.RawMessage {
	s := strings.TrimSpace(r.utf8(column))
	if s == "" || s == "null" {
		return nil
	}
	if compact, ok := compactObject(column, s); ok && len(compact) <= int(size) {
		return compact
	}
	r.reportChange(`JSON that is broken, too large or no object, and is now {"text": ...}`, column)
	wrapper := map[string]string{"text": r.text(column, size/maxEscapeGrowth)}
	wrapped, _ := json.Marshal(wrapper) // A map of strings always encodes.
	return wrapped
}

// compactObject removes the white space from s, if s is a valid JSON object that is not nested too deeply.
func compactObject(column, s string) (json.RawMessage, bool) {
	if !strings.HasPrefix(s, "{") || limit.CheckNesting(column, []byte(s)) != nil {
		return nil, false
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(s)); err != nil {
		return nil, false
	}
	return compact.Bytes(), true
}

// maxEscapeGrowth is an upper bound on the bytes that JSON needs to encode one byte of text.
const maxEscapeGrowth = 8
