package logscan

import (
	"slices"
	"strings"
)

// maxTestReport is how many lines below a test's name can still belong to it. Some runners print its whole source.
const maxTestReport = 400

// testFailure is a failed test as one place in the output reports it.
type testFailure struct {
	name     []int
	evidence []int // evidence is the assertion or the error.
	quality  kind  // quality is the kind of the evidence, and blank if there is none.
}

// testFailures returns every report of a failed test. A runner may report a test more than once.
func (r report) testFailures() []testFailure {
	var failures []testFailure
	for i, l := range r {
		if l.kind == failedTest {
			failures = append(failures, r.testFailureAt(i))
		}
	}
	return failures
}

func (r report) testFailureAt(at int) testFailure {
	failure := testFailure{name: []int{at}}
	// A nested name takes one line for each level, and the last ends in a colon.
	for i := at + 1; i < len(r) && r[i].indent > r[i-1].indent && r[i].kind != failedTest; i++ {
		if r[i].announcesMore() && numberedShape().MatchString(r[at].body) && !labelShape().MatchString(r[i].body) {
			failure.name = append(failure.name, i)
			at = i
			break
		}
	}
	best := -1
	for i := at + 1; i < min(len(r), at+maxTestReport) && !r[i].endsTestReport(r[at]); i++ {
		quality := r[i].qualityAsEvidence()
		// The end of a traceback says more than the line which introduces it.
		endsTrace := quality >= reason && r[i-1].kind == frame && r[i].indent == 0
		if quality > failure.quality || endsTrace {
			best, failure.quality = i, quality
		}
	}
	if failure.quality == plain && best > at+2 {
		failure.quality = blank // A plain line is a test's message only right below its name.
	}
	if failure.quality != blank {
		failure.evidence = r.withDetails(best)
	} else if said := r.saidWhileRunning(failure.name[0]); said >= 0 {
		failure.evidence, failure.quality = r.withDetails(said), r[said].qualityAsEvidence()
	}
	return failure
}

// saidWhileRunning returns the last complaint that a test printed between its announcement and its result.
func (r report) saidWhileRunning(result int) int {
	names := strings.Fields(r[result].body)
	said := -1
	for i := result - 1; i >= max(0, result-maxTestReport); i-- {
		switch l := r[i]; {
		case l.startsTest && said >= 0 && slices.Contains(names, l.body[strings.LastIndexByte(l.body, ' ')+1:]):
			return said
		case l.startsTest:
			said = -1
		case said < 0 && l.kind >= complaint && l.kind != failedTest:
			said = i
		}
	}
	return -1
}

func (l line) endsTestReport(name line) bool {
	isCount := l.kind == trailer && l.indent <= name.indent
	return l.kind == failedTest || l.kind == passed || l.startsTest || isCount
}

// qualityAsEvidence ranks the lines of a test's report. The report may quote source code that mentions an error,
// so an exception comes first, and then a label or an assertion.
func (l line) qualityAsEvidence() kind {
	switch {
	case l.kind == trailer && l.announcesMore() && l.indent > 0:
		return reason // It is the key of a value on the next lines, as in "error: |-".
	case l.kind == advice:
		return plain
	case l.kind < plain:
		return blank
	case l.tag == "E", exceptionShape().MatchString(l.body):
		return diagnostic
	case l.kind == diagnostic, assertionShape().MatchString(l.body), labelShape().MatchString(l.body):
		return reason
	}
	return min(l.kind, complaint)
}

// endedInTests reports whether tests failed, and the program did not go on to much other work afterwards.
func (r report) endedInTests() bool {
	lastTest := r.last(is(failedTest))
	if lastTest < 0 {
		return false
	}
	endsInPass := r[r.last(func(l line) bool { return l.kind != blank })].kind == passed
	return endsInPass || !r.survived(lastTest) || r[lastTest:].count(line.isOrdinary) == r[lastTest:].count(is(passed))
}

// firstTestFailure returns the name and the evidence of the first test that has the best evidence.
func (r report) firstTestFailure(failures []testFailure) []int {
	best := failures[0]
	for _, failure := range failures {
		if min(failure.quality, reason) > best.quality {
			best = failure
		}
	}
	if best.quality >= complaint {
		return slices.Concat(best.name, best.evidence)
	}
	// Some runners print a test's output before its name, or apart from it.
	before := r[:best.name[0]]
	if i := before.last(func(l line) bool { return l.kind >= warning }); i >= 0 && r[i].kind >= complaint {
		return slices.Concat(r.withDetails(i), best.name)
	}
	elsewhere := r.statedReason()
	// An error that a later test survived says nothing about this one.
	isLast := elsewhere != nil && r[elsewhere[0]:].last(is(passed)) < 0
	if isLast && (best.evidence == nil || r[elsewhere[0]].statesError()) {
		return slices.Concat(best.name, elsewhere)
	}
	return slices.Concat(best.name, best.evidence)
}
