package logscan

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// incidental matches what differs between two occurrences of one fault. A first group is kept.
// It is compiled on first use, because every keeper and CLI call starts this binary.
var incidental = sync.OnceValue(func() []*regexp.Regexp {
	const (
		month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
		clock = `\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:z| ?[+-]\d\d:?\d\d)?`
		unit  = `(?:ns|us|µs|ms|s|m|h|d|(?:millisecond|second|sec|minute|min|hour|day)s?)`
	)
	var patterns []*regexp.Regexp
	for _, pattern := range []string{
		// timestamps
		`\b\d{4}[-/]\d\d[-/]\d\d(?:[t _]` + clock + `|[t ]\d\d:\d\d)?`,
		`\b(?:(?:mon|tue|wed|thu|fri|sat|sun),? )?(?:` + month + ` +\d\d?|\d\d? ` + month + ` \d{4}) ` + clock,
		`\b` + clock,
		`\b[12]\d{9}(?:\d{3}|\d{6}|\d{9})?(?:\.\d+)?\b`,
		// ids
		`\bt_[0-9a-f]{8}\b`,
		`\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`,
		`\b0x[0-9a-f]{9,}\b`,
		`(\b(?:run|attempt|job|(?:request|trace|session)[ _-]?id)[ =:#]+)[\w-]*\d[\w-]*`,
		`(\b(?:req|msg|tmp)[_.])[0-9a-z]{8,}\b`,
		// durations
		`\b(?:\d+(?:\.\d+)? ?` + unit + ` ?)*\d+(?:\.\d+)? ?` + unit + `\b`,
		// pids
		`(\b(?:pid|process|thread|goroutine)[ =:#(]*)\d+`,
		`(\w\[)\d+\]:`,
		`(:) +\d+ +(?:killed|terminated|aborted|segmentation fault)`,
	} {
		patterns = append(patterns, regexp.MustCompile("(?i)"+pattern))
	}
	return patterns
})

var (
	hexID = regexp.MustCompile(`(?i)\b[0-9a-f]{8,}\b`)
	port  = regexp.MustCompile(`(?i)(?::|\bport )\d{5}\b`)
)

// Linux hands out ports from here up; services listen below.
const firstEphemeralPort = 32768

// Normalize masks ids, the workspace, times, pids and ephemeral ports.
// Exit codes, HTTP statuses and service ports stay.
func Normalize(s, workspace string) string {
	if len(workspace) > 1 {
		s = strings.ReplaceAll(s, workspace, "#")
	}
	for _, pattern := range incidental() {
		s = pattern.ReplaceAllString(s, "${1}#")
	}
	s = hexID.ReplaceAllLiteralString(s, "#")
	return port.ReplaceAllStringFunc(s, func(match string) string {
		if n, _ := strconv.Atoi(match[len(match)-5:]); n >= firstEphemeralPort {
			return ":#"
		}
		return match
	})
}
