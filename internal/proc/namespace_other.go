//go:build !linux

package proc

// ForbidTracing does nothing here, because only a sandbox needs it.
func ForbidTracing() error { return nil }

// FindInNamespace finds nothing, because only Linux has namespaces.
func FindInNamespace(int, int) (pid int, found bool) { return 0, false }
