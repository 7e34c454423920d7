package dispatcher

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// gcBoard is a dispatcher that is not running, on whose board a test plays the workers.
type gcBoard struct {
	*Dispatcher
	t *testing.T
}

func newGCBoard(t *testing.T, home config.Home) gcBoard {
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{"shell": {Completion: task.CompleteByExit}}
	s, err := store.Open(t.Context(), home.Database(), policy)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return gcBoard{Dispatcher: New(s, home, nil), t: t}
}

func (b gcBoard) editPolicy(edit func(*task.Policy)) {
	policy := *b.store.Policy()
	edit(&policy)
	b.store.SetPolicy(&policy)
}

func (b gcBoard) setProgram(program task.Program) {
	b.editPolicy(func(p *task.Policy) { p.Profiles = map[string]task.Profile{"tool": {Program: program}} })
}

// create adds a card, which stays unfinished unless it has an assignee and is run.
func (b gcBoard) create(settings task.Settings, parents ...task.ID) task.ID {
	b.t.Helper()
	settings.Title = "A card"
	card, err := b.store.Tasks.Create(b.t.Context(), "ada", task.Draft{Settings: settings, Parents: parents})
	check(b.t, err)
	return card.ID
}

func (b gcBoard) apply(id task.ID, action task.Action) {
	b.t.Helper()
	_, err := b.store.Tasks.Apply(b.t.Context(), id, "ada", action)
	check(b.t, err)
}

// start claims the one card that is ready, and gives it a log and a file in its scratch folder.
func (b gcBoard) start() task.Run {
	b.t.Helper()
	claims, err := b.store.Runs.Claim(b.t.Context())
	check(b.t, err)
	run := claims.Runs[0].Run
	for _, dir := range []string{string(b.home.RunDir(run)), b.home.Scratch(run.TaskID)} {
		check(b.t, os.MkdirAll(dir, 0o700))
		check(b.t, os.WriteFile(filepath.Join(dir, "file"), []byte("data"), 0o600))
	}
	return run
}

func (b gcBoard) finish(run task.Run, summary string) task.ID {
	b.t.Helper()
	exit := task.Exit{Ending: task.Exited, Code: new(0), LastLine: summary}
	_, err := b.store.Runs.Apply(b.t.Context(), run, task.Close(exit))
	check(b.t, err)
	return run.TaskID
}

func (b gcBoard) done(summary string, parents ...task.ID) task.ID {
	b.t.Helper()
	b.create(task.Settings{Assignee: "shell"}, parents...)
	return b.finish(b.start(), summary)
}

// startCreator starts a card whose worker creates another.
func (b gcBoard) startCreator() task.Run {
	b.t.Helper()
	b.create(task.Settings{Assignee: "shell"})
	creator := b.start()
	_, err := b.store.Tasks.CreateForWorker(b.t.Context(), creator, task.Draft{Settings: task.Settings{Title: "Part"}})
	check(b.t, err)
	return creator
}

func (b gcBoard) link(target, name string) string {
	b.t.Helper()
	check(b.t, os.Symlink(target, name))
	return name
}

func (b gcBoard) hasFiles(id task.ID) bool {
	_, err := os.Stat(filepath.Join(b.home.Scratch(id), "file"))
	return err == nil
}

func workingIn(path string) task.Settings {
	return task.Settings{Workspace: task.Workspace{Kind: task.Dir, Path: path}}
}

func TestGCKeepsWhatMayStillBeNeededAndSaysWhy(t *testing.T) {
	// Each case makes something need the done card, or returns another card that is needed.
	cases := []struct {
		name, reason string
		need         func(b gcBoard, done task.ID) task.ID
	}{
		{"a grandparent", "is a parent of", func(b gcBoard, done task.ID) task.ID {
			b.create(task.Settings{}, b.done("", done))
			return done
		}},
		{"a parent that was archived unfinished", "is a parent of", func(b gcBoard, done task.ID) task.ID {
			b.create(task.Settings{}, done)
			b.apply(done, task.Reopen)
			b.apply(done, task.Archive)
			return done
		}},
		{"a path in a parent's summary", "mentions", func(b gcBoard, done task.ID) task.ID {
			b.create(task.Settings{}, b.done("see "+b.home.Scratch(done)+"/file"))
			return done
		}},
		{"a path in a parent's metadata", "mentions", func(b gcBoard, done task.ID) task.ID {
			parent := b.create(task.Settings{})
			b.apply(parent, task.Complete(task.Handoff{Metadata: []byte(`{"files": "a\n` + done + `\/file"}`)}, false))
			b.create(task.Settings{}, parent)
			return done
		}},
		{"a path in the body", "mentions", func(b gcBoard, done task.ID) task.ID {
			b.create(task.Settings{Body: "cat ../" + string(done) + "/file"})
			return done
		}},
		{"an id in a comment", "mentions", func(b gcBoard, done task.ID) task.ID {
			b.apply(b.create(task.Settings{}), task.AddComment("Use the rows of "+string(done)+"."))
			return done
		}},
		{"the creator", "created", func(b gcBoard, _ task.ID) task.ID {
			return b.finish(b.startCreator(), "")
		}},
		{"a card that it created", "created", func(b gcBoard, _ task.ID) task.ID {
			b.startCreator()
			return b.finish(b.start(), "")
		}},
		{"a workspace behind a link", "works in it", func(b gcBoard, done task.ID) task.ID {
			b.create(workingIn(b.link(b.home.Scratch(done), b.t.TempDir()+"/latest")))
			return done
		}},
		{"a link that only passes through", "works in it", func(b gcBoard, done task.ID) task.ID {
			inside := b.link(b.t.TempDir(), b.home.Scratch(done)+"/out")
			b.create(workingIn(b.link(inside, b.t.TempDir()+"/latest")))
			return done
		}},
		{"a path that is not clean", "works in it", func(b gcBoard, done task.ID) task.ID {
			b.create(workingIn(b.home.Runs() + "/.././workspaces//" + string(done)))
			return done
		}},
		{"a scratch folder that is a link", "works in it", func(b gcBoard, done task.ID) task.ID {
			b.create(task.Settings{Assignee: "shell"})
			scratch := b.home.Scratch(b.start().TaskID)
			check(b.t, os.RemoveAll(scratch))
			b.link(string(done), scratch)
			return done
		}},
		{"a parent's workspace", "works in it", func(b gcBoard, done task.ID) task.ID {
			parent := b.create(workingIn(b.home.Scratch(done)))
			b.apply(parent, task.Complete(task.Handoff{}, false))
			b.create(task.Settings{}, parent)
			return done
		}},
		{"a schedule's workspace", "the schedule nightly", func(b gcBoard, done task.ID) task.ID {
			b.editPolicy(func(p *task.Policy) {
				card := task.Draft{Settings: workingIn(b.home.Scratch(done))}
				p.Schedules = map[string]task.Schedule{"nightly": {Card: card}}
			})
			return done
		}},
		{"a receiver's program", "the receiver load", func(b gcBoard, done task.ID) task.ID {
			b.editPolicy(func(p *task.Policy) {
				p.Receivers = map[string]task.Program{"load": {Command: []string{b.home.Scratch(done) + "/file"}}}
			})
			return done
		}},
		{"a profile's program behind a link", "the profile tool", func(b gcBoard, done task.ID) task.ID {
			tool := b.link(b.home.Scratch(done)+"/file", b.t.TempDir()+"/my tool")
			b.setProgram(task.Program{Command: []string{tool}})
			return done
		}},
		{"a program that PATH finds", "the profile tool", func(b gcBoard, done task.ID) task.ID {
			bin := b.t.TempDir()
			check(b.t, os.Chmod(b.link(b.home.Scratch(done)+"/file", bin+"/tool"), 0o700))
			b.t.Setenv("PATH", bin)
			b.setProgram(task.Program{Command: []string{"tool"}})
			return done
		}},
		{"a link in a list of folders", "the profile tool", func(b gcBoard, done task.ID) task.ID {
			lib := b.link(b.home.Scratch(done), b.t.TempDir()+"/lib")
			b.setProgram(task.Program{Env: map[string]string{"PYTHONPATH": "/opt/lib:" + lib + ":/srv/lib"}})
			return done
		}},
		{"a schedule's input behind a link", "the schedule nightly", func(b gcBoard, done task.ID) task.ID {
			body := "cat " + b.link(b.home.Scratch(done), b.t.TempDir()+"/latest") + "/file"
			b.editPolicy(func(p *task.Policy) {
				card := task.Draft{Settings: task.Settings{Body: body}}
				p.Schedules = map[string]task.Schedule{"nightly": {Card: card}}
			})
			return done
		}},
		{"a quoted link in a card's body", "mentions a path", func(b gcBoard, done task.ID) task.ID {
			b.t.Setenv("HOME", b.t.TempDir())
			b.link(b.home.Scratch(done), os.Getenv("HOME")+"/last night")
			b.create(task.Settings{Body: `cat "$HOME/last night/file"`})
			return done
		}},
		{"a link that ends a sentence", "mentions a path", func(b gcBoard, done task.ID) task.ID {
			b.create(task.Settings{Body: "Use " + b.link(b.home.Scratch(done), b.t.TempDir()+"/latest") + "."})
			return done
		}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			// The data folder is itself reached through a link.
			home := filepath.Join(t.TempDir(), "home")
			check(t, os.Symlink(t.TempDir(), home))
			b := newGCBoard(t, config.Home(home))
			unrelated := b.done("")
			b.create(workingIn(b.link("loop", t.TempDir()+"/loop")))
			needed := c.need(b, b.done(""))

			collected, err := b.Collect(t.Context(), task.CutoffsAt(time.Now()), false)
			check(t, err)
			isExplained := slices.ContainsFunc(collected.Kept, func(k wire.Kept) bool {
				return k.Path == b.home.Scratch(needed) && strings.Contains(k.Reason, c.reason)
			})
			if !b.hasFiles(needed) || b.hasFiles(unrelated) || !isExplained {
				t.Errorf("%s is needed and %s is not, but the result is %+v", needed, unrelated, collected)
			}
		})
	}
}

func TestGCKeepsWhatACardComesToNeedAtTheLastMoment(t *testing.T) {
	changes := map[string]func(b gcBoard, done, waiting task.ID){
		"a new child": func(b gcBoard, done, _ task.ID) { b.create(task.Settings{}, done) },
		"a new link": func(b gcBoard, done, waiting task.ID) {
			_, err := b.store.Tasks.Link(b.t.Context(), "ada", store.Link{Parent: done, Child: waiting})
			check(b.t, err)
		},
		"a new comment":   func(b gcBoard, done, waiting task.ID) { b.apply(waiting, task.AddComment(string(done))) },
		"a new workspace": func(b gcBoard, done, _ task.ID) { b.create(workingIn(b.home.Scratch(done))) },
		"a reopening":     func(b gcBoard, done, _ task.ID) { b.apply(done, task.Reopen) },
		"a whole new run": func(b gcBoard, done, _ task.ID) {
			b.apply(done, task.Reopen)
			b.finish(b.start(), "")
		},
		"a reload": func(b gcBoard, done, _ task.ID) {
			b.editPolicy(func(p *task.Policy) {
				p.Profiles = map[string]task.Profile{"coder": {Workspace: workingIn(b.home.Scratch(done)).Workspace}}
			})
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			b := newGCBoard(t, config.Home(t.TempDir()))
			done := b.done("")
			waiting := b.create(task.Settings{})
			usage, err := b.findUsage(t.Context())
			check(t, err)
			defer usage.needs.Close()
			root, err := os.OpenRoot(string(b.home))
			check(t, err)
			defer root.Close()

			// The change comes just after the collector has been told that nothing needs the folder.
			c := collector{Dispatcher: b.Dispatcher, root: root, cleanup: store.Cleanup{Before: time.Now()}}
			c.reasonToKeep = func(ctx context.Context, name string) (string, error) {
				c.reasonToKeep = usage.reasonToKeep
				defer change(b, done, waiting)
				return usage.reasonToKeep(ctx, name)
			}
			check(t, c.sweep(t.Context(), config.ScratchFolder, &c.result.Workspaces))
			if !b.hasFiles(done) || len(c.result.Kept) != 1 {
				t.Errorf("the result is %+v", c.result)
			}
		})
	}
}

func TestGCFinishesARemovalThatWasCutShort(t *testing.T) {
	b := newGCBoard(t, config.Home(t.TempDir()))
	scratch := b.home.Scratch(b.done(""))
	check(t, os.Rename(scratch, scratch+removingSuffix))
	_, err := b.Collect(t.Context(), task.CutoffsAt(time.Time{}), false)
	check(t, err)
	if left, _ := os.ReadDir(filepath.Dir(scratch)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestALogThatGCRemovedIsToldFromOneThatNeverWas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		closedRun := func() task.Run {
			b.create(task.Settings{Assignee: "shell"})
			run, err := b.store.Runs.Apply(t.Context(), b.start(), task.RecordSpawn(7))
			check(t, err)
			b.finish(run, "")
			run, err = b.store.Runs.Get(t.Context(), run.ID)
			check(t, err)
			return run
		}
		removed, needed := closedRun(), closedRun()
		b.create(task.Settings{}, needed.TaskID)
		cutoff := time.Now()
		time.Sleep(time.Hour)
		silent := closedRun()
		check(t, os.RemoveAll(string(b.home.RunDir(silent))))
		_, err := b.Collect(t.Context(), task.CutoffsAt(cutoff), false)
		check(t, err)
		got := []bool{b.home.LogWasRemoved(removed), b.home.LogWasRemoved(needed), b.home.LogWasRemoved(silent)}
		if !slices.Equal(got, []bool{true, false, false}) {
			t.Errorf("it gives %v", got)
		}
	})
}
