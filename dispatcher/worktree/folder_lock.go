package worktree

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"andon/internal/wait"
)

// lockFolder waits until no other process or goroutine has the lock on a folder. The lock ends with its process.
func lockFolder(ctx context.Context, folder string) (unlock func(), err error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	err = wait.Until(ctx, 10*time.Millisecond, func() (bool, error) {
		// Some network file systems cannot lock a folder. It is better to go on there than never to work.
		err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		return !errors.Is(err, syscall.EWOULDBLOCK), nil
	})
	if err != nil {
		dir.Close()
		return nil, err
	}
	return func() { dir.Close() }, nil
}

// withLock runs a step with the lock on a folder.
func withLock(ctx context.Context, folder string, step func() error) error {
	unlock, err := lockFolder(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	return step()
}

// lockWorktree keeps other cards from visiting a card's worktree, if it has one. They visit only finished cards,
// but a person may land a card just after another has seen that it is finished.
func lockWorktree(ctx context.Context, worktree string) (unlock func(), err error) {
	if !isFolder(worktree) {
		return func() {}, nil
	}
	return lockFolder(ctx, worktree)
}

// waitForVisitors waits until no other card is committing in the worktree of a card that has been reopened.
// It does not keep the lock, because two cards that visit each other would then wait for ever.
func waitForVisitors(ctx context.Context, worktree string) error {
	unlock, err := lockWorktree(ctx, worktree)
	if err == nil {
		unlock()
	}
	return err
}
