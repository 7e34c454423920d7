package logscan

import (
	"strings"

	"andon/internal/text"
)

// maxLastLine is the most characters that [LastLine] returns.
const maxLastLine = 4000

// Failure is what a program's output says about why it failed.
type Failure struct {
	// Error quotes the few lines that best explain the failure, on one line. It is empty if there was no output.
	Error string
	// Fingerprint identifies the fault where Error is not enough, for example because more tests failed than it names.
	// It is empty otherwise.
	Fingerprint string
	// Vague is true if the output does not identify the fault, so that two different faults could look the same.
	Vague bool
}

// ErrorLine returns only the Error of [Find].
func ErrorLine(output string) string {
	return Find(output, "").Error
}

// Find reads the output of a program that failed in a workspace. It quotes, in this order of preference:
//
//  1. The first test that failed, with its assertion.
//  2. The last block of errors that the program did not survive.
//  3. The last line that is not a stack frame, advice, progress or a trailer.
//  4. The trailer, or the last line of any kind.
func Find(output, workspace string) Failure {
	if output == "" {
		return Failure{} // Returning early saves compiling the patterns.
	}
	failure, _ := report(parseLines(output)).explain(workspace)
	return failure
}

// FindInCheck is like [Find], for the output of a check. A check runs tests, perhaps with a runner whose format is
// unknown here, so any line might name one. Two checks therefore have the same fault only if their whole output agrees.
func FindInCheck(output, workspace string) Failure {
	r := report(parseLines(output))
	failure, stated := r.explain(workspace)
	hidesTests := r.last(is(failedTest)) < 0 && splitWords(failure.Error).has(testWords)
	return Failure{Error: failure.Error, Fingerprint: r.fingerprintAll(workspace), Vague: !stated || hidesTests}
}

// explain also reports whether the output states a reason or names a test, so that the error is not a guess.
func (r report) explain(workspace string) (failure Failure, stated bool) {
	tests := r.testFailures()
	var chosen []int
	if r.endedInTests() {
		chosen = r.firstTestFailure(tests)
		return Failure{Error: r.quote(chosen), Fingerprint: r.fingerprintTests(tests, chosen, workspace)}, true
	}
	chosen = r.statedReason()
	stated = chosen != nil
	if !stated {
		chosen, failure.Vague = r.lastMessage()
	}
	failure.Error = r.quote(chosen)
	mayMatter := func(l line) bool { return l.sumsUp() || l.kind == warning || l.kind == excerpt }
	if !stated && !failure.Vague && r.last(mayMatter) >= 0 {
		// The chosen line is a guess, and there are other candidates, so they must all agree.
		failure.Fingerprint = r.fingerprintMessages(workspace)
	} else if len(tests) > 0 {
		failure.Fingerprint = r.fingerprintTests(tests, chosen, workspace)
	}
	return failure, stated
}

// LastLine returns the last line of output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(text.Plain(output))
	return text.Truncate(strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]), maxLastLine)
}
