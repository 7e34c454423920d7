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
	// maxLastLine is the most characters that [LastLine] returns.
	maxLastLine = 4000
	// maxPlainLines is how many ordinary lines may follow an error. An earlier error probably did not end the program.
	maxPlainLines = 20
)

// noisePattern matches the lines that follow an error without saying what it was.
var noisePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		// Stack frames of Java, JavaScript, Ruby and Python, and numbered frames as in Rust and C.
		`\s+(?:at |from .*:\d|file ".*", line \d|\.\.\. \d+ )|\s*#?\d+:? +(?:0x|/|\S+::)`,
		// A function call on a line of its own, such as "main.fail(...)".
		`\s*[\w./*()\[\]$<>-]+\(.*\)$`,
		// A source position on a line of its own, such as "/src/main.go:4 +0x1d".
		`\s*\S+:\d+(?::\d+)?(?: \+0x\w+)?$`,
		// A line with no letter or digit, which includes an empty one.
		`[^\pL\pN]*$`,
		// The headings of stack traces.
		`goroutine \d+ |created by |\[signal |traceback \(|stack ?(?:back)?trace:`,
		// The closing lines of go run, Node.js, Rust and go test.
		`exit status \d+$|node\.js v\d|note: run with |fail(?:\s+\S+\s+[\d.]+s)?$`,
		// The closing lines of make and npm.
		`g?make(?:\[\d+\])?: (?:\*\*\* \[|leaving)|npm (?:err!|error) +(?:a complete log|\S*\.log$|$)`,
		// Slurm's reports on the job itself.
		`srun: error: \S+: tasks? [\d,-]+: exited with exit code|srun: job \d+ has been allocated`,
	}, "|") + `)`)
})

// errorPattern matches a line that states an error. Merely containing a word such as "error" is not enough.
var errorPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		// A line that starts with a word for failure.
		`^\W*(?:error|fatal|panic|exception|fail(?:ed)?|cannot|can't|could not|unable to)(?:[\s:\]!]|$)`,
		// Such a word as a label, as in "KeyError:" or "error[E0308]:", or as a log level in capitals.
		`(?:error|exception|fatal|panic|failed)(?:\[\w+\])?[:!\]]|(?-i:\b(?:ERROR|FATAL)\b)`,
		// The phrases of common system errors.
		`\b(?:panicked|failed to|denied|refused|not found|no such|timed out|no space left|exceeded|` +
			`out of memory|read-only file|broken pipe)\b`,
	}, "|"))
})

// harmlessPattern overrides errorPattern. It matches warnings, informational lines and phrases such as "0 errors".
var harmlessPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(?:warn|info|debug)|\b(?:0|no|without) (?:error|fail)`)
})

// ErrorLine returns the line near the end of a program's output that best says why it failed. It ignores noise such
// as stack frames, and distrusts indented lines, which are often part of a trace. It prefers, in this order:
//
//  1. The last unindented line that states an error, unless many ordinary lines follow it.
//  2. The last indented line that states an error, if no unindented line follows it.
//  3. The last unindented line.
//  4. The last line of any kind.
func ErrorLine(output string) string {
	if output == "" {
		return "" // Returning early saves compiling the patterns.
	}
	lines := strings.Split(text.Plain(output), "\n")
	var lastError, lastIndentedError, lastPlain string
	plainLines := 0
	for i, line := range slices.Backward(lines) {
		line = text.Truncate(line, MaxErrorLine)
		if noisePattern().MatchString(line) {
			continue
		}
		indented := line[0] == ' ' || line[0] == '\t'
		statesError := errorPattern().MatchString(line) && !harmlessPattern().MatchString(line)
		if strings.HasSuffix(line, ":") && i+1 < len(lines) {
			line += " " + lines[i+1] // The message continues on the next line.
		}
		if indented {
			if statesError && plainLines == 0 {
				lastIndentedError = cmp.Or(lastIndentedError, line)
			}
			continue
		}
		if statesError {
			lastError = line
			break
		}
		lastPlain = cmp.Or(lastPlain, line)
		plainLines++
		if plainLines == maxPlainLines {
			break
		}
	}
	best := cmp.Or(lastError, lastIndentedError, lastPlain)
	if best == "" {
		best = LastLine(output)
	}
	return text.Truncate(text.SingleLine(best), MaxErrorLine)
}

// LastLine returns the last line of output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(text.Plain(output))
	return text.Truncate(strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]), maxLastLine)
}
