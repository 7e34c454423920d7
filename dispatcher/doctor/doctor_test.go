package doctor

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/health"
	"andon/internal/task"
)

func TestChecksRunTogetherAndOneThatHangsBecomesAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never := make(chan struct{})
		defer close(never)
		slow := func(context.Context) health.Finding {
			time.Sleep(9 * time.Second)
			return ok("late")
		}
		hangs := func(context.Context) health.Finding {
			<-never
			return ok("too late")
		}
		started := time.Now()
		findings := Doctor{Timeout: 10 * time.Second}.runAll(t.Context(),
			[]check{single("a", slow), single("b", hangs), single("c", slow)})

		var got []string
		for _, f := range findings {
			got = append(got, f.Subject+" "+string(f.Status))
		}
		if !slices.Equal(got, []string{"a ok", "b problem", "c ok"}) || time.Since(started) != 10*time.Second {
			t.Errorf("got %v after %v", got, time.Since(started))
		}
	})
}

func TestAnErrorIsSplitIntoItsProblemAndItsFix(t *testing.T) {
	got := explained("git cannot use origin (fatal: no (such: thing)): set sandbox: off")
	if got.Summary != "git cannot use origin (fatal: no (such: thing))" || got.Fix != "set sandbox: off" {
		t.Errorf("got %+v", got)
	}
	if got := explained("it broke"); got.Summary != "it broke" || got.Fix == "" {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAnInterpretersFileIsTakenForAScript(t *testing.T) {
	for want, commands := range map[string][][]string{
		"tools/test.py": {{"python3", "tools/test.py"}, {"/usr/bin/python3.12", "{workspace}/tools/test.py"}},
		"":              {{"sh", "-c", "a.sh"}, {"node", "server"}, {"sh", "{body_file}"}, {"cat", "a.txt"}, {"sh"}},
	} {
		for _, command := range commands {
			if got := scriptOf(command); got != want {
				t.Errorf("%q has the script %q, want %q", command, got, want)
			}
		}
	}
}

func TestAShellLineIsReadOnlyAsFarAsItIsPlain(t *testing.T) {
	for line, want := range map[string][]string{
		"pytest":                           {"pytest"},
		"npm ci && npm test; ./lint.sh":    {"npm", "npm", "./lint.sh"},
		"echo 'a && b' && c":               {"echo"},
		"lint || fallback":                 {"lint"},
		"CI=1 npm test":                    {"npm"},
		"PATH=tools lint":                  nil,
		"$RUNNER test":                     nil,
		"retry () { \"$@\"; }; retry make": nil,
	} {
		if got := leadingPrograms(line); !slices.Equal(got, want) {
			t.Errorf("%q starts %q, want %q", line, got, want)
		}
	}
	if _, line := splitShellLine([]string{"bash", "-eo", "pipefail", "-c", "make"}); line != "make" {
		t.Errorf("the line is %q", line)
	}
	// Asking this shell would run the script.
	if shell, _ := splitShellLine([]string{"bash", "deploy", "-c", "production"}); shell != nil {
		t.Errorf("the shell is %q", shell)
	}
}

func TestTheLatestCheckupIsSharedAndAReloadOutdatesIt(t *testing.T) {
	var latest Latest
	before, after := task.DefaultPolicy(), task.DefaultPolicy()
	now := time.Now()
	release := make(chan struct{})
	var runs sync.WaitGroup
	runs.Add(1) // A second run would take the counter below zero.
	run := func() {
		<-release
		findings := []health.Finding{{Profile: "coder"}, {Profile: "other"}}
		latest.Save("coder", before, health.Checkup{At: now, Findings: findings})
		runs.Done()
	}
	done := latest.Start("coder", before, run, func() {})
	if latest.Start("coder", before, run, func() {}) != done || !latest.Of("coder", before).Checking {
		t.Error("the second start has not joined the first")
	}
	close(release)
	<-done

	latest.Save("coder", before, health.Checkup{At: now.Add(-time.Second)})
	if got := latest.Of("coder", before); !got.IsCurrent() || got.Checking || len(got.Findings) != 1 {
		t.Errorf("got %+v", got)
	}
	if got := latest.Of("coder", after); got.IsCurrent() || !got.Outdated {
		t.Errorf("after a reload, got %+v", got)
	}
}
