package rundir

import (
	"errors"
	"os"
	"syscall"
)

// Order is one byte from the server to a keeper. Giving it twice is harmless.
// A keeper may be older than its server, so a value never changes its meaning.
type Order byte

// The orders.
const (
	OrderStop    Order = 's' // stop the worker now
	OrderVerdict Order = 'v' // the worker has given its verdict: start its grace
)

// OpenOrders makes the pipe, and opens the keeper's end. A pipe needs no polling and no room on the disk.
func (d Dir) OpenOrders() (*os.File, error) {
	if err := syscall.Mkfifo(d.path("orders"), 0o600); err != nil && !errors.Is(err, syscall.EEXIST) {
		return nil, os.NewSyscallError("mkfifo", err)
	}
	// Open for writing too, so that the keeper does not read the end of the file between orders.
	return os.OpenFile(d.path("orders"), os.O_RDWR, 0)
}

// Tell gives the keeper an order. If it has already gone, there is nothing to do.
func (d Dir) Tell(order Order) error {
	pipe, err := os.OpenFile(d.path("orders"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		defer pipe.Close()
		_, err = pipe.Write([]byte{byte(order)})
	}
	if errors.Is(err, syscall.ENXIO) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return ignoreMissing(err)
}
