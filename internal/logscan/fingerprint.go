package logscan

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// fingerprintTests identifies a set of failed tests and their evidence, whatever the order in which they ran.
// The names keep their numbers and ids, because those may be all that tells two cases of one test apart.
func (r report) fingerprintTests(tests []testFailure, chosen []int, workspace string) string {
	var parts []string
	evidence := slices.Clone(chosen)
	for _, test := range tests {
		for _, i := range test.name {
			parts = append(parts, maskTestTiming(r[i].body, workspace))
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

// fingerprintAll identifies the whole output, apart from the order of its lines and from the tests that passed.
func (r report) fingerprintAll(workspace string) string {
	var parts []string
	for _, l := range r {
		switch l.kind {
		case passed:
		case failedTest:
			parts = append(parts, maskTestTiming(l.body, workspace))
		case trailer, progress:
			parts = append(parts, durationPattern().ReplaceAllLiteralString(maskTimings(l.text, workspace), "#"))
		case frame, advice:
			parts = append(parts, Normalize(maskTimings(l.text, workspace), ""))
		default:
			parts = append(parts, maskTimings(l.text, workspace))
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
