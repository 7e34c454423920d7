package config

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"andon/internal/task"
)

func mustParse(t *testing.T, file string) Config {
	t.Helper()
	config, err := Parse([]byte(file), "/data")
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// wantParseError checks that a file is refused with an error that contains each of the given texts.
func wantParseError(t *testing.T, file string, texts ...string) {
	t.Helper()
	_, err := Parse([]byte(file), "/data")
	for _, want := range texts {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func TestStarterFileMatchesDefaults(t *testing.T) {
	if got := mustParse(t, string(StarterWithoutRetention())); !reflect.DeepEqual(got, mustParse(t, "")) {
		t.Errorf("the starter file of an existing board gives %+v", got.Policy)
	}
	defaults := mustParse(t, "kanban: {retention: 90d}")
	if got := mustParse(t, string(Starter)); !reflect.DeepEqual(got, defaults) {
		t.Errorf("the starter file gives %+v", got.Policy)
	}

	// The lines that are commented out must be the defaults too, apart from two example profiles.
	commentMarker := regexp.MustCompile(`(?m)^  # `)
	uncommented := mustParse(t, commentMarker.ReplaceAllString(string(Starter), "  "))
	uncommented.Policy.FailureLimit.Source = task.FromDefault
	if len(uncommented.Policy.Profiles) != 3 || uncommented.Policy.Profiles["coder"].Agent != task.Claude {
		t.Errorf("the examples give the profiles %v", uncommented.Policy.ProfileNames())
	}
	delete(uncommented.Policy.Profiles, "reporter")
	delete(uncommented.Policy.Profiles, "coder")
	if !reflect.DeepEqual(uncommented.Policy, defaults.Policy) {
		t.Errorf("the commented-out values give %+v", uncommented.Policy)
	}
}

const sample = `kanban:
  failure_limit: 3
  retry_backoff_seconds: 0.25
  default_assignee: build
server:
  public_url: https://andon.example.com/
profiles:
  build: &build
    command: [bin/build, 1.10, "{task_id}"]
    env: {Mode: 007}
    pass_env: [AWS_*]
    workspace: dir:repos/Shop
    max_runtime: 30m
  quick:
    <<: *build
    max_runtime: 90
    completion: exit
    shared_breaker: false
`

func TestParseSample(t *testing.T) {
	config := mustParse(t, sample)
	build := task.Profile{
		Program: task.Program{
			Command: []string{"/data/bin/build", "1.10", "{task_id}"},
			Env:     map[string]string{"Mode": "007"},
			PassEnv: []string{"AWS_*"},
		},
		Delivery:      task.Delivery{Review: task.ReviewAsked, Land: task.LandNone},
		Completion:    task.CompleteByTools,
		SharedBreaker: true,
		MaxRuntime:    30 * time.Minute,
		Sandbox:       task.SandboxSettings{Mode: task.SandboxOff, OffByDefault: true},
		Workspace:     task.Workspace{Kind: task.Dir, Path: "/data/repos/Shop"},
	}
	quick := build
	quick.MaxRuntime = 90 * time.Second
	quick.Completion = task.CompleteByExit
	quick.SharedBreaker = false

	policy := config.Policy
	if want := map[string]task.Profile{"build": build, "quick": quick}; !reflect.DeepEqual(policy.Profiles, want) {
		t.Errorf("the profiles are %+v", policy.Profiles)
	}
	if policy.FailureLimit != (task.FailureLimit{Attempts: 3, Source: task.FromConfig}) {
		t.Errorf("the failure limit is %+v", policy.FailureLimit)
	}
	if policy.RetryBackoff != 250*time.Millisecond {
		t.Errorf("the retry backoff is %v", policy.RetryBackoff)
	}
	if config.PublicURL != "https://andon.example.com" {
		t.Errorf("the public URL is %q", config.PublicURL)
	}
}

// encodeUTF16 encodes text as little-endian UTF-16 with a byte-order mark.
func encodeUTF16(s string) string {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(s)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestParseIgnoresEncodingLineEndingsAndCase(t *testing.T) {
	changeCase := strings.NewReplacer(
		"kanban", "Kanban",
		"failure_limit", "FAILURE_LIMIT",
		": build", ": Build",
		"quick", "Quick",
		"dir:", "DIR:",
		"exit", "Exit",
		"false", "No",
	)
	variants := map[string]string{
		"CRLF and a BOM": "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":         encodeUTF16(sample),
		"document marks": "---\n" + sample + "---\n",
		"letter case":    changeCase.Replace(sample),
	}
	want := mustParse(t, sample)
	for name, file := range variants {
		if got := mustParse(t, file); !reflect.DeepEqual(got, want) {
			t.Errorf("with %s it gives %+v", name, got.Policy)
		}
	}
}

func TestLooseYAMLThatReleasesHaveReadKeepsItsMeaning(t *testing.T) {
	commands := map[string][]string{
		"[python3, -]":          {"python3", "-"},
		"[scp, report, host:]":  {"scp", "report", "host:"},
		"[make]# No space.":     {"make"},
		"[make,#No space.\n a]": {"make", "a"},
	}
	for written, want := range commands {
		got := mustParse(t, "profiles:\n  a:\n    command: "+written+"\n").Policy.Profiles["a"].Command
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %q", written, got)
		}
	}
}

func TestParseErrorsHaveLineNumbers(t *testing.T) {
	tests := []struct{ file, want string }{
		{"kanban:\n  failure_limt: 2", `line 2: unknown key "kanban.failure_limt"`},
		{"kanban:\n\n  failure_limit: 0", "line 3: kanban.failure_limit must be a whole number, at least 1"},
		{"kanban:\n  max_in_progress: 1.5", "line 2: kanban.max_in_progress must be a whole number"},
		{"kanban:\n  retry_backoff_seconds: -1", "line 2: kanban.retry_backoff_seconds must be above zero"},
		{
			"kanban:\n  dispatch_interval_seconds: soon",
			"line 2: kanban.dispatch_interval_seconds must be a number of seconds",
		},
		{"kanban: {}\nKanban: {}", `line 2: "Kanban" is set twice`},
		{"kanban: 3", "line 1: kanban must be a mapping"},
		{"kanban:\n  retention:\u00a090d", "line 2: kanban must be a mapping, but it has no-break spaces"},
		{"- a list", "line 1: the file must be a mapping"},
		{"kanban:\n\tfailure_limit: 2", "not valid YAML: line 2"},
		{"kanban: {}\n---\nserver: {}", "line 2: a second document"},
		{"server:\n  public_url: example.com", "line 2: server.public_url must be a scheme and a host"},
		{"profiles:\n  a b: {command: [x]}", `line 2: profiles: "a b" is not a name`},
		{
			"profiles:\n  a:\n    secrets: [PIN]\n    not_secrets: [PIN]",
			"line 4: profiles.a.not_secrets: PIN cannot be in both secrets and not_secrets",
		},
		{
			"profiles:\n  a:\n    command: [sh, -c, 'nice {body_command}']",
			"line 3: profiles.a.command: {body_command} stands for several arguments",
		},
		{"profiles:\n  a: {completion: exit}", "line 2: profiles.a needs a command"},
		{"profiles:\n  a:\n    command: sh -e", "line 3: profiles.a.command must be a list"},
		{"profiles:\n  a:\n    command: []", "line 3: profiles.a.command must start with a program"},
		{
			"profiles:\n  a:\n    command: [sh, {body_file}]",
			"line 3: each item of profiles.a.command must be a single value; put quotes",
		},
		{
			"profiles:\n  a: {command: [x], completion: maybe}",
			`line 2: profiles.a.completion "maybe" is not known: use tools or exit`,
		},
		{
			"profiles:\n  a: {command: [x], max_runtime: later}",
			`line 2: profiles.a.max_runtime "later" is not a duration`,
		},
	}
	for _, test := range tests {
		wantParseError(t, test.file, test.want)
	}
}
