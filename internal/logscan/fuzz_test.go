package logscan

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// A panic here would end a keeper before it had recorded its run.
func FuzzAnErrorIsOneBoundedLine(f *testing.F) {
	for _, c := range readCaptures(f) {
		f.Add(c.logs[0])
	}
	f.Fuzz(func(t *testing.T, output string) {
		got := FindInCheck(output, captureWorkspace).Error
		if strings.Contains(got, "\n") || !utf8.ValidString(got) || utf8.RuneCountInString(got) > MaxErrorLine {
			t.Errorf("the error is %q", got)
		}
		Locate(got, strings.Split(output, "\n"))
	})
}
