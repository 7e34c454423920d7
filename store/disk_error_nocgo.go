//go:build !cgo

package store

// isDiskError is a stub, because without cgo the driver has no error codes and opens no database.
// The CLI still works against a server elsewhere, and the code can be vetted for other systems.
func isDiskError(error) bool { return false }
