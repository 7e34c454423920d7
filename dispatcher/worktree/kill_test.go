package worktree_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"andon/internal/proc"
	"andon/internal/secret"
	"andon/internal/wait"
)

func TestACheckoutThatWasKilledIsDoneAgain(t *testing.T) {
	repo := newRepository(t)
	repo.sh("for i in $(seq 100 199); do echo $i > f$i; done; echo 'f150 filter=x' > .gitattributes")
	repo.sh("git add .; git commit -m files")
	// The filter's process group is that of the git which is checking out the files.
	repo.git("config", "filter.x.smudge", "test -e ~/killed || { touch ~/killed; kill -9 0; }; cat")
	card := repo.newCard("t_1")

	_, err := card.job.Prepare(t.Context())
	wantError(t, err, "killed")
	card.sh("test -e f149 -a ! -e f151")

	wantEqual(t, "the number of files", card.prepare().sh("ls f* | wc -l | tr -d ' '"), "100")
	card.finish()
	card.wantOwnWork()
}

func TestAHalfRegisteredWorktreeDoesNotStopOtherCards(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1")
	killed := card.job
	killed.Env = card.withGit(`$GIT "$@" || exit; test "$1 $2" = "worktree add" || exit 0
		cd worktrees/t_1-*; : > commondir; echo initializing > locked; kill -9 $$`)
	_, err := killed.Prepare(t.Context())
	wantError(t, err, "killed")

	repo.newCard("t_2").run("true")
	wantEqual(t, "the changes", card.finish().Changes, nil)
	card.run("true")
}

func TestAStopEndsAHookAndItsChildren(t *testing.T) {
	repo := newRepository(t)
	repo.hook("post-checkout", "trap '' TERM; sleep 600 & echo waiting; wait")
	card := repo.newCard("t_1")
	marker := "MARKER=" + card.Path
	card.job.Env = append(card.job.Env, marker)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		_ = wait.Until(ctx, 10*time.Millisecond, func() (bool, error) {
			return strings.Contains(card.log.String(), "waiting"), nil
		})
	}()

	if _, err := card.job.Prepare(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("Prepare returns %v", err)
	}
	patience, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	check(t, wait.Until(patience, 10*time.Millisecond, func() (bool, error) {
		left, err := proc.Find(proc.Marked(marker))
		return len(left) == 0, err
	}))
}

// TestARunCanBeCutShortAtEveryStep kills one git command of a run after another. From then on no git works, as if the
// keeper had died, and the server then closes the run. In the end the card must have the same work as without a kill.
func TestARunCanBeCutShortAtEveryStep(t *testing.T) {
	const token = "hunter2hunter2"
	// Killing a command that only reads is the same as killing the next one before it starts.
	const dying = `test -e ~/dead && kill -9 $$
		case $1$2 in update-*|read-tree*|worktreeadd|symbolic-refHEAD|merge-file*) ;; *) exec $GIT "$@";; esac
		echo >> ~/steps; test $(wc -l < ~/steps) = $(cat ~/last) || exec $GIT "$@"; touch ~/dead; kill -9 $$`
	for last, reached := 1, true; reached; last++ {
		t.Run(fmt.Sprint("step ", last), func(t *testing.T) {
			repo := newRepository(t)
			repo.commit("gone", "gone\n")
			parent := repo.newCard("t_p")
			parent.run("touch parent")
			card := repo.newCard("t_1").after(parent).withSetup("touch dependency; echo setup > gone")
			card.job.Secrets = secret.NewSet(token)
			card.commands.check = "touch coverage; echo formatted > own"
			home := repo.variable("HOME")
			check(t, os.WriteFile(filepath.Join(home, "last"), []byte(strconv.Itoa(last)), 0o600))

			env := card.withGit(dying)
			for _, step := range []func(){
				func() { card.sh("git switch -C mine; echo own > own") },
				func() { card.sh("grep " + token + " notes.txt || echo " + token + " >> notes.txt") },
				func() { card.sh("test ! -e gone") },
			} {
				keeper := card.job
				keeper.Env = env
				_, err := keeper.Prepare(t.Context())
				if err == nil {
					step()
					_, err = keeper.Check(t.Context())
				}
				card.finish()
				if err != nil {
					env = card.Env
					card.prepare()
					step()
					card.finish()
				}
				if strings.Contains(card.sh("cat notes.txt"), token) && repo.has("gone") {
					repo.git("rm", "gone")
					repo.commit("notes.txt", "zero\none\ntwo\nthree\n")
				}
			}

			_, err := os.Stat(filepath.Join(home, "dead"))
			reached = err == nil
			card.wantOwnWork("A own")
			files := card.sh("cat own parent; head -1 notes.txt; cat notes.txt* | grep -c " + token)
			wantEqual(t, "the files", files, "own\nzero\n1")
		})
		reached = reached && !t.Failed()
	}
}
