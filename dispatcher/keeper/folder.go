package keeper

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wait"
)

// folder is a keeper's side of the run's folder. It puts back the files that the run depends on if they are deleted.
type folder struct {
	dir    rundir.Dir
	log    *rundir.LogWriter
	orders chan rundir.Order

	mu   sync.Mutex
	spec *rundir.Spec // spec is nil until it has been read.
	// inputs are the worker's context and script, which stay readable through these after they are deleted.
	inputs rundir.Inputs
	lock   *os.File // lock is nil once it has been released.
	state  rundir.KeeperState
	saved  bool // saved is true if the lock contains the current state.
}

func newFolder(dir rundir.Dir, lock, orders *os.File) *folder {
	f := &folder{dir: dir, log: dir.LogWriter(), orders: make(chan rundir.Order), lock: lock}
	f.state = rundir.KeeperState{Session: os.Getpid(), System: proc.SystemID()}
	f.saveState()
	_ = dir.LinkSpareLock() // The link only guards the state against deletion.
	go f.readOrders(orders)
	return f
}

func (f *folder) readSpec() (rundir.Spec, error) {
	spec, err := f.dir.Spec()
	if err != nil {
		return rundir.Spec{}, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.spec = &spec
	f.inputs = f.dir.OpenInputs()
	return spec, nil
}

func (f *folder) readOrders(pipe *os.File) {
	var order [1]byte
	for {
		if _, err := pipe.Read(order[:]); err != nil {
			return
		}
		f.orders <- rundir.Order(order[0])
	}
}

// maintain repairs the folder, and shows the server that the keeper is not frozen. The next call repeats what fails.
func (f *folder) maintain() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lock == nil {
		return // The server is now free to remove the run's files.
	}
	_ = f.repair()
	f.log.RestartIfDeleted()
	f.saveState()
	_ = rundir.Pulse(f.lock)
}

func (f *folder) saveState() {
	if !f.saved {
		f.saved = rundir.WriteKeeperState(f.lock, f.state) == nil
	}
}

// setProblem tells the server what keeps the run from ending, or that nothing does any more.
func (f *folder) setProblem(problem string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if problem != f.state.Problem {
		f.state.Problem = problem
		f.saved = false
	}
}

func (f *folder) repair() error {
	lost := f.dir.Losses()
	if lost == (rundir.Losses{}) {
		return f.inputs.Restore()
	}
	f.state.Repairs++
	f.saved = false
	if err := f.dir.Recreate(); err != nil {
		return err
	}
	// The inputs come first, because the worker may be about to read them. They are tried again if this fails.
	_ = f.inputs.Restore()
	if lost.Orders {
		pipe, err := f.dir.OpenOrders()
		if err != nil {
			return err
		}
		go f.readOrders(pipe)
	}
	if lost.Lock {
		lock, err := f.dir.Relock()
		if err != nil {
			return err
		}
		f.lock.Close()
		f.lock = lock
		f.saveState()
		_ = f.dir.LinkSpareLock()
	}
	if lost.Spec && f.spec != nil {
		return f.dir.RewriteSpec(*f.spec)
	}
	return nil
}

// writeExit retries until the exit record is stored, for example on a full disk. Meanwhile the keeper still holds
// the lock, so the run stays open. It fails only if the whole data folder has been deleted.
func (f *folder) writeExit(exit task.Exit) error {
	return wait.Until(context.Background(), wait.RetryInterval, func() (bool, error) {
		if err := f.dir.Recreate(); errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		err := f.dir.WriteExit(exit)
		if err == nil {
			// The link only guards the record against deletion, so its error matters only if that has just happened.
			return !errors.Is(f.dir.LinkSpareExit(), fs.ErrNotExist), nil
		}
		// A full disk has an attention item of its own, and the result is safe for as long as the keeper waits.
		// A folder that was deleted this instant is created again by the next try.
		if !errors.Is(err, syscall.ENOSPC) && !errors.Is(err, fs.ErrNotExist) {
			f.setProblem("its keeper cannot store the result: " + err.Error())
		}
		return false, nil
	})
}

// release lets go of the lock, which saves the server from waiting for this process to be torn down.
func (f *folder) release() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	lock := f.lock
	f.lock = nil
	return errors.Join(f.log.Close(), lock.Close())
}
