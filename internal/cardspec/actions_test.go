package cardspec

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

func cardIn(status task.Status) *task.Change {
	c := &task.Change{Policy: task.DefaultPolicy(), Actor: "admin", Now: time.Unix(1803873600, 0)}
	c.Task = task.Task{ID: "t_00000001", Settings: task.Settings{Title: "A card"}, State: task.State{Status: status}}
	c.Policy.Profiles = map[string]task.Profile{"coder": {}}
	c.Task.Assignee = "coder"
	c.Run = &task.Run{ID: 1, Problem: "its keeper is frozen"} // A card in any status may have a stuck run.
	c.Task.Changes = &task.WorktreeChanges{Commit: "c0ffee", Location: task.Location{Repository: "/srv/shop/.git"}}
	if status == task.Todo {
		c.Task.OpenParents = 1
	}
	if status == task.Blocked || status == task.Triage {
		c.Task.Block.Kind = task.GaveUp
		c.Task.LastOutcome = task.Conflicted
		c.Task.Conflicts = []task.Conflict{{Path: "logo.png"}, {Path: "photo.png"}}
	}
	return c
}

// cardFor is [cardIn], without what would keep the action from applying to a card that has this status.
func cardFor(action Action, status task.Status) *task.Change {
	c := cardIn(status)
	if action.Verb == task.VerbRequestReview {
		c.Task.Changes, c.Task.Conflicts = nil, nil
	}
	return c
}

// stopSwitches names the switch without which an action refuses a running card.
var stopSwitches = map[task.Verb]string{task.VerbReassign: "reclaim", task.VerbRequestReview: "force"}

// allowedCard returns a card that the action applies to.
func allowedCard(t *testing.T, action Action) *task.Change {
	t.Helper()
	i := slices.IndexFunc(task.Statuses, func(s task.Status) bool { return s.Allows(action.Verb) })
	if i < 0 {
		t.Fatalf("no status allows %s: add it to allowedFrom in package task", action.Verb)
	}
	return cardIn(task.Statuses[i])
}

// cardForSwitch returns a card to which a [BoolParam] makes a difference.
func cardForSwitch(t *testing.T, action Action, param Param) *task.Change {
	t.Helper()
	switch param.Name {
	case stopSwitches[action.Verb]:
		return cardFor(action, task.Running)
	case FreshParam.Name:
		c := allowedCard(t, action)
		c.Task.Attempts = 1
		return c
	case InterruptParam.Name:
		c := cardIn(task.Running)
		c.Run.Agent = task.Claude
		return c
	default:
		return cardIn(task.Review) // Only there does it matter whether a card lands.
	}
}

func validArgs(action Action) Args {
	args := Args{}
	for _, param := range action.Params {
		switch {
		case param.Type == JSONParam:
			args[param.Name] = `{"rows": 12}`
		case param.Type == BoolParam:
			args[param.Name] = "false"
		case param.Type == DollarsParam:
			args[param.Name] = "7.50"
		case param.Type == TimeParam:
			args[param.Name] = "2099-01-01"
		case param.Type == CommentsParam, param.Name == "reviewer":
		case param.Type == SidesParam:
			args[param.Name] = `{"logo.png": "card"}`
		case param.Name == "keep_all":
			args[param.Name] = "base"
		case param.Name == "kind":
			args[param.Name] = string(task.NeedsInput)
		default:
			args[param.Name] = "the-" + param.Name
		}
	}
	return args
}

func TestEachActionMovesACardWhereTheTableSays(t *testing.T) {
	for _, action := range Actions {
		for _, from := range task.Statuses {
			c := cardFor(action, from)
			args := validArgs(action)
			movesTo, stopsWorker := action.MovesTo, action.StopsWorker()
			if name, needsSwitch := stopSwitches[action.Verb]; needsSwitch && from == task.Running {
				err := action.Rule(args, task.AnyVersion)(cardFor(action, from))
				if fault.CodeOf(err) != fault.Conflict {
					t.Errorf("%s of a running card without %s gives %v, want a conflict", action.Verb, name, err)
				}
				args[name] = "true"
				movesTo, stopsWorker = cmp.Or(movesTo, task.Ready), true
			}
			err := action.Rule(args, task.AnyVersion)(c)
			want := from
			staysBehindParent := from == task.Todo && movesTo == task.Ready
			if from.Allows(action.Verb) && movesTo != "" && !staysBehindParent {
				want = movesTo
			}
			if c.Task.Status != want || (from.Allows(action.Verb) && err != nil) {
				t.Errorf("%s takes a card from %s to %s, want %s (%v)", action.Verb, from, c.Task.Status, want, err)
			}
			harmlessRepeat := action.Verb == task.VerbArchive && from == task.Archived
			if !from.Allows(action.Verb) && !harmlessRepeat && fault.CodeOf(err) != fault.Conflict {
				t.Errorf("%s of a card that is %s gives %v, want a conflict", action.Verb, from, err)
			}
			if from == task.Running && (c.Run.StopReason != "") != stopsWorker {
				t.Errorf("%s leaves the stop order %q, but StopsWorker is %t",
					action.Verb, c.Run.StopReason, stopsWorker)
			}
		}
	}
}

// This catches a rule that looks a parameter up under another name than the one that is declared.
func TestEachParameterReachesItsRule(t *testing.T) {
	for _, action := range Actions {
		for _, param := range action.Params {
			args := validArgs(action)
			var comments []task.LineComment
			with, without := allowedCard(t, action), allowedCard(t, action)
			switch param.Type {
			case BoolParam:
				args[param.Name] = "true"
				with, without = cardForSwitch(t, action, param), cardForSwitch(t, action, param)
			case CommentsParam:
				line := task.LineRef{Path: "a.go", Number: 1, Commit: with.Task.Changes.Commit}
				comments = []task.LineComment{{Line: line, Body: "Why?"}}
			}
			if param.Name == "reviewer" { // It only ever refuses.
				args[param.Name] = "nobody"
				if err := action.Rule(args, task.AnyVersion)(with); fault.FieldOf(err) != param.Name {
					t.Errorf("%s with the wrong reviewer gives %v", action.Verb, err)
				}
				continue
			}
			if err := action.Rule(args, task.AnyVersion, comments...)(with); err != nil {
				t.Fatalf("%s: %v", action.Verb, err)
			}
			args[param.Name] = ""
			if err := action.Rule(args, task.AnyVersion)(without); err == nil && reflect.DeepEqual(with, without) {
				t.Errorf("%s ignores its parameter %s", action.Verb, param.Name)
			}
		}
	}
}

func TestEachActionRefusesACardThatHasChangedSinceItWasSeen(t *testing.T) {
	for _, action := range Actions {
		c := allowedCard(t, action)
		const seen = 1
		c.Task.Version = seen + 1
		if err := action.Rule(validArgs(action), seen)(c); fault.CodeOf(err) != fault.Conflict || len(c.Events) > 0 {
			t.Errorf("a stale %s gives %v and the events %+v", action.Verb, err, c.Events)
		}
		if err := action.Rule(validArgs(action), c.Task.Version)(c); err != nil {
			t.Errorf("a current %s gives %v", action.Verb, err)
		}
	}
}

func TestEachActionOfTheBulkBarKeepsItsNote(t *testing.T) {
	for _, action := range Actions {
		if _, takesNote := action.Param(NoteParam); action.Button.InBulkBar && !takesNote {
			t.Errorf("%s drops the note that was typed in the bulk bar", action.Verb)
		}
	}
}

func TestDroppingACardOnAColumnPicksTheMildestAction(t *testing.T) {
	for _, c := range []struct {
		from, to task.Status
		want     task.Verb
	}{
		{task.Blocked, task.Ready, task.VerbUnblock},
		{task.Blocked, task.Todo, task.VerbUnblock},
		{task.Triage, task.Ready, task.VerbPromote},
		{task.Review, task.Ready, task.VerbRequestChanges},
		{task.Review, task.Done, task.VerbComplete},
		{task.Running, task.Ready, task.VerbReclaim},
		{task.Running, task.Blocked, task.VerbBlock},
		{task.Done, task.Ready, task.VerbReopen},
		{task.Done, task.Archived, task.VerbArchive},
		{task.Todo, task.Ready, ""},
		{task.Ready, task.Running, ""},
		{task.Ready, task.Review, ""},
		{task.Done, task.Done, ""},
	} {
		if action, _ := FindMove(c.from, c.to); action.Verb != c.want {
			t.Errorf("from %s to %s is %q, want %q", c.from, c.to, action.Verb, c.want)
		}
	}
}
