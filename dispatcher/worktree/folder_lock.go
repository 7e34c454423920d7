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
	// Some network file systems cannot lock a folder. It is better to go on there than never to work.
	if err := awaitLock(ctx, dir); err != nil && ctx.Err() != nil {
		dir.Close()
		return nil, err
	}
	return func() { dir.Close() }, nil
}

// awaitLock takes the lock on an open file. It polls, because a call that blocks could not end with ctx.
func awaitLock(ctx context.Context, file *os.File) error {
	return wait.Until(ctx, 10*time.Millisecond, func() (bool, error) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return false, nil
		}
		return true, err
	})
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
