package logscan

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func tailOf(t *testing.T, output string) (kept string, whole bool) {
	t.Helper()
	var tail Tail
	// The wrapper hides WriteTo, so that the output arrives in pieces, as it does from a pipe.
	if _, err := io.Copy(&tail, struct{ io.Reader }{strings.NewReader(output)}); err != nil {
		t.Fatal(err)
	}
	kept, whole = tail.Output()
	if lines := strings.Count(kept, "\n"); len(kept) > tailSize+2*maxEarlierFailures || lines > 2*tailLines {
		t.Errorf("%d bytes in %d lines are kept", len(kept), lines)
	}
	return kept, whole
}

func passingTests(n int) string {
	var output strings.Builder
	for i := range n {
		fmt.Fprintf(&output, "=== RUN   Test%d\n    a_test.go:8: loaded the fixture\n--- PASS: Test%[1]d (0.00s)\n", i)
	}
	return output.String()
}

const failingTest = "=== RUN   TestPeak\n    a_test.go:3: got 2, want 3\n--- FAIL: TestPeak (0.00s)\n"

func TestATestThatFailedLongBeforeTheEndIsStillTheError(t *testing.T) {
	for _, after := range []int{10, 2000, 20000} {
		kept, whole := tailOf(t, passingTests(100)+failingTest+passingTests(after)+"FAIL\nFAIL\tmeter\t0.1s\n")
		const want = "a_test.go:3: got 2, want 3 | --- FAIL: TestPeak (0.00s)"
		if got := Find(kept, "").Error; got != want || whole != (after == 10) {
			t.Errorf("with %d tests after it, the error is %q, and whole is %v", after, got, whole)
		}
	}
}

func TestATestRunNeedsNoTrailer(t *testing.T) {
	if got := Find(failingTest+passingTests(100), "").Error; !strings.Contains(got, "TestPeak") {
		t.Errorf("the error is %q", got)
	}
}

func TestAnOldTestFailureIsDroppedOnceTheProgramHasMovedOn(t *testing.T) {
	kept, _ := tailOf(t, failingTest+strings.Repeat("sent a bill\n", 50000)+"error: out of stamps\nBuild failed\n")
	if got := Find(kept, "").Error; got != "error: out of stamps" {
		t.Errorf("the error is %q", got)
	}
}

func TestATailIsBoundedWhateverIsWritten(t *testing.T) {
	longName := "ok\nnot ok " + strings.Repeat("a", 3000) + "\n"
	for _, unit := range []string{"x", "FAIL", "FAIL\n", "not ok - a\n", longName} {
		output := strings.Repeat(unit, (2<<20)/len(unit)) + "\nok - the end\n"
		if kept, whole := tailOf(t, output); whole || !strings.HasSuffix(kept, unit+"\nok - the end\n") {
			t.Errorf("the end of %.20q is lost", unit)
		}
	}
}
