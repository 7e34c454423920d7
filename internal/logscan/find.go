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
	r := parseLines(output)
	chosen, _ := r.explain()
	return r.quote(chosen)
}

// Find reads the output of a program that failed in a workspace. It quotes, in this order of preference:
//
//  1. The first test that failed, with its assertion.
//  2. The last block of errors that the program did not survive.
//  3. The last line that is not a stack frame, advice, progress or a trailer.
//  4. The trailer, or the last line of any kind.
func Find(output, workspace string) Failure {
	r := parseLines(output)
	chosen, certainty := r.explain()
	failure := Failure{Error: r.quote(chosen), Vague: certainty == vague}
	mayMatter := func(l line) bool { return l.sumsUp() || l.kind == warning || l.kind == excerpt }
	if certainty == guessed && r.last(mayMatter) >= 0 {
		// There are other candidates than the chosen line, so they must all agree.
		failure.Fingerprint = r.fingerprintMessages(workspace)
	} else if tests := r.testFailures(); len(tests) > 0 {
		failure.Fingerprint = r.fingerprintTests(tests, chosen, workspace)
	}
	return failure
}

// FindInCheck is like [Find], for the output of a check. A check runs tests, perhaps with a runner whose format is
// unknown here, so any line might name one. Two checks therefore have the same fault only if their whole output agrees.
func FindInCheck(output, workspace string) Failure {
	r := parseLines(output)
	chosen, certainty := r.explain()
	quoted := r.quote(chosen)
	hidesTests := r.last(is(failedTest)) < 0 && splitWords(quoted).has(testWords)
	return Failure{Error: quoted, Fingerprint: r.fingerprintAll(workspace), Vague: certainty != stated || hidesTests}
}

// certainty says how well the chosen lines identify a fault.
type certainty int

const (
	vague   certainty = iota // They say only that something failed.
	guessed                  // They are the program's last message, which may or may not be the reason.
	stated                   // They state a reason or name a test.
)

// explain returns the lines that best explain the failure.
func (r report) explain() ([]int, certainty) {
	if r.endedInTests() {
		return r.firstTestFailure(r.testFailures()), stated
	}
	if chosen := r.statedReason(); chosen != nil {
		return chosen, stated
	}
	return r.lastMessage()
}

// LastLine returns the last line of output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(text.Plain(output))
	return text.Truncate(strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]), maxLastLine)
}
