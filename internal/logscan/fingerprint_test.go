package logscan

import (
	"fmt"
	"strings"
	"testing"
)

func TestATrailerAloneIsVague(t *testing.T) {
	for _, output := range []string{
		"..F\nRan 3 tests in 0.001s\n\nFAILED (failures=1)\n",
		"collect2: error: ld returned 1 exit status\nmake: *** [Makefile:4: meter] Error 1\n",
		"Uploading the bills\nERROR: nightly billing failed\n",
		"❌ Release failed\n",
		"2 runs, 2 assertions, 1 failures, 0 errors, 0 skips\n",
	} {
		if got := Find(output, ""); !got.Vague || got.Error == "" {
			t.Errorf("%q gives %+v", output, got)
		}
	}
}

func TestTheFingerprintHasEveryFailedTestInAnyOrder(t *testing.T) {
	run := func(names ...string) Failure {
		var output string
		for _, name := range names {
			output += "FAIL: " + name + "\nAssertionError: 2 != 3\n"
		}
		return Find(output, "")
	}
	if a, b := run("peak", "night"), run("peak", "zone"); a.Error != b.Error || a.Fingerprint == b.Fingerprint {
		t.Errorf("different sets give %+v and %+v", a, b)
	}
	if a, b := run("day[20270101]"), run("day[20270102]"); a.Fingerprint == b.Fingerprint {
		t.Errorf("two cases of one test give %+v and %+v", a, b)
	}
	if a, b := run("peak", "night"), run("night", "peak"); a.Fingerprint != b.Fingerprint {
		t.Errorf("two orders give %+v and %+v", a, b)
	}
}

func TestWhichChecksHaveTheSameFault(t *testing.T) {
	// Each output is printed twice, with a different number in place of %s.
	for output, want := range map[string]bool{
		"%.0s":                                 false,
		"something is off%.0s\n":               false,
		"1 of 9 checks failed%.0s\n":           false,
		"case %s :(\nerror: 2 is not 3\n":      false,
		"INFO case %s :(\nerror: 2 is not 3\n": false,
		"case %s\n  Permission denied\n":       false,
		"FAIL: t%s\nConnection refused\n":      false,
		"Connection refused\ncase %s :(\n":     false,

		"Error: some tests did not pass, see report.html\n%.0s":                  false,
		"Running test %s\nexpected 200, got 401 Unauthorized\n":                  false,
		"case 1048221%s failed\nError: totals do not match\n":                    false,
		"--- FAIL: TestParse/%s.5s (0.00s)\n    a_test.go:9: unexpected error\n": false,
		"FAILED t.py::test_parse[2024-01-01 10:00:0%s] - AssertionError\n":       false,

		"12:00:0%s db:5432: Connection refused\nmake: *** [test] Error 1\n": true,
		"sh: 1: pytest: not found\n%.0s":                                    true,
		"ok %s - new\nnot ok - old\nError: 2 is not 3\n":                    true,
		"--- FAIL: TestPeak (0.0%ss)\n    a_test.go:3: 2 is not 3\n":        true,
	} {
		a, b := FindInCheck(fmt.Sprintf(output, "1"), ""), FindInCheck(fmt.Sprintf(output, "2"), "")
		if same := !a.Vague && a.Fingerprint == b.Fingerprint; same != want {
			t.Errorf("%q gives %+v and %+v", output, a, b)
		}
	}
}

// The speeds of the two sizes are alike if the work is linear.
func BenchmarkRepetitiveOutput(b *testing.B) {
	for _, unit := range []string{
		"\n", "a\n", "a: ", "error:\n", "FAIL: a\n", "1) a\n 1 failed\n", "a.c:1:1: error: a\n", "Caused by:\n a\n",
	} {
		for _, size := range []int{4 << 10, 64 << 10} {
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				output := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(output)))
				for b.Loop() {
					Locate(FindInCheck(output, "").Error, strings.Split(output, "\n"))
				}
			})
		}
	}
}
