//go:build cgo

package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

// isDiskError reports an error after which SQLite may have rolled back the whole transaction.
func isDiskError(err error) bool {
	sqliteErr, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return false
	}
	switch sqliteErr.Code {
	case sqlite3.ErrFull, sqlite3.ErrIoErr, sqlite3.ErrReadonly, sqlite3.ErrCantOpen:
		return true
	default:
		return false
	}
}
