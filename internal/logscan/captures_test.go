package logscan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/text"
)

// capture is one fault of a real program, with the output of two runs. testdata/README.md describes the files.
type capture struct {
	name string
	want string
	logs []string
}

const captureWorkspace = "/srv/meter"

func readCaptures(t testing.TB) []capture {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no captures: %v", err)
	}
	var captures []capture
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split(string(content), "\n%%%%\n")
		captures = append(captures, capture{name: filepath.Base(path), want: parts[0], logs: parts[1:]})
	}
	return captures
}

// identity returns what the cause of a failure is computed from.
func identity(failure Failure) string {
	if failure.Fingerprint != "" {
		return failure.Fingerprint
	}
	return Normalize(failure.Error, captureWorkspace)
}

func TestTheErrorOfEachCapture(t *testing.T) {
	for _, c := range readCaptures(t) {
		if got := Find(c.logs[0], captureWorkspace); got.Error != c.want || got.Vague {
			t.Errorf("%s:\n got %+v\nwant %s", c.name, got, c.want)
		}
	}
}

func TestTwoRunsOfAFaultAgreeAndNoTwoFaultsDo(t *testing.T) {
	owners := map[string]string{}
	for _, c := range readCaptures(t) {
		first, second := Find(c.logs[0], captureWorkspace), Find(c.logs[1], captureWorkspace)
		if identity(first) != identity(second) {
			t.Errorf("the runs of %s differ:\n%+v\n%+v", c.name, first, second)
		}
		if other, taken := owners[identity(first)]; taken {
			t.Errorf("%s looks like %s", c.name, other)
		}
		owners[identity(first)] = c.name
	}
}

func TestEveryLineOfAnErrorIsLocatedInItsLog(t *testing.T) {
	for _, c := range readCaptures(t) {
		lines := strings.Split(text.Plain(c.logs[0]), "\n")
		found, complete := Locate(c.want, lines)
		if got := parseLines(c.logs[0]).quote(found); !complete || got != c.want {
			t.Errorf("%s: the lines %v read %q", c.name, found, got)
		}
	}
}

func TestLocate(t *testing.T) {
	lines := []string{"FAIL: a", "  1 != 2", "FAIL: b", "  1 != 2", "a | b", "because:", "it is a long story"}
	for _, c := range []struct {
		quoted   string
		want     []int
		complete bool
	}{
		{"FAIL: a | 1 != 2", []int{0, 1}, true},
		{"FAIL: b | 1 != 2", []int{2, 3}, true},
		{"1 != 2", []int{3}, true},
		{"a | b", []int{4}, true},
		{"because: it is a lo…", []int{5, 6}, true},
		{"FAIL: c | a | b", []int{4}, false},
		{"FAIL", nil, false},
	} {
		if got, complete := Locate(c.quoted, lines); !slices.Equal(got, c.want) || complete != c.complete {
			t.Errorf("%q is at %v, and complete is %v", c.quoted, got, complete)
		}
	}
}
