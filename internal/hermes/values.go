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

// fitter brings one card's values within Andon's limits. It reports each one that it changes, and holds on to the original.
type fitter struct {
	report *Report
	id     string
	kept   map[string]string // what has no place on the card, by column
	whole  []File            // the texts that were cut
}

// part is a row of a card, or of its history.
type part struct {
	row
	*fitter
	prefix string // that tells its columns from the card's own, such as "run-2-"
}

func (p part) changed(what, column string) {
	p.report.Changed.Add(what, p.id+" "+p.prefix+column)
}

// keep is changed for a value that would otherwise be lost.
func (p part) keep(what, column string) {
	p.changed(what, column)
	if p.kept == nil {
		p.kept = map[string]string{}
	}
	p.kept[p.prefix+column] = p.raw(column)
}

func (p part) unusable(column string) {
	p.keep("values that Andon cannot use", column)
}

func (p part) utf8(column string) string {
	s := p.raw(column)
	if !utf8.ValidString(s) {
		p.changed("texts that were not UTF-8, and have � for the bad bytes", column)
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

func (p part) text(column string, size limit.Size) string {
	s := p.utf8(column)
	if len(s) > int(size) {
		p.attachWhole(column, s)
	}
	return cut(s, size)
}

func (p part) line(column string) string {
	s := strings.TrimSpace(p.utf8(column))
	if limit.CheckLine(column, s) != nil {
		p.attachWhole(column, s)
	}
	return text.Truncate(s, limit.Line)
}

func (p part) attachWhole(column, content string) {
	p.changed("texts that were cut to Andon's limit", column)
	whole := File{text: content}
	whole.Filename, whole.UploadedBy = "whole-"+respell(p.prefix+column)+".txt", actor
	p.whole = append(p.whole, whole)
}

func cut(s string, size limit.Size) string {
	if len(s) <= int(size) {
		return s
	}
	return strings.ToValidUTF8(s[:int(size)-len("…")], "") + "…"
}

func (p part) number(column string) int {
	n, err := strconv.ParseInt(cmp.Or(p.raw(column), "0"), 10, 32)
	if err != nil {
		p.unusable(column)
	}
	return int(n)
}

func (p part) time(column string) time.Time {
	s := p.raw(column)
	if s == "" || s == "0" {
		return time.Time{}
	}
	t, ok := parseTime(s)
	if !ok {
		p.unusable(column)
	}
	return t
}

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

// name respells a profile's name that Andon would refuse. To drop it would hand the card to the default assignee.
func (p part) name(column string) string {
	word := p.word(column)
	if _, err := limit.Name(column, word); err == nil || word == "" {
		return word
	}
	p.keep("names that were respelled", column)
	return respell(word)
}

func respell(word string) string {
	word = notInName.ReplaceAllString(word, "-")
	return cmp.Or(strings.Trim(word[:min(len(word), 64)], ".-"), "unnamed")
}

// object returns a JSON object, or nil. Anything else is wrapped in one, as its text.
func (p part) object(column string, size limit.Size) json.RawMessage {
	s := strings.TrimSpace(p.utf8(column))
	if s == "" || s == "null" {
		return nil
	}
	var compact bytes.Buffer
	if s[0] == '{' && limit.CheckNesting(column, []byte(s)) == nil && json.Compact(&compact, []byte(s)) == nil && compact.Len() <= int(size) {
		return compact.Bytes()
	}
	p.changed(`JSON that is broken, too large or no object, and is now {"text": ...}`, column)
	wrapped, _ := json.Marshal(map[string]string{"text": p.text(column, size/widestEscape)}) // strings always encode
	return wrapped
}

// widestEscape is more than the bytes that JSON needs for one byte of text.
const widestEscape = 8
