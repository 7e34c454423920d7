package worktree_test

import (
	"testing"

	"andon/internal/task"
)

func TestALandingWaitsRatherThanDeleteASubmodulesFiles(t *testing.T) {
	for name, script := range map[string]string{
		"a link":                "ln -s ../notes.txt vendor/lib",
		"a file":                "echo file > vendor/lib",
		"a file for its folder": "rmdir vendor; echo file > vendor",
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			repo.git("-c", "protocol.file.allow=always", "submodule", "add", newRepository(t).Path, "vendor/lib")
			repo.git("commit", "--message", "Add lib")
			card := repo.approved("t_1", "git rm -qf vendor/lib; mkdir -p vendor; "+script)
			repo.sh("echo mine | tee vendor/lib/notes.txt vendor/lib/new")
			before := repo.snapshot()

			trouble := card.landNothing(task.Deferred).Trouble
			wantText(t, trouble.Evidence, "the submodule vendor/lib")
			wantEqual(t, "the checkout", repo.snapshot(), before)
			wantEqual(t, "the state", repo.stateOf(trouble), trouble.State)

			repo.git("submodule", "deinit", "--force", "vendor/lib")
			if repo.stateOf(trouble) == trouble.State {
				t.Error("the state has not changed")
			}
			card.land(task.Landed)
		})
	}
}
