package logscan

import (
	"strings"

	"andon/internal/text"
)

// kind is the part that a line plays in a program's output. The kinds from plain on can explain a failure, and a
// later one does so better than an earlier one.
type kind int

const (
	blank      kind = iota // It has no letter or digit.
	excerpt                // It quotes source code, data or a command.
	frame                  // It belongs to a stack trace.
	advice                 // It is a hint, a note or a usage text.
	warning                // It reports a problem that the program survived.
	passed                 // It reports a success.
	progress               // It says what the program is doing.
	trailer                // It says that something failed, or counts failures, and no more.
	verdict                // It is a trailer that names what failed, as in "nightly export failed".
	plain                  // No rule recognizes it.
	complaint              // It is worded like an error.
	reason                 // It is labelled as an error, or has the words of a well-known one.
	diagnostic             // It is a reason at a position in a source file.
	failedTest             // It names a test that failed.
)

// line is one line of output.
type line struct {
	text       string // text is the whole line, as an error quotes it.
	body       string // body is the line without its indent, and without what a logger or a wrapper put before it.
	tag        string // tag is a prefix that marks each line of a longer error, such as "npm error".
	indent     int
	logged     bool // logged is true if the line starts with a timestamp.
	startsTest bool // startsTest is true if the line announces a test.
	words      words
	kind       kind
}

func (l line) statesError() bool { return l.kind == reason || l.kind == diagnostic }
func (l line) sumsUp() bool      { return l.kind == trailer || l.kind == verdict }

func (l line) admitsFailure() bool { return l.sumsUp() && l.words.has(failureWords) }

// isOrdinary reports whether the line suggests that the program was still at work when it printed it.
func (l line) isOrdinary() bool {
	return l.kind == progress || l.kind == passed || (l.kind == plain && l.indent == 0)
}

// parseLines splits output into lines, and gives each its kind.
func parseLines(output string) report {
	output = text.Plain(output)
	lines := make([]line, 0, strings.Count(output, "\n")+1)
	for raw := range strings.Lines(output) {
		l := splitLine(raw)
		l.kind = classify(l)
		lines = append(lines, l)
	}
	markSourceCode(lines)
	markRaisedExceptions(lines)
	markMessagesAboveTraces(lines)
	markContinuedAsides(lines)
	markUsageTexts(lines)
	markListedCauses(lines)
	markTaggedMessages(lines)
	unmarkNumberedLists(lines)
	return lines
}

func splitLine(raw string) line {
	l := line{text: quotable(raw)}
	rest := text.Truncate(strings.TrimRight(raw, " \t\n"), MaxErrorLine)
	timestamp := timestampShape().FindString(rest)
	l.logged = timestamp != ""
	rest = rest[len(timestamp):]
	rest = rest[len(prefixShape().FindString(rest)):]
	l.tag = tagShape().FindString(rest)
	rest = rest[len(l.tag):]
	l.tag = strings.TrimSpace(l.tag)
	l.body = strings.TrimLeft(rest, " \t")
	l.indent = len(rest) - len(l.body)
	l.startsTest = testStartShape().MatchString(l.body)
	l.words = splitWords(l.body)
	return l
}

// classify returns the kind of a line by itself. The first rule that fits decides.
func classify(l line) kind {
	switch {
	case l.words == noWords:
		return blank
	case leadingLabelShape().MatchString(l.body), strings.HasPrefix(l.body, "expect("):
		return classifyResult(l)
	case frameShape().MatchString(l.body), l.indent > 0 && indentedFrameShape().MatchString(l.body):
		return frame
	case passedShape().MatchString(l.body):
		return passed
	case infoShape().MatchString(l.body):
		return progress
	case warningShape().MatchString(l.body):
		return warning
	case pointedMessageShape().MatchString(l.body) && strings.Contains(l.body, "(error)"):
		return reason
	case pointedMessageShape().MatchString(l.body):
		return complaint
	case excerptShape().MatchString(l.body), l.tag != "" && fieldShape().MatchString(l.body):
		return excerpt
	case l.indent > 0 && propertyShape().MatchString(l.body) && !comparedShape().MatchString(l.body):
		return excerpt
	case adviceShape().MatchString(l.body):
		return advice
	}
	return classifyResult(l)
}

// classifyResult returns the kind of a line that is not part of what surrounds an error.
func classifyResult(l line) kind {
	switch {
	case l.namesFailedTest():
		return failedTest
	case l.isCount():
		return trailer
	}
	return classifyMessage(l)
}

func (l line) namesFailedTest() bool {
	if !failedTestShape().MatchString(l.body) || buildStepShape().MatchString(l.body) {
		return false
	}
	if crossShape().MatchString(l.body) && l.words.onlyNameWhatFailed() {
		return false // Scripts put a cross before their trailers too.
	}
	// A runner gives its totals and its headings the shapes that it gives to its tests.
	return !l.isCount() || (!l.words.has(failureWords) && !l.words.has(headingWords))
}

// isCount reports whether a line only counts or announces results, perhaps after the name of its program.
func (l line) isCount() bool {
	if countShape().MatchString(l.body) {
		return true
	}
	if l.namesKnownError() {
		return false
	}
	program, message, _ := strings.Cut(l.body, ": ")
	isSigned := !strings.Contains(program, " ") && strings.Contains(message, " ")
	return l.words.onlySumUp() || (isSigned && l.words.has(failureWords) && splitWords(message).onlySumUp())
}

func (l line) namesKnownError() bool {
	return l.words.has(knownErrorPhrases) || httpErrorShape().MatchString(l.body)
}

// classifyMessage returns the kind of a line that only its wording can decide.
func classifyMessage(l line) kind {
	switch {
	case survivedShape().MatchString(l.body):
		return warning
	case diagnosticShape().MatchString(l.body) && !l.logged:
		return diagnostic
	case l.namesKnownError():
		return reason
	case positionedShape().MatchString(l.body) && !l.logged && l.indent == 0:
		return reason
	case passesOnFailure(l), buildStepShape().MatchString(l.body):
		return trailer
	case l.words.onlyNameWhatFailed(), errorCountShape().MatchString(l.body):
		return verdict
	case labelShape().MatchString(l.body), l.tag == "E":
		return reason
	case l.words.has(harmlessPhrases):
		return plain
	case (l.words.reportActivity() || stepCounterShape().MatchString(l.body)) && !l.words.has(failureWords):
		return progress
	case l.words.has(complaintPhrases), l.words.has(failureWords), complaintShape().MatchString(l.body):
		return complaint
	case positionedShape().MatchString(l.body) && !l.logged:
		return complaint
	}
	return plain
}

// passesOnFailure reports whether a wrapper says that its child failed, without adding the child's own message.
func passesOnFailure(l line) bool {
	match := wrapperShape().FindStringIndex(l.body)
	if match == nil || addedMessageShape().MatchString(l.body[match[1]:]) {
		return false
	}
	before, hasClause := strings.CutSuffix(l.body[:match[0]], ", ")
	return !hasClause || !splitWords(before).has(complaintPhrases)
}
