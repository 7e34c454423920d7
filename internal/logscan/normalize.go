package logscan

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// variablePatterns match the details that differ between two occurrences of the same failure. They are applied in
// order. If a pattern has a capturing group, that group is a label, and is kept when the rest is masked.
var variablePatterns = sync.OnceValue(func() []*regexp.Regexp {
	const (
		month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
		clock = `\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:z| ?[+-]\d\d:?\d\d)?`
		unit  = `(?:ns|us|µs|ms|s|m|h|d|(?:millisecond|second|sec|minute|min|hour|day)s?)`
	)
	var patterns []*regexp.Regexp
	for _, pattern := range []string{
		// A numeric date, with or without a time.
		`\b\d{4}[-/]\d\d[-/]\d\d(?:[t _]` + clock + `|[t ]\d\d:\d\d)?`,
		// A date with the name of its month, and a time.
		`\b(?:(?:mon|tue|wed|thu|fri|sat|sun),? )?(?:` + month + ` +\d\d?|\d\d? ` + month + ` \d{4}) ` + clock,
		// A time of day.
		`\b` + clock,
		// A Unix time, in any unit from seconds to nanoseconds.
		`\b[12]\d{9}(?:\d{3}|\d{6}|\d{9})?(?:\.\d+)?\b`,

		// A card's id.
		`\bt_[0-9a-f]{8}\b`,
		// A UUID.
		`\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`,
		// A memory address.
		`\b0x[0-9a-f]{9,}\b`,
		// An id with a label, as in "job 4312".
		`(\b(?:run|attempt|job|(?:request|trace|session)[ _-]?id)[ =:#]+)[\w-]*\d[\w-]*`,
		// A random name with a prefix, as in "req_8f3k2j1h" or "tmp.Ab3dEf9hIj".
		`(\b(?:req|msg|tmp)[_.])[0-9a-z]{8,}\b`,

		// A duration, such as "1.5s", "2m30s" or "3 seconds".
		`\b(?:\d+(?:\.\d+)? ?` + unit + ` ?)*\d+(?:\.\d+)? ?` + unit + `\b`,

		// A process or a thread with a label, as in "pid 4312".
		`(\b(?:pid|process|thread|goroutine)[ =:#(]*)\d+`,
		// A pid as syslog prints it, as in "sshd[4312]:".
		`(\w\[)\d+\]:`,
		// A pid as a shell prints it, as in "line 1:  4312 Killed".
		`(:) +\d+ +(?:killed|terminated|aborted|segmentation fault)`,
	} {
		patterns = append(patterns, regexp.MustCompile("(?i)"+pattern))
	}
	return patterns
})

var (
	hexIDPattern = regexp.MustCompile(`(?i)\b[0-9a-f]{8,}\b`)
	portPattern  = regexp.MustCompile(`(?i)(?::|\bport )\d{5}\b`)
)

// firstEphemeralPort starts the range from which Linux picks the port of a client. Services usually listen below it.
const firstEphemeralPort = 32768

// Normalize replaces ids, the workspace's path, times, durations, pids and ephemeral ports with "#".
// It keeps exit codes, HTTP statuses and service ports, because those distinguish one failure from another.
func Normalize(s, workspace string) string {
	if len(workspace) > 1 { // Masking "/" would alter every path.
		s = strings.ReplaceAll(s, workspace, "#")
	}
	for _, pattern := range variablePatterns() {
		s = pattern.ReplaceAllString(s, "${1}#")
	}
	s = hexIDPattern.ReplaceAllLiteralString(s, "#")
	return portPattern.ReplaceAllStringFunc(s, func(match string) string {
		port, _ := strconv.Atoi(match[len(match)-5:]) // The pattern ends in five digits.
		if port >= firstEphemeralPort {
			return ":#"
		}
		return match
	})
}
