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

		// The names that compilers, Python and pytest give to their temporary files and folders.
		`(/tmp/(?:cc|tmp|go-build))\w{6,}`,
		`(/pytest-)\d+\b`,

		duration,

		// A process or a thread with a label, as in "pid 4312".
		`(\b(?:pid|process|thread|goroutine)[ =:#(]*)\d+`,
		// A pid as syslog prints it, as in "sshd[4312]:".
		`(\w\[)\d+\]:`,
		// A pid as a logger, a sanitizer or Rust prints it, as in "ERROR [4312]", "==4312==" or "thread 'main' (4312)".
		`(\b(?:error|fatal|critical|warning|info):? \[)\d{4,}\]`,
		`(==)\d+==`,
		`(\bthread '[^']*' \()\d+`,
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
	// tempNamePattern matches a name in a temporary folder that ends as mktemp and its like end one.
	tempNamePattern = anywhere(`(/tmp/[\w.-]*?[._-])(\w{6,10})(\.\w{1,4})?([^\w.-]|$)`)
	// timingPattern matches what varies between two runs of one test, but is unlikely to be part of its name.
	timingPattern = anywhere(
		`\d+\.\d+ ?(?:[mµn]?s|sec(?:ond)?s?)\b|[(\[] ?(?:< )?\d+ ?m?s[)\]]|\btook \d+ ?m?s\b`,
		`\b\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:[\d:.,]+|\b\d\d:\d\d:\d\d[\d.,]*|\[ *\d+%\]|\(cached\)`,
		`(?i:\b(?:seed|pid|duration_ms|goroutine)[ =:]+)[\d.]+|[\d.]+ \w+/s\b|' \(\d+\) panicked`,
		addressOrCardID, bareTestDuration,
	)
	durationPattern = anywhere(duration)
	// testTimingPattern matches what a runner adds to the name of a test, and nothing that could be in the name.
	testTimingPattern = anywhere(
		` [(\[] ?(?:< )?[\d.]+ ?(?:[mµn]?s|%)[)\]]$| [\d.]+ sec$|(?:elapsed: |# time=)[\d.]+`,
		addressOrCardID, bareTestDuration,
	)
)

const (
	timeUnit = `(?:ns|us|µs|ms|s|m|h|d|(?:millisecond|second|sec|minute|min|hour|day)s?)`
	// duration is such as "1.5s", "2m30s" or "3 seconds".
	duration        = `\b(?:\d+(?:\.\d+)? ?` + timeUnit + ` ?)*\d+(?:\.\d+)? ?` + timeUnit + `\b`
	addressOrCardID = `\bt_[0-9a-f]{8}\b|\b0x[0-9a-f]{9,}\b`
	// bareTestDuration is how Vitest times a test or a file. Its group is kept.
	bareTestDuration = `^([×❯] .* )\d+ms$`
)

// firstEphemeralPort starts the range from which Linux picks the port of a client. Services usually listen below it.
const firstEphemeralPort = 32768

// Normalize replaces ids, the workspace's path, temporary names, times, durations, pids and ephemeral ports with "#".
// It keeps exit codes, HTTP statuses and service ports, because those distinguish one failure from another.
func Normalize(s, workspace string) string {
	s = tempNamePattern().ReplaceAllStringFunc(maskWorkspace(s, workspace), maskRandomName)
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

// maskRandomName masks the end of a match of tempNamePattern, unless it could be a word or a date that someone chose.
func maskRandomName(match string) string {
	parts := tempNamePattern().FindStringSubmatch(match)
	name := parts[2]
	isWord := strings.Trim(name[1:], "abcdefghijklmnopqrstuvwxyz") == ""
	isNumber := strings.Trim(name, "0123456789") == ""
	if isWord || (isNumber && len(name) == len("20270101")) {
		return match
	}
	return parts[1] + "#" + parts[3] + parts[4]
}

// maskTimings masks less than [Normalize] does, for text in which any other number may belong to the name of a test.
func maskTimings(s, workspace string) string {
	return timingPattern().ReplaceAllString(maskWorkspace(s, workspace), "${1}#")
}

// maskTestTiming masks less again, for the line that names a test. Two cases of a test may differ only in a time.
func maskTestTiming(s, workspace string) string {
	return testTimingPattern().ReplaceAllString(maskWorkspace(s, workspace), "${1}#")
}

func maskWorkspace(s, workspace string) string {
	if len(workspace) <= 1 { // Masking "/" would alter every path.
		return s
	}
	return strings.ReplaceAll(s, workspace, "#")
}
