package worktree_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAWorktreeWithNoWorkOfItsOwnIsRemoved(t *testing.T) {
	const uncommitted = "it has uncommitted changes"
	for name, c := range map[string]struct{ script, refusal string }{
		"untouched":             {"true", ""},
		"a commit":              {"touch a; git add a; git commit -m a", ""},
		"an ignored file":       {"touch build.log", ""},
		"an edited file":        {"echo edited > notes.txt", uncommitted},
		"an untracked file":     {"git config status.showUntrackedFiles no; touch a", uncommitted},
		"a skip-worktree edit":  {"git update-index --skip-worktree notes.txt; echo x > notes.txt", uncommitted},
		"a hidden edit":         {"git update-index --assume-unchanged notes.txt; echo x > notes.txt", uncommitted},
		"a mark with no edit":   {"git update-index --assume-unchanged notes.txt", ""},
		"a nested repository":   {"git init -q inner", uncommitted},
		"a commit on no branch": {"git switch --detach; git commit --allow-empty -m a", "on no branch"},
		"a lock":                {"git worktree lock .", "it is locked"},
		"a forgotten worktree":  {`rm -r "$(git rev-parse --git-dir)"`, "git cannot read it"},
		"a sparse index": {
			"mkdir docs; touch docs/a; git add .; git commit -m a; git sparse-checkout set --sparse-index src", "",
		},
	} {
		for _, hasRecord := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				repo := newRepository(t)
				card := repo.newCard("t_1")
				card.run("true")
				card.sh(c.script)
				if !hasRecord {
					check(t, os.Remove(card.Path+".json"))
				}
				refusal := card.job.CheckDisposable(t.Context(), card.Path)
				err := card.job.Remove(t.Context(), card.Path)
				wantEqual(t, "whether the worktree remains", card.has("."), c.refusal != "")
				if c.refusal != "" {
					wantError(t, refusal, c.refusal)
					wantError(t, err, c.refusal)
					return
				}
				check(t, refusal)
				check(t, err)
				repo.sh(`test -z "$(ls -A ~/worktrees)$(ls .git/worktrees)"; git rev-parse andon/t_1`)
			})
		}
	}
}

func TestByproductsAndPrivateRefsGoWithTheWorktree(t *testing.T) {
	repo := newRepository(t)
	left, right := repo.newCard("t_l"), repo.newCard("t_r")
	left.run("touch left")
	right.run("touch right")
	card := repo.newCard("t_1").after(left, right).withSetup("mkdir deps; touch deps/a; chmod 500 deps")
	card.run("touch a")
	wantText(t, repo.git("for-each-ref", "refs/andon"), filepath.Base(card.Path))

	check(t, card.job.Remove(t.Context(), card.Path))
	wantEqual(t, "the refs", repo.git("for-each-ref", "refs/andon"), "")

	card.run("test -e deps/a; touch b")
	card.wantOwnWork("A a", "A b")
}

func TestTheRecordOfADeletedWorktreeIsRemoved(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1")
	card.run("touch a")
	check(t, os.RemoveAll(card.Path))
	check(t, card.job.Remove(t.Context(), card.Path))
	wantEqual(t, "what remains", repo.sh("ls -A ~/worktrees; ls .git/worktrees"), "")
}
