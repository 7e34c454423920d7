package rundir

import (
	"errors"
	"os"
	"syscall"
)

// Order is one byte from the server to a keeper. Sending it twice is harmless.
// A keeper may be older than its server, so a value never changes its meaning.
type Order byte

// These are the orders.
const (
	OrderStop    Order = 's' // OrderStop stops the worker now.
	OrderVerdict Order = 'v' // OrderVerdict starts the grace period that follows the worker's verdict.
)

// OpenOrders creates the pipe, and opens the keeper's end. A pipe needs no polling and no disk space.
func (d Dir) OpenOrders() (*os.File, error) {
	if err := syscall.Mkfifo(d.path("orders"), 0o600); err != nil && !errors.Is(err, syscall.EEXIST) {
		return nil, os.NewSyscallError("mkfifo", err)
	}
	// It is opened for writing too, so that the keeper does not read end-of-file between orders.
	return os.OpenFile(d.path("orders"), os.O_RDWR, 0)
}

// SendOrder sends the keeper an order. It does nothing if the keeper has already ended.
func (d Dir) SendOrder(order Order) error {
	pipe, err := os.OpenFile(d.path("orders"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ignoreNoKeeper(err)
	}
	defer pipe.Close()
	_, err = pipe.Write([]byte{byte(order)})
	return ignoreNoKeeper(err)
}

// ignoreNoKeeper drops the errors which mean that the pipe has no reader, or does not exist.
func ignoreNoKeeper(err error) error {
	if errors.Is(err, syscall.ENXIO) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return ignoreMissing(err)
}
