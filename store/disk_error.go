//go:build cgo

package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

// isDiskError reports an error after which SQLite may have rolled back the whole transaction.
func isDiskError(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrFull || e.Code == sqlite3.ErrIoErr || e.Code == sqlite3.ErrReadonly || e.Code == sqlite3.ErrCantOpen)
}
