package worktree_test

import (
	"strings"
	"testing"
)

func TestAStashIsNamedForAsLongAsTheCardLacksItsChanges(t *testing.T) {
	for name, stash := range map[string]string{
		"an edit":    "echo four >> notes.txt; git stash -q",
		"a new file": "touch new; git stash -qu",
	} {
		t.Run(name, func(t *testing.T) {
			card := newRepository(t).newCard("t_1")
			for _, run := range []struct {
				script string
				lacks  bool
			}{
				{stash, true},
				{"touch other", true},
				{"git stash apply -q", false},
				{"sed -i s/four/five/ notes.txt", false},
			} {
				finished := card.run(run.script)
				named := strings.Contains(finished.Warning, "git stash apply")
				wantEqual(t, "whether it is named after "+run.script, named, run.lacks)
				wantEqual(t, "whether work is left out after "+run.script, finished.Changes.Uncommitted, run.lacks)
			}
		})
	}
}
