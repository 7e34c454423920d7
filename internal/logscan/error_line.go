// Package logscan reads a program's output: it finds the line that says why the program failed,
// and masks the parts of that line which differ between two occurrences of the same failure.
package logscan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"andon/internal/text"
)

// MaxErrorLine is the most characters that [ErrorLine] returns.
const MaxErrorLine = 500

const (
	longestSummary = 4000 // characters of a script's last line
	linesWeighed   = 20   // an error further back than this was not what ended the worker
)

// noise matches the lines that follow an error and do not say what it was:
// stack frames, and the closing words of runtimes and build tools.
var noise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`\s+(?:at |from .*:\d|file ".*", line \d|\.\.\. \d+ )|\s*#?\d+:? +(?:0x|/|\S+::)`,
		`\s*[\w./*()\[\]$<>-]+\(.*\)$`,
		`\s*\S+:\d+(?::\d+)?(?: \+0x\w+)?$`,
		`[^\pL\pN]*$`,
		`goroutine \d+ |created by |\[signal |traceback \(|stack ?(?:back)?trace:`,
		`exit status \d+$|node\.js v\d|note: run with |fail(?:\s+\S+\s+[\d.]+s)?$`,
		`g?make(?:\[\d+\])?: (?:\*\*\* \[|leaving)|npm (?:err!|error) +(?:a complete log|\S*\.log$|$)`,
		`srun: error: \S+: tasks? [\d,-]+: exited with exit code|srun: job \d+ has been allocated`,
	}, "|") + `)`)
})

// alarming matches a line that states an error, and so outweighs calmer lines after it.
// Merely having a word such as "error" or "missing" in it is not enough.
var alarming = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`^\W*(?:error|fatal|panic|exception|fail(?:ed)?|cannot|can't|could not|unable to)(?:[\s:\]!]|$)`,
		`(?:error|exception|fatal|panic|failed)(?:\[\w+\])?[:!\]]|(?-i:\b(?:ERROR|FATAL)\b)`,
		`\b(?:panicked|failed to|denied|refused|not found|no such|timed out|no space left|exceeded|out of memory|read-only file|broken pipe)\b`,
	}, "|"))
})

var harmless = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(?:warn|info|debug)|\b(?:0|no|without) (?:error|fail)`)
})

// ErrorLine picks from the end of a worker's output the line that best says why it failed.
func ErrorLine(output string) string {
	if output == "" { // a keeper with nothing to read compiles no pattern
		return ""
	}
	lines := strings.Split(text.Plain(output), "\n")
	// In order of preference. An indented line is often part of a trace, whatever it says.
	var alarm, indentedAlarm, plain string
	weighed := 0
	for i, line := range slices.Backward(lines) {
		if line = text.Truncate(line, MaxErrorLine); noise().MatchString(line) {
			continue
		}
		indented := line[0] == ' ' || line[0] == '\t'
		alarmed := alarming().MatchString(line) && !harmless().MatchString(line)
		if strings.HasSuffix(line, ":") && i+1 < len(lines) {
			line += " " + lines[i+1]
		}
		if indented {
			if alarmed && weighed == 0 {
				indentedAlarm = cmp.Or(indentedAlarm, line)
			}
			continue
		}
		if alarmed {
			alarm = line
			break
		}
		plain = cmp.Or(plain, line)
		if weighed++; weighed == linesWeighed {
			break
		}
	}
	return text.Truncate(text.Line(cmp.Or(alarm, indentedAlarm, plain, LastLine(output))), MaxErrorLine)
}

// LastLine returns the last line of output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(text.Plain(output))
	return text.Truncate(strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]), longestSummary)
}
