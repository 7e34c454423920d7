package logscan

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// endsInOutage reports whether the error is an outage, and no unrecognized line after it says anything else.
func (r report) endsInOutage(failure Failure) bool {
	isOutage := func(l line) bool { return l.words.has(outagePhrases) || missingProgramShape().MatchString(l.body) }
	last := r.last(isOutage)
	if last < 0 || !isOutage(splitLine(failure.Error)) {
		return false
	}
	return r[last+1:].last(func(l line) bool { return l.kind >= plain && l.kind != failedTest && l.indent == 0 }) < 0
}

// fingerprintTests identifies a set of failed tests and their evidence, whatever the order in which they ran.
// The names keep their numbers and ids, because those may be all that tells two cases of one test apart.
func (r report) fingerprintTests(tests []testFailure, chosen []int, workspace string) string {
	var parts []string
	evidence := slices.Clone(chosen)
	for _, test := range tests {
		for _, i := range test.name {
			parts = append(parts, maskTimings(r[i].body, workspace))
		}
		if test.quality >= complaint {
			evidence = append(evidence, test.evidence...)
		}
	}
	for _, i := range evidence {
		if r[i].kind != failedTest {
			parts = append(parts, Normalize(r[i].text, workspace))
		}
	}
	return hashSet(parts)
}

// fingerprintProblems identifies every line that reports a problem, and the heading of each one that is indented.
func (r report) fingerprintProblems(workspace string) string {
	var parts []string
	heading := ""
	for _, l := range r {
		switch {
		case l.kind == failedTest, l.kind == verdict:
			parts = append(parts, maskTimings(l.body, workspace))
		case l.kind >= complaint && l.indent > 0:
			parts = append(parts, Normalize(l.body, workspace), maskTimings(heading, workspace))
		case l.kind >= complaint:
			parts = append(parts, Normalize(l.body, workspace))
		case l.kind == trailer:
			parts = append(parts, maskTimings(Normalize(l.body, workspace), ""))
		}
		if l.indent == 0 && l.kind >= progress {
			heading = l.body
		}
	}
	return hashSet(parts)
}

// fingerprintAll identifies the whole output, apart from the order of its lines and from the tests that passed.
func (r report) fingerprintAll(workspace string) string {
	var parts []string
	for _, l := range r {
		masked := maskTimings(l.text, workspace)
		if l.sumsUp() || l.kind == progress || l.kind == frame || l.kind == advice {
			masked = Normalize(masked, workspace)
		}
		if l.kind != passed {
			parts = append(parts, masked)
		}
	}
	return hashSet(parts)
}

// fingerprintMessages identifies every line that is not about work that went well.
func (r report) fingerprintMessages(workspace string) string {
	var parts []string
	for _, l := range r {
		if l.kind != passed && l.kind != progress {
			parts = append(parts, maskTimings(Normalize(l.text, workspace), ""))
		}
	}
	return hashSet(parts)
}

func hashSet(parts []string) string {
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(parts), "\n")))
	return hex.EncodeToString(sum[:12])
}
