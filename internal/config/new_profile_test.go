package config

import (
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

var coder = NewProfile{Name: "coder", Agent: task.Claude, Repository: "/srv/shop", Check: []string{"make", "test"}}

const (
	coderLines = "  coder:\n    agent: claude\n    workspace: worktree:/srv/shop\n    check: [make, test]\n" +
		"    land: merge\n"
	shellLines = "  shell:\n    command: [\"{body_file}\"]\n    completion: exit\n    shared_breaker: false\n"
	coderFlow  = "coder: {agent: claude, workspace: worktree:/srv/shop, check: [make, test], land: merge}"
	shellFlow  = `shell: {command: ["{body_file}"], completion: exit, shared_breaker: false}`
)

func mustAdd(t *testing.T, profile NewProfile, file string) string {
	t.Helper()
	edited, err := profile.AddTo([]byte(file), "/data")
	if err != nil {
		t.Fatalf("%q gives %v", file, err)
	}
	return string(edited)
}

func TestAddingAProfileKeepsEveryOtherByte(t *testing.T) {
	const newSection = "profiles:\n" + coderLines + shellLines
	wide := strings.NewReplacer("\n    ", "\n        ", "\n  ", "\n    ").Replace
	// In each file, » marks where the text is added.
	tests := []struct{ file, added string }{
		{strings.Replace(string(Starter), "\nprofiles:\n", "\nprofiles:\n»", 1), coderLines + "\n"},
		{"Profiles:   # Mine.\n»\n  # About a.\n  a: {command: [x]}\n\n\nkanban: {}", coderLines + "\n"},
		{"profiles:\n»    a:\n        command: [x]\n", wide("\n" + coderLines)[1:] + "\n"},
		{"profiles: &all\n»  <<: {a: {command: [x]}}\n", coderLines + "\n"},
		{"»", newSection},
		{"# Nothing yet.\n»", newSection},
		{"---\n»", newSection},
		{"kanban: {}\n# The end.»", "\n" + newSection},
		{"---\nkanban:\n    failure_limit: 3\n»...\n", wide(newSection)},
		{"kanban: {}\n»---\n", newSection},
		{"profiles:\n»  # a: {command: [x]}\nkanban: {}\n", coderLines + shellLines},
		{"profiles: {»}\n", coderFlow},
		{"profiles: {»a: {command: [x]}} # Mine.\n", coderFlow + ", "},
		{"{kanban: {}, receivers: {a: {command: [café]}}, profiles: &p {»a: {command: [x]}}}\n", coderFlow + ", "},
		{"# Settings.\n{»\n  \"kanban\": {}\n}\n", "profiles: {" + coderFlow + ", " + shellFlow + "}, "},
	}
	for _, test := range tests {
		savers := []func(string) string{strings.Clone}
		if strings.Contains(test.file, "\n") {
			savers = append(savers, asSavedOnWindows)
		}
		for _, save := range savers {
			file := save(strings.Replace(test.file, "»", "", 1))
			want := save(strings.Replace(test.file, "»", test.added, 1))
			if got := mustAdd(t, coder, file); got != want {
				t.Errorf("%q became\n%q, want\n%q", file, got, want)
			}
			if again := mustAdd(t, coder, want); again != want {
				t.Errorf("a repeat changed %q to %q", want, again)
			}
		}
	}
}

func TestANewProfileKeepsOddTextAsItIs(t *testing.T) {
	texts := []string{
		"a b", "a: b", "a #b", "a,b", "[a]", "{a}", `"a"`, "it's", `a\b`, "a\nb", "a\tb", "*a", "&a", "café",
		"a\u2028b", "null", "~", "-", "007", "a:", "a]", "%a", "?a", "a?b", "\x1b",
	}
	for _, odd := range texts {
		profile := NewProfile{Name: "null", Agent: task.Codex, Repository: "/srv/" + odd, Setup: []string{"echo", odd}}
		for _, file := range []string{"", "profiles: {}"} {
			got := mustParse(t, mustAdd(t, profile, file)).Policy.Profiles["null"]
			if got.Workspace.Path != profile.Repository || !slices.Equal(got.Setup, profile.Setup) {
				t.Errorf("%q became %q and %q", odd, got.Workspace.Path, got.Setup)
			}
		}
	}
}

func TestAProfileThatWasEditedSinceStillCountsAsARepeat(t *testing.T) {
	file := "profiles:\n" + coderLines + "    model: small\n    setup: [make]\n"
	withoutCheck := coder
	withoutCheck.Check = nil
	if mustAdd(t, coder, file) != file || mustAdd(t, withoutCheck, file) != file {
		t.Error("the file was changed")
	}
}

func TestAProfileIsNotAddedWhereThatWouldLoseSomething(t *testing.T) {
	const byHand = "add these lines under profiles yourself:\n  coder:\n    agent: claude\n"
	existing := "profiles:\n" + coderLines
	tests := []struct{ file, want string }{
		{strings.Replace(existing, "shop", "blog", 1), "already a profile coder, with another workspace."},
		{strings.NewReplacer("claude", "codex", "test", "lint").Replace(existing), "another agent and check."},
		{strings.NewReplacer("coder", "Coder", "merge", "none").Replace(existing), "another land."},
		{"kanban:\n  failure_limit 2\n  retention: 9d\n", "line 2"},
		{"kanban:\n  failure_limt: 2\n", "line 2"},
		{"profiles: null\n", byHand},
		{"{profiles: }\n", byHand},
		{"receivers: &same\n  a: {command: [x]}\nprofiles: *same\n", byHand},
		{encodeUTF16("kanban: {}\n"), byHand},
	}
	for _, test := range tests {
		if _, err := coder.AddTo([]byte(test.file), "/data"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q gives %v, want %q", test.file, err, test.want)
		}
	}
}

func TestACommandGetsAShellOnlyIfItNeedsOne(t *testing.T) {
	if got := CommandOf(" go  test -count=1 ./... "); !slices.Equal(got, []string{"go", "test", "-count=1", "./..."}) {
		t.Errorf("a plain command became %q", got)
	}
	lines := []string{
		"go test ./... && go vet", "./check.sh", "bin/test", "CI=1 npm test", "make | tee log", "pytest -k 'a b'",
		"ls *.go", "echo $HOME", "~/check", "make\nmake test", "source check.sh",
	}
	for _, line := range lines {
		if got := CommandOf(line); !slices.Equal(got, []string{"bash", "-eo", "pipefail", "-c", line}) {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func FuzzAddingAProfileOnlyInsertsText(f *testing.F) {
	for _, file := range []string{realisticFile, sample, "profiles:\n", "{profiles: {a: {command: [x]}}}", "---\n"} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		edited, err := coder.AddTo([]byte(file), "/data")
		if err != nil {
			return
		}
		same := 0
		for same < len(file) && edited[same] == file[same] {
			same++
		}
		if !strings.HasSuffix(string(edited), file[same:]) {
			t.Errorf("%q became %q", file, edited)
		}
	})
}
