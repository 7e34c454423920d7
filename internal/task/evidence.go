package task

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"andon/internal/text"
)

const (
	longestEvidence = 500  // characters of an error
	longestSummary  = 4000 // characters of a script's last line
	linesWeighed    = 20   // an error further back than this was not what ended the worker
)

// noise matches the lines that follow an error and do not say what it was:
// stack frames, and the closing words of runtimes and build tools.
var noise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`\s*(?:at |from .*:\d|file ".*", line \d|\.\.\. \d+ |#?\d+:? +(?:0x|/|\S+::))`,
		`\s*[\w./*()\[\]$<>-]+\(.*\)$`,
		`\s*\S+:\d+(?::\d+)?(?: \+0x\w+)?$`,
		`\W*$`,
		`goroutine \d+ |created by |\[signal |traceback \(|stack ?(?:back)?trace:`,
		`exit status \d+$|node\.js v\d|note: run with |fail(?:\s+\S+\s+[\d.]+s)?$`,
		`g?make(?:\[\d+\])?: (?:\*\*\* \[|leaving)|npm (?:err!|error) +(?:a complete log|\S*\.log$|$)`,
	}, "|") + `)`)
})

var alarming = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:error|exception|\berr|\bfatal|\bpanic(?:ked)?|\bfail(?:s|ed|ure)?)\b|` +
		`\b(?:denied|refused|not found|no such|cannot|can't|could not|unable to|timed out|invalid|missing|unauthorized|forbidden)\b`)
})

var harmless = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(?:warn|info|debug)|\b(?:0|no|without) (?:error|fail)`)
})

// TellingLine picks from the end of a worker's output the line that best says why it failed.
func TellingLine(output string) string {
	lines := strings.Split(text.Plain(output), "\n")
	// In order of preference. An indented line is often part of a trace, whatever it says.
	var alarm, indentedAlarm, plain string
	weighed := 0
	for i, line := range slices.Backward(lines) {
		if line = text.Cut(line, longestEvidence); noise().MatchString(line) {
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
	return text.Cut(text.Line(cmp.Or(alarm, indentedAlarm, plain, LastLine(output))), longestEvidence)
}

// LastLine returns the last line of output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(text.Plain(output))
	return text.Cut(strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]), longestSummary)
}
