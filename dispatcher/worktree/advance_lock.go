package worktree

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"andon/internal/proc"
)

// refLock is held while Andon moves a ref that it shares with the repository's owner. The git that moves the ref
// inherits the lock, so the next landing waits for that git even if its keeper has been killed.
type refLock struct {
	file *os.File
}

const refLockName = "andon-landing.flock"

func (j Job) lockRefs(ctx context.Context) (refLock, error) {
	file, err := os.OpenFile(filepath.Join(j.Repository, refLockName), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return refLock{}, err
	}
	if err := awaitLock(ctx, file); err != nil {
		file.Close()
		return refLock{}, err
	}
	return refLock{file}, nil
}

// release also takes the lock from any daemon that a filter has left behind.
func (l refLock) release() {
	_ = syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN) // Closing releases it too, unless there is such a daemon.
	l.file.Close()
}

// The server recognises a run's processes by their session, by this variable and by a lock that they inherit under
// one of these descriptors.
const (
	runMarkerVariable = "ANDON_RUN_MARKER"
	runDescriptors    = 128
)

// run runs a git command that must not be interrupted, and returns all that it printed. Git does not count as one of
// the run's processes, and writes to no pipe, so it finishes whatever happens to the run or to its keeper.
func (l refLock) run(r runner, args ...string) (string, error) {
	program, err := proc.LookPath("git", r.git.Env)
	if err != nil {
		return "", err
	}
	output, err := os.CreateTemp(filepath.Dir(l.file.Name()), "andon-output-")
	if err != nil {
		return "", err
	}
	defer output.Close()
	if err := os.Remove(output.Name()); err != nil {
		return "", err
	}

	cmd := exec.Command(program, args...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(r.environment(), func(pair string) bool {
		return strings.HasPrefix(pair, runMarkerVariable+"=")
	})
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.ExtraFiles = make([]*os.File, runDescriptors) // The child closes each descriptor whose entry is nil.
	cmd.ExtraFiles[0] = l.file
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Run()

	printed, _ := io.ReadAll(io.NewSectionReader(output, 0, tailSize)) // Git's exit status says what happened.
	masked := r.git.Secrets.Mask(string(printed))
	if err != nil {
		return masked, &gitError{command: "git " + args[0], stderr: masked, cause: err}
	}
	return masked, nil
}

// removeStaleLocks removes git's locks on the base if a landing left them there, as it can when the machine loses
// power. The lock on a ref holds its next commit, which shows whose it is. The caller holds the [refLock].
func (j Job) removeStaleLocks(ctx context.Context, m move, checkouts []checkout) error {
	branchLock := lockOfBranch(j.Repository, m.branch)
	next := strings.TrimSpace(contentOf(branchLock))
	if next == "" {
		return nil
	}
	// No landing wrote a lock that git cannot read as a commit.
	out, _ := j.repo().output(ctx, "rev-list", "--no-walk", "--no-commit-header", "--format=%P "+cardOfCommit,
		"--end-of-options", next, "--")
	parentsAndCard := strings.Fields(out)
	if len(parentsAndCard) != 3 || parentsAndCard[0] != m.from {
		return nil
	}
	j.say("removing %s, which an interrupted landing left behind", branchLock)
	// Git locks HEAD in the same transaction if it points to the branch, as it can in a bare repository too.
	gitDir := j.Repository
	if len(checkouts) > 0 {
		gitDir = checkouts[0].gitDir
	}
	if head, _ := j.headOf(ctx, gitDir); head == branchRef(m.branch) {
		if err := os.Remove(filepath.Join(gitDir, "HEAD.lock")); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return os.Remove(branchLock)
}

func lockOfBranch(repository, branch string) string {
	return filepath.Join(repository, branchRef(branch)+".lock")
}
