package logscan

import (
	"bytes"
	"slices"
)

const (
	// tailSize is large enough to include an error above a long stack trace.
	tailSize = 256 << 10
	// tailLines limits the time that [Find] takes, which grows with the number of lines.
	tailLines = 5000
	// maxEarlierFailures is about how many bytes are kept of the tests that failed before the tail.
	maxEarlierFailures = 32 << 10
	// maxEarlierCandidates limits how many lines are classified, so that no output can slow its program down.
	maxEarlierCandidates = 1000
	// testContext is how many bytes are kept on each side of the name of such a test. Runners report on either side.
	testContext = 1 << 10
)

// failureSigns are cheap to search for, and most lines that name a failed test have one.
var failureSigns = [][]byte{[]byte("FAIL"), []byte("not ok"), []byte("✕"), []byte("✗"), []byte("✖"), []byte("×")}

// Tail keeps what [Find] needs of a program's output, in bounded memory. That is its end, and any reports of failed
// tests before that, because some runners report a failure only once, however many tests pass after it.
type Tail struct {
	end        []byte
	failures   []byte
	candidates int
	cut        bool
}

// Write adds to the output. It never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.end = append(t.end, p...)
	if len(t.end) > 2*tailSize {
		t.trim()
	}
	return len(p), nil
}

// Output returns what has been kept, and whether that is all that was written.
func (t *Tail) Output() (output string, whole bool) {
	t.trim()
	t.trimLines()
	// If the program went on to other work, tests that failed so long ago did not end it.
	if len(t.failures) == 0 || !endsInTestRun(t.end) {
		return string(t.end), !t.cut
	}
	return string(t.failures) + string(t.end), false
}

func (t *Tail) trim() {
	excess := len(t.end) - tailSize
	if excess <= 0 {
		return
	}
	// Cutting at the start of a line keeps a test's name whole.
	if partial := bytes.IndexByte(t.end[excess:excess+testContext], '\n'); partial >= 0 {
		excess += partial + 1
	}
	t.dropBefore(excess)
}

func (t *Tail) trimLines() {
	offset := 0
	for range bytes.Count(t.end, []byte("\n")) - tailLines {
		offset += bytes.IndexByte(t.end[offset:], '\n') + 1
	}
	if offset > 0 {
		t.dropBefore(offset)
	}
}

func (t *Tail) dropBefore(offset int) {
	t.keepFailuresBefore(offset)
	t.end = append(t.end[:0], t.end[offset:]...)
	t.cut = true
}

// keepFailuresBefore copies the lines around each failed test that is named before an offset.
func (t *Tail) keepFailuresBefore(offset int) {
	if !hasFailureSign(t.end[:offset]) {
		return
	}
	at, keptUntil := 0, 0
	for raw := range bytes.Lines(t.end[:offset]) {
		if len(t.failures) > maxEarlierFailures || t.candidates > maxEarlierCandidates {
			return
		}
		if hasFailureSign(raw) && t.namesFailedTest(raw) {
			from, until := max(keptUntil, at-testContext), min(offset, at+testContext)
			if from > keptUntil {
				from += bytes.IndexByte(t.end[from:at], '\n') + 1
			}
			until = max(from, bytes.LastIndexByte(t.end[:until], '\n')+1)
			t.failures = append(t.failures, t.end[from:until]...)
			keptUntil = until
		}
		at += len(raw)
	}
}

func (t *Tail) namesFailedTest(raw []byte) bool {
	t.candidates++
	return parseLines(string(raw[:min(len(raw), testContext)])).last(is(failedTest)) >= 0
}

func hasFailureSign(output []byte) bool {
	return slices.ContainsFunc(failureSigns, func(sign []byte) bool { return bytes.Contains(output, sign) })
}

// endsInTestRun reports whether a test has passed near the end of the output.
func endsInTestRun(output []byte) bool {
	return parseLines(string(output[max(0, len(output)-4*testContext):])).last(is(passed)) >= 0
}
