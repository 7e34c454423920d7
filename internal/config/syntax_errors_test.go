package config

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// In these files, » marks the line that must be fixed.
var syntaxMistakes = []struct{ name, file, advice string }{
	{"a space too few", "kanban:\n  failure_limit: 2\n» max_in_progress: 4\n  retention: 9d\n", "indentation"},
	{"a space too many", "kanban:\n  failure_limit: 2\n»   max_in_progress: 4\n  retention: 9d\n", "indentation"},
	{"a # removed without its space", "kanban:\n  retention: 9d # Why.\n\n»   failure_limit: 2\n", "indentation"},
	{"a deep first key", "kanban:\n»    failure_limit: 2\n  max_in_progress: 4\n  retention: 9d\n", "indentation"},
	{"a first key too far out", "kanban:\n» failure_limit: 2\n  max_in_progress: 4\n", "indentation"},
	{"a flush first key", "kanban:\n»failure_limit: 2\n  max_in_progress: 4\n  retention: 9d\n", "indentation"},
	{"a first name too far in", "profiles:\n»   a:\n    command: [x]\n  b:\n    command: [x]\n", "indentation"},
	{"an indented first line", "» kanban:\n  failure_limit: 2\nserver:\n", "indentation"},
	{"an item out of line", "check:\n  - go\n» - test\n  - ./...\n", "indentation"},
	{"a key among items", "check:\n  - go\n»  land: merge\n", "indentation"},
	{"a block's line too far out", "body: |\n    make\n»  make test\ntitle: Build\n", "indentation"},

	{"a tab", "kanban:\n»\tfailure_limit: 2\n", "not tabs"},
	{"a tab after a value", "kanban:\n  failure_limit: 2\n»\tmax_in_progress: 4\n", "not tabs"},
	{"a tab after spaces", "kanban:\n  failure_limit: 2\n»  \tmax_in_progress: 4\n", "not tabs"},
	{"a tab in a block", "body: |\n  all:\n»\tmake\n", "not tabs"},

	{"no colon", "kanban:\n  failure_limit: 2\n»  max_in_progress 4\n\n\n  retention: 9d\n", "needs a colon"},
	{"no colon in a first key", "kanban:\n»  failure_limit 2\n\n  max_in_progress: 4\n", "needs a colon"},
	{"no colon in the first line", "# Settings.\n»kanban\n  # Two.\n  failure_limit: 2\n", "needs a colon"},
	{"no colon after a section", "server:\n»kanban\n  failure_limit: 2\n", "needs a colon"},
	{"no colon after a name", "profiles:\n»  a # Mine.\n    command: [x]\n", "needs a colon"},
	{"no space", "kanban:\n»  failure_limit:2 # Two.\n  max_in_progress: 4\n", "needs a colon"},
	{"no space in the last line", "kanban:\n  failure_limit: 2\n»  max_in_progress:4", "needs a colon"},
	{"no space after a dash", "check:\n  - go\n»  -test\n  - ./...\n", "after its -"},
	{"an equals sign", "title: Build\n»assignee = shell\nbody: make\n", "needs a colon"},
	{"another language's comment", "kanban:\n»  // Two.\n  failure_limit: 2\n", "needs a colon"},

	{"an open quote", "»title: \"Build\nassignee: shell\n\n", "closing quote"},
	{"an open quote at the end", "assignee: shell\n»title: \"Build", "closing quote"},
	{"an open quote before another", "»title: \"Build\nassignee: shell\nbody: \"make\"\n", "closing quote"},
	{"an open quote before an apostrophe", "»title: 'Build\n# The shop's.\nbody: make\n", "closing quote"},
	{"an open quote in a list", "a:\n»  check: [\"go, test]\n  land: merge\n  setup: [\"make\"]\n", "closing quote"},
	{"an apostrophe in quotes", "assignee: shell\n»title: 'It's late'\nbody: make\n", "quotes"},
	{"text after quotes", "assignee: shell\n»body: \"$CC\" main.c\ntitle: Build\n", "quotes"},
	{"a backslash", "title: Find\n»body: \"grep \\d\"\n", "escape"},
	{"a backslash in a long quote", "body: \"grep\n»  \\d\"\ntitle: Find\n", "escape"},

	{"an open list", "profiles:\n  a:\n»    command: [x, y\n    land: pr\n  b:\n    command: [x]\n", "closing ]"},
	{"an open list at the end", "a:\n»  command: [x, y\n\n", "closing ]"},
	{"an open list in the last line", "a:\n»  command: [x, y", "closing ]"},
	{"an open list after a comma", "a:\n»  command: [x, y,\n", "closing ]"},
	{"an open mapping", "profiles:\n»  a: {command: [x]\n  b: {command: [x]}\n", "closing }"},
	{"a bracket too many", "a:\n»  command: [x, y]]\n  completion: exit\n", "brackets"},
	{"the wrong bracket", "a:\n»  command: [x, y}\n  completion: exit\n", "brackets"},
	{"no comma in a long list", "command: [\n  \"x\",\n»  \"y\"\n  \"z\"\n]\n", "comma"},
	{"no comma in JSON", "{\n  \"title\": \"Build\",\n»  \"body\": \"make\"\n  \"assignee\": \"shell\"\n}\n", "comma"},

	{"an unknown alias", "profiles:\n  a: &a {command: [x]}\n»  b: *c\n\n", "&anchor"},
	{"a pattern that starts with *", "a:\n  command: [x]\n»  pass_env: [*_KEY]\n", "needs quotes"},
	{"a lone *", "a:\n  command: [x]\n»  pass_env: [*]\n", "needs quotes"},
	{"a cron line", "a:\n  card: {title: Build}\n»  cron: */5 * * * *\n", "a cron line"},
	{"a colon in a value", "assignee: shell\n»title: Fix: the cart\nbody: make\n", "needs quotes"},
	{"a colon after a value", "assignee: shell\n»title: Fix this:\nbody: make\n", "needs quotes"},
	{"a value that starts with @", "assignee: shell\n»title: @team\n", "starts with a symbol"},
	{"a value that starts with [", "assignee: shell\n»title: [WIP] Cart\nbody: make\n", "starts with a symbol"},
	{"a value that starts with {", "assignee: shell\n»title: {date} report\nbody: make\n", "starts with a symbol"},

	{"a control character", "assignee: shell\n\n»title: \x1b[1mBuild\nbody: make\n", "control character"},
	{"a no-break space", "kanban:\n»  failure_limit:\u00a02\n  retention: 9d\n", "no-break spaces"},
	{"a code fence", "»```yaml\nkanban:\n```\n", "```"},
	{"a merge conflict", "kanban:\n»<<<<<<< HEAD\n  failure_limit: 2\n=======\n", "merge conflict"},
	{"the first of two mistakes", "»title: Fix: it\ncron: * * * * *\n", "colon"},
}

// unmark removes the » from a file, and returns the number of its line.
func unmark(marked string) (file string, line int) {
	before, after, _ := strings.Cut(marked, "»")
	return before + after, strings.Count(before, "\n") + 1
}

func asSavedOnWindows(file string) string {
	return byteOrderMark + strings.ReplaceAll(file, "\n", "\r\n")
}

func TestASyntaxErrorNamesTheLineToFix(t *testing.T) {
	for _, test := range syntaxMistakes {
		file, line := unmark(test.file)
		want := regexp.MustCompile(fmt.Sprintf("^not valid YAML: line %d: .*%s", line, regexp.QuoteMeta(test.advice)))
		for _, saved := range []string{file, asSavedOnWindows(file), encodeUTF16(file)} {
			if _, err := parseDocument([]byte(saved)); !want.MatchString(fmt.Sprint(err)) {
				t.Errorf("%s: %q gives %v, want line %d and %q", test.name, saved, err, line, test.advice)
				break
			}
		}
	}
}

func TestAByteThatIsNotUTF8NamesItsLine(t *testing.T) {
	// The parser reads a long file in pieces.
	file := strings.Repeat("# A comment, für später.\n", 500) + "kanban: # Caf\xe9\n  failure_limit: 2\n"
	wantParseError(t, file, "line 501: it has a byte that is not UTF-8")
	wantParseError(t, asSavedOnWindows(file), "line 501: it has a byte that is not UTF-8")
}

const realisticFile = `# The shop's board.
kanban:
  retention: 90d  # A quarter.
  failure_limit: 3
  max_in_progress: 2

profiles:
  shell:
    command: ["{body_file}"]
    completion: exit
    shared_breaker: false

  # It's the only agent.
  coder:
    agent: claude
    workspace: "worktree:/srv/shop"
    check: [go, test, ./...]
    env: {MODE: "test"}
    land: merge
schedules:
  nightly:
    cron: "0 3 * * *"
    card:
      title: "Back up"
      assignee: shell
      body: /srv/shop/backup.sh
`

const realisticCard = `title: "Release: 1.2"
assignee: shell
steps:
  build:
    body: |
      make
      make test
    max_retries: 2
  ship:
    after: [build]
    body: "make ship"
    at_most_once: true
priority: 2
`

// A slip may leave valid YAML with another meaning, so this also covers the errors of decoding.
func TestASlipInAnyLineNamesThatLine(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		return func(line string) string { return regexp.MustCompile(pattern).ReplaceAllString(line, with) }
	}
	slips := map[string]func(string) string{
		"a space more":       replace(`^`, " "),
		"a space less":       replace(`^ `, ""),
		"a tab":              replace(`^ +`, "\t"),
		"no-break spaces":    replace(`^  `, "\u00a0\u00a0"),
		"at the margin":      replace(`^ +`, ""),
		"no colon":           replace(`^( *\w+):`, "$1"),
		"no space":           replace(`^( *\w+): `, "$1:"),
		"no closing quote":   replace(`"([\]}]?\n)`, "$1"),
		"no closing bracket": replace(`[\]}]\n`, "\n"),
	}
	parsers := map[string]func([]byte) error{
		realisticFile: func(data []byte) error { _, err := Parse(data, "/data"); return err },
		realisticCard: func(data []byte) error { _, err := ParseCardFile(data, "/data"); return err },
	}
	for sample, parse := range parsers {
		file := splitLines(sample)
		for name, slip := range slips {
			for n := 1; n <= len(file); n++ {
				changed := string(file.before(n).bytes()) + slip(file.at(n)) + string(file[n:].bytes())
				err := parse([]byte(asSavedOnWindows(changed)))
				want := fmt.Sprintf("line %d:", n)
				if sample == realisticCard && name == "at the margin" {
					// A step's key is also a key of its card, so either of two lines may be wrong. Both are named.
					want = fmt.Sprintf(`line %d\b`, n)
				}
				if err != nil && !regexp.MustCompile(want).MatchString(err.Error()) {
					t.Errorf("%s in line %d, %q, gives %v", name, n, file.at(n), err)
				}
			}
		}
	}
}

func FuzzASyntaxErrorNamesALineOfTheFile(f *testing.F) {
	for _, test := range syntaxMistakes {
		file, _ := unmark(test.file)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		_, err := parseDocument([]byte(file))
		if err == nil || !strings.HasPrefix(err.Error(), "not valid YAML") {
			return
		}
		var line int
		_, _ = fmt.Sscanf(err.Error(), "not valid YAML: line %d", &line)
		if line < 1 || line > len(file) {
			t.Errorf("%q gives %v", file, err)
		}
	})
}
