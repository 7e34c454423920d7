package rundir

import (
	"encoding/json"
	"os"
	"syscall"
	"time"
)

// KeeperState is what a keeper says about itself. It is the content of the run's lock.
type KeeperState struct {
	// Session is the id of the keeper's session, which the run's processes share unless they leave it.
	Session int `json:"session"`
	// System identifies the boot and the container in which that id has its meaning.
	System string `json:"system"`
	// Repairs counts the times that the keeper has put back deleted files. Each may have lost an order.
	Repairs int `json:"repairs"`
	// Problem says what keeps the keeper from ending its run. It is usually empty.
	Problem string `json:"problem"`
	// Pulse is when the keeper last showed that it is not frozen. It is the lock's modification time.
	Pulse time.Time `json:"-"`
}

// WriteKeeperState replaces the content of the lock that a keeper holds.
func WriteKeeperState(lock *os.File, state KeeperState) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	if _, err := lock.WriteAt(data, 0); err != nil {
		return err
	}
	return lock.Truncate(int64(len(data)))
}

// Pulse shows that the keeper which holds a lock is not frozen. It needs no disk space.
func Pulse(lock *os.File) error {
	now := syscall.NsecToTimeval(time.Now().UnixNano())
	return syscall.Futimes(int(lock.Fd()), []syscall.Timeval{now, now})
}

// KeeperState reads the keeper's state. It returns as much as it could read, which may be only the pulse:
// the lock is empty if its keeper is of an earlier release, or found the disk full.
func (d Dir) KeeperState() (KeeperState, error) {
	lock, err := d.openOrSpare("lock")
	if err != nil {
		return KeeperState{}, err
	}
	defer lock.Close()
	info, err := lock.Stat()
	if err != nil {
		return KeeperState{}, err
	}
	state := KeeperState{Pulse: info.ModTime()}
	if info.Size() == 0 {
		return state, nil
	}
	err = json.NewDecoder(lock).Decode(&state)
	return state, err
}
