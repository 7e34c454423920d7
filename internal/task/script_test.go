package task

import (
	"strings"
	"testing"
)

func TestHowABodyIsRun(t *testing.T) {
	for _, c := range []struct{ body, command, want string }{
		{"make", "{body_file} a", "bash -eo pipefail {body_file} a"},
		{"#!/bin/sh\nmake", "{body_file} a", "{body_file} a"},
		{"\r\n  #!/bin/sh\nmake", "{body_file}", "{body_file}"},
		{"make", "nice {body_command} a", "nice bash -eo pipefail {body_file} a"},
		{"#!/bin/sh\nmake", "nice {body_command}", "nice {body_file}"},
		{"select 1", "psql -f {body_file}", "psql -f {body_file}"},
	} {
		got := strings.Join(NewScript(c.body).Expand(strings.Fields(c.command)), " ")
		if got != c.want {
			t.Errorf("%q with the body %q becomes %q, want %q", c.command, c.body, got, c.want)
		}
	}
}

func TestAScriptEndsItsLinesWithLF(t *testing.T) {
	for body, want := range map[string]Script{
		"a\r\nb\r\n":         "a\nb\n",
		"a\rb\r\n":           "a\nb\n",
		"a\ngrep x\ry":       "a\ngrep x\ry",
		"tr -d '\r' < a":     "tr -d '\r' < a",
		"sed 's/\r$//' a\rb": "sed 's/\r$//' a\nb",
		"\n #!/bin/sh\r\na":  "#!/bin/sh\na",
		"\n  indented: true": "\n  indented: true",
	} {
		if got := NewScript(body); got != want {
			t.Errorf("%q becomes %q, want %q", body, got, want)
		}
	}
}
